(list . (symbol) @_form . (list . (symbol) @name) (#any-of? @_form "define" "define*" "define-public")) @function
(list . (symbol) @_form . (symbol) @name . (list . (symbol) @_value) (#eq? @_form "define") (#eq? @_value "lambda")) @function
(list . (symbol) @_form . (symbol) @name (#any-of? @_form "define" "define-public")) @variable
(list . (symbol) @_form . [(symbol) @name (list . (symbol) @name)] (#match? @_form "^define-(syntax|macro)")) @macro
(list . (symbol) @_form . (symbol) @name (#eq? @_form "define-record-type")) @struct
