[(object_type_definition (name) @name) (input_object_type_definition (name) @name)] @struct
(object_type_extension (name) @name) @extension
(interface_type_definition (name) @name) @interface
(enum_type_definition (name) @name) @enum
[(scalar_type_definition (name) @name) (union_type_definition (name) @name)] @type
(field_definition (name) @name) @field
(input_fields_definition (input_value_definition (name) @name) @field)
(enum_value_definition (enum_value) @name) @variant
(operation_definition (name) @name) @function
(fragment_definition (fragment_name) @name) @macro
