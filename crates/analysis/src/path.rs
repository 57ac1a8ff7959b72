//! The shortest chains of calls from one symbol to others.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::View;
use rutter_model::{DefRef, Role};

use crate::family::{constructors, is_test, is_type, members, with_body};
use crate::impact::{Link, Reached};
use crate::uses::{Use, Wanted, callees, is_likely};

/// For each of `targets` that `start` reaches within `most_hops` proven calls, the steps after `start`, shortest first.
///
/// A call leads on to the overrides of what it names, and reaching a member of a type or file reaches that too.
/// A path goes through test code only if it starts there.
pub fn paths(view: &View, start: DefRef, targets: &[DefRef], most_hops: u32) -> Vec<Vec<Reached>> {
    let mut search = Search::new(view, start, targets, most_hops);
    search.run();
    search.found
}

#[derive(Default)]
pub struct PossiblePath {
    /// Empty if there is none.
    pub steps: Vec<Reached>,
    /// With no steps: the symbol around each unproven call that was not followed.
    pub stops: Vec<DefRef>,
}

/// Where there is no proven path: a short one with a single unproven call, and that a likely one.
///
/// Failing that, `follows_all` gives one with as few unproven calls, of any kind, as it takes.
pub fn possible_path(
    view: &View,
    start: DefRef,
    targets: &[DefRef],
    most_hops: u32,
    follows_all: bool,
) -> PossiblePath {
    /// With more namesakes than this, the name alone is no reason to follow a call.
    const MOST_CANDIDATES: usize = 3;
    let unproven_in = |users: Vec<(DefRef, u32)>| {
        let calls = |(user, depth)| {
            callees(view, user, Wanted::Calls).possible.into_iter().map(move |site| (site, user, depth + 1))
        };
        Vec::from_iter(users.into_iter().flat_map(calls))
    };
    let call = |site, user, used| Use { site, role: Role::Call, user, used: with_body(view, used), via: None };
    let mut search = Search::new(view, start, targets, most_hops);
    let mut left = Vec::new();
    for (site, user, depth) in unproven_in(search.run()) {
        let candidates = crate::candidates(view, site);
        let is_worth = |&used: &DefRef| candidates.len() <= MOST_CANDIDATES || is_likely(view, site, used);
        candidates.iter().copied().filter(is_worth).for_each(|used| search.follow(call(site, user, used), depth));
        left.extend((!candidates.iter().all(is_worth)).then_some((site, user, depth)));
    }
    left.extend(unproven_in(search.run()));
    while follows_all && search.found.is_empty() && !left.is_empty() {
        for (site, user, depth) in left {
            view.candidates(site).into_iter().for_each(|used| search.follow(call(site, user, used), depth));
        }
        left = unproven_in(search.run());
    }
    match search.found.into_iter().min_by_key(Vec::len) {
        Some(steps) => PossiblePath { steps, stops: Vec::new() },
        None => {
            let stops = left.into_iter().filter(|&(site, ..)| !view.candidates(site).is_empty());
            PossiblePath { steps: Vec::new(), stops: stops.map(|(_, user, _)| user).collect() }
        }
    }
}

struct Search<'a> {
    view: &'a View,
    start: DefRef,
    most_hops: u32,
    /// From each symbol that counts as reaching a target to that target.
    goals: FxHashMap<DefRef, DefRef>,
    open: FxHashSet<DefRef>,
    came_by: FxHashMap<DefRef, Reached>,
    queue: VecDeque<(DefRef, u32)>,
    found: Vec<Vec<Reached>>,
}

impl<'a> Search<'a> {
    fn new(view: &'a View, start: DefRef, targets: &[DefRef], most_hops: u32) -> Self {
        let open: FxHashSet<DefRef> = targets.iter().copied().filter(|&target| target != start).collect();
        let goals = targets.iter().filter(|target| open.contains(target));
        let goals = goals.flat_map(|&target| members(view, target).into_iter().map(move |member| (member, target)));
        let goals = goals.chain(targets.iter().map(|&target| (target, target))).collect();
        let (came_by, found) = Default::default();
        Self { view, start, most_hops, goals, open, came_by, queue: [(start, 0)].into(), found }
    }

    /// Follows proven calls from the queue on, breadth first. Returns the symbols whose calls it followed.
    fn run(&mut self) -> Vec<(DefRef, u32)> {
        let mut expanded = Vec::new();
        while let Some((from, depth)) = self.queue.pop_front().filter(|_| !self.open.is_empty()) {
            if depth < self.most_hops {
                callees(self.view, from, Wanted::Calls)
                    .proven
                    .into_iter()
                    .for_each(|call| self.follow(call, depth + 1));
                expanded.push((from, depth));
            }
        }
        expanded
    }

    fn follow(&mut self, call: Use, depth: u32) {
        let view = self.view;
        for call in leads_to(view, call) {
            let symbol = call.used;
            if symbol == self.start || self.came_by.contains_key(&symbol) {
                continue;
            }
            self.came_by.insert(symbol, Reached { symbol, depth, from: call.user, link: Link::Use(call) });
            if self.goals.get(&symbol).is_some_and(|target| self.open.remove(target)) {
                let back = std::iter::successors(self.came_by.get(&symbol), |step| self.came_by.get(&step.from));
                let mut path: Vec<Reached> = back.copied().collect();
                path.reverse();
                self.found.push(path);
            }
            // Making an object runs its constructor, not every method of its type.
            if !is_type(view, symbol) && (is_test(view, self.start) || !is_test(view, symbol)) {
                self.queue.push_back((symbol, depth));
            }
        }
    }
}

/// The call itself, and the same site as a call of each thing that may run in its place.
fn leads_to(view: &View, call: Use) -> impl Iterator<Item = Use> {
    let made = if call.role == Role::Call { constructors(view, call.used) } else { Vec::new() };
    let made = made.into_iter().map(move |used| Use { used, ..call });
    let overrides = call.overrides(view).into_iter().map(move |used| Use { used, via: Some(call.used), ..call });
    [call].into_iter().chain(made).chain(overrides).filter(|call| call.used.def.get().is_some())
}
