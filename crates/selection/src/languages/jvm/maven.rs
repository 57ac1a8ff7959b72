//! Maven, whose Surefire takes `Class#test`, and runs in the outermost project so that it builds the other modules.

use rutter_model::FileId;

use crate::languages::Located;
use crate::paths::relative;
use crate::runner::{Batch, Project, Runner, Words, words};

pub(super) static RUNNER: Runner = Runner { name: "maven", folder, commands };

fn folder<'a>(project: &Project<'a>, file: FileId) -> Option<&'a str> {
    let module = project.nearest(file, &["pom.xml", "build.gradle", "build.gradle.kts"])?;
    let outermost = project.folders(file).filter(|folder| project.says(folder, "pom.xml", "<modules>")).last();
    project.has(module, "pom.xml").then(|| outermost.filter(|it| it.len() < module.len()).unwrap_or(module))
}

fn commands(batch: &Batch<'_>) -> Vec<Words> {
    let project = &batch.project;
    let mut command = words(if project.has(batch.folder, "mvnw") { "./mvnw test" } else { "mvn test" }, []);
    let pattern = |test: Located<'_>| match test.method {
        Some(method) => format!("{}#{method}", test.class("$")),
        // With the classes nested in it.
        None => format!("{0},{0}$*", test.class("$")),
    };
    let tests: Vec<String> = batch.targets.iter().flat_map(|it| Located::all(project.view, it)).map(pattern).collect();
    if tests.is_empty() {
        return vec![command];
    }
    let modules = batch.targets.iter().filter_map(|target| project.nearest(target.file, &["pom.xml"]));
    let mut modules: Vec<String> = modules.map(|module| format!("./{}", relative(module, batch.folder))).collect();
    modules.sort_unstable();
    modules.dedup();
    if modules != ["./"] {
        command.extend([
            "-pl".into(),
            modules.join(","),
            "-am".into(),
            "-Dsurefire.failIfNoSpecifiedTests=false".into(),
        ]);
    }
    command.push(format!("-Dtest={}", tests.join(",")));
    vec![command]
}
