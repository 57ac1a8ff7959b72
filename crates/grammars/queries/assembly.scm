(label . (ident) @name (#not-match? @name "^[.0-9]")) @function
