//! Every way of writing down one symbol or file.

use rutter_graph::View;
use rutter_model::{DefId, DefRef, FileId, Kind, RelationKind};

use super::{prominence, split_qualified};

/// What `text` names, the most prominent first. A file is given with [`DefId::NONE`].
///
/// It takes `name`, `Owner.member`, `Owner::member`, `package.module.name`, `path#name`, `path:line`, and a
/// path or its last components. A member may be inherited.
pub fn named(view: &View, text: &str) -> Vec<DefRef> {
    let text = text.trim();
    let text =
        text.strip_suffix("()").filter(|name| view.definitions(text).is_empty() && !name.is_empty()).unwrap_or(text);
    let readings: [&dyn Fn() -> Vec<DefRef>; 6] = [
        &|| view.definitions(text),
        &|| in_file(view, text),
        &|| files(view, text).into_iter().map(|file| DefRef { file, def: DefId::NONE }).collect(),
        &|| qualified(view, text),
        &|| inherited(view, text),
        &|| as_spelled(view, text),
    ];
    let mut found = readings.iter().map(|read| read()).find(|found| !found.is_empty()).unwrap_or_default();
    // Where a constructor bears the name of its class, the name means the class.
    if found.iter().any(|&symbol| symbol.def != DefId::NONE && view.def(symbol).kind().is_type()) {
        found.retain(|&symbol| view.def(symbol).kind() != Kind::Constructor);
    }
    if found.len() > 1 {
        found.sort_by_cached_key(|&symbol| prominence(view, symbol));
    }
    found
}

/// The file with this path, or else those whose path ends in it.
fn files(view: &View, text: &str) -> Vec<FileId> {
    let slashed = text.replace('\\', "/");
    let path = slashed.trim_start_matches("./");
    if let Some(file) = view.file(path) {
        return vec![file];
    }
    // `Owner.member` is far more common than a file name.
    let is_file_like = path.contains('/') || path.contains('.') && qualified(view, path).is_empty();
    if !is_file_like {
        return Vec::new();
    }
    let ends_in_it = |&file: &FileId| view.path(file).strip_suffix(path).is_some_and(|folder| folder.ends_with('/'));
    view.files_named(path.rsplit('/').next().unwrap_or(path)).into_iter().filter(ends_in_it).collect()
}

/// `path#name`, `path::name`, `path:name`, `path:line` and `path:line:column`.
fn in_file(view: &View, text: &str) -> Vec<DefRef> {
    let Some((path, rest)) = text.split_once(['#', ':']) else { return Vec::new() };
    let (files, rest) = (files(view, path), rest.trim_start_matches(':'));
    if files.is_empty() {
        return Vec::new();
    }
    let mut spelled = as_spelled(view, rest);
    spelled.retain(|symbol| files.contains(&symbol.file));
    // A heading or a key may look like a line's number. After `#` it is the likelier meaning.
    let is_name = !spelled.is_empty() && text[path.len()..].starts_with('#');
    if !is_name && let Some(Ok(line)) = rest.trim_start_matches('L').split([':', '-']).next().map(str::parse::<u32>) {
        let long_enough = files.into_iter().filter(|&file| (1..=view.info(file).lines).contains(&line));
        return long_enough
            .map(|file| DefRef { file, def: view.facts(file).def_at_line(line).unwrap_or(DefId::NONE) })
            .collect();
    }
    let (qualifiers, name) = split_qualified(rest);
    let mut found = view.definitions(name);
    found.retain(|&symbol| files.contains(&symbol.file) && fit(view, symbol, &qualifiers).is_some());
    if found.is_empty() || spelled.iter().any(|&symbol| view.name(symbol) != name) { spelled } else { found }
}

/// The symbols whose qualified name ends in `text`. A heading or a key may hold the marks that part other names.
fn as_spelled(view: &View, text: &str) -> Vec<DefRef> {
    const MOST_DOTS: usize = 16;
    let names = text.rmatch_indices('.').take(MOST_DOTS).map(|(dot, _)| &text[dot + 1..]).chain([text]);
    let ends_in_it = |symbol: &DefRef| {
        let full = view.facts(symbol.file).qualified_name(symbol.def);
        full.strip_suffix(text).is_some_and(|owners| owners.is_empty() || owners.ends_with('.'))
    };
    names.flat_map(|name| view.definitions(name)).filter(ends_in_it).collect()
}

fn qualified(view: &View, text: &str) -> Vec<DefRef> {
    let (qualifiers, name) = split_qualified(text);
    if qualifiers.is_empty() {
        return Vec::new();
    }
    let fitting: Vec<_> = view
        .definitions(name)
        .into_iter()
        .filter_map(|symbol| Some((fit(view, symbol, &qualifiers)?, symbol)))
        .collect();
    let best = fitting.iter().map(|&(fit, _)| fit).min();
    fitting.into_iter().filter(|&(fit, _)| Some(fit) == best).map(|(_, symbol)| symbol).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// The last qualifier is its owner.
    Owner,
    /// It stands at the top of a file or package that the qualifiers name.
    Module,
    /// It is a member of something in such a file.
    Within,
}

fn fit(view: &View, symbol: DefRef, qualifiers: &[&str]) -> Option<Fit> {
    let full = view.facts(symbol.file).qualified_name(symbol.def);
    let owners: Vec<&str> = full.split('.').collect();
    let owners = &owners[..owners.len() - 1];
    let shared =
        qualifiers.iter().rev().zip(owners.iter().rev()).take_while(|(written, owner)| written == owner).count();
    // Packages re-export what lies deeper, so the rest need only come in order somewhere in the path.
    let mut components = view.path(symbol.file).split(['/', '.']);
    let in_path = |written: &&str| {
        matches!(*written, "crate" | "self" | "super")
            || components.any(|component| component == *written || component.replace('-', "_") == *written)
    };
    qualifiers[..qualifiers.len() - shared].iter().all(in_path).then_some(match (shared, owners.len()) {
        (1.., _) => Fit::Owner,
        (0, 0) => Fit::Module,
        (0, _) => Fit::Within,
    })
}

/// The member that `Owner.member` gets from the nearest supertypes that have it.
fn inherited(view: &View, text: &str) -> Vec<DefRef> {
    let (qualifiers, name) = split_qualified(text);
    let (Some(owner), members) = (qualifiers.last(), view.definitions(name)) else { return Vec::new() };
    let mut level = if qualifiers.len() > 1 { qualified(view, &qualifiers.join(".")) } else { view.definitions(owner) };
    let mut seen = level.clone();
    while !level.is_empty() && !members.is_empty() {
        let relations = level.iter().flat_map(|&subtype| view.relations_from(subtype));
        let supertypes =
            relations.filter(|relation| matches!(relation.kind, RelationKind::Inherits | RelationKind::Implements));
        level = supertypes.map(|relation| relation.to).filter(|supertype| !seen.contains(supertype)).collect();
        seen.extend(&level);
        let owns = |supertype: &DefRef, member: &DefRef| {
            supertype.file == member.file && view.facts(member.file).owner_name(member.def) == view.name(*supertype)
        };
        let found: Vec<_> =
            members.iter().filter(|member| level.iter().any(|supertype| owns(supertype, member))).copied().collect();
        if !found.is_empty() {
            return found;
        }
    }
    Vec::new()
}
