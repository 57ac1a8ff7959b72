(typedef_definition (typedef_identifier) @name) @type
(const_definition (identifier) @name) @constant
(enum_definition . (identifier) @name) @enum
[(struct_definition (identifier) @name) (union_definition (identifier) @name) (exception_definition (identifier) @name)] @struct
(field (identifier) @name) @field
(service_definition . (identifier) @name) @interface
(function_definition (identifier) @name) @function
