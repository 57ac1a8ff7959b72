//! `dotnet test`, which takes a project and a filter of full names.

use rutter_model::FileId;

use crate::languages::Located;
use crate::runner::{Batch, Project, Runner, Words, as_argument, words};

pub(super) static RUNNER: Runner = Runner { name: "dotnet test", folder, commands };

fn folder<'a>(project: &Project<'a>, file: FileId) -> Option<&'a str> {
    project.folders(file).find(|folder| project_in(project, folder).is_some())
}

fn project_in<'a>(project: &Project<'a>, folder: &'a str) -> Option<&'a str> {
    project.names_in(folder).find(|name| name.ends_with(".csproj"))
}

fn commands(batch: &Batch<'_>) -> Vec<Words> {
    // A case's full name may go on with its arguments, so it need only contain this.
    let condition = |test: Located<'_>| {
        format!("FullyQualifiedName~{}{}", test.class("+"), test.method.map(|it| format!(".{it}")).unwrap_or_default())
    };
    let tests = batch.targets.iter().flat_map(|target| Located::all(batch.project.view, target));
    let conditions: Vec<String> = tests.map(condition).collect();
    let filter = (!conditions.is_empty()).then(|| ["--filter".to_owned(), conditions.join("|")]);
    let project = project_in(&batch.project, batch.folder).map(as_argument);
    vec![words("dotnet test", project.into_iter().chain(filter.into_iter().flatten()))]
}
