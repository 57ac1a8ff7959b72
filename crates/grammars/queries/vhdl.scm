[(package_declaration name: (_) @name) (package_body package: (_) @name) (architecture_body name: (_) @name)] @module
(entity_declaration name: (_) @name) @interface
[(full_type_declaration name: (_) @name) (subtype_declaration name: (_) @name)] @type
[(function_declaration designator: (_) @name)
 (function_body designator: (_) @name)
 (procedure_declaration designator: (_) @name)
 (procedure_body designator: (_) @name)] @function
