(source (list_lit . (sym_lit) @_form . (sym_lit name: (_) @name) (#eq? @_form "ns")) @package)
(list_lit . (sym_lit name: (_) @_form) . (sym_lit name: (_) @name) (#any-of? @_form "defn" "defn-" "defmulti" "deftest")) @function
(list_lit . (sym_lit) @_form . (sym_lit name: (_) @name) (#eq? @_form "defmethod")) @signature
(list_lit . (sym_lit) @_form . (sym_lit name: (_) @name) (#eq? @_form "defmacro")) @macro
(list_lit . (sym_lit) @_form . (sym_lit name: (_) @name) (#any-of? @_form "def" "defonce")) @variable
(list_lit . (sym_lit) @_form . (sym_lit name: (_) @name) (#any-of? @_form "defrecord" "deftype" "defstruct")) @struct
(list_lit . (sym_lit) @_form . (sym_lit name: (_) @name) (#any-of? @_form "defprotocol" "definterface")) @interface
(list_lit
  . (sym_lit) @_form
  (list_lit . (sym_lit name: (_) @name) . (vec_lit)) @function
  (#any-of? @_form "defprotocol" "defrecord" "deftype" "reify"))

(list_lit
  . (kwd_lit) @_clause
  (vec_lit . (sym_lit) @import (kwd_lit) @_option . [(sym_lit) @alias (vec_lit (sym_lit) @name)])
  (#eq? @_clause ":require")
  (#any-of? @_option ":as" ":refer"))
(list_lit . (sym_lit) @_form (#any-of? @_form "fn" "let" "loop" "for" "doseq")) @closure
(list_lit
  . (sym_lit) @_form
  (vec_lit [(sym_lit) (vec_lit) (map_lit)] @local)
  (#any-of? @_form "defn" "defn-" "defmacro" "defmethod" "fn" "let" "loop" "for" "doseq" "if-let" "when-let"))
(list_lit . (vec_lit [(sym_lit) (vec_lit) (map_lit)] @local))
(list_lit . (sym_lit namespace: (_) @qualifier name: (_) @call))
(list_lit . (sym_lit name: (_) @call))
(sym_lit namespace: (_) @qualifier name: (_) @use)
(sym_lit name: (_) @use)
