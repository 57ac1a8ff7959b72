(translation_unit) @namespace
(protocol_declaration . (identifier) @name) @interface
(class_interface "@interface" . (identifier) @name "(") @extension
(class_implementation "@implementation" . (identifier) @name category: (_)) @extension
(class_interface "@interface" . (identifier) @name) @part
(class_implementation "@implementation" . (identifier) @name) @part
(class_interface superclass: (identifier) @inherit)
(method_declaration ["-" "+"] . (method_type)? . (identifier) @name) @prototype
(method_definition ["-" "+"] . (method_type)? . (identifier) @name (compound_statement) @body) @function
(property_declaration (struct_declaration (struct_declarator [(identifier) @name (pointer_declarator (identifier) @name)]))) @property
; The grammar takes a C++ class for a function.
(function_definition type: (_) @_keyword declarator: (identifier) @name body: (_) @body (#eq? @_keyword "class")) @class
(function_definition
  declarator: [(function_declarator declarator: (identifier) @name)
               (pointer_declarator (function_declarator declarator: (identifier) @name))
               (pointer_declarator (pointer_declarator (function_declarator declarator: (identifier) @name)))]
  body: (_) @body) @function
(declaration
  declarator: [(function_declarator declarator: (identifier) @name)
               (pointer_declarator (function_declarator declarator: (identifier) @name))]) @prototype
(type_definition declarator: [(type_identifier) @name (_ (type_identifier) @name) (_ (_ (_ (type_identifier) @name)))]) @type
[(struct_specifier name: (_) @name body: (_)) (union_specifier name: (_) @name body: (_))] @struct
(enum_specifier name: (_) @name body: (_)) @enum
(enumerator name: (_) @name) @variant
(preproc_def name: (_) @name) @constant
(preproc_function_def name: (_) @name) @macro

(method_parameter (identifier) @local)
(parameter_declaration declarator: (_) @local)
(init_declarator declarator: (_) @local)

(preproc_include path: (_) @import)
(call_expression function: (identifier) @call)
(message_expression receiver: (_) @receiver . method: (identifier) @call)
(argument_list (identifier) @use)
