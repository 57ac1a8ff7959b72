//! A view that holds the files of several roots.

use std::sync::Arc;

use rutter_model::roots::{Roots, top_of};
use rutter_model::{DefRef, FileId};

use crate::View;
use crate::view::next_generation;

impl View {
    pub fn roots(&self) -> &Roots {
        &self.roots
    }

    /// The same files, ready to take those of the other `roots`.
    pub fn with_roots(&self, roots: Roots) -> Self {
        Self { roots: Arc::new(roots), generation: next_generation(), ..self.clone() }
    }

    /// The top of the root whose files are being resolved. What they may see depends on it.
    pub fn standpoint(&self) -> &str {
        self.roots.members.get(self.standpoint).map_or("", |root| &root.top)
    }

    /// This view from the standpoint of each root.
    pub fn standpoints(&self) -> impl Iterator<Item = Self> {
        (0..self.roots.members.len().max(1)).map(|standpoint| Self { standpoint, ..self.clone() })
    }

    /// Whether a file lies in the root of the [standpoint](Self::standpoint).
    pub fn is_home(&self, file: FileId) -> bool {
        !self.roots.are_several() || top_of(self.path(file)) == self.standpoint()
    }

    /// Whether code in `from` can name what `to` defines.
    pub fn sees(&self, from: FileId, to: FileId) -> bool {
        !self.roots.are_several() || self.roots.sees(self.path(from), self.path(to))
    }

    /// Whether it can get hold of `to` at all. A library may call the methods of an object that it is given.
    pub fn may_reach(&self, from: FileId, to: DefRef) -> bool {
        let is_member = || to.def.get().is_some_and(|_| self.def(to).parent.get().is_some());
        self.sees(from, to.file) || self.sees(to.file, from) && !self.is_test(from) && is_member()
    }

    /// The same symbol in another view, if that has its file with the same text.
    pub fn counterpart(&self, symbol: DefRef, other: &Self) -> Option<DefRef> {
        let file = other.file(self.path(symbol.file))?;
        let has_def = symbol.def.get().is_none_or(|def| def.index() < other.facts(file).defs().len());
        (has_def && other.info(file).hash == self.info(symbol.file).hash).then_some(DefRef { file, ..symbol })
    }
}
