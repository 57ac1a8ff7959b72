(source_file) @namespace
(module_definition name: (_) @name) @namespace
(struct_definition (type_head [(identifier) @name (_ . (identifier) @name) (_ . (_ . (identifier) @name))])) @struct
(abstract_definition (type_head [(identifier) @name (_ . (identifier) @name) (_ . (_ . (identifier) @name))])) @interface
(type_head (binary_expression (operator) . (identifier) @inherit))
(macro_definition (signature (call_expression . (identifier) @name))) @macro
(const_statement (assignment . (identifier) @name)) @constant
(primitive_definition (type_head [(identifier) @name (_ . (identifier) @name) (_ . (_ . (identifier) @name))])) @struct

; A signature may be wrapped in a result type, a `where` clause, or both.
(function_definition
  (signature [(identifier) @name
              (call_expression . (identifier) @name)
              (_ . (call_expression . (identifier) @name))
              (_ . (_ . (call_expression . (identifier) @name)))])) @function
(function_definition
  (signature [(call_expression . (field_expression value: (_) @receiver [(identifier) (quote_expression)] @name .))
              (_ . (call_expression . (field_expression value: (_) @receiver [(identifier) (quote_expression)] @name .)))
              (_ . (_ . (call_expression . (field_expression value: (_) @receiver (identifier) @name .))))])) @function
(assignment . [(call_expression . (identifier) @name)
               (where_expression . (call_expression . (identifier) @name))
               (where_expression . (_ . (call_expression . (identifier) @name)))
               (typed_expression . (call_expression . (identifier) @name))]) @function
(assignment . [(call_expression . (field_expression value: (_) @receiver [(identifier) (quote_expression)] @name .))
               (where_expression . (call_expression . (field_expression value: (_) @receiver [(identifier) (quote_expression)] @name .)))]) @function

; An operator, and a constructor with type arguments.
(function_definition
  (signature [(call_expression . [(operator) @name (parenthesized_expression (operator) @name) (parametrized_type_expression . (identifier) @name)])
              (_ . (call_expression . [(operator) @name (parenthesized_expression (operator) @name) (parametrized_type_expression . (identifier) @name)]))])) @function
(assignment . [(call_expression . [(operator) @name (parenthesized_expression (operator) @name) (parametrized_type_expression . (identifier) @name)])
               (where_expression . (call_expression . [(operator) @name (parenthesized_expression (operator) @name) (parametrized_type_expression . (identifier) @name)]))]) @function

[(function_definition) (arrow_function_expression) (do_clause)] @closure
(signature (call_expression (argument_list) @local))
(signature (_ . (call_expression (argument_list) @local)))
(assignment . (call_expression (argument_list) @local))
(assignment . (where_expression . (call_expression (argument_list) @local)))
(assignment . [(identifier) (open_tuple) (tuple_expression)] @local)
(arrow_function_expression . (_) @local)
(for_binding . (_) @local)

(selected_import . (_) @import (identifier) @name)
(using_statement [(identifier) (import_path)] @open)
(import_statement (identifier) @import)
(call_expression . (identifier) @_include (argument_list . (string_literal) @import) (#eq? @_include "include"))
(call_expression . (identifier) @call)
(call_expression . (field_expression value: (_) @receiver (identifier) @call .))
(broadcast_call_expression . (identifier) @call)
(macro_identifier (identifier) @call)
(argument_list (identifier) @use)
