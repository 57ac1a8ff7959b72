(interface_item name: (_) @name) @interface
(world_item name: (_) @name) @module
(record_item name: (_) @name) @struct
[(enum_items name: (_) @name) (variant_items name: (_) @name)] @enum
(type_item alias: (_) @name) @type
(func_item name: (_) @name) @function
