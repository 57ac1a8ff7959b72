(struct_decl name: (_) @name) @struct
(struct_member name: (_) @name) @field
(type_alias_decl name: (_) @name) @type
(global_value_decl name: (_) @name) @constant
(global_variable_decl (variable_decl name: (_) @name)) @variable
(function_decl (function_header name: (_) @name) body: (_) @body) @function
