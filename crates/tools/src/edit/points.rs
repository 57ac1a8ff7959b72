//! `restore_points`: what can be undone.

use rutter_edit::{Journal, KEPT_POINTS};
use rutter_repo::lock;
use rutter_workspace::text::{Text, say, some};
use rutter_workspace::{Access, Call, Command, Result, Spec, Tool, Toolset};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const MOST_FILES_NAMED: usize = 4;

pub(crate) struct RestorePoints;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// How many, newest first. Default: all that are kept.
    #[schemars(range(min = 1))]
    limit: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Output {
    points: Vec<Row>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Row {
    point_id: String,
    created_at: String,
    /// checkpoint or restore.
    kind: String,
    message: String,
    /// applied; pending while it is being made; interrupted if it was cut short and a file has changed since.
    state: String,
    files: Vec<String>,
}

impl Tool for RestorePoints {
    type Args = Args;
    type Output = Output;

    const SPEC: Spec = Spec {
        commands: &[Command { name: "restore-points", about: "List what can be undone", positional: &[], preset: &[] }],
        ..Spec::new(
            Toolset::Edit,
            "restore_points",
            "List restore points",
            "List this worktree's last 100 restore points, newest first, with the files of each.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Output> {
        let points = lock(&*call.database(Access::Read, Journal::new)?).points(call.project().root())?;
        let rows = points.into_iter().take(args.limit.unwrap_or(KEPT_POINTS)).map(|point| Row {
            point_id: point.id.to_string(),
            created_at: format!("{:.0}", point.created_at),
            kind: point.kind,
            message: point.message,
            state: point.state,
            files: point.paths,
        });
        Ok(Output { points: rows.collect() })
    }

    fn render(output: &Output, text: &mut Text) {
        if output.points.is_empty() {
            say!(text, "This worktree has no restore points.");
        }
        for Row { point_id, created_at, kind, message, state, files } in &output.points {
            let state = if state == "applied" { String::new() } else { format!(" ({state})") };
            say!(text, "{point_id} {created_at} {kind}{state}: {}", some(files, MOST_FILES_NAMED));
            text.quote(message);
        }
    }
}
