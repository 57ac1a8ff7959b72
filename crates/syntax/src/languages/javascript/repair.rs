//! JavaScript and TypeScript that their grammars do not know.

use crate::Rule;

pub(super) const RULES: &[Rule] = &[
    // An escape in a template literal type. In any other literal the change is harmless.
    (r"(\\[[:graph:]])", &["_"]),
    // `<in out T>`
    (r"[<,]\s*((?:in\s+)?out|in)\s+[A-Z_$]", &[" "]),
    // `export type * from "a"` and `import defer * as a from "a"`
    (r"\b(?:export (type)|import (defer)) \*", &[" ", " "]),
    // `export { a } from "a" with { type: "json" }`
    (r#"\bexport\b[^;"']*\bfrom\s*["'][^"'\n]*["'] +(with\s*\{[^{}]*\})"#, &[" "]),
    // `import("a").B<C>` and `import("a").B[]`, in which the import becomes a plain name.
    (r"\b(import\([^()\n]*\))\.[\w$.]*[^\w$.(]", &["_"]),
    // A generic call signature on a new line, after a member with no semicolon.
    (r#"(?:[\w$)\]}"']|[^=]>)[ \t]*\r?\n\s*([ \t])<[^/=<]"#, &[";"]),
    (r"\bfor\s*(?:await\s*)?\((using|await using) \w+ of\b", &["const "]),
    // Modifiers in an order that the grammar does not expect.
    (r"\b(accessor) +[\w$#]+\s*[=;:!?]", &[" "]),
    (r"\babstract (override)\b", &[" "]),
    // An ampersand in JSX that starts no entity, as in a link's query.
    (r"[\w/?=](&)[A-Za-z]\w*[^;\w]", &["|"]),
    (r">[^<>{}=;()]*\s(&)\s[^<>{}=;()]*</", &["|"]),
    // ``sql<Row>`select` ``
    (r"\w(<\{[^`]*?\}>)`", &[" "]),
    // Keywords as the names of a member and of a variable.
    (r"[^\s;,{][ \t]*\r?\n\s*(i)n\??:", &["_"]),
    (r"\b(?:let|const|var) (a)s =", &["_"]),
];
