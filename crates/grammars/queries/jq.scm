(funcdef . (identifier) @name) @function
