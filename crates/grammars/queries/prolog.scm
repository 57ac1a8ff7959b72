(clause_term . (functional_notation function: (_) @name)) @clause
(clause_term . (operator_notation . [(atom) @name (functional_notation function: (_) @name)])) @clause
