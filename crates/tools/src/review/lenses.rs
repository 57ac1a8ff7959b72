//! Which lenses there are, which depends on the settings.

use std::sync::Arc;

use rutter_review::Lens;
use rutter_workspace::settings::Settings;
use rutter_workspace::{Declaration, Error, Object, Result, Tool, Workspace};
use serde_json::json;

use super::Start;

/// The default first, and never none.
pub(super) fn lenses(settings: &Settings) -> Result<Vec<Lens>> {
    let Some(folder) = &settings.review.profiles else { return Ok(Lens::shipped()) };
    let problem = match Lens::in_folder(folder, |bytes| rutter_repo::decode(bytes).ok()) {
        Ok(lenses) if !lenses.is_empty() => return Ok(lenses),
        Ok(_) => "it has no *.md file".to_owned(),
        Err(error) => error.to_string(),
    };
    Err(Error::failed(format!(
        "no lenses can be read from {}: {problem}. Mend the folder, or unset RUTTER_REVIEW_PROFILES and \
         `review.profiles` to use the built-in ones",
        folder.display()
    )))
}

/// A tool's input schema, with the choices that depend on the settings.
pub fn input_schema(workspace: &Workspace, tool: &Declaration) -> Arc<Object> {
    let mut schema = tool.input_schema().clone();
    if tool.spec.name != Start::SPEC.name {
        return schema;
    }
    let projects = workspace.projects(None).unwrap_or_default();
    let settings = projects.first().map(|project| project.settings()).or(workspace.user_settings());
    if let Some(Ok(lenses)) = settings.map(lenses) {
        let profile = &mut Arc::make_mut(&mut schema)["properties"]["profile"];
        profile["enum"] = lenses.iter().map(|lens| json!(lens.id)).collect();
        profile["default"] = json!(lenses[0].id);
    }
    schema
}
