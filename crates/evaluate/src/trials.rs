//! The questions and the edits, put through the same dispatcher as a host's calls.

#![allow(clippy::disallowed_methods, reason = "the files are those of the scratch copy")]

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use rutter_workspace::text::estimate;
use rutter_workspace::{Caller, Error, Forms, Result, Workspace};
use serde_json::{Value, json};

use super::{Evaluation, Probe};

const FILES_EDITED: usize = 10;
/// A shorter description says too little to find anything by.
const FEWEST_DOC_WORDS: usize = 5;

pub(crate) struct Bench<'a> {
    pub(crate) workspace: &'a Workspace,
    pub(crate) caller: &'a dyn Caller,
    pub(crate) root: &'a Path,
}

pub(crate) struct Reply {
    json: Value,
    tokens: usize,
    took: Duration,
}

impl Reply {
    fn has(&self, list: &str, file: &str, line: u32) -> bool {
        self.json[list].as_array().into_iter().flatten().any(|row| row["file"] == file && row["line"] == line)
    }
}

impl Bench<'_> {
    pub(crate) fn ask(&self, tool: &str, arguments: Value) -> Result<Reply> {
        let started = Instant::now();
        let answer = self.workspace.call(tool, serde_json::from_value(arguments)?, Forms::TextAndJson, self.caller)?;
        Ok(Reply {
            took: started.elapsed(),
            tokens: estimate(&answer.text),
            json: answer.json.unwrap_or_default().into(),
        })
    }

    fn look_up(&self, name: &str) -> Result<Reply> {
        self.ask("code_search", json!({"query": name, "mode": "symbol"}))
    }

    pub(crate) fn known_answers(&self, probes: &[Probe], evaluation: &mut Evaluation) -> Result<()> {
        for probe in probes {
            let found = self.look_up(&probe.qualified_name)?;
            evaluation.by_name.record(found.has("results", &probe.file, probe.line), found.took);

            let place = format!("{}:{}", probe.file, probe.line);
            let traced = self.ask("code_trace", json!({"symbol": place}))?;
            evaluation.callers.record(traced.has("symbols", &probe.file, probe.line), traced.took);

            evaluation.answer_tokens += self.ask("code_explore", json!({"query": place}))?.tokens;
            let file = fs::read(self.root.join(&probe.file)).unwrap_or_default();
            evaluation.file_tokens += estimate(&String::from_utf8_lossy(&file));

            let words = probe.doc.split_whitespace().filter(|word| !word.contains(&probe.name));
            let words: Vec<&str> = words.take(20).collect();
            if words.len() >= FEWEST_DOC_WORDS {
                let found = self.ask("code_explore", json!({"query": words.join(" "), "max_files": 5}))?;
                let is_named =
                    found.json["files"].as_array().is_some_and(|files| files.iter().any(|file| *file == probe.file));
                evaluation.by_description.record(is_named, found.took);
            }
        }
        Ok(())
    }

    /// Renames a symbol, then its file, then deletes the file. Each is judged by the very next call.
    pub(crate) fn freshness(&self, probes: &[Probe], evaluation: &mut Evaluation) -> Result<()> {
        let failed = |error: std::io::Error| Error::failed(format!("cannot edit the scratch copy: {error}"));
        let mut files: Vec<&Probe> = probes.iter().collect();
        files.dedup_by_key(|probe| &probe.file);
        for (number, probe) in files.iter().step_by(files.len().div_ceil(FILES_EDITED)).enumerate() {
            let (path, name) = (self.root.join(&probe.file), format!("{}Edited{number}", probe.name));
            let Some(edited) = fs::read_to_string(&path).ok().and_then(|text| renamed(&text, probe, &name)) else {
                continue;
            };
            let moved = probe
                .file
                .rsplit_once('/')
                .map_or(format!("moved_{}", probe.file), |(folder, file)| format!("{folder}/moved_{file}"));

            fs::write(&path, edited).map_err(failed)?;
            let found = self.look_up(&name)?;
            evaluation.after_edit.record(found.has("results", &probe.file, probe.line), found.took);

            fs::rename(&path, self.root.join(&moved)).map_err(failed)?;
            let found = self.look_up(&name)?;
            let has_moved = found.has("results", &moved, probe.line) && !found.has("results", &probe.file, probe.line);
            evaluation.after_edit.record(has_moved, found.took);

            fs::remove_file(self.root.join(&moved)).map_err(failed)?;
            let found = self.look_up(&name)?;
            evaluation.after_edit.record(!found.has("results", &moved, probe.line), found.took);
        }
        Ok(())
    }
}

/// `text` with the probe's name replaced on its own line, if it stands there exactly once as a word.
fn renamed(text: &str, probe: &Probe, name: &str) -> Option<String> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
    let line = lines.get_mut(probe.line as usize - 1)?;
    let starts = line.match_indices(&probe.name).map(|(at, _)| at);
    let starts: Vec<usize> = starts
        .filter(|&at| !line[..at].ends_with(is_word) && !line[at + probe.name.len()..].starts_with(is_word))
        .collect();
    let &[at] = &starts[..] else { return None };
    line.replace_range(at..at + probe.name.len(), name);
    Some(lines.concat())
}
