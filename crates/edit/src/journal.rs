//! Applying changes so that a crash at any moment can be undone.
//!
//! 1. Under a lock that dies with the process, the point is saved as pending.
//! 2. Each file's new contents are written beside it, as a draft.
//! 3. Each draft is renamed into place, if its file is still as it was read.
//! 4. The point is marked as applied.
//!
//! Whoever next takes the lock and finds a pending point knows that its process has died.

use std::convert::Infallible;
use std::fs::File;
use std::path::{Path, PathBuf};

use rutter_repo::{Contents, Root};
use rutter_store::Store;
use rutter_store::rusqlite::{self, Connection};

use crate::points::{self, APPLIED, INTERRUPTED, SCHEMA, Worktree};
use crate::{Change, Error, Kind, Point, Result, at, bytes};

/// The restore points in one database. Making one touches no file.
pub struct Journal {
    store: Store,
}

/// The right to edit. Its file is not empty while a point may be pending, so that a start need not open the database.
pub struct Lock(File);

fn lock_path(database: &Path) -> PathBuf {
    database.with_extension("edit-lock")
}

fn draft_name(id: i64, position: usize) -> String {
    format!(".rutter-draft-{id}-{position}")
}

impl Journal {
    pub fn new(database: PathBuf) -> Self {
        Self { store: Store::new(database, &SCHEMA) }
    }

    /// False if it is certain that no edit is under way or was cut short. It costs one system call.
    pub fn may_be_unfinished(database: &Path) -> bool {
        lock_path(database).metadata().is_ok_and(|metadata| metadata.len() > 0)
    }

    /// Waits for other processes' edits, and puts right any in this root that was cut short.
    pub fn lock(&mut self, root: &Root) -> Result<Lock> {
        let path = lock_path(self.store.path());
        path.parent().map(std::fs::create_dir_all).transpose()?;
        let lock = Lock(File::options().create(true).truncate(false).write(true).open(path)?);
        lock.0.lock()?;
        let worktree = self.worktree(root);
        for id in self.store.read(|db| worktree.pending(db))?.unwrap_or_default() {
            let changes = self.store.read(|db| points::changes(db, id))?.unwrap_or_default();
            let state = if changes.iter().all(|change| holds(root, change, &change.after)) {
                // The process may have died between its last file and this step.
                remove_own_folders(root, changes.iter().filter(|change| change.after.is_none()));
                Some(APPLIED)
            } else {
                undo(root, id, &changes)?;
                log::info!("edit {id} in {} was cut short, and has been undone", root.path().display());
                // A file that somebody has changed since is left alone, so its old bytes are still needed.
                changes.iter().any(|change| !holds(root, change, &change.before)).then_some(INTERRUPTED)
            };
            self.settle(&lock, root, id, state)?;
        }
        if self.store.read(points::any_pending)? != Some(true) {
            lock.0.set_len(0)?;
        }
        Ok(lock)
    }

    /// Makes all of the changes or none, and gives the id of the point that undoes them.
    pub fn apply(&mut self, lock: &Lock, root: &Root, kind: Kind, message: &str, changes: &[Change]) -> Result<i64> {
        lock.0.set_len(1)?;
        lock.0.sync_all()?;
        let (worktree, message) = (self.worktree(root), rutter_secrets::mask(message));
        let id = self.write(|db| worktree.add_pending(db, kind, &message, changes))?;
        let Err(error) = write_files(root, id, changes) else {
            // If this fails the edit stands all the same: the next lock finds every file new, and marks it.
            let _ = self.settle(lock, root, id, Some(APPLIED)).inspect_err(|error| log::warn!("{error}"));
            return Ok(id);
        };
        if let Err(second) = undo(root, id, changes) {
            return Err(Error::Refused(format!(
                "{error}. Undoing the other files failed too ({second}); once that is mended, the next start undoes them"
            )));
        }
        self.settle(lock, root, id, None)?;
        Err(Error::Refused(format!("{error}. No file was changed")))
    }

    /// This root's points, newest first.
    pub fn points(&mut self, root: &Root) -> Result<Vec<Point>> {
        let worktree = self.worktree(root);
        Ok(self.store.read(|db| worktree.points(db))?.unwrap_or_default())
    }

