//! What this installation can do and where it keeps things. Nothing here needs a working index.

use rutter_syntax::Level;
use rutter_workspace::text::{Text, say};
use rutter_workspace::{Call, Project, Result};
use schemars::JsonSchema;
use serde::Serialize;

use super::size;
use super::summary::freshness;

#[derive(Serialize, JsonSchema)]
pub(super) struct Check {
    topic: &'static str,
    ok: bool,
    detail: String,
}

impl Check {
    fn fine(topic: &'static str, detail: impl Into<String>) -> Self {
        Self { topic, ok: true, detail: detail.into() }
    }

    fn faulty(topic: &'static str, detail: impl Into<String>) -> Self {
        Self { topic, ok: false, detail: detail.into() }
    }

    pub(super) fn is_ok(&self) -> bool {
        self.ok
    }

    pub(super) fn render(&self, text: &mut Text) {
        say!(text, "{}{}: {}", if self.ok { "" } else { "PROBLEM with " }, self.topic, self.detail);
    }
}

pub(super) fn checks(call: &Call<'_>) -> Result<Vec<Check>> {
    let project = call.project();
    let platform = format!("{} {}", std::env::consts::OS, std::env::consts::ARCH);
    Ok(vec![
        Check::fine("version", format!("rutter {} on {platform}", env!("CARGO_PKG_VERSION"))),
        Check::fine("languages", languages()),
        settings(project),
        git(project),
        index(project)?,
        data(project),
        changes(project)?,
        limits(call),
        embeddings(call),
        network(call),
    ])
}

fn languages() -> String {
    let at = |level: Level| {
        let names = rutter_syntax::languages().iter().filter(|it| it.level == level).map(|it| it.name);
        let names = names.collect::<Vec<_>>().join(", ");
        (!names.is_empty()).then(|| format!("{names} ({})", level.as_str()))
    };
    let mut levels: Vec<Level> = rutter_syntax::languages().iter().map(|language| language.level).collect();
    levels.sort_unstable();
    levels.dedup();
    levels.into_iter().rev().filter_map(at).collect::<Vec<_>>().join("; ")
}

fn settings(project: &Project) -> Check {
    let files: Vec<String> =
        rutter_workspace::settings::files(project.root()).map(|path| path.display().to_string()).collect();
    Check::fine("settings", if files.is_empty() { "no file; the defaults".into() } else { files.join(", then ") })
}

fn git(project: &Project) -> Check {
    let found = project.root().git().map(|git| format!("the repository in {}", git.common_dir().display()));
    Check::fine("git", found.unwrap_or("no repository; .gitignore files still count".into()))
}

fn index(project: &Project) -> Result<Check> {
    let folder = match project.places().cache_dir() {
        Ok(folder) => folder,
        Err(error) => {
            let next = "it is built again by each process. Set RUTTER_DATA_DIR to a folder that can be written";
            return Ok(Check::faulty("index", format!("it cannot be stored ({error}), so {next}")));
        }
    };
    let (index, folder) = (project.index()?, folder.display());
    let validation = index.validate();
    Ok(match validation.faults.first() {
        Some(fault) => Check::faulty("index", format!("in {folder}, {}; run `rutter index --repair`", fault.message)),
        None if validation.exists => {
            let bytes = index.stored_files().iter().map(|file| file.bytes).sum();
            Check::fine("index", format!("{folder}, {}, valid", size(bytes)))
        }
        None => Check::fine("index", format!("{folder}, not built yet")),
    })
}

fn data(project: &Project) -> Check {
    let chosen_file = project.settings().storage.sqlite_file.clone();
    match chosen_file.or_else(|| project.places().data_path()) {
        Some(path) if path.exists() => Check::fine("notes", path.display().to_string()),
        Some(path) => Check::fine("notes", format!("{}, not made yet", path.display())),
        None => {
            Check::faulty("notes", "there is no repository and no home folder to keep them in; set RUTTER_DATA_DIR")
        }
    }
}

fn limits(call: &Call<'_>) -> Check {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let timeout = call.workspace().options().index_timeout.map(|wait| format!("; a call waits {wait:?} for a build"));
    let largest = size(rutter_repo::MAX_FILE_BYTES);
    let limits = &call.project().settings().limits;
    let (files, time) = (limits.files, limits.query_seconds.0);
    Check::fine(
        "limits",
        format!("{files} files of up to {largest}; {time:?} a query; {threads} threads{}", timeout.unwrap_or_default()),
    )
}

fn changes(project: &Project) -> Result<Check> {
    Ok(Check::fine("changes", freshness(&project.index()?.status().freshness)))
}

fn embeddings(call: &Call<'_>) -> Check {
    let detail = match rutter_vectors::embedder(call) {
        None => "off; search goes by words and the graph".into(),
        Some(embedder) if embedder.is_available() => embedder.id().to_owned(),
        Some(_) => {
            "no model is installed, so search goes by words and the graph; `rutter model install` adds one".into()
        }
    };
    Check::fine("embeddings", detail)
}

fn network(call: &Call<'_>) -> Check {
    let detail = match rutter_vectors::embedder(call).and_then(|embedder| embedder.address()) {
        Some(address) => format!("questions, notes and summaries of code go to {address}, with secrets masked"),
        None => "none, but for the download in `rutter model install`".into(),
    };
    Check::fine("network", detail)
}
