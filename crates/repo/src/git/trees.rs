//! The files in which two trees differ.

use gix::bstr::{BStr, BString, ByteSlice};
use gix::diff::tree::recorder::Change;
use gix::diff::tree::{Recorder, State};
use gix::index::entry::{Flags, Stage};
use gix::objs::TreeRefIter;
use gix::objs::tree::{EntryKind, EntryMode};
use gix::{ObjectId, Repository};

use super::GitError;

/// What a tree or the index holds under one name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Item {
    pub(super) id: ObjectId,
    pub(super) kind: EntryKind,
}

impl Item {
    /// The executable bit is dropped: it changes no text.
    pub(super) fn new(id: ObjectId, mode: EntryMode) -> Self {
        Self { id, kind: if mode.is_blob() { EntryKind::Blob } else { mode.kind() } }
    }

    /// None for what a commit would not hold: a side of a conflict, or a file that is only announced.
    pub(super) fn of_entry(entry: &gix::index::Entry) -> Option<Self> {
        let is_held = entry.stage() == Stage::Unconflicted && !entry.flags.contains(Flags::INTENT_TO_ADD);
        Some(Self::new(entry.id, entry.mode.to_tree_entry_mode().filter(|_| is_held)?))
    }

    pub(super) fn folder(self) -> Option<ObjectId> {
        (self.kind == EntryKind::Tree).then_some(self.id)
    }

    pub(super) fn file(self) -> Option<ObjectId> {
        (self.kind == EntryKind::Blob).then_some(self.id)
    }

    pub(super) fn submodule(self) -> Option<ObjectId> {
        (self.kind == EntryKind::Commit).then_some(self.id)
    }
}

/// A file, link or submodule that differs.
#[derive(Clone, Debug)]
pub(super) struct Delta {
    pub(super) path: BString,
    pub(super) old: Option<Item>,
    pub(super) new: Option<Item>,
}

pub(super) fn tree_of(repository: &Repository, commit: Option<ObjectId>) -> Result<Option<ObjectId>, GitError> {
    let Some(commit) = commit else { return Ok(None) };
    Ok(Some(repository.find_commit(commit)?.tree_id()?.detach()))
}

/// What `tree` holds at `path`. The empty path is the tree itself.
pub(super) fn item_at(repository: &Repository, tree: ObjectId, path: &BStr) -> Result<Option<Item>, GitError> {
    if path.is_empty() {
        return Ok(Some(Item { id: tree, kind: EntryKind::Tree }));
    }
    let entry = repository.find_tree(tree)?.lookup_entry(path.split_str("/"))?;
    Ok(entry.map(|entry| Item::new(entry.object_id(), entry.mode())))
}

/// A tree that is not given is empty. Paths start with `prefix`.
pub(super) fn differences(
    repository: &Repository,
    [old, new]: [Option<ObjectId>; 2],
    prefix: &[u8],
) -> Result<Vec<Delta>, GitError> {
    if old == new {
        return Ok(Vec::new());
    }
    let read =
        |tree: Option<ObjectId>| tree.map(|id| repository.find_tree(id).map(|mut it| it.take_data())).transpose();
    let (old, new) = (read(old)?.unwrap_or_default(), read(new)?.unwrap_or_default());
    let [old, new] = [&old, &new].map(|bytes| TreeRefIter::from_bytes(bytes, repository.object_hash()));
    let mut recorder = Recorder::default();
    gix::diff::tree(old, new, State::default(), &repository.objects, &mut recorder)
        .map_err(|error| GitError::Unreadable(error.to_string()))?;
    let item = |id, mode: EntryMode| (!mode.is_tree()).then(|| Item::new(id, mode));
    let delta = |change| {
        let (path, old, new) = match change {
            Change::Addition { entry_mode, oid, path, .. } => (path, None, item(oid, entry_mode)),
            Change::Deletion { entry_mode, oid, path, .. } => (path, item(oid, entry_mode), None),
            Change::Modification { previous_entry_mode, previous_oid, entry_mode, oid, path } => {
                (path, item(previous_oid, previous_entry_mode), item(oid, entry_mode))
            }
        };
        (old != new).then(|| Delta { path: [prefix, &path].concat().into(), old, new })
    };
    Ok(recorder.records.into_iter().filter_map(delta).collect())
}

/// As [`differences`], within one `folder` of two whole trees. Paths are from the top.
pub(super) fn differences_in(
    repository: &Repository,
    trees: [Option<ObjectId>; 2],
    folder: &BStr,
) -> Result<Vec<Delta>, GitError> {
    let [old, new] = trees.map(|tree| folder_at(repository, tree, folder));
    differences(repository, [old?, new?], &as_prefix(folder))
}

pub(super) fn folder_at(
    repository: &Repository,
    tree: Option<ObjectId>,
    path: &BStr,
) -> Result<Option<ObjectId>, GitError> {
    let Some(tree) = tree else { return Ok(None) };
    Ok(item_at(repository, tree, path)?.and_then(Item::folder))
}

/// What the paths in `folder` start with.
pub(super) fn as_prefix(folder: &BStr) -> Vec<u8> {
    if folder.is_empty() { Vec::new() } else { [folder.as_bytes(), b"/"].concat() }
}
