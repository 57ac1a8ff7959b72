//! `rutter mcp`, and `rutter` with no command.

use std::time::Duration;

use clap::{Arg, ArgAction, ArgMatches, Command};
use rutter_workspace::{Error, Options, Result, Toolset};

use super::{Builtin, root_argument, root_flag, roots, switch};

/// Less than any host's time limit for a call.
pub(super) const INDEX_TIMEOUT: Duration = Duration::from_secs(20);

pub(super) const COMMAND: Builtin = Builtin {
    name: "mcp",
    define: |command| with_arguments(command).about("Serve MCP over standard input and output"),
    run,
};

pub(super) fn with_arguments(command: Command) -> Command {
    let names = |toolsets: &[Toolset]| toolsets.iter().map(|toolset| toolset.name()).collect::<Vec<_>>();
    let toolsets =
        Arg::new("toolsets").long("toolsets").value_name("NAMES").help("The toolsets to serve, with commas between");
    let toolsets = toolsets.value_delimiter(',').action(ArgAction::Append);
    command.args([
        root_argument(),
        root_flag(),
        toolsets.value_parser(names(Toolset::ALL)).default_values(names(Toolset::DEFAULT)),
        switch("read-only", "Neither list nor run the tools that write"),
        switch("structured", "Send JSON as well from the tools that quote source or notes"),
    ])
}

/// A mistyped command would otherwise be taken for a root, and wait in silence for a client.
pub(super) fn run_bare(command: &Command, matches: &ArgMatches) -> Result<()> {
    let roots = roots(matches);
    let word = roots.first().filter(|path| !path.exists()).and_then(|path| path.to_str());
    let Some(word) = word.filter(|word| word.chars().all(|c| c.is_alphanumeric() || "-_".contains(c))) else {
        return run(matches);
    };
    let likeness = |name: &&str| strsim::jaro_winkler(word, name);
    let nearest = command.get_subcommands().map(Command::get_name).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    Err(Error::usage(format!("no command or folder {word:?}; nearest command: {}", nearest.unwrap_or("help"))))
}

fn run(matches: &ArgMatches) -> Result<()> {
    Ok(crate::mcp::serve(options(matches), matches.get_flag("structured"))?)
}

pub(super) fn options(matches: &ArgMatches) -> Options {
    let named: Vec<&String> = matches.get_many("toolsets").into_iter().flatten().collect();
    Options {
        roots: roots(matches),
        toolsets: Toolset::ALL
            .iter()
            .copied()
            .filter(|toolset| named.iter().any(|name| *name == toolset.name()))
            .collect(),
        read_only: matches.get_flag("read-only"),
        watch: true,
        index_timeout: Some(INDEX_TIMEOUT),
        shared: false,
    }
}
