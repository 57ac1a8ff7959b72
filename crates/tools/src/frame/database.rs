//! The way to a project's SQLite file, which holds what cannot be rebuilt.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::{Call, Error, Result, lock};

const FILE_NAME: &str = "memory.db";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// Creates and moves nothing.
    Read,
    Write,
}

/// One `T` for each database. Worktrees share theirs, and a database moves after `git init`.
struct PerDatabase<T>(Mutex<Vec<(PathBuf, Arc<Mutex<T>>)>>);

impl Call<'_> {
    /// A feature's handle on this project's database, which `open` makes from its path on first use.
    ///
    /// Other calls wait while it is locked, so do not wait for the index then.
    pub(crate) fn database<T: Send + 'static>(
        &self,
        access: Access,
        open: impl FnOnce(PathBuf) -> T,
    ) -> Result<Arc<Mutex<T>>> {
        let path = self.database_path(access)?;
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

    /// The handles of one type that this process has made, for any project.
    pub(crate) fn databases<T: Send + 'static>(&self) -> Vec<Arc<Mutex<T>>> {
        lock(&self.handles::<T>().0).iter().map(|(_, handle)| handle.clone()).collect()
    }

    pub(crate) fn database_path(&self, access: Access) -> Result<PathBuf> {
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
        self.workspace().kept().get_or_make(|| PerDatabase(Mutex::default()))
    }
}
