//! `rutter call`: any tool, with its arguments as JSON.

use std::io::{self, IsTerminal, Read};

use clap::{Arg, ArgMatches};
use rutter_workspace::Result;

use super::{Builtin, call_tool, json_flag, root_flag};

pub(super) const COMMAND: Builtin = Builtin {
    name: "call",
    define: |command| {
        let names: Vec<&str> = rutter_tools::registry().tools.iter().map(|tool| tool.spec.name).collect();
        command
            .about("Call any tool, as an agent would")
            .arg(Arg::new("TOOL").required(true).help(format!("One of {}", names.join(", "))))
            .arg(Arg::new("JSON").help("The arguments as a JSON object [default: standard input]"))
            .args([root_flag(), json_flag()])
    },
    run,
};

fn run(matches: &ArgMatches) -> Result<()> {
    let mut json = Vec::new();
    match matches.get_one::<String>("JSON").map(String::as_str) {
        None if io::stdin().is_terminal() => {}
        None | Some("-") => _ = io::stdin().read_to_end(&mut json)?,
        Some(given) => json = given.into(),
    }
    let arguments = crate::arguments::parse(json)?;
    call_tool(matches, matches.get_one::<String>("TOOL").map_or("", String::as_str), arguments)
}
