//! Installing the local embedding model, which is the only download that Rutter ever makes.

use std::path::Path;

use rutter_workspace::settings::variable;
use rutter_workspace::{Call, Caller, Error, Progress, Result, Workspace};

const HUB: &str = "https://huggingface.co";

/// Puts the model in the user's cache, from a folder or else from the hub, and says where.
pub fn install_model(from: Option<&Path>, caller: &dyn Caller) -> Result<String> {
    let cache = rutter_repo::user_cache_dir().ok_or_else(|| Error::failed("there is no cache folder; set HOME"))?;
    let folder = rutter_embed::model_folder(&cache);
    let mut progress =
        |done| caller.progress(Progress { stage: "downloading", done, total: rutter_embed::DOWNLOAD_BYTES });
    match from {
        Some(from) => rutter_embed::copy_model(from, &folder)?,
        None => {
            rutter_embed::download_model(variable("HF_ENDPOINT").as_deref().unwrap_or(HUB), &folder, &mut progress)?
        }
    }
    Ok(format!("{} is installed in {}", rutter_embed::MODEL_NAME, folder.display()))
}

/// Whether the first root's settings choose the local model, and it is not installed.
pub fn lacks_model(workspace: &Workspace) -> bool {
    let embedder =
        workspace.projects(None).ok().and_then(|projects| crate::embedder(&Call::new(workspace, &projects[0], &())));
    embedder.is_some_and(|embedder| !embedder.is_available())
}
