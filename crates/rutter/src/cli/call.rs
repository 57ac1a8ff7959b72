//! `rutter call`: any tool, with its arguments as JSON.

use std::io::{self, IsTerminal};

use clap::{Arg, ArgMatches};
use rutter_tools::{Error, Object, Result};

use super::{Builtin, call_tool, json_flag, root_flag};

pub(super) const COMMAND: Builtin = Builtin {
    name: "call",
    define: |command| {
        let names: Vec<&str> = rutter_tools::declarations().iter().map(|tool| tool.spec.name).collect();
        command
            .about("Call any tool, as an agent would")
            .arg(Arg::new("TOOL").required(true).help(format!("One of {}", names.join(", "))))
            .arg(Arg::new("JSON").help("The arguments as a JSON object [default: standard input]"))
            .args([root_flag(), json_flag()])
    },
    run,
};

fn run(matches: &ArgMatches) -> Result<()> {
    let json = match matches.get_one::<String>("JSON").map(String::as_str) {
        None if io::stdin().is_terminal() => String::new(),
        None | Some("-") => io::read_to_string(io::stdin())?,
        Some(json) => json.into(),
    };
    let arguments = match json.trim_start_matches('\u{feff}').trim() {
        "" => Object::new(),
        json => serde_json::from_str(json).map_err(|error| {
            Error::usage(format!("the arguments must be a JSON object, such as '{{\"query\": \"login\"}}': {error}"))
        })?,
    };
    call_tool(matches, matches.get_one::<String>("TOOL").map_or("", String::as_str), arguments)
}
