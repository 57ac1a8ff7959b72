//! Files in git's history, under whatever names they had.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_repo::{Commit, History, Root};

use crate::{Doc, Library};

/// How far back a document's commits are looked for.
pub(crate) const MOST_COMMITS: usize = 5000;

impl Library<'_> {
    /// The commits that changed a document's file, newest first.
    pub fn commits(&self, doc: Doc) -> Vec<Commit> {
        let (Some(past), Some(path)) = (Past::of(self.root), &self[doc].path) else { return Vec::new() };
        let paths = [past.path(path)];
        let log = past.history.log(&paths).take(MOST_COMMITS);
        log.filter(|(_, changed)| !changed.is_empty()).map(|(commit, _)| commit).collect()
    }
}

/// Git's history. Its paths are from the top of the worktree.
pub(crate) struct Past<'a> {
    pub(crate) history: History,
    root: &'a Root,
    /// The root's place in the worktree: empty, or ending in `/`.
    prefix: String,
    uncommitted: OnceCell<Vec<String>>,
}

/// What happened to one file, newest first. An age counts commits back from the head.
#[derive(Default)]
pub(crate) struct Trail {
    pub(crate) changes: Vec<(usize, Commit)>,
    /// Each name that it had, with the age up to which it had the next newer one.
    older_names: Vec<(usize, String)>,
}

impl Trail {
    /// The file's path in the commit of that age, given the one that it has at the head.
    pub(crate) fn path_at<'a>(&'a self, age: usize, at_head: &'a str) -> &'a str {
        self.older_names.iter().rfind(|(renamed, _)| *renamed < age).map_or(at_head, |(_, name)| name)
    }
}

impl<'a> Past<'a> {
    pub(crate) fn of(root: &'a Root) -> Option<Self> {
        let git = root.git()?;
        let inner = root.path().strip_prefix(git.work_dir()).ok()?;
        let prefix = inner.iter().map(|part| format!("{}/", part.display())).collect();
        Some(Self { history: git.history()?, root, prefix, uncommitted: OnceCell::new() })
    }

    /// For a path from the root.
    pub(crate) fn path(&self, path: &str) -> String {
        format!("{}{path}", self.prefix)
    }

    pub(crate) fn text(&self, commit: &str, path: &str) -> Option<String> {
        rutter_repo::decode(self.history.file_at(commit, path)?).ok()
    }

    /// The text on the disk.
    pub(crate) fn text_now(&self, path: &str) -> Option<String> {
        Some(self.root.read(&rutter_repo::RepoPath::new(path.strip_prefix(&self.prefix)?).ok()?).ok()?.text)
    }

    /// The files that may differ from the head's.
    pub(crate) fn uncommitted(&self) -> &[String] {
        self.uncommitted.get_or_init(|| {
            let files = self.root.changes(None).map(|changes| changes.files).unwrap_or_default();
            files.iter().filter(|file| !file.untracked).map(|file| self.path(file.path.as_str())).collect()
        })
    }

    /// The trail of each path of the head, back to the last commit of every one of `documents`.
    pub(crate) fn trails<'p>(
        &self,
        mut documents: FxHashSet<&'p str>,
        code: impl Iterator<Item = &'p str>,
    ) -> FxHashMap<&'p str, Trail> {
        let paths: Vec<&str> = code.chain(documents.iter().copied()).collect::<FxHashSet<_>>().into_iter().collect();
        let at_head: Vec<String> = paths.iter().map(|&path| path.to_owned()).collect();
        let mut named: FxHashMap<String, Vec<usize>> = at_head.iter().cloned().zip((0..).map(|it| vec![it])).collect();
        let mut trails: Vec<Trail> = paths.iter().map(|_| Trail::default()).collect();
        for (age, (mut commit, changed)) in self.history.log(&at_head).take(MOST_COMMITS).enumerate() {
            let renames = std::mem::take(&mut commit.renames).into_iter();
            let moved: Vec<_> = renames.filter_map(|(old, new)| Some((old, named.remove(&new)?))).collect();
            for (old, indices) in moved {
                indices.iter().for_each(|&index| trails[index].older_names.push((age, old.clone())));
                named.entry(old).or_default().extend(indices);
            }
            for index in changed {
                trails[index].changes.push((age, commit.clone()));
                documents.remove(paths[index]);
            }
            if documents.is_empty() {
                break;
            }
        }
        paths.into_iter().zip(trails).collect()
    }
}
