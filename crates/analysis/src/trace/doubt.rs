//! Where a walk towards users meets possible edges, and what lies behind them.

use rustc_hash::FxHashSet;
use rutter_model::{DefId, DefRef};

use super::{Hit, Query, Relation};
use crate::family::is_type;
use crate::likelihood::Ranker;
use crate::{Use, Wanted};

/// Past this many sites, a name that many of the reached symbols share is looked up once.
const MOST_SITES: usize = 200_000;

/// One kind of walk.
pub(super) struct Hops<'a> {
    pub(super) wanted: Wanted,
    pub(super) relation: &'a dyn Fn(&Use) -> Relation,
    /// The proven hits one hop from a symbol, at a depth.
    pub(super) proven: &'a dyn Fn(DefRef, u32) -> Vec<Hit>,
}

impl Query<'_> {
    /// The possible uses of `start` and of all that the `proven` hits lead on from. If the query follows them, also
    /// whatever is reached through one. Only the hits that are `new` count.
    pub(super) fn doubtful(
        &self,
        start: &[DefRef],
        proven: &[Hit],
        hops: &Hops<'_>,
        mut new: impl FnMut(&Hit) -> bool,
    ) -> Vec<Hit> {
        let view = self.view;
        let leads_on = |hit: &&Hit| {
            hit.symbol.def != DefId::NONE
                && (hops.wanted == Wanted::Calls || !is_type(view, hit.symbol) || is_type(view, hit.from))
        };
        let mut seen: FxHashSet<DefRef> = start.iter().copied().collect();
        let (mut names, mut sites, mut found) = (FxHashSet::default(), 0, Vec::new());
        let (mut certain, mut uncertain) = (start.to_vec(), Vec::new());
        for depth in 1..=self.depth() {
            let first = found.len();
            for &used in certain.iter().chain(&uncertain).take_while(|_| (self.goes_on)()) {
                if !names.insert(view.name(used)) && sites > MOST_SITES {
                    continue;
                }
                let users = crate::possible_users(view, used, hops.wanted);
                sites += users.len();
                let mut ranker = None;
                for user in &users {
                    let hit = self.user_hit((hops.relation)(user), user, depth);
                    if new(&hit) {
                        let likelihood = ranker.get_or_insert_with(|| Ranker::new(view, used)).rank(user.site);
                        found.push(Hit { likelihood, ..hit });
                    }
                }
            }
            found.extend(uncertain.iter().flat_map(|&used| (hops.proven)(used, depth)).filter(&mut new));
            if depth == self.depth() {
                break;
            }
            let mut unseen = |hit: &Hit| seen.insert(hit.symbol).then_some(hit.symbol);
            certain = proven.iter().filter(|hit| hit.depth == depth).filter(leads_on).filter_map(&mut unseen).collect();
            uncertain =
                found[first..].iter().filter(|_| self.follows_possible).filter(leads_on).filter_map(unseen).collect();
            if certain.is_empty() && uncertain.is_empty() {
                break;
            }
        }
        found
    }
}
