(variable_assignment name: (_) @name) @variable
(define_directive name: (_) @name) @macro
(rule (targets . (word) @name) (#not-match? @name "^\\.[A-Z_]+$")) @function
