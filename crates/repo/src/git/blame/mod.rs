//! The commits behind a root's code: those that changed some lines, brought in a word, or say something.

mod align;
mod ancestry;
mod lines;
mod places;
mod word;

use gix::ObjectId;
use gix::bstr::ByteSlice;
use gix::revision::walk::{CommitTimeOrder, Sorting};

use super::blobs::read_blob;
use super::history::{head, resolve};
use super::trees::{Delta, differences_in, tree_of};
use super::{Commit, GitError, History};

pub use self::lines::FileRegion;
pub use self::places::TouchedPlace;

/// The commits that changed something, newest first.
#[derive(Debug, Default)]
pub struct Lineage {
    pub edits: Vec<Edit>,
    /// The working file differs from the head there.
    pub is_uncommitted: bool,
    /// The oldest edit brought it in. False where the commits or files before it were not fetched.
    pub is_whole: bool,
}

#[derive(Debug)]
pub struct Edit {
    pub commit: Commit,
    /// Lines, or for a word its occurrences.
    pub added: u32,
    pub removed: u32,
    /// The file that it was in before, if that was another.
    pub moved_from: Option<String>,
}

impl History {
    /// The commit that a branch, a tag or the start of a hash names.
    pub fn commit(&self, revision: &str) -> Option<Commit> {
        Some(Commit::of(&self.repository.find_commit(resolve(&self.repository, revision).ok()?).ok()?))
    }

    /// Gives the hash, subject and body of each commit behind the head, newest first, until `visit` says no.
    pub fn for_each_message(&self, mut visit: impl FnMut(&str, &str, &str) -> bool) -> Result<(), GitError> {
        let walk = self.repository.rev_walk(head(&self.repository));
        for found in walk.sorting(Sorting::ByCommitTime(CommitTimeOrder::NewestFirst)).all()? {
            let commit = self.repository.find_commit(found?.id)?;
            let message = commit.message_raw_sloppy().to_str_lossy();
            let (subject, body) = message.split_once("\n\n").unwrap_or((&message, ""));
            if !visit(&commit.id.to_string(), subject, body) {
                break;
            }
        }
        Ok(())
    }

    /// The files of the root in which a commit differs from its first parent. None if that cannot be told.
    pub fn paths_changed(&self, commit: &str) -> Option<Vec<String>> {
        let deltas = self.deltas(commit.parse().ok()?).ok()?;
        Some(deltas.iter().map(|delta| self.in_root(delta.path.as_ref())).collect())
    }

    fn deltas(&self, commit: ObjectId) -> Result<Vec<Delta>, GitError> {
        let parent = self.repository.find_commit(commit)?.parent_ids().next().map(|id| id.detach());
        let [old, new] = [parent, Some(commit)].map(|commit| tree_of(&self.repository, commit));
        differences_in(&self.repository, [old?, new?], self.folder.as_ref())
    }

    fn text(&self, blob: ObjectId) -> Option<String> {
        crate::decode(read_blob(&self.repository, blob).ok()?).ok()
    }
}
