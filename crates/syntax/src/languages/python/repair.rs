//! Python that its grammar does not know.

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    // `class Box[T = int]`
    (
        r"\b(?:class|def|type) \w+\[(?:[^\[\]=]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*(=(?:[^\[\],]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*)",
        &[" "],
    ),
    // `lazy import a`, which must keep its indentation.
    (r"^[ \t]*(?:(lazy import)|(lazy from))\b", &["import ", "from "]),
];
