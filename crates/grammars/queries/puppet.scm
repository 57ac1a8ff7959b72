(class_definition . [(identifier) (class_identifier)] @name (block) @body) @class
(defined_resource_type . [(identifier) (class_identifier)] @name (block) @body) @struct
(function_declaration . [(identifier) (class_identifier)] @name (block) @body) @function
(type_declaration . [(identifier) (class_identifier)] @name) @type
(node_definition . (node_name [(string (string_content) @name) (regex) @name])) @module
