//! `rutter completions` and `rutter man`, both made from the definition of the command line.

use std::io::Write;
use std::path::PathBuf;

use clap::{Arg, ArgMatches, value_parser};
use clap_complete::Shell;
use rutter_tools::{Error, Result};

use super::terminal::{self, Terminal};
use super::{Builtin, definition};

pub(super) const COMPLETIONS: Builtin = Builtin {
    name: "completions",
    define: |command| {
        let shell = Arg::new("SHELL").required(true).value_parser(value_parser!(Shell)).help("The shell to write for");
        command.about("Print a script that completes commands and flags").arg(shell)
    },
    run: |matches| {
        // The generator panics if it cannot write, as on a closed pipe.
        let mut script = Vec::new();
        let shell = *matches.get_one::<Shell>("SHELL").expect("it is required");
        clap_complete::generate(shell, &mut definition(), "rutter", &mut script);
        print(&script)
    },
};

pub(super) const MAN: Builtin = Builtin {
    name: "man",
    define: |command| {
        let folder = Arg::new("DIR").value_parser(value_parser!(PathBuf));
        command.about("Print the man page").arg(folder.help("Write a page for each command in this folder instead"))
    },
    run: man,
};

fn man(matches: &ArgMatches) -> Result<()> {
    let Some(folder) = matches.get_one::<PathBuf>("DIR") else {
        let mut page = Vec::new();
        clap_mangen::Man::new(definition()).render(&mut page)?;
        return print(&page);
    };
    let written = std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(definition(), folder));
    written.map_err(|error| Error::failed(format!("cannot write in {}: {error}", folder.display())))
}

fn print(bytes: &[u8]) -> Result<()> {
    let terminal = Terminal::open();
    let mut output = terminal.output();
    output.write_all(bytes).and_then(|()| output.flush()).or_else(terminal::unless_closed)
}
