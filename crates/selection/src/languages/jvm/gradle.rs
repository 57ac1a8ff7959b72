//! Gradle, which takes a module's task and `--tests Class.test`.

use crate::languages::Located;
use crate::paths::relative;
use crate::runner::{Batch, Runner, Target, Words, words};

const BUILDS: &[&str] = &["build.gradle", "build.gradle.kts"];

pub(super) static RUNNER: Runner = Runner {
    name: "gradle",
    folder: |project, file| {
        project.nearest(file, &["settings.gradle", "settings.gradle.kts"]).or_else(|| project.nearest(file, BUILDS))
    },
    commands,
};

fn commands(batch: &Batch<'_>) -> Vec<Words> {
    let mut command = words(if batch.project.has(batch.folder, "gradlew") { "./gradlew" } else { "gradle" }, []);
    if batch.targets.is_empty() {
        command.push("test".into());
    }
    let mut targets: Vec<((String, bool), &Target<'_>)> =
        batch.targets.iter().map(|it| (task(batch, it), it)).collect();
    targets.sort_by(|a, b| a.0.cmp(&b.0));
    for same in targets.chunk_by(|a, b| a.0 == b.0) {
        let (task, takes_filters) = &same[0].0;
        command.push(task.clone());
        for test in same.iter().filter(|_| *takes_filters).flat_map(|it| Located::all(batch.project.view, it.1)) {
            let method = test.method.map(|method| format!(".{method}")).unwrap_or_default();
            command.extend(["--tests".into(), test.class("$") + &method]);
        }
    }
    vec![command]
}

/// The task that runs a file's source set, and whether it takes `--tests`.
fn task(batch: &Batch<'_>, target: &Target<'_>) -> (String, bool) {
    let project = &batch.project;
    let module =
        project.nearest(target.file, BUILDS).filter(|it| it.len() >= batch.folder.len()).unwrap_or(batch.folder);
    let set = relative(project.view.path(target.file), module).strip_prefix("src/").and_then(|it| it.split('/').next());
    let is_android = BUILDS.iter().any(|name| project.says(module, name, "android {"));
    let (task, takes_filters) = match set.unwrap_or("test") {
        "androidTest" => ("connectedAndroidTest", false),
        "commonTest" => ("allTests", false),
        // There `test` only stands for the task of each variant.
        _ if is_android => ("test", false),
        set if set.ends_with("Test") => (set, true),
        _ => ("test", true),
    };
    let path = relative(module, batch.folder).split('/').filter(|part| !part.is_empty()).chain([task]);
    (path.flat_map(|part| [":", part]).collect(), takes_filters)
}
