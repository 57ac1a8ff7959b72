//! What a sparse checkout keeps off the disk.

use gix::index::entry::Flags;

use super::{Git, Tracked};

pub struct Sparse(Tracked);

impl Git {
    /// `None` for a checkout that was never sparse, which spares reading the index.
    pub fn sparse(&self) -> Option<Sparse> {
        self.git_dir.join("info/sparse-checkout").exists().then(|| Sparse(self.tracked()))
    }
}

impl Sparse {
    /// Whether this file is left out, or any in this folder. The empty path is the top of the worktree.
    pub fn hides_any_of(&self, path: &str) -> bool {
        self.0.is_left_out(path) || self.0.under(path.into()).iter().any(|it| it.flags.contains(Flags::SKIP_WORKTREE))
    }
}
