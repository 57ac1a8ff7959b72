(type_definition name: [(identifier) @name (generic_type . (identifier) @name)]) @type
(function_declaration name: (identifier) @name) @function
(function_declaration name: (dot_index_expression table: (_) @receiver field: (_) @name)) @function
(function_declaration name: (method_index_expression table: (_) @receiver method: (_) @name)) @method
(assignment_statement (variable_list . [(identifier) @name (dot_index_expression table: (_) @receiver field: (_) @name)]) (expression_list . (function_definition))) @function
(chunk (variable_declaration (assignment_statement (variable_list (identifier) @name)) @variable))
