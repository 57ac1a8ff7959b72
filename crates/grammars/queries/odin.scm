(procedure_declaration (identifier) @name . (procedure)) @function
[(struct_declaration (identifier) @name . "::") (union_declaration (identifier) @name . "::")] @struct
(enum_declaration (identifier) @name . "::") @enum
(const_declaration (identifier) @name . "::") @constant
