(type_binding name: (_) @name) @type
(exception_definition (constructor_declaration (constructor_name) @name)) @type
(variant_declaration (constructor_declaration (constructor_name) @name) @variant)
(module_binding . (module_name) @name) @module
(module_type_definition (module_type_name) @name) @interface
(class_binding (class_name) @name) @class
(method_definition (method_name) @name) @function
(external (value_name) @name) @function
(value_specification (value_name) @name) @prototype
(let_binding pattern: [(value_name) (parenthesized_operator)] @name . (parameter)) @function
(let_binding pattern: (value_name) @name body: [(fun_expression) (function_expression)]) @function
(let_binding pattern: (value_name) @name) @variable

[(let_binding) (fun_expression) (function_expression)] @closure
(value_pattern) @local
(let_binding pattern: (_) @local)

(open_module module: (module_path) @open)
(include_module module: (module_path) @open)
(application_expression function: (value_path (module_path) @receiver (value_name) @call))
(application_expression function: (value_path . (value_name) @call))
(method_invocation "#" @receiver (method_name) @call)
(value_path (module_path) @receiver (value_name) @use)
(value_path . (value_name) @use)
