//! Why a path gives no text.

use std::sync::Arc;
use std::{fmt, io};

use crate::{MAX_FILE_BYTES, RepoPath};

const LINK_TO: &str = "a symbolic link to ";

/// Why a file or folder is left out. It reads as the end of "PATH is ...".
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    #[error("excluded by {0}")]
    Ignored(Rule),
    /// Installed dependencies or build output.
    #[error("{0}")]
    Cache(&'static str),
    #[error("data of version control or of Rutter")]
    Metadata,
    #[error("a store of credentials, which Rutter never reads")]
    Credentials,
    #[error("another worktree of this repository")]
    OtherWorktree,
    #[error("a symbolic link")]
    Symlink,
    /// To a place in the same root, where its files are read.
    #[error("{LINK_TO}{0}")]
    LinkTo(RepoPath),
    #[error("not a regular file")]
    Special,
    #[error("not named in valid Unicode")]
    BadName,
    #[error("named in a way that Windows reserves")]
    Reserved,
    #[error("too large ({0} bytes; the limit is {MAX_FILE_BYTES})")]
    Oversized(u64),
    #[error("binary")]
    Binary,
    #[error("in UTF-32, or in UTF-16 with no byte-order mark; save it as UTF-8")]
    UnsupportedEncoding,
    #[error("minified")]
    Minified,
    #[error("missing")]
    Missing,
    #[error("unreadable ({0})")]
    Unreadable(io::ErrorKind),
}

impl Reason {
    /// The path in the text of a [`Reason::LinkTo`].
    pub fn link_target(text: &str) -> Option<&str> {
        text.strip_prefix(LINK_TO).map(|path| if path == "." { "" } else { path })
    }
}

impl From<io::Error> for Reason {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            kind => Self::Unreadable(kind),
        }
    }
}

/// One line of an ignore file, or one pattern of a setting.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub source: Arc<str>,
    pub line: u32,
    pub pattern: String,
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` ({}:{})", self.pattern, self.source, self.line)
    }
}
