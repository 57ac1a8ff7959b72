//! The allowed roots that are not served, and that a served one leads to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rutter_graph::View;
use rutter_repo::{Reason, RepoPath, Root};

use crate::{Call, Project, Workspace};

impl Workspace {
    /// The project that holds a place, as far as one of the `allowed` folders does.
    pub fn allowed_project_around(&self, place: &Path, allowed: &[PathBuf]) -> Option<Arc<Project>> {
        let allowed = allowed.iter().find(|allowed| place.starts_with(allowed))?;
        let around = Root::around(if place.is_dir() { place } else { place.parent()? }).ok()?;
        let root = if around.path().starts_with(allowed) { around.path() } else { allowed };
        self.projects(root.to_str()).ok()?.pop()
    }
}

impl Call<'_> {
    /// The symbolic links of this root that lead out of it, with where to.
    pub fn outward_links(&self, view: &View) -> Vec<(RepoPath, PathBuf)> {
        let (root, unfollowed) = (self.project().root(), Reason::Symlink.to_string());
        let files = (view.totals().skipped_files > 0).then(|| view.files()).into_iter().flatten();
        let links = files.filter(|&file| view.info(file).skip_reason() == Some(unfollowed.as_str()));
        let links = links.filter_map(|file| RepoPath::new(view.path(file)).ok());
        links.filter_map(|link| root.destination(&link, "").map(|place| (link, place))).collect()
    }

    /// The allowed projects that those lead into, other than `asked`.
    pub(crate) fn linked_projects(&self, asked: &[Arc<Project>]) -> Vec<Arc<Project>> {
        let allowed = self.workspace().other_allowed_roots();
        let links = (!allowed.is_empty()).then(|| self.read(|view| Ok(self.outward_links(view))).ok()).flatten();
        let mut found: Vec<Arc<Project>> = Vec::new();
        for (_, place) in links.into_iter().flatten() {
            if !asked.iter().chain(&found).any(|known| place.starts_with(known.root().path())) {
                found.extend(self.workspace().allowed_project_around(&place, &allowed));
            }
        }
        found
    }
}
