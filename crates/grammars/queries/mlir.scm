(module_operation sym_name: (_) @name) @module
(func_operation sym_name: (_) @name) @function
(custom_operation name: (_) @_operation . (symbol_ref_id) @name (#match? @_operation "\\.func$")) @function
