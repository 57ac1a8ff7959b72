//! For each changed symbol: what depends on it, which tests reach it, and how risky that makes it.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_analysis::{ChangeKind, Impacts, SymbolChange, Wanted, is_test, is_test_entry, possible_users};
use rutter_graph::View;
use rutter_model::{DefFlags, DefRef};
use schemars::JsonSchema;
use serde::Serialize;

use super::{BrokenSite, Compared};
use crate::code::Symbol;
use crate::frame::{Call, Result};
use crate::text::counted;

/// Tests usually stand a few calls further from the code than its users do.
const LEAST_TEST_DEPTH: u32 = 3;
/// From this many dependents on, a change is felt widely.
const MANY: usize = 20;
/// The edges that the walks from single symbols may look at between them. Each takes at most a quarter of what is left, so
/// where thousands of symbols share thousands of dependents, the later counts are lower bounds and say so.
const STEPS: usize = 200_000;
/// What a walk may look at in any case. It is enough to tell whether there are [`MANY`].
const LEAST_STEPS: usize = 200;

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct ChangedSymbol {
    #[serde(flatten)]
    pub(super) symbol: Symbol,
    /// added, removed, renamed, moved, signature or body.
    pub(super) change: &'static str,
    /// Its old name and place, if it was renamed or moved.
    pub(super) was: Option<String>,
    pub(super) risk: Option<Risk>,
    pub(super) reason: Option<String>,
    /// Symbols outside tests that reach it within `depth`.
    pub(super) dependents: Option<usize>,
    /// Present, and true, if there may be more dependents than were counted.
    #[serde(rename = "dependentsAtLeast")]
    is_count_cut: Option<bool>,
    /// Whether a test reaches it by proven edges. Absent for what is not code that runs, and where that is not known.
    pub(super) tested: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Risk {
    Low,
    Medium,
    High,
}

impl ChangedSymbol {
    pub(super) fn of(compared: &Compared<'_>, change: &SymbolChange) -> Option<Self> {
        let old = change.old.map(|old| Symbol::of(compared.before, old));
        let was = old
            .as_ref()
            .filter(|_| matches!(change.kind, ChangeKind::Renamed | ChangeKind::Moved))
            .map(Symbol::to_string);
        let symbol = change.new.map(|new| Symbol::of(compared.after, new)).or(old)?;
        let change = match change.kind {
            ChangeKind::Added => "added",
            ChangeKind::Removed => "removed",
            ChangeKind::Renamed => "renamed",
            ChangeKind::Moved => "moved",
            ChangeKind::Signature => "signature",
            ChangeKind::Body => "body",
        };
        Some(Self { symbol, change, was, risk: None, reason: None, dependents: None, is_count_cut: None, tested: None })
    }
}

/// The changed symbols, riskiest first, and the tests that reach them, nearest first.
pub(super) fn assess(
    call: &Call<'_>,
    compared: &Compared<'_>,
    broken: &[BrokenSite],
    depth: u32,
) -> Result<(Vec<ChangedSymbol>, Vec<Symbol>)> {
    let mut breaks = vec![0; compared.changes.len()];
    broken.iter().filter_map(|site| site.cause).for_each(|cause| breaks[cause] += 1);
    let hops = depth.max(LEAST_TEST_DEPTH);
    let mut sides = [compared.before, compared.after].map(|view| (view, Impacts::new(view)));
    let (mut symbols, mut steps_left, mut possible) = (Vec::new(), STEPS, Possible::default());
    for (change, broken) in compared.changes.iter().zip(breaks) {
        call.check_cancelled()?;
        let (Some(row), Some(symbol)) = (ChangedSymbol::of(compared, change), change.new.or(change.old)) else {
            continue;
        };
        let (view, impacts) = &mut sides[usize::from(change.new.is_some())];
        let found = impacts.walk(&[symbol], hops, LEAST_STEPS.max(steps_left / 4));
        steps_left = steps_left.saturating_sub(found.steps);
        let is_tested = found.reached.iter().any(|it| is_test(view, it.symbol));
        let is_known = is_tested || found.cut_at.is_none();
        let evidence = Evidence {
            kind: change.kind,
            broken,
            dependents: Count {
                least: found.reached.iter().filter(|it| it.depth <= depth && !is_test(view, it.symbol)).count(),
                is_cut: found.cut_at.is_some_and(|hop| hop <= depth),
            },
            possible: possible.sites(compared, change),
            is_public: view.def(symbol).flags.is_exposed() && !is_test(view, symbol),
            tested: (change.new.is_some() && runs(view, symbol) && is_known && view.is_complete()).then_some(is_tested),
        };
        let (risk, reason) = evidence.judge();
        let (dependents, is_count_cut) = (Some(evidence.dependents.least), evidence.dependents.is_cut.then_some(true));
        symbols.push(ChangedSymbol {
            risk: Some(risk),
            reason: Some(reason),
            dependents,
            is_count_cut,
            tested: evidence.tested,
            ..row
        });
    }
    symbols.sort_by_key(|row| std::cmp::Reverse((row.risk, row.dependents)));
    Ok((symbols, tests(compared, sides, hops)))
}

/// One walk from all the changed symbols at once, which costs no more than the graph and so is never cut.
fn tests(compared: &Compared<'_>, sides: [(&View, Impacts<'_>); 2], hops: u32) -> Vec<Symbol> {
    let mut tests = Vec::new();
    for (is_after, (view, mut impacts)) in [false, true].into_iter().zip(sides).rev() {
        let changes = compared.changes.iter().filter(|change| change.new.is_some() == is_after);
        let seeds: Vec<DefRef> = changes.filter_map(|change| change.new.or(change.old)).collect();
        let reached = impacts.walk(&seeds, hops, usize::MAX).reached;
        let own = seeds.iter().filter(|_| is_after).flat_map(|&seed| impacts.parts(seed)).map(|symbol| (0, symbol));
        let all = own.chain(reached.iter().map(|it| (it.depth, it.symbol)));
        tests.extend(all.filter(|it| is_test_entry(view, it.1)).map(|(hops, test)| (hops, Symbol::of(view, test))));
    }
    tests.sort_by_key(|(hops, _)| *hops);
    let mut seen = FxHashSet::default();
    let is_new = |test: &Symbol| {
        compared.after.file(&test.file).is_some() && seen.insert((test.file.clone(), test.qualified_name.clone()))
    };
    tests.into_iter().map(|(_, test)| test).filter(is_new).collect()
}

