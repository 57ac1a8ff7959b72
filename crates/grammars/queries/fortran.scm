(translation_unit) @namespace
(module (module_statement (name) @name)) @namespace
(program (program_statement (name) @name)) @function
(derived_type_definition (derived_type_statement (type_name) @name)) @struct
(interface (interface_statement (name) @name)) @function
(interface [(function (function_statement name: (_) @name)) (subroutine (subroutine_statement name: (_) @name))] @prototype)
(function (function_statement name: (_) @name)) @function
(subroutine (subroutine_statement name: (_) @name)) @function

(parameters) @local
; An element of an array is written like a call.
(sized_declarator . (identifier) @local)
(variable_declaration (type_qualifier (argument_list)) declarator: (identifier) @local)

(use_statement (module_name) @import (included_items (identifier) @name))
(use_statement (module_name) @import (included_items))
(use_statement (module_name) @open)
(subroutine_call subroutine: (identifier) @call)
(subroutine_call subroutine: (derived_type_member_expression "%" @receiver (type_member) @call))
(call_expression . (identifier) @call)
(argument_list (identifier) @use)
(procedure_statement (method_name) @use)
