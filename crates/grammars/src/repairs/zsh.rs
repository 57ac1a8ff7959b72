//! Zsh, as Bash. The scanner of Zsh's own grammar loses track of its state on deep nesting, and ends the process.

use rutter_syntax::Rule;

pub(crate) const RULES: &[Rule] = &[
    // Expansions, from the innermost out, become plain words.
    (r#"(\\[{}\[\]()$"])"#, &["x"]),
    (r"(\$\{[^{}\n]*\})", &["x"]),
    (r"(\$[#+]?\w+\[[^\[\]\n]*\])", &["x"]),
    (r"(\$[#+^=~]\w+)", &["x"]),
    (r"(\$\{\([^{}]*\})", &["x"]),
    // So do arithmetic, conditions, glob qualifiers and the flags of a subscript.
    (r"\(\(([^;\n]*)\)\)", &["x"]),
    (r"\[\[ (.*?) \]\]", &["x"]),
    (r"[\w*](\([^() |\n]+\))", &["x"]),
    (r"\w(\[\([^\[\]\n]*\])", &["x"]),
    // A loop with several variables.
    (r"^[ \t]*for \w+( [\w ]+) in ", &[" "]),
    // A function with no name, and a block that always runs.
    (r"^[ \t]*(function|\(\))[ \t]*\{", &[" "]),
    (r"(\} always \{)", &[" "]),
    // Redirecting over a file, and disowning a job.
    (r"[>&]([|!])", &[" "]),
];
