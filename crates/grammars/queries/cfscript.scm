(function_declaration name: (_) @name body: (_)? @body) @function
(property_declaration (component_attribute (identifier) @_key (string (string_fragment) @name)) (#match? @_key "(?i)^name$")) @variable
