(operatorunit . (identifier) @name) @variable
