(from_instruction as: (_) @name) @module
(arg_instruction name: (_) @name) @variable
