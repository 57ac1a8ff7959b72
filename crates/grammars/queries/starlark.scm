(function_definition name: (_) @name body: (_) @body) @function
(assignment left: (identifier) @name) @variable
; A target.
(call arguments: (argument_list (keyword_argument name: (_) @_key value: (_) @name (#eq? @_key "name") (#match? @name "^\"[^\"]*\"$")))) @variable
