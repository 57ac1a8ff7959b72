(class_definition name: (_) @name) @class
(mixin_declaration (identifier) @name) @trait
(enum_declaration name: (_) @name) @enum
(enum_constant name: (_) @name) @variant
(extension_declaration class: (type_identifier) @name) @extension
(type_alias . (type_identifier) @name) @type
(static_final_declaration . (identifier) @name) @constant
(initialized_identifier . (identifier) @name) @variable
(superclass (type_identifier) @inherit)
(mixins (type_identifier) @inherit)
(interfaces (type_identifier) @inherit)

; A body stands beside its signature, not in it.
((method_signature (function_signature name: (_) @name)) @function . (function_body) @body)
((method_signature [(getter_signature name: (_) @name) (setter_signature name: (_) @name)]) @function . (function_body) @body)
((method_signature (constructor_signature . (identifier) @name . (formal_parameter_list))) @constructor . (function_body) @body)
((method_signature (_ (identifier) @name . (formal_parameter_list))) @function . (function_body) @body)
(declaration (_ . (identifier) @name . (formal_parameter_list))) @constructor
(declaration (constant_constructor_signature . (const_builtin) . (identifier) @name . (formal_parameter_list))) @constructor
(declaration (_ (identifier) @name . (formal_parameter_list))) @function
(program [(function_signature name: (_) @name) (getter_signature name: (_) @name)] @function . (function_body) @body)
(lambda_expression (function_signature name: (_) @name)) @function

(function_expression) @closure
(formal_parameter (identifier) @local)
(initialized_variable_definition name: (_) @local)
(for_loop_parts name: (_) @local)

(import_specification (configurable_uri (uri) @import) (identifier) @alias)
(uri) @open
([(identifier) (this)] @receiver . (selector (_ (identifier) @call)) . (selector (argument_part)))
((selector (_ ["." "?."] @receiver (identifier) @call)) . (selector (argument_part)))
((unconditional_assignable_selector "." @receiver (identifier) @call) . (selector (argument_part)))
(cascade_section ".." @receiver (cascade_selector (identifier) @call) . (argument_part))
((identifier) @call . (selector (argument_part)))
(new_expression (type_identifier) @call . (arguments))
(const_object_expression (type_identifier) @call . (arguments))
(argument . (identifier) @use .)
(named_argument (label) . (identifier) @use .)
(type_identifier) @use
