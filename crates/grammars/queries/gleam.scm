(type_definition (type_name name: (_) @name)) @enum
(data_constructor name: (_) @name) @variant
(type_alias (type_name name: (_) @name)) @type
(constant name: (_) @name) @constant
(function name: (_) @name) @function
