//! What uses a symbol, what it calls, and how far a change to it reaches.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use rutter_analysis::{Use, Wanted, callees, descendants, impact, is_test, possible_users, users};
use rutter_graph::View;
use rutter_model::{DefId, DefRef, FileId, Role};
use rutter_workspace::Call;
use rutter_workspace::guard::masking::SingleLines;
use rutter_workspace::text::{Text, counted, say, shorten};
use schemars::JsonSchema;
use serde::Serialize;

const IMPACT_HOPS: u32 = 3;
/// How many symbols the impact walk expands before it settles for "at least".
const IMPACT_EFFORT: usize = 400;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Neighbours {
    name: String,
    /// The first few of `callerCount`, source before tests. For a type or a variable, any use counts.
    callers: Vec<Site>,
    caller_count: usize,
    callers_in_tests: usize,
    /// Sites with the same name, of which nothing is proven.
    possible_callers: usize,
    callees: Vec<Place>,
    callee_count: usize,
    /// Its direct subtypes or overrides.
    #[serde(rename = "heirs")]
    derived: Vec<Place>,
    #[serde(rename = "heirCount")]
    derived_count: usize,
    impact: Option<Impact>,
    #[serde(skip)]
    options: RenderOptions,
}

#[derive(Clone, Copy)]
struct RenderOptions {
    is_called: bool,
    is_type: bool,
    may_claim_absence: bool,
    file: FileId,
    detail: Detail,
}

#[derive(Serialize, JsonSchema)]
struct Place {
    name: String,
    file: String,
    line: u32,
    #[serde(skip)]
    id: FileId,
}

#[derive(Serialize, JsonSchema)]
struct Site {
    #[serde(flatten)]
    place: Place,
    text: String,
}

/// What a change reaches within three hops.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Impact {
    symbols: usize,
    files: usize,
    test_files: usize,
    /// The source files with the most of those symbols.
    most_affected: Vec<String>,
    /// False if the walk stopped early, so that there are at least this many.
    is_whole: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Detail {
    /// For the one symbol that was asked for.
    Full,
    /// Where it is used, and no more.
    Brief,
}

/// False where "not used" would say nothing: a runner calls a test, and nothing calls a heading or a key.
pub(super) fn has_neighbours(view: &View, symbol: DefRef) -> bool {
    let language = view.info(symbol.file).language().and_then(rutter_syntax::language_named);
    symbol.def != DefId::NONE
        && language.is_some_and(|language| language.level >= rutter_syntax::Level::Calls)
        && !(is_test(view, symbol) && view.reference_count(symbol) == 0)
}

impl Neighbours {
    pub(super) fn of(call: &Call<'_>, view: &View, symbol: DefRef, detail: Detail) -> Self {
        let rows = if detail == Detail::Full { 6 } else { 3 };
        let kind = view.def(symbol).kind();
        let wanted = if kind.is_callable() { Wanted::Calls } else { Wanted::Everything };
        let mut uses = users(view, symbol, wanted);
        uses.retain(|found| found.role != Role::Import);
        let callers_in_tests = uses.iter().filter(|found| is_test(view, found.user)).count();

        let mut called: Vec<DefRef> = Vec::new();
        if !kind.is_type() {
            let mut seen = HashSet::from([symbol]);
            called.extend(
                callees(view, symbol, Wanted::Calls)
                    .proven
                    .iter()
                    .map(|call| call.used)
                    .filter(|&used| used.def != DefId::NONE && seen.insert(used)),
            );
        }
        let mut derived: Vec<DefRef> =
            descendants(view, symbol).iter().filter(|found| found.depth == 1).map(|found| found.symbol).collect();
        derived.sort_by_key(|&symbol| is_test(view, symbol));
        let derived_in_source = derived.iter().filter(|&&symbol| !is_test(view, symbol)).count();
        let places = |symbols: &[DefRef], most| {
            symbols.iter().take(most).map(|&symbol| Place::new(view, symbol, view.def(symbol).line)).collect()
        };

        Self {
            name: view.facts(symbol.file).qualified_name(symbol.def),
            callers: sample(view, &uses, rows).into_iter().map(|found| Site::new(call, view, found)).collect(),
            caller_count: uses.len(),
            callers_in_tests,
            possible_callers: possible_users(view, symbol, wanted).len(),
            callees: places(&called, 2 * rows),
            callee_count: called.len(),
            derived: places(&derived, rows.min(derived_in_source.max(1))),
            derived_count: derived.len(),
            impact: (detail == Detail::Full || uses.is_empty())
                .then(|| Impact::of(view, symbol, uses.is_empty()))
                .flatten(),
            options: RenderOptions {
                is_called: kind.is_callable(),
                is_type: kind.is_type(),
                may_claim_absence: view.is_complete(),
                file: symbol.file,
                detail,
            },
        }
    }

