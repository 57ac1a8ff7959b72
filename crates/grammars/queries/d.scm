(class_declaration (identifier) @name) @class
(interface_declaration (identifier) @name) @interface
[(struct_declaration (identifier) @name) (union_declaration (identifier) @name)] @struct
(enum_declaration (identifier) @name) @enum
(alias_assignment . (identifier) @name) @type
(template_declaration (identifier) @name) @macro
(constructor "this" @name) @constructor
(func_declaration (func_declarator (identifier) @name)) @function
