(declType name: (_) @name type: (declClass)) @class
(declType name: (_) @name type: (declIntf)) @interface
(declType name: (_) @name) @type
(declConst name: (_) @name) @constant
(defProc header: (declProc name: (genericDot lhs: (_) @receiver rhs: (_) @name))) @method
(defProc header: (declProc name: (_) @name)) @function
(defProc header: (_) @skip)
(declProc name: (_) @name) @signature
