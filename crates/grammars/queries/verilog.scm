(module_declaration (module_header (simple_identifier) @name)) @module
(package_declaration . (package_identifier) @name) @module
(interface_declaration (_ (interface_identifier) @name)) @interface
(class_declaration . (class_identifier) @name) @class
(type_declaration (simple_identifier) @name) @type
(function_body_declaration (function_identifier) @name) @function
(task_body_declaration (task_identifier) @name) @function
