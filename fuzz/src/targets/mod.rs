mod files;
mod imports;
mod queries;
mod stored;
mod texts;

pub use files::{DOCUMENT, SOURCE};
pub use imports::{NOTES, SCIP};
pub use queries::{CALL, CYPHER, QUESTION};
pub use stored::{SNAPSHOT, TEAM_SNAPSHOT, VECTORS};
pub use texts::{SECRETS, TEXT};
