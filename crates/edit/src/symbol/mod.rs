//! Replacing one definition, from its decorators to its end, and nothing beside it.

mod indent;
mod span;

use std::collections::HashMap;
use std::ops::Range;

use rutter_model::{Def, DefFlags, DefId, Facts};
use rutter_syntax::{Declarators, Language, Layout};

const MOST_NAMED: usize = 12;
const OTHER_WAY: &str = "use `search` and `replace`";

pub(crate) struct Replaced {
    pub(crate) text: String,
    /// The decorators that the old definition had and the new one has not, without their arguments.
    pub(crate) dropped: Vec<String>,
}

/// A text, and where its parts are.
struct Parsed<'a> {
    language: &'a Language,
    text: &'a str,
    layout: Layout,
}

impl<'a> Parsed<'a> {
    fn new(language: &'a Language, text: &'a str) -> Self {
        Self { language, text, layout: Layout::of(language, text) }
    }
}

pub(crate) fn replace(language: &Language, text: &str, name: &str, content: &str) -> Result<Replaced, String> {
    let extracted = rutter_syntax::extract(language, text);
    let facts = extracted.facts();
    let def = facts.def(find(facts, name)?);
    let (file, whole) = (Parsed::new(language, text), def.start as usize..def.end as usize);
    let own = span::without_what_follows(&file, whole.clone());
    let content = indent::fitted(&file, own.clone(), content);
    let new = Parsed::new(language, &content);

    let (old, put) = match Declarators::around(language, text, whole.clone(), facts.str(def.name)) {
        Some(list) => span::in_list(text, &list, &content).map_err(|other| shared(name, other))?,
        None if content.is_empty() => (span::to_remove(text, own.clone()), ""),
        None => (span::to_replace(&file, own.clone(), whole.end, &new), content.as_str()),
    };
    let edited = [&text[..old.start], put, &text[old.end..]].concat();
    let end = old.start + put.len();

    // Only a comment that ends the new text can reach beyond it.
    let rest = crate::lines::rest_of_line(&edited, end).trim_start();
    if !rest.is_empty() && new.layout.comment_at(content.len().saturating_sub(1)).is_some() {
        let after = Layout::of(language, &edited).comment_at(end.saturating_sub(1));
        if after.is_some_and(|comment| comment.end > end) {
            return Err(format!("the comment that ends `content` would hide the code after {name} on its line"));
        }
    }
    let is_json = |text: &str| serde_json::from_str::<serde_json::Value>(text).is_ok();
    if is_json(text) && !is_json(&edited) {
        return Err(format!("the file keeps its code in JSON strings; {OTHER_WAY}"));
    }
    check(facts, def, rutter_syntax::extract(language, &edited).facts(), old.start..end, name)?;
    Ok(Replaced { dropped: dropped_decorators(&file, def, own, &content), text: edited })
}

/// The bytes that go with a definition: its comment and its separator, or its place in a list.
pub fn removal(language: &Language, text: &str, facts: Facts<'_>, id: DefId) -> Result<Range<usize>, String> {
    let (def, file) = (facts.def(id), Parsed::new(language, text));
    let (name, whole) = (facts.str(def.name), def.start as usize..def.end as usize);
    let holds_another = |other: Def| other.kind().is_data() && other.start == def.start && other.name != def.name;
    if let Some(list) = Declarators::around(language, text, whole.clone(), name).filter(|list| list.items.len() > 1) {
        return Ok(span::in_list(text, &list, "").map_err(|other| shared(name, other))?.0);
    } else if let Some(other) = facts.defs().iter().find(|&other| holds_another(other)) {
        return Err(shared(name, facts.str(other.name)));
    }
    let own = span::without_what_follows(&file, whole);
    let end = own.end + usize::from(text[own.end..].starts_with([',', ';']));
    Ok(span::own_comment(&file, own.start)..end)
}

fn shared(name: &str, other: &str) -> String {
    format!("{name} is declared together with {other}, which would be lost; give the whole statement, or {OTHER_WAY}")
}

/// Whether the text at `new` defines something like `def`, and every definition outside `def` is still there.
fn check(before: Facts<'_>, def: Def, after: Facts<'_>, new: Range<usize>, name: &str) -> Result<(), String> {
    // Broken text defines nothing, and is refused with a better message later.
    if after.gaps().len() > before.gaps().len() {
        return Ok(());
    }
    let takes_its_place = |it: Def| {
        let is_there = new.contains(&(it.start as usize)) || it.start == def.start && it.kind() == def.kind();
        // A prototype of its name is not meant to wipe out its body.
        let is_prototype = |def: Def| def.kind().is_callable() && def.flags.contains(DefFlags::DECLARATION);
        is_there && (is_prototype(def) || !is_prototype(it)) && (def.kind().is_data() || !it.kind().is_data())
    };
    if !new.is_empty() && !after.defs().iter().any(takes_its_place) {
        return Err(format!("`content` must be the whole new definition of {name}, its header included"));
    }
    let mut left: HashMap<&str, usize> = HashMap::new();
    after.defs().iter().for_each(|it| *left.entry(after.str(it.name)).or_default() += 1);
    let is_inside = |it: Def| def.start <= it.start && it.end <= def.end && it.end - it.start < def.end - def.start;
    // In `a = b = 1` the text of `a` holds that of `b`.
    let is_chained = |it: Def| def.kind().is_data() && (it.kind(), it.line, it.end) == (def.kind(), def.line, def.end);
    let is_other = |&it: &Def| (!is_inside(it) || is_chained(it)) && before.str(it.name) != before.str(def.name);
    for other in before.defs().iter().filter(is_other) {
        let other_name = before.str(other.name);
        match left.get_mut(other_name).filter(|count| **count > 0) {
            Some(count) => *count -= 1,
            None if other.start == def.start || is_chained(other) => return Err(shared(name, other_name)),
            // As when its last member goes, and nothing else says what it was.
            None if other.start < def.start && def.end <= other.end => {}
            None => return Err(format!("with this `content`, {other_name} would no longer be defined; {OTHER_WAY}")),
        }
    }
    Ok(())
}

fn dropped_decorators(file: &Parsed<'_>, def: Def, own: Range<usize>, content: &str) -> Vec<String> {
    let header_lines = (def.line + 1).saturating_sub(def.start_line) as usize;
    let header: usize = file.text[own.clone()].split_inclusive('\n').take(header_lines).map(str::len).sum();
    let is_gone = |name: &&str| !content.is_empty() && !span::has_word(content, name);
    let decorators = file.layout.decorators.iter().filter(|it| (own.start..own.start + header).contains(&it.start));
    let names = decorators.filter_map(|bytes| file.text[bytes.clone()].split(['(', ']']).next()).map(str::trim_end);
    names.filter(is_gone).map(|name| format!("{name}{}", if name.contains('[') { "]" } else { "" })).collect()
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
        [] if facts.defs().is_empty() => Err(format!("no symbol {typed:?}: the file defines none")),
        [] => Err(format!("no symbol {typed:?}; the file has {}", list(&mut facts.def_ids()))),
        _ => Err(format!("{typed:?} names {}; give `Owner.member` or `path:line`", list(&mut found.into_iter()))),
    }
}
