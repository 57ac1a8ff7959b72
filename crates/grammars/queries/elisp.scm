(function_definition name: (_) @name) @function
(macro_definition name: (_) @name) @macro
(special_form ["defvar" "defconst"] . (symbol) @name) @variable
(list . (symbol) @_form . (symbol) @name (#any-of? @_form "defcustom" "defface" "defvar-local")) @variable
(list
  . (symbol) @_form
  . (symbol) @name
  (#any-of? @_form "cl-defun" "cl-defgeneric" "cl-defmethod" "define-minor-mode" "define-derived-mode")) @function
