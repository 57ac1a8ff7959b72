(list . (symbol) @_form . (list . (symbol) @name) (#any-of? @_form "define" "define/contract" "define/public")) @function
(list . (symbol) @_form . (symbol) @name . (list . (symbol) @_value) (#eq? @_form "define") (#any-of? @_value "lambda" "λ")) @function
(list . (symbol) @_form . (symbol) @name (#eq? @_form "define")) @variable
(list . (symbol) @_form . [(symbol) @name (list . (symbol) @name)] (#match? @_form "^define-syntax(-rule)?$")) @macro
(list . (symbol) @_form . (symbol) @name (#any-of? @_form "struct" "define-struct")) @struct
