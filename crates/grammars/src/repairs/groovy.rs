//! Groovy that its grammar does not know.

use rutter_syntax::Rule;

pub(crate) const RULES: &[Rule] = &[
    // What a class implements, what a method throws, and a `final` parameter.
    (r"\bclass \w+[^{}]*?\s(implements\s[^{}]*)\{", &[" "]),
    (r"\)\s*(throws\s+[\w.]+(?:\s*,\s*[\w.]+)*)", &[" "]),
    (r"[(,]\s*(final)\s", &[" "]),
    // A member with no type is given `def` in place of its modifiers, and a constructor in place of its indentation.
    (r"^[ \t]*((?:(?:public|protected|private|static|final|abstract|synchronized) +)+)\w+ ?\(", &["def "]),
    (r"^[ \t]*( {4})[A-Z]\w*\((?:\s*[\w.<>\[\]]+ +\w[^{}]*)?\)\s*\{", &["def "]),
    // A name with a capital can only be a type's.
    (r"\bdef +([A-Z])\w* ?\(", &["_"]),
    // A method whose name is a string, and `swing."$name"(..)`.
    (r#"\b(?:def|void) ("[^"\n]*"|'[^'\n]*')\("#, &["_"]),
    (r#"\.("[^"\n]*"|'[^'\n]*')"#, &["_"]),
    // A cast, the type arguments of a new object, and arrays.
    (r#"[=(,] ?(\((?:[A-Z][\w.]*(?:<[^()]*>)?|int|long|char|byte|double)(?:\[\])*\)) ?[\w("']"#, &[" "]),
    (r"\bnew [\w.]+(<[\w\s,.<>?\[\]]*>)\(", &[" "]),
    (r"\b(?:as|instanceof) [\w.]+(\[\])", &[" "]),
    // `for (Item item in items)` and `for (Item item : items)`
    (r"\bfor ?\(\s*([\w.<>\[\]]+) \w+ in\b", &[" "]),
    (r"\bfor ?\(\s*([\w.<>\[\]]+ \w+ ?:)", &["x in "]),
    // An enum is read as a class, and its constants as statements.
    (r"\s(\senum) \w+[^{}\n]*\{", &["class"]),
    (r"\bclass \w+\s*\{(?:\s*\w+(?:\([^()]*\))?;)*\s*\w+(?:\([^()]*\))?(,)", &[";"]),
    // The message of an assertion.
    (r#"\bassert (?:[^\n,()\[\]'"]|\([^()\n]*\)|'[^'\n]*'|"[^"\n]*")*(,)"#, &["+"]),
    // A block that is static or synchronized.
    (r"^[ \t]*(static|synchronized ?\([^()]*\)) ?\{", &["_"]),
];
