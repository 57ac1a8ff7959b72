use rutter_store::rusqlite::{Connection, OptionalExtension, Params, Result, Row, params};

use super::{from_json, origin_id, to_json};
use crate::{Note, NoteType, Origin, Scope, Time, wording};

const COLUMNS: &str = "id, content, type, tier, confidence, repeats, created_at, updated_at, deleted_at, session, \
     holder, entities, facts, history, deprecated, imported, extracted, superseded_by, folded_into";

/// The notes that meet a condition, which is SQL of our own with the user's text in `values`.
pub(crate) fn select(db: &Connection, scope: Scope, condition: &str, values: impl Params) -> Result<Vec<Note>> {
    let mut select = db.prepare_cached(&format!("SELECT {COLUMNS}, seq FROM memory_notes WHERE {condition}"))?;
    select.query_map(values, |row| read(row, scope))?.collect()
}

pub(crate) fn get(db: &Connection, scope: Scope, id: &str) -> Result<Option<Note>> {
    Ok(select(db, scope, "id = ?1", [id])?.pop())
}

pub(crate) fn revision(db: &Connection) -> Result<i64> {
    db.prepare_cached("SELECT coalesce(max(revision), 0) FROM memory_notes")?.query_row([], |row| row.get(0))
}

/// The servers, alive or not, that have private notes here.
pub(crate) fn holders(db: &Connection) -> Result<Vec<String>> {
    let mut select = db.prepare_cached("SELECT DISTINCT holder FROM memory_notes WHERE holder IS NOT NULL")?;
    select.query_map([], |row| row.get(0))?.collect()
}

fn read(row: &Row, scope: Scope) -> Result<Note> {
    Ok(Note {
        scope,
        id: row.get(0)?,
        content: row.get(1)?,
        kind: row.get_ref(2)?.as_str().ok().and_then(NoteType::named).unwrap_or_default(),
        tier: row.get::<_, u8>(3)?.min(3),
        confidence: row.get(4)?,
        repeats: row.get(5)?,
        created_at: Time(row.get(6)?),
        updated_at: Time(row.get(7)?),
        deleted_at: row.get::<_, Option<i64>>(8)?.map(Time),
        session: row.get(9)?,
        holder: row.get(10)?,
        entities: from_json(row, 11)?,
        facts: from_json(row, 12)?,
        history: from_json(row, 13)?,
        deprecated: row.get(14)?,
        imported: row.get(15)?,
        extracted: row.get(16)?,
        superseded_by: row.get(17)?,
        folded_into: row.get(18)?,
        seq: row.get(19)?,
    })
}

/// Adds a note that was made here, under an id that no other has.
pub(crate) fn add(db: &Connection, note: &mut Note, origin: &Origin) -> Result<()> {
    while get(db, note.scope, &note.id)?.is_some() {
        note.id = crate::note::new_id(note.created_at);
    }
    put(db, note)?;
    set_origin(db, note, origin)
}

pub(crate) fn origin(db: &Connection, note: &Note) -> Result<Origin> {
    let mut select = db.prepare_cached(
        "SELECT project, worktree, branch, commit_id FROM memory_origins
         WHERE id = (SELECT origin FROM memory_notes WHERE seq = ?1)",
    )?;
    let (project, worktree, branch, commit) =
        select.query_row([note.seq], |row| row.try_into()).optional()?.unwrap_or_default();
    Ok(Origin { project, worktree, branch, commit })
}

pub(crate) fn set_origin(db: &Connection, note: &Note, origin: &Origin) -> Result<()> {
    let mut update = db.prepare_cached("UPDATE memory_notes SET origin = ?2 WHERE seq = ?1")?;
    update.execute((note.seq, origin_id(db, origin)?)).map(drop)
}

/// Adds or replaces a note, and drops the vectors of a text that it no longer has.
pub(crate) fn put(db: &Connection, note: &mut Note) -> Result<()> {
    db.prepare_cached(
        "DELETE FROM memory_vectors WHERE note = (SELECT seq FROM memory_notes WHERE id = ?1 AND content != ?2)",
    )?
    .execute((&note.id, &note.content))?;
    const VALUES: &str =
        "?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15, ?16, ?17, ?18, ?19, ?20, ?21";
    let mut upsert = db.prepare_cached(&format!(
        "INSERT INTO memory_notes ({COLUMNS}, digest, revision) VALUES ({VALUES})
         ON CONFLICT (id) DO UPDATE SET ({COLUMNS}, digest, revision) = ({VALUES}) RETURNING seq"
    ))?;
    let values = params![
        note.id,
        note.content,
        note.kind.as_str(),
        note.tier,
        note.confidence,
        note.repeats,
        note.created_at.0,
        note.updated_at.0,
        note.deleted_at.map(|time| time.0),
        note.session,
        note.holder,
        to_json(&note.entities),
        to_json(&note.facts),
        to_json(&note.history),
        note.deprecated,
        note.imported,
        note.extracted,
        note.superseded_by,
        note.folded_into,
        wording::digest(&note.content),
        revision(db)? + 1,
    ];
    note.seq = upsert.query_row(values, |row| row.get(0))?;
    Ok(())
}
