//! Reviews, kept in SQLite so that they outlive the process.

mod chunk;
mod entering;
mod following;
mod footprint;
mod outline;
mod review;
mod rows;
pub(crate) mod transfer;

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::{SystemTime, UNIX_EPOCH};

use rutter_store::{Schema, Store};

pub use self::chunk::{BrokenUse, CheckedChunk, ReviewerFinding};
pub use self::following::AddedFile;
pub use self::review::{Entry, Review, StepStatus};

static SCHEMA: Schema = Schema { feature: "review", migrations: &[include_str!("0001.sql"), include_str!("0002.sql")] };

const DAY: i64 = 86_400_000;
/// From its last update.
const LIFETIME: i64 = 7 * DAY;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Store(#[from] rutter_store::Error),
    #[error(
        "no review {0:?} in this worktree; it may have ended, or expired 7 days after its last update. review_status \
         lists the open ones"
    )]
    NoReview(String),
    #[error("{0}")]
    Invalid(String),
}

pub struct Ledger(Store);

impl Ledger {
    pub fn new(path: PathBuf) -> Self {
        Self(Store::new(path, &SCHEMA))
    }

    pub fn start(
        &mut self,
        worktree: &str,
        profile: &str,
        base: Option<&str>,
        steps: &[String],
    ) -> Result<Review, Error> {
        let now = now();
        let review = Review {
            id: format!("rev_{:012x}", RandomState::new().hash_one(now) >> 16),
            profile: profile.to_owned(),
            base: base.map(str::to_owned),
            updated_at: now,
            steps: steps.iter().map(|title| rutter_secrets::mask(title.trim()).into_owned()).collect(),
            chunks: Vec::new(),
            entries: Vec::new(),
        };
        self.0.write(|db| {
            for expired in rows::updated_before(db, now - LIFETIME)? {
                rows::delete(db, &expired)?;
            }
            rows::insert(db, worktree, &review)?;
            Ok(Ok(review))
        })?
    }

    /// The last updated first.
    pub fn list(&mut self, worktree: &str) -> Result<Vec<Review>, Error> {
        Ok(self.0.read(|db| rows::load(db, worktree, None, now() - LIFETIME))?.unwrap_or_default())
    }

    pub fn get(&mut self, worktree: &str, id: &str) -> Result<Review, Error> {
        let found = self.0.read(|db| rows::load(db, worktree, Some(id), now() - LIFETIME))?;
        found.unwrap_or_default().pop().ok_or_else(|| Error::NoReview(id.chars().take(60).collect()))
    }

    /// Changes a review as one transaction. If `change` fails, nothing is kept.
    pub fn update<T>(
        &mut self,
        worktree: &str,
        id: &str,
        change: impl FnOnce(&mut Review) -> Result<T, Error>,
    ) -> Result<(Review, T), Error> {
        self.0.write(|db| {
            let Some(mut review) = rows::load(db, worktree, Some(id), now() - LIFETIME)?.pop() else {
                return Ok(Err(Error::NoReview(id.to_owned())));
            };
            review.updated_at = now();
            match change(&mut review) {
                Ok(result) => rows::save(db, &review).map(|()| Ok((review, result))),
                Err(refusal) => Ok(Err(refusal)),
            }
        })?
    }

    pub fn end(&mut self, review: &Review) -> Result<(), Error> {
        self.0.write(|db| rows::delete(db, &review.id).map(Ok))?
    }
}

impl Review {
    /// Rounded up.
    pub fn days_left(&self) -> u32 {
        (self.updated_at + LIFETIME - now() + DAY - 1).div_euclid(DAY).clamp(0, LIFETIME / DAY) as u32
    }
}

fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_millis() as i64)
}
