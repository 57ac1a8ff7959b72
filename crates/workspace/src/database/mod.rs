//! The way to a project's SQLite file, which holds what cannot be rebuilt.

mod gather;
mod owner;
mod survey;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use rutter_repo::lock;
use rutter_store::Replica;

use self::survey::CurrentProject;
use crate::{Call, Error, Project, Result};

const FILE_NAME: &str = "memory.db";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Creates no database, though it may bring one that the project had elsewhere.
    Read,
    Write,
}

/// One `T` for each database. Worktrees share theirs, and a database moves after `git init`.
struct PerDatabase<T>(Mutex<Vec<(PathBuf, Arc<Mutex<T>>)>>);

/// Keeps one project's database with it, and the copy in step.
#[derive(Default)]
struct DatabaseState {
    /// The database's path and whether it existed, when its data was last gathered.
    gathered_at: Option<(PathBuf, bool)>,
    replica: Option<Replica>,
    /// The threads whose calls may have put the copy behind, and whether they meant to write.
    callers: Vec<(ThreadId, Access)>,
}

impl Call<'_> {
    /// A feature's handle on this project's database, which `open` makes from its path on first use.
    ///
    /// Other calls wait while it is locked, so do not wait for the index then.
    pub fn database<T: Send + 'static>(
        &self,
        access: Access,
        open: impl FnOnce(PathBuf) -> T,
    ) -> Result<Arc<Mutex<T>>> {
        let seen_at = lock(&self.database_seen_at).clone();
        let mut path = seen_at.map_or_else(|| self.database_path(Access::Read), Ok)?;
        let gathered_at = lock(&self.project().state().get::<Mutex<DatabaseState>>()).gathered_at.clone();
        if access == Access::Write || gathered_at != Some((path.clone(), path.exists())) {
            self.gather_data(access)?;
            path = self.database_path(access)?;
        }
        *lock(&self.database_seen_at) = Some(path.clone());
        let all = self.handles::<T>();
        let mut all = lock(&all.0);
        if let Some((_, handle)) = all.iter().find(|(known, _)| *known == path) {
            return Ok(handle.clone());
        }
        all.retain(|(known, handle)| known.exists() || Arc::strong_count(handle) > 1);
        let handle = Arc::new(Mutex::new(open(path.clone())));
        all.push((path, handle.clone()));
        Ok(handle)
    }

    /// Brings what the project stored before a move, a `git init` or a new clone, and says what could not be brought.
    pub fn gather_data(&self, access: Access) -> Result<Vec<String>> {
        let state = self.project().state().get::<Mutex<DatabaseState>>();
        let mut state = lock(&state);
        let is_new = state.gathered_at.as_ref().map(|(path, _)| path) != Some(&self.database_path(Access::Read)?);
        let gathered =
            self.current().map(|(current, user_data)| current.gather(&user_data, access, is_new)).transpose()?;
        let (gathered, path) = (gathered.unwrap_or_default(), self.database_path(Access::Read)?);
        let gathered_at = Some((path.clone(), path.exists()));
        let has_moved = state.gathered_at != gathered_at;
        if has_moved || state.replica.as_ref().map(Replica::path) != gathered.copy.as_deref() {
            state.replica = gathered.copy.map(|copy| Replica::new(path, copy));
        }
        if has_moved || access == Access::Write {
            state.callers.push((thread::current().id(), access));
        }
        state.gathered_at = gathered_at;
        Ok(gathered.remarks)
    }

    /// The data of projects that are no longer where they were: its name, and the project's path if that is known.
    pub fn orphaned_data(&self) -> Result<Vec<(String, Option<String>)>> {
        let (current, user_data) = self.current_to_adopt()?;
        let orphans = current.survey(&user_data, false).orphans.into_iter();
        Ok(orphans.map(|stored| (stored.name(), stored.owner.map(|owner| owner.folder.path))).collect())
    }

    pub fn adopt_data(&self, name: &str) -> Result<()> {
        let (current, user_data) = self.current_to_adopt()?;
        current.adopt(&user_data, name)?;
        self.gather_data(Access::Write).map(drop)
    }

    fn current_to_adopt(&self) -> Result<(CurrentProject<'_>, PathBuf)> {
        self.gather_data(Access::Read)?;
        self.current().ok_or_else(|| {
            Error::failed(
                "notes are adopted only into their usual place. Unset RUTTER_DATA_DIR and `storage`, and set HOME",
            )
        })
    }

    pub fn copy_path(&self) -> Option<PathBuf> {
        lock(&self.project().state().get::<Mutex<DatabaseState>>())
            .replica
            .as_ref()
            .map(|replica| replica.path().into())
    }

    /// Leaves nothing that was deleted in the copy either.
    pub fn scrub_copy(&self) -> Result<()> {
        let state = self.project().state().get::<Mutex<DatabaseState>>();
        Ok(lock(&state).replica.as_mut().map_or(Ok(()), Replica::scrub)?)
    }

    /// The project and the user's data folder, unless the user has chosen where its data is.
    fn current(&self) -> Option<(CurrentProject<'_>, PathBuf)> {
        let project = self.project();
        let storage = &project.settings().storage;
        if storage.data_dir.is_some() || storage.sqlite_file.is_some() {
            return None;
        }
        CurrentProject::of(project.root(), project.places(), self.workspace().registry.transfers)
            .zip(rutter_repo::user_data_dir())
    }

    /// The handles of one type that this process has made, for any project.
    pub fn databases<T: Send + 'static>(&self) -> Vec<Arc<Mutex<T>>> {
        lock(&self.handles::<T>().0).iter().map(|(_, handle)| handle.clone()).collect()
    }

    pub fn database_path(&self, access: Access) -> Result<PathBuf> {
        let (settings, places) = (self.project().settings(), self.project().places());
        if let Some(file) = &settings.storage.sqlite_file {
            return Ok(file.clone());
        }
        let folder = match places.data_path().filter(|_| access == Access::Read) {
            Some(folder) => folder,
            None => places.data_dir().map_err(|error| {
                Error::failed(format!(
                    "cannot make the folder for Rutter's data: {error}. RUTTER_DATA_DIR names another"
                ))
            })?,
        };
        Ok(folder.join(FILE_NAME))
    }

    fn handles<T: Send + 'static>(&self) -> Arc<PerDatabase<T>> {
        self.workspace().state().get_or_make(|| PerDatabase(Mutex::default()))
    }
}

impl Project {
    /// Ends each call, so that what it acknowledges is in the copy too.
    pub(super) fn update_copy(&self) {
        let state = self.state().get::<Mutex<DatabaseState>>();
        let mut state = lock(&state);
        let own: Vec<_> = state.callers.extract_if(.., |(id, _)| *id == thread::current().id()).collect();
        if let Some(Err(error)) = state.replica.as_mut().filter(|_| !own.is_empty()).map(Replica::update) {
            let has_written = own.iter().any(|&(_, access)| access == Access::Write);
            let level = if has_written { log::Level::Warn } else { log::Level::Debug };
            log::log!(level, "the copy of the notes is out of date until the next write: {error}");
        }
    }
}
