//! Following a project that has moved, and joining two databases into one.

use std::convert::Infallible;
use std::fs;
use std::path::{MAIN_SEPARATOR_STR, Path};

use rusqlite::types::Value;
use rusqlite::{Connection, Params, params_from_iter};

use crate::changes::{quoted, strings};
use crate::error::Fault;
use crate::{Error, Schema, Store, connect, migrate};

/// Where a project's folder was and is.
pub struct Move {
    pub from: String,
    pub to: String,
    /// The worktree that holds it, or else the folder.
    pub top: String,
    /// Its place in that worktree: empty, or ending in `/`.
    pub prefix: String,
    /// Git's common directory, or else the folder.
    pub project: String,
}

/// How one feature's rows go along.
pub struct Transfer {
    pub schema: &'static Schema,
    pub relocate: fn(&Connection, &Move) -> rusqlite::Result<()>,
    /// Adds to `ours` what only `theirs` has. Doing it again must change nothing.
    pub merge: fn(ours: &Connection, theirs: &Connection) -> rusqlite::Result<()>,
}

impl Move {
    /// Rewrites a column of absolute paths.
    pub fn rebase(&self, db: &Connection, table: &str, column: &str) -> rusqlite::Result<()> {
        let update = format!(
            "UPDATE OR IGNORE {table} SET {column} = ?2 || substr({column}, length(?1) + 1)
             WHERE ?1 != ?2 AND instr({column} || ?3, ?1 || ?3) = 1"
        );
        db.execute(&update, (&self.from, &self.to, MAIN_SEPARATOR_STR)).map(drop)
    }

    pub fn apply(&self, database: &Path, features: &[&Transfer]) -> Result<(), Error> {
        for feature in features {
            let mut store = Store::new(database.into(), feature.schema);
            if store.read(|_| Ok(()))?.is_some() {
                let Ok(()) = store.write(|db| (feature.relocate)(db, self).map(Ok::<_, Infallible>))?;
            }
        }
        Ok(())
    }

    /// Gives `target` all that `source` holds. `source` is left as it is, so a failure at any point loses nothing.
    ///
    /// Only one process at a time may do this for one source.
    pub fn bring(&self, source: &Path, target: &Path, features: &[&Transfer]) -> Result<(), Error> {
        let draft = migrate::suffixed(source, "-draft");
        let result = (|| {
            let held = stage_copy(source, &draft).map_err(|fault| Error::new(source, fault))?;
            if held.iter().any(|name| features.iter().all(|known| known.schema.feature != name)) {
                return Err(Error::new(
                    source,
                    Fault::Newer { found: held.len() as u32, known: features.len() as u32 },
                ));
            }
            self.apply(&draft, features)?;
            if !target.exists() && put_in_place(&draft, target).is_ok() {
                return Ok(());
            }
            for feature in features.iter().filter(|feature| held.iter().any(|name| name == feature.schema.feature)) {
                let mut ours = Store::new(target.into(), feature.schema);
                let merge = |theirs: &Connection| {
                    Ok(ours.write(|ours| (feature.merge)(ours, theirs).map(Ok::<_, Infallible>)).map(drop))
                };
                Store::new(draft.clone(), feature.schema).read(merge)?.transpose()?;
            }
            Ok(())
        })();
        connect::remove(&draft);
        result
    }
}

/// Copies `source` once the writes under way have ended, and names the features that it holds.
fn stage_copy(source: &Path, draft: &Path) -> Result<Vec<String>, Fault> {
    let db = connect::open(source)?;
    db.execute_batch("BEGIN IMMEDIATE")?;
    migrate::version(&db, &Schema { feature: "", migrations: &[] })?;
    connect::remove(draft);
    migrate::copy(source, draft)?;
    let has_features = db.table_exists(None::<&str>, "schema_versions")?;
    Ok(if has_features { strings(&db, "SELECT feature FROM schema_versions")? } else { Vec::new() })
}

/// Fails if another process has made `target` meanwhile.
fn put_in_place(draft: &Path, target: &Path) -> Result<(), Fault> {
    let partial = migrate::suffixed(target, ".arriving");
    migrate::copy(draft, &partial)?;
    let linked = (|| {
        let db = connect::open(&partial)?;
        connect::use_write_ahead_log(&db)?;
        drop(db);
        // A log that outlived its database would be replayed into this one.
        if migrate::suffixed(target, "-wal").exists() {
            return Err(Fault::Busy);
        }
        Ok(fs::hard_link(&partial, target)?)
    })();
    connect::remove(&partial);
    linked
}

/// Every column of the rows of `table` that meet a condition, for a merge that need not know them all.
pub fn rows(db: &Connection, table: &str, condition: &str, values: impl Params) -> rusqlite::Result<Vec<Vec<Value>>> {
    let mut select = db.prepare_cached(&format!("SELECT * FROM {} WHERE {condition}", quoted(table)))?;
    let columns = select.column_count();
    select.query_map(values, |row| (0..columns).map(|column| row.get(column)).collect())?.collect()
}

/// Adds one of [`rows`], unless its key is taken, and says whether it did.
pub fn insert(db: &Connection, table: &str, row: &[Value]) -> rusqlite::Result<bool> {
    // The name is quoted. rutter: allow sql-injection
    let insert = format!("INSERT OR IGNORE INTO {} VALUES ({})", quoted(table), vec!["?"; row.len()].join(", "));
    Ok(db.prepare_cached(&insert)?.execute(params_from_iter(row))? > 0)
}
