; The two outer levels of keys.
(document (block_node (block_mapping (block_mapping_pair key: (_) @name value: (block_node (block_mapping))) @module)))
(document (block_node (block_mapping (block_mapping_pair key: (_) @name) @variable)))
(document (block_node (block_mapping (block_mapping_pair (block_node (block_mapping (block_mapping_pair key: (_) @name) @variable))))))