fn runs(view: &View, symbol: DefRef) -> bool {
    let def = view.def(symbol);
    def.kind().is_callable()
        && !def.flags.intersects(DefFlags::ABSTRACT | DefFlags::DECLARATION)
        && !is_test(view, symbol)
}

#[derive(Clone, Copy, Default)]
struct Count {
    least: usize,
    is_cut: bool,
}

impl Count {
    fn of(self, noun: &str) -> String {
        format!("{}{}", if self.is_cut { "at least " } else { "" }, counted(self.least, noun))
    }
}

/// For each name and language that very many unproven sites have, how many. They may mean any symbol of that name.
#[derive(Default)]
struct Possible(FxHashMap<(String, String), usize>);

impl Possible {
    /// The unproven sites that a new name or signature might break.
    fn sites(&mut self, compared: &Compared<'_>, change: &SymbolChange) -> Count {
        let (view, Some(old)) = (compared.before, change.old.filter(|_| change.kind != ChangeKind::Body)) else {
            return Count::default();
        };
        let (name, family) = (view.name(old), view.facts(old.file).family());
        let key = (name.to_owned(), family.to_owned());
        let is_local = view.def(old).flags.contains(DefFlags::LOCAL);
        if let Some(&least) = self.0.get(&key).filter(|_| !is_local) {
            return Count { least, is_cut: true };
        }
        let least = possible_users(view, old, Wanted::Everything).len();
        if least > LEAST_STEPS {
            let shared = view.unresolved(name).iter().filter(|site| view.facts(site.file).family() == family).count();
            self.0.extend((shared > LEAST_STEPS).then_some((key, shared)));
        }
        Count { least, is_cut: false }
    }
}

struct Evidence {
    kind: ChangeKind,
    broken: usize,
    dependents: Count,
    possible: Count,
    is_public: bool,
    tested: Option<bool>,
}

impl Evidence {
    fn judge(&self) -> (Risk, String) {
        let changes_contract = !matches!(self.kind, ChangeKind::Added | ChangeKind::Body);
        let is_untested = self.tested == Some(false);
        let risk = if self.broken > 0
            || (self.dependents.least >= MANY && (is_untested || self.kind == ChangeKind::Signature))
        {
            Risk::High
        } else if self.dependents.least >= MANY
            || self.possible.least > 0
            || (changes_contract && self.is_public)
            || (is_untested && self.dependents.least > 0 && self.kind != ChangeKind::Added)
        {
            Risk::Medium
        } else {
            Risk::Low
        };
        let reasons = [
            (self.broken > 0).then(|| format!("breaks {}", counted(self.broken, "use"))),
            (self.kind != ChangeKind::Removed || self.broken == 0).then(|| match self.kind {
                ChangeKind::Removed => "no proven use is left".to_owned(),
                _ => self.dependents.of("dependent"),
            }),
            (self.possible.least > 0).then(|| format!("{} unchecked", self.possible.of("possible use"))),
            (changes_contract && self.is_public).then(|| "public".to_owned()),
            is_untested.then(|| "no test reaches it".to_owned()),
        ];
        (risk, reasons.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
