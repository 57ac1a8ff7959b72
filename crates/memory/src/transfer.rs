//! Notes go along when their project moves.

use rutter_store::rusqlite::{Connection, Result};
use rutter_store::{Move, Transfer};

use crate::merge::merge;
use crate::sql::{SCHEMA, anchors, notes};
use crate::{Note, Scope};

pub static TRANSFER: Transfer = Transfer { schema: &SCHEMA, relocate, merge: merge_all };

fn relocate(db: &Connection, moved: &Move) -> Result<()> {
    db.execute("UPDATE memory_anchors SET path = ?1 || path WHERE ?1 != ''", [&moved.prefix])?;
    relocate_origins(db, "memory_origins", moved)
}

/// For a table with the `project` and `worktree` of an [`Origin`](crate::Origin).
pub fn relocate_origins(db: &Connection, table: &str, moved: &Move) -> Result<()> {
    let update = format!(
        "UPDATE OR IGNORE {table} SET project = ?1, worktree = iif(worktree = ?2, ?3, worktree) WHERE project != ''"
    );
    db.execute(&update, (&moved.project, &moved.from, &moved.top)).map(drop)
}

/// Vectors stay behind, and are made again.
fn merge_all(ours: &Connection, theirs: &Connection) -> Result<()> {
    for note in notes::select(theirs, Scope::Project, "true ORDER BY seq", [])? {
        let (bound, origin) = (anchors::of(theirs, note.seq)?, notes::origin(theirs, &note)?);
        merge(ours, Note { holder: None, ..note }, &bound, &origin)?;
    }
    Ok(())
}
