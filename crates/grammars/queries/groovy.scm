(source_file) @namespace
(groovy_package (qualified_name) @qualifier) @package
(class_definition "interface" name: (_) @name) @interface
(class_definition "class" @_keyword name: (_) @name (#match? @_keyword "enum")) @enum
(class_definition name: (_) @name) @class
(class_definition superclass: (_) @inherit)
(function_definition function: (_) @name body: (_) @body) @function
(function_declaration function: (_) @name) @function
(declaration name: (identifier) @name) @variable

(parameter name: (_) @local)

(groovy_import import: (_) @open (wildcard_import))
(groovy_import import: (qualified_name (identifier) @name .) @import)
(function_call function: [(identifier) (dotted_identifier)] @call)
(juxt_function_call function: [(identifier) (dotted_identifier)] @call)
(argument_list (identifier) @use)
