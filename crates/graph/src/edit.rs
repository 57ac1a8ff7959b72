//! Deriving one view from another.

use std::sync::Arc;

use rutter_model::{DefId, DefRef, FileId, Lookup, Resolution};
use zerocopy::IntoBytes;

use crate::bytes::Region;
use crate::file::{Calls, Head, Part};
use crate::links::{self, Links, Renumbered};
use crate::overlay::{Entry, Overlay};
use crate::view::{facts_of, next_generation};
use crate::{Content, FileInfo, View};

/// Changes to a view, which stays as it is.
///
/// Resolving needs the new files in place, so it takes two edits: one for files, and one on its result for resolutions.
pub struct Edit<'a> {
    view: &'a View,
    overlay: Overlay,
    /// From the definitions of `view` to those of the result.
    renumbered: Renumbered,
    changes_graph: bool,
}

impl View {
    pub fn edit(&self) -> Edit<'_> {
        Edit { view: self, overlay: self.overlay.fork(), renumbered: Renumbered::default(), changes_graph: false }
    }
}

impl Edit<'_> {
    /// Adds or replaces a file, which is left unresolved. `buffer` is its text, if that is not the disk's.
    pub fn put(&mut self, info: FileInfo<'_>, content: Content<'_>, buffer: Option<Arc<str>>) -> FileId {
        let base = &self.view.base;
        let known = base.find(info.path).or_else(|| self.overlay.added.get(info.path).copied());
        let file = known.unwrap_or(FileId((base.len() + self.overlay.added.len()) as u32));
        self.replace(file, Head::new(info, content), [info.path, info.label], content, buffer);
        file
    }

    pub fn remove(&mut self, file: FileId) {
        self.replace(file, Head::REMOVED, [self.view.path(file), ""], Content::default(), None);
    }

    /// Records that a file was touched and still has the same text.
    pub fn restamp(&mut self, file: FileId, stamp: u64) {
        self.entry(file).head.stamp = stamp;
    }

    /// Records that a file's references mean what they did, and now rest on these questions.
    pub fn set_lookups(&mut self, file: FileId, lookups: &[Lookup]) {
        self.entry(file).parts[Part::Lookups as usize] = Some(Region::copy_of(&[lookups.as_bytes()]));
    }

    /// Records what a file's references mean.
    pub fn resolve(&mut self, file: FileId, resolution: &Resolution) {
        self.set_lookups(file, &resolution.lookups);
        let calls = Calls::count(self.view.facts(file), &resolution.outcomes);
        let entry = self.entry(file);
        entry.head.calls = calls;
        entry.parts[Part::Links as usize] = Some(Region::copy_of(&[&links::encode(resolution)]));
        self.changes_graph = true;
    }

    /// Sets [`View::consulted`].
    pub fn set_consulted(&mut self, consulted: &[u8]) {
        self.overlay.consulted = Some(Region::copy_of(&[consulted]));
    }

    /// The files with a proven edge to a definition that this edit takes away.
    pub fn files_left_dangling(&self) -> Vec<FileId> {
        let before = self
            .renumbered
            .files()
            .flat_map(|file| self.view.facts(file).def_ids().chain([DefId::NONE]).map(move |def| DefRef { file, def }));
        let lost = before.filter(|&symbol| self.renumbered.forward(symbol).is_none());
        lost.flat_map(|symbol| self.view.references(symbol)).map(|site| site.file).collect()
    }

    pub fn finish(mut self) -> View {
        if !self.renumbered.is_empty() {
            self.follow_renumbering();
        }
        let generation = if self.changes_graph { next_generation() } else { self.view.generation };
        View { overlay: Arc::new(self.overlay), generation, ..self.view.clone() }
    }

    /// Rewrites the overlay's links into the files just replaced. The snapshot's are translated as they are read.
    fn follow_renumbering(&mut self) {
        for entry in self.overlay.entries.values_mut() {
            let Some(bytes) = &entry.parts[Part::Links as usize] else { continue };
            let links = Links::read(bytes.all(), Some(&self.renumbered));
            if links.targets().any(|target| self.renumbered.forward(target) != Some(target)) {
                let bytes = Region::copy_of(&[&links::encode(&links.resolution())]);
                Arc::make_mut(entry).parts[Part::Links as usize] = Some(bytes);
            }
        }
    }

    fn replace(&mut self, file: FileId, head: Head, names: [&str; 2], content: Content<'_>, buffer: Option<Arc<str>>) {
        let mut entry = Entry { head, parts: Default::default(), buffer };
        let [path, label] = names.map(str::as_bytes);
        let others = [(Part::Path, path), (Part::Label, label), (Part::Links, &[][..]), (Part::Lookups, &[][..])];
        for (part, bytes) in others.into_iter().chain(content.parts()) {
            entry.parts[part as usize] = Some(Region::copy_of(&[bytes]));
        }
        if self.view.contains(file) {
            self.renumbered.insert(
                file,
                self.view.facts(file),
                (!head.is_removed()).then(|| facts_of(content.whole_facts())),
            );
        }
        self.overlay.insert(&self.view.base, file, entry);
        self.changes_graph = true;
    }

    fn entry(&mut self, file: FileId) -> &mut Entry {
        let unchanged = || Entry { head: *self.view.head(file), parts: Default::default(), buffer: None }.into();
        Arc::make_mut(self.overlay.entries.entry(file).or_insert_with(unchanged))
    }
}
