//! Looking into a folder that no walk enters, such as one of installed packages.

use crate::{Reason, RepoPath, Root};

impl Root {
    /// The names in a folder, each with whether it is a folder. A link counts as what it leads to, if that may be read.
    pub fn list(&self, folder: &RepoPath) -> Vec<(String, bool)> {
        let entries = self.dir.read_dir(folder.as_os()).into_iter().flatten().flatten();
        let described = entries.filter_map(|entry| {
            let (name, kind) = (entry.file_name().into_string().ok()?, entry.file_type().ok()?);
            if !kind.is_symlink() {
                return Some((name, kind.is_dir()));
            }
            let real = self.without_links(&folder.join(&name).ok()?).filter(|real| !real.holds_credentials())?;
            Some((name, self.is_folder(&real)))
        });
        described.collect()
    }

    /// For a file of which only parts are read, such as an archive.
    pub fn open_file(&self, path: &RepoPath) -> Result<std::fs::File, Reason> {
        Ok(crate::root::open_in(&self.dir, path.as_os())?.0.into_std())
    }

    /// Where a path really leads. None if that is nowhere, or outside the root.
    pub fn without_links(&self, path: &RepoPath) -> Option<RepoPath> {
        let real = dunce::canonicalize(self.absolute(path)).ok()?;
        let parts: Option<Vec<&str>> = real.strip_prefix(self.path()).ok()?.iter().map(|part| part.to_str()).collect();
        RepoPath::new(&parts?.join("/")).ok()
    }
}
