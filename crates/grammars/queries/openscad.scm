(source_file (var_declaration (assignment name: (_) @name)) @variable)
(function_item name: (_) @name) @function
(module_item name: (_) @name body: (_) @body) @function
