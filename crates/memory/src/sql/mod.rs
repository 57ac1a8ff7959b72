//! The tables, and the SQL that moves notes in and out of them.

pub(crate) mod anchors;
pub(crate) mod notes;
pub(crate) mod vectors;

use rutter_store::Schema;
use rutter_store::rusqlite::types::Type;
use rutter_store::rusqlite::{Connection, Error, Result, Row};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Origin;

pub(crate) static SCHEMA: Schema = Schema { feature: "memory", migrations: &[include_str!("0001.sql")] };

fn origin_id(db: &Connection, origin: &Origin) -> Result<i64> {
    let mut upsert = db.prepare_cached(
        "INSERT INTO memory_origins (project, worktree, branch, commit_id) VALUES (?1, ?2, ?3, ?4)
         ON CONFLICT DO UPDATE SET branch = branch RETURNING id",
    )?;
    upsert.query_row((&origin.project, &origin.worktree, &origin.branch, &origin.commit), |row| row.get(0))
}

pub(crate) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("plain data has a JSON form")
}

fn from_json<T: DeserializeOwned>(row: &Row, column: usize) -> Result<T> {
    let bad = |error| Error::FromSqlConversionFailure(column, Type::Text, error);
    let text = row.get_ref(column)?.as_str().map_err(|error| bad(error.into()))?;
    serde_json::from_str(text).map_err(|error| bad(error.into()))
}
