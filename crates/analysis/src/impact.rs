//! What a change to some symbols can reach.

use rustc_hash::FxHashSet;
use rutter_graph::{Site, View};
use rutter_model::{DefId, DefRef, RelationKind, Role};

use crate::family::{is_test, members, subs};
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
    let mut level: Vec<DefRef> = seeds.iter().flat_map(|&seed| [seed].into_iter().chain(members(view, seed))).collect();
    let mut seen: FxHashSet<DefRef> = level.iter().copied().collect();
    let mut reached: Vec<Reached> = Vec::new();
    for depth in 1..=depth {
        let start = reached.len();
        for &from in level.iter().take_while(|_| goes_on()) {
            let heirs = subs(view, from).into_iter().map(|(heir, kind)| (heir, Link::Relation(kind)));
            // An import is affected only when the file itself is what changes.
            let matters = |found: &Use| found.role != Role::Import || from.def == DefId::NONE;
            let uses = users(view, from, Wanted::Everything).into_iter().filter(matters);
            let new = heirs
                .chain(uses.map(|found| (found.user, Link::Use(found))))
                .filter(|&(symbol, _)| seen.insert(symbol));
            reached.extend(new.map(|(symbol, link)| Reached { symbol, depth, from, link }));
        }
        // Nothing calls a file's top level.
        level = reached[start..].iter().map(|new| new.symbol).filter(|symbol| symbol.def != DefId::NONE).collect();
        if level.is_empty() {
            break;
        }
    }
    reached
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
