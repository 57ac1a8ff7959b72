//! `rutter evaluate`.

use clap::ArgMatches;
use rutter_workspace::{Error, Result};

use super::{Builtin, json_flag, root_argument, root_flag, with_workspace};

pub(super) const COMMAND: Builtin = Builtin {
    name: "evaluate",
    define: |command| {
        let about = "Measure accuracy, freshness, answer size and speed on a scratch copy of a project";
        command.about(about).args([root_argument(), root_flag(), json_flag()])
    },
    run,
};

fn run(matches: &ArgMatches) -> Result<()> {
    with_workspace(matches, |workspace, terminal| {
        let evaluation = rutter_evaluate::evaluate(workspace, terminal)?;
        terminal.print(&if matches.get_flag("json") {
            evaluation.to_json().to_string()
        } else {
            evaluation.to_string()
        })?;
        let stale = || {
            Error::failed("an answer missed an edit, which is a bug in Rutter; please report it with `rutter doctor`")
        };
        evaluation.passed().then_some(()).ok_or_else(stale)
    })
}
