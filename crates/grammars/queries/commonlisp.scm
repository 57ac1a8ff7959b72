(list_lit (defun (defun_header keyword: (_) @_form function_name: (_) @name) (#eq? @_form "defmacro"))) @macro
(list_lit (defun (defun_header function_name: (_) @name))) @function
(list_lit . (sym_lit) @_form . (sym_lit) @name (#any-of? @_form "defvar" "defparameter" "defconstant")) @variable
(list_lit . (sym_lit) @_form . (sym_lit) @name (#any-of? @_form "defclass" "define-condition")) @class
(list_lit . (sym_lit) @_form . [(sym_lit) @name (list_lit . (sym_lit) @name)] (#eq? @_form "defstruct")) @struct
(list_lit . (sym_lit) @_form . (_) @name (#eq? @_form "defpackage")) @module
