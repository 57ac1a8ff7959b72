(preproc_def name: (_) @name) @constant
(preproc_function_def name: (_) @name) @macro
(struct_specifier name: (_) @name body: (_)) @struct
(function_definition declarator: (function_declarator declarator: (_) @name) body: (_) @body) @function
