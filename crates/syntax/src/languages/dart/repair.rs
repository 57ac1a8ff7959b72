//! Dart that its grammar does not know.

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    (r"^(library;)", &[" "]),
    // An abstract or external field.
    (r"^[ \t]+(abstract|external) [^;(){}=]*(?:Function\([^;{}=]*)?;", &[" "]),
    // A statement's label.
    (r"^[ \t]*(\w+:)\s*(?:for|while|do|switch|try|if)\b", &[" "]),
    (r"^[ \t]*(\w+:)[ \t]*\r?\n\s*\{", &[" "]),
    // `get` and `set` as the names of arguments.
    (r"[(,]\s*([gs])et:", &["_"]),
    // The empty record, and `.named(..)` with its type left out.
    (r"[(,=] ?(\(\))[,);]", &["0"]),
    (r"(?:[(,=:?]|=>|\breturn)\s+(\.)[a-z]", &["_"]),
    (r"\((\.)[a-z]", &["_"]),
];
