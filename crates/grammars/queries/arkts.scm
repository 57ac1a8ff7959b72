(struct_declaration name: (_) @name body: (_) @body) @struct
[(class_declaration name: (_) @name body: (_) @body) (abstract_class_declaration name: (_) @name body: (_) @body)] @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(type_alias_declaration name: (_) @name) @type
(internal_module name: (_) @name body: (_) @body) @module
(function_declaration name: (_) @name body: (_) @body) @function
[(method_definition name: (_) @name body: (_) @body) (method_signature name: (_) @name)] @method
(public_field_definition name: (_) @name) @field
(program (lexical_declaration (variable_declarator name: (identifier) @name)) @variable)
(export_statement (lexical_declaration (variable_declarator name: (identifier) @name)) @variable)
