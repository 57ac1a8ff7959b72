//! Which of the databases in the user's data folder are a project's. It changes nothing.

#![expect(clippy::disallowed_methods, reason = "it lists the names of folders, and opens no file of theirs")]

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::{env, fs};

use rutter_repo::{Git, Places, Root};
use rutter_store::Transfer;

use super::owner::{DatabaseFolder, FolderId, Owner, Repository};

/// How many of a repository's folders, from its top down, are tried for one that was moved into it.
const MOST_SEARCHED: usize = 200;

/// The project as it is now.
pub(super) struct CurrentProject<'a> {
    pub(super) root: &'a Root,
    pub(super) places: &'a Places,
    /// None too if the repository cannot hold data.
    pub(super) git: Option<(Git, FolderId)>,
    /// A repository's is its main worktree.
    pub(super) folder: FolderId,
    pub(super) token: Option<String>,
    /// The database folder that has the root's name.
    pub(super) named: PathBuf,
    pub(super) transfers: &'a [&'a Transfer],
}

#[derive(Default)]
pub(super) struct Survey {
    /// The database folder with its database or, for a repository, with the copy.
    pub(super) own: Option<DatabaseFolder>,
    pub(super) misplaced: Vec<Misplaced>,
    /// The database folder of another folder, which had this path before.
    pub(super) foreign: Option<DatabaseFolder>,
    /// Those whose projects are no longer where they were.
    pub(super) orphans: Vec<DatabaseFolder>,
}

/// A database folder of this project from before a move, a `git init` or a new clone.
pub(super) struct Misplaced {
    pub(super) stored: DatabaseFolder,
    /// Where its folder is now.
    pub(super) place: PathBuf,
    pub(super) proof: Proof,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Proof {
    Certain,
    /// The project holds its token, and so was moved from another disk, or is a copy.
    Token,
}

/// A folder that may have had a database folder under another path.
struct Candidate {
    path: PathBuf,
    folder_id: FolderId,
    token: Option<String>,
    named: Option<PathBuf>,
}

impl<'a> CurrentProject<'a> {
    pub(super) fn of(root: &'a Root, places: &'a Places, transfers: &'a [&'a Transfer]) -> Option<Self> {
        let holds_data = |_: &Git| {
            places.data_in_git().is_some_and(|it| it.is_dir() || places.data_dir().is_ok_and(|dir| dir == it))
        };
        let git = places.repository().filter(holds_data).and_then(|git| {
            let folder_id = FolderId::of(git.common_dir())?;
            Some((git, folder_id))
        });
        let folder = match git.as_ref().map(|(git, _)| git.common_dir()) {
            Some(common_dir) if common_dir.ends_with(".git") => common_dir.parent()?,
            Some(common_dir) => common_dir,
            None => root.path(),
        };
        let (folder, token) = (FolderId::of(folder)?, places.token(git.is_some()));
        Some(Self { root, places, git, folder, token, named: places.data_outside_git()?, transfers })
    }

    /// What its database folder should say of it.
    pub(super) fn as_owner(&self, before: Option<&Owner>) -> Owner {
        let before = before.and_then(|owner| owner.repository.as_ref());
        let repository = self.git.as_ref().map(|(git, folder_id)| Repository::of(git, folder_id.clone(), before));
        Owner { folder: self.folder.clone(), token: self.token.clone(), repository }
    }

    /// `is_thorough` also looks inside a repository for folders that were moved there.
    pub(super) fn survey(&self, user_data: &Path, is_thorough: bool) -> Survey {
        let candidates = LazyCell::new(|| self.candidates(is_thorough));
        let mut survey = Survey::default();
        for stored in DatabaseFolder::all(user_data) {
            if survey.own.is_none() && self.is_own(&stored) {
                survey.own = Some(stored);
                continue;
            }
            if stored.path != self.named && !stored.database().exists() {
                continue;
            }
            let is_in_place = stored.owner.as_ref().is_some_and(Owner::is_in_place);
            let claim = match &stored.owner {
                None => {
                    let found = candidates.iter().find(|folder| folder.named.as_ref() == Some(&stored.path));
                    found.map(|folder| (folder.path.clone(), Proof::Certain))
                }
                Some(owner @ Owner { repository: Some(repository), .. }) => {
                    let proof = (!is_in_place).then(|| self.inherits(owner, repository)).flatten();
                    proof.map(|proof| (self.folder.path.clone().into(), proof))
                }
                Some(owner) if is_in_place => Some((owner.folder.path.clone().into(), Proof::Certain)),
                Some(owner) => whereabouts(owner, &candidates),
            };
            let is_copy = stored.owner.as_ref().is_some_and(|owner| owner.repository.is_some());
            match claim.filter(|(place, _)| is_copy || self.holds(place)) {
                Some((place, proof)) => survey.misplaced.push(Misplaced { stored, place, proof }),
                None if stored.path == self.named => survey.foreign = Some(stored),
                None if !is_in_place => survey.orphans.push(stored),
                None => {}
            }
        }
        survey
    }

