//! `index_update`: the few things that the index does not do by itself.

use std::sync::Arc;

use rutter_graph::{Stage, View};
use rutter_index::Index;
use rutter_repo::{MAX_FILE_BYTES, Reason, RepoPath};
use rutter_workspace::text::{Text, counted, say};
use rutter_workspace::{Call, Effect, Error, Result, Spec, Tool, Toolset};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::status::{Counts, Verdict, size};

pub(crate) struct Update;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// What to do.
    action: Action,
    /// full also embeds the code, if there is a model; core does not.
    #[serde(default)]
    mode: Mode,
    /// For rebuild: the first step to do again. Default facts.
    stage: Option<FirstStage>,
    /// For overlay: unsaved texts. They replace the last call's; none ends it.
    #[serde(default)]
    files: Vec<Buffer>,
    /// Say what would be done, and change nothing.
    #[serde(default)]
    dry_run: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Action {
    Refresh,
    Rebuild,
    Repair,
    Delete,
    Overlay,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mode {
    #[default]
    Full,
    Core,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum FirstStage {
    Facts,
    Edges,
    Tables,
}

#[derive(Deserialize, JsonSchema)]
struct Buffer {
    /// The file need not exist.
    path: String,
    /// Its whole text.
    #[schemars(length(min = 0))]
    source: String,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    action: Action,
    dry_run: bool,
    /// What was done, or would be.
    outcome: String,
    /// How many files had to be parsed for it.
    parsed_files: u64,
    #[serde(flatten)]
    counts: Option<Counts>,
    #[serde(flatten)]
    verdict: Option<Verdict>,
    vectors: Option<rutter_vectors::Coverage>,
}

impl Tool for Update {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        brief: Some("Rarely needed: the index follows saved edits. delete removes the index only."),
        effect: Effect::Destroys,
        ..Spec::new(
            Toolset::Code,
            "index_update",
            "Update the index",
            "Rarely needed: the index follows saved edits by itself. Actions: refresh (compare every file), rebuild, \
             repair (redo what is damaged, then validate), delete (the index only, never source or notes), overlay \
             (index the given texts in place of the disk's for this server, as for unsaved buffers).",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        if args.stage.is_some() && args.action != Action::Rebuild {
            return Err(Error::usage("`stage` belongs to action=rebuild; repair finds the damaged stage by itself"));
        }
        if !args.files.is_empty() && args.action != Action::Overlay {
            return Err(Error::usage("`files` belongs to action=overlay; set that, or leave `files` out"));
        }
        let index = call.project().index()?;
        let parsed_before = index.status().files_parsed;
        let Done { outcome, verdict, view } =
            if args.dry_run { dry_run(call, index, &args)? } else { perform(call, index, &args)? };
        view.iter().for_each(|view| call.rests_on(view));
        let counts = view.as_ref().map(Counts::of);
        let vectors = match (&view, args.action) {
            (Some(view), Action::Refresh | Action::Rebuild) => {
                rutter_vectors::set_core(call, args.mode == Mode::Core)?;
                if view.is_complete() { rutter_vectors::complete(call, view)? } else { None }
            }
            _ => None,
        };
        let parsed_files = index.status().files_parsed - parsed_before;
        Ok(Output { action: args.action, dry_run: args.dry_run, outcome, parsed_files, counts, verdict, vectors })
    }

    fn render(output: &Output, text: &mut Text) {
        match output.counts {
            Some(_) => say!(text, "{}; {} parsed", output.outcome, counted(output.parsed_files as usize, "file")),
            None => say!(text, "{}", output.outcome),
        }
        output.verdict.iter().for_each(|verdict| verdict.render(text));
        output.counts.iter().for_each(|counts| counts.render(text));
        output.vectors.iter().for_each(|vectors| say!(text, "{vectors}"));
    }

    fn passed(output: &Output) -> bool {
        output.verdict.as_ref().is_none_or(Verdict::is_valid)
    }
}

struct Done {
    outcome: String,
    verdict: Option<Verdict>,
    /// The index afterwards.
    view: Option<View>,
}

impl Done {
    fn with_outcome(outcome: impl Into<String>) -> Self {
        Self { outcome: outcome.into(), verdict: None, view: None }
    }

    fn with_view(outcome: &str, view: View) -> Self {
        let outcome = if view.is_complete() { outcome } else { "still under way" };
        Self { view: Some(view), ..Self::with_outcome(outcome) }
    }
}

fn perform(call: &Call<'_>, index: &Index, args: &Args) -> Result<Done> {
    call.waiting(|wait| {
        Ok(match args.action {
            Action::Refresh => Done::with_view("up to date", index.rescan(wait)?),
            Action::Rebuild => Done::with_view("rebuilt", index.rebuild(first_stage(args), wait)?),
            Action::Repair => {
                let (found, in_vectors) = (index.repair(wait)?, rutter_vectors::repair(call)?);
                let outcome =
                    if found.faults.is_empty() && in_vectors.is_empty() { "nothing to repair" } else { "repaired" };
                let done = Done::with_view(outcome, index.view(wait)?);
                Done { verdict: Some(Verdict::after_repair(call, index, found, in_vectors)), ..done }
            }
            Action::Delete => Done::with_outcome(format!(
                "deleted {}",
                stored(&[index.delete(wait)?, rutter_vectors::delete(call)?].concat())
            )),
            Action::Overlay => {
                let view = index.set_buffers(buffers(call, &args.files)?, wait)?;
                Done::with_view(&format!("overlaid {}", counted(args.files.len(), "file")), view)
            }
        })
    })
}

fn dry_run(call: &Call<'_>, index: &Index, args: &Args) -> Result<Done> {
    Ok(match args.action {
        Action::Refresh => Done::with_outcome("would compare every file with the index, and parse those that differ"),
        Action::Rebuild => Done::with_outcome(format!("would replace {}", stored(&index.stored_files()))),
        Action::Repair => {
            Done { verdict: Some(Verdict::now(call, index)), ..Done::with_outcome("would redo what is damaged") }
        }
        Action::Delete => Done::with_outcome(format!(
            "would delete {}",
            stored(&[index.stored_files(), rutter_vectors::stored(call)].concat())
        )),
        Action::Overlay => {
            Done::with_outcome(format!("would overlay {}", counted(buffers(call, &args.files)?.len(), "file")))
        }
    })
}

fn first_stage(args: &Args) -> Stage {
    match args.stage {
        None | Some(FirstStage::Facts) => Stage::Facts,
        Some(FirstStage::Edges) => Stage::Edges,
        Some(FirstStage::Tables) => Stage::Tables,
    }
}

fn stored(files: &[rutter_index::Stored]) -> String {
    let files: Vec<String> = files.iter().map(|it| format!("{} ({})", it.path.display(), size(it.bytes))).collect();
    if files.is_empty() { "nothing: no index is stored".into() } else { files.join(" and ") }
}

/// The texts as they would be read back if they were saved.
fn buffers(call: &Call<'_>, files: &[Buffer]) -> Result<Vec<(RepoPath, Arc<str>)>> {
    let root = call.project().root();
    let mut buffers: Vec<(RepoPath, Arc<str>)> = Vec::new();
    for Buffer { path, source } in files {
        let path = root.relative(path.trim())?;
        if root.is_folder(&path) {
            return Err(Error::usage(format!("`files` names the folder {:?}; give a file's path", path.as_str())));
        }
        if buffers.iter().any(|(known, _)| *known == path) {
            return Err(Error::usage(format!("`files` names {path} twice; give each file once")));
        }
        let text = match source.len() as u64 {
            bytes if bytes > MAX_FILE_BYTES => Err(Reason::Oversized(bytes)),
            _ => rutter_repo::decode(source.clone().into_bytes()),
        };
        let text = text.map_err(|reason| Error::failed(format!("the source of {path} is {reason}; leave it out")))?;
        buffers.push((path, text.into()));
    }
    Ok(buffers)
}
