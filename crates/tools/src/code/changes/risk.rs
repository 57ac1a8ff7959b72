//! A changed symbol as results give it, with its risk and the reason for that.

use rutter_analysis::{Assessor, ChangeKind, Count, Evidence, Risk, SymbolChange};
use rutter_changes::{Compared, Problem, Reach, TestsToRun};
use rutter_locate::Symbol;
use rutter_workspace::text::counted;
use schemars::JsonSchema;
use serde::Serialize;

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
    /// Whether a test could run it. Absent for what is not code that runs, and where that is not known.
    pub(super) tested: Option<bool>,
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

/// The changed symbols, riskiest first.
pub(super) fn assess(
    compared: &Compared<'_>,
    problems: &[Problem],
    to_run: &TestsToRun,
    depth: u32,
) -> Vec<ChangedSymbol> {
    let mut flagged = vec![(0, 0); compared.changes.len()];
    for (problem, cause) in problems.iter().filter_map(|problem| Some((problem, problem.cause?))) {
        let (broken, to_check) = &mut flagged[cause];
        *(if problem.is_broken() { broken } else { to_check }) += 1;
    }
    let mut assessor = Assessor::new(compared.before, compared.after, depth);
    let assessed = |(index, (change, (broken, to_check)))| {
        let tested =
            Some(to_run.reach(index)).filter(|&reach| reach != Reach::InDoubt).map(|reach| reach == Reach::Tested);
        let (row, evidence) =
            (ChangedSymbol::of(compared, change)?, assessor.evidence(change, broken, to_check, tested)?);
        let runs = |new| compared.after.def(new).kind().is_callable() && !rutter_analysis::is_test(compared.after, new);
        let is_unknown = tested.is_none() && !to_run.is_most() && change.new.is_some_and(runs);
        Some(ChangedSymbol {
            risk: Some(evidence.risk()),
            reason: Some(reason(&evidence) + if is_unknown { ", no test is known to run it" } else { "" }),
            dependents: Some(evidence.dependents.least),
            is_count_cut: evidence.dependents.is_cut.then_some(true),
            tested: evidence.tested,
            ..row
        })
    };
    let mut symbols: Vec<_> = compared.changes.iter().zip(flagged).enumerate().filter_map(assessed).collect();
    symbols.sort_by_key(|row| std::cmp::Reverse((row.risk, row.dependents)));
    symbols
}

fn reason(evidence: &Evidence) -> String {
    let count =
        |count: Count, noun| format!("{}{}", if count.is_cut { "at least " } else { "" }, counted(count.least, noun));
    let reasons = [
        (evidence.broken > 0).then(|| format!("breaks {}", counted(evidence.broken, "use"))),
        match evidence.kind {
            ChangeKind::Removed => {
                (evidence.broken + evidence.to_check == 0).then(|| "no proven use is left".to_owned())
            }
            _ => Some(count(evidence.dependents, "dependent")),
        },
        (evidence.to_check > 0).then(|| format!("{} to check", counted(evidence.to_check, "use"))),
        evidence.changes_public_contract().then(|| "public".to_owned()),
        (evidence.tested == Some(false)).then(|| "no test reaches it".to_owned()),
    ];
    reasons.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
