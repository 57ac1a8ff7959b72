//! Dart that its grammar does not know.

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    (r"^(library;)", &[" "]),
    // An abstract or external field.
    (r"^[ \t]+(abstract|external) [^;(){}=]*(?:Function\([^;{}=]*)?;", &[" "]),
    // A statement's label.
    (r"^[ \t]*(\w+:)\s*(?:for|while|do|switch|try|if)\b", &[" "]),
    (r"^[ \t]*(\w+:)[ \t]*\r?\n\s*\{", &[" "]),
    // An object pattern with no fields, which is read as a variable's.
    (r"\bcase [\w.]+(?:<[\w<>, ?]+>)?(\(\))", &[" _"]),
    (r"(?:^|[{,]|\|\|)[ \t]*(?:\w+\.)?_*[A-Z]\w*(?:<[\w<>, ?]+>)?(\(\))\s*(?:=>|when\b|\|\|)", &[" _"]),
    // An element that is left out if it is null.
    (r"(?:^|[\[,])[ \t]*(\?)[A-Za-z_]", &[" "]),
    // `get` and `set` as the names of arguments.
    (r"[(,]\s*([gs])et:", &["_"]),
    // The empty record, and `.named(..)` with its type left out.
    (r"[(,=] ?(\(\))[,);]", &["0"]),
    (r"(?:[(,=:?]|=>|\breturn)\s+(\.)[a-z]", &["_"]),
    (r"\((\.)[a-z]", &["_"]),
];
