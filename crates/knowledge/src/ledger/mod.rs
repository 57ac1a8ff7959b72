//! What is kept in the store: recorded decisions, feedback and observed calls.

mod feedback;
mod observed;
mod records;
mod transfer;

use std::path::PathBuf;
use std::sync::Arc;

pub use feedback::{Confidence, Event, Rating, Subject};
pub use observed::{CarriedEnds, Observations, Observed};
pub use records::{Change, Record, Version};
use rutter_store::{Schema, Store};
pub use transfer::{OBSERVED_TRANSFER, TRANSFER};

static SCHEMA: Schema = Schema { feature: "knowledge", migrations: &[include_str!("0001.sql")] };

type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Store(#[from] rutter_store::Error),
    #[error("{0}")]
    Refused(String),
}

/// Making one touches no file.
pub struct Ledger {
    store: Store,
    records: Cached<Vec<Record>>,
    confidence: Cached<Confidence>,
}

/// A value, with the state of the database and the view that it was made from.
type Cached<T> = Option<(Stamp, Arc<T>)>;
type Stamp = (u64, i64, u64);

impl Ledger {
    pub fn new(database: PathBuf) -> Self {
        Self { store: Store::new(database, &SCHEMA), records: None, confidence: None }
    }

    /// Changes with each write to `table`, by any process, and with `generation`.
    fn stamp(&mut self, table: &str, generation: u64) -> Result<Stamp> {
        let query = format!("SELECT coalesce(max(seq), 0) FROM {table}");
        let last = self.store.read(|db| db.prepare_cached(&query)?.query_row([], |row| row.get(0)))?;
        Ok((self.store.file_generation(), last.unwrap_or(0), generation))
    }
}

fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
