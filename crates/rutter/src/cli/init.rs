//! `rutter init`.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use clap::{Arg, ArgAction, ArgMatches, Command};
use rutter_repo::Root;
use rutter_workspace::{Error, Options, Result, Workspace, guard};

use super::terminal::{self, Terminal};
use super::{Builtin, root_flag, roots, switch};
use crate::init::hosts::{CLAUDE, HOSTS, Host};
use crate::init::{self, Change, Entry, Setup, probe, program};

pub(super) const COMMAND: Builtin = Builtin { name: "init", define, run };

const NOT_ON_PATH: &str = "The file is committed, so it starts `rutter` and holds no path of this machine. Put this \
    program on your PATH, or set it up with --scope user.";
const NOT_TO_COMMIT: &str =
    "It holds a path of this machine. To commit it, put this program on your PATH and run this again.";

fn define(command: Command) -> Command {
    let hosts = PossibleValuesParser::new(HOSTS.iter().map(|host| PossibleValue::new(host.name)));
    let scope = Arg::new("scope").long("scope").value_name("SCOPE").value_parser(["project", "user"]);
    command.about("Set Rutter up in a host, such as Claude Code or Cursor").args([
        Arg::new("HOST").num_args(1..).value_parser(hosts).help("Where to set it up [default: ask of those found]"),
        scope.default_value("project").help("For this project, or for all of yours"),
        switch("instructions", "Add a short block on when to use Rutter to the project's AGENTS.md or its like"),
        switch(
            "hooks",
            "Add Claude Code hooks: a briefing at the start, symbols beside a grep, and what an edit broke",
        ),
        Arg::new("command")
            .long("command")
            .value_name("PROGRAM")
            .help("What the host starts [default: `rutter` in a project's file, if that is on PATH; else this program's full path]"),
        switch("remove", "Take this project's entry and hooks out, and with --instructions its block"),
        switch("dry-run", "Show the changes and make none"),
        switch("yes", "Ask nothing: take every host that is found, and download no model").short('y'),
        root_flag()
            .action(ArgAction::Set)
            .help("The project's folder [default: the project around the working directory]"),
    ])
}

fn run(matches: &ArgMatches) -> Result<()> {
    let (remove, dry_run) = (matches.get_flag("remove"), matches.get_flag("dry-run"));
    let root = project(matches);
    let hosts = chosen_hosts(matches, &root)?;
    let has_claude = hosts.iter().any(|host| host.name == CLAUDE);
    if matches.get_flag("hooks") && !has_claude {
        return Err(Error::usage("--hooks is for Claude Code: run `rutter init claude --hooks`"));
    }
    let program = match matches.get_one::<String>("command") {
        Some(program) => program.clone(),
        None => program::lasting_path(dry_run || remove)?,
    };
    let for_user = matches.get_one::<String>("scope").is_some_and(|scope| scope == "user");
    let setup = Setup { root, for_user, remove, program, is_program_named: matches.contains_id("command") };
    let mut report = Report { terminal: Terminal::open(), dry_run, remove, done: Vec::new(), failures: 0 };
    let mut ready: Vec<(&Host, Entry)> = Vec::new();
    for &host in &hosts {
        let (change, entry) = match setup.entry(host) {
            Ok((change, entry)) => (Ok(change), entry),
            Err(error) => (Err(error), Entry::Removed),
        };
        if !report.apply_change("the server", change)? {
            continue;
        }
        if let Entry::Kept(launch) = &entry {
            let program = rutter_workspace::text::sanitize(&launch.program);
            report
                .terminal
                .print(&format!("Its command, `{program}`, was kept and not tried; --command replaces it."))?;
        }
        match &entry {
            Entry::Shared => report.terminal.print(NOT_ON_PATH)?,
            Entry::Written(launch) if host.project_file.is_some() && !for_user && launch.is_one_machines() => {
                report.terminal.print(NOT_TO_COMMIT)?;
            }
            _ => {}
        }
        ready.extend((!remove).then_some((host, entry)));
        if matches.get_flag("instructions") {
            report.apply_change("the instructions", setup.instructions(host))?;
        }
        if host.name == CLAUDE && (remove || matches.get_flag("hooks")) {
            report.apply_change("the hooks", setup.hooks())?;
        }
    }
    if !dry_run && !ready.is_empty() {
        finish(matches, &setup, &ready, &report.terminal)?;
    }
    match report.failures {
        0 => Ok(()),
        _ => Err(Error::failed("not every change was made; mend what is named above, and run this again")),
    }
}

/// The folder that is named, or else the project around the working directory.
fn project(matches: &ArgMatches) -> Result<PathBuf> {
    let root = match roots(matches).first() {
        Some(named) => Root::open(named),
        None => Root::around(&std::env::current_dir()?),
    };
    let no_project = |error| Error::failed(format!("no project to set up: {error}. Name its folder with --root"));
    Ok(dunce::canonicalize(root.map_err(no_project)?.path())?)
}

