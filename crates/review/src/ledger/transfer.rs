//! Open reviews go along when their project moves.

use rutter_store::rusqlite::{Connection, Result};
use rutter_store::{Transfer, insert, rows};

pub static TRANSFER: Transfer =
    Transfer { schema: &super::SCHEMA, relocate: |db, moved| moved.rebase(db, "review_reviews", "worktree"), merge };

/// A review that both have stays as it is here.
fn merge(ours: &Connection, theirs: &Connection) -> Result<()> {
    let mut parts = theirs.prepare(
        "SELECT name FROM sqlite_schema WHERE type = 'table' AND name GLOB 'review_*' AND name != 'review_reviews'",
    )?;
    let parts: Vec<String> = parts.query_map([], |row| row.get(0))?.collect::<Result<_>>()?;
    for review in rows(theirs, "review_reviews", "true", [])? {
        if insert(ours, "review_reviews", &review)? {
            for table in &parts {
                for row in rows(theirs, table, "review = ?", [&review[0]])? {
                    insert(ours, table, &row)?;
                }
            }
        }
    }
    Ok(())
}
