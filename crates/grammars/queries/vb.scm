(namespace_block name: (_) @name) @module
(module_block name: (_) @name) @class
(class_block name: (_) @name) @class
(structure_block name: (_) @name) @struct
(interface_block name: (_) @name) @interface
(enum_block name: (_) @name) @enum
(property_declaration name: (_) @name) @property
(method_declaration name: (_) @name) @function
