(type_decl table_or_struct_name: (_) @name) @struct
(field_decl field_key: (_) @name) @field
[(enum_decl enum_name: (_) @name) (union_decl union_name: (_) @name)] @enum
(enum_val_decl enum_key: (_) @name) @variant
(rpc_decl rpc_name: (_) @name) @interface
(rpc_method rpc_method_name: (_) @name) @function
