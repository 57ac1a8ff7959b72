(data (data_name) @name) @enum
(data (function (lhs (function_name) @name)) @variant)
(record (record_name) @name) @struct
(fields (signature (field_name) @name) @field)
; The module that is the whole file has nothing inside its node.
(module (module_name) @name) @module
(function (lhs (function_name) @name)) @function