    pub(super) fn render(&self, text: &mut Text) {
        let RenderOptions { is_called, is_type, may_claim_absence, file, detail } = self.options;
        let verb = if is_called { "called" } else { "used" };
        let proven = match (self.caller_count, self.callers_in_tests) {
            (0, _) if !may_claim_absence => format!("is not {verb} in what is indexed so far"),
            (0, _) if self.possible_callers > 0 => format!("is nowhere proven to be {verb}"),
            (0, _) if self.impact.is_some() && is_called => "is not called directly, but is reached otherwise".into(),
            (0, _) if self.impact.is_some() => "is not named elsewhere, but its members are used".into(),
            (0, _) => format!("is not {verb} in the project"),
            (all, 0) => format!("is {verb} in {}", counted(all, "place")),
            (all, in_tests) if all == in_tests => format!("is {verb} only by tests, in {}", counted(all, "place")),
            (all, in_tests) => format!("is {verb} in {all} places ({in_tests} in tests)"),
        };
        let possible = match self.possible_callers {
            0 => String::new(),
            count => format!(", and possibly in {}", counted(count, "other place")),
        };
        let next = match self.impact {
            Some(_) if self.caller_count + self.possible_callers == 0 => "; see code_trace view=impact",
            _ if self.callers.len() < self.caller_count || self.possible_callers > 0 => "; code_trace lists them",
            _ => "",
        };
        let located = |place: &Place| {
            format!("{} ({}:{})", place.name, if place.id == file { "" } else { &place.file }, place.line)
        };
        text.blank();
        if detail == Detail::Brief {
            let mut callers: Vec<&Place> = self.callers.iter().map(|site| &site.place).collect();
            callers.dedup_by_key(|place| &place.name);
            let callers = callers.iter().map(|place| format!("{} ({}:{})", place.name, place.file, place.line));
            let callers = callers.collect::<Vec<_>>().join(", ");
            let next = if callers.is_empty() { next } else { ": " };
            let more = if self.callers.len() < self.caller_count { ", …" } else { "" };
            return say!(text, "{} {proven}{possible}{next}{callers}{more}", self.name);
        }
        say!(text, "{} {proven}{possible}{next}", self.name);
        for Site { place, text: line } in &self.callers {
            say!(text, " {}:{} in {}: {line}", place.file, place.line, place.name);
        }

        let derived = if is_type { "subtypes" } else { "overridden by" };
        for (label, places, count) in
            [("it calls", &self.callees, self.callee_count), (derived, &self.derived, self.derived_count)]
        {
            let listed = places.iter().map(located);
            let more = (count > places.len()).then(|| format!("and {} more", count - places.len()));
            if count > 0 {
                say!(text, " {label}: {}", listed.chain(more).collect::<Vec<_>>().join(", "));
            }
        }
        if let Some(impact) = self.impact.as_ref().filter(|_| self.caller_count > 0) {
            impact.render(text);
        }
    }
}

/// Source before tests, and one site from each file before a second from any.
fn sample(view: &View, uses: &[Use], most: usize) -> Vec<Use> {
    let mut seen: HashMap<FileId, usize> = HashMap::new();
    let mut turn = |file| *seen.entry(file).and_modify(|count| *count += 1).or_default();
    let mut ordered: Vec<_> =
        uses.iter().map(|&found| (is_test(view, found.user), turn(found.site.file), found)).collect();
    ordered.sort_by_key(|&(in_test, turn, found)| (in_test, found.role != Role::Call, turn));
    // One test is enough to show where the tests are.
    let in_source = ordered.iter().filter(|&&(in_test, ..)| !in_test).count();
    ordered.truncate(most.min(in_source + 1));
    ordered.sort_by(|a, b| {
        a.0.cmp(&b.0).then(view.path_order(a.2.site.file, b.2.site.file)).then(a.2.site.cmp(&b.2.site))
    });
    ordered.into_iter().map(|(.., found)| found).collect()
}

impl Place {
    fn new(view: &View, symbol: DefRef, line: u32) -> Self {
        let name =
            symbol.def.get().map_or_else(|| "the top level".into(), |def| view.facts(symbol.file).qualified_name(def));
        Self { name, file: view.path(symbol.file).into(), line, id: symbol.file }
    }
}

impl Site {
    fn new(call: &Call<'_>, view: &View, found: Use) -> Self {
        let line = view.reference(found.site).line;
        let text =
            SingleLines::of(call, view, found.site.file).map(|it| shorten(it.line(call, line).trim(), 120).into());
        Self { place: Place::new(view, found.user, line), text: text.unwrap_or_default() }
    }
}

impl Impact {
    /// None if nothing lies beyond the direct users.
    fn of(view: &View, symbol: DefRef, is_unused: bool) -> Option<Self> {
        let effort = Cell::new(0);
        let reached = impact(view, &[symbol], IMPACT_HOPS, &|| effort.replace(effort.get() + 1) < IMPACT_EFFORT);
        let mut files: Vec<(FileId, usize)> = Vec::new();
        let mut ids: Vec<FileId> = reached.iter().map(|found| found.symbol.file).collect();
        ids.sort_unstable_by(|&a, &b| view.path_order(a, b));
        files.extend(ids.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())));
        files.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let (tests, source): (Vec<FileId>, Vec<FileId>) =
            files.iter().map(|&(file, _)| file).partition(|&file| view.is_test(file));
        let is_whole = effort.get() <= IMPACT_EFFORT;
        (!is_whole || reached.iter().any(|found| found.depth > 1 || is_unused)).then(|| Self {
            symbols: reached.len(),
            files: files.len(),
            test_files: tests.len(),
            most_affected: source.iter().take(3).map(|&file| view.path(file).into()).collect(),
            is_whole,
        })
    }

    fn render(&self, text: &mut Text) {
        let at_least = if self.is_whole { "" } else { "at least " };
        let tests = if self.test_files > 0 { format!(" ({} of tests)", self.test_files) } else { String::new() };
        let most = if self.most_affected.is_empty() {
            String::new()
        } else {
            format!(", most in {}", self.most_affected.join(", "))
        };
        say!(
            text,
            " impact within {IMPACT_HOPS} hops: {at_least}{} in {}{tests}{most}",
            counted(self.symbols, "symbol"),
            counted(self.files, "file")
        );
    }
}
