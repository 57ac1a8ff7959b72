//! For each changed symbol: what depends on it, which tests reach it, and how risky that makes it.

use rustc_hash::FxHashSet;
use rutter_analysis::{ChangeKind, SymbolChange, Wanted, impact, is_test, is_test_entry, possible_users};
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
/// In a larger change, the rest are listed with no walk of the graph.
const MOST_FOLLOWED: usize = 500;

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
    /// Whether a test reaches it by proven edges. Absent for what is not code that runs.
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
        Some(Self { symbol, change, was, risk: None, reason: None, dependents: None, tested: None })
    }
}

/// The changed symbols, riskiest first, and the tests that reach them, nearest first.
pub(super) fn assess(
    call: &Call<'_>,
    compared: &Compared<'_>,
    broken: &[BrokenSite],
    depth: u32,
) -> Result<(Vec<ChangedSymbol>, Vec<Symbol>)> {
    let (mut symbols, mut tests) = (Vec::new(), Vec::new());
    for (index, change) in compared.changes.iter().enumerate() {
        call.check_cancelled()?;
        let (Some(row), Some(symbol)) = (ChangedSymbol::of(compared, change), change.new.or(change.old)) else {
            continue;
        };
        let view = if change.new.is_some() { compared.after } else { compared.before };
        let hops = if index < MOST_FOLLOWED { depth.max(LEAST_TEST_DEPTH) } else { 1 };
        let reached = impact(view, &[symbol], hops, &|| !call.is_cancelled());
        let own = [(0, symbol)].into_iter().filter(|_| change.new.is_some());
        let all = own.chain(reached.iter().map(|it| (it.depth, it.symbol)));
        let first_test = tests.len();
        tests.extend(all.filter(|it| is_test_entry(view, it.1)).map(|(hops, test)| (hops, Symbol::of(view, test))));

        let evidence = Evidence {
            kind: change.kind,
            broken: broken.iter().filter(|site| site.cause == Some(index)).count(),
            dependents: reached.iter().filter(|it| it.depth <= depth && !is_test(view, it.symbol)).count(),
            possible: possible_sites(compared, change),
            is_public: view.def(symbol).flags.contains(DefFlags::PUBLIC) && !is_test(view, symbol),
            tested: (change.new.is_some() && runs(view, symbol) && index < MOST_FOLLOWED && view.is_complete())
                .then(|| tests.len() > first_test || reached.iter().any(|it| is_test(view, it.symbol))),
        };
        let (risk, reason) = evidence.judge();
        let (dependents, tested) = (Some(evidence.dependents), evidence.tested);
        symbols.push(ChangedSymbol { risk: Some(risk), reason: Some(reason), dependents, tested, ..row });
    }
    symbols.sort_by_key(|row| std::cmp::Reverse((row.risk, row.dependents)));
    tests.sort_by_key(|(hops, _)| *hops);
    let mut seen = FxHashSet::default();
    let is_new = |test: &Symbol| {
        compared.after.file(&test.file).is_some() && seen.insert((test.file.clone(), test.qualified_name.clone()))
    };
    Ok((symbols, tests.into_iter().map(|(_, test)| test).filter(is_new).collect()))
}

fn runs(view: &View, symbol: DefRef) -> bool {
    let def = view.def(symbol);
    def.kind().is_callable()
        && !def.flags.intersects(DefFlags::ABSTRACT | DefFlags::DECLARATION)
        && !is_test(view, symbol)
}

/// The unproven sites that a new name or signature might break.
fn possible_sites(compared: &Compared<'_>, change: &SymbolChange) -> usize {
    let old = change.old.filter(|_| change.kind != ChangeKind::Body);
    old.map_or(0, |old| possible_users(compared.before, old, Wanted::Everything).len())
}

struct Evidence {
    kind: ChangeKind,
    broken: usize,
    dependents: usize,
    possible: usize,
    is_public: bool,
    tested: Option<bool>,
}

impl Evidence {
    fn judge(&self) -> (Risk, String) {
        let changes_contract = !matches!(self.kind, ChangeKind::Added | ChangeKind::Body);
        let is_untested = self.tested == Some(false);
        let risk =
            if self.broken > 0 || (self.dependents >= MANY && (is_untested || self.kind == ChangeKind::Signature)) {
                Risk::High
            } else if self.dependents >= MANY
                || self.possible > 0
                || (changes_contract && self.is_public)
                || (is_untested && self.dependents > 0 && self.kind != ChangeKind::Added)
            {
                Risk::Medium
            } else {
                Risk::Low
            };
        let reasons = [
            (self.broken > 0).then(|| format!("breaks {}", counted(self.broken, "use"))),
            (self.kind != ChangeKind::Removed || self.broken == 0).then(|| match self.kind {
                ChangeKind::Removed => "no proven use is left".to_owned(),
                _ => counted(self.dependents, "dependent"),
            }),
            (self.possible > 0).then(|| format!("{} unchecked", counted(self.possible, "possible use"))),
            (changes_contract && self.is_public).then(|| "public".to_owned()),
            is_untested.then(|| "no test reaches it".to_owned()),
        ];
        (risk, reasons.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
