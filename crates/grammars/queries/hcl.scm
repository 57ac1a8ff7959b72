(config_file (body (block (identifier) @_kind . (string_lit) @name (#any-of? @_kind "variable" "output")) @variable))
(config_file (body (block (identifier) . (string_lit) @name . (string_lit) @name) @struct))
(config_file (body (block (identifier) . (string_lit) @name) @struct))
(block (identifier) @_kind (body (attribute (identifier) @name) @variable) (#eq? @_kind "locals"))
