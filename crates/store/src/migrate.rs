//! Numbered migrations, counted apart for each feature, and the backup that comes before them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rusqlite::{Connection, OptionalExtension, TransactionBehavior};

use crate::error::Fault;
use crate::{changes, connect};

/// "Rutr" in the file's header.
const APPLICATION_ID: u32 = 0x5275_7472;
/// The layout of the file as a whole, in `user_version`. It rises only if features stop being independent.
const FILE_FORMAT: u32 = 1;
const BACKUP_INFIX: &str = ".backup-";

/// A feature's tables, as the steps that build them.
pub struct Schema {
    pub feature: &'static str,
    /// Step `n` takes the tables from version `n` to `n + 1`. A released step is never edited.
    pub migrations: &'static [&'static str],
}

impl Schema {
    pub(crate) fn version(&self) -> u32 {
        self.migrations.len() as u32
    }
}

/// The version of a feature's tables, 0 if it has none. Fails on a file that this release must leave alone.
pub(crate) fn version(connection: &Connection, schema: &Schema) -> Result<u32, Fault> {
    // One statement, so that all three are from one moment even while another process creates the file.
    let (application, format, empty): (i64, u32, bool) = connection
        .prepare_cached(
            "SELECT application_id, user_version, NOT EXISTS (SELECT 1 FROM sqlite_schema)
             FROM pragma_application_id, pragma_user_version",
        )?
        .query_row([], |row| Ok((row.get(0)?, row.get(1)?, row.get(2)?)))?;
    if application != i64::from(APPLICATION_ID) {
        return if application == 0 && empty { Ok(0) } else { Err(Fault::Foreign) };
    }
    if format > FILE_FORMAT {
        return Err(Fault::Newer { found: format, known: FILE_FORMAT });
    }
    let mut select = connection.prepare_cached("SELECT version FROM schema_versions WHERE feature = ?1")?;
    let found = select.query_row([schema.feature], |row| row.get(0)).optional()?.unwrap_or(0);
    if found > schema.version() { Err(Fault::Newer { found, known: schema.version() }) } else { Ok(found) }
}

/// Takes every missing step, or none.
pub(crate) fn upgrade(connection: &mut Connection, path: &Path, schema: &Schema) -> Result<(), Fault> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let from = version(&transaction, schema)?;
    if from == schema.version() {
        return Ok(());
    }
    if from > 0 {
        copy(path, &suffixed(path, &format!("{BACKUP_INFIX}{}-{from}", schema.feature)))?;
    }
    transaction.execute_batch(&format!(
        "PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FILE_FORMAT};
         CREATE TABLE IF NOT EXISTS schema_versions (feature TEXT PRIMARY KEY, version INTEGER NOT NULL) STRICT;"
    ))?;
    changes::untrack(&transaction)?;
    for step in &schema.migrations[from as usize..] {
        transaction.execute_batch(step)?;
    }
    transaction.execute("REPLACE INTO schema_versions VALUES (?1, ?2)", (schema.feature, schema.version()))?;
    changes::track(&transaction)?;
    Ok(transaction.commit()?)
}

/// Copies through a second connection, while the caller's holds off other writers.
pub(crate) fn copy(path: &Path, backup: &Path) -> Result<(), Fault> {
    let partial = suffixed(backup, ".partial");
    let _ = fs::remove_file(&partial);
    connect::create(&partial)?;
    // The cast lets a path that is not UTF-8 through.
    connect::open(path)?.execute("VACUUM INTO CAST(?1 AS TEXT)", [partial.as_os_str().as_encoded_bytes()])?;
    fs::File::options().write(true).open(&partial)?.sync_all()?;
    Ok(fs::rename(partial, backup)?)
}

#[expect(clippy::disallowed_methods, reason = "these are Rutter's own files")]
pub(crate) fn remove_backups(path: &Path) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let prefix = suffixed(&path, BACKUP_INFIX);
    for entry in fs::read_dir(path.parent().unwrap_or(&path))? {
        let other = entry?.path();
        if other.as_os_str().as_encoded_bytes().starts_with(prefix.as_os_str().as_encoded_bytes()) {
            fs::remove_file(other)?;
        }
    }
    Ok(())
}

pub(crate) fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
