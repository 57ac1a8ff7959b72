(typedef name: (_) @name) @struct
(typedef (struct (struct_field name: (_) @name) @field))
(method name: (_) @name) @function
(error name: (_) @name) @type
