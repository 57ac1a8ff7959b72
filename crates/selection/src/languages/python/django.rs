//! Django's runner, which takes unittest's names. An application starts it by `manage.py`, and a library by a script.

use super::unittest::{has_label, labels};
use crate::paths::folder_of;
use crate::runner::{Batch, Runner, Words, words};

pub(super) static RUNNER: Runner = Runner {
    name: "django",
    folder: |project, file| {
        project.folders(file).find(|it| project.has(it, "manage.py") || project.says(it, "runtests.py", "django"))
    },
    commands,
};

fn commands(batch: &Batch<'_>) -> Vec<Words> {
    let is_application = batch.project.has(batch.folder, "manage.py");
    let labels = batch.targets.iter().flat_map(|target| match has_label(target) {
        true => labels(batch.project.view, target),
        false => vec![format!("./{}", folder_of(target.path))],
    });
    let labels: Vec<String> = labels.collect();
    if labels.is_empty() && !batch.targets.is_empty() {
        return Vec::new();
    }
    vec![words(if is_application { "python manage.py test" } else { "python runtests.py" }, labels)]
}
