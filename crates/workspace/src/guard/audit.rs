//! The audit log: one JSON line for each call of a tool, and each command or resource that is none. A failure to write it stops nothing.

#![allow(clippy::disallowed_methods, reason = "the log is Rutter's own file")]

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Once};
use std::time::Duration;

use rutter_repo::lock;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::text::{sanitize, shorten};
use crate::{Error, ErrorKind, Object, Project, Result, Workspace};

const FILE_NAME: &str = "audit.log";
/// At this size the log becomes `audit.log.1`, in the place of the one before.
const FILE_CAP: u64 = 4 << 20;
const LONGEST_TEXT: usize = 300;
const MOST_ITEMS: usize = 50;
const DEEPEST: usize = 4;

/// Arguments that carry the text of a note or a file. Only their length is kept, so that a purged note is gone.
#[rustfmt::skip]
pub(super) const CONTENT: &[&str] = &[
    "code", "content", "correction", "entities", "facts", "replace", "search", "source", "summary", "traces",
];

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    time: String,
    process: u32,
    client: String,
    tool: String,
    /// Absent if the call was refused before it reached one.
    root: Option<String>,
    arguments: Object,
    /// ok, error, refused or cancelled.
    outcome: String,
    error: Option<String>,
    duration_ms: f64,
}

/// A call that has ended.
pub(crate) struct Record<'a> {
    pub(crate) client: String,
    pub(crate) tool: &'a str,
    /// From [`digest`].
    pub(crate) arguments: Object,
    /// The projects that it ran on.
    pub(crate) projects: &'a [Arc<Project>],
    pub(crate) error: Option<&'a Error>,
    pub(crate) duration: Duration,
}

/// Where a project's log is. Finding its data folder means asking git, which is too slow for every call.
#[derive(Default)]
struct Place(Mutex<Option<PathBuf>>);

/// Arguments as the log keeps them: masked, and of a bounded size.
pub(crate) fn digest(arguments: &Object) -> Object {
    digest_fields(arguments, 0)
}

fn digest_fields(fields: &Object, depth: usize) -> Object {
    let field = |(name, value): (&String, &Value)| {
        let value = if CONTENT.contains(&name.as_str()) { length_of(value) } else { digest_value(value, depth) };
        (clean(name), value)
    };
    fields.iter().take(MOST_ITEMS).map(field).collect()
}

fn digest_value(value: &Value, depth: usize) -> Value {
    match value {
        _ if depth > DEEPEST => length_of(value),
        // Some hosts send a list inside a string.
        Value::String(text) => match text.starts_with(['[', '{']).then(|| serde_json::from_str(text)) {
            Some(Ok(inner)) => digest_value(&inner, depth),
            _ => clean(text).into(),
        },
        Value::Array(items) => {
            let rest = items.len().checked_sub(MOST_ITEMS).filter(|&rest| rest > 0);
            let shown = items.iter().take(MOST_ITEMS).map(|item| digest_value(item, depth + 1));
            shown.chain(rest.map(|rest| format!("({rest} more)").into())).collect()
        }
        Value::Object(fields) => digest_fields(fields, depth + 1).into(),
        _ => value.clone(),
    }
}

fn length_of(value: &Value) -> Value {
    format!("({} bytes)", value.as_str().map_or_else(|| value.to_string().len(), str::len)).into()
}

fn clean(text: &str) -> String {
    sanitize(&shorten(text, LONGEST_TEXT))
}

impl Workspace {
    /// A call that reached no project is logged with the first default one, if there is any.
    pub(crate) fn audit(&self, record: Record<'_>) {
        let (outcome, error) = match record.error {
            None => ("ok", None),
            Some(error) if error.kind() == ErrorKind::Cancelled => ("cancelled", None),
            Some(error) if record.projects.is_empty() => ("refused", Some(error)),
            Some(error) => ("error", Some(error)),
        };
        let mut entry = Entry {
            time: format!("{:.3}", jiff::Timestamp::now()),
            process: std::process::id(),
            client: clean(&record.client),
            tool: clean(record.tool),
            root: None,
            arguments: record.arguments,
            outcome: outcome.into(),
            error: error.map(|error| clean(&error.to_string())),
            duration_ms: record.duration.as_micros() as f64 / 1000.0,
        };
        for project in record.projects {
            entry.root = Some(project.name());
            write(project, &entry);
        }
        if record.projects.is_empty()
            && let Ok(projects) = self.projects(None)
        {
            write(&projects[0], &entry);
        }
    }

    /// The first root's last entries, oldest first, as lines to read or as they are stored.
    pub fn audit_log(&self, last: usize, tool: Option<&str>, as_json: bool) -> Result<Vec<String>> {
        let Some(folder) = self.projects(None)?[0].places().data_path() else { return Ok(Vec::new()) };
        let mut bytes = Vec::new();
        for path in [folder.join(FILE_NAME).with_added_extension("1"), folder.join(FILE_NAME)] {
            bytes.extend(if path.exists() { fs::read(path)? } else { Vec::new() });
        }
        // A full disk may have torn a line.
        let entries = bytes.rsplit(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Entry>(line).ok());
        let wanted = entries.filter(|entry| tool.is_none_or(|tool| entry.tool == tool)).take(last);
        let show = |entry: Entry| if as_json { Ok(serde_json::to_string(&entry)?) } else { Ok(entry.line()) };
        let mut lines = wanted.map(show).collect::<Result<Vec<_>>>()?;
        lines.reverse();
        Ok(lines)
    }
}

impl Entry {
    fn line(&self) -> String {
        let Self { time, client, tool, outcome, duration_ms, .. } = self;
        let root = self.root.as_ref().map(|root| format!(" in {root}")).unwrap_or_default();
        let error = self.error.as_ref().map(|error| format!(": {error}")).unwrap_or_default();
        let arguments = Value::Object(self.arguments.clone());
        sanitize(&format!("{time} {client}: {tool} {arguments}{root}, {duration_ms:.1} ms, {outcome}{error}"))
    }
}

fn write(project: &Project, entry: &Entry) {
    static WARNED: Once = Once::new();
    if let Err(error) = try_write(project, entry) {
        WARNED.call_once(|| log::info!("the audit log cannot be written: {error}"));
    }
}

fn try_write(project: &Project, entry: &Entry) -> Result<()> {
    let line = serde_json::to_string(entry)? + "\n";
    let place = project.state().get::<Place>();
    let mut place = lock(&place.0);
    // The folder moves after `git init`, and may be deleted.
    if place.as_deref().is_some_and(|path| append(path, &line).is_ok()) {
        return Ok(());
    }
    let places = project.places();
    let folder = places.data_path().filter(|folder| folder.is_dir()).map_or_else(|| places.data_dir(), Ok)?;
    Ok(append(place.insert(folder.join(FILE_NAME)), &line)?)
}

/// One write to a file that is open for appending, so the lines of several processes do not mix.
fn append(path: &Path, line: &str) -> io::Result<()> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.create(true).read(true).append(true).open(path)?;
    file.write_all(line.as_bytes())?;
    // Of the processes that find it full, one moves it aside, and the others then find a new file at its path.
    if file.metadata()?.len() > FILE_CAP
        && file.try_lock().is_ok()
        && path.metadata().is_ok_and(|metadata| metadata.len() > FILE_CAP)
    {
        fs::rename(path, path.with_added_extension("1"))?;
    }
    Ok(())
}
