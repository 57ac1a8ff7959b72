(type_binding name: (_) @name) @type
(module_binding name: (_) @name) @module
(external_declaration (value_identifier) @name) @function
(let_binding pattern: (value_identifier) @name body: (function)) @function
(let_binding pattern: (value_identifier) @name) @variable
