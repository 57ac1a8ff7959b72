//! What an answer to a report says around its source: the likeliest functions and why, the traces, and the nearest tests.

use rutter_analysis::{has_ancestors, is_test, is_test_entry, user_of};
use rutter_graph::View;
use rutter_model::{DefId, DefRef};
use rutter_search::{Area, ProjectFrame, Ranking, Reason, Selection, Step};
use rutter_workspace::guard::masking::SingleLines;
use rutter_workspace::text::{Budget, Lines, Text, counted, say, shorten};
use rutter_workspace::{Call, Merge, Parts, merge_fields};
use schemars::JsonSchema;
use serde::Serialize;

const MOST_FRAMES: usize = 12;
const MOST_TESTS: usize = 3;
const MOST_WORDS: usize = 4;
/// A lesser clue is one of many alike, and no reason to give.
const LEAST_CLUE: f32 = 0.05;
const LONGEST_LINE: usize = 120;
const LITTLE_EVIDENCE: &str = "Little here points to one place. A stack trace, an error's text or a name would help.";

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct Diagnosis {
    /// For a report, where the fault most likely is.
    suspects: Vec<Suspect>,
    /// Whether they only share a few words with the report.
    pub(super) little_evidence: bool,
    /// The project's frames in the report's traces, innermost first, and the places that a tool complains of.
    frames: Vec<Frame>,
    frames_not_shown: usize,
    nearest_tests: Vec<Definition>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Definition {
    file: String,
    /// None for a file's top level.
    name: Option<String>,
    start_line: u32,
    end_line: u32,
}

#[derive(Serialize, JsonSchema)]
struct Suspect {
    #[serde(flatten)]
    definition: Definition,
    reasons: Vec<String>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Frame {
    /// Which trace it is in, from 1.
    trace: usize,
    /// How many frames of other code lie between it and the one before.
    outside_before: usize,
    file: String,
    name: Option<String>,
    /// Where it is now. None if the code has moved and nothing shows which line it is.
    line: Option<u32>,
    printed_line: Option<u32>,
    source: Option<String>,
}

impl Merge for Diagnosis {
    fn merge(parts: Parts<'_, Self>) -> Self {
        merge_fields!(parts, {
            suspects: list, little_evidence: all, frames: list, frames_not_shown: sum, nearest_tests: list,
        })
    }
}

impl Diagnosis {
    /// Takes at most half of the budget, which leaves the rest for source.
    pub(super) fn of(
        call: &Call<'_>,
        view: &View,
        ranking: &Ranking,
        selection: &Selection,
        budget: &mut Budget,
    ) -> Self {
        let suspects: Vec<DefRef> = selection.picks.iter().map(|pick| pick.symbol).collect();
        let is_pointed_to = |&symbol: &DefRef| ranking.clues(symbol).any(|clue| clue.weight >= LEAST_CLUE);
        let all_frames = ranking.traces.iter().flat_map(|trace| trace.frames()).count();
        let mut diagnosis = Self {
            suspects: suspects.iter().map(|&symbol| Suspect::new(view, ranking, symbol)).collect(),
            little_evidence: !suspects.is_empty()
                && !suspects.iter().any(is_pointed_to)
                && !ranking.has_clear_match(view, suspects[0]),
            frames: frames(call, view, ranking),
            frames_not_shown: all_frames.saturating_sub(MOST_FRAMES),
            nearest_tests: nearest_tests(view, ranking, &suspects),
        };
        while Budget::cost(|text| diagnosis.render(text)) > budget.left() / 2 && diagnosis.shrink() {}
        budget.spend(|text| diagnosis.render(text));
        diagnosis
    }

    /// Drops the least useful row. False if only the best suspect is left.
    fn shrink(&mut self) -> bool {
        if self.frames.len() > self.suspects.len() {
            self.frames_not_shown += 1;
            return self.frames.pop().is_some();
        }
        self.nearest_tests.pop().is_some() || self.suspects.len() > 1 && self.suspects.pop().is_some()
    }

    fn render(&self, text: &mut Text) {
        self.render_before(text);
        self.render_after(text);
    }

    pub(super) fn render_before(&self, text: &mut Text) {
        if self.little_evidence {
            say!(text, "{LITTLE_EVIDENCE}");
        }
        if !self.suspects.is_empty() {
            say!(text, "Likeliest:");
        }
        for Suspect { definition, reasons } in &self.suspects {
            say!(text, " {definition}{}{}", if reasons.is_empty() { "" } else { ": " }, reasons.join("; "));
        }
        let mut was_alone = false;
        for trace in self.frames.chunk_by(|a, b| a.trace == b.trace) {
            let is_alone = trace.len() == 1 && trace[0].outside_before == 0;
            if !(is_alone && was_alone) {
                say!(text, "{}", if is_alone { "Reported at:" } else { "Trace, innermost first:" });
            }
            was_alone = is_alone;
            trace.iter().for_each(|frame| frame.render(text));
        }
        if self.frames_not_shown > 0 {
            say!(text, " and {} in the project", counted(self.frames_not_shown, "more frame"));
        }
    }

    pub(super) fn render_after(&self, text: &mut Text) {
        if !self.nearest_tests.is_empty() {
            text.blank();
            say!(text, "Nearest tests:");
        }
        self.nearest_tests.iter().for_each(|test| say!(text, " {test}"));
    }
}

fn name_of(view: &View, symbol: DefRef) -> Option<String> {
    symbol.def.get().map(|def| view.facts(symbol.file).qualified_name(def))
}

impl Definition {
    fn new(view: &View, symbol: DefRef) -> Self {
        let whole_file = Lines(1, view.info(symbol.file).lines.max(1));
        let Lines(start_line, end_line) =
            if symbol.def == DefId::NONE { whole_file } else { Lines::of(view.def(symbol)) };
        Self { file: view.path(symbol.file).into(), name: name_of(view, symbol), start_line, end_line }
    }
}

impl std::fmt::Display for Definition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match &self.name {
            Some(name) => write!(f, "{}:{} {name}", self.file, Lines(self.start_line, self.end_line)),
            None => f.write_str(&self.file),
        }
    }
}

