(header module: (_) @name) @package
(data_type name: (_) @name) @struct
(newtype name: (_) @name) @struct
(type_synonym name: (_) @name) @type
[(type_family name: (_) @name) (data_family name: (_) @name)] @type
(class name: (_) @name) @trait
(instance name: (_) @name patterns: (_) @name) @extension
(data_constructor (_ name: [(constructor) @name @variant (prefix_id (_) @name @variant)]))
(data_constructor (infix operator: [(constructor_operator) @name @variant (infix_id (_) @name @variant)]))
(gadt_constructor [(constructor) @name @variant (binding_list (constructor) @name @variant)])
(newtype_constructor name: (constructor) @name @variant)
(pattern_synonym (_ synonym: [(constructor) @name (apply function: (constructor) @name)])) @clause
(field name: (field_name) @name) @field
(local_binds (bind name: (variable) @local))
(local_binds (signature) @ignore)
(local_binds (bind) @ignore)
(signature name: [(variable) @name (prefix_id (_) @name)]) @clause
(function name: [(variable) @name (prefix_id (_) @name)]) @clause
(function . (infix operator: [(operator) @name (infix_id (_) @name)])) @clause
(bind name: [(variable) @name (prefix_id (_) @name)]) @clause
(class_declarations (signature (binding_list [(variable) @name @function (prefix_id (_) @name @function)])))

(lambda) @closure
(function . (infix [left_operand: (_) right_operand: (_)] @local))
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
(infix operator: (operator) @call)
(qualified module: (_) @qualifier id: (variable) @use)
(apply argument: (variable) @use)
(infix (variable) @use)
(exp (variable) @use)
(match expression: (variable) @use)
