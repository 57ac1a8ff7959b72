//! The shortest chains of calls from one symbol to others.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::View;
use rutter_model::{DefRef, Role};

use crate::family::{constructors, is_test, members};
use crate::impact::{Link, Reached};
use crate::uses::{Use, Wanted, callees};

/// For each of `targets` that `start` reaches within `most_hops` proven calls, the steps after `start`, shortest first.
///
/// A call leads on to the overrides of what it names, and reaching a member of a type or file reaches that too.
/// A path goes through test code only if it starts there.
pub fn paths(view: &View, start: DefRef, targets: &[DefRef], most_hops: u32) -> Vec<Vec<Reached>> {
    let goals = targets.iter().filter(|&&target| target != start);
    let goals = goals.flat_map(|&target| members(view, target).into_iter().map(move |member| (member, target)));
    let mut goals: FxHashMap<DefRef, DefRef> = goals.collect();
    goals.extend(targets.iter().map(|&target| (target, target)));
    let mut open: FxHashSet<DefRef> = targets.iter().copied().filter(|&target| target != start).collect();

    let tests_count = is_test(view, start);
    let mut came_by: FxHashMap<DefRef, Reached> = FxHashMap::default();
    let mut found = Vec::new();
    let mut level = vec![start];
    for depth in 1..=most_hops {
        for from in std::mem::take(&mut level) {
            for call in callees(view, from, Wanted::Calls).proven.into_iter().flat_map(|call| leads_to(view, call)) {
                let symbol = call.used;
                if symbol == start || came_by.contains_key(&symbol) {
                    continue;
                }
                came_by.insert(symbol, Reached { symbol, depth, from, link: Link::Use(call) });
                if goals.get(&symbol).is_some_and(|target| open.remove(target)) {
                    let back = std::iter::successors(came_by.get(&symbol), |step| came_by.get(&step.from));
                    let mut path: Vec<Reached> = back.copied().collect();
                    path.reverse();
                    found.push(path);
                }
                // Making an object runs its constructor, not every method of its type.
                let runs = !view.def(symbol).kind().is_type();
                if runs && (tests_count || !is_test(view, symbol)) {
                    level.push(symbol);
                }
            }
            if open.is_empty() {
                return found;
            }
        }
        if level.is_empty() {
            break;
        }
    }
    found
}

/// The call itself, and the same site as a call of each thing that may run in its place.
fn leads_to(view: &View, call: Use) -> impl Iterator<Item = Use> {
    let made = if call.role == Role::Call { constructors(view, call.used) } else { Vec::new() };
    let made = made.into_iter().map(move |used| Use { used, ..call });
    let overrides = call.overrides(view).into_iter().map(move |used| Use { used, via: Some(call.used), ..call });
    [call].into_iter().chain(made).chain(overrides).filter(|call| call.used.def.get().is_some())
}
