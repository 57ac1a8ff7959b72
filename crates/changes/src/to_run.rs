//! The tests to run and the commands that run them, as results give them.

use std::fmt;

use rustc_hash::FxHashSet;
use rutter_analysis::SymbolChange;
use rutter_graph::View;
use rutter_locate::Symbol;
use rutter_model::{DefId, DefRef};
use rutter_selection::{Basis, Fate, Reach, Reason, Seed, Selection, TestFile, select, tests_in};
use rutter_workspace::Call;
use rutter_workspace::text::{counted, shorten, some};
use schemars::JsonSchema;
use serde::Serialize;

use crate::Compared;
use crate::breakage::readings;
use crate::seeds::Seeds;

/// A whole file of more tests than this is one row.
const MOST_SPELLED_OUT: usize = 25;
const NAMED_A_FILE: usize = 6;
const LONGEST_NAME: usize = 100;
/// Commands that take more than this are left to the view that has room for them.
const SHORT_COMMANDS_BYTES: usize = 700;

#[derive(Default)]
pub struct TestsToRun {
    /// The nearest file first, and in each file the nearest test.
    pub tests: Vec<TestRow>,
    pub commands: Vec<CommandRow>,
    /// The selected files that no command runs, since their runner is not known.
    pub without_command: Vec<String>,
    /// If more than half of the test files are needed, how many there are.
    most_of: Option<usize>,
    /// Something could reach the code unseen.
    is_in_doubt: bool,
    /// For each of a comparison's changes.
    reach: Vec<Reach>,
}

/// A test, or a class or a file of which all are needed.
#[derive(Clone, Serialize, JsonSchema)]
pub struct TestRow {
    #[serde(flatten)]
    pub symbol: Symbol,
    /// How it could come to run the code.
    pub reason: String,
    #[serde(skip)]
    pub way: Reason,
}

#[derive(Clone, Serialize, JsonSchema)]
pub struct CommandRow {
    runner: &'static str,
    /// The folder to run it in, from the root.
    cwd: String,
    /// Quoted for a POSIX shell.
    command: String,
}

