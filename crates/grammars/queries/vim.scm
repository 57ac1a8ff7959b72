(function_definition (function_declaration name: (_) @name)) @function
(command_statement name: (_) @name) @macro
