//! C# that its grammar does not know.

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    // `async` as the name of a variable.
    (r"\b(a)sync\s*[?:,).;&|]", &["_"]),
];
