(source_file id: (_) @name block: (_) @module)
(subgraph id: (_) @name) @module
