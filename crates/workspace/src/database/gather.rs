//! Bringing a project's data to where the project keeps it now.

#![expect(clippy::disallowed_methods, reason = "these are Rutter's own files")]

use std::path::{Path, PathBuf};
use std::{fs, io};

use rutter_repo::Places;
use rutter_store::Move;

use super::owner::{COPIES, DatabaseFolder, FolderId, Owner, new_token};
use super::survey::{CurrentProject, Misplaced, Proof, Survey};
use super::{Access, FILE_NAME};
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct Gathered {
    /// Where the copy of a repository's database belongs.
    pub(super) copy: Option<PathBuf>,
    /// What the user should know of notes that are not here.
    pub(super) remarks: Vec<String>,
}

impl CurrentProject<'_> {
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
                Err(error) if survey.foreign.is_some() && self.git.is_none() => return Err(error),
                Err(error) if !survey.misplaced.is_empty() => remarks.push(format!("notes are missing here: {error}")),
                Err(error) if access == Access::Write => log::warn!("the notes may not outlive this folder: {error}"),
                Err(_) => {}
            }
        }
        if !self.database().exists() {
            for stored in &survey.orphans {
                let Some(owner) = stored.owner.as_ref().filter(|owner| self.resembles(owner)) else { continue };
                remarks.push(format!(
                    "an earlier project at {} left notes, and nothing proves that this is the same one. If it is, the \
                     user can run `rutter memory adopt {}`",
                    owner.folder.path,
                    stored.name()
                ));
            }
        }
        Ok(Gathered { copy: survey.own.filter(|_| self.git.is_some()).map(|own| own.database()), remarks })
    }

    /// Takes the orphan that the user has named.
    pub(super) fn adopt(&self, user_data: &Path, name: &str) -> Result<()> {
        let _held = lock(user_data)?;
        let stored = self.survey(user_data, false).orphans.into_iter().find(|stored| stored.name() == name);
        let unknown =
            || Error::failed(format!("no notes are left as {name:?}; `rutter memory adopt` lists those that are"));
        let mut found =
            Misplaced { stored: stored.ok_or_else(unknown)?, place: self.root.path().into(), proof: Proof::Certain };
        if found.stored.owner.is_some() {
            found.stored.set_aside()?;
        }
        self.take_in(found)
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
        !survey.misplaced.is_empty()
            || survey.foreign.is_some()
            || self.lost_copy(survey).is_some()
            || has_data && owner != Some(&self.as_owner(owner))
    }

    /// The copy, if the database itself has been removed.
    fn lost_copy(&self, survey: &Survey) -> Option<PathBuf> {
        survey.own.as_ref().map(DatabaseFolder::database).filter(|copy| copy.exists() && !self.database().exists())
    }

    fn settle(&self, user_data: &Path, survey: &mut Survey, access: Access, remarks: &mut Vec<String>) -> Result<()> {
        if let Some(foreign) = &mut survey.foreign {
            foreign.set_aside()?;
            survey.orphans.extend(survey.foreign.take().filter(|stored| stored.database().exists()));
        }
        for Misplaced { stored, place, .. } in &mut survey.misplaced {
            // Its name is about to stop saying whose it is.
            if let (None, Some(folder)) = (&stored.owner, FolderId::of(place)) {
                stored.record(Owner::of_folder(folder))?;
            }
            stored.set_aside()?;
        }
        let mut before = survey.own.as_ref().and_then(|own| own.owner.clone());
        if let Some(copy) = self.lost_copy(survey) {
            self.move_from(before.as_ref(), self.folder.path.as_ref()).bring(
                &copy,
                &self.database(),
                self.transfers,
            )?;
        } else if before.as_ref().is_some_and(|before| before.folder.path != self.folder.path) {
            self.move_from(before.as_ref(), self.folder.path.as_ref()).apply(&self.database(), self.transfers)?;
        }
        for found in std::mem::take(&mut survey.misplaced) {
            before = before.or_else(|| found.stored.owner.clone().filter(|_| found.proof == Proof::Token));
            if let Err(error) = self.take_in(found) {
                remarks.push(format!("notes of this project are missing here: {error}"));
            }
        }
        if access == Access::Write || self.database().exists() {
            let (token, mut owner) = (new_token()?, self.as_owner(before.as_ref()));
            let path = match self.git {
                Some(_) => user_data.join(COPIES).join(format!("{}-{token:.16}", self.short_name())),
                None => self.named.clone(),
            };
            let own = survey.own.get_or_insert(DatabaseFolder { path, owner: None });
            // A token that we did not give this very project may have come with a download, or with a copy.
            if own.owner.as_ref().is_none_or(|known| known.token.is_none() || known.token != self.token) {
                owner.token = self.places.set_token(self.git.is_some(), &token).ok().map(|()| token);
            }
            own.record(owner)?;
        }
        Ok(())
    }

    fn take_in(&self, Misplaced { mut stored, place, proof }: Misplaced) -> Result<()> {
        if stored.database().exists() {
            self.places.data_dir()?;
            self.move_from(stored.owner.as_ref(), &place).bring(
                &stored.database(),
                &self.database(),
                self.transfers,
            )?;
        }
        // On one disk a move keeps the folder itself. So this is a copy, and the folder may yet turn up.
        let is_copy = |owner: &Owner| {
            proof == Proof::Token && owner.repository.is_none() && owner.folder.device == self.folder.device
        };
        if let Some(owner) = stored.owner.clone().filter(is_copy) {
            return Ok(stored.record(Owner { token: None, ..owner })?);
        }
        if let Err(error) = append(&stored.path.join("audit.log"), &self.home().join("audit.log")) {
            log::debug!("no audit log was brought along: {error}");
        }
        Ok(fs::remove_dir_all(&stored.path)?)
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

/// Keeps two processes from taking in one database folder.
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
