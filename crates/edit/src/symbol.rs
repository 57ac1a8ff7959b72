//! Replacing one definition: its whole lines, from its decorators to its end.

use rutter_model::{DefFlags, DefId, Facts};
use rutter_syntax::Language;

const MOST_NAMED: usize = 12;

pub(crate) fn replace(language: &Language, text: &str, name: &str, content: &str) -> Result<String, String> {
    let extracted = rutter_syntax::extract(language, text);
    let facts = extracted.facts();
    let id = find(facts, name)?;
    let def = facts.def(id);
    let is_kin = |other: DefId| facts.def_chain(other).any(|it| it == id) || facts.def_chain(id).any(|it| it == other);
    let overlaps =
        |other: DefId| facts.def(other).start_line <= def.end_line && facts.def(other).end_line >= def.start_line;
    let is_outside = |other: DefId| facts.def(other).start >= def.end || facts.def(other).end <= def.start;
    let holds_it_on_its_line = |other: DefId| other == def.parent && facts.def(other).line == def.start_line;
    let sharing = facts.def_ids().find(|&it| !is_kin(it) && overlaps(it) && is_outside(it) || holds_it_on_its_line(it));
    if let Some(other) = sharing {
        return Err(format!("{name} shares a line with {}; use `search` and `replace`", facts.qualified_name(other)));
    }

    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let (rest, below) = lines.split_at(lines.len().min(def.end_line as usize));
    let (above, old) = rest.split_at(rest.len().min(def.start_line.saturating_sub(1) as usize));
    let body = old.iter().skip((def.line + 1).saturating_sub(def.start_line) as usize);
    let mut new = indented(content, indent_of(old.first().unwrap_or(&"")), least_indent(body.copied()));
    if !new.is_empty() && old.last().is_some_and(|line| line.ends_with('\n')) {
        new.push('\n');
    }
    let edited = [above.concat(), new.clone(), below.concat()].concat();

    let span = def.start_line..def.start_line + new.lines().count() as u32;
    let extracted = rutter_syntax::extract(language, &edited);
    let after = extracted.facts();
    let takes_its_place =
        |it: &rutter_model::Def| span.contains(&it.line) && (def.kind().is_data() || !it.kind().is_data());
    // Broken text defines nothing, and is refused with a better message later.
    if !new.is_empty() && after.gaps.len() <= facts.gaps.len() && !after.defs.iter().any(takes_its_place) {
        return Err(format!("`content` must be the whole new definition of {name}, its header included"));
    }
    Ok(edited)
}

fn find(facts: Facts<'_>, typed: &str) -> Result<DefId, String> {
    let name = typed.rsplit('#').next().unwrap_or(typed).trim().replace("::", ".");
    let line = name.rsplit_once(':').and_then(|(_, line)| line.parse::<u32>().ok());
    let mut found: Vec<DefId> = match line {
        Some(line) => facts.def_at_line(line).into_iter().collect(),
        None => facts
            .def_ids()
            .filter(|&id| format!(".{}", facts.qualified_name(id)).ends_with(&format!(".{name}")))
            .collect(),
    };
    // Otherwise a function could not be named where a method has its name.
    let preferences: [&dyn Fn(&DefId) -> bool; 2] =
        [&|&id| facts.qualified_name(id) == name, &|&id| !facts.def(id).flags.contains(DefFlags::DECLARATION)];
    for is_preferred in preferences {
        if found.iter().any(is_preferred) {
            found.retain(is_preferred);
        }
    }
    let list = |ids: &mut dyn Iterator<Item = DefId>| {
        let named =
            ids.take(MOST_NAMED).map(|id| format!("{} (line {})", facts.qualified_name(id), facts.def(id).line));
        named.collect::<Vec<_>>().join(", ")
    };
    match found[..] {
        [only] => Ok(only),
        [] if facts.defs.is_empty() => Err(format!("no symbol {typed:?}: the file defines none")),
        [] => Err(format!("no symbol {typed:?}; the file has {}", list(&mut facts.def_ids()))),
        _ => Err(format!("{typed:?} names {}; give `Owner.member` or `path:line`", list(&mut found.into_iter()))),
    }
}

/// `content` at the depth of the old definition, whether it came at that depth, at the margin, or with only its first line there.
fn indented(content: &str, indent: &str, old_body_indent: Option<usize>) -> String {
    let lines: Vec<&str> = content.trim_end().lines().skip_while(|line| line.trim().is_empty()).collect();
    let Some((first, rest)) = lines.split_first() else { return String::new() };
    let given = indent_of(first);
    let rest_is_in_place =
        given.is_empty() && old_body_indent.is_some() && least_indent(rest.iter().copied()) >= old_body_indent;
    let shift = |line: &&str| match line.strip_prefix(given) {
        Some(inner) if !rest_is_in_place && !inner.is_empty() => format!("{indent}{inner}"),
        _ => (*line).to_owned(),
    };
    let first = format!("{indent}{}", first.trim_start());
    std::iter::once(first).chain(rest.iter().map(shift)).collect::<Vec<_>>().join("\n")
}

fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

fn least_indent<'a>(lines: impl Iterator<Item = &'a str>) -> Option<usize> {
    lines.filter(|line| !line.trim().is_empty()).map(|line| indent_of(line).len()).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    const CART: &str =
        "class Cart:\n    # Sums.\n    @cached\n    def total(self):\n        return 1\n\n    def add(self): pass\n";

    fn edit(path: &str, text: &str, name: &str, content: &str) -> Result<String, String> {
        replace(rutter_syntax::detect(path, text).unwrap(), text, name, content)
    }

    #[test]
    fn a_definition_lands_at_its_depth_however_it_is_given() {
        let expected = "class Cart:\n    # Sums.\n    def total(self):\n        return 2\n\n    def add(self): pass\n";
        for content in [
            "def total(self):\n    return 2\n",
            "\n    def total(self):\n        return 2",
            "def total(self):\n        return 2",
        ] {
            assert_eq!(edit("a.py", CART, "Cart.total", content).unwrap(), expected, "{content}");
        }
        let edited = edit("a.rs", "impl A {\n    pub fn f() {\n        1\n    }\n}", "A::f", "fn f() {\n    2\n}");
        assert_eq!(edited.unwrap(), "impl A {\n    fn f() {\n        2\n    }\n}");
    }

    #[test]
    fn what_would_lose_code_is_refused() {
        assert!(edit("a.py", CART, "total", "return 2").unwrap_err().contains("header included"));
        assert!(edit("a.py", CART, "sum", "").unwrap_err().contains("Cart.total (line 4)"));
        assert!(edit("a.js", "function a() {} function b() {}", "a", "").unwrap_err().contains("shares a line with b"));
        let twins = "class A:\n    def f(): pass\nclass B:\n    def f(): pass\n";
        assert!(edit("a.py", twins, "f", "").unwrap_err().contains("A.f (line 2), B.f (line 4)"));
    }
}
