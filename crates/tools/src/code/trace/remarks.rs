//! The line that sums up a trace, and says what an empty one does not prove.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_analysis::trace::{Access, Findings, Hit, Query, Relation, TraceView};
use rutter_analysis::{Account, Unnamed, Use, Verdict, is_implicit};
use rutter_graph::View;
use rutter_locate::Symbol;
use rutter_model::{DefId, DefRef, FileId, Kind, Outcome, Role};
use rutter_workspace::text::{counted, some};

use super::rows::nouns;

const MOST_PLACES: usize = 3;
const MOST_EXTERNAL_NAMES: usize = 12;

/// What is known of a symbol beside the hits.
pub(super) struct Beside<'a> {
    pub(super) account: Option<&'a Account>,
    /// The lines among its mentions that are listed.
    pub(super) mentions: usize,
    /// The hits and mentions that the filters took.
    pub(super) left_out: usize,
    /// A request or an observed call leads to it.
    pub(super) is_reached: bool,
}

/// Whether it is a view of what uses the symbol.
pub(super) fn lists_users(kind: TraceView) -> bool {
    matches!(kind, TraceView::Callers | TraceView::Both | TraceView::References | TraceView::Impact)
}

pub(super) fn has_users(hits: &[Hit]) -> bool {
    hits.iter().any(|hit| hit.relation >= Relation::Caller)
}

pub(super) fn summary(query: &Query<'_>, symbol: DefRef, found: &Findings, beside: &Beside<'_>) -> String {
    let (view, left_out) = (query.view, beside.left_out);
    let verdict = beside.account.filter(|_| !beside.is_reached && !has_users(&found.proven)).map(Account::verdict);
    let mut parts = vec![if found.proven.is_empty() { absence(query, left_out) } else { counts(query, symbol, found) }];
    match (found.possible.len(), query.kind) {
        (0, TraceView::Path) if query.follows_possible && found.proven.is_empty() => {
            parts.push("nor a possible one from it".into())
        }
        (0, _) => {}
        (calls, TraceView::Path) => {
            let is_unproven =
                |hit: &&Hit| hit.site.is_some_and(|site| !matches!(view.outcome(site), Outcome::Resolved(..)));
            let unproven = match found.possible.iter().filter(is_unproven).count() {
                1 => "one".into(),
                count => count.to_string(),
            };
            parts.push(format!("a possible one has {}, {unproven} of them unproven", counted(calls, "call")))
        }
        (sites, _) => parts.push(format!("{sites} possible")),
    }
    parts.extend(stops(query, &found.stops));
    if beside.mentions > 0 {
        let place = if verdict == Some(Verdict::OnlyInProse) { ", only in comments and docs" } else { "" };
        parts.push(counted(beside.mentions, "mention") + place);
    }
    if left_out > 0 {
        parts.push(format!("{left_out} left out by path or include_tests"));
    }
    parts.extend(external(query, found));
    parts.extend(unread_uses(view, symbol.file).filter(|_| !rutter_analysis::is_named_by_strings(view, symbol)));
    match (verdict, beside.account) {
        (Some(Verdict::Unused), _) if found.possible.iter().all(|hit| hit.relation < Relation::Caller) => {
            parts.push("unused in this project".into())
        }
        (Some(_), Some(account)) => parts.extend(doubts(query, symbol, found, account, left_out)),
        _ if lists_users(query.kind)
            && symbol.def != DefId::NONE
            && view.def(symbol).kind() != Kind::Constructor
            && is_implicit(view, symbol) =>
        {
            parts.push("implicit uses on values of unknown type may be missing".into())
        }
        _ => {}
    }
    parts.join("; ")
}

/// Where a walk met possible edges, those with most of them first.
fn stops(query: &Query<'_>, stops: &[DefRef]) -> Option<String> {
    let mut counts: FxHashMap<DefRef, usize> = FxHashMap::default();
    let mut places: Vec<DefRef> =
        stops.iter().copied().filter(|&stop| *counts.entry(stop).and_modify(|it| *it += 1).or_insert(1) == 1).collect();
    places.sort_by_key(|place| std::cmp::Reverse(counts[place]));
    let place = |place: &DefRef| format!("{} ({})", Symbol::of(query.view, *place).qualified_name, counts[place]);
    let edges = if query.kind == TraceView::Path { "unproven calls in" } else { "possible uses of" };
    let named = some(places.iter().map(place), MOST_PLACES);
    (!stops.is_empty()).then(|| format!("the walk stops at {edges} {named}, which possible=true follows"))
}

