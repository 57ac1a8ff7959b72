//! What a change to some symbols can reach.

use rustc_hash::FxHashSet;
use rutter_graph::{Site, View};
use rutter_model::{DefId, DefRef, RelationKind, Role};

use crate::family::{is_test, is_type, members, subs};
use crate::uses::{Use, Wanted, users};

/// A symbol that a traversal came to, by the shortest way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reached {
    pub symbol: DefRef,
    pub depth: u32,
    /// The symbol one hop before it.
    pub from: DefRef,
    pub link: Link,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Use(Use),
    Relation(RelationKind),
}

impl Link {
    pub fn site(self) -> Option<Site> {
        match self {
            Self::Use(found) => Some(found.site),
            Self::Relation(_) => None,
        }
    }
}

/// Whatever uses, inherits or overrides the seeds or their members, within `depth` hops, nearest first.
///
/// Only proven edges are followed. `goes_on` is asked before each symbol is expanded, and ends the walk with false.
pub fn impact(view: &View, seeds: &[DefRef], depth: u32, goes_on: &dyn Fn() -> bool) -> Vec<Reached> {
    let changed = seeds.iter().flat_map(|&seed| [seed].into_iter().chain(members(view, seed)));
    let mut level: Vec<(DefRef, Option<Link>)> = changed.map(|symbol| (symbol, None)).collect();
    let mut seen: FxHashSet<DefRef> = level.iter().map(|&(symbol, _)| symbol).collect();
    let mut reached: Vec<Reached> = Vec::new();
    for depth in 1..=depth {
        let start = reached.len();
        for &(from, came_by) in level.iter().take_while(|_| goes_on()) {
            let new = next_to(view, from, came_by).filter(|&(symbol, _)| seen.insert(symbol));
            reached.extend(new.map(|(symbol, link)| Reached { symbol, depth, from, link }));
        }
        let spreading = reached[start..].iter().filter(|new| spreads(view, new));
        level = spreading.map(|new| (new.symbol, Some(new.link))).collect();
        if level.is_empty() {
            break;
        }
    }
    reached
}

/// What a change reaches in one hop from `from`, to which it `came_by` a link or, with none, was made.
fn next_to(view: &View, from: DefRef, came_by: Option<Link>) -> impl Iterator<Item = (DefRef, Link)> {
    // An override does not run the method that it replaces, unless it calls it, and then it is a user.
    let binds_heirs = is_type(view, from) || !matches!(came_by, Some(Link::Use(_)));
    let heirs = if binds_heirs { subs(view, from) } else { Vec::new() };
    let in_test = came_by.is_some() && is_test(view, from);
    let matters = move |found: &Use| {
        // An import is affected only when the file itself is what changes.
        (found.role != Role::Import || from.def == DefId::NONE)
        // Source that calls a hook is not affected by what a test's override of it uses.
            && (!in_test || is_test(view, found.user))
    };
    let uses = users(view, from, Wanted::Everything).into_iter().filter(matters);
    let heirs = heirs.into_iter().map(|(heir, kind)| (heir, Link::Relation(kind)));
    heirs.chain(uses.map(|found| (found.user, Link::Use(found))))
}

/// Nothing calls a file's top level, and a statement in a class's body changes nothing for all who name the class.
fn spreads(view: &View, reached: &Reached) -> bool {
    reached.symbol.def != DefId::NONE && (!is_type(view, reached.symbol) || is_type(view, reached.from))
}

/// Test code that a runner starts: a function that nothing in the project names, or the top level of a test file.
pub fn is_test_entry(view: &View, symbol: DefRef) -> bool {
    is_test(view, symbol)
        && (symbol.def == DefId::NONE || view.def(symbol).kind().is_callable() && !is_helper(view, symbol))
}

/// A test that an override calls through `super` is still a test.
fn is_helper(view: &View, symbol: DefRef) -> bool {
    view.references(symbol).into_iter().any(|site| view.name(crate::user_of(view, site)) != view.name(symbol))
}
