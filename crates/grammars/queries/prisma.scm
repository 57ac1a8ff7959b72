[(model_declaration (identifier) @name) (type_declaration (identifier) @name) (view_declaration (identifier) @name)] @struct
(column_declaration . (identifier) @name) @field
(enum_declaration (identifier) @name) @enum
(enumeral . (identifier) @name) @variant
((block_attribute_declaration) @name @constant (#match? @name "^@@map"))
