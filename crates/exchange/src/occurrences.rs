//! Each place where a symbol's name stands, with what it is to that symbol, as JSON lines.

use std::io::{self, Write};

use rutter_analysis::{Accounts, Meaning};
use rutter_graph::{FileKind, View};
use rutter_model::DefRef;
use rutter_workspace::{Call, Caller, Object, Result, Workspace};
use serde::Serialize;

#[derive(Serialize)]
struct Row<'a> {
    target_file: &'a str,
    target_line: u32,
    target_name: &'a str,
    occurrences: Vec<Place<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<&'a str>,
}

#[derive(Serialize)]
struct Place<'a> {
    file: &'a str,
    line: u32,
    /// In bytes of the text as UTF-8, with one for each line end.
    start: u32,
    end: u32,
    class: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    kind: Option<&'static str>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    alias: bool,
}

/// Writes a line for each of `most` symbols of each root, evenly spread over its code. The inner error is `out`'s.
pub fn export_occurrences(
    workspace: &Workspace,
    most: usize,
    caller: &dyn Caller,
    out: &mut dyn Write,
) -> Result<io::Result<()>> {
    workspace.audited("export occurrences", Object::from_iter([("symbols".into(), most.into())]), caller, |projects| {
        *projects = workspace.projects(None)?;
        let mut rows = Vec::new();
        for project in projects.iter() {
            let (call, root) = (Call::new(workspace, project, caller), (projects.len() > 1).then(|| project.name()));
            rows.extend(call.read(|view| rows_of(&call, view, most, root.as_deref()))?);
        }
        Ok(out.write_all(&rows))
    })
}

fn rows_of(call: &Call<'_>, view: &View, most: usize, root: Option<&str>) -> Result<Vec<u8>> {
    let code = view.files().filter(|&file| view.kind(file) == FileKind::Source);
    let all =
        Vec::from_iter(code.flat_map(|file| view.parsed_facts(file).def_ids().map(move |def| DefRef { file, def })));
    let read = |file| call.searched_text(view, file);
    let (accounts, count, mut out) = (Accounts::new(view, &read), most.min(all.len()), Vec::new());
    for symbol in (0..count).map(|index| all[index * all.len() / count]) {
        let places = accounts.occurrences(symbol).into_iter().map(|it| {
            let (class, kind) = match it.meaning {
                Meaning::Definition(defined) if defined == symbol => ("definition", None),
                Meaning::Proven(_) | Meaning::Alias => ("proven", None),
                Meaning::Possible(_) => ("possible", None),
                Meaning::Definition(_) | Meaning::Other(_) => ("other", None),
                Meaning::Mention(kind) => ("mention", Some(kind.as_str())),
            };
            Place {
                file: view.path(it.file),
                line: it.line,
                start: it.span.start,
                end: it.span.end,
                class,
                kind,
                alias: it.is_alias,
            }
        });
        let (target_file, target_line, target_name) =
            (view.path(symbol.file), view.def(symbol).line, view.name(symbol));
        serde_json::to_writer(
            &mut out,
            &Row { target_file, target_line, target_name, occurrences: places.collect(), root },
        )?;
        out.push(b'\n');
    }
    Ok(out)
}
