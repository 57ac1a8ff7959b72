use rutter_store::rusqlite::{Connection, Result};

use crate::Note;

pub(crate) struct Stored {
    pub(crate) id: i64,
    pub(crate) note: i64,
    pub(crate) vector: Box<[f32]>,
}

/// A model's vectors with ids above `last`, in their order.
pub(crate) fn after(db: &Connection, model: &str, last: i64) -> Result<Vec<Stored>> {
    let mut select =
        db.prepare_cached("SELECT id, note, vector FROM memory_vectors WHERE id > ?1 AND model = ?2 ORDER BY id")?;
    let rows = select.query_map((last, model), |row| {
        let (values, _) = row.get_ref(2)?.as_blob().unwrap_or_default().as_chunks();
        Ok(Stored {
            id: row.get(0)?,
            note: row.get(1)?,
            vector: values.iter().copied().map(f32::from_le_bytes).collect(),
        })
    })?;
    rows.collect()
}

/// Does nothing if the note was corrected or erased while its vector was being made.
pub(crate) fn put(db: &Connection, note: &Note, model: &str, vector: &[f32]) -> Result<()> {
    let bytes: Vec<u8> = vector.iter().flat_map(|value| value.to_le_bytes()).collect();
    let mut insert = db.prepare_cached(
        "REPLACE INTO memory_vectors (note, model, vector) SELECT seq, ?3, ?4 FROM memory_notes WHERE id = ?1 AND content = ?2",
    )?;
    insert.execute((&note.id, &note.content, model, bytes)).map(drop)
}