fn chosen_hosts(matches: &ArgMatches, root: &Result<PathBuf>) -> Result<Vec<&'static Host>> {
    if let Some(named) = matches.get_many::<String>("HOST") {
        return Ok(named.filter_map(|name| HOSTS.iter().find(|host| host.name == name)).collect());
    }
    let home = init::home()?;
    let found: Vec<&Host> = HOSTS.iter().filter(|host| host.is_present(&home, root.as_deref().ok())).collect();
    if found.is_empty() {
        let names: Vec<&str> = HOSTS.iter().map(|host| host.name).collect();
        return Err(Error::usage(format!("no host was found; name one of {}", names.join(", "))));
    }
    if matches.get_flag("yes") || matches.get_flag("dry-run") {
        return Ok(found);
    }
    if !can_ask() {
        let names: Vec<&str> = found.iter().map(|host| host.name).collect();
        return Err(Error::usage(format!("found {}; name those that you want, or give --yes", names.join(", "))));
    }
    let verb = if matches.get_flag("remove") { "Remove Rutter from" } else { "Set Rutter up in" };
    Ok(found.into_iter().filter(|host| confirm(&format!("{verb} {}?", host.title))).collect())
}

/// Offers the model and the package caches, tries each distinct command, and says what is left to do.
fn finish(matches: &ArgMatches, setup: &Setup, ready: &[(&Host, Entry)], terminal: &Terminal) -> Result<()> {
    let root = setup.root.as_deref().ok();
    let lacks_model = || {
        rutter_vectors::lacks_model(&Workspace::new(
            rutter_tools::registry(),
            Options { roots: root.map(Into::into).into_iter().collect(), ..Options::default() },
        ))
    };
    let may_offer = can_ask() && !matches.get_flag("yes") && lacks_model();
    if may_offer && confirm("Download a 23 MB model, to search by meaning as well as by words?") {
        match rutter_vectors::install_model(None, terminal) {
            Ok(installed) => terminal.print(&installed)?,
            Err(error) => terminal::report(format_args!("warning: {error}; `rutter model install` tries again")),
        }
    }
    if !guard::allows_libraries() {
        let question =
            "Read libraries' declarations from the package caches outside the project, such as Cargo's and Go's?";
        terminal.print(&match can_ask() && !matches.get_flag("yes") && confirm(question) {
            true => guard::allow_libraries(true)?,
            false => "To read the libraries in package caches outside the project too, run `rutter allow --libraries`."
                .into(),
        })?;
    }
    let mut tried = Vec::new();
    for (_, entry) in ready {
        if let Entry::Written(launch) = entry
            && !tried.contains(&launch)
        {
            terminal.print(&probe::check(launch, root)?)?;
            tried.push(launch);
        }
    }
    ready.iter().try_for_each(|(host, _)| terminal.print(&format!("Next, in {}: {}.", host.title, host.next)))
}

struct Report {
    terminal: Terminal,
    dry_run: bool,
    remove: bool,
    /// Several hosts may read one file.
    done: Vec<PathBuf>,
    failures: usize,
}

impl Report {
    /// Makes a change and tells of it. One that fails gives false, and spares the others.
    fn apply_change(&mut self, what: &str, change: Result<Change>) -> Result<bool> {
        match change.and_then(|change| self.apply(what, &change)) {
            Ok(Some(line)) => self.terminal.print(line.trim_end()).map(|()| true),
            Ok(None) => Ok(true),
            Err(error) => {
                terminal::report(format_args!("error: {error}"));
                self.failures += 1;
                Ok(false)
            }
        }
    }

    fn apply(&mut self, what: &str, change: &Change) -> Result<Option<String>> {
        if self.done.iter().any(|path| path == change.path()) {
            return Ok(None);
        }
        self.done.push(change.path().into());
        let path = change.path().display();
        Ok(Some(match (change.is_needed(), self.remove) {
            (false, true) => format!("{path}: nothing to remove"),
            (false, false) => format!("{path}: already has {what}"),
            (true, _) if self.dry_run => format!("{path} would change:\n{}", change.diff()),
            (true, true) => change.apply().map(|()| format!("{path}: removed {what}"))?,
            (true, false) => change.apply().map(|()| format!("{path}: wrote {what}"))?,
        }))
    }
}

fn can_ask() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Enter is yes, and the end of input no.
fn confirm(question: &str) -> bool {
    let _ = write!(io::stderr(), "{question} [Y/n] ");
    let answer = io::stdin().lines().next().and_then(|line| line.ok());
    answer.is_some_and(|answer| ["", "y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
