(procedure name: (_) @name body: (_) @body) @function
(namespace (word_list . (simple_word) @_eval . (simple_word) @name) (#eq? @_eval "eval")) @module
(command name: (_) @_class arguments: (word_list . (simple_word) @_create . (simple_word) @name) (#match? @_class "oo::class$") (#eq? @_create "create")) @class
(command name: (_) @_class arguments: (word_list . (simple_word) @name) (#match? @_class "(itcl::class|snit::(type|widget))$")) @class
(command name: (_) @_method arguments: (word_list . (simple_word) @name) (#any-of? @_method "method" "typemethod")) @function
