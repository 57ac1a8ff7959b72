(stylesheet (rule_set (selectors) @name) @class)
(keyframes_statement (keyframes_name) @name) @macro
(stylesheet (declaration (property_name) @name (#match? @name "^@")) @variable)
