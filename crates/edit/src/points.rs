//! Restore points in the database.

use std::path::Path;

use jiff::Timestamp;
use rutter_repo::{Contents, Permissions, RepoPath, Root};
use rutter_store::Schema;
use rutter_store::rusqlite::types::Type;
use rutter_store::rusqlite::{self, Connection, Result, Row, params};

use crate::{Change, hash};

pub(crate) static SCHEMA: Schema =
    Schema { feature: "edit", migrations: &[include_str!("0001.sql"), include_str!("0002.sql")] };

/// For each worktree.
pub const KEPT_POINTS: usize = 100;

const IN_WORKTREE: &str = "(root = ?1 OR place = ?2)";

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Checkpoint,
    Restore,
}

#[derive(Clone, Debug)]
pub struct Point {
    pub id: i64,
    pub created_at: Timestamp,
    /// `checkpoint` or `restore`.
    pub kind: String,
    pub message: String,
    /// `pending`, `applied` or `interrupted`.
    pub state: String,
    pub paths: Vec<String>,
}

pub(crate) const PENDING: &str = "pending";
pub(crate) const APPLIED: &str = "applied";
pub(crate) const INTERRUPTED: &str = "interrupted";

/// Which points are a root's own. Either name is enough.
pub(crate) struct Worktree {
    root: String,
    /// Only where the database is the repository's own, and so moves with it.
    place: Option<String>,
}

impl Worktree {
    pub(crate) fn of(root: &Root, database: &Path) -> Self {
        let place = root.git().filter(|git| database.starts_with(git.common_dir())).and_then(|git| {
            let worktree = git.git_dir().strip_prefix(git.common_dir()).ok()?;
            Some(format!("{}:{}", worktree.display(), root.path().strip_prefix(git.work_dir()).ok()?.display()))
        });
        Self { root: root.path().display().to_string(), place }
    }

    /// Newest first.
    pub(crate) fn points(&self, db: &Connection) -> Result<Vec<Point>> {
        let query = format!(
            "SELECT id, created_at, kind, message, state FROM edit_points WHERE {IN_WORKTREE} ORDER BY id DESC"
        );
        let mut paths = db.prepare_cached("SELECT path FROM edit_files WHERE point = ? ORDER BY position")?;
        let point = |row: &Row<'_>| {
            let id = row.get(0)?;
            Ok(Point {
                id,
                created_at: Timestamp::from_millisecond(row.get(1)?).unwrap_or_default(),
                kind: row.get(2)?,
                message: row.get(3)?,
                state: row.get(4)?,
                paths: paths.query_map([id], |row| row.get(0))?.collect::<Result<_>>()?,
            })
        };
        db.prepare_cached(&query)?.query_map(params![self.root, self.place], point)?.collect()
    }

    pub(crate) fn pending(&self, db: &Connection) -> Result<Vec<i64>> {
        let query = format!("SELECT id FROM edit_points WHERE {IN_WORKTREE} AND state = ?3 ORDER BY id DESC");
        db.prepare_cached(&query)?.query_map(params![self.root, self.place, PENDING], |row| row.get(0))?.collect()
    }

    pub(crate) fn add_pending(&self, db: &Connection, kind: Kind, message: &str, changes: &[Change]) -> Result<i64> {
        let kind = match kind {
            Kind::Checkpoint => "checkpoint",
            Kind::Restore => "restore",
        };
        db.execute(
            "INSERT INTO edit_points (root, place, created_at, kind, message, state) VALUES (?, ?, ?, ?, ?, ?)",
            params![self.root, self.place, Timestamp::now().as_millisecond(), kind, message, PENDING],
        )?;
        let id = db.last_insert_rowid();
        for (position, Change { path, before, after, own_folder }) in (0_i64..).zip(changes) {
            let Permissions { mode, attributes } = before.as_ref().map(|it| it.permissions.clone()).unwrap_or_default();
            let (folder, attributes) = (own_folder.as_ref().map(RepoPath::as_str), serde_json::json!(attributes));
            let (before, after) = (keep(db, before)?, keep(db, after)?);
            let row = params![id, position, path.as_str(), before, after, mode, folder, attributes.to_string()];
            db.prepare_cached("INSERT INTO edit_files VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?.execute(row)?;
        }
        Ok(id)
    }

    /// Ends a pending point in `state` or, given none, drops it. Says whether any worktree still has one pending.
    pub(crate) fn settle(&self, db: &Connection, id: i64, state: Option<&str>) -> Result<bool> {
        match state {
            Some(state) => db.execute("UPDATE edit_points SET state = ? WHERE id = ?", params![state, id])?,
            None => db.execute("DELETE FROM edit_points WHERE id = ?", [id])?,
        };
        let surplus =
            format!("SELECT id FROM edit_points WHERE {IN_WORKTREE} ORDER BY id DESC LIMIT -1 OFFSET {KEPT_POINTS}");
        db.execute(&format!("DELETE FROM edit_points WHERE id IN ({surplus})"), params![self.root, self.place])?;
        db.execute(
            "DELETE FROM edit_blobs WHERE hash IN (
                 SELECT hash FROM edit_blobs EXCEPT SELECT before FROM edit_files EXCEPT SELECT after FROM edit_files)",
            [],
        )?;
        any_pending(db)
    }
}

pub(crate) fn any_pending(db: &Connection) -> Result<bool> {
    db.query_row("SELECT EXISTS (SELECT 1 FROM edit_points WHERE state = ?)", [PENDING], |row| row.get(0))
}

fn keep(db: &Connection, contents: &Option<Contents>) -> Result<Option<String>> {
    let Some(Contents { bytes, .. }) = contents else { return Ok(None) };
    let hash = hash(bytes);
    db.prepare_cached("INSERT OR IGNORE INTO edit_blobs VALUES (?, ?)")?.execute(params![hash, bytes])?;
    Ok(Some(hash))
}

pub(crate) fn changes(db: &Connection, id: i64) -> Result<Vec<Change>> {
    let query = "SELECT path, mode, own_folder, before, old.bytes, after, new.bytes, attributes FROM edit_files
                 LEFT JOIN edit_blobs old ON old.hash = before LEFT JOIN edit_blobs new ON new.hash = after
                 WHERE point = ? ORDER BY position";
    let damaged = |what: String| rusqlite::Error::FromSqlConversionFailure(0, Type::Blob, what.into());
    let path = |text: String| RepoPath::new(&text).map_err(|error| damaged(error.to_string()));
    let change = |row: &Row<'_>| {
        let attributes = serde_json::from_str(&row.get::<_, String>(7)?).map_err(|error| damaged(error.to_string()))?;
        let permissions = Permissions { mode: row.get(1)?, attributes };
        let contents =
            |column: usize| match (row.get::<_, Option<String>>(column)?, row.get::<_, Option<Vec<u8>>>(column + 1)?) {
                (None, _) => Ok(None),
                (Some(stored), Some(bytes)) if hash(&bytes) == stored => {
                    Ok(Some(Contents { bytes, permissions: permissions.clone() }))
                }
                _ => Err(damaged(format!("a file in restore point {id} does not match its hash"))),
            };
        let own_folder = row.get::<_, Option<String>>(2)?.map(path).transpose()?;
        Ok(Change { path: path(row.get(0)?)?, before: contents(3)?, after: contents(5)?, own_folder })
    };
    db.prepare_cached(query)?.query_map([id], change)?.collect()
}
