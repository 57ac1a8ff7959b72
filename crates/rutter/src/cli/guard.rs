//! `rutter allow` and `rutter log`.

use std::path::PathBuf;

use clap::{Arg, value_parser};

use super::terminal::Terminal;
use super::{Builtin, root_flag, switch, with_workspace};

pub(super) const ALLOW: Builtin = Builtin {
    name: "allow",
    define: |command| {
        let path =
            Arg::new("PATH").value_parser(value_parser!(PathBuf)).required_unless_present_any(["list", "libraries"]);
        command
            .about("Let calls name a folder as their root, approve a project's rutter.toml, or read package caches")
            .args([
                path.help("A folder, or a project's rutter.toml"),
                switch("libraries", "Read installed libraries outside the roots too, such as Cargo's and Go's")
                    .conflicts_with("PATH"),
                switch("list", "Show what is allowed").conflicts_with_all(["PATH", "libraries", "revoke"]),
                switch("revoke", "Take it back"),
            ])
    },
    run: |matches| {
        Terminal::open().print(&match matches.get_one::<PathBuf>("PATH") {
            Some(path) if matches.get_flag("revoke") => rutter_workspace::guard::revoke(path)?,
            Some(path) => rutter_workspace::guard::allow(path)?,
            None if matches.get_flag("libraries") => {
                rutter_workspace::guard::allow_libraries(!matches.get_flag("revoke"))?
            }
            None => rutter_workspace::guard::allowed()?,
        })
    },
};

pub(super) const LOG: Builtin = Builtin {
    name: "log",
    define: |command| {
        let last = Arg::new("last").short('n').long("last").value_name("N").value_parser(value_parser!(usize));
        command.about("Show the audit log: which client called which tool, and what came of it").args([
            last.default_value("50").help("How many entries"),
            Arg::new("tool").long("tool").value_name("NAME").help("Only the calls of this tool"),
            switch("json", "Print the entries as JSON lines"),
            root_flag(),
        ])
    },
    run: |matches| {
        let last = *matches.get_one::<usize>("last").expect("it has a default");
        let (tool, as_json) = (matches.get_one::<String>("tool").map(String::as_str), matches.get_flag("json"));
        with_workspace(matches, |workspace, terminal| match workspace.audit_log(last, tool, as_json)? {
            lines if !lines.is_empty() => terminal.print(&lines.join("\n")),
            _ if as_json => Ok(()),
            _ => terminal.print("No such call is in the log."),
        })
    },
};
