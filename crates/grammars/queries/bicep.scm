(infrastructure [(parameter_declaration . (identifier) @name) (variable_declaration . (identifier) @name) (output_declaration . (identifier) @name)] @variable)
(type_declaration . (identifier) @name) @type
(user_defined_function name: (_) @name) @function
(resource_declaration . (identifier) @name) @struct
(module_declaration . (identifier) @name) @module
