//! Zig that its grammar does not know.

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    // An empty container. It is given a field, which the walk tells from a real one by its text.
    (r"\b(?:struct|enum|opaque|union)(?:\([^()]*\))?( \{)\s*\}", &["{a"]),
    // What inline assembly clobbers, as a struct.
    (r"(:\s*\.\{[^{}]*\})\s*\)", &[" "]),
    // These are keywords no longer.
    (r"\b(a)(?:sync|wait)(?:[,:(;).]| =)", &["_"]),
    // A field whose type is a set of errors.
    (r"[:{]\s*(error\{[^{}]*\})\s*[,}]", &["_"]),
];
