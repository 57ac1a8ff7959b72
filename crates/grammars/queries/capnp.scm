(struct . (type_identifier) @name) @struct
(field (field_identifier) @name) @field
(enum (enum_identifier) @name) @enum
(interface . (type_identifier) @name) @interface
(method (method_identifier) @name) @function
