//! Programming languages that need only a few rules.

use rutter_syntax::Rule;

pub(crate) const AGDA: &[Rule] = &[(r"^ *import [^(\n]*?( +as +[^\s;]+)", &[" "])];

pub(crate) const HLSL: &[Rule] = &[(r"^[ \t]*[ct]buffer\s+\w+\s*(:\s*register\([^()]*\))", &[" "])];

/// SWI-Prolog's rules that match and do not unify.
pub(crate) const PROLOG: &[Rule] = &[(r" (=>)[ \t]*$", &[":-"])];

pub(crate) const PUPPET: &[Rule] = &[
    // A class that is declared like a resource.
    (r"^[ \t]*(class) *\{", &["x"]),
    // A name from the top scope.
    (r"[\s$({](::)\w", &["_"]),
];

pub(crate) const SAS: &[Rule] = &[
    // Macro quoting.
    (r#"(%[()'"%])"#, &["x"]),
    (r"(?i)(%(?:nr)?str\([^()]*\))", &["x"]),
    // The options of a data set.
    (r"(?i)^[ \t]*(?:data|set|merge)\s+[\w.&]+\s*(\([^;]*);", &[" "]),
];

/// The lines of the preprocessors that engines add.
pub(crate) const WGSL: &[Rule] = &[(r"^[ \t]*(#import [^{\n]*\{[^#;@]*?^\}|#[a-z].*)", &[" "])];
