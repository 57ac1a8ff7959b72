(manifest (let name: (_) @name) @variable)
(rule name: (_) @name) @function
