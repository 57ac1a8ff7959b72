//! Kotlin that its grammar does not know.

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    // `is Coin if coin.isRare ->`, whose guard is read as one more condition.
    (r"^\s*(?:!?is [\w.<>*?, ]+|[A-Z][\w.]*) (if) [^\n{]*->", &[", "]),
    // `context(log: Logger) fun`
    (r"^\s*(context\(\w+:[^\n()]*\))", &[" "]),
    // `$$"costs $5"`
    (r#"(\$\$+)""#, &[" "]),
    // An explicit backing field.
    (r"\bval \w+\s*:[^\n=]+\n\s+(field)\s*=", &["get()"]),
    // A primary constructor on a line of its own.
    (
        r"\bclass \w+(?:<[^{}()]*>)?(?:[ \t]|@[\w.:]+(?:\([^()]*\))?)*(\r?\n\s*)(?:[\s\w]|@[\w.:]+(?:\([^()]*\))?)*\bconstructor\b",
        &[" "],
    ),
    // A comma that ends type parameters, and an empty array in an annotation.
    (r"(,)\s*>", &[" "]),
    (r"[=(,]\s*(\[\s*\])\s*[,)]", &["0 "]),
    // Modifiers as the names of variables, and a call that is taken for the accessor of the variable above it.
    (r"\b(d)ynamic\b", &["_"]),
    (
        r"\b(actual|annotation|const|data|enum|expect|external|final|inner|internal|open|operator|override|public|sealed|value)(?:\??\.|!!|\[| =)",
        &["_"],
    ),
    (r"\b(s)uspend \{", &["_"]),
    (r#"^\s*(?:(g)et\([^)]|(s)et\((?:"|\w+,))"#, &["_", "_"]),
];
