//! The graph around one symbol, by each view of a trace: what is proven, what is possible, and what lies outside.

mod doubt;
mod hit;

use rustc_hash::FxHashSet;
use rutter_graph::{Site, View};
use rutter_model::{DefId, DefRef, Kind, RelationKind, Role};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::doubt::Hops;
pub use self::hit::{Access, Findings, Hit, Relation};
use crate::family::kind_of;
use crate::{Link, Reached, Use, Wanted, is_test};

const MOST_RELATED: usize = 30;
/// How many of a goal's namesakes are tried as the start of a path the other way.
const MOST_BACKWARD_STARTS: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TraceView {
    #[default]
    Callers,
    Callees,
    Both,
    References,
    Impact,
    Hierarchy,
    Path,
    Deps,
    Related,
    Tests,
    History,
}

pub struct Query<'a> {
    pub view: &'a View,
    pub kind: TraceView,
    pub depth: Option<u32>,
    pub to: &'a [DefRef],
    /// A walk goes on over possible edges. All that it reaches by one is possible too.
    pub follows_possible: bool,
    pub goes_on: &'a dyn Fn() -> bool,
}

impl Query<'_> {
    pub fn depth(&self) -> u32 {
        self.depth.unwrap_or(match self.kind {
            TraceView::Impact => 3,
            TraceView::Hierarchy | TraceView::Path => u32::MAX,
            _ => 1,
        })
    }

    pub fn run(&self, symbol: DefRef) -> Findings {
        let mut found = Findings::default();
        match self.kind {
            TraceView::Callers => self.users(symbol, Wanted::Calls, &mut found),
            TraceView::Callees => self.callees(symbol, &mut found),
            TraceView::Both => {
                self.callees(symbol, &mut found);
                self.users(symbol, Wanted::Calls, &mut found);
            }
            TraceView::References => self.users(symbol, Wanted::Everything, &mut found),
            TraceView::Impact => self.impact(symbol, &mut found),
            TraceView::Hierarchy => self.hierarchy(symbol, &mut found),
            TraceView::Path => self.path(symbol, &mut found),
            TraceView::Deps => self.deps(symbol, &mut found),
            // Commits are no part of the graph, and tests are selected by a walk of their own.
            TraceView::History | TraceView::Tests => {}
            TraceView::Related => {
                // Its own members go without saying.
                let own: FxHashSet<DefRef> = crate::members(self.view, symbol).into_iter().collect();
                let related = crate::related(self.view, &[symbol]).into_iter();
                let related = related.filter(|(other, _)| !own.contains(other)).take(MOST_RELATED);
                found.proven.extend(related.map(|(other, _)| self.hit(Relation::Related, other, 1, symbol)));
            }
        }
        if self.depth() > 1
            && !self.follows_possible
            && !matches!(self.kind, TraceView::Path | TraceView::Hierarchy | TraceView::Deps)
        {
            let incoming = found.possible.iter().filter(|hit| hit.relation >= Relation::Caller);
            found.stops = incoming.map(|hit| hit.from).collect();
        }
        if self.kind != TraceView::Path {
            self.sort(&mut found.proven);
            self.sort(&mut found.possible);
        }
        found
    }

    fn hit(&self, relation: Relation, symbol: DefRef, depth: u32, from: DefRef) -> Hit {
        Hit::new(self.view, relation, symbol, depth, from)
    }

    fn user_hit(&self, relation: Relation, found: &Use, depth: u32) -> Hit {
        let is_accessed = matches!(relation, Relation::Caller | Relation::Reference)
            && kind_of(self.view, found.used)
                .is_some_and(|kind| kind.is_data() && kind != Kind::Key && kind != Kind::Variant)
            && found.role == Role::Value;
        let access =
            is_accessed.then(|| if self.view.reference(found.site).is_write() { Access::Write } else { Access::Read });
        Hit { site: Some(found.site), via: found.via, access, ..self.hit(relation, found.user, depth, found.used) }
    }

    /// Source before tests, near before far, and then by place. Rankings keep their order.
    fn sort(&self, hits: &mut [Hit]) {
        let line = |hit: &Hit| match hit.site {
            Some(site) => (hit.symbol.file != site.file, site.reference.0),
            None => (false, hit.symbol.def.0),
        };
        let group = |hit: &Hit| {
            // Callees are few, and would otherwise stand behind every caller.
            let is_incoming = hit.relation >= Relation::Caller;
            (hit.is_test, is_incoming, hit.depth, hit.relation, hit.access, hit.via.is_some(), hit.likelihood)
        };
        hits.sort_by(|a, b| {
            group(a).cmp(&group(b)).then_with(|| match a.relation {
                Relation::Related | Relation::Callee | Relation::Supertype | Relation::Overridden => {
                    std::cmp::Ordering::Equal
                }
                _ => self.view.path_order(a.symbol.file, b.symbol.file).then(line(a).cmp(&line(b))),
            })
        });
    }

    /// Calls `expand` on each symbol at each depth once; it returns the symbols one hop further.
    fn breadth_first(&self, start: Vec<DefRef>, mut expand: impl FnMut(DefRef, u32) -> Vec<DefRef>) {
        let mut seen: FxHashSet<DefRef> = start.iter().copied().collect();
        let mut level = start;
        for depth in 1..=self.depth() {
            let next = level.iter().take_while(|_| (self.goes_on)()).flat_map(|&symbol| expand(symbol, depth));
            level = next.filter(|&symbol| seen.insert(symbol)).collect();
            if level.is_empty() {
                break;
            }
        }
    }

    /// A file stands for everything in it, as used from outside it.
    fn users(&self, symbol: DefRef, wanted: Wanted, found: &mut Findings) {
        let is_file = symbol.def == DefId::NONE;
        let start = if is_file { self.with_members(symbol) } else { vec![symbol] };
        let relation = |found: &Use| match (wanted, found.role) {
            (Wanted::Calls, _) => Relation::Caller,
            (_, Role::Import) => Relation::Import,
            _ => Relation::Reference,
        };
        let proven = |used, depth| {
            Vec::from_iter(
                crate::users(self.view, used, wanted).iter().map(|user| self.user_hit(relation(user), user, depth)),
            )
        };
        let is_new = |lines: &mut FxHashSet<_>, hit: &Hit| {
            let line = hit.site.map(|site| self.view.reference(site).line);
            !(is_file && hit.symbol.file == symbol.file)
                && lines.insert((hit.symbol, line, hit.access == Some(Access::Write)))
        };
        let (first, mut lines) = (found.proven.len(), FxHashSet::default());
        self.breadth_first(start.clone(), |used, depth| {
            let first = found.proven.len();
            found.proven.extend(proven(used, depth).into_iter().filter(|hit| is_new(&mut lines, hit)));
            found.proven[first..].iter().map(|hit| hit.symbol).filter(|user| user.def != DefId::NONE).collect()
        });
        lines.clear();
        let hops = Hops { wanted, relation: &relation, proven: &proven };
        found.possible.extend(self.doubtful(&start, &found.proven[first..], &hops, |hit| is_new(&mut lines, hit)));
    }

    fn callees(&self, symbol: DefRef, found: &mut Findings) {
        let mut listed = FxHashSet::default();
        self.breadth_first(vec![symbol], |user, depth| {
            let callees = crate::callees(self.view, user, Wanted::Calls);
            let start = found.proven.len();
            for call in &callees.proven {
                let hit = Hit { site: Some(call.site), ..self.hit(Relation::Callee, call.used, depth, user) };
                if listed.insert(call.used) {
                    found.proven.push(hit);
                } else if let Some(first) = found.proven[start..].iter_mut().find(|first| first.symbol == call.used) {
                    first.count += 1;
                }
            }
            let mut asked = FxHashSet::default();
            for call in callees.proven.iter().filter(|call| asked.insert(call.used)) {
                let overrides = call.overrides(self.view).into_iter().filter(|&method| listed.insert(method));
                found
                    .proven
                    .extend(overrides.map(|method| self.hit(Relation::Implementation, method, depth, call.used)));
            }
            let named_outside = found.external.len();
            self.unproven_in(user, Relation::Callee, depth, &callees.possible, found);
            match depth {
                1 => found.external.extend(callees.external),
                _ => found.external.truncate(named_outside),
            }
            // Making an object does not run every method of its type.
            let runs = |symbol: &DefRef| symbol.def != DefId::NONE && !self.view.def(*symbol).kind().is_type();
            found.proven[start..].iter().map(|hit| hit.symbol).filter(runs).collect()
        });
    }

    /// One hit for each site, naming its first candidate. A site with none means nothing in the project.
    fn unproven_in(&self, user: DefRef, relation: Relation, depth: u32, sites: &[Site], found: &mut Findings) {
        let mut seen = FxHashSet::default();
        let place = |site: Site| (self.view.reference(site).line, self.view.reference(site).name.0);
        for &site in sites.iter().filter(|&&site| seen.insert(place(site))) {
            let candidates = crate::candidates(self.view, site);
            match candidates
                .iter()
                .min_by_key(|candidate| (candidate.file != user.file, is_test(self.view, **candidate)))
            {
                Some(&first) => {
                    let (site, count) = (Some(site), candidates.len() as u32);
                    found.possible.push(Hit {
                        site,
                        count,
                        is_test: is_test(self.view, user),
                        ..self.hit(relation, first, depth, user)
                    });
                }
                None => found.external.push(site),
            }
        }
    }

    fn impact(&self, symbol: DefRef, found: &mut Findings) {
        let relation = |link| match link {
            Link::Relation(RelationKind::Overrides) => Relation::Override,
            Link::Relation(_) => Relation::Subtype,
            Link::Use(_) | Link::SetUp => Relation::Affected,
        };
        let reached = crate::impact(self.view, &[symbol], self.depth(), self.goes_on);
        let mut seen: FxHashSet<DefRef> = reached.iter().map(|reached| reached.symbol).collect();
        found.proven.extend(reached.iter().map(|reached| self.reached_hit(relation(reached.link), reached)));

        let changed = self.with_members(symbol);
        seen.extend(&changed);
        let proven = |used, depth| {
            let next = crate::impact(self.view, &[used], 1, self.goes_on);
            Vec::from_iter(next.iter().map(|it| Hit { depth, ..self.reached_hit(relation(it.link), it) }))
        };
        let hops = Hops { wanted: Wanted::Everything, relation: &|found| relation(Link::Use(*found)), proven: &proven };
        let is_new = |hit: &Hit| seen.insert(hit.symbol);
        found.possible = self.doubtful(&changed, &found.proven, &hops, is_new);
    }

    fn reached_hit(&self, relation: Relation, reached: &Reached) -> Hit {
        let via = if let Link::Use(found) = reached.link { found.via } else { None };
        Hit { site: reached.link.site(), via, ..self.hit(relation, reached.symbol, reached.depth, reached.from) }
    }

    fn hierarchy(&self, symbol: DefRef, found: &mut Findings) {
        let up =
            crate::ancestors(self.view, symbol).into_iter().map(|it| (it, Relation::Supertype, Relation::Overridden));
        let down =
            crate::descendants(self.view, symbol).into_iter().map(|it| (it, Relation::Subtype, Relation::Override));
        for (relative, of_type, of_method) in up.chain(down).filter(|(relative, ..)| relative.depth <= self.depth()) {
            let relation = if relative.kind == RelationKind::Overrides { of_method } else { of_type };
            found.proven.push(self.hit(relation, relative.symbol, relative.depth, relative.through));
        }
        let possible = crate::possible_users(self.view, symbol, Wanted::Everything).into_iter();
        let heirs = possible.filter(|found| found.role == Role::Inherit);
        found.possible.extend(heirs.map(|heir| self.user_hit(Relation::Subtype, &heir, 1)));

        let is_own_base = |&site: &Site| {
            let reference = self.view.reference(site);
            reference.role() == Role::Inherit && reference.within == symbol.def
        };
        let named = crate::callees(self.view, symbol, Wanted::Everything);
        found.external.extend(named.external.into_iter().filter(is_own_base));
        let unproven: Vec<Site> = named.possible.into_iter().filter(is_own_base).collect();
        self.unproven_in(symbol, Relation::Supertype, 1, &unproven, found);
    }

    /// With no chain from the symbol, one in the other direction is the next best answer.
    fn path(&self, symbol: DefRef, found: &mut Findings) {
        let forward = crate::paths(self.view, symbol, self.to, self.depth()).into_iter().next();
        let backward = || {
            let starts = self.to.iter().take(MOST_BACKWARD_STARTS);
            starts.flat_map(|&start| crate::paths(self.view, start, &[symbol], self.depth())).min_by_key(Vec::len)
        };
        if forward.is_none() {
            let possible = crate::possible_path(self.view, symbol, self.to, self.depth(), self.follows_possible);
            found.possible.extend(possible.steps.iter().map(|step| self.reached_hit(Relation::Step, step)));
            found.stops = possible.stops;
        }
        let steps = forward.or_else(backward).unwrap_or_default();
        found.proven.extend(steps.iter().map(|step| self.reached_hit(Relation::Step, step)));
    }

    fn deps(&self, symbol: DefRef, found: &mut Findings) {
        let outward = (Relation::Dependency, crate::dependencies as fn(&View, _) -> _);
        for (relation, neighbours) in [outward, (Relation::Dependent, crate::dependents)] {
            let mut listed = FxHashSet::from_iter([symbol.file]);
            self.breadth_first(vec![symbol], |from, depth| {
                let start = found.proven.len();
                for other in neighbours(self.view, from.file).into_iter().filter(|other| listed.insert(other.file)) {
                    let hit = self.hit(relation, DefRef { file: other.file, def: DefId::NONE }, depth, from);
                    found.proven.push(Hit { site: Some(other.first), count: other.count, ..hit });
                }
                found.proven[start..].iter().map(|hit| hit.symbol).collect()
            });
        }
        let mut listed: FxHashSet<_> =
            found.proven.iter().filter(|hit| hit.relation == Relation::Dependent).map(|hit| hit.symbol.file).collect();
        listed.insert(symbol.file);
        // A namesake of some method is no sign of a dependency, but one of a top-level name is.
        let top_level = self
            .with_members(symbol)
            .into_iter()
            .filter(|it| it.def == DefId::NONE || self.view.facts(it.file).owner_name(it.def).is_empty());
        let possible = top_level.flat_map(|used| crate::possible_users(self.view, used, Wanted::Everything));
        let possible = possible.filter(|found| listed.insert(found.site.file));
        found.possible.extend(possible.map(|user| self.user_hit(Relation::Dependent, &user, 1)));
    }

    fn with_members(&self, symbol: DefRef) -> Vec<DefRef> {
        [symbol].into_iter().chain(crate::members(self.view, symbol)).collect()
    }
}
