//! What a change touches, as the start of the search for its tests.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use rutter_analysis::{ChangeKind, Readings, user_of};
use rutter_graph::{FileKind, Site, View};
use rutter_model::{BindingFlags, DefId, DefRef, Expr, Facts, FileId, RefId, Role, Span};
use rutter_selection::{Fate, Seed};

use crate::Compared;

#[derive(Default)]
pub(crate) struct Seeds {
    /// What tests may have used, and can no longer be seen to.
    pub(crate) before: Vec<Seed>,
    pub(crate) after: Vec<Seed>,
}

impl Seeds {
    pub(crate) fn of(compared: &Compared<'_>, readings: &Readings<'_>) -> Self {
        let (before, after, mut seeds) = (compared.before, compared.after, Self::default());
        for change in &compared.changes {
            let (old, new) = match change.kind {
                ChangeKind::Body => (None, Fate::Edited),
                ChangeKind::Signature => (Some(Fate::Edited), Fate::Edited),
                _ => (Some(Fate::Gone), Fate::Added),
            };
            seeds.before.extend(change.old.zip(old).map(|(symbol, fate)| Seed { symbol, fate }));
            seeds.after.extend(change.new.map(|symbol| Seed { symbol, fate: new }));
        }
        let whole = |file, fate| Seed { symbol: DefRef { file, def: DefId::NONE }, fate };
        let edited = |symbol| Seed { symbol, fate: Fate::Edited };
        let with_symbols: FxHashSet<FileId> = seeds.after.iter().map(|seed| seed.symbol.file).collect();
        for pair in compared.pairs() {
            let (Some(old), Some(new), true) = (pair.old, pair.new, pair.old == pair.new) else {
                seeds.before.extend(pair.old.map(|file| whole(file, Fate::Gone)));
                seeds.after.extend(pair.new.map(|file| whole(file, Fate::Added)));
                continue;
            };
            if after.kind(new) != FileKind::Source {
                // A changed key stands for itself, unless nothing is known to read it.
                let keys = compared.changes.iter().filter_map(|change| change.new).filter(|key| key.file == new);
                let are_read = with_symbols.contains(&new) && keys.into_iter().all(|it| after.reference_count(it) > 0);
                seeds.after.extend((!are_read).then(|| whole(new, Fate::Edited)));
                continue;
            }
            let start = seeds.after.len();
            let (was, is) = (statements(before, old, readings), statements(after, new, readings));
            let differs =
                |(name, (_, text)): &(&String, &(DefId, String))| was.get(*name).is_some_and(|it| it.1 != *text);
            seeds.after.extend(is.iter().filter(differs).map(|(_, &(def, _))| edited(DefRef { file: new, def })));

            let (was, is) = (imports(before.parsed_facts(old)), imports(after.parsed_facts(new)));
            let rebound: FxHashSet<&str> = was.difference(&is).map(|path| path[0]).collect();
            seeds.after.extend(users_of_names(after, new, &rebound).map(edited));
            let is_explained = seeds.after.len() > start || with_symbols.contains(&new);
            seeds.after.extend((was != is && !is_explained).then(|| whole(new, Fate::Edited)));
        }
        seeds
    }
}

/// For a file, and for each type and module in it by its name: the code that lies in none of its members, and so in no
/// symbol's shape. Imports, comments and layout are left out.
fn statements(view: &View, file: FileId, readings: &Readings<'_>) -> BTreeMap<String, (DefId, String)> {
    let (facts, mut all) = (view.parsed_facts(file), BTreeMap::from([(String::new(), (DefId::NONE, String::new()))]));
    let Some(reading) = readings.of(view, file) else { return all };
    let lines: Vec<&str> = reading.text.split_inclusive('\n').collect();
    let (mut owners, mut roles) = (vec![DefId::NONE; lines.len() + 1], vec![None; lines.len() + 1]);
    let is_container = |def: DefId| {
        def.get()
            .is_none_or(|def| facts.def(def).kind().is_type() || facts.def(def).kind() == rutter_model::Kind::Module)
    };
    for def in facts.def_ids().filter(|&def| is_container(facts.def(def).parent)) {
        let range = facts.def(def).start_line as usize..=facts.def(def).end_line as usize;
        owners.get_mut(range).into_iter().flatten().for_each(|owner| *owner = def);
        if is_container(def) {
            all.entry(facts.qualified_name(def)).or_insert((def, String::new()));
        }
    }
    for reference in facts.refs().iter() {
        if let Some(role) = roles.get_mut(reference.line as usize).filter(|role| **role != Some(Role::Import)) {
            *role = Some(reference.role());
        }
    }
    let mut comments = reading.details.comments.iter().peekable();
    let mut start = 0;
    for (number, line) in (1..).zip(lines) {
        let span = Span::new(start, start + line.len() as u32);
        start = span.end;
        // What names nothing and holds no value is the rest of an import, or a docstring.
        let says_something = || roles[number].is_some() || view.is_test(file) || has_value(line);
        if !is_container(owners[number]) || roles[number] == Some(Role::Import) || !says_something() {
            continue;
        }
        let name = owners[number].get().map(|def| facts.qualified_name(def)).unwrap_or_default();
        let Some((_, text)) = all.get_mut(&name) else { continue };
        for (at, letter) in line.char_indices().map(|(at, letter)| (span.start + at as u32, letter)) {
            while comments.next_if(|comment| comment.end <= at).is_some() {}
            let is_layout = letter.is_whitespace() || "\"',;(){}".contains(letter);
            if !is_layout && !comments.peek().is_some_and(|comment| comment.contains(at)) {
                text.push(letter);
            }
        }
    }
    all
}

fn has_value(line: &str) -> bool {
    let line = line.trim();
    line.contains(['=', '"', '\'', '<']) && !line.contains("\"\"\"") || line.starts_with(|c: char| c.is_ascii_digit())
}

/// Each imported name, followed by the parts of what it stands for.
fn imports(facts: Facts<'_>) -> BTreeSet<Vec<&str>> {
    let path = |name, mut expr| {
        let mut parts = vec![facts.str(name)];
        while let Expr::Member { base, name } | Expr::Path { base, name } = facts.expr(expr) {
            parts.push(facts.str(name));
            expr = base;
        }
        if let Expr::Module { specifier: name, .. } | Expr::Namespace(name) | Expr::Name { name, .. } = facts.expr(expr)
        {
            parts.push(facts.str(name));
        }
        parts
    };
    let aliases = facts.bindings().iter().filter(|it| it.flags.contains(BindingFlags::ALIAS));
    let modules = facts.refs().iter().filter(|it| it.role() == Role::Import);
    aliases.map(|it| path(it.name, it.value)).chain(modules.map(|it| vec!["", facts.str(it.name)])).collect()
}

fn users_of_names(view: &View, file: FileId, names: &FxHashSet<&str>) -> impl Iterator<Item = DefRef> {
    let facts = view.facts(file);
    let uses = (0..)
        .zip(facts.refs().iter())
        .filter(move |(_, it)| it.role() != Role::Import && names.contains(facts.str(it.name)));
    uses.map(move |(index, _)| user_of(view, Site { file, reference: RefId(index) }))
}
