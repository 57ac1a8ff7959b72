(let pattern: (call item: (ident) @name)) @function
(let pattern: (ident) @name) @variable
