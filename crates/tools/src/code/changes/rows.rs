//! The rows of an answer. Whatever the view, its text is one list, so that one cursor pages through it.

use rutter_analysis::EdgeChange;
use rutter_changes::{ChangedFile, Compared, FileStatus, NotChecked, Problem};
use rutter_graph::View;
use rutter_locate::Symbol;
use rutter_model::Role;
use rutter_repo::Hunk;
use rutter_workspace::Call;
use rutter_workspace::guard::masking;
use rutter_workspace::text::{Text, say, shorten};
use schemars::JsonSchema;
use serde::Serialize;

use super::risk::ChangedSymbol;
use super::to_check::ToCheckForm;

const CONTEXT_LINES: u32 = 3;
/// A longer hunk is cut into rows of this many lines, so that a page can end inside it.
const LINES_A_ROW: usize = 40;
const LONGEST_DIFF_LINE: usize = 600;

#[derive(Clone)]
pub(super) enum Row {
    NotChecked(NotChecked),
    Broken(Problem),
    /// One line, which is quoted, or the lines of one file that have one reason.
    ToCheck(Vec<Problem>, ToCheckForm),
    Symbol(ChangedSymbol),
    /// A line about tests, under its heading.
    Line(&'static str, String),
    Client(super::across::Client),
    Companion(Companion),
    File(FileRow),
    Hunk(HunkRow),
    Edge(EdgeRow),
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct FileRow {
    pub(super) file: String,
    status: FileStatus,
    old_file: Option<String>,
    /// committed, staged, unstaged, untracked or conflicted.
    states: Vec<&'static str>,
    /// Lines; absent for a file that is not text, or is kept out of the index.
    pub(super) added: Option<usize>,
    pub(super) removed: Option<usize>,
}

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct HunkRow {
    file: String,
    old_start: u32,
    new_start: u32,
    /// The innermost definition around the first changed line.
    within: Option<String>,
    /// Each after `+`, `-` or a space.
    lines: Vec<String>,
}

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct EdgeRow {
    /// added or removed.
    change: &'static str,
    /// calls, imports, inherits or uses.
    kind: &'static str,
    from: Symbol,
    to: Symbol,
}

#[derive(Clone, Serialize, JsonSchema)]
pub(super) struct Companion {
    pub(super) file: String,
    /// The changed file that it goes with.
    pub(super) with: String,
    /// In how many of that file's `of` recent commits.
    pub(super) together: usize,
    pub(super) of: usize,
}

impl From<rutter_repo::Companion> for Companion {
    fn from(rutter_repo::Companion { file, with, together, of }: rutter_repo::Companion) -> Self {
        Self { file, with, together, of }
    }
}

impl FileRow {
    pub(super) fn of(file: &ChangedFile) -> Self {
        // They are counted, and not quoted.
        let hunks = file.hunks(0, |text| text);
        let count = |mark| file.has_text().then(|| hunks.iter().map(|hunk| hunk.count(mark)).sum());
        Self {
            file: file.path.to_string(),
            status: file.status,
            old_file: file.renamed_from.as_ref().map(ToString::to_string),
            states: file.states.clone(),
            added: count('+'),
            removed: count('-'),
        }
    }
}

impl HunkRow {
    pub(super) fn all(call: &Call<'_>, file: &ChangedFile) -> Vec<Self> {
        let mut rows = Vec::new();
        let quotable = |text| masking::quotable(call, file.path.as_str(), text);
        for Hunk { mut old_start, mut new_start, lines, .. } in file.hunks(CONTEXT_LINES, quotable) {
            for part in lines.chunks(LINES_A_ROW) {
                let lines = part.iter().map(|line| shorten(line, LONGEST_DIFF_LINE).into()).collect();
                rows.push(Self { file: file.path.to_string(), old_start, new_start, within: None, lines });
                old_start += part.iter().filter(|line| !line.starts_with('+')).count() as u32;
                new_start += part.iter().filter(|line| !line.starts_with('-')).count() as u32;
            }
        }
        rows
    }
}

impl EdgeRow {
    pub(super) fn of(compared: &Compared<'_>, edge: &EdgeChange) -> Self {
        let (view, change) = if edge.is_added { (compared.after, "added") } else { (compared.before, "removed") };
        let kind = match edge.role {
            Role::Call => "calls",
            Role::Import => "imports",
            Role::Inherit => "inherits",
            Role::Value | Role::Type => "uses",
        };
        Self { change, kind, from: Symbol::of(view, edge.from), to: Symbol::of(view, edge.to) }
    }
}

impl Row {
    /// A hunk is told its definition only once it is on the page, since finding that reads the whole file's.
    pub(super) fn located(&self, view: &View) -> Self {
        let Self::Hunk(hunk) = self else { return self.clone() };
        let line = hunk.new_start + hunk.lines.iter().take_while(|line| line.starts_with(' ')).count() as u32;
        let facts = view.file(&hunk.file).map(|file| view.facts(file));
        let within = facts.and_then(|facts| Some(facts.qualified_name(facts.def_at_line(line)?)));
        Self::Hunk(HunkRow { within, ..hunk.clone() })
    }

    fn heading(&self) -> String {
        match self {
            Self::NotChecked(_) => "Not checked:".into(),
            Self::Broken(_) => "Broken:".into(),
            Self::ToCheck(_, form) => form.heading().into(),
            Self::Symbol(_) => "Symbols:".into(),
            Self::Client(_) => "Reached by request or as observed:".into(),
            Self::Line(heading, _) => (*heading).into(),
            Self::Companion(_) => "Usually changed too, but not now:".into(),
            Self::File(_) => "Files:".into(),
            Self::Hunk(hunk) => format!("File {}:", hunk.file),
            Self::Edge(_) => "Edges:".into(),
        }
    }

    pub(super) fn render(&self, text: &mut Text, previous: Option<&Self>) {
        if previous.is_none_or(|previous| previous.heading() != self.heading()) {
            say!(text, "{}", self.heading());
        }
        match self {
            Self::NotChecked(file) => say!(text, "{file}"),
            Self::Broken(site) => site.render(text),
            Self::ToCheck(lines, form) => {
                let above = if let Some(Self::ToCheck(above, same)) = previous {
                    above.first().filter(|_| same == form)
                } else {
                    None
                };
                form.render(text, lines, above);
            }
            Self::Symbol(ChangedSymbol { symbol, change, was, risk, reason, .. }) => {
                let risk = risk.map_or(String::new(), |risk| format!("[{risk:?}] ").to_lowercase());
                let change =
                    if matches!(*change, "signature" | "body") { format!("{change} of") } else { (*change).into() };
                let was = was.as_ref().map_or(String::new(), |was| format!(", was {was}"));
                let reason = reason.as_ref().map_or(String::new(), |reason| format!(": {reason}"));
                say!(text, "{risk}{change} {} {symbol}{was}{reason}", symbol.kind);
            }
            Self::Client(client) => say!(text, "{client}"),
            Self::Line(_, line) => say!(text, "{line}"),
            Self::Companion(Companion { file, with, together, of }) => {
                say!(text, "{file}: in {together} of the last {of} commits of {with}")
            }
            Self::File(FileRow { file, status, old_file, states, added, removed }) => {
                let from = old_file.as_ref().map_or(String::new(), |old| format!(" from {old}"));
                let size =
                    added.zip(*removed).map_or("not shown".into(), |(added, removed)| format!("+{added} -{removed}"));
                say!(text, "{} {file}{from} ({size}; {})", format!("{status:?}").to_lowercase(), states.join(", "));
            }
            Self::Hunk(HunkRow { old_start, new_start, within, lines, .. }) => {
                say!(
                    text,
                    "@@ -{old_start} +{new_start} @@{}",
                    within.as_ref().map_or(String::new(), |name| format!(" {name}"))
                );
                text.diff(lines);
            }
            Self::Edge(EdgeRow { change, kind, from, to }) => {
                say!(text, "{change}: {} {kind} {to}", from.qualified_name)
            }
        }
    }
}
