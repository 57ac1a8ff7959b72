(type_declaration name: (_) @name) @enum
(union_variant name: (_) @name) @variant
(type_alias_declaration name: (_) @name) @type
(port_annotation name: (_) @name) @function
(file (type_annotation name: (_) @name) @clause)
(file (value_declaration (function_declaration_left . (lower_case_identifier) @name)) @clause)
