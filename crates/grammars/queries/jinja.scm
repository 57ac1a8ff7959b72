(macro_statement name: (_) @name) @macro
(block_statement name: (_) @name) @module
