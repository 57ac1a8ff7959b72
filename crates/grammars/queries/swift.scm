(source_file) @namespace
(protocol_declaration name: (type_identifier) @name) @interface
(class_declaration "extension" name: (_) @name) @extension
(class_declaration "struct" name: (type_identifier) @name) @struct
(class_declaration "enum" name: (type_identifier) @name) @enum
(class_declaration name: (type_identifier) @name) @class
(typealias_declaration "typealias" . (type_identifier) @name) @type
(enum_entry name: (simple_identifier) @name) @variant
(function_declaration "func" . _ @name body: (_) @body) @function
(protocol_function_declaration "func" . _ @name) @function
(init_declaration "init" @name) @constructor
(deinit_declaration "deinit" @name) @function
(subscript_declaration "subscript" @name) @function
(property_declaration name: (pattern (simple_identifier) @name)) @variable
(inheritance_specifier (user_type . (type_identifier) @inherit))

(lambda_literal) @closure
(parameter name: (simple_identifier) @local)
(lambda_parameter name: (simple_identifier) @local)
(pattern) @local
(if_statement bound_identifier: (_) @local)
(guard_statement bound_identifier: (_) @local)

(import_declaration (identifier) @import)
(call_expression . (simple_identifier) @call)
(call_expression . (navigation_expression target: (_) @receiver suffix: (navigation_suffix (simple_identifier) @call)))
(call_expression . (prefix_expression "." @receiver (simple_identifier) @call))
(value_argument value: (simple_identifier) @use)
(user_type . (type_identifier) @use)
