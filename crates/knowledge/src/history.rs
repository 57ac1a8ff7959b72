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
        let (Ok(history), Some(path)) = (self.root.history(), &self[doc].path) else { return Vec::new() };
        let log = history.log(std::slice::from_ref(path)).take(MOST_COMMITS);
        log.filter(|(_, changed)| !changed.is_empty()).map(|(commit, _)| commit).collect()
    }
}

/// A root's files, in each commit and on the disk.
pub(crate) struct FileVersions<'a> {
    pub(crate) history: History,
    root: &'a Root,
    uncommitted: OnceCell<Vec<String>>,
}

/// What happened to one file, newest first. An age counts commits back from the head.
#[derive(Default)]
pub(crate) struct FileLog {
    pub(crate) changes: Vec<(usize, Commit)>,
    /// Each name that it had, with the age up to which it had the next newer one.
    older_names: Vec<(usize, String)>,
}

impl FileLog {
    /// The file's path in the commit of that age, given the one that it has at the head.
    pub(crate) fn path_at<'a>(&'a self, age: usize, at_head: &'a str) -> &'a str {
        self.older_names.iter().rfind(|(renamed, _)| *renamed < age).map_or(at_head, |(_, name)| name)
    }
}

impl<'a> FileVersions<'a> {
    pub(crate) fn of(root: &'a Root) -> Option<Self> {
        Some(Self { history: root.history().ok()?, root, uncommitted: OnceCell::new() })
    }

    pub(crate) fn text(&self, commit: &str, path: &str) -> Option<String> {
        rutter_repo::decode(self.history.file_at(commit, path)?).ok()
    }

    /// The text on the disk.
    pub(crate) fn text_now(&self, path: &str) -> Option<String> {
        Some(self.root.read(&rutter_repo::RepoPath::new(path).ok()?).ok()?.text)
    }

    /// The files that may differ from the head's.
    pub(crate) fn uncommitted(&self) -> &[String] {
        self.uncommitted.get_or_init(|| {
            let files = self.root.changes(None).map(|changes| changes.files).unwrap_or_default();
            files.iter().filter(|file| !file.untracked).map(|file| file.path.to_string()).collect()
        })
    }

    /// The log of each path of the head, back to the last commit of every one of `documents`.
    pub(crate) fn file_logs<'p>(
        &self,
        mut documents: FxHashSet<&'p str>,
        code: impl Iterator<Item = &'p str>,
    ) -> FxHashMap<&'p str, FileLog> {
        let paths: Vec<&str> = code.chain(documents.iter().copied()).collect::<FxHashSet<_>>().into_iter().collect();
        let at_head: Vec<String> = paths.iter().map(|&path| path.to_owned()).collect();
        let mut named: FxHashMap<String, Vec<usize>> = at_head.iter().cloned().zip((0..).map(|it| vec![it])).collect();
        let mut file_logs: Vec<FileLog> = paths.iter().map(|_| FileLog::default()).collect();
        for (age, (mut commit, changed)) in self.history.log(&at_head).take(MOST_COMMITS).enumerate() {
            let renames = std::mem::take(&mut commit.renames).into_iter();
            let moved: Vec<_> = renames.filter_map(|(old, new)| Some((old, named.remove(&new)?))).collect();
            for (old, indices) in moved {
                indices.iter().for_each(|&index| file_logs[index].older_names.push((age, old.clone())));
                named.entry(old).or_default().extend(indices);
            }
            for index in changed {
                file_logs[index].changes.push((age, commit.clone()));
                documents.remove(paths[index]);
            }
            if documents.is_empty() {
                break;
            }
        }
        paths.into_iter().zip(file_logs).collect()
    }
}
