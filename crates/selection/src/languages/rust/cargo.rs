//! `cargo test`, which takes a target and the paths of tests within it.

use rutter_graph::View;
use rutter_model::{DefRef, Expr, FileId};

use crate::languages::whole;
use crate::paths::relative;
use crate::runner::{Batch, Runner, Words, words};
use crate::suite::{decorators, nesting};

pub(super) static RUNNER: Runner =
    Runner { name: "cargo test", folder: |project, file| project.nearest(file, &["Cargo.toml"]), commands };

/// What is to run in one target.
struct Filters {
    option: String,
    /// An empty one selects everything.
    paths: Vec<String>,
    are_exact: bool,
}

fn commands(batch: &Batch<'_>) -> Vec<Words> {
    if batch.targets.is_empty() {
        return vec![words("cargo test", [])];
    }
    let view = batch.project.view;
    let mut all: Vec<Filters> = Vec::new();
    for target in batch.targets {
        let (root, module) = module_of(view, target.file);
        let path = |inner: Vec<&str>| [&module[..], &inner[..]].concat().join("::");
        let (option, paths) = match (target_option(batch, root), &target.tests[..]) {
            (None, _) => ("--all-targets".into(), vec![String::new()]),
            (Some(option), []) => (option, vec![path(vec![""])]),
            (Some(option), tests) => (option, tests.iter().map(|&test| path(nesting(view, test))).collect()),
        };
        // Any other attribute may make a module of cases out of the function.
        let is_single =
            |&test: &DefRef| view.def(test).kind().is_callable() && decorators(view, test).any(|name| name == "test");
        let are_exact = !target.tests.is_empty() && target.tests.iter().all(is_single);
        match all.iter_mut().find(|known| known.option == option) {
            Some(known) => {
                known.paths.extend(paths);
                known.are_exact &= are_exact;
            }
            None => all.push(Filters { option, paths, are_exact }),
        }
    }
    let command = |Filters { option, paths, are_exact }| {
        let filters = match paths.iter().any(String::is_empty) {
            true => Vec::new(),
            false => words(if are_exact { "-- --exact" } else { "--" }, paths),
        };
        words("cargo test", [option].into_iter().chain(filters))
    };
    all.into_iter().map(command).collect()
}

/// The root of a file's crate, and the path of the file's module there.
fn module_of(view: &View, mut file: FileId) -> (FileId, Vec<&str>) {
    let (mut path, mut seen) = (Vec::new(), vec![file]);
    let declares = |site: &rutter_graph::Site| {
        let facts = view.facts(site.file);
        matches!(facts.expr(view.reference(*site).expr), Expr::Module { specifier, .. }
            if facts.str(specifier).starts_with("./") || facts.str(specifier).starts_with('='))
    };
    while let Some(site) = view.references(whole(file)).into_iter().find(|it| declares(it) && !seen.contains(&it.file))
    {
        let reference = view.reference(site);
        let mut outer = nesting(view, DefRef { file: site.file, def: reference.within });
        outer.push(view.facts(site.file).str(reference.name));
        path.splice(..0, outer);
        file = site.file;
        seen.push(file);
    }
    (file, path)
}

/// None for a root that is not where Cargo looks by itself.
fn target_option(batch: &Batch<'_>, root: FileId) -> Option<String> {
    let path = Some(batch.project.view.path(root)).filter(|path| path.starts_with(batch.folder))?;
    let path = relative(path, batch.folder).strip_suffix(".rs")?;
    // A manifest that lists its targets may name them otherwise.
    let named = |kind: &str, name: &str| match batch.project.says(batch.folder, "Cargo.toml", &format!("[[{kind}]]")) {
        true => format!("--{kind}=*"),
        false => format!("--{kind}={name}"),
    };
    match path.split('/').collect::<Vec<_>>()[..] {
        ["src", "lib"] => Some("--lib".into()),
        ["src", "main"] => Some("--bins".into()),
        ["src", "bin", name] | ["src", "bin", name, "main"] => Some(named("bin", name)),
        ["tests", name] | ["tests", name, "main"] => Some(named("test", name)),
        ["examples", name] | ["examples", name, "main"] => Some(named("example", name)),
        _ => None,
    }
}
