//! Where symbolic links lead. Nothing is read through one: whoever follows it reads the place itself, in its own root.

use std::path::PathBuf;

use crate::{RepoPath, Root};

impl Root {
    /// The place in this root that a link names, which may be another link, or missing.
    pub fn link_target(&self, link: &RepoPath) -> Option<RepoPath> {
        let (written, folder) = (self.dir.read_link_contents(link.as_os()).ok()?, link.parent()?);
        let inner = written.to_str().filter(|_| written.is_relative()).and_then(|it| folder.join(it).ok());
        inner.or_else(|| self.relative(self.absolute(&folder).join(written).to_str()?).ok())
    }

    /// The absolute path, with no link in it, of what `way` leads to from a folder. None if nothing is there.
    pub fn destination(&self, folder: &RepoPath, way: &str) -> Option<PathBuf> {
        dunce::canonicalize(self.absolute(folder).join(way)).ok()
    }

    /// The names in a folder, each with whether it is a link.
    pub fn entries(&self, folder: &RepoPath) -> Vec<(String, bool)> {
        let entries = self.dir.read_dir(folder.as_os()).into_iter().flatten().flatten();
        let described = |entry: cap_std::fs::DirEntry| {
            Some((entry.file_name().into_string().ok()?, entry.file_type().ok()?.is_symlink()))
        };
        let mut found: Vec<_> = entries.filter_map(described).collect();
        found.sort_unstable();
        found
    }
}
