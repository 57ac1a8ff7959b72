//! PHP that its grammar does not know.

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    // A promoted property that is `final`.
    (r"[(,]\s*(final)\s+(?:public|protected|private|readonly)\b", &[" "]),
    // `(void) save();`
    (r"(?:[;{}]|<\?php)\s*(\(void\))", &[" "]),
];
