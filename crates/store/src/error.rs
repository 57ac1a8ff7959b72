//! Failures of the store, in words that name the file and the next step.

use std::io;
use std::path::{Path, PathBuf};

use rusqlite::ErrorCode;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(
        "{path} was written by a newer Rutter (format {found}; this one reads up to {known}) and was left untouched. \
         Upgrade Rutter to use it; the code tools work without it"
    )]
    Newer { path: PathBuf, found: u32, known: u32 },
    #[error(
        "{path} is damaged ({detail}) and was left untouched. Move it away with its -wal file: a repository's \
         then comes back from Rutter's copy, and any other starts empty. Or put a backup in its place, or salvage it \
         with sqlite3's `.recover`; the code tools work without it"
    )]
    Damaged { path: PathBuf, detail: String },
    #[error("{path} is another program's database and was left untouched. Move it away, or set RUTTER_DATA_DIR")]
    Foreign { path: PathBuf },
    #[error("the disk that holds {path} is full, so this was not saved. Earlier writes are safe: free space and retry")]
    Full { path: PathBuf },
    #[error("another process keeps {path} locked, so this was not done. Try again")]
    Busy { path: PathBuf },
    #[error("{path} was moved just now, so this was not done. Try again")]
    Moved { path: PathBuf },
    #[error("cannot use {path}: {detail}. Check its permissions and the free space, or set RUTTER_DATA_DIR")]
    Unusable { path: PathBuf, detail: String },
}

impl Error {
    pub(crate) fn new(path: &Path, fault: Fault) -> Self {
        use rusqlite::Error::{FromSqlConversionFailure, InvalidColumnType};
        let (path, detail) = (path.to_owned(), fault.to_string());
        match fault {
            Fault::Newer { found, known } => Self::Newer { path, found, known },
            Fault::Foreign => Self::Foreign { path },
            Fault::Busy => Self::Busy { path },
            Fault::Moved => Self::Moved { path },
            Fault::Damaged(_) | Fault::Sqlite(FromSqlConversionFailure(..) | InvalidColumnType(..)) => {
                Self::Damaged { path, detail }
            }
            Fault::Sqlite(error) => match error.sqlite_error_code() {
                Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::Damaged { path, detail },
                Some(ErrorCode::DiskFull) => Self::Full { path },
                Some(ErrorCode::DatabaseBusy) => Self::Busy { path },
                _ => Self::Unusable { path, detail },
            },
            Fault::Io(error) if error.kind() == io::ErrorKind::StorageFull => Self::Full { path },
            Fault::Io(_) => Self::Unusable { path, detail },
        }
    }
}

/// What went wrong, before it is put into words that name the file.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("{0}")]
    Damaged(String),
    #[error("format {found} is newer than {known}")]
    Newer { found: u32, known: u32 },
    #[error("another program's database")]
    Foreign,
    #[error("locked")]
    Busy,
    #[error("moved")]
    Moved,
}
