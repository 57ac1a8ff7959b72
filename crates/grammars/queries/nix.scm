(binding attrpath: (_) @name expression: (function_expression)) @function
(binding attrpath: (_) @name) @variable
