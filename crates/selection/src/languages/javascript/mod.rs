//! JavaScript and TypeScript: calls of `it` and `test`, in files that are named for tests.

mod jest;
mod mocha;
mod node;
mod playwright;
mod vitest;

use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, Expr, FileId, Role};

use super::{ANY, Habits};
use crate::paths::stem;
use crate::runner::{Batch, Project, Target, Words, any_of, words};

pub(super) static HABITS: Habits = Habits {
    is_test,
    holds_tests,
    runners: &[&playwright::RUNNER, &node::RUNNER, &vitest::RUNNER, &jest::RUNNER, &mocha::RUNNER],
    settings: &[
        "package.json",
        "package-lock.json",
        "pnpm-lock.yaml",
        "yarn.lock",
        "tsconfig*.json",
        "babel.config.*",
        ".babelrc",
        "jest.*",
        "vite.config.*",
        "vitest.*",
        "setupTests.*",
        ".mocharc*",
        "playwright.config.*",
    ],
    reflection: &[("eval", 0)],
    has_members_by_index: true,
    loaders: &["require", "glob", "readdirSync", "readdir"],
    spawners: &["spawn", "spawnSync", "execSync", "execFile", "execFileSync", "execa", "fork"],
    ..ANY
};

/// What lies in a test is marked too.
fn is_test(view: &View, symbol: DefRef) -> bool {
    let (facts, def) = (view.facts(symbol.file), view.def(symbol));
    let is_marked = |id| facts.def(id).flags.contains(DefFlags::TEST);
    is_marked(symbol.def) && !def.parent.get().is_some_and(is_marked)
}

fn holds_tests(view: &View, file: FileId) -> bool {
    let facts = view.facts(file);
    let declares =
        |it: rutter_model::Ref| it.role() == Role::Call && matches!(facts.str(it.name), "describe" | "it" | "test");
    [".test", ".spec", "-spec"].iter().any(|end| stem(view.path(file)).ends_with(end))
        || facts.refs().iter().any(declares) && view.reference_count(super::whole(file)) == 0
}

fn imports(view: &View, file: FileId, module: &str) -> bool {
    let facts = view.facts(file);
    facts.exprs().any(|expr| matches!(expr, Expr::Module { specifier, .. } if facts.str(specifier) == module))
}

/// The nearest folder that has the settings of a runner, or a package that depends on it.
fn home<'a>(project: &Project<'a>, file: FileId, runner: &str) -> Option<&'a str> {
    const EXTENSIONS: [&str; 7] = ["ts", "js", "mts", "mjs", "cts", "cjs", "json"];
    project.folders(file).find(|folder| {
        EXTENSIONS.iter().any(|extension| project.has(folder, &format!("{runner}.config.{extension}")))
            || project.says(folder, "package.json", &format!("\"{runner}"))
    })
}

fn package<'a>(project: &Project<'a>, file: FileId) -> &'a str {
    project.nearest(file, &["package.json"]).unwrap_or_default()
}

/// One command for the files of which some tests are chosen, which `option` selects by the ends of their full titles,
/// and one for the whole files.
fn by_titles(batch: &Batch<'_>, start: &str, option: &str) -> Vec<Words> {
    let view = batch.project.view;
    // A title is kept as it is written, and not as the runner will read its escapes.
    let is_plain = |test: &DefRef| !view.name(*test).contains('\\') && view.def(*test).kind().is_callable();
    let (titled, whole): (Vec<&Target<'_>>, Vec<_>) =
        batch.targets.iter().partition(|target| !target.tests.is_empty() && target.tests.iter().all(is_plain));
    let mut commands = Vec::new();
    if !titled.is_empty() {
        let titles = any_of(titled.iter().flat_map(|target| &target.tests).map(|&test| view.name(test)));
        let filter = format!("{option}=(^| ){titles}$");
        commands.push(words(start, [filter].into_iter().chain(titled.iter().map(|target| target.argument()))));
    }
    if !whole.is_empty() || titled.is_empty() {
        commands.push(words(start, whole.iter().map(|target| target.argument())));
    }
    commands
}
