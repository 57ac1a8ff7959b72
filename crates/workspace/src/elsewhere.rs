//! The files that a view has from other roots or through links: how a call reads them, and how an answer names them.

use rutter_graph::View;
use rutter_index::Links;
use rutter_model::FileId;
use rutter_model::roots::{JoinedRoot, top_of, within_root};
use rutter_repo::{RepoPath, Root};
use serde_json::Value;

use crate::Call;

impl Call<'_> {
    /// Gives `read` the same call on the root that holds a file, and the file's path there. So that root confines it.
    pub(crate) fn in_root_of<T>(
        &self,
        view: &View,
        file: FileId,
        read: impl FnOnce(&Call<'_>, RepoPath) -> Option<T>,
    ) -> Option<T> {
        let whole = view.path(file);
        let path = RepoPath::new(within_root(whole)).ok()?;
        if top_of(whole).is_empty() {
            return read(self, path);
        }
        let place = &view.roots().holder(whole)?.place;
        let project = self.workspace().open_projects().into_iter().find(|project| project.name() == *place)?;
        read(&self.on(&project), path)
    }

    /// The view's path for a typed one that leads to something indexed through a link, or from one root to another.
    pub fn followed(&self, view: &View, typed: &str) -> Option<String> {
        let links = Links::of(view);
        // A pasted log asks this of thousands of words.
        if links.are_none() && !view.roots().are_several() && !self.is_one_of_several && !typed.starts_with("../") {
            return None;
        }
        let path = match self.project().root().relative(typed) {
            Ok(path) if let Some(real) = links.follow(path.as_str()) => real,
            // It may lead here through another root's link.
            Ok(path) if self.is_one_of_several && view.file(path.as_str()).is_none() => {
                self.as_another_root_names_it(typed)?
            }
            Ok(_) => return None,
            Err(_) => {
                let path = view.roots().locate(typed).or_else(|| self.as_another_root_names_it(typed))?;
                links.follow(&path).unwrap_or(path)
            }
        };
        let is_folder = || path.is_empty() || view.files_with_prefix(&format!("{path}/")).next().is_some();
        (view.file(&path).is_some() || is_folder()).then_some(path)
    }

    fn as_another_root_names_it(&self, typed: &str) -> Option<String> {
        let root = self.project().root();
        let from = |other: &Root| {
            // A plain path into a root that lies within is not meant for that one, since the outer answers.
            let place = other.destination(&RepoPath::root(), typed).filter(|it| !it.starts_with(other.path()))?;
            Some(root.relative(place.to_str()?).ok()?.as_str().to_owned())
        };
        let open = self.workspace().open_projects();
        let mut others = open.iter().map(|other| &**other.root()).filter(|other| other.path() != root.path());
        others.find_map(from)
    }
}

/// Without the mark that ends a root's folder in a view's paths.
pub(crate) fn plain_paths(text: String, joined: &[JoinedRoot]) -> String {
    let marked = joined.iter().filter(|root| root.top != root.way());
    marked.fold(text, |text, root| text.replace(&format!("{}/", root.top), &format!("{}/", root.way())))
}

/// Gives each row that lies in another root that `root`, and its path there. `joined` has each answering root's others.
pub(crate) fn assign_rows(value: &mut Value, root: &str, joined: &[(String, Vec<JoinedRoot>)]) {
    let others =
        |root: &str| joined.iter().find(|(own, _)| own == root).map_or(&[][..], |(_, others)| others.as_slice());
    match value {
        Value::String(text) => *text = plain_paths(std::mem::take(text), others(root)),
        Value::Array(items) => items.iter_mut().for_each(|item| assign_rows(item, root, joined)),
        Value::Object(fields) => {
            let root = fields.get("root").and_then(Value::as_str).unwrap_or(root).to_owned();
            for key in ["file", "cwd"] {
                let Some(path) = fields.get(key).and_then(Value::as_str) else { continue };
                if let Some(other) = others(&root).iter().find(|other| other.top == top_of(path)) {
                    let inner = Some(within_root(path)).filter(|it| !it.is_empty()).unwrap_or(".").to_owned();
                    fields.extend([(key.into(), inner.into()), ("root".into(), other.place.as_str().into())]);
                }
            }
            fields.values_mut().for_each(|field| assign_rows(field, &root, joined));
        }
        _ => {}
    }
}
