(mixin_statement name: (_) @name) @macro
(function_statement name: (_) @name) @function
(stylesheet (rule_set (selectors) @name) @class)
(declaration (property_name) @name (#match? @name "^(--|\\$)")) @variable
