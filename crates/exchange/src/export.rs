//! The graph's edges as JSON lines, for other programs.

use std::io::{self, Write};

use rutter_graph::{Site, View};
use rutter_libraries::Libraries;
use rutter_model::{DefRef, FileId, Outcome, RefId, Role};
use rutter_resolve::{Installed, Resolver};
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
    Definition {
        target_file: &'a str,
        target_line: u32,
        target_name: &'a str,
    },
    External {
        external: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        declaration: Option<Declaration<'a>>,
    },
}

/// Where an installed library declares something.
#[derive(Serialize)]
struct Declaration<'a> {
    package: &'a str,
    version: &'a str,
    file: String,
    line: u32,
}

/// For each reference of a file, the library's symbol that it means.
struct Meant<'a, 'l> {
    libraries: &'a Libraries<'l>,
    symbols: Vec<Option<DefRef>>,
}

impl Meant<'_, '_> {
    /// With its qualified path.
    fn get(&self, index: usize) -> Option<(String, Declaration<'_>)> {
        let DefRef { file, def } = self.symbols[index]?;
        let (facts, package) = (self.libraries.facts(file), self.libraries.package(file));
        let (name, line) = def
            .get()
            .map_or((String::new(), 1), |def| (format!(".{}", facts.qualified_name(def)), facts.def(def).line));
        let declaration = Declaration {
            package: &package.name,
            version: &package.version,
            file: self.libraries.shown_path(file),
            line,
        };
        Some((self.libraries.module_name(file) + &name, declaration))
    }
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
        let libraries = call.project().index()?.libraries(view).filter(|_| export.external);
        let project = rutter_index::as_project(view, libraries.as_ref());
        let (resolver, mut rows) = (Resolver::new(&project), Vec::new());
        for file in view.files().skip(files_written) {
            rows.clear();
            let meant = libraries.as_ref().filter(|_| view.kind(file).has_facts()).and_then(|libraries| {
                let symbols = resolver.consult(file, |consultation| {
                    let meant = |(at, outcome)| match outcome {
                        Outcome::External(_) | Outcome::Unknown | Outcome::OneOf(_) => {
                            consultation.declarations(RefId(at)).first().copied()
                        }
                        Outcome::Resolved(..) | Outcome::Local => None,
                    };
                    (0..).zip(view.outcomes(file)).map(meant).collect()
                });
                Some(Meant { libraries, symbols: symbols? })
            });
            write_rows(view, file, meant.as_ref(), export, root, &mut rows)?;
            if let Err(error) = out.write_all(&rows) {
                return Ok(Err(error));
            }
            files_written += 1;
        }
        Ok(Ok(()))
    })
}

fn write_rows(
    view: &View,
    file: FileId,
    meant: Option<&Meant<'_, '_>>,
    export: Export,
    root: Option<&str>,
    out: &mut Vec<u8>,
) -> Result<()> {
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
        let (declared_path, declaration) = meant.and_then(|meant| meant.get(index)).unzip();
        if let Some(external) = view.external_path(site).or(declared_path.as_deref()).filter(|_| export.external) {
            write(Target::External { external, declaration }, false)?;
        }
        match outcome {
            Outcome::Resolved(target, _) => write(definition(target), false)?,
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
