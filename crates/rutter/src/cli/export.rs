//! `rutter export`: the graph's edges, for other programs.

use std::io::{self, Write};

use clap::{Arg, ArgMatches, Command, value_parser};
use rutter_exchange::Export;
use rutter_workspace::{Caller, Result, Workspace};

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

pub(super) const OCCURRENCES: Builtin = Builtin {
    name: "export occurrences",
    define: |command| {
        let symbols =
            Arg::new("symbols").long("symbols").value_name("N").value_parser(value_parser!(usize)).default_value("200");
        let arguments = [root_argument(), root_flag(), symbols.help("How many symbols, evenly spread over the code")];
        command.args(arguments).about("One line for each of some symbols, with every place where its name stands")
    },
    run: |matches| {
        let most = matches.get_one("symbols").copied().unwrap_or_default();
        write(matches, |workspace, caller, out| rutter_exchange::export_occurrences(workspace, most, caller, out))
    },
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
    write(matches, |workspace, caller, out| rutter_exchange::export(workspace, export, caller, out))
}

fn write(
    matches: &ArgMatches,
    rows: impl Fn(&Workspace, &dyn Caller, &mut dyn Write) -> Result<io::Result<()>>,
) -> Result<()> {
    with_workspace(matches, |workspace, terminal| {
        let mut out = terminal.output();
        rows(workspace, terminal, &mut out)?.and_then(|()| out.flush()).or_else(terminal::unless_closed)
    })
}
