//! Ways that lead through a symbolic link, or into another root.

use rutter_model::roots::{LivePackage, below, top_of};

use super::Engine;
use crate::ty::File;
use crate::{keys, paths};

impl<'a> Engine<'a> {
    /// The file that a path leads to, though none has that path.
    pub(crate) fn file_through_links(&mut self, path: &str) -> Option<File<'a>> {
        let real = self.project.real_path(path)?;
        self.lookups.insert(keys::asked_path(&real));
        self.project.file(&real).map(|id| self.open(id))
    }

    /// The path under which the project knows a folder.
    pub(crate) fn real_folder(&self, folder: String) -> String {
        self.project.real_path(&folder).unwrap_or(folder)
    }

    /// As [`paths::join`], but it may lead into another root.
    pub(crate) fn join(&self, folder: &str, relative: &str) -> Option<String> {
        paths::join(folder, relative).or_else(|| {
            self.project.roots()?;
            self.project.real_path(&below(folder, relative.trim_start_matches('/')))
        })
    }

    /// The packages of other roots that code in `from` may import.
    pub(crate) fn live_packages(&self, from: File<'a>) -> impl Iterator<Item = &'a LivePackage> + use<'a> {
        let (project, path) = (self.project, from.path());
        project.roots().into_iter().flat_map(move |roots| {
            let is_seen = move |it: &&LivePackage| roots.sees(path, &it.user) && top_of(&it.folder) != top_of(path);
            roots.packages.iter().filter(is_seen)
        })
    }

    /// The folder of the package that the root of `from` takes from another under `name`.
    pub(crate) fn live_package(&self, from: File<'a>, name: &str) -> Option<&'a str> {
        let found = self.live_packages(from).find(|it| it.name == name && it.user == top_of(from.path()))?;
        Some(&found.folder)
    }
}