impl Suspect {
    fn new(view: &View, ranking: &Ranking, symbol: DefRef) -> Self {
        const MOST_REASONS: usize = 2;
        let name = |symbol| name_of(view, symbol).unwrap_or_default();
        let mut reasons: Vec<String> = Vec::new();
        let mut clues: Vec<_> =
            ranking.clues(symbol).filter(|clue| clue.weight >= LEAST_CLUE || clue.line.is_some()).collect();
        clues.dedup_by_key(|clue| (clue.reason.is_direct(), clue.reason.is_direct().then_some(clue.reason)));
        let is_direct = clues.first().is_some_and(|clue| clue.reason.is_direct());
        for clue in clues.iter().filter(|clue| clue.reason.is_direct() == is_direct).take(MOST_REASONS) {
            let at = clue.line.map_or_else(String::new, |line| format!(" at line {line}"));
            reasons.push(match clue.reason {
                Reason::Raised => format!("fails{at}"),
                Reason::LastProjectFrame => format!("calls the code that fails{at}"),
                Reason::HasMessage if clues[0].reason != clue.reason && clues[0].line == clue.line => {
                    "has the message".into()
                }
                Reason::HasMessage => format!("has the message{at}"),
                Reason::InTrace => "in the trace".into(),
                Reason::Linked => "linked to".into(),
                Reason::Named => "named".into(),
                Reason::Overrides(base) => format!("overrides {}", name(base)),
                Reason::Uses(value) => format!("uses {}", name(value)),
                Reason::UsedBy(user) => format!("used by {}", name(user)),
            });
        }
        if clues.first().is_none_or(|clue| clue.line.is_none()) {
            let words: Vec<&str> = ranking.shared_words(view, symbol).take(MOST_WORDS).collect();
            reasons.extend((!words.is_empty()).then(|| format!("has {}", words.join(", "))));
        }
        Self { definition: Definition::new(view, symbol), reasons }
    }
}

