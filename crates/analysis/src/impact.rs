//! What a change to some symbols can reach.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{Site, View};
use rutter_model::{DefId, DefRef, RelationKind, Role};

use crate::family::{Members, is_test, is_type, subs};
use crate::languages::runs_class_bodies;
use crate::set_up::tests_set_up_by;
use crate::uses::{Use, Wanted, bases, direct_users, dispatch_to, is_on_super};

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
    /// From a set-up method to a test that runs it.
    SetUp,
}

impl Link {
    pub fn site(self) -> Option<Site> {
        match self {
            Self::Use(found) => Some(found.site),
            Self::Relation(_) | Self::SetUp => None,
        }
    }
}

/// Whatever uses, inherits or overrides the seeds or their members, within `depth` hops, nearest first.
///
/// Only proven edges are followed. `goes_on` is asked before each symbol is expanded, and ends the walk with false.
pub fn impact(view: &View, seeds: &[DefRef], depth: u32, goes_on: &dyn Fn() -> bool) -> Vec<Reached> {
    Impacts::new(view).walk_while(seeds, depth, usize::MAX, goes_on).reached
}

/// Walks like [`impact`] that share what they look up.
pub struct Impacts<'v> {
    view: &'v View,
    users: FxHashMap<DefRef, Rc<[Use]>>,
    heirs: FxHashMap<DefRef, Rc<[(DefRef, RelationKind)]>>,
    members: Members<'v>,
}

#[derive(Default)]
pub struct Impact {
    pub reached: Vec<Reached>,
    /// The edges that were looked at.
    pub steps: usize,
    /// The hop in which the steps ran out, if they did.
    pub cut_at: Option<u32>,
}

/// The state of one walk.
#[derive(Default)]
struct Walk {
    found: Impact,
    most_steps: usize,
    seen: FxHashSet<DefRef>,
    /// For an overridden method, in tests or outside them, the uses that no override so far could be run by.
    /// The rest lead nowhere new, however many overrides share them.
    undispatched: FxHashMap<(DefRef, bool), Rc<[Use]>>,
}

impl<'v> Impacts<'v> {
    pub fn new(view: &'v View) -> Self {
        Self { view, users: FxHashMap::default(), heirs: FxHashMap::default(), members: Members::default() }
    }

    /// A symbol with its members.
    pub fn parts(&mut self, symbol: DefRef) -> Vec<DefRef> {
        [symbol].into_iter().chain(self.members.of(self.view, symbol)).collect()
    }

    pub fn walk(&mut self, seeds: &[DefRef], depth: u32, most_steps: usize) -> Impact {
        self.walk_while(seeds, depth, most_steps, &|| true)
    }

    fn walk_while(&mut self, seeds: &[DefRef], depth: u32, most_steps: usize, goes_on: &dyn Fn() -> bool) -> Impact {
        let mut walk = Walk { most_steps, ..Walk::default() };
        let changed = seeds.iter().flat_map(|&seed| self.parts(seed)).filter(|&symbol| walk.seen.insert(symbol));
        let mut level: Vec<(DefRef, Option<Link>)> = changed.map(|symbol| (symbol, None)).collect();
        for depth in 1..=depth {
            let start = walk.found.reached.len();
            for &(from, came_by) in level.iter().take_while(|_| goes_on()) {
                if self.expand(&mut walk, from, came_by, depth).is_none() {
                    return Impact { cut_at: Some(depth), ..walk.found };
                }
            }
            let spreading = walk.found.reached[start..].iter().filter(|new| spreads(self.view, new));
            level = spreading.map(|new| (new.symbol, Some(new.link))).collect();
            if level.is_empty() {
                break;
            }
        }
        walk.found
    }

    /// Adds what a change reaches in one hop from `from`, to which it `came_by` a link or, with none, was made.
    /// None if the steps ran out.
    fn expand(&mut self, walk: &mut Walk, from: DefRef, came_by: Option<Link>, depth: u32) -> Option<()> {
        let view = self.view;
        // An override does not run the method that it replaces, unless it calls it, and then it is a user.
        if is_type(view, from) || !matches!(came_by, Some(Link::Use(_))) {
            for &(heir, kind) in self.heirs.entry(from).or_insert_with(|| subs(view, from).into()).iter() {
                walk.step()?;
                walk.add(Reached { symbol: heir, depth, from, link: Link::Relation(kind) });
            }
        }
        for test in tests_set_up_by(view, from) {
            walk.step()?;
            walk.add(Reached { symbol: test, depth, from, link: Link::SetUp });
        }
        let in_test = came_by.is_some() && is_test(view, from);
        let matters = |found: &Use| {
            // An import is affected only when the file itself is what changes.
            (found.role != Role::Import || from.def == DefId::NONE)
            // Source that calls a hook is not affected by what a test's override of it uses.
                && (!in_test || is_test(view, found.user))
        };
        let by = |found: Use| Reached { symbol: found.user, depth, from, link: Link::Use(found) };
        for found in self.users_of(from).iter() {
            walk.step()?;
            if matters(found) {
                walk.add(by(*found));
            }
        }
        let may_dispatch = dispatch_to(view, from);
        for base in bases(view, from) {
            let uses = walk.undispatched.remove(&(base, in_test)).unwrap_or_else(|| self.users_of(base));
            let mut left = Vec::new();
            for found in uses.iter() {
                walk.step()?;
                if !matters(found) || walk.seen.contains(&found.user) || is_on_super(view, found) {
                    continue;
                }
                match may_dispatch(found) {
                    true => walk.add(by(Use { used: from, via: Some(base), ..*found })),
                    false => left.push(*found),
                }
            }
            walk.undispatched.insert((base, in_test), left.into());
        }
        Some(())
    }

    fn users_of(&mut self, symbol: DefRef) -> Rc<[Use]> {
        self.users.entry(symbol).or_insert_with(|| direct_users(self.view, symbol, Wanted::Everything).into()).clone()
    }
}

impl Walk {
    fn step(&mut self) -> Option<()> {
        self.found.steps += 1;
        (self.found.steps <= self.most_steps).then_some(())
    }

    fn add(&mut self, reached: Reached) {
        if self.seen.insert(reached.symbol) {
            self.found.reached.push(reached);
        }
    }
}

/// Nothing calls a file's top level, and a statement in a class's body changes nothing for all who name the class.
fn spreads(view: &View, reached: &Reached) -> bool {
    reached.symbol.def != DefId::NONE
        && (!is_type(view, reached.symbol)
            || is_type(view, reached.from)
            || runs_class_bodies(view, reached.symbol.file))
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
