//! Whose each database in the user's data folder is.
//!
//! A stranger can copy a project's name, files, commits and git settings, so none of those proves anything.

#![expect(clippy::disallowed_methods, reason = "these are Rutter's own files")]

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rutter_repo::{FolderIdentity, Git, Places, Provenance};
use serde::{Deserialize, Serialize};

use super::FILE_NAME;

pub(super) const COPIES: &str = "copies";
const RECORD: &str = "owner.json";
/// A commit this far back has been pushed, and is on every branch that is worth cloning.
const OLD_COMMIT: usize = 1000;

/// A folder in the user's data folder, with the database of a plain folder or the copy of a repository's.
#[derive(Clone)]
pub(super) struct DatabaseFolder {
    pub(super) path: PathBuf,
    /// Until a database is first used here, only its database folder's name says whose it is.
    pub(super) owner: Option<Owner>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Owner {
    /// A repository's is its main worktree.
    pub(super) folder: FolderId,
    /// A random text that the project holds too.
    pub(super) token: Option<String>,
    pub(super) repository: Option<Repository>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Repository {
    pub(super) git: FolderId,
    /// Only then are its addresses believed. An archive could otherwise plant notes in the project that it names.
    pub(super) is_made_here: bool,
    is_punctual: bool,
    addresses: Vec<String>,
    commit: Option<String>,
}

/// A folder's path, and what tells it from another that takes that path.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct FolderId {
    pub(super) path: String,
    pub(super) device: u64,
    inode: u64,
    born: i64,
}

impl DatabaseFolder {
    pub(super) fn all(user_data: &Path) -> Vec<Self> {
        let entries = ["projects", COPIES].into_iter().flat_map(|kind| fs::read_dir(user_data.join(kind))).flatten();
        let mut folders: Vec<Self> = entries.flatten().map(|entry| Self::at(entry.path())).collect();
        folders.sort_by(|a, b| a.path.cmp(&b.path));
        folders
    }

    fn at(path: PathBuf) -> Self {
        Self { owner: fs::read(path.join(RECORD)).ok().and_then(|json| serde_json::from_slice(&json).ok()), path }
    }

    pub(super) fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(super) fn database(&self) -> PathBuf {
        self.path.join(FILE_NAME)
    }

    pub(super) fn record(&mut self, owner: Owner) -> io::Result<()> {
        rutter_repo::make_private(self.path.clone())?;
        let draft = self.path.join(RECORD).with_extension("draft");
        let mut file = fs::File::create(&draft)?;
        file.write_all(&serde_json::to_vec(&owner)?)?;
        file.sync_all()?;
        self.owner = Some(owner);
        fs::rename(draft, self.path.join(RECORD))
    }

    /// Frees its name, which also stops the processes that have it open from writing to it.
    pub(super) fn set_aside(&mut self) -> io::Result<()> {
        if self.path.extension().is_none_or(|extension| extension != "left") {
            let aside = self.path.with_added_extension(format!("{:.8}.left", new_token()?));
            fs::rename(&self.path, &aside)?;
            self.path = aside;
        }
        Ok(())
    }
}

impl Owner {
    pub(super) fn of_folder(folder: FolderId) -> Self {
        Self { folder, token: None, repository: None }
    }

    /// False once it has been moved or deleted.
    pub(super) fn is_in_place(&self) -> bool {
        let folder_id = self.repository.as_ref().map_or(&self.folder, |repository| &repository.git);
        let token = || Places::of_folder(self.folder.path.as_ref()).token(true);
        FolderId::of(folder_id.path.as_ref()).is_some_and(|found| found.is(folder_id))
            && (folder_id.is_dated() || self.repository.is_none() || token() == self.token)
    }
}

impl Repository {
    /// What was learnt of it `before` holds on, since a repository's times do not outlast a move to another disk.
    pub(super) fn of(git: &Git, folder_id: FolderId, before: Option<&Self>) -> Self {
        let Provenance { is_made_here, origin, cloned_from, is_punctual, .. } = git.provenance();
        let mut addresses: Vec<String> = origin.into_iter().chain(cloned_from).collect();
        addresses.extend(before.into_iter().flat_map(|before| before.addresses.clone()));
        addresses.sort();
        addresses.dedup();
        let history = git.history();
        let has_commit = |commit: &String| history.as_ref().is_some_and(|history| history.has_commit(commit));
        let old_commit = || Some(history.as_ref()?.log(&[]).take(OLD_COMMIT).last()?.0.id);
        Self {
            git: folder_id,
            is_made_here: before.map_or(is_made_here, |before| before.is_made_here),
            is_punctual: is_punctual || before.is_some_and(|before| before.is_punctual),
            addresses,
            commit: before.and_then(|before| before.commit.clone()).filter(has_commit).or_else(old_commit),
        }
    }

    /// Whether the user has cloned this repository again, as `git`.
    pub(super) fn is_cloned_as(&self, git: &Git) -> bool {
        let clone = git.provenance();
        let Some(address) = clone.cloned_from.filter(|_| clone.is_made_here && self.is_made_here) else { return false };
        let history = git.history();
        let shares_past =
            self.commit.as_ref().zip(history.as_ref()).map(|(commit, history)| history.has_commit(commit));
        let is_shallow = history.is_some_and(|history| history.is_shallow());
        (clone.is_punctual || !self.is_punctual)
            && if self.addresses.is_empty() {
                // It was first pushed after Rutter last saw it, so until then its commits were the user's secret.
                git.common_dir() == Path::new(&self.git.path) && shares_past == Some(true)
            } else {
                self.addresses.contains(&address) && (is_shallow || shares_past != Some(false))
            }
    }

    pub(super) fn shares_address_with(&self, git: &Git) -> bool {
        git.provenance().origin.is_some_and(|origin| self.addresses.contains(&origin))
    }
}

impl FolderId {
    pub(super) fn of(folder: &Path) -> Option<Self> {
        let FolderIdentity { device, inode, time } = FolderIdentity::of(folder)?;
        Some(Self { path: folder.display().to_string(), device, inode, born: time })
    }

    /// Inodes are reused, so without a time of birth only the path is left. Some file systems renumber them.
    pub(super) fn is(&self, other: &Self) -> bool {
        self.born == other.born && (self.path == other.path || self.is_dated() && self.inode == other.inode)
    }

    pub(super) fn is_dated(&self) -> bool {
        self.born != 0
    }
}

pub(super) fn new_token() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
