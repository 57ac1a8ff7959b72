(create_table (object_reference name: (_) @name)) @table
[(create_view (object_reference name: (_) @name))
 (create_materialized_view (object_reference name: (_) @name))] @struct
(create_table (column_definitions (column_definition name: (_) @name) @field))
(create_type (object_reference name: (_) @name)) @type
(create_index column: (_) @name) @constant
[(create_function (object_reference name: (_) @name)) (create_trigger (object_reference name: (_) @name))] @function
