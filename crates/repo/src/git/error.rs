//! Why a question about commits has no answer.

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("this project is not in a git repository, so there is nothing to compare with; run `git init` and commit")]
    NoRepository,
    #[error(
        "this repository keeps its branches in a reftable, which is not supported; run `git refs migrate --ref-format=files`"
    )]
    Reftable,
    #[error(
        "git's data cannot be read ({0}); `git status` or `git fsck` may say how to mend it, and a partial clone may need `git fetch --refetch --no-filter`"
    )]
    Unreadable(String),
    #[error("{0:?} names no commit here; give a branch, a tag or a hash{1}")]
    UnknownRevision(String, &'static str),
    #[error("{0:?} and HEAD have no common commit here{1}")]
    Unrelated(String, &'static str),
}

impl From<gix::Error> for GitError {
    fn from(error: gix::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}
