(namespace (name) @name) @module
(entity_declaration (identifier_list . (identifier) @name)) @struct
(entity_declaration (record_type (attribute_declaration . (_) @name) @field))
(common_type_declaration (identifier) @name) @type
(action_declaration (action_name_list . (_) @name)) @function
