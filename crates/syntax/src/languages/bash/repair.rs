//! Bash that its grammar does not know.

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    // An extended pattern within a word, as in `dir/!(a|b)`, and a pattern after a single `=`.
    (r#"[\w/.'"\]-]([!@+*?]\([^()\s"'`]*\))"#, &["_"]),
    (r"\[\[[^\]\n]* = [^\s*]*(\*)", &["_"]),
    // `${line:$at:1}`
    (r"\$\{\w+:(\$)\w", &[" "]),
    // `$((10#$month))` and `$((0x$digits))`
    (r"\b(\d+#0?|0x)\$", &[" "]),
    // `${name:-nobody (yet)}`
    (r"\$\{\w+:?[-=?+](?:[^{}()\n]*[^{}()\n$])?(\()[^()\n]*(\))", &["_", "_"]),
    // `${ command; }`
    (r"\$(\{)\s[^{}]*(\})", &["(", ")"]),
    // Redirections: `<>`, a string after another redirection, a closed descriptor and an explicit standard input.
    (r"[\d\s}]<(>)", &[" "]),
    (r"(<<)<", &[" "]),
    (r#"[\w"] +(\d?[<>]&-)"#, &[" "]),
    (r"\s(0)<", &[" "]),
    // `[ \( a \) ]`
    (r"\s(\\\()\s[^\n]*?\s(\\\))", &[" ", " "]),
    // A last case that falls through, and a loop over the arguments.
    (r"(;;?&)\s*esac\b", &[";; "]),
    (r"\bfor \w+( )do\b", &[";"]),
];
