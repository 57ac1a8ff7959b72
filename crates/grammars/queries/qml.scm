(ui_inline_component name: (_) @name) @class
(ui_object_definition initializer: (_ (ui_binding name: (identifier) @_key value: (expression_statement (identifier) @name))) (#eq? @_key "id")) @struct
(ui_property name: (_) @name) @property
(ui_signal name: (_) @name) @function
(function_declaration name: (_) @name body: (_) @body) @function
(enum_declaration name: (_) @name) @enum
