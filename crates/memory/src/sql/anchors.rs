use rutter_store::rusqlite::{Connection, Params, Result};

use super::{from_json, origin_id, to_json};
use crate::{Anchor, Origin};

/// The anchors that meet a condition, each with the `seq` of its note.
pub(crate) fn select(db: &Connection, condition: &str, values: impl Params) -> Result<Vec<(i64, Anchor)>> {
    let mut select = db.prepare_cached(&format!(
        "SELECT note, path, symbol, name, kind, shape, traits, project, worktree, branch, commit_id
         FROM memory_anchors JOIN memory_origins ON origin = id WHERE {condition} ORDER BY note, position"
    ))?;
    let rows = select.query_map(values, |row| {
        let anchor = Anchor {
            path: row.get(1)?,
            symbol: row.get(2)?,
            name: row.get(3)?,
            kind: row.get(4)?,
            shape: row.get(5)?,
            traits: from_json(row, 6)?,
            origin: Origin { project: row.get(7)?, worktree: row.get(8)?, branch: row.get(9)?, commit: row.get(10)? },
        };
        Ok((row.get(0)?, anchor))
    })?;
    rows.collect()
}

pub(crate) fn of(db: &Connection, note: i64) -> Result<Vec<Anchor>> {
    Ok(select(db, "note = ?1", [note])?.into_iter().map(|(_, anchor)| anchor).collect())
}

pub(crate) fn replace(db: &Connection, note: i64, anchors: &[Anchor]) -> Result<()> {
    db.prepare_cached("DELETE FROM memory_anchors WHERE note = ?1")?.execute([note])?;
    let mut insert = db.prepare_cached("INSERT INTO memory_anchors VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)")?;
    for (position, Anchor { path, symbol, name, kind, shape, traits, origin }) in (0..).zip(anchors) {
        insert.execute((note, position, path, symbol, name, kind, shape, to_json(traits), origin_id(db, origin)?))?;
    }
    Ok(())
}