fn counts(query: &Query<'_>, symbol: DefRef, found: &Findings) -> String {
    let view = query.view;
    if let (TraceView::Path, [first, ..], [.., last]) = (query.kind, &found.proven[..], &found.proven[..]) {
        let calls = counted(found.proven.len(), "call");
        return if first.from == symbol {
            format!("reaches {} in {calls}", Symbol::of(view, last.symbol))
        } else {
            format!("no proven path that way, but {} reaches it in {calls}", Symbol::of(view, first.from))
        };
    }
    let mut by_relation: BTreeMap<(Relation, Option<Access>), (usize, usize)> = BTreeMap::new();
    for hit in &found.proven {
        let (all, in_tests) = by_relation.entry((hit.relation, hit.access)).or_default();
        *all += 1;
        *in_tests += usize::from(hit.is_test);
    }
    let counts = by_relation.into_iter().map(|((relation, access), (all, in_tests))| {
        let (one, many) = nouns(relation, access);
        let in_tests = if in_tests > 0 { format!(" ({in_tests} in tests)") } else { String::new() };
        format!("{all} {}{in_tests}", if all == 1 { one } else { many })
    });
    counts.collect::<Vec<_>>().join(", ") + &within(query)
}

fn within(query: &Query<'_>) -> String {
    match query.depth() {
        1 | u32::MAX => String::new(),
        depth => format!(" within {depth} hops"),
    }
}

fn absence(query: &Query<'_>, left_out: usize) -> String {
    if !query.view.is_complete() {
        return "nothing found so far".into();
    }
    if left_out > 0 {
        return "nothing matches".into();
    }
    match query.kind {
        TraceView::Callers => "no proven callers".into(),
        TraceView::Callees => "no proven callees in the project".into(),
        TraceView::Both => "no proven callers or callees".into(),
        TraceView::References => "no proven references".into(),
        TraceView::Impact => "no proven users, subtypes or overrides".into(),
        TraceView::Hierarchy => "no proven supertypes, subtypes or overrides in the project".into(),
        TraceView::Path => format!("no proven path either way{}", within(query)),
        TraceView::Deps => "no proven dependencies or dependents".into(),
        TraceView::Related => "nothing is related to it".into(),
        TraceView::History => "no commits".into(),
        TraceView::Tests => "no tests".into(),
    }
}

fn external(query: &Query<'_>, found: &Findings) -> Option<String> {
    let mut names: Vec<&str> = Vec::new();
    for &site in &found.external {
        let name = query.view.facts(site.file).str(query.view.reference(site).name);
        if names.len() <= MOST_EXTERNAL_NAMES && !names.contains(&name) {
            names.push(name);
        }
    }
    if let Some(one_too_many) = names.get_mut(MOST_EXTERNAL_NAMES) {
        *one_too_many = "…";
    }
    let verb = if query.kind == TraceView::Hierarchy { "inherits" } else { "calls" };
    (!names.is_empty()).then(|| format!("outside the graph it {verb} {}", names.join(", ")))
}

/// Without it, "no callers" would pass for a finding in a language whose calls are not read.
fn unread_uses(view: &View, file: FileId) -> Option<String> {
    let language = rutter_syntax::language_named(view.info(file).language()?)?;
    (language.level < rutter_syntax::Level::Calls)
        .then(|| format!("uses are not read in {}, so look for them with code_search mode=word", language.name))
}

/// Reasons not to delete a symbol that seems unused.
fn doubts(query: &Query<'_>, symbol: DefRef, found: &Findings, account: &Account, left_out: usize) -> Vec<String> {
    let (view, mut reasons) = (query.view, Vec::new());
    if query.kind != TraceView::References && left_out == 0 {
        let listed: FxHashSet<DefRef> = found.possible.iter().map(|hit| hit.symbol).collect();
        let is_other = |it: &&Use| it.role != Role::Call && !listed.contains(&it.user);
        let others = account.proven.len() + account.possible.iter().filter(is_other).count();
        reasons.extend((others > 0).then(|| format!("view=references has {}", counted(others, "other use"))));
    }
    // The rest of the answer says these already.
    let is_news =
        |reason: &&Unnamed| symbol.def != DefId::NONE && !matches!(reason, Unnamed::UsesNotRead | Unnamed::Unfinished);
    reasons.extend(account.unnamed.as_ref().filter(is_news).map(|reason| reason.describe(view)));
    if !account.unread.is_empty() {
        let paths = some(account.unread.iter().map(|&file| view.path(file)), MOST_PLACES);
        reasons.push(format!(
            "{} of its language skipped (see index_status): {paths}",
            counted(account.unread.len(), "file")
        ));
    }
    reasons
}
