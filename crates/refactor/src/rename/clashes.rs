//! Whether the new name is one that the symbol may have.

use rustc_hash::FxHashMap;
use rutter_analysis::{Accounts, Unnamed, owners};
use rutter_graph::View;
use rutter_locate::Symbol;
use rutter_model::{BindingFlags, DefFlags, DefRef, FileId, Name, ScopeId, ScopeKind};
use rutter_workspace::{Error, Result};

use super::group::{self, scope_of, share_namespace};
use crate::Context;
use crate::patch::Patch;
use crate::verify::Trial;

const LONGEST_NAME: usize = 255;

pub(super) fn check_spelling(cx: &Context<'_>, symbol: DefRef, name: &str) -> Result<()> {
    let (dialect, language) = (cx.dialect(symbol.file), cx.view.facts(symbol.file).language());
    let word = name.strip_suffix(|c| dialect.name_endings.contains(c)).unwrap_or(name);
    let is_letter = |c: char| c.is_alphanumeric() || c == '_' || dialect.name_characters.contains(c);
    let is_member = dialect.members_may_be_keywords && !owners(cx.view, symbol).is_empty();
    let why = if word.is_empty() || word.starts_with(char::is_numeric) || !word.chars().all(is_letter) || word == "_" {
        "not a name"
    } else if !is_member && crate::words::is_among(dialect.keywords, name) {
        "a keyword"
    } else if name.len() > LONGEST_NAME {
        "too long for a name"
    } else {
        return Ok(());
    };
    Err(Error::failed(format!("{name:.60} is {why} in {language}; choose another")))
}

/// Gives the group under its new name.
pub(super) fn check_is_free(
    cx: &Context<'_>,
    trial: &Trial<'_>,
    patch: &Patch,
    group: &[DefRef],
    name: &str,
) -> Result<Vec<DefRef>> {
    let after = &trial.after;
    let (own, others): (Vec<DefRef>, Vec<DefRef>) =
        after.definitions(name).into_iter().partition(|&new| group.iter().any(|&old| trial.is_same(old, new)));
    let Some(&seed) = own.iter().find(|&&new| trial.is_same(group[0], new)) else {
        let line = cx.view.def(group[0]).line;
        return Err(cx.refuse(
            group[0].file,
            line,
            format!("with the name {name}, this would be another kind of thing"),
        ));
    };
    let joined = group::of(after, seed);
    let is_neighbour = |other: DefRef| own.iter().any(|&it| are_neighbours(after, it, other));
    if let Some(&other) = others.iter().find(|&&other| joined.contains(&other) || is_neighbour(other)) {
        return Err(Error::failed(format!("the name is taken by {}", Symbol::of(after, other))));
    }
    for &file in patch.splices.keys() {
        let (old, new) = (bound(cx.view, Some(file), name), bound(after, trial.file_after(file), name));
        if let Some(offset) = old.iter().find_map(|(place, &(count, at))| (new.get(place)?.0 > count).then_some(at)) {
            let source = cx.source(file);
            let mut spelled = crate::words::find(&source.text, name).map(|span| span.start);
            let line = source.lines.position(spelled.find(|&at| at >= offset as usize).unwrap_or(offset as usize)).0;
            return Err(cx.refuse(file, line, format!("the name {name} is taken here")));
        }
    }
    let read = |file| cx.call.searched_text(after, file);
    let fixes_name = |reason: &Unnamed| super::fixed::fixes_name(cx, group[0], reason);
    match Accounts::new(after, &read).unnamed_among(seed, &fixes_name) {
        Some(reason)
            if !rutter_analysis::is_test(after, seed) && cx.accounts.unnamed_among(group[0], &fixes_name).is_none() =>
        {
            let why = format!("the name {name} has a meaning of its own: {}", reason.describe(after));
            super::fixed::refuse(cx, group[0], &reason, why).map(|()| own)
        }
        _ => Ok(own),
    }
}

/// Whether two definitions in different files would be members of one package, or of one type there.
fn are_neighbours(view: &View, a: DefRef, b: DefRef) -> bool {
    let is_shared = |&it: &DefRef| {
        let in_namespace = scope_of(view, it).is_some_and(|it| it.1.kind() == ScopeKind::Namespace);
        in_namespace && !view.def(it).flags.contains(DefFlags::PRIVATE)
    };
    let is_added = view.def(a).qualifier.get().is_some() || view.def(b).qualifier.get().is_some();
    let is_alike = view.def(a).kind().is_callable() == view.def(b).kind().is_callable()
        || !crate::languages::of(view.facts(a.file)).separate_functions;
    let has_owner_of_b = || owners(view, a).iter().any(|owner| owners(view, b).contains(owner));
    is_alike && ([a, b].iter().all(is_shared) && share_namespace(view, a, b) || is_added && has_owner_of_b())
}

/// For each scope, and functions apart where the language keeps them so: how often it binds `name`, and from where.
fn bound(view: &View, file: Option<FileId>, name: &str) -> FxHashMap<(ScopeId, bool), (usize, u32)> {
    let mut found: FxHashMap<_, (usize, u32)> = FxHashMap::default();
    for facts in file.map(|file| view.facts(file)).into_iter() {
        let separates = crate::languages::of(facts).separate_functions;
        for row in facts.bindings_of(Name::new(name)).iter().filter(|row| !row.flags.contains(BindingFlags::NARROWED)) {
            let is_function = separates && row.def.get().is_some_and(|id| facts.def(id).kind().is_callable());
            let from = row.def.get().map_or_else(
                || facts.scope(row.scope).def.get().map_or(0, |id| facts.def(id).start),
                |id| facts.def(id).start,
            );
            found.entry((row.scope, is_function)).or_insert((0, from)).0 += 1;
        }
    }
    found
}
