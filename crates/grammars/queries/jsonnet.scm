(bind . (ident) @name (params)) @function
(bind . (ident) @name) @variable
(field (field_name [(ident) (string)] @name) (params)) @function
(field (field_name [(ident) (string)] @name) (object)) @struct
(field (field_name [(ident) (string)] @name)) @variable
