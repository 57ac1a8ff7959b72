(host_declaration . argument: (_) @name) @module
