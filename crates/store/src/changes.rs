//! A short log of which rows changed, from which a [`Replica`](crate::Replica) catches up.
//!
//! Triggers in the file write it, so no feature has to, and it commits with the change itself.

use rusqlite::{Connection, Result};

pub(crate) const LOG: &str = "store_changes";
/// A replica that is further behind is copied anew.
const KEPT_CHANGES: u32 = 2000;
const EVENTS: [(&str, &[&str]); 3] = [("INSERT", &["new"]), ("DELETE", &["old"]), ("UPDATE", &["old", "new"])];

/// Starts logging the changes of every table, unless that is done already. Call it in a transaction.
pub(crate) fn track(db: &Connection) -> Result<()> {
    if is_tracked(db, "main")? {
        return Ok(());
    }
    untrack(db)?;
    // `nonce` tells an entry from the one with its number in a file that has gone another way, as a backup may.
    db.execute_batch(&format!(
        "CREATE TABLE IF NOT EXISTS {LOG} (
             seq INTEGER PRIMARY KEY, name TEXT NOT NULL, key TEXT NOT NULL, nonce INTEGER NOT NULL
         ) STRICT;
         DELETE FROM {LOG};
         INSERT INTO {LOG} VALUES (NULL, '', '[]', random());
         CREATE TRIGGER {LOG}_trim AFTER INSERT ON {LOG} WHEN new.seq % 100 = 0
         BEGIN DELETE FROM {LOG} WHERE seq < new.seq - {KEPT_CHANGES}; END;"
    ))?;
    for (number, table) in tables(db, "main")?.iter().enumerate() {
        let key = key_of(db, table)?;
        for (event, rows) in EVENTS {
            let entry = |row: &&str| {
                let values: Vec<_> = key.iter().map(|column| format!("{row}.{column}")).collect();
                format!("(NULL, '{}', json_array({}), random())", table.replace('\'', "''"), values.join(", "))
            };
            let (table, entries) = (quoted(table), rows.iter().map(entry).collect::<Vec<_>>().join(", "));
            db.execute_batch(&format!(
                "CREATE TRIGGER {LOG}_{number}_{event} AFTER {event} ON {table}
                 BEGIN INSERT INTO {LOG} VALUES {entries}; END"
            ))?;
        }
    }
    Ok(())
}

/// Lets a migration change tables freely.
pub(crate) fn untrack(db: &Connection) -> Result<()> {
    triggers(db, "main")?.iter().try_for_each(|name| db.execute_batch(&format!("DROP TRIGGER {}", quoted(name))))
}

pub(crate) fn is_tracked(db: &Connection, schema: &str) -> Result<bool> {
    Ok(triggers(db, schema)?.len() == tables(db, schema)?.len() * EVENTS.len() + 1)
}

fn triggers(db: &Connection, schema: &str) -> Result<Vec<String>> {
    strings(db, &format!("SELECT name FROM {schema}.sqlite_schema WHERE type = 'trigger' AND name GLOB '{LOG}_*'"))
}

/// All but the log and SQLite's own.
pub(crate) fn tables(db: &Connection, schema: &str) -> Result<Vec<String>> {
    let condition = format!("type = 'table' AND name NOT GLOB 'sqlite_*' AND name != '{LOG}'");
    strings(db, &format!("SELECT name FROM {schema}.sqlite_schema WHERE {condition}"))
}

/// The quoted columns of a table's primary key.
pub(crate) fn key_of(db: &Connection, table: &str) -> Result<Vec<String>> {
    let mut select = db.prepare_cached("SELECT name FROM pragma_table_info(?1, 'main') WHERE pk > 0 ORDER BY pk")?;
    select.query_map([table], |row| Ok(quoted(&row.get::<_, String>(0)?)))?.collect()
}

pub(crate) fn strings(db: &Connection, query: &str) -> Result<Vec<String>> {
    db.prepare(query)?.query_map([], |row| row.get(0))?.collect()
}

pub(crate) fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}