fn frames(call: &Call<'_>, view: &View, ranking: &Ranking) -> Vec<Frame> {
    let mut files = rustc_hash::FxHashMap::default();
    let (mut frames, mut outside_before) = (Vec::new(), 0);
    let steps = (1..).zip(&ranking.traces).flat_map(|(trace, it)| it.steps.iter().map(move |&step| (trace, step)));
    for (trace, step) in steps {
        match step {
            Step::Outside(count) => outside_before = count,
            Step::Project(_) if frames.len() == MOST_FRAMES => break,
            Step::Project(ProjectFrame { symbol, line, printed_line }) => {
                let lines = files.entry(symbol.file).or_insert_with(|| SingleLines::of(call, view, symbol.file));
                let source = lines
                    .as_ref()
                    .zip(line)
                    .map(|(lines, line)| shorten(lines.line(call, line).trim(), LONGEST_LINE).into());
                let (file, name) = (view.path(symbol.file).into(), name_of(view, symbol));
                let outside_before = std::mem::take(&mut outside_before);
                frames.push(Frame { trace, outside_before, file, name, line, printed_line, source });
            }
        }
    }
    frames
}

impl Frame {
    fn render(&self, text: &mut Text) {
        if self.outside_before > 0 {
            say!(text, " ({} outside the project)", counted(self.outside_before, "frame"));
        }
        let line = self.line.map_or_else(String::new, |line| format!(":{line}"));
        let moved = match self.printed_line.filter(|&printed| self.line != Some(printed)) {
            Some(printed) if self.line.is_some() => format!(" (was {printed})"),
            Some(printed) => format!(" (line {printed} has moved)"),
            None => String::new(),
        };
        let name = self.name.as_ref().map_or_else(String::new, |name| format!(" in {name}"));
        let source = self.source.as_ref().map_or_else(String::new, |source| format!(": {source}"));
        say!(text, " {}{line}{moved}{name}{source}", self.file);
    }
}

/// The tests that use the first suspects, then those that fit the report's words best.
fn nearest_tests(view: &View, ranking: &Ranking, suspects: &[DefRef]) -> Vec<Definition> {
    const MOST_USES: usize = 200;
    /// What using a suspect makes of a test's score.
    const USES_SUSPECT: f32 = 1.5;
    const FLOOR: f32 = 0.8;
    let top = ranking.files.first().map_or(0.0, |best| best.score);
    let uses = suspects.iter().take(2).flat_map(|&suspect| view.each_reference(suspect).take(MOST_USES));
    let users = uses.map(|site| user_of(view, site)).filter(|&user| is_test(view, user));
    let mut tests: Vec<(f32, DefRef)> =
        users.map(|test| (USES_SUSPECT * ranking.score(test).max(top / 5.0), test)).collect();
    for ranked in ranking.files.iter().filter(|ranked| ranked.area == Area::Test).take(MOST_TESTS) {
        tests.extend(ranked.symbols.iter().map(|&(def, score)| (score, DefRef { file: ranked.file, def })));
    }
    tests.sort_by(|a, b| b.0.total_cmp(&a.0).then(view.path_order(a.1.file, b.1.file)).then(a.1.def.cmp(&b.1.def)));
    let mut seen = rustc_hash::FxHashSet::from_iter(suspects.iter().copied());
    let tests: Vec<_> =
        tests.into_iter().filter(|&(_, test)| seen.insert(test) && is_test_case(view, test)).take(MOST_TESTS).collect();
    let floor = tests.first().map_or(0.0, |&(best, _)| FLOOR * best);
    tests.into_iter().filter(|&(score, _)| score >= floor).map(|(_, test)| Definition::new(view, test)).collect()
}

/// The methods of a test's own classes are called by nothing either.
fn is_test_case(view: &View, symbol: DefRef) -> bool {
    let is_marked = || {
        view.name(symbol).to_lowercase().contains("test")
            || !has_ancestors(view, symbol) && !view.name(symbol).starts_with('_')
    };
    symbol.def != DefId::NONE && is_test_entry(view, symbol) && is_marked()
}
