(message (message_name) @name) @struct
[(field (identifier) @name) (map_field (identifier) @name) (oneof_field (identifier) @name)] @field
(enum (enum_name) @name) @enum
(enum_field . (identifier) @name) @variant
(service (service_name) @name) @interface
(rpc (rpc_name) @name) @function
