//! A second file with all that a database holds, kept in step at the cost of what has changed.

use std::path::{Path, PathBuf};

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior};

use crate::Error;
use crate::changes::{self, LOG, quoted, strings};
use crate::connect::{self, Identity};
use crate::error::Fault;

/// Making one touches no file. It never writes to the original.
pub struct Replica {
    original: PathBuf,
    path: PathBuf,
    open: Option<(Connection, Identity)>,
}

impl Replica {
    pub fn new(original: PathBuf, path: PathBuf) -> Self {
        Self { original, path, open: None }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Takes over every change, deletions too. If the original is missing or damaged, the replica stays as it is.
    pub fn update(&mut self) -> Result<(), Error> {
        if !self.original.exists() {
            return Ok(());
        }
        let mut result = self.catch_up();
        if result.is_err() && self.is_damaged() {
            self.open = None;
            connect::remove(&self.path);
            result = self.catch_up();
        }
        result.map_err(|fault| Error::new(&self.path, fault))
    }

    /// Updates it, and leaves no copy of deleted rows in it.
    pub fn scrub(&mut self) -> Result<(), Error> {
        self.update()?;
        let Some((connection, _)) = &self.open else { return Ok(()) };
        connect::scrub(connection).map_err(|fault| Error::new(&self.path, fault))
    }

    fn is_damaged(&self) -> bool {
        let verdict = connect::open(&self.path).map_err(Fault::from).and_then(|it| connect::check(&it));
        verdict.is_err_and(|fault| matches!(Error::new(&self.path, fault), Error::Damaged { .. }))
    }

    fn catch_up(&mut self) -> Result<(), Fault> {
        let current = self.open.take().filter(|(_, identity)| Identity::of(&self.path).ok() == Some(*identity));
        let (db, _) = self.open.insert(current.map_or_else(|| open(&self.path), Ok)?);
        // Attached for each update, since another file may have taken the original's name.
        db.execute("ATTACH CAST(?1 AS TEXT) AS original", [self.original.as_os_str().as_encoded_bytes()])?;
        let result = copy_changes(db);
        db.execute_batch("DETACH original")?;
        Ok(result?)
    }
}

impl Drop for Replica {
    fn drop(&mut self) {
        // Not sooner: detaching would fold the original's log, which only a store that has checked the file may do.
        if let Some((db, _)) = &self.open {
            let _ = db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false);
        }
    }
}

fn open(path: &Path) -> Result<(Connection, Identity), Fault> {
    if !path.exists() {
        connect::create(path)?;
    }
    let (identity, db) = (Identity::of(path)?, connect::open(path)?);
    connect::use_write_ahead_log(&db)?;
    // What a power cut takes from the replica is still in the original.
    db.execute_batch("PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = OFF")?;
    Ok((db, identity))
}

enum Lag {
    None,
    /// The changes after this entry of the log.
    Since(i64),
    Everything,
}

fn copy_changes(db: &mut Connection) -> rusqlite::Result<()> {
    // Most calls change nothing, and need not wait for another process's write.
    if matches!(lag(&*db.transaction()?)?, Lag::None) {
        return Ok(());
    }
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    match lag(&db)? {
        Lag::None => return Ok(()),
        Lag::Since(seq) => copy_rows(&db, seq)?,
        Lag::Everything => copy_everything(&db)?,
    }
    for (table, rows) in [(LOG, "ORDER BY seq DESC LIMIT 1"), ("sqlite_sequence", "")] {
        if db.table_exists(Some("main"), table)? && db.table_exists(Some("original"), table)? {
            // Names are quoted. rutter: allow sql-injection
            db.execute_batch(&format!(
                "DELETE FROM main.{table}; INSERT INTO main.{table} SELECT * FROM original.{table} {rows}"
            ))?;
        }
    }
    db.commit()
}

fn lag(db: &Connection) -> rusqlite::Result<Lag> {
    let layout = layout(db, "original")?;
    // A file that is being created has nothing to give yet.
    if layout.is_empty() {
        return Ok(Lag::None);
    }
    if layout != self::layout(db, "main")? {
        return Ok(Lag::Everything);
    }
    // The next write starts the log, which changes the layout.
    if !db.table_exists(Some("original"), LOG)? {
        return Ok(Lag::None);
    }
    let query = format!(
        "SELECT seq, seq = (SELECT max(seq) FROM original.{LOG}) FROM main.{LOG} JOIN original.{LOG} USING (seq, nonce)"
    );
    Ok(match db.query_row(&query, [], |row| Ok((row.get(0)?, row.get(1)?))).optional()? {
        Some((_, true)) => Lag::None,
        Some((seq, false)) if changes::is_tracked(db, "original")? => Lag::Since(seq),
        _ => Lag::Everything,
    })
}

/// The statements that make the tables, and then the indexes.
fn layout(db: &Connection, schema: &str) -> rusqlite::Result<Vec<String>> {
    let condition = "type IN ('table', 'index') AND name NOT GLOB 'sqlite_*'";
    strings(db, &format!("SELECT sql FROM {schema}.sqlite_schema WHERE {condition} ORDER BY type DESC, name"))
}

fn copy_rows(db: &Connection, since: i64) -> rusqlite::Result<()> {
    for table in strings(db, &format!("SELECT DISTINCT name FROM original.{LOG} WHERE seq > {since}"))? {
        let key = changes::key_of(db, &table)?;
        let logged: Vec<_> = (0..key.len()).map(|place| format!("key ->> {place}")).collect();
        // A table with no key is copied whole.
        let [key, logged] =
            [key, logged].map(|columns| if columns.is_empty() { "1".into() } else { columns.join(", ") });
        let changed = format!("({key}) IN (SELECT {logged} FROM original.{LOG} WHERE seq > {since} AND name = ?1)");
        let name = quoted(&table);
        db.execute(&format!("DELETE FROM main.{name} WHERE {changed}"), [&table])?;
        db.execute(&format!("REPLACE INTO main.{name} SELECT * FROM original.{name} WHERE {changed}"), [&table])?;
    }
    Ok(())
}

fn copy_everything(db: &Connection) -> rusqlite::Result<()> {
    for table in changes::tables(db, "main")?.iter().map(String::as_str).chain([LOG]) {
        db.execute(&format!("DROP TABLE IF EXISTS main.{}", quoted(table)), [])?;
    }
    for statement in layout(db, "original")? {
        db.execute(&statement, [])?;
    }
    for table in changes::tables(db, "original")? {
        // The name is quoted. rutter: allow sql-injection
        db.execute(&format!("INSERT INTO main.{0} SELECT * FROM original.{0}", quoted(&table)), [])?;
    }
    for pragma in ["application_id", "user_version"] {
        let value: i64 = db.pragma_query_value(Some("original"), pragma, |row| row.get(0))?;
        db.pragma_update(Some("main"), pragma, value)?;
    }
    Ok(())
}
