//! Go that its grammar does not know.

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    // `new(price(1))`, which takes a value and not a type.
    (r#"\b(n)ew\((?:[0-9"'`!-]|[\w.]+\s*[({+*/-])"#, &["_"]),
    // A method's own type parameters.
    (r"^func \([^()]*\) \w+(\[(?:[^\[\]]|\[[^\[\]]*\])*\])\(", &[" "]),
];
