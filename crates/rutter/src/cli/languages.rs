//! `rutter languages`.

use clap::ArgMatches;
use rutter_syntax::{Language, languages};
use rutter_workspace::Result;
use serde_json::{Value, json};

use super::{Builtin, Terminal, json_flag};

pub(super) const COMMAND: Builtin = Builtin {
    name: "languages",
    define: |command| command.about("List the languages, and how deeply each is understood").arg(json_flag()),
    run,
};

fn run(matches: &ArgMatches) -> Result<()> {
    let text = if matches.get_flag("json") {
        let row = |it: &&Language| json!({"name": it.name, "extensions": it.extensions, "level": it.level.as_str()});
        languages().iter().map(row).collect::<Value>().to_string()
    } else {
        let row = |it: &&Language| format!("{:12}{:9}{}", it.name, it.level.as_str(), it.extensions.join(" "));
        languages().iter().map(row).collect::<Vec<_>>().join("\n")
    };
    Terminal::open().print(&text)
}
