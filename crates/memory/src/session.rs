//! Sessions, and how working memory stops being private when its server has gone.
//!
//! A private note names a file that its server keeps locked. The system frees the lock however the
//! server ends, so no clock or process id has to be trusted.

#![expect(clippy::disallowed_methods, reason = "the lock files are Rutter's own, and lie in no root")]

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::note::new_id;
use crate::sql::notes;
use crate::{Error, Memory, Result, Scope, Time};

/// Whom a call is from. A session has no stored state but its notes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Session {
    id: String,
    lifetime: Lifetime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Lifetime {
    /// As long as its server, and only such a session keeps notes private.
    Server,
    Command,
    Call,
}

impl Session {
    /// A new session of a server.
    pub fn start() -> Self {
        Self { id: format!("s-{}", new_id(Time::now())), lifetime: Lifetime::Server }
    }

    /// The session that a day's commands share. They end at once, so it keeps nothing private.
    pub fn of_commands() -> Self {
        Self { id: format!("cli-{}", Time::now().day()), lifetime: Lifetime::Command }
    }

    /// The session of a server's caller who cannot be known again. It can name a lasting one.
    pub fn of_one_call() -> Self {
        Self { lifetime: Lifetime::Call, ..Self::start() }
    }

    /// The session that follows this one.
    pub fn next(&self) -> Self {
        if self.lifetime == Lifetime::Command { Self::of_commands() } else { Self::start() }
    }

    /// Another session in the same process, which the caller has named.
    pub fn named(&self, id: &str) -> Self {
        Self { id: crate::wording::clean(id), lifetime: self.next().lifetime }
    }

    pub fn id(&self) -> &str {
        &self.id
    }
}

/// This process's lock file, among those of the others.
pub(crate) struct ProcessLock {
    folder: PathBuf,
    name: String,
    lock: Option<File>,
}

impl ProcessLock {
    pub(crate) fn beside(database: &Path) -> Self {
        Self { folder: database.with_extension("sessions"), name: new_id(Time::now()), lock: None }
    }

    /// The holder to write on a private note of `session`, locked before any note can name it.
    pub(crate) fn holder_for(&mut self, session: &Session) -> Result<Option<String>> {
        let path = self.folder.join(&self.name);
        let keeps_private = session.lifetime == Lifetime::Server;
        if keeps_private && (self.lock.is_none() || !path.exists()) {
            let lock = self.make_folder().and_then(|()| File::create(path)).and_then(|file| file.lock().map(|()| file));
            self.lock = Some(lock.map_err(|error| Error::ProcessLock(self.folder.clone(), error))?);
            self.sweep();
        }
        Ok(keeps_private.then(|| self.name.clone()))
    }

    fn make_folder(&self) -> std::io::Result<()> {
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.folder)
    }

    fn is_alive(&self, holder: &str) -> bool {
        // The name comes from the database, which must not be able to point elsewhere.
        let is_plain = holder.bytes().all(|byte| byte.is_ascii_alphanumeric());
        // A shared lock, so that two processes that ask at once do not take each other for the holder.
        let is_locked = |file: File| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock));
        holder == self.name || (is_plain && File::open(self.folder.join(holder)).is_ok_and(is_locked))
    }

    /// Removes what killed servers left, but not a file so new that its lock may be yet to come.
    fn sweep(&self) {
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let age = entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|at| at.elapsed().ok());
            if age > Some(Duration::from_secs(60)) && !self.is_alive(&entry.file_name().to_string_lossy()) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

impl Memory {
    /// Opens this process's working memory of `session` to all, and counts it. Another server's stays as it is.
    pub fn archive(&mut self, session: &Session) -> Result<usize> {
        if self.process_lock.lock.is_none() || !self.project.path().exists() {
            return Ok(0);
        }
        self.release(&self.process_lock.name.clone(), Some(session.id()))
    }

    pub(crate) fn adopt_orphans(&mut self) {
        let process_lock = &self.process_lock;
        let dead: Vec<_> = self.cache.holders.extract_if(.., |holder| !process_lock.is_alive(holder)).collect();
        if self.may_tidy && !dead.is_empty() {
            // Their notes are visible already, so a full disk costs nothing but trying again.
            dead.iter().for_each(|holder| drop(self.release(holder, None)));
            let _ = self.cache.catch_up(Scope::Project, &mut self.project);
        }
    }

    fn release(&mut self, holder: &str, session: Option<&str>) -> Result<usize> {
        self.write(Scope::Project, |db| {
            let condition = "holder = ?1 AND session = coalesce(?2, session)";
            let mut held = notes::select(db, Scope::Project, condition, (holder, session))?;
            for note in &mut held {
                note.holder = None;
                notes::put(db, note)?;
            }
            Ok(Ok(held.len()))
        })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        if let Some(lock) = self.process_lock.lock.take() {
            let name = self.process_lock.name.clone();
            // If this fails, the next process does it.
            if self.project.path().exists() {
                let _ = self.release(&name, None);
            }
            drop(lock);
            let _ = fs::remove_file(self.process_lock.folder.join(name));
        }
    }
}
