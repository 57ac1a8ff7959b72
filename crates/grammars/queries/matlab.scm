(class_definition name: (_) @name) @class
(properties (property name: (_) @name) @field)
(function_definition name: (_) @name) @function
