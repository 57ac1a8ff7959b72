//! Rust that its grammar does not know.

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    // `safe fn` and `safe static`, in an `unsafe extern` block.
    (r"\b(safe) (?:fn|static)\b", &[" "]),
    // An attribute on a field of a pattern, or on a bound.
    (
        r"(?:[{,]|\bwhere)\s*(#\[(?:cfg|allow|expect)\([^\]]*\])\s*(?:ref |mut )*\w+\s*(?:,[^{};]*)?\}\s*(?:=|if\b)",
        &[" "],
    ),
    (r"\bwhere\s+(#\[cfg\([^\]]*\])", &[" "]),
    // Macros that are named like a keyword or a type.
    (r"\b(?:(t)ry|(s)tr)![(\[]", &["_", "_"]),
];
