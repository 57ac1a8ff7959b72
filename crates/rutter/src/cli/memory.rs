//! `rutter memory export`, `import`, `adopt` and `purge`, and `rutter model install`.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::{Arg, ArgMatches, value_parser};
use rutter_workspace::{Error, Result};

use super::terminal::Terminal;
use super::{Builtin, root_flag, switch, with_workspace};

pub(super) const EXPORT: Builtin = Builtin {
    name: "memory export",
    define: |command| {
        command.about("Print the notes as JSON lines, to commit and merge").args([scope_flag(), root_flag()])
    },
    run: |matches| {
        with_workspace(matches, |workspace, terminal| {
            match rutter_tools::export_notes(workspace, is_of_user(matches), terminal)?.trim_end() {
                "" => Ok(()),
                lines => terminal.print(lines),
            }
        })
    },
};

pub(super) const IMPORT: Builtin = Builtin {
    name: "memory import",
    define: |command| {
        let file = Arg::new("FILE").required(true).value_parser(value_parser!(PathBuf));
        command.about("Merge notes from JSON lines").args([
            file.help("- for standard input"),
            scope_flag(),
            root_flag(),
        ])
    },
    run: |matches| {
        let bytes = read(matches.get_one::<PathBuf>("FILE").expect("it is required"))?;
        with_workspace(matches, |workspace, terminal| {
            terminal.print(&rutter_tools::import_notes(workspace, bytes, is_of_user(matches), terminal)?)
        })
    },
};

pub(super) const ADOPT: Builtin = Builtin {
    name: "memory adopt",
    define: |command| {
        let name = Arg::new("NAME").help("Whose notes to take [default: list the names]");
        command.about("Take over the notes of a project that moved or was deleted").args([name, root_flag()])
    },
    run: |matches| {
        let name = matches.get_one::<String>("NAME").map(String::as_str);
        with_workspace(matches, |workspace, terminal| {
            terminal.print(&rutter_tools::adopt_notes(workspace, name, terminal)?)
        })
    },
};

pub(super) const PURGE: Builtin = Builtin {
    name: "memory purge",
    define: |command| {
        command.about("Erase notes for good, from backups too").args([
            Arg::new("ID").num_args(1..).help("The notes to erase [default: those in the bin]"),
            switch("dry-run", "List them and erase nothing"),
            root_flag(),
        ])
    },
    run: |matches| {
        let ids: Vec<String> = matches.get_many("ID").into_iter().flatten().cloned().collect();
        with_workspace(matches, |workspace, terminal| {
            terminal.print(&rutter_tools::purge_notes(workspace, &ids, matches.get_flag("dry-run"), terminal)?)
        })
    },
};

pub(super) const INSTALL_MODEL: Builtin = Builtin {
    name: "model install",
    define: |command| {
        let from = Arg::new("from").long("from").value_name("DIR").value_parser(value_parser!(PathBuf));
        command
            .about("Download all-MiniLM-L6-v2 (23 MB), to search by meaning as well as by words")
            .arg(from.help("Take it from this folder and use no network"))
    },
    run: |matches| {
        let terminal = Terminal::open();
        terminal
            .print(&rutter_vectors::install_model(matches.get_one::<PathBuf>("from").map(PathBuf::as_path), &terminal)?)
    },
};

fn scope_flag() -> Arg {
    let flag = Arg::new("scope").long("scope").value_name("SCOPE").value_parser(["project", "user"]);
    flag.default_value("project").help("Whose notes")
}

fn is_of_user(matches: &ArgMatches) -> bool {
    matches.get_one::<String>("scope").is_some_and(|scope| scope == "user")
}

#[expect(clippy::disallowed_methods, reason = "the user names this file, which need lie in no root")]
fn read(path: &Path) -> Result<Vec<u8>> {
    let mut piped = Vec::new();
    let bytes = if path == "-" { io::stdin().read_to_end(&mut piped).map(|_| piped) } else { std::fs::read(path) };
    bytes.map_err(|error| Error::failed(format!("cannot read {}: {error}", path.display())))
}
