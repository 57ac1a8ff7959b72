(contract_declaration name: (_) @name) @class
(library_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @interface
(struct_declaration name: (_) @name) @struct
(enum_declaration name: (_) @name) @enum
(user_defined_type_definition name: (_) @name) @type
(state_variable_declaration name: (_) @name) @variable
(constant_variable_declaration name: (_) @name) @constant
(constructor_definition "constructor" @name) @constructor
(function_definition name: (_) @name body: (_) @body) @function
[(function_definition name: (_) @name)
 (modifier_definition name: (_) @name)
 (event_definition name: (_) @name)
 (error_declaration name: (_) @name)] @function
(inheritance_specifier ancestor: (_) @inherit)

(parameter name: (_) @local)
(variable_declaration name: (_) @local)

(import_directive import_name: (_) @name . alias: (_)? @alias source: (_) @import)
(import_directive alias: (_) @alias source: (_) @import)
(import_directive source: (_) @open)
(call_expression function: (expression [(identifier) (member_expression)] @call))
(emit_statement name: (expression [(identifier) (member_expression)] @call))
(revert_statement error: (expression (identifier) @call))
(modifier_invocation . (identifier) @call)
(user_defined_type . (identifier) @use)
