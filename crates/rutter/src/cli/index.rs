//! `rutter index`: build or refresh the index.

use clap::ArgMatches;
use rutter_tools::Result;

use super::{Builtin, root_argument, root_flag, with_workspace};

pub(super) const COMMAND: Builtin = Builtin {
    name: "index",
    define: |command| command.about("Build or refresh the index").args([root_argument(), root_flag()]),
    run,
};

fn run(matches: &ArgMatches) -> Result<()> {
    with_workspace(matches, |workspace, terminal| terminal.print(&workspace.build_index(terminal)?))
}
