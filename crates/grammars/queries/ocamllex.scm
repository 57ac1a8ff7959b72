(named_regexp name: (_) @name) @constant
(lexer_entry name: (_) @name) @function
