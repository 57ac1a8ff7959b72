(component_definition name: (_) @name) @class
(global_definition name: (_) @name) @class
(struct_definition name: (_) @name) @struct
(enum_definition name: (_) @name) @enum
(property name: (_) @name) @property
[(callback name: (_) @name) (function_definition name: (_) @name)] @function
