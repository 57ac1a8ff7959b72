//! Decisions, feedback and observed calls go along when their project moves.

use rustc_hash::FxHashMap;
use rutter_memory::relocate_origins;
use rutter_store::rusqlite::types::Value;
use rutter_store::rusqlite::{Connection, OptionalExtension, Result, params};
use rutter_store::{Move, Transfer, insert, rows};

use crate::Id;

pub static TRANSFER: Transfer = Transfer {
    schema: &super::SCHEMA,
    relocate: |db, moved| {
        prefix_anchors(db, "knowledge_feedback", moved)?;
        relocate_origins(db, "knowledge_feedback", moved)?;
        relocate_origins(db, "knowledge_decisions", moved)
    },
    merge: |ours, theirs| {
        let renumbered = merge_decisions(ours, theirs)?;
        merge_feedback(ours, theirs, &renumbered)
    },
};

pub static OBSERVED_TRANSFER: Transfer = Transfer {
    schema: &super::observed::SCHEMA,
    relocate: |db, moved| {
        prefix_anchors(db, "observed_ends", moved)?;
        db.execute("UPDATE OR IGNORE observed_ends SET path = ?1 || path WHERE ?1 != ''", [&moved.prefix])?;
        let update =
            "UPDATE OR IGNORE observed_calls SET caller_path = ?1 || caller_path, callee_path = ?1 || callee_path
                      WHERE ?1 != ''";
        db.execute(update, [&moved.prefix]).map(drop)
    },
    merge: |ours, theirs| {
        for table in ["observed_calls", "observed_ends"] {
            rows(theirs, table, "true", [])?.iter().try_for_each(|row| insert(ours, table, row).map(drop))?;
        }
        Ok(())
    },
};

fn prefix_anchors(db: &Connection, table: &str, moved: &Move) -> Result<()> {
    let update =
        // The table is one of ours. rutter: allow sql-injection
        format!("UPDATE {table} SET anchor = json_set(anchor, '$.path', ?1 || (anchor ->> 'path')) WHERE ?1 != ''");
    db.execute(&update, [&moved.prefix]).map(drop)
}

struct Row {
    id: Id,
    content: String,
    /// It tells a version from all others, in any database.
    made_at: i64,
    /// `restores`, `project`, `worktree` and `commit_id`.
    rest: [Value; 4],
}

/// A decision whose id another has here takes the next free number. Gives those ids, old and new.
fn merge_decisions(ours: &Connection, theirs: &Connection) -> Result<FxHashMap<Id, Id>> {
    let (mut known, arriving) = (decisions(ours)?, decisions(theirs)?);
    let mut ids = FxHashMap::<Id, Id>::default();
    for row in &arriving {
        if !ids.contains_key(&row.id) {
            let same = known.iter().find(|own| own.made_at == row.made_at).map(|own| own.id.clone());
            let id = same.unwrap_or_else(|| match known.iter().any(|own| own.id == row.id) {
                true => Id::after(known.iter().chain(&arriving).map(|row| &row.id).chain(ids.values())),
                false => row.id.clone(),
            });
            ids.insert(row.id.clone(), id);
        }
    }
    for mut row in arriving {
        row.id = ids[&row.id].clone();
        let versions: Vec<&Row> = known.iter().filter(|own| own.id == row.id).collect();
        if versions.iter().any(|own| own.made_at == row.made_at) {
            continue;
        }
        for (id, start, end) in Id::all_in(&row.content).collect::<Vec<_>>().into_iter().rev() {
            if let Some(new) = ids.get(&id).filter(|&new| *new != id) {
                row.content.replace_range(start..end, &new.to_string());
            }
        }
        // Both sides have changed it, and the later text stays in force.
        let later = versions.into_iter().max_by_key(|own| own.made_at).filter(|own| own.made_at > row.made_at);
        [&row].into_iter().chain(later).try_for_each(|version| append(ours, version))?;
        known.push(row);
    }
    Ok(ids)
}

fn decisions(db: &Connection) -> Result<Vec<Row>> {
    let mut select = db.prepare(
        "SELECT id, content, made_at, restores, project, worktree, commit_id FROM knowledge_decisions ORDER BY seq",
    )?;
    let rows = select.query_map([], |row| {
        let (id, content, made_at) = (row.get::<_, String>(0)?, row.get(1)?, row.get(2)?);
        let rest = [row.get(3)?, row.get(4)?, row.get(5)?, row.get(6)?];
        Ok(Id::parse(&id).map(|id| Row { id, content, made_at, rest }))
    })?;
    rows.filter_map(Result::transpose).collect()
}

fn append(db: &Connection, Row { id, content, made_at, rest }: &Row) -> Result<()> {
    let insert =
        "INSERT INTO knowledge_decisions SELECT NULL, ?1, coalesce(max(version), 0) + 1, ?2, ?3, ?4, ?5, ?6, ?7
                  FROM knowledge_decisions WHERE id = ?1";
    db.execute(insert, params![id.to_string(), content, rest[0], made_at, rest[1], rest[2], rest[3]]).map(drop)
}

fn merge_feedback(ours: &Connection, theirs: &Connection, renumbered: &FxHashMap<Id, Id>) -> Result<()> {
    // Places in a row of `knowledge_feedback`.
    const SEQ: usize = 0;
    const SUBJECT: usize = 1;
    const DOCUMENT: usize = 2;
    const MADE_AT: usize = 7;
    let mut subjects = FxHashMap::<i64, i64>::default();
    let mut same = ours.prepare("SELECT subject FROM knowledge_feedback WHERE made_at = ? AND document IS ?")?;
    for mut row in rows(theirs, "knowledge_feedback", "true ORDER BY seq", [])? {
        let Value::Integer(subject) = row[SUBJECT] else { continue };
        if let Value::Text(document) = &mut row[DOCUMENT]
            && let Some(id) = Id::parse(document).and_then(|id| renumbered.get(&id))
        {
            *document = id.to_string();
        }
        if let Some(own) = same.query_row([&row[MADE_AT], &row[DOCUMENT]], |row| row.get(0)).optional()? {
            subjects.insert(subject, own);
            continue;
        }
        let seq: i64 =
            ours.query_row("SELECT coalesce(max(seq), 0) + 1 FROM knowledge_feedback", [], |row| row.get(0))?;
        (row[SEQ], row[SUBJECT]) = (seq.into(), (*subjects.entry(subject).or_insert(seq)).into());
        insert(ours, "knowledge_feedback", &row)?;
    }
    Ok(())
}
