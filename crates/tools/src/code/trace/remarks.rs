//! The line that sums up a trace, and says what an empty one does not prove.

use std::collections::BTreeMap;
use std::sync::Mutex;

use rutter_analysis::trace::{Findings, Query, Relation, TraceView};
use rutter_analysis::{self as analysis, Wanted};
use rutter_graph::{FileKind, PerFile, View};
use rutter_locate::Symbol;
use rutter_model::{DefFlags, DefRef, FileId};
use rutter_repo::lock;
use rutter_workspace::Call;
use rutter_workspace::text::counted;

use super::rows::nouns;

const MOST_EXTERNAL_NAMES: usize = 12;

pub(super) fn summary(call: &Call<'_>, query: &Query<'_>, symbol: DefRef, found: &Findings, left_out: usize) -> String {
    let mut parts = vec![if found.proven.is_empty() { absence(query, left_out) } else { counts(query, symbol, found) }];
    match (found.possible.len(), query.kind) {
        (0, _) => {}
        (calls, TraceView::Path) => {
            parts.push(format!("a possible one has {}, one of them unproven", counted(calls, "call")))
        }
        (sites, _) => parts.push(format!("{sites} possible")),
    }
    if left_out > 0 {
        parts.push(format!("{left_out} left out by path or include_tests"));
    }
    parts.extend(external(query, found));
    parts.extend(unread_uses(query.view, symbol.file));
    let is_unused = !found.proven.iter().any(|hit| hit.relation >= Relation::Caller);
    if is_unused
        && matches!(query.kind, TraceView::Callers | TraceView::Both | TraceView::References | TraceView::Impact)
    {
        parts.extend(unseen_uses(call, query, symbol, left_out));
    }
    parts.join("; ")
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
    let mut by_relation: BTreeMap<Relation, (usize, usize)> = BTreeMap::new();
    for hit in &found.proven {
        let (all, in_tests) = by_relation.entry(hit.relation).or_default();
        *all += 1;
        *in_tests += usize::from(hit.is_test && hit.relation != Relation::Test);
    }
    let counts = by_relation.into_iter().map(|(relation, (all, in_tests))| {
        let (one, many) = nouns(relation);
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
        TraceView::Tests => format!("no test is proven to reach it{}", within(query)),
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
fn unseen_uses(call: &Call<'_>, query: &Query<'_>, symbol: DefRef, left_out: usize) -> Vec<String> {
    let (view, mut reasons) = (query.view, Vec::new());
    if matches!(query.kind, TraceView::Callers | TraceView::Both) && left_out == 0 {
        let others = analysis::users(view, symbol, Wanted::Everything).len();
        let possible = |wanted| analysis::possible_users(view, symbol, wanted).len();
        let others = others + possible(Wanted::Everything) - possible(Wanted::Calls);
        reasons.extend((others > 0).then(|| format!("view=references has {}", counted(others, "other use"))));
    }
    let Some(def) = symbol.def.get().map(|_| view.def(symbol)) else { return reasons };
    if def.flags.contains(DefFlags::DECORATED) {
        reasons.push("it is decorated, so a framework may call it".into());
    }
    if let Some(base) = analysis::ancestors(view, symbol).first().filter(|_| !def.kind().is_type()) {
        reasons.push(format!("it overrides {}", Symbol::of(view, base.symbol)));
    } else if def.flags.contains(DefFlags::OVERRIDE) {
        reasons.push("it overrides a method outside the project, through which it may be called".into());
    }
    let skipped = skipped_alike(call, view, symbol.file);
    reasons.extend(
        (skipped > 0).then(|| format!("{} of its language skipped (see index_status)", counted(skipped, "file"))),
    );
    reasons
}

/// The language of each file that was never read, going by its name.
#[derive(Default)]
struct Skipped(PerFile<&'static str>);

/// How many files in the language of `own` were never read.
fn skipped_alike(call: &Call<'_>, view: &View, own: FileId) -> usize {
    let kept = call.project().state().get::<Mutex<Skipped>>();
    let language_of = |file: FileId| {
        let is_skipped = view.kind(file) == FileKind::Skipped;
        is_skipped.then(|| Some(call.project().language(view.path(file), "")?.name))?
    };
    let (mut skipped, own) = (lock(&kept), view.info(own).language());
    skipped.0.get(view, || view.files().collect(), language_of).values().filter(|&&name| Some(name) == own).count()
}
