//! A review to and from its tables.

use rutter_store::rusqlite::{Connection, Error, Result, Row, params};

use super::footprint::{CodeHash, Footprint};
use super::review::{Chunk, Entry, Review, State};
use crate::Severity;

const STATES: [(State, &str); 3] =
    [(State::Open, "open"), (State::Cleared, "cleared"), (State::Dismissed, "dismissed")];

pub(super) fn insert(db: &Connection, worktree: &str, review: &Review) -> Result<()> {
    let Review { id, profile, base, updated_at, .. } = review;
    db.execute(
        "INSERT INTO review_reviews VALUES (?, ?, ?, ?, ?5, ?5)",
        params![id, worktree, profile, base, updated_at],
    )?;
    let mut step = db.prepare("INSERT INTO review_steps VALUES (?, ?, ?)")?;
    (1_u32..).zip(&review.steps).try_for_each(|(number, title)| step.execute(params![id, number, title]).map(drop))
}

pub(super) fn save(db: &Connection, review: &Review) -> Result<()> {
    let id = &review.id;
    db.execute("UPDATE review_reviews SET updated_at = ? WHERE id = ?", params![review.updated_at, id])?;
    let mut put = db.prepare("REPLACE INTO review_chunks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    for (number, chunk) in (1_u32..).zip(&review.chunks) {
        let Chunk { step, file, passed, replaced, footprint, code, file_hash, created_at } = chunk;
        let ((symbols, words), (lines, hash)) = (columns(footprint), code.map(|it| (it.lines, it.hash)).unzip());
        put.execute(params![
            id, number, step, file, passed, replaced, symbols, words, lines, hash, file_hash, created_at
        ])?;
    }
    let mut put =
        db.prepare("REPLACE INTO review_findings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    for it in &review.entries {
        let (symbols, words) = columns(&it.footprint);
        let state = STATES.iter().find(|(state, _)| *state == it.state).map(|(_, name)| name);
        put.execute(params![
            id,
            it.number,
            it.chunk,
            it.rule,
            it.severity.as_str(),
            it.category,
            it.message,
            it.file,
            it.line,
            it.file_line,
            it.evidence,
            symbols,
            words,
            state,
            it.reason,
            it.closed_at,
            it.code.map(|code| code.lines),
            it.code.map(|code| code.hash)
        ])?;
    }
    Ok(())
}

/// The reviews of a worktree, or the one with this id, that were updated `since`.
pub(super) fn load(db: &Connection, worktree: &str, id: Option<&str>, since: i64) -> Result<Vec<Review>> {
    let mut reviews = db.prepare(
        "SELECT * FROM review_reviews WHERE worktree = ? AND id = ifnull(lower(trim(?)), id) AND updated_at >= ? \
         ORDER BY updated_at DESC, rowid DESC",
    )?;
    let review = |row: &Row<'_>| {
        let id: String = row.get("id")?;
        let review = Review {
            profile: row.get("profile")?,
            base: row.get("base")?,
            updated_at: row.get("updated_at")?,
            steps: parts(db, "review_steps", &id, |row| row.get("title"))?,
            chunks: parts(db, "review_chunks", &id, chunk)?,
            entries: parts(db, "review_findings", &id, entry)?,
            id,
        };
        let has_chunk = |entry: &Entry| (1..=review.chunks.len()).contains(&(entry.chunk as usize));
        if review.entries.iter().all(has_chunk) { Ok(review) } else { Err(unknown("chunk")) }
    };
    reviews.query_map(params![worktree, id, since], review)?.collect()
}

pub(super) fn updated_before(db: &Connection, time: i64) -> Result<Vec<String>> {
    db.prepare("SELECT id FROM review_reviews WHERE updated_at < ?")?.query_map([time], |row| row.get(0))?.collect()
}

pub(super) fn delete(db: &Connection, id: &str) -> Result<()> {
    for table in ["review_findings", "review_chunks", "review_steps"] {
        db.execute(&format!("DELETE FROM {table} WHERE review = ?"), [id])?;
    }
    db.execute("DELETE FROM review_reviews WHERE id = ?", [id]).map(drop)
}

fn parts<T>(db: &Connection, table: &str, id: &str, read: fn(&Row<'_>) -> Result<T>) -> Result<Vec<T>> {
    db.prepare(&format!("SELECT * FROM {table} WHERE review = ? ORDER BY number"))?.query_map([id], read)?.collect()
}

fn chunk(row: &Row<'_>) -> Result<Chunk> {
    Ok(Chunk {
        step: row.get("step")?,
        file: row.get("file")?,
        passed: row.get("passed")?,
        replaced: row.get("replaced")?,
        footprint: footprint(row)?,
        code: hash_of(row)?,
        file_hash: row.get("file_hash")?,
        created_at: row.get("created_at")?,
    })
}

fn entry(row: &Row<'_>) -> Result<Entry> {
    let (severity, state): (String, String) = (row.get("severity")?, row.get("state")?);
    Ok(Entry {
        number: row.get("number")?,
        chunk: row.get("chunk")?,
        rule: row.get("rule")?,
        severity: Severity::ALL.into_iter().find(|it| it.as_str() == severity).ok_or_else(|| unknown("severity"))?,
        category: row.get("category")?,
        message: row.get("message")?,
        file: row.get("file")?,
        line: row.get("line")?,
        file_line: row.get("file_line")?,
        evidence: row.get("evidence")?,
        footprint: footprint(row)?,
        code: hash_of(row)?,
        state: STATES.iter().find(|(_, name)| *name == state).ok_or_else(|| unknown("state"))?.0,
        reason: row.get("reason")?,
        closed_at: row.get("closed_at")?,
    })
}

fn hash_of(row: &Row<'_>) -> Result<Option<CodeHash>> {
    let code = row.get::<_, Option<u32>>("code_lines")?.zip(row.get("code_hash")?);
    Ok(code.map(|(lines, hash)| CodeHash { lines, hash }))
}

fn footprint(row: &Row<'_>) -> Result<Footprint> {
    let (symbols, words): (String, String) = (row.get("symbols")?, row.get("words")?);
    let words = words.lines().filter_map(|word| u32::from_str_radix(word, 16).ok()).collect();
    Ok(Footprint { symbols: symbols.lines().map(str::to_owned).collect(), words })
}

fn columns(footprint: &Footprint) -> (String, String) {
    let words: Vec<String> = footprint.words.iter().map(|word| format!("{word:x}")).collect();
    (footprint.symbols.join("\n"), words.join("\n"))
}

fn unknown(column: &str) -> Error {
    Error::InvalidColumnName(format!("a stored finding has an unknown {column}"))
}
