//! Ruby that its grammar does not know.

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    // `def greet = puts "hello"`, a command as the body of an endless method.
    (r#"\bdef [\w.?!]+(?:\([^\n()]*\))? = [a-z_][\w.]*( )(?:"[^"\n]*"|'[^'\n]*'|[@A-Z][\w:.]*)[ \t]*$"#, &["*"]),
];
