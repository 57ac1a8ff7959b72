//! What must stand around a piece of code for it to parse.

use rutter_syntax::Language;
use rutter_syntax::sketch::Sketch;

/// The name of whatever is put around a fragment.
pub(super) const STAND_IN: &str = "Fragment__";

type Around = (&'static str, &'static str);

const AS_IT_IS: Around = ("", "");
const CLASS: Around = ("class Fragment__ {\n", "\n}");
const C_BODY: Around = ("void Fragment__() {\n", "\n}");
const METHOD_BODY: Around = ("class Fragment__ { void Fragment__() {\n", "\n}}");
const CASES: Around = ("class Fragment__ { void Fragment__() { switch (x) {\n", "\n}}}");

fn candidates(language: &str, code: &str) -> &'static [Around] {
    match language {
        "javascript" | "typescript" | "tsx" => {
            &[AS_IT_IS, CLASS, ("({\n", "\n})"), ("switch (x) {\n", "\n}"), ("interface Fragment__ {\n", "\n}")]
        }
        "vue" | "svelte" if !code.contains("<script") && !code.trim_start().starts_with('<') => {
            &[("<script lang=\"ts\">\n", "\n</script>")]
        }
        "python" => &[AS_IT_IS, ("if x:\n", ""), ("if x: pass\n", ""), ("try: pass\n", "")],
        "java" | "csharp" => &[AS_IT_IS, CLASS, METHOD_BODY, CASES],
        "kotlin" => &[AS_IT_IS, CLASS, ("fun Fragment__() {\n", "\n}"), ("val x = when (x) {\n", "\n}")],
        "scala" => &[AS_IT_IS, CLASS, ("x match {\n", "\n}")],
        "c" | "cpp" => &[AS_IT_IS, C_BODY, ("struct Fragment__ {\n", "\n};")],
        "go" => &[
            AS_IT_IS,
            ("func Fragment__() {\n", "\n}"),
            ("func Fragment__() { switch x {\n", "\n}}"),
            ("type Fragment__ struct {\n", "\n}"),
            ("type Fragment__ interface {\n", "\n}"),
        ],
        "rust" => &[
            AS_IT_IS,
            ("fn Fragment__() {\n", "\n}"),
            ("fn Fragment__() { match x {\n", "\n}}"),
            ("struct Fragment__ {\n", "\n}"),
        ],
        "zig" => &[AS_IT_IS, ("fn Fragment__() void {\n", "\n}")],
        "php" if !code.contains("<?") => &[("<?php\n", ""), ("<?php class Fragment__ {\n", "\n}")],
        "ruby" => &[AS_IT_IS, ("case x\n", "\nend"), ("begin\n", "\nend")],
        "elixir" => &[AS_IT_IS, ("case x do\n", "\nend")],
        "powershell" => &[AS_IT_IS, CLASS],
        _ => &[AS_IT_IS],
    }
}

/// The first surroundings in which `code` parses; else those in which least of it does not.
pub(super) fn surroundings(language: &Language, code: &str) -> Around {
    let candidates = candidates(language.name, code);
    if let [only] = candidates {
        return *only;
    }
    let mut best = (usize::MAX, candidates[0]);
    // Otherwise a surplus brace at the top and a missing one below would pass for a whole.
    let is_cut = code.trim_start().starts_with('}');
    for &(head, tail) in candidates.iter().take(if is_cut { 1 } else { usize::MAX }) {
        let whole = [head, code, tail].concat();
        let Some(sketch) = Sketch::new(language, &whole) else { break };
        let unread: usize = sketch.gaps().map(|(_, bytes)| bytes.len() + 1).sum();
        if unread == 0 {
            return (head, tail);
        }
        best = std::cmp::min_by_key(best, (unread, (head, tail)), |(unread, _)| *unread);
    }
    best.1
}
