//! Restore points go along when their project moves.

use rutter_store::rusqlite::types::Value;
use rutter_store::rusqlite::{Connection, Result};
use rutter_store::{Transfer, insert, rows};

use crate::points::SCHEMA;

pub static TRANSFER: Transfer =
    Transfer { schema: &SCHEMA, relocate: |db, moved| moved.rebase(db, "edit_points", "root"), merge };

/// A point that arrives takes the next id.
fn merge(ours: &Connection, theirs: &Connection) -> Result<()> {
    let mut select = theirs.prepare("SELECT id, created_at, message FROM edit_points ORDER BY id")?;
    for point in select.query_map([], |row| <(i64, i64, String)>::try_from(row))? {
        let (id, created_at, message) = point?;
        if !rows(ours, "edit_points", "created_at = ? AND message = ?", (created_at, message))?.is_empty() {
            continue;
        }
        let is_used = "hash IN (SELECT before FROM edit_files WHERE point = ?1
                                UNION SELECT after FROM edit_files WHERE point = ?1)";
        for blob in rows(theirs, "edit_blobs", is_used, [id])? {
            insert(ours, "edit_blobs", &blob)?;
        }
        // The first column of both tables is the point's id.
        let mut new_id = Value::Null;
        for (table, condition) in [("edit_points", "id = ?"), ("edit_files", "point = ?")] {
            for mut row in rows(theirs, table, condition, [id])? {
                row[0] = new_id.clone();
                insert(ours, table, &row)?;
            }
            new_id = ours.last_insert_rowid().into();
        }
    }
    Ok(())
}
