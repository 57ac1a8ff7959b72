//! `rutter index`: build, check or mend the index.

use std::path::{Component, PathBuf};

use clap::{Arg, ArgGroup, ArgMatches, Command, value_parser};
use rutter_repo::Root;
use rutter_workspace::{Object, Result};

use super::{Builtin, forms, json_flag, root_argument, root_flag, switch, with_roots};

pub(super) const COMMAND: Builtin = Builtin { name: "index", define, run };

fn define(command: Command) -> Command {
    let mode = Arg::new("mode").long("mode").value_name("MODE").value_parser(["full", "core"]).default_value("full");
    let scip = Arg::new("scip").long("scip").value_name("FILE").value_parser(value_parser!(PathBuf));
    let command = command.about("Build or refresh the index").args([
        root_argument().help("The same as --root, but `.` is the whole project around the working directory"),
        root_flag(),
        mode.help("With full, also embed the code, if a model is installed or a provider chosen"),
        scip.help("Lay a compiler's SCIP index over Rutter's").conflicts_with_all(["action", "json"]),
        switch("rebuild", "Parse every file again"),
        switch("validate", "Only check the stored index, and exit with 1 if it is damaged"),
        switch("repair", "Redo what is damaged, and validate"),
        json_flag(),
    ]);
    command.group(ArgGroup::new("action").args(["rebuild", "validate", "repair"]))
}

/// People type `index .` wherever they stand, and mean the index that their next command will read.
fn roots(matches: &ArgMatches) -> Vec<PathBuf> {
    let given = |id| matches.get_many::<PathBuf>(id).into_iter().flatten().cloned();
    let widen = |path: PathBuf| {
        let is_here = path.components().all(|part| matches!(part, Component::CurDir | Component::ParentDir));
        is_here.then(|| Root::around(&path).ok()).flatten().map_or(path, |root| root.path().into())
    };
    given("PATH").map(widen).chain(given("root")).collect()
}

fn run(matches: &ArgMatches) -> Result<()> {
    let mode = matches.get_one::<String>("mode").map_or("", String::as_str);
    let action = ["rebuild", "repair"].into_iter().find(|action| matches.get_flag(action)).unwrap_or("refresh");
    let (tool, arguments) = match matches.get_flag("validate") {
        true => ("index_status", vec![("view", "validate")]),
        false => ("index_update", vec![("action", action), ("mode", mode)]),
    };
    with_roots(roots(matches), |workspace, terminal| {
        if let Some(file) = matches.get_one::<PathBuf>("scip") {
            terminal.print(&rutter_exchange::import_scip(workspace, file, terminal)?)?;
        }
        // One root's failure does not spare the others their turn.
        let mut verdict = Ok(());
        for root in workspace.roots()? {
            let pairs = arguments.iter().copied().chain([("root", root.as_str())]);
            let arguments: Object = pairs.map(|(name, value)| (name.into(), value.into())).collect();
            verdict =
                verdict.and(terminal.print_answer(workspace.call(tool, arguments, forms(matches), terminal)?, None));
        }
        verdict
    })
}
