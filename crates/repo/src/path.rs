//! A path that cannot leave its root.

use std::borrow::Borrow;
use std::fmt;
use std::path::Path;

/// As on Linux. Few programs can open a longer path on any system.
const LONGEST: usize = 4096;

/// A path relative to a root, with `/` between its parts and no `.` or `..`. The empty path is the root.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RepoPath(Box<str>);

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PathError {
    #[error("{0:?} lies outside the root; give a path inside it, or name another root")]
    Outside(String),
    #[error("{0:?} is not a valid path")]
    Invalid(String),
    #[error("{0:?} is another name of a file or folder; give the one that its folder lists")]
    Alias(String),
    #[error("a path may have {LONGEST} bytes, and this one has {0}")]
    TooLong(usize),
}

impl RepoPath {
    pub fn root() -> Self {
        Self::default()
    }

    /// Normalises a relative path. For one that a user typed, see [`Root::relative`](crate::Root::relative).
    pub fn new(path: &str) -> Result<Self, PathError> {
        Self::check_length(path)?;
        if path.contains('\0') || cfg!(windows) && path.contains(['\\', ':']) {
            return Err(PathError::Invalid(path.into()));
        }
        if path.starts_with('/') {
            return Err(PathError::Outside(path.into()));
        }
        let mut parts = Vec::new();
        for part in path.split('/') {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop().ok_or_else(|| PathError::Outside(path.into()))?),
                _ => parts.push(part),
            }
        }
        Ok(Self(parts.join("/").into()))
    }

    pub(crate) fn check_length(path: &str) -> Result<(), PathError> {
        if path.len() > LONGEST { Err(PathError::TooLong(path.len())) } else { Ok(()) }
    }

    /// For names that the file system itself listed.
    pub(crate) fn trusted(path: &str) -> Self {
        Self(path.into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    /// The last part.
    pub fn name(&self) -> &str {
        self.0.rsplit_once('/').map_or(&self.0, |(_, name)| name)
    }

    pub fn parent(&self) -> Option<Self> {
        (!self.is_root()).then(|| Self::trusted(self.0.rsplit_once('/').map_or("", |(parent, _)| parent)))
    }

    pub fn join(&self, relative: &str) -> Result<Self, PathError> {
        Self::new(&format!("./{}/{relative}", self.0))
    }

    /// Whether `path` is this path or lies under it.
    pub fn holds(&self, path: &str) -> bool {
        self.is_root() || path.strip_prefix(&*self.0).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }

    pub(crate) fn as_os(&self) -> &Path {
        Path::new(if self.is_root() { "." } else { &self.0 })
    }
}

impl Borrow<str> for RepoPath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl From<RepoPath> for Box<str> {
    fn from(path: RepoPath) -> Self {
        path.0
    }
}

impl fmt::Display for RepoPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_root() { "." } else { &self.0 })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_normalised_and_cannot_escape() {
        assert_eq!(RepoPath::new("./a//b/../c d/é.py/").unwrap().as_str(), "a/c d/é.py");
        assert!(RepoPath::new(".").unwrap().is_root());
        for outside in ["..", "a/../../b", "/etc"] {
            assert_eq!(RepoPath::new(outside), Err(PathError::Outside(outside.into())));
        }
    }

    #[test]
    fn a_folder_holds_whole_parts_only() {
        let src = RepoPath::new("src").unwrap();
        assert!(src.holds("src") && src.holds("src/a.rs") && !src.holds("src2/a.rs"));
    }
}