    fn is_own(&self, stored: &DatabaseFolder) -> bool {
        match (&self.git, &stored.owner) {
            (None, owner) => stored.path == self.named && owner.as_ref().is_none_or(|it| it.folder.is(&self.folder)),
            (Some((_, folder_id)), Some(Owner { repository: Some(repository), token, .. })) => {
                repository.git.is(folder_id) && (folder_id.is_dated() || *token == self.token)
            }
            (Some(_), _) => false,
        }
    }

    /// Whether the copy of a repository that has gone is this project's.
    fn inherits(&self, owner: &Owner, repository: &Repository) -> Option<Proof> {
        if owner.token.is_some() && owner.token == self.token {
            return Some(Proof::Token);
        }
        // Its `.git` was deleted, or made anew.
        let is_same_folder = owner.folder.is_dated() && owner.folder.is(&self.folder);
        let is_heir = is_same_folder || self.git.as_ref().is_some_and(|(git, _)| repository.is_cloned_as(git));
        is_heir.then_some(Proof::Certain)
    }

    fn holds(&self, place: &Path) -> bool {
        let Some((git, _)) = &self.git else { return place == self.root.path() };
        // Asked of every plain folder that has notes, and finding a repository costs far more than this.
        place.ancestors().any(|folder| folder.join(".git").exists())
            && Places::of_folder(place).repository().is_some_and(|other| other.common_dir() == git.common_dir())
    }

    /// Whether an orphan looks like this project's, which the user is then told.
    pub(super) fn resembles(&self, owner: &Owner) -> bool {
        let repositories = owner.repository.as_ref().zip(self.git.as_ref());
        owner.folder.path == self.folder.path || repositories.is_some_and(|(it, (git, _))| it.shares_address_with(git))
    }

    fn candidates(&self, is_thorough: bool) -> Vec<Candidate> {
        let mut folders = vec![self.root.path().to_owned()];
        if let Some((git, _)) = &self.git {
            folders.extend([self.folder.path.clone().into(), git.work_dir().to_owned()]);
            folders.extend(self.root.worktrees());
            let shell = env::current_dir().unwrap_or_default();
            folders.extend(shell.ancestors().take_while(|it| it.starts_with(git.work_dir())).map(Path::to_owned));
            folders.sort();
            folders.dedup();
            let mut next = 0;
            while is_thorough && next < folders.len() && folders.len() < MOST_SEARCHED {
                let entries = fs::read_dir(&folders[next]).into_iter().flatten().flatten();
                let inner = entries.filter(|entry| {
                    entry.file_type().is_ok_and(|kind| kind.is_dir())
                        && !entry.file_name().as_encoded_bytes().starts_with(b".")
                });
                folders.extend(inner.map(|entry| entry.path()).take(MOST_SEARCHED));
                next += 1;
            }
        }
        let candidate = |path: PathBuf| {
            let places = Places::of_folder(&path);
            Some(Candidate {
                folder_id: FolderId::of(&path)?,
                token: places.token(false),
                named: places.data_outside_git(),
                path,
            })
        };
        folders.into_iter().filter_map(candidate).collect()
    }
}

fn whereabouts(owner: &Owner, candidates: &[Candidate]) -> Option<(PathBuf, Proof)> {
    let itself = candidates.iter().find(|folder| folder.folder_id.is(&owner.folder));
    let by_token = || candidates.iter().find(|folder| folder.token.is_some() && folder.token == owner.token);
    itself.map(|it| (it.path.clone(), Proof::Certain)).or_else(|| Some((by_token()?.path.clone(), Proof::Token)))
}
