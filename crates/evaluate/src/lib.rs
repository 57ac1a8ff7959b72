//! A user's own check of Rutter, on a scratch copy of their project.
//!
//! This crate must know the tools only as a host does: by their names, arguments and JSON.

mod report;
mod trials;

use std::path::Path;
use std::time::Instant;
use std::{fs, io};

use rutter_graph::View;
use rutter_model::{DefFlags, DefRef};
use rutter_repo::RepoPath;
use rutter_workspace::{Call, Caller, Error, Project, Result, Workspace};
use serde_json::json;

use self::trials::Bench;

pub use report::Evaluation;

const MOST_PROBES: usize = 200;

/// A definition whose place is known, to ask about.
struct Probe {
    name: String,
    qualified_name: String,
    file: String,
    line: u32,
    /// The first paragraph of its documentation.
    doc: String,
}

/// Copies the first root, indexes the copy, and asks questions whose answers are known. The root is not written to.
pub fn evaluate(workspace: &Workspace, caller: &dyn Caller) -> Result<Evaluation> {
    let original = workspace.projects(None)?.into_iter().next().ok_or_else(|| Error::failed("no root is open"))?;
    let failed = |error: io::Error| {
        Error::failed(format!("cannot make a scratch copy: {error}; set TMPDIR to a folder with room"))
    };
    let scratch = tempfile::tempdir().map_err(failed)?;
    let root = scratch.path().join("project");
    copy(&original, &root).map_err(failed)?;
    let copied = workspace.scratch(&root, &scratch.path().join("data"), original.settings());
    let evaluation = measure(&Bench { workspace: &copied, caller, root: &root });
    copied.close();
    evaluation
}

/// Only what would be indexed is copied.
fn copy(project: &Project, target: &Path) -> io::Result<()> {
    fs::create_dir(target)?;
    for found in project.walker().walk(&RepoPath::root(), &()).files {
        let Ok((bytes, _)) = project.root().read_bytes(&found.path) else { continue };
        // A file may be there in spite of an ignore rule, because git tracks it.
        if !matches!(found.path.name(), ".gitignore" | ".rutterignore") {
            let path = target.join(found.path.as_str());
            fs::create_dir_all(path.parent().unwrap_or(target))?;
            fs::write(path, bytes)?;
        }
    }
    Ok(())
}

fn measure(bench: &Bench<'_>) -> Result<Evaluation> {
    let started = Instant::now();
    bench.ask("index_update", json!({"action": "refresh", "mode": "core"}))?;
    let mut evaluation = Evaluation::new(started.elapsed());
    let project = bench.workspace.projects(None)?.remove(0);
    let probes = Call::new(bench.workspace, &project, bench.caller).read(|view| {
        evaluation.count(view);
        Ok(choose_probes(view))
    })?;
    if probes.is_empty() {
        return Err(Error::failed(
            "this project has no function or type to ask about; `rutter status` says what is indexed",
        ));
    }
    bench.known_answers(&probes, &mut evaluation)?;
    bench.freshness(&probes, &mut evaluation)?;
    Ok(evaluation)
}

/// Functions and types outside tests, spread evenly over the project.
fn choose_probes(view: &View) -> Vec<Probe> {
    let is_probe = |&symbol: &DefRef| {
        let def = view.def(symbol);
        (def.kind().is_callable() || def.kind().is_type())
            && !def.flags.intersects(DefFlags::LOCAL | DefFlags::TEST | DefFlags::DECLARATION)
            && view.name(symbol).chars().all(|c| c.is_alphanumeric() || c == '_')
    };
    let files = view.files().filter(|&file| !view.is_test(file));
    let all: Vec<DefRef> = files
        .flat_map(|file| view.facts(file).def_ids().map(move |def| DefRef { file, def }))
        .filter(is_probe)
        .collect();
    let probe = |&symbol: &DefRef| {
        let (facts, def) = (view.facts(symbol.file), view.def(symbol));
        Probe {
            name: view.name(symbol).to_owned(),
            qualified_name: facts.qualified_name(symbol.def),
            file: view.path(symbol.file).to_owned(),
            line: def.line,
            doc: facts.str(def.doc).to_owned(),
        }
    };
    all.iter().step_by(all.len().div_ceil(MOST_PROBES).max(1)).map(probe).collect()
}
