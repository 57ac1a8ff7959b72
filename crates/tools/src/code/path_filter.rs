//! The `path` argument, which narrows an answer to a folder, a file or a glob.

use globset::{GlobBuilder, GlobSet};
use rutter_graph::View;
use rutter_repo::RepoPath;

use crate::frame::{Call, Error, Result};

pub(crate) enum PathFilter {
    Under(RepoPath),
    Glob(GlobSet),
}

impl PathFilter {
    /// Fails if no file matches, because an empty answer would read as a fact about the code.
    pub(crate) fn new(call: &Call<'_>, view: &View, typed: Option<&str>) -> Result<Self> {
        let Some(typed) = typed else { return Ok(Self::Under(RepoPath::root())) };
        let path = call.project().root().relative(typed.trim())?;
        // Tried first, since real names hold brackets too: `app/[id]`.
        if path.is_root() || view.files_with_prefix(path.as_str()).any(|file| path.holds(view.path(file))) {
            return Ok(Self::Under(path));
        }
        let is_glob = path.as_str().contains(['*', '?', '[', '{']);
        let filter = if is_glob { Self::glob(path.as_str())? } else { Self::Under(path.clone()) };
        if !view.is_complete() || view.files().any(|file| filter.matches(view.path(file))) {
            return Ok(filter);
        }
        Err(call.not_indexed(&path).unwrap_or_else(|| {
            Error::failed(format!("no indexed file matches path {typed:?}; give a folder or glob relative to the root"))
        }))
    }

    /// As in an ignore file, a pattern with no slash matches at any depth, and a folder stands for all in it.
    pub(crate) fn glob(pattern: &str) -> Result<Self> {
        let depth = if pattern.contains('/') { "" } else { "**/" };
        let built = GlobBuilder::new(&format!("{depth}{pattern}")).literal_separator(true).build();
        // Unlike a lone glob, a set reports a pattern that is too large to compile, and does not panic.
        let compiled = built.and_then(|glob| GlobSet::new([glob]));
        compiled
            .map(Self::Glob)
            .map_err(|error| Error::usage(format!("path {pattern:?} is not a glob: {}", error.kind())))
    }

    pub(crate) fn matches(&self, path: &str) -> bool {
        match self {
            Self::Under(folder) => folder.holds(path),
            Self::Glob(glob) => {
                glob.is_match(path) || path.match_indices('/').any(|(at, _)| glob.is_match(&path[..at]))
            }
        }
    }
}
