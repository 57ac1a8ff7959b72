(type_spec name: (_) @name type: (struct_type)) @struct
(type_spec name: (_) @name) @type
(function_declaration name: (_) @name) @function
(method_declaration receiver: (_ (_ type: [(type_identifier) @receiver (pointer_type (type_identifier) @receiver)])) name: (_) @name) @method
[(component_declaration name: (_) @name) (css_declaration name: (_) @name) (script_declaration name: (_) @name)] @function
