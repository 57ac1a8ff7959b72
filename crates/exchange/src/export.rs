//! The graph's edges as JSON lines, for other programs.

use std::io::{self, Write};

use rutter_graph::{Site, View};
use rutter_model::{DefRef, FileId, Outcome, RefId, Role};
use rutter_workspace::{Call, Caller, Object, Result, Workspace};
use serde::Serialize;

/// Which edges to write.
#[derive(Clone, Copy, Debug)]
pub struct Export {
    /// Every reference, and not calls alone.
    pub references: bool,
    /// Also a row for each candidate of a site that is not proven.
    pub possible: bool,
    /// Also a row for each reference outside the project that has a qualified path.
    pub external: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    line: u32,
    name: &'a str,
    caller: Option<&'a str>,
    #[serde(flatten)]
    target: Target<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<&'a str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    possible: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<&'a str>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Target<'a> {
    Definition { target_file: &'a str, target_line: u32, target_name: &'a str },
    External { external: &'a str },
}

/// Writes the edges of every root, in the order of their paths and lines. The inner error is `out`'s.
pub fn export(
    workspace: &Workspace,
    export: Export,
    caller: &dyn Caller,
    out: &mut dyn Write,
) -> Result<io::Result<()>> {
    let name = if export.references { "export references" } else { "export calls" };
    let arguments =
        Object::from_iter([("possible".into(), export.possible.into()), ("external".into(), export.external.into())]);
    workspace.audited(name, arguments, caller, |projects| {
        *projects = workspace.projects(None)?;
        for project in projects.iter() {
            let root = (projects.len() > 1).then(|| project.name());
            let written = write_files(&Call::new(workspace, project, caller), export, root.as_deref(), out)?;
            if written.is_err() {
                return Ok(written);
            }
        }
        Ok(Ok(()))
    })
}

fn write_files(call: &Call<'_>, export: Export, root: Option<&str>, out: &mut dyn Write) -> Result<io::Result<()>> {
    // A second reading, after a rebuild of a damaged index, must not repeat what the first wrote.
    let mut files_written = 0;
    call.read(|view| {
        let mut rows = Vec::new();
        for file in view.files().skip(files_written) {
            rows.clear();
            write_rows(view, file, export, root, &mut rows)?;
            if let Err(error) = out.write_all(&rows) {
                return Ok(Err(error));
            }
            files_written += 1;
        }
        Ok(Ok(()))
    })
}

fn write_rows(view: &View, file: FileId, export: Export, root: Option<&str>, out: &mut Vec<u8>) -> Result<()> {
    let facts = view.facts(file);
    let definition = |target: DefRef| Target::Definition {
        target_file: view.path(target.file),
        target_line: target.def.get().map_or(1, |_| view.def(target).line),
        target_name: view.name(target),
    };
    for (index, (reference, outcome)) in facts.refs().iter().zip(view.outcomes(file)).enumerate() {
        if !export.references && reference.role() != Role::Call {
            continue;
        }
        let mut write = |target: Target<'_>, possible| -> Result<()> {
            let row = Row {
                file: view.path(file),
                line: reference.line,
                name: facts.str(reference.name),
                caller: facts.caller(reference).map(|def| facts.str(facts.def(def).name)),
                target,
                role: export.references.then(|| reference.role().as_str()),
                possible,
                root,
            };
            serde_json::to_writer(&mut *out, &row)?;
            out.push(b'\n');
            Ok(())
        };
        let site = Site { file, reference: RefId(index as u32) };
        match outcome {
            Outcome::Resolved(target, _) => write(definition(target), false)?,
            Outcome::External(_) if export.external => {
                view.external_path(site)
                    .into_iter()
                    .try_for_each(|external| write(Target::External { external }, false))?;
            }
            Outcome::OneOf(_) | Outcome::Unknown if export.possible => {
                rutter_analysis::candidates(view, site)
                    .into_iter()
                    .try_for_each(|target| write(definition(target), true))?;
            }
            _ => {}
        }
    }
    Ok(())
}
