//! Swift that its grammar does not know.

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    // Attributes and specifiers of a parameter or a result.
    (r"[(,]\s*(@[\w<>]+)\s+@\w", &[" "]),
    (r"(?::|->)\s*(sending) [@\w(\[]", &[" "]),
    // A local variable that opts out of isolation.
    (r"\b(nonisolated\(unsafe\)) ?(?:let|var)\b", &[" "]),
    // An isolated function within a `case`.
    (r"^[ \t]+(@MainActor|@Sendable) func\b", &[" "]),
    // `_` as a label in the type of a function or a case.
    (r"[(,] ?(_): ", &["a"]),
    // A prefix operator that opens an array, and the empty tuple as a value.
    (r"[\[,] ?(~)\w", &[" "]),
    (r"(?:\breturn|=) (\(\)) as\b", &["_"]),
    (r"[(:,] ?(\(\))[,)]", &["_"]),
];