impl TestsToRun {
    /// The tests that could run any of `symbols` or their members, in a file that `is_wanted`.
    pub fn of_symbols(
        call: &Call<'_>,
        view: &View,
        symbols: &[DefRef],
        most_hops: u32,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Self {
        let seeds: Vec<Seed> = symbols.iter().map(|&symbol| Seed { symbol, fate: Fate::Edited }).collect();
        let mut selection = selected(call, view, &seeds, most_hops);
        let is_in_doubt = symbols.iter().any(|&symbol| selection.reach(symbol) != Reach::Untested);
        let before = selection.files.len();
        selection.files.retain(|selected| is_wanted(view.path(selected.file)));
        selection.is_most &= selection.files.len() == before;
        Self { is_in_doubt, ..Self::of(call, view, &selection) }
    }

    /// The tests that could run what changed, or that used it before.
    pub fn of_change(call: &Call<'_>, compared: &Compared<'_>) -> Self {
        let seeds = Seeds::of(compared, &readings(call));
        let mut selection = selected(call, compared.after, &seeds.after, u32::MAX);
        let has_all = selection.is_most && selection.files.len() == selection.suite_size();
        let earlier =
            (!seeds.before.is_empty() && !has_all).then(|| selected(call, compared.before, &seeds.before, u32::MAX));
        let reach_before = |old: DefRef| earlier.as_ref().map_or(Reach::InDoubt, |earlier| earlier.reach(old));
        let reach = |change: &SymbolChange| {
            let old = change.old.filter(|_| change.kind != rutter_analysis::ChangeKind::Body).map(reach_before);
            change.new.map(|new| selection.reach(new)).into_iter().chain(old).min().unwrap_or(Reach::InDoubt)
        };
        let reach = compared.changes.iter().map(reach).collect();
        let is_in_doubt = seeds.after.iter().any(|seed| selection.reach(seed.symbol) == Reach::InDoubt)
            || seeds.before.iter().any(|seed| reach_before(seed.symbol) == Reach::InDoubt);
        if let Some(earlier) = earlier {
            selection.absorb(compared.after, earlier, compared.before);
        }
        Self { is_in_doubt, reach, ..Self::of(call, compared.after, &selection) }
    }

    fn of(call: &Call<'_>, view: &View, selection: &Selection) -> Self {
        let commands = selection.commands(view, &|file| call.text(view, file));
        let row = |rutter_selection::Command { runner, folder, line }| CommandRow {
            runner,
            cwd: if folder.is_empty() { ".".into() } else { folder },
            command: line,
        };
        Self {
            tests: selection.files.iter().flat_map(|file| rows(view, file, selection.is_most)).collect(),
            commands: commands.lines.into_iter().map(row).collect(),
            without_command: commands.left_out.iter().map(|&file| view.path(file).to_owned()).collect(),
            most_of: selection.is_most.then(|| selection.suite_size()),
            ..Self::default()
        }
    }

    /// Whether a test could run the change at this index of a comparison.
    pub fn reach(&self, change: usize) -> Reach {
        self.reach.get(change).copied().unwrap_or(Reach::InDoubt)
    }

    pub fn is_most(&self) -> bool {
        self.most_of.is_some()
    }

    /// No test was found, which does not show that none runs it.
    pub fn is_unknown(&self) -> bool {
        self.tests.is_empty() && self.is_in_doubt
    }

    pub fn by_file(&self) -> impl Iterator<Item = &[TestRow]> {
        self.tests.chunk_by(|a, b| a.symbol.file == b.symbol.file)
    }

    /// `3 tests`, `1 test and 2 test files`, `most of the suite (410 of 850 test files)`.
    pub fn count(&self) -> String {
        if let Some(all) = self.most_of {
            return format!("most of the suite ({} of {all} test files)", self.by_file().count());
        }
        let is_whole = |rows: &&[TestRow]| rows.iter().any(|row| row.symbol.kind == Symbol::FILE);
        let (whole, named): (Vec<_>, Vec<_>) = self.by_file().partition(is_whole);
        let tests = counted(named.iter().map(|rows| rows.len()).sum(), "test");
        match (named.len(), whole.len()) {
            (_, 0) => tests,
            (0, files) => counted(files, "test file"),
            (_, files) => format!("{tests} and {}", counted(files, "test file")),
        }
    }

    /// Where the selection had to be widened, if it had.
    pub fn widening(&self) -> Option<String> {
        let mut seen = FxHashSet::default();
        let places = self.tests.iter().filter_map(|row| row.way.lost_at.as_deref()).filter(|place| seen.insert(*place));
        let places = some(places, 3);
        (!places.is_empty()).then(|| format!("the trail is lost at {places}, so the selection is widened"))
    }

    /// The commands, unless they are too long to stand in an answer about something else.
    pub fn short_commands(&self) -> Option<&[CommandRow]> {
        let bytes: usize = self.commands.iter().map(|it| it.cwd.len() + it.command.len()).sum();
        (bytes <= SHORT_COMMANDS_BYTES).then_some(&self.commands)
    }
}

fn selected(call: &Call<'_>, view: &View, seeds: &[Seed], most_hops: u32) -> Selection {
    select(view, &|file| call.searched_text(view, file), seeds, most_hops)
}

fn rows(view: &View, selected: &TestFile, is_most: bool) -> Vec<TestRow> {
    let (file, facts) = (selected.file, view.facts(selected.file));
    let row = |def: DefId, way: &Reason| TestRow {
        symbol: Symbol::of(view, DefRef { file, def }),
        reason: way.text.clone(),
        way: way.clone(),
    };
    // A class is told by its tests, if it has any of its own.
    let outer: FxHashSet<DefId> = selected.tests.iter().flat_map(|test| facts.def_chain(test.def).skip(1)).collect();
    let named = || selected.tests.iter().filter(|test| !outer.contains(&test.def));
    let Some(whole) = &selected.whole else { return named().map(|test| row(test.def, &test.reason)).collect() };

    let all: Vec<DefRef> = if is_most { Vec::new() } else { tests_in(view, file).take(MOST_SPELLED_OUT + 1).collect() };
    let mut rows: Vec<TestRow> = named().take(MOST_SPELLED_OUT).map(|test| row(test.def, &test.reason)).collect();
    if all.is_empty() || all.len() > MOST_SPELLED_OUT {
        rows.push(row(DefId::NONE, whole));
    } else {
        let is_new = |test: &&DefRef| named().take(MOST_SPELLED_OUT).all(|known| known.def != test.def);
        rows.extend(all.iter().filter(is_new).map(|test| row(test.def, whole)));
    }
    rows
}

impl TestRow {
    pub fn is_proven(&self) -> bool {
        self.way.basis == Basis::Proven
    }

    /// The rows of one file as one line: `tests/test_pay.py: test_card, test_cash (through pay) and 3 more`.
    pub fn line(rows: &[Self]) -> String {
        let (whole, tests): (Vec<&Self>, Vec<&Self>) = rows.iter().partition(|row| row.symbol.kind == Symbol::FILE);
        let group = |same: &[&Self]| {
            let names = same.iter().map(|row| shorten(&row.symbol.qualified_name, LONGEST_NAME));
            format!("{} ({})", some(names, NAMED_A_FILE), same[0].reason)
        };
        let shown = &tests[..tests.len().min(NAMED_A_FILE)];
        let mut parts: Vec<String> = shown.chunk_by(|a, b| a.reason == b.reason).map(group).collect();
        match (whole.first(), tests.len() - shown.len()) {
            (Some(whole), _) => {
                parts.push(format!("{} ({})", if shown.is_empty() { "all" } else { "the rest" }, whole.reason))
            }
            (None, 0) => {}
            (None, more) => parts.push(format!("{more} more")),
        }
        format!("{}: {}", rows.first().map_or("", |row| &row.symbol.file), parts.join("; "))
    }
}

/// As a line to paste in the root.
impl fmt::Display for CommandRow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&in_folder(&self.cwd, &self.command))
    }
}

/// A command as a line that runs it in a folder, and leaves the shell where it was.
pub fn in_folder(folder: &str, command: &str) -> String {
    // `cd` would take any other start for an option, or look for it in CDPATH.
    let is_plain = std::path::Path::new(folder).is_absolute() || !rutter_model::roots::top_of(folder).is_empty();
    let path = if is_plain { folder.trim_end_matches("/.").to_owned() } else { format!("./{folder}") };
    match shlex::try_quote(&path) {
        Ok(path) if folder != "." => format!("(cd {path} && {command})"),
        _ => command.into(),
    }
}
