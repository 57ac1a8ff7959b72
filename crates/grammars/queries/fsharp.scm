(namespace name: (_) @qualifier) @namespace
(named_module name: (_) @name) @namespace
(module_defn (identifier) @name) @namespace
(record_type_defn (type_name type_name: (_) @name)) @struct
(anon_type_defn (type_name type_name: (_) @name)) @class
(type_definition (_ (type_name type_name: (_) @name)) @type)
(record_field (identifier) @name) @field
(method_or_prop_defn name: (property_or_ident (identifier) @name .)) @function
(function_or_value_defn (function_declaration_left [(identifier) (op_identifier)] @name)) @function
(function_or_value_defn (value_declaration_left (identifier_pattern . (long_identifier_or_op) @name))) @variable

(fun_expression) @closure
[(argument_patterns) (identifier_pattern)] @local

(import_decl (long_identifier) @open)
(application_expression . [(long_identifier_or_op) (dot_expression)] @call)
(infix_expression (infix_op) @_pipe . [(long_identifier_or_op) (dot_expression)] @call (#eq? @_pipe "|>"))
(application_expression (long_identifier_or_op) @use)
