//! Giving a symbol another name.

mod clashes;
mod fixed;
mod group;
mod implementers;
mod other_names;
mod shapes;
mod sites;
mod tokens;

use rustc_hash::FxHashSet;
use rutter_locate::Symbol;
use rutter_model::{DefRef, Kind};
use rutter_resolve::paths::{file_name, without_extension};
use rutter_workspace::{Error, Result};

pub(crate) use self::group::family_of;
use self::shapes::Shapes;
use self::sites::Sites;
use crate::moves::Move;
use crate::verify::{Fault, Trial, refusal};
use crate::{Context, Outcome};

/// `named` is all that the caller's argument names, which must be one symbol with its overloads and the like.
pub fn rename(cx: &Context<'_>, named: &[DefRef], new: &str) -> Result<Outcome> {
    // A constructor that is named after its type stands for that.
    let or_its_type = |&symbol: &DefRef| {
        let is_constructor = symbol.def.get().is_some() && cx.view.def(symbol).kind() == Kind::Constructor;
        let mut types = is_constructor.then(|| rutter_analysis::owners(cx.view, symbol)).into_iter().flatten();
        types.find(|&ty| cx.view.name(ty) == cx.view.name(symbol)).unwrap_or(symbol)
    };
    let (named, mut shapes) = (named.iter().map(or_its_type).collect::<Vec<_>>(), Shapes::default());
    let group = one_group(cx, &named, |group| shapes = Shapes::of(cx, group))?;
    let (view, seed) = (cx.view, group[0]);
    let old = view.name(seed);
    if old == new {
        return Err(Error::failed(format!("{} has that name already", Symbol::of(view, seed))));
    } else if view.def(seed).kind() == Kind::Constructor && !cx.dialect(seed.file).names_constructors {
        return Err(Error::failed("a constructor has no name of its own; rename its type"));
    }
    let readers = old.strip_prefix('@').map(|name| view.definitions(name)).unwrap_or_default();
    if let Some(&reader) = readers.iter().find(|&&it| (cx.dialect(it.file).goes_with)(view, it, seed)) {
        return Err(Error::failed(format!(
            "{} reads it by its name; rename that, and it follows",
            Symbol::of(view, reader)
        )));
    }
    clashes::check_spelling(cx, seed, new)?;
    let members: FxHashSet<DefRef> = group.iter().copied().collect();
    let (sites, mut doubts) = Sites::of(cx, (&group, &members), &shapes, new)?;
    other_names::find(cx, &members, new, &mut doubts);
    let files = Move::of(cx, files_named_after(cx, &group, new))?;
    let moved = files.patch(&FxHashSet::default())?;
    files.find_mentions(&moved, &mut doubts);

    let nearby = [old, new].into_iter().flat_map(|name| rutter_search::files_with_word(view, name));
    let users = group.iter().flat_map(|&member| view.each_reference(member)).map(|site| site.file);
    let others: FxHashSet<_> = nearby.chain(users).chain(files.users()).collect();
    let (mut reversed, mut first_faults) = (FxHashSet::default(), Vec::new());
    loop {
        let mut patch = moved.clone();
        sites.respell(&reversed, &mut patch);
        let mut settled = doubts.settle(cx, &mut patch)?;
        let trial = Trial::new(cx, &patch, &members)?;
        // A clash is told before any question is asked, since no answer could mend it.
        let renamed = clashes::check_is_free(cx, &trial, &patch, &group, new)?;
        if let Some(questions) = settled.questions() {
            return Ok(questions);
        }
        let faults = trial.faults(others.iter().copied(), &settled.given_up);
        if faults.is_empty() {
            return settled.ready(cx, &patch, trial.after, renamed);
        }
        // A site may reach the symbol through a namesake that stays, or use its name and reach something else, such as an
        // inherited constructor. Its edge is then lost, and is found again when it is treated the other way.
        let is_first = first_faults.is_empty();
        let spelled = faults.iter().filter(|fault| cx.name(fault.site) == old);
        reversed.extend(spelled.filter_map(|fault| Some((fault.site.file, cx.token(fault.site)?.start))));
        if !is_first || reversed.is_empty() {
            first_faults.retain(|first: &Fault| faults.iter().any(|fault| fault.site == first.site));
            return Err(refusal(cx, if first_faults.is_empty() { &faults } else { &first_faults }));
        }
        first_faults = faults;
    }
}

/// The group of the first, if it holds all the others once `widen` has added to it.
pub(crate) fn one_group(
    cx: &Context<'_>,
    named: &[DefRef],
    widen: impl FnOnce(&mut Vec<DefRef>),
) -> Result<Vec<DefRef>> {
    let view = cx.view;
    let is_code = |&it: &DefRef| it.def.get().is_some() && view.kind(it.file) == rutter_graph::FileKind::Source;
    let mut written: Vec<DefRef> =
        named.iter().copied().filter(|it| is_code(it) && !view.def(*it).is_derived()).collect();
    written.sort_by_key(|&it| view.def(it).kind() == Kind::Constructor);
    let Some(&seed) = written.first() else {
        let (symbol, is_file) = (Symbol::of(view, named[0]), named[0].def.get().is_none());
        let what = if is_file { "a file; move renames those" } else { "not defined by code, so edit it as text" };
        return Err(Error::failed(format!("{symbol} is {what}")));
    };
    let facts = view.facts(seed.file);
    if !cx.dialect(seed.file).is_known() {
        return Err(Error::failed(format!(
            "the uses of {} code are not proven well enough to change it",
            facts.language()
        )));
    }
    let mut group = group::of(view, seed);
    widen(&mut group);
    if written.iter().all(|other| group.contains(other)) {
        return Ok(group);
    }
    let all = rutter_workspace::text::some(written.iter().map(|&it| Symbol::of(view, it)), 8);
    Err(Error::failed(format!("that names several symbols: {all}; give one as path#Owner.member or path:line")))
}

/// The files that the language finds by the name of the type in them, each with its new path.
fn files_named_after(cx: &Context<'_>, group: &[DefRef], new: &str) -> Vec<(String, String)> {
    let renamed = |&symbol: &DefRef| {
        let (path, stem_of) = (cx.view.path(symbol.file), cx.dialect(symbol.file).file_stem?);
        let (def, stem) = (cx.view.def(symbol), without_extension(path));
        let folder = stem.strip_suffix(file_name(stem)).filter(|_| file_name(stem) == stem_of(cx.view.name(symbol)))?;
        let is_type = def.kind().is_type() || def.kind() == Kind::Module;
        is_type.then(|| (path.to_owned(), format!("{folder}{}{}", stem_of(new), &path[stem.len()..])))
    };
    let mut files: Vec<_> = group.iter().filter_map(renamed).filter(|(from, to)| from != to).collect();
    files.dedup();
    files
}
