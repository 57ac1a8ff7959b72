//! Between a call's index and a note's anchors.

use rutter_graph::View;
use rutter_locate::{Symbol, find_symbols};
use rutter_memory::{Anchor, AnchoredNotes, Code, Location, Note, Scope, State, Target};
use rutter_workspace::text::{Text, say};
use rutter_workspace::{Access, Call, Error, Result};
use schemars::JsonSchema;
use serde::Serialize;

use super::Notebook;

const MOST_NAMED: usize = 50;
const MOST_CHOICES: usize = 6;

#[derive(Clone, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(super) struct AnchorRow {
    /// Where the code is now or, if it was not found, where it was.
    file: String,
    /// The symbol's own name. A file or folder has none.
    name: Option<String>,
    qualified_name: Option<String>,
    line: Option<u32>,
    pub(super) state: State,
    /// Its place when the note was written, if it has moved or been renamed.
    was: Option<String>,
    /// The branch that holds an unmerged anchor's code.
    branch: Option<String>,
}

impl From<Location> for AnchorRow {
    fn from(Location { state, file, name, qualified_name, line, was, branch, .. }: Location) -> Self {
        Self { file, name, qualified_name, line, state, was, branch }
    }
}

impl AnchorRow {
    pub(super) fn render(&self, text: &mut Text) {
        let place = match (&self.qualified_name, self.line) {
            (Some(name), Some(line)) => format!("{name} ({}:{line})", self.file),
            (Some(name), None) => format!("{name} ({})", self.file),
            (None, _) => self.file.clone(),
        };
        let detail = match (&self.was, &self.branch) {
            (Some(was), _) => format!(", was {was}"),
            (_, Some(branch)) => format!(", on branch {branch}"),
            _ => String::new(),
        };
        say!(text, "  on {place}: {}{detail}", self.state.as_str());
    }
}

pub(crate) fn code_in<'a>(call: &Call<'a>, view: &'a View) -> Code<'a> {
    Code::new(view, call.project().root(), call.project().state().get())
}

/// Gives `reader` the code as it is now, or `None` where the index is off.
pub(super) fn with_code<T>(call: &Call<'_>, mut reader: impl FnMut(Option<&Code<'_>>) -> Result<T>) -> Result<T> {
    if call.project().index().is_err() {
        return reader(None);
    }
    call.read(|view| {
        let code = code_in(call, view);
        restamp_old_anchors(call, &code);
        reader(Some(&code))
    })
}

/// A failure only puts it off, and a read must succeed on a full disk.
pub(super) fn restamp_old_anchors(call: &Call<'_>, code: &Code<'_>) {
    if !call.workspace().options().read_only
        && let Ok(anchored) = call.database(Access::Read, AnchoredNotes::new)
    {
        let _ = rutter_repo::lock(&anchored).restamp(code);
    }
}

pub(super) fn locate_anchors(code: Option<&Code<'_>>, anchors: &[Anchor]) -> Vec<AnchorRow> {
    anchors.iter().map(|anchor| code.map_or_else(|| anchor.unchecked(), |code| code.locate(anchor)).into()).collect()
}

/// Anchors as they are stored, and as they are shown.
#[derive(Default)]
pub(super) struct Binding {
    pub(super) anchors: Vec<Anchor>,
    pub(super) rows: Vec<AnchorRow>,
}

/// Binds what `named` lists or, with no such list, what `content` mentions; and confirms the `known` anchors.
pub(super) fn bind(call: &Call<'_>, content: &str, named: &[String], known: &[Anchor]) -> Result<Binding> {
    if named.len() > MOST_NAMED {
        return Err(Error::usage(format!("a note may have {MOST_NAMED} anchors; name their file or folder instead")));
    }
    let needs_no_index = named.is_empty() && known.is_empty() && rutter_memory::mentions(content).is_empty();
    if needs_no_index || call.project().index().is_err() {
        return Ok(Binding { anchors: known.to_vec(), rows: locate_anchors(None, known) });
    }
    call.read(|view| {
        let code = code_in(call, view);
        let mut targets = if named.is_empty() { code.mentioned(content) } else { Vec::new() };
        for name in named {
            targets.extend(targets_of(call, view, &code, name)?);
        }
        let anchors = code.confirm(known, &targets);
        Ok(Binding { rows: locate_anchors(Some(&code), &anchors), anchors })
    })
}

/// Binds a stored note to its code as that is now, since its writer has just vouched for it.
pub(super) fn confirm(call: &Call<'_>, notebook: &mut Notebook, note: &Note, named: &[String]) -> Vec<AnchorRow> {
    if note.scope == Scope::User {
        return Vec::new();
    }
    let confirmed = notebook.with(|memory, _| memory.anchors(note)).and_then(|known| {
        let binding = bind(call, &note.content, named, &known)?;
        if binding.anchors != known {
            notebook.with(|memory, _| memory.set_anchors(note, &binding.anchors))?;
        }
        Ok(binding.rows)
    });
    // The note itself is stored, so this must not read as a failure to store it.
    confirmed.unwrap_or_else(|error| {
        notebook.warnings.push(format!("its anchors were not confirmed: {error}"));
        Vec::new()
    })
}

fn targets_of(call: &Call<'_>, view: &View, code: &Code<'_>, name: &str) -> Result<Vec<Target>> {
    let path = call.project().root().relative(name.trim().trim_matches('`')).ok();
    let folder = path.filter(|path| view.files_with_prefix(&format!("{path}/")).next().is_some());
    let symbols = match (find_symbols(call, view, name), folder) {
        (Ok(symbols), _) if !name.trim_end().ends_with('/') => symbols,
        (_, Some(folder)) => return Ok(vec![Target::Folder(folder)]),
        (found, None) => found.map_err(|error| Error::failed(format!("`anchors`: {error}\nNothing was stored")))?,
    };
    if !code.is_one(&symbols) {
        let choices = symbols.iter().take(MOST_CHOICES).map(|&symbol| Symbol::of(view, symbol).to_string());
        return Err(Error::failed(format!(
            "`anchors`: {} symbols are named {name:?}, such as {}. Give one as path#name or path:line. Nothing was stored",
            symbols.len(),
            choices.collect::<Vec<_>>().join(", ")
        )));
    }
    Ok(symbols.into_iter().map(Target::Code).collect())
}
