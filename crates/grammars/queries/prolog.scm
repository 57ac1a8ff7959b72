(clause term: [(atom) @name (compound_term functor: (_) @name)]) @clause
(clause term: (binary_operation left: [(atom) @name (compound_term functor: (_) @name)])) @clause
; A clause for another module's predicate.
(clause term: (binary_operation left: (binary_operation right: (compound_term functor: (_) @name)))) @clause
