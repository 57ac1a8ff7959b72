(section . (identifier) @_kind (attribute (identifier) @_key (string) @name) (#eq? @_kind "node") (#eq? @_key "name")) @variable
