//! Bringing a project's data to where the project keeps it now.

#![expect(clippy::disallowed_methods, reason = "these are Rutter's own files")]

use std::path::{Path, PathBuf};
use std::{fs, io};

use rutter_repo::Places;
use rutter_store::{Move, Transfer};

use super::owner::{COPIES, Mark, Owner, Shelf, new_token};
use super::survey::{Here, Proof, Stray, Survey};
use super::{Access, FILE_NAME};
use crate::frame::{Error, Result};

/// Every feature that keeps rows in the database.
const FEATURES: &[&Transfer] = &[
    &rutter_memory::TRANSFER,
    &rutter_knowledge::TRANSFER,
    &rutter_knowledge::OBSERVED_TRANSFER,
    &rutter_review::TRANSFER,
    &rutter_edit::TRANSFER,
];

#[derive(Default)]
pub(super) struct Gathered {
    /// Where the copy of a repository's database belongs.
    pub(super) copy: Option<PathBuf>,
    /// What the user should know of notes that are not here.
    pub(super) remarks: Vec<String>,
}

impl Here<'_> {
    pub(super) fn gather(&self, user_data: &Path, access: Access, is_thorough: bool) -> Result<Gathered> {
        let mut survey = self.survey(user_data, is_thorough);
        let mut remarks = Vec::new();
        if self.has_work(&survey, access) {
            let done = lock(user_data).and_then(|_held| {
                survey = self.survey(user_data, is_thorough);
                self.settle(user_data, &mut survey, access, &mut remarks)
            });
            match done {
                Ok(()) => {}
                // Going on would show another folder's notes.
                Err(error) if survey.squatter.is_some() && self.git.is_none() => return Err(error),
                Err(error) if !survey.strays.is_empty() => remarks.push(format!("notes are missing here: {error}")),
                Err(error) if access == Access::Write => log::warn!("the notes may not outlive this folder: {error}"),
                Err(_) => {}
            }
        }
        if !self.database().exists() {
            for shelf in &survey.orphans {
                let Some(owner) = shelf.owner.as_ref().filter(|owner| self.resembles(owner)) else { continue };
                remarks.push(format!(
                    "an earlier project at {} left notes, and nothing proves that this is the same one. If it is, the \
                     user can run `rutter memory adopt {}`",
                    owner.folder.path,
                    shelf.name()
                ));
            }
        }
        Ok(Gathered { copy: survey.own.filter(|_| self.git.is_some()).map(|own| own.database()), remarks })
    }

    /// Takes the orphan that the user has named.
    pub(super) fn adopt(&self, user_data: &Path, name: &str) -> Result<()> {
        let _held = lock(user_data)?;
        let shelf = self.survey(user_data, false).orphans.into_iter().find(|shelf| shelf.name() == name);
        let unknown =
            || Error::failed(format!("no notes are left as {name:?}; `rutter memory adopt` lists those that are"));
        let mut stray =
            Stray { shelf: shelf.ok_or_else(unknown)?, place: self.root.path().into(), proof: Proof::Certain };
        if stray.shelf.owner.is_some() {
            stray.shelf.set_aside()?;
        }
        self.take_in(stray)
    }

    fn home(&self) -> PathBuf {
        self.git.as_ref().and_then(|_| self.places.data_in_git()).unwrap_or_else(|| self.named.clone())
    }

    fn database(&self) -> PathBuf {
        self.home().join(FILE_NAME)
    }

    fn has_work(&self, survey: &Survey, access: Access) -> bool {
        let owner = survey.own.as_ref().and_then(|own| own.owner.as_ref());
        let has_data = access == Access::Write || self.database().exists();
        !survey.strays.is_empty()
            || survey.squatter.is_some()
            || self.lost_copy(survey).is_some()
            || has_data && owner != Some(&self.as_owner(owner))
    }

    /// The copy, if the database itself has been removed.
    fn lost_copy(&self, survey: &Survey) -> Option<PathBuf> {
        survey.own.as_ref().map(Shelf::database).filter(|copy| copy.exists() && !self.database().exists())
    }

    fn settle(&self, user_data: &Path, survey: &mut Survey, access: Access, remarks: &mut Vec<String>) -> Result<()> {
        if let Some(squatter) = &mut survey.squatter {
            squatter.set_aside()?;
            survey.orphans.extend(survey.squatter.take().filter(|shelf| shelf.database().exists()));
        }
        for Stray { shelf, place, .. } in &mut survey.strays {
            // Its name is about to stop saying whose it is.
            if let (None, Some(folder)) = (&shelf.owner, Mark::of(place)) {
                shelf.record(Owner::of_folder(folder))?;
            }
            shelf.set_aside()?;
        }
        let mut before = survey.own.as_ref().and_then(|own| own.owner.clone());
        if let Some(copy) = self.lost_copy(survey) {
            self.move_from(before.as_ref(), self.folder.path.as_ref()).bring(&copy, &self.database(), FEATURES)?;
        } else if before.as_ref().is_some_and(|before| before.folder.path != self.folder.path) {
            self.move_from(before.as_ref(), self.folder.path.as_ref()).apply(&self.database(), FEATURES)?;
        }
        for stray in std::mem::take(&mut survey.strays) {
            before = before.or_else(|| stray.shelf.owner.clone().filter(|_| stray.proof == Proof::Token));
            if let Err(error) = self.take_in(stray) {
                remarks.push(format!("notes of this project are missing here: {error}"));
            }
        }
        if access == Access::Write || self.database().exists() {
            let (token, mut owner) = (new_token()?, self.as_owner(before.as_ref()));
            let path = match self.git {
                Some(_) => user_data.join(COPIES).join(format!("{}-{token:.16}", self.short_name())),
                None => self.named.clone(),
            };
            let own = survey.own.get_or_insert(Shelf { path, owner: None });
            // A token that we did not give this very project may have come with a download, or with a copy.
            if own.owner.as_ref().is_none_or(|known| known.token.is_none() || known.token != self.token) {
                owner.token = self.places.set_token(self.git.is_some(), &token).ok().map(|()| token);
            }
            own.record(owner)?;
        }
        Ok(())
    }

    fn take_in(&self, Stray { mut shelf, place, proof }: Stray) -> Result<()> {
        if shelf.database().exists() {
            self.places.data_dir()?;
            self.move_from(shelf.owner.as_ref(), &place).bring(&shelf.database(), &self.database(), FEATURES)?;
        }
        // On one disk a move keeps the folder itself. So this is a copy, and the folder may yet turn up.
        let is_copy = |owner: &Owner| {
            proof == Proof::Token && owner.repository.is_none() && owner.folder.device == self.folder.device
        };
        if let Some(owner) = shelf.owner.clone().filter(is_copy) {
            return Ok(shelf.record(Owner { token: None, ..owner })?);
        }
        if let Err(error) = append(&shelf.path.join("audit.log"), &self.home().join("audit.log")) {
            log::debug!("no audit log was brought along: {error}");
        }
        Ok(fs::remove_dir_all(&shelf.path)?)
    }

    fn move_from(&self, before: Option<&Owner>, place: &Path) -> Move {
        let git = self.git.as_ref().map(|(git, _)| git);
        let around =
            Places::of_folder(place).repository().filter(|it| Some(it.common_dir()) == git.map(|git| git.common_dir()));
        let top = around.as_ref().map_or(place, |git| git.work_dir());
        let inner = place.strip_prefix(top).into_iter().flatten();
        Move {
            from: before.map_or_else(|| place.display().to_string(), |owner| owner.folder.path.clone()),
            to: place.display().to_string(),
            top: top.display().to_string(),
            prefix: inner.map(|part| format!("{}/", part.display())).collect(),
            project: git.map_or(self.root.path(), |git| git.common_dir()).display().to_string(),
        }
    }

    fn short_name(&self) -> String {
        let name = Path::new(&self.folder.path).file_name().unwrap_or_default().to_string_lossy();
        name.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '_').take(40).collect()
    }
}

/// Keeps two processes from taking in one shelf.
fn lock(user_data: &Path) -> Result<fs::File> {
    let file = rutter_repo::make_private(user_data.into()).and_then(|it| fs::File::create(it.join("projects.lock")));
    file.and_then(|file| file.lock().map(|()| file))
        .map_err(|error| Error::failed(format!("cannot write in {}: {error}", user_data.display())))
}

fn append(from: &Path, to: &Path) -> io::Result<u64> {
    match fs::File::options().append(true).open(to) {
        Ok(mut log) => io::copy(&mut fs::File::open(from)?, &mut log),
        Err(_) => fs::copy(from, to),
    }
}
