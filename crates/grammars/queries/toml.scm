[(table . (_) @name) (table_array_element . (_) @name)] @module
(document (pair . (_) @name) @variable)
