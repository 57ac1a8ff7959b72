use crate::forget::BIN_DAYS;
use crate::wording::{MAX_BYTES, MIN_WORDS};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Store(#[from] rutter_store::Error),
    #[error(transparent)]
    Embedding(#[from] rutter_embed::Error),
    #[error(
        "a note needs at least {MIN_WORDS} words, and this has {0}. A useful note makes sense to a reader with no \
         context: say what it is about (by name or path), what is true or was decided, and why"
    )]
    TooShort(usize),
    #[error("a note may have {MAX_BYTES} bytes, and this has {0}. Split it into notes of one subject each")]
    TooLong(usize),
    #[error("no note has the id {0:?}. Search with memory_retrieve, which shows each note's id")]
    NoSuchNote(String),
    #[error("note {0} is in the bin. Bring it back first with memory_forget, action=restore")]
    Deleted(String),
    #[error("note {0} was purged, deleted elsewhere, or in the bin for over {BIN_DAYS} days. Store it anew")]
    Erased(String),
    #[error("there is no home folder for notes with scope=user. Set HOME, or use scope=project")]
    NoUserFolder,
    #[error("cannot mark this session as alive in {0}: {1}. Check the folder's permissions and free space")]
    ProcessLock(std::path::PathBuf, std::io::Error),
    #[error("line {line}: {problem}. Nothing was imported")]
    BadLine { line: usize, problem: String },
    #[error("{0}")]
    Invalid(String),
}
