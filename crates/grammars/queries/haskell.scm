(header module: (_) @name) @package
(data_type name: (_) @name) @struct
(newtype name: (_) @name) @struct
(type_synonym name: (_) @name) @type
(type_family name: (_) @name) @type
(class name: (_) @name) @trait
(instance name: (_) @name patterns: (_) @name) @extension
(data_constructor (_ name: (constructor) @name @variant))
(field name: (field_name) @name) @field
(local_binds (bind name: (variable) @local))
(local_binds (signature) @ignore)
(local_binds (bind) @ignore)
(signature name: (variable) @name) @clause
(function name: (variable) @name) @clause
(bind name: (variable) @name) @clause

(lambda) @closure
(patterns) @local
(bind pattern: (_) @local)
(alternative pattern: (_) @local)
(generator pattern: (_) @local)

(import module: (_) @import alias: (_) @alias)
(import "qualified" module: (_) @import)
(import module: (_) @import "qualified")
(import module: (_) @import "hiding")
(import module: (_) @import names: (import_list (import_name variable: (_) @name)))
(import module: (_) @import names: (_))
(import module: (_) @open)
(apply function: (variable) @call)
(apply function: (qualified module: (_) @qualifier id: (variable) @call))
(infix left_operand: (variable) @call operator: (operator) @_apply (#eq? @_apply "$"))
(infix_id (variable) @call)
(qualified module: (_) @qualifier id: (variable) @use)
(apply argument: (variable) @use)
(infix (variable) @use)
(exp (variable) @use)
(match expression: (variable) @use)
