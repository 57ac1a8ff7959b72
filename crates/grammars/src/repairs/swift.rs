//! Swift that its grammar does not know.

use rutter_syntax::Rule;

pub(crate) const RULES: &[Rule] = &[
    // Attributes and specifiers of a parameter or a result.
    (r"[(,]\s*(@[\w<>]+)\s+@\w", &[" "]),
    (r"(?::|->)\s*(sending) [@\w(\[]", &[" "]),
    // A local variable that opts out of isolation.
    (r"\b(nonisolated\(unsafe\)) (?:let|var)\b", &[" "]),
    // A prefix operator that opens an array, and the empty tuple as a value.
    (r"[\[,] ?(~)\w", &[" "]),
    (r"(?:\breturn|=) (\(\)) as\b", &["_"]),
];
