(preproc_def name: (_) @name) @constant
(preproc_function_def name: (_) @name) @macro
(struct_specifier name: (_) @name body: (_)) @struct
(field_declaration declarator: (field_identifier) @name) @field
; The grammar takes a buffer for a function with no parameters.
(function_definition type: (_) @_keyword declarator: (identifier) @name (#any-of? @_keyword "cbuffer" "tbuffer")) @struct
(function_definition declarator: (function_declarator declarator: (_) @name) body: (_) @body) @function
