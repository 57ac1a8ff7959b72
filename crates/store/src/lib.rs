//! The SQLite file that holds what cannot be rebuilt: its connection, migrations, backups and replica.
//!
//! This crate must not know any feature. Each one brings a [`Schema`], opens a [`Store`] of its own
//! on the shared file, and keeps its own SQL.

mod changes;
mod connect;
mod error;
mod migrate;
mod replica;
#[cfg(test)]
mod tests;
mod transfer;

use std::path::{Path, PathBuf};

pub use error::Error;
pub use migrate::Schema;
pub use replica::Replica;
pub use rusqlite;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, TransactionBehavior};
pub use transfer::{Move, Transfer, insert, rows};

use crate::connect::Identity;
use crate::error::Fault;

/// One feature's connection to the database.
///
/// Making one touches nothing: the file is opened by the first read, and created by the first write.
pub struct Store {
    path: PathBuf,
    schema: &'static Schema,
    open: Option<Open>,
    openings: u64,
}

struct Open {
    connection: Connection,
    identity: Identity,
    /// Whether every page was found sound. That reads the whole file, so only writers wait for it.
    checked: bool,
    /// Whether its changes are known to be logged.
    is_tracked: bool,
}

impl Store {
    pub fn new(path: PathBuf, schema: &'static Schema) -> Self {
        Self { path, schema, open: None, openings: 0 }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Changes when the file may have been replaced or removed, which voids whatever was cached from it.
    pub fn file_generation(&mut self) -> u64 {
        self.let_go_if_replaced();
        self.openings
    }

    /// Runs `query` on one consistent state. Gives `None` if the feature has never written.
    pub fn read<T>(&mut self, query: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<Option<T>, Error> {
        let schema = self.schema;
        let result = (|| {
            let Some(open) = self.connect(false)? else { return Ok(None) };
            let open = match migrate::version(&open.connection, schema)? {
                0 => return Ok(None),
                version if version < schema.version() => self.prepare_to_write()?,
                _ => open,
            };
            let transaction = open.connection.transaction()?;
            Ok(Some(query(&transaction)?))
        })();
        self.finish_call(result)
    }

    /// Runs `change` as one transaction, which is on the disk when this returns `Ok(Ok(_))`.
    ///
    /// The inner result is the feature's own: a refusal there undoes the transaction too.
    pub fn write<T, Refusal>(
        &mut self,
        change: impl FnOnce(&Connection) -> rusqlite::Result<Result<T, Refusal>>,
    ) -> Result<Result<T, Refusal>, Error> {
        let (path, schema) = (self.path.clone(), self.schema);
        let result = (|| {
            // Taking the lock first spares a reader's upgrade, which SQLite fails at once instead of waiting.
            let Open { connection, identity, is_tracked, .. } = self.prepare_to_write()?;
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            // While this one waited, the file may have been joined to another, or migrated by a newer release.
            if Identity::of(&path).ok() != Some(*identity) {
                return Err(Fault::Moved);
            }
            migrate::version(&transaction, schema)?;
            if !*is_tracked {
                changes::track(&transaction)?;
            }
            let outcome = change(&transaction)?;
            if outcome.is_ok() {
                transaction.commit()?;
                *is_tracked = true;
            }
            Ok(outcome)
        })();
        self.finish_call(result)
    }

    /// Reads every page, and fails if one is damaged.
    pub fn check(&mut self) -> Result<(), Error> {
        let result = self.connect(false).and_then(|open| open.map_or(Ok(()), Open::check));
        self.finish_call(result)
    }

    /// Leaves no copy of deleted rows: none in free pages, the write-ahead log or backups.
    pub fn scrub(&mut self) -> Result<(), Error> {
        let result = (|| {
            connect::scrub(&self.prepare_to_write()?.connection)?;
            Ok(migrate::remove_backups(&self.path)?)
        })();
        self.finish_call(result)
    }

    fn let_go_if_replaced(&mut self) {
        // SQLite would go on writing to a file that no longer has a name, and acknowledge those writes.
        if self.open.as_ref().is_some_and(|open| Identity::of(&self.path).ok() != Some(open.identity)) {
            self.open = None;
            self.openings += 1;
        }
    }

    fn connect(&mut self, create: bool) -> Result<Option<&mut Open>, Fault> {
        self.let_go_if_replaced();
        if self.open.is_none() {
            if !self.path.try_exists()? {
                if !create {
                    return Ok(None);
                }
                connect::create(&self.path)?;
            }
            let identity = Identity::of(&self.path)?;
            let connection = if create { connect::open(&self.path) } else { connect::open_to_read(&self.path) }?;
            self.open = Some(Open { connection, identity, checked: false, is_tracked: false });
        }
        Ok(self.open.as_mut())
    }

    fn prepare_to_write(&mut self) -> Result<&mut Open, Fault> {
        let (path, schema) = (self.path.clone(), self.schema);
        let open = self.connect(true)?.expect("`connect` creates the file when asked to");
        let version = migrate::version(&open.connection, schema)?;
        if !open.checked {
            open.check()?;
        }
        if version < schema.version() {
            connect::use_write_ahead_log(&open.connection)?;
            migrate::upgrade(&mut open.connection, &path, schema)?;
        }
        // Only a connection that has vouched for the file may fold the log into it on closing.
        open.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
        Ok(open)
    }

    /// A connection that cannot write serves one call, since the disk may be mended by the next.
    fn finish_call<T>(&mut self, result: Result<T, Fault>) -> Result<T, Error> {
        if self.open.take_if(|open| open.connection.is_readonly(rusqlite::MAIN_DB) == Ok(true)).is_some() {
            self.openings += 1;
        }
        result.map_err(|fault| self.explain(fault))
    }

    fn explain(&mut self, fault: Fault) -> Error {
        let error = Error::new(&self.path, fault);
        if matches!(error, Error::Damaged { .. } | Error::Newer { .. } | Error::Foreign { .. })
            && let Some(open) = self.open.take()
        {
            // Start afresh next time: the user may put a good copy in its place.
            let _ = open.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
            self.openings += 1;
        }
        error
    }
}

impl Open {
    fn check(&mut self) -> Result<(), Fault> {
        let verdict = connect::check(&self.connection);
        self.checked = verdict.is_ok();
        verdict
    }
}
