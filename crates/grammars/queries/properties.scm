(property (key) @name) @variable
