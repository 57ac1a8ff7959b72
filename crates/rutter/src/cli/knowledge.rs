//! `rutter knowledge export`.

use std::path::PathBuf;

use clap::{Arg, value_parser};

use super::{Builtin, root_flag, switch, with_workspace};

pub(super) const EXPORT: Builtin = Builtin {
    name: "knowledge export",
    define: |command| {
        command.about("Write the recorded decisions as MADR files").args([
            Arg::new("DIR").required(true).value_parser(value_parser!(PathBuf)).help("The folder to write them in"),
            switch("force", "Replace files that exist"),
            root_flag(),
        ])
    },
    run: |matches| {
        let folder = matches.get_one::<PathBuf>("DIR").expect("it is required");
        with_workspace(matches, |workspace, terminal| {
            terminal.print(&rutter_tools::export_decisions(workspace, folder, matches.get_flag("force"), terminal)?)
        })
    },
};
