//! `rutter export`: the graph's edges, for other programs.

use std::io::Write;

use clap::{ArgMatches, Command};
use rutter_exchange::Export;
use rutter_workspace::Result;

use super::{Builtin, root_argument, root_flag, switch, terminal, with_workspace};

pub(super) const CALLS: Builtin = Builtin {
    name: "export calls",
    define: |command| with_arguments(command).about("One line for each proven call"),
    run: |matches| run(matches, false),
};

pub(super) const REFERENCES: Builtin = Builtin {
    name: "export references",
    define: |command| with_arguments(command).about("One line for each proven reference, calls included"),
    run: |matches| run(matches, true),
};

fn with_arguments(command: Command) -> Command {
    command.args([
        root_argument(),
        root_flag(),
        switch("possible", "Add a line for each candidate of an unproven site"),
        switch("external", "Add a line with the qualified path of each reference outside the project"),
    ])
}

fn run(matches: &ArgMatches, references: bool) -> Result<()> {
    let export = Export { references, possible: matches.get_flag("possible"), external: matches.get_flag("external") };
    with_workspace(matches, |workspace, terminal| {
        let mut out = terminal.output();
        rutter_exchange::export(workspace, export, terminal, &mut out)?
            .and_then(|()| out.flush())
            .or_else(terminal::unless_closed)
    })
}
