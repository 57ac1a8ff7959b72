//! Styles, templates and data.

use rutter_syntax::Rule;

/// The grammar knows only the `diff` line that Git writes.
pub(crate) const DIFF: &[Rule] = &[(r"^(diff )-[^-]", &["x"])];

/// Mustache's inverted sections, and `.` for `this`.
pub(crate) const HANDLEBARS: &[Rule] = &[(r"\{\{(\^)\w", &["#"]), (r"[ {](\.)[ }]", &["x"])];

/// As in `item.0`.
const DOTTED_INDEX: Rule = (r"[A-Za-z_](\.[0-9]+)", &["x"]);

pub(crate) const JINJA: &[Rule] = &[DOTTED_INDEX];

pub(crate) const RON: &[Rule] = &[(r"^(#!\[enable\(.*)", &[" "])];

pub(crate) const TWIG: &[Rule] = &[
    DOTTED_INDEX,
    (r"\{%-?\s*(?:include|embed)\s[^%]*?(\swith\s[^%]*?)-?%\}", &[" "]),
    // A `?` with no `:`.
    (r"\{\{[^{}?]*(\?[^{}?:]*?)-?\}\}", &[" "]),
    // Operators that Jinja lacks.
    (r"[\w)](\.\.)[\w(]", &["+ "]),
    (r" is (?:not )?same( )as", &["_"]),
    (r" ((?:starts|ends) with) ", &["+ "]),
];
