//! Julia that its grammar does not know.

use rutter_syntax::Rule;

pub(crate) const RULES: &[Rule] = &[
    // A keyword as a symbol or as the name of a variable, and `begin` as an index.
    (r"[\s(,=\[]:(where|in|isa|out|outer|function|macro)\b", &["_"]),
    (r"[\s(](w)here[.,)]", &["_"]),
    (r"[\[,:] ?(b)egin ?[-+:,\]]", &["_"]),
    // `abstract type Priced; end`
    (r"\babstract type [^\n;]*(;)\s*end\b", &[" "]),
    // `function ∘ end`
    (r"\bfunction ([^\w\s(]+) end\b", &["_"]),
    // `first, = pair`
    (r"\w(,) =\s", &[" "]),
    // `import ..@inline`
    (r"^\s*(?:import|using) [^\n]*\.(@)\w", &["_"]),
    // A range with spaces, as the subject of a loop or a result.
    (r"\b(?:for \w+ (?:=|in)|return) [^\n?:]* (:)\s", &["+"]),
];
