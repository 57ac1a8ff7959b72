//! `restore`: undo one checkpoint or restore.

use rutter_edit::{Kind, Plan};
use rutter_workspace::text::Text;
use rutter_workspace::{Call, Command, Effect, Error, Result, Spec, Tool, Toolset};
use schemars::JsonSchema;
use serde::Deserialize;

use super::Report;

pub(crate) struct Restore;

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Args {
    /// From checkpoint, restore or restore_points.
    point_id: String,
    /// Also overwrite files that have changed since. Their present bytes go into the new restore point.
    #[serde(default)]
    force: bool,
    /// Report the diff, and change nothing.
    #[serde(default)]
    dry_run: bool,
}

impl Tool for Restore {
    type Args = Args;
    type Output = Report;

    const SPEC: Spec = Spec {
        effect: Effect::Destroys,
        commands: &[Command { name: "restore", about: "Undo a checkpoint", positional: &["point_id"], preset: &[] }],
        ..Spec::new(
            Toolset::Edit,
            "restore",
            "Undo an edit",
            "Bring the files of one restore point back to the exact bytes that they had before it, and remove those \
             that it created. It saves a new point first, so it can be undone too.",
        )
    };

    fn run(call: &Call<'_>, args: Args) -> Result<Report> {
        let wrong = |_| Error::usage("argument `point_id` is not a restore point's id; restore_points lists them");
        let id: i64 = args.point_id.trim().parse().map_err(wrong)?;
        super::apply(call, (Kind::Restore, &format!("undoes point {id}")), args.dry_run, |journal| {
            Ok(Plan { changes: journal.plan_restore(call.project().root(), id, args.force)?, dropped: Vec::new() })
        })
    }

    fn render(output: &Report, text: &mut Text) {
        output.render(text);
    }
}
