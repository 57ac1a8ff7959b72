(program) @namespace
(binary_operator lhs: [(identifier) (string)] @name operator: ["<-" "<<-" "="] rhs: (function_definition body: (_) @body)) @function
(binary_operator lhs: (identifier) @name rhs: (call function: (_) @_maker (#match? @_maker "(R6Class|setRefClass|setClass|ggproto)$"))) @class
(call function: (identifier) @_maker arguments: (arguments . (argument value: (string) @name)) (#eq? @_maker "setClass")) @class
(call function: (identifier) @_maker arguments: (arguments . (argument value: (string) @name)) (#eq? @_maker "setGeneric")) @function
(call function: (identifier) @_maker arguments: (arguments . (argument value: (string) @name)) (#eq? @_maker "setMethod")) @signature
(call
  function: (identifier) @_list
  arguments: (arguments (argument name: (identifier) @name value: (function_definition)) @signature)
  (#any-of? @_list "list" "ggproto"))
(binary_operator lhs: (identifier) @name operator: ["<-" "="]) @variable

(function_definition) @closure
(parameter name: (identifier) @local)

(call function: (identifier) @_source arguments: (arguments . (argument value: (string) @import)) (#eq? @_source "source"))
(call function: (identifier) @call)
(call function: (extract_operator "$" @receiver rhs: (identifier) @call))
(call function: (namespace_operator lhs: (_) @qualifier rhs: (identifier) @call))
(argument value: (identifier) @use)
