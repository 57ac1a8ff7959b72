(document (literal) @name . (procedure) @function . (operator) @_def (#match? @_def "(bind|def)$"))
