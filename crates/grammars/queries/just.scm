(assignment left: (_) @name) @variable
(recipe (recipe_header name: (_) @name)) @function
