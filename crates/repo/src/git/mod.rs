//! Where a repository keeps things, found by reading its files.

mod changes;
mod changesets;
mod history;
mod hunks;
mod log;
mod tracked;

use std::path::{Path, PathBuf};

pub use changes::{Changes, GitError, Old, Touched};
pub use changesets::Changeset;
pub use history::History;
pub use hunks::{Hunk, hunks};
pub use log::Commit;
pub(crate) use tracked::Tracked;

use crate::policy;
use crate::root::read_unconfined;

/// One worktree of a git repository. Its paths are canonical.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Git {
    work_dir: PathBuf,
    git_dir: PathBuf,
    common_dir: PathBuf,
}

/// The settings of git that decide what is ignored.
pub(crate) struct Config {
    pub(crate) excludes_file: Option<PathBuf>,
    pub(crate) ignore_case: bool,
    pub(crate) hash_len: usize,
    /// The files that these came from.
    pub(crate) sources: Vec<PathBuf>,
}

impl Git {
    pub(crate) fn around(folder: &Path) -> Option<Self> {
        policy::possible_roots(folder).find_map(Self::at)
    }

    /// The worktree whose top is `folder`, which is canonical.
    pub(crate) fn at(folder: &Path) -> Option<Self> {
        let entry = folder.join(".git");
        let git_dir = match entry.symlink_metadata().ok()?.is_dir() {
            true => entry,
            false if entry.is_dir() => dunce::canonicalize(entry).ok()?,
            false => follow(&entry, "gitdir: ")?,
        };
        let common_dir = follow(&git_dir.join("commondir"), "").unwrap_or_else(|| git_dir.clone());
        let is_repository = git_dir.join("HEAD").is_file() && common_dir.join("objects").is_dir();
        is_repository.then(|| Self { work_dir: folder.into(), git_dir, common_dir })
    }

    pub fn work_dir(&self) -> &Path {
        &self.work_dir
    }

    /// Holds this worktree's `HEAD` and `index`.
    pub fn git_dir(&self) -> &Path {
        &self.git_dir
    }

    /// Holds what all worktrees share.
    pub fn common_dir(&self) -> &Path {
        &self.common_dir
    }

    /// The top of each worktree that the repository names and that names the repository in turn.
    ///
    /// Either claim alone could have come with a download.
    pub(crate) fn worktrees(&self) -> Vec<PathBuf> {
        let records = self.common_dir.join("worktrees").read_dir().into_iter().flatten().flatten();
        let linked = records.filter_map(|record| follow(&record.path().join("gitdir"), ""));
        let all: Vec<Self> =
            linked.chain([self.common_dir.clone()]).filter_map(|entry| Self::at(entry.parent()?)).collect();
        if !all.contains(self) {
            return vec![self.work_dir.clone()];
        }
        all.into_iter().filter(|other| other.common_dir == self.common_dir).map(|other| other.work_dir).collect()
    }

    pub(crate) fn config(&self) -> Config {
        use git2::ConfigLevel::{Global, Local, System, Worktree, XDG};
        let home = std::env::home_dir();
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let xdg =
            variable("XDG_CONFIG_HOME").or_else(|| Some(home.as_ref()?.join(".config"))).map(|dir| dir.join("git"));
        let levels = [
            (System, git2::Config::find_system().ok()),
            (XDG, xdg.as_ref().map(|dir| dir.join("config"))),
            (Global, variable("GIT_CONFIG_GLOBAL").or_else(|| Some(home?.join(".gitconfig")))),
            (Local, Some(self.common_dir.join("config"))),
            (Worktree, Some(self.git_dir.join("config.worktree"))),
        ];
        let mut merged = git2::Config::new().ok();
        let mut sources = Vec::new();
        for (level, path) in levels {
            let (Some(path), Some(merged)) = (path, &mut merged) else { continue };
            if path.is_file() {
                // A file that does not parse stops git itself; the other levels still apply here.
                let _ = merged.add_file(&path, level, false);
            }
            sources.push(path);
        }
        let merged = merged.as_ref();
        let excludes_file = merged.and_then(|config| config.get_path("core.excludesfile").ok());
        let format = merged.and_then(|config| config.get_string("extensions.objectformat").ok());
        Config {
            excludes_file: excludes_file.map(|path| self.work_dir.join(path)).or_else(|| Some(xdg?.join("ignore"))),
            ignore_case: merged.is_some_and(|config| config.get_bool("core.ignorecase") == Ok(true)),
            hash_len: if format.as_deref() == Some("sha256") { 32 } else { 20 },
            sources,
        }
    }
}

/// The path that a one-line file holds after `prefix`, which is relative to the file.
fn follow(file: &Path, prefix: &str) -> Option<PathBuf> {
    // Every call asks this of files that are rarely there, and one system call is enough to learn that.
    let text = String::from_utf8(file.exists().then(|| read_unconfined(file, 8192))??).ok()?;
    dunce::canonicalize(file.parent()?.join(text.strip_prefix(prefix)?.trim_end_matches(['\r', '\n']))).ok()
}
