(module_attribute name: (_) @name) @package
(record_decl name: (_) @name) @struct
(type_alias name: (type_name name: (_) @name)) @type
(opaque name: (type_name name: (_) @name)) @type
(pp_define lhs: (macro_lhs name: (_) @name)) @macro
(fun_decl (function_clause name: (atom) @name args: (_) @arity body: (_) @body)) @clause

(pp_include file: (_) @import)
(import_attribute module: (_) @import funs: (fa fun: (_) @name))
; Types are written like calls.
[(spec) (callback) (field_type)] @skip
(type_alias ty: (_) @skip)
(opaque ty: (_) @skip)
(call expr: (atom) @call args: (_) @arity)
(call expr: (remote module: (remote_module module: (atom) @qualifier) fun: (atom) @call) args: (_) @arity)
(call expr: (remote module: (remote_module ":" @receiver) fun: (atom) @call))
(external_fun module: (module name: (atom) @qualifier) fun: (atom) @use)
(internal_fun fun: (atom) @use)
