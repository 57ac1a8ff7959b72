(module name: (_) @name) @module
(dataclass name: (_) @name) @class
(field (varDecl (varName) @name)) @field
(charpred (className) @name) @constructor
(memberPredicate name: (_) @name) @method
(classlessPredicate name: (_) @name) @function
(datatype name: (_) @name) @enum
(datatypeBranch name: (_) @name) @variant
