//! `rutter completions` and `rutter man`, both made from the definition of the command line.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches, Command, value_parser};
use clap_complete::Shell;
use rutter_repo::Output;
use rutter_workspace::{Error, Result};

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
    let mut command = definition().disable_help_subcommand(true);
    command.build();
    std::fs::create_dir_all(folder).map_err(|error| cannot_write(folder, &error))?;
    write_pages(&command, folder)
}

fn write_pages(command: &Command, folder: &Path) -> Result<()> {
    let page = clap_mangen::Man::new(command.clone());
    let path = folder.join(page.get_filename());
    let is_page =
        |file: &File| io::read_to_string(file).is_ok_and(|text| text.lines().any(|it| it.starts_with(".TH ")));
    let written = Output::at(&path, "a man page", is_page).and_then(|output| output.write(|file| page.render(file)));
    written.map_err(|error| cannot_write(&path, &error))?;
    command.get_subcommands().filter(|inner| !inner.is_hide_set()).try_for_each(|inner| write_pages(inner, folder))
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::failed(format!("cannot write {}: {error}; name another folder", path.display()))
}

fn print(bytes: &[u8]) -> Result<()> {
    let terminal = Terminal::open();
    let mut output = terminal.output();
    output.write_all(bytes).and_then(|()| output.flush()).or_else(terminal::unless_closed)
}
