//! The command line. A tool's commands come from its declaration; the few that are no tool have a file each.

mod call;
mod derived;
mod evaluate;
mod examples;
mod export;
mod guard;
mod hook;
mod index;
mod init;
mod knowledge;
mod languages;
mod manual;
mod mcp;
mod memory;
mod review;
mod script;
mod serve;
mod snapshot;
mod terminal;
mod ui;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use rutter_workspace::{ErrorKind, Forms, Object, Options, Result, Workspace};
use terminal::Terminal;

/// A subcommand that no tool's declaration gives.
struct Builtin {
    /// One word, or a group and a word: `memory import`.
    name: &'static str,
    define: fn(Command) -> Command,
    run: fn(&ArgMatches) -> Result<()>,
}

const BUILTINS: &[Builtin] = &[
    // One row a command.
    init::COMMAND,
    index::COMMAND,
    export::CALLS,
    export::REFERENCES,
    export::OCCURRENCES,
    memory::EXPORT,
    memory::IMPORT,
    memory::ADOPT,
    memory::PURGE,
    memory::INSTALL_MODEL,
    knowledge::EXPORT,
    review::COMMAND,
    guard::ALLOW,
    guard::LOG,
    snapshot::EXPORT,
    snapshot::IMPORT,
    call::COMMAND,
    evaluate::COMMAND,
    languages::COMMAND,
    mcp::COMMAND,
    serve::COMMAND,
    ui::COMMAND,
    hook::COMMAND,
    manual::COMPLETIONS,
    manual::MAN,
];

const GROUPS: &[(&str, &str)] = &[
    ("export", "Write the graph's edges as JSON lines"),
    ("knowledge", "Ask of specs, decisions and feature hubs, and record decisions"),
    ("memory", "Store, find and manage notes"),
    ("model", "Manage the local embedding model"),
    ("snapshot", "Hand the index to another checkout"),
];

pub(crate) fn run() -> ExitCode {
    let mut command = definition();
    let matches = command.get_matches_mut();
    let (mut words, mut innermost) = (Vec::new(), &matches);
    while let Some((word, inner)) = innermost.subcommand() {
        words.push(word);
        innermost = inner;
    }
    let name = words.join(" ");
    let result = if std::env::args_os().len() == 1 && io::stdin().is_terminal() {
        command.print_help().or_else(terminal::unless_closed)
    } else if name.is_empty() {
        mcp::run_bare(&command, &matches)
    } else if let Some(builtin) = BUILTINS.iter().find(|builtin| builtin.name == name) {
        (builtin.run)(innermost)
    } else {
        derived::run(&name, innermost)
    };
    let Err(error) = result else { return ExitCode::SUCCESS };
    terminal::report(format_args!("error: {error}"));
    ExitCode::from(if matches!(error.kind(), ErrorKind::Usage | ErrorKind::Unknown) { 2 } else { 1 })
}

fn definition() -> Command {
    let top = Command::new("rutter").version(env!("CARGO_PKG_VERSION")).about(env!("CARGO_PKG_DESCRIPTION"));
    let top = mcp::with_arguments(top).args_conflicts_with_subcommands(true).max_term_width(120);
    let top = top.after_help(examples::OVERVIEW);
    let builtins =
        BUILTINS.iter().map(|builtin| (builtin.name, (builtin.define)(Command::new(last_word(builtin.name)))));
    let top = derived::commands().chain(builtins).fold(top, |top, (name, command)| match name.split_once(' ') {
        // A group that is a command too.
        None if top.find_subcommand(name).is_some() => top.mut_subcommand(name, |group| {
            command.subcommands(group.get_subcommands().cloned()).args_conflicts_with_subcommands(true)
        }),
        None => top.subcommand(command),
        Some((group, _)) if top.find_subcommand(group).is_some() => {
            top.mut_subcommand(group, |group| group.subcommand(command))
        }
        Some((group, _)) => {
            let about = GROUPS.iter().find(|(name, _)| *name == group).map_or("", |(_, about)| about);
            top.subcommand(
                Command::new(group)
                    .about(about)
                    .subcommand_required(true)
                    .arg_required_else_help(true)
                    .subcommand(command),
            )
        }
    });
    examples::add(top, "")
}

fn last_word(name: &'static str) -> &'static str {
    name.rsplit(' ').next().unwrap_or(name)
}

/// `--root`, which every command that works on a project takes.
fn root_flag() -> Arg {
    let help = "The project's folder [default: RUTTER_CODE_ROOT, else the project around the working directory]. Repeat it for several";
    Arg::new("root")
        .long("root")
        .value_name("PATH")
        .value_parser(value_parser!(PathBuf))
        .action(ArgAction::Append)
        .help(help)
}

/// The same, as a plain word.
fn root_argument() -> Arg {
    Arg::new("PATH").value_parser(value_parser!(PathBuf)).action(ArgAction::Append).help("The same as --root")
}

fn json_flag() -> Arg {
    switch("json", "Print the result as JSON")
}

fn switch(name: &'static str, help: &'static str) -> Arg {
    Arg::new(name).long(name).action(ArgAction::SetTrue).help(help)
}

fn roots(matches: &ArgMatches) -> Vec<PathBuf> {
    let given = |id| matches.try_get_many::<PathBuf>(id).ok().flatten().into_iter().flatten().cloned();
    given("PATH").chain(given("root")).collect()
}

/// Runs one command's work on the roots that it names, with a progress bar, and then closes them.
fn with_workspace<T>(matches: &ArgMatches, work: impl FnOnce(&Workspace, &Terminal) -> Result<T>) -> Result<T> {
    with_roots(roots(matches), work)
}

fn with_roots<T>(roots: Vec<PathBuf>, work: impl FnOnce(&Workspace, &Terminal) -> Result<T>) -> Result<T> {
    let terminal = Terminal::open();
    let workspace = Workspace::new(rutter_tools::registry(), Options { roots, ..Options::default() });
    let result = work(&workspace, &terminal);
    workspace.close();
    result
}

/// Calls a tool and prints its answer.
fn call_tool(matches: &ArgMatches, tool: &str, arguments: Object) -> Result<()> {
    with_workspace(matches, |workspace, terminal| {
        terminal.print_answer(workspace.call(tool, arguments, forms(matches), terminal)?, None)
    })
}

/// What `--json` asks for.
fn forms(matches: &ArgMatches) -> Forms {
    if matches.get_flag("json") { Forms::TextAndJson } else { Forms::Text }
}
