//! `rutter snapshot export` and `import`.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches, Command, value_parser};

use super::{Builtin, root_flag, with_workspace};

pub(super) const EXPORT: Builtin = Builtin {
    name: "snapshot export",
    define: |command| with_file(command).about("Write the index to one compressed file"),
    run: |matches| {
        with_workspace(matches, |workspace, terminal| {
            terminal.print(&rutter_exchange::export_snapshot(workspace, file(matches), terminal)?)
        })
    },
};

pub(super) const IMPORT: Builtin = Builtin {
    name: "snapshot import",
    define: |command| with_file(command).about("Build the index from such a file, parsing only the files that differ"),
    run: |matches| {
        with_workspace(matches, |workspace, terminal| {
            terminal.print(&rutter_exchange::import_snapshot(workspace, file(matches), terminal)?)
        })
    },
};

fn with_file(command: Command) -> Command {
    let file = Arg::new("FILE").value_parser(value_parser!(PathBuf)).default_value("rutter-snapshot.gz");
    command.args([file.help("The snapshot"), root_flag()])
}

fn file(matches: &ArgMatches) -> &Path {
    matches.get_one::<PathBuf>("FILE").expect("it has a default")
}
