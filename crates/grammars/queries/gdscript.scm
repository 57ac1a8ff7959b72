(class_name_statement name: (_) @name) @namespace
(class_definition name: (_) @name) @class
(enum_definition name: (_) @name) @enum
(signal_statement name: (_) @name) @variable
(const_statement name: (_) value: (call (identifier) @_load (#eq? @_load "preload"))) @ignore
(const_statement name: (_) @name) @constant
(variable_statement name: (_) @name) @variable
(function_definition name: (_) @name body: (_) @body) @function
(constructor_definition "_init" @name) @function

(lambda) @closure
(parameters) @local
(for_statement left: (_) @local)

(const_statement name: (_) @alias value: (call (identifier) @_load (arguments (string) @import) (#eq? @_load "preload")))
(extends_statement [(type) (string)] @open)
(call . (identifier) @call)
(attribute . (identifier) @receiver . (attribute_call . (identifier) @call))
(attribute "." @receiver . (attribute_call . (identifier) @call))
(arguments (identifier) @use)
