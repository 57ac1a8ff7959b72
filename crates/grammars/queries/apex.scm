(class_declaration name: (_) @name body: (_) @body) @class
(interface_declaration name: (_) @name body: (_) @body) @interface
(enum_declaration name: (_) @name body: (_) @body) @enum
(enum_constant name: (_) @name) @variant
(field_declaration (variable_declarator name: (_) @name) (accessor_list)) @property
(field_declaration (variable_declarator name: (_) @name)) @field
(constructor_declaration name: (_) @name body: (_) @body) @constructor
(method_declaration name: (_) @name body: (_)? @body) @method
(trigger_declaration name: (_) @name body: (_) @body) @function
