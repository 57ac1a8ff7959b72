//! PHPUnit, which before version 10 takes one path, and a pattern of `Class::test`. Pest stands on it, and takes paths.

use crate::languages::Located;
use crate::paths::folders_above;
use crate::runner::{Batch, Runner, Target, Words, any_of, as_argument, words};

pub(super) static RUNNER: Runner = Runner {
    name: "phpunit",
    folder: |project, file| {
        Some(project.nearest(file, &["phpunit.xml", "phpunit.xml.dist", "composer.json"]).unwrap_or_default())
    },
    commands,
};

fn commands(batch: &Batch<'_>) -> Vec<Words> {
    if batch.project.says(batch.folder, "composer.json", "pestphp/pest") {
        return vec![words("vendor/bin/pest", batch.targets.iter().map(Target::argument))];
    }
    let arguments = match batch.targets {
        [] => Vec::new(),
        [only] if only.tests.is_empty() => vec![only.argument()],
        [only] => vec!["--filter".into(), filter(batch), only.argument()],
        [first, ..] => {
            let holds_all = |folder: &&str| batch.targets.iter().all(|it| it.path.starts_with(&format!("{folder}/")));
            let folder = folders_above(first.path).find(holds_all).map(as_argument);
            ["--filter".into(), filter(batch)].into_iter().chain(folder).collect()
        }
    };
    vec![words("vendor/bin/phpunit", arguments)]
}

fn filter(batch: &Batch<'_>) -> String {
    let name = |test: Located<'_>| format!("{}::{}", test.classes.concat(), test.method.unwrap_or_default());
    let names: Vec<String> =
        batch.targets.iter().flat_map(|it| Located::all(batch.project.view, it)).map(name).collect();
    format!("/\\b{}\\b/", any_of(names.iter().map(String::as_str)))
}
