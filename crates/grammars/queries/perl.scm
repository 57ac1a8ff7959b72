(package_statement name: (_) @name (block)) @namespace
(package_statement name: (_) @name) @package
(subroutine_declaration_statement name: (_) @name body: (_) @body) @function
(method_declaration_statement name: (_) @name body: (_) @body) @function
(use_statement module: (_) @_pragma (list_expression . (autoquoted_bareword) @name) (#eq? @_pragma "constant")) @constant

(use_statement module: (_) @import (quoted_word_list (string_content) @name))
(use_statement module: (_) @import)
(require_expression (bareword) @import)
(function_call_expression function: (_) @call)
(ambiguous_function_call_expression function: (_) @call)
(method_call_expression invocant: (bareword) @qualifier method: (_) @call)
(method_call_expression "->" @receiver method: (_) @call)
(refgen_expression (function) @use)