    /// The changes that bring a point's files back to what they were before it.
    pub fn plan_restore(&mut self, root: &Root, id: i64, force: bool) -> Result<Vec<Change>> {
        if self.points(root)?.iter().all(|point| point.id != id) {
            return Err(Error::Refused(format!("this worktree has no restore point {id}; restore_points lists them")));
        }
        let (mut changes, mut changed_since) = (Vec::new(), Vec::new());
        for Change { path, before, after, own_folder } in
            self.store.read(|db| points::changes(db, id))?.unwrap_or_default()
        {
            let now = root.read_for_edit(&path).map_err(at(&path))?;
            if bytes(&now) == bytes(&before) {
                continue;
            } else if bytes(&now) != bytes(&after) {
                changed_since.push(path.to_string());
            }
            let own_folder = if before.is_some() { root.first_missing_folder(&path) } else { own_folder };
            let restored = before.map(|old| Contents { bytes: old.bytes.clone(), ..now.clone().unwrap_or(old) });
            changes.push(Change { path, before: now, after: restored, own_folder });
        }
        if !changed_since.is_empty() && !force {
            return Err(Error::Refused(format!(
                "changed since point {id}: {}. Nothing was restored. Restore the later points first, or pass force=true, \
                 which saves the present bytes in a new point",
                changed_since.join(", ")
            )));
        }
        Ok(changes)
    }

    fn settle(&mut self, lock: &Lock, root: &Root, id: i64, state: Option<&str>) -> Result<()> {
        let worktree = self.worktree(root);
        if !self.write(|db| worktree.settle(db, id, state))? {
            lock.0.set_len(0)?;
        }
        Ok(())
    }

    fn worktree(&self, root: &Root) -> Worktree {
        Worktree::of(root, self.store.path())
    }

    fn write<T>(&mut self, change: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let Ok(value) = self.store.write(|db| change(db).map(Ok::<T, Infallible>))?;
        Ok(value)
    }
}

fn holds(root: &Root, change: &Change, contents: &Option<Contents>) -> bool {
    root.read_for_edit(&change.path).is_ok_and(|now| bytes(&now) == bytes(contents))
}

fn write_files(root: &Root, id: i64, changes: &[Change]) -> Result<()> {
    for (position, Change { path, after, .. }) in changes.iter().enumerate() {
        let draft = draft_name(id, position);
        after.iter().try_for_each(|contents| root.write_draft(path, &draft, contents)).map_err(at(path))?;
    }
    for (position, change) in changes.iter().enumerate() {
        if !holds(root, change, &change.before) {
            return Err(Error::Refused(format!("{} changed while it was being edited", change.path)));
        }
        switch(root, change, &draft_name(id, position), change.after.is_some())?;
    }
    remove_own_folders(root, changes.iter().filter(|change| change.after.is_none()));
    Ok(())
}

/// Puts the draft in the file's place or, with none, removes the file.
fn switch(root: &Root, Change { path, .. }: &Change, draft: &str, has_draft: bool) -> Result<()> {
    if has_draft { root.adopt_draft(path, draft) } else { root.remove_beside(path, path.name()) }.map_err(at(path))
}

/// Brings back each file that holds its new bytes, and leaves any other alone. It can be cut short and run again.
fn undo(root: &Root, id: i64, changes: &[Change]) -> Result<()> {
    for (position, change) in changes.iter().enumerate() {
        // First, since a full disk is the likeliest failure. One that cannot be removed harms nothing.
        let _ = root.remove_beside(&change.path, &draft_name(id, position));
    }
    for (position, change) in changes.iter().enumerate().filter(|(_, change)| holds(root, change, &change.after)) {
        let (path, draft) = (&change.path, draft_name(id, position));
        change.before.iter().try_for_each(|contents| root.write_draft(path, &draft, contents)).map_err(at(path))?;
        switch(root, change, &draft, change.before.is_some())?;
    }
    remove_own_folders(root, changes.iter().filter(|change| change.before.is_none()));
    Ok(())
}

fn remove_own_folders<'a>(root: &Root, removed: impl Iterator<Item = &'a Change>) {
    for change in removed {
        change.own_folder.iter().for_each(|folder| root.remove_empty_folders(&change.path, folder));
    }
}
