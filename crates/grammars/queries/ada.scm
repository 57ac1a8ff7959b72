[(package_body name: (_) @name) (package_declaration name: (_) @name)] @module
[(full_type_declaration . (identifier) @name)
 (private_type_declaration . (identifier) @name)
 (subtype_declaration . (identifier) @name)] @type
[(subprogram_body [(function_specification name: (_) @name) (procedure_specification name: (_) @name)])
 (subprogram_declaration [(function_specification name: (_) @name) (procedure_specification name: (_) @name)])
 (expression_function_declaration (function_specification name: (_) @name))] @function
