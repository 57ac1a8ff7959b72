//! What differs from the snapshot, and its saved form.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use rutter_model::FileId;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::bytes::{self, Damaged, Memory, Region, Span};
use crate::container::{Container, Sink};
use crate::file::{Head, PARTS, Part, Row};
use crate::inverse::Inverses;
use crate::links::Renumbered;
use crate::snapshot::Snapshot;
use crate::view::{facts_of, next_generation};
use crate::{OpenError, View};

#[derive(Default)]
pub(crate) struct Overlay {
    pub(crate) entries: FxHashMap<FileId, Arc<Entry>>,
    /// The paths that the snapshot lacks. Their ids follow the snapshot's, and stay theirs when they are removed.
    pub(crate) added: BTreeMap<Arc<str>, FileId>,
    /// From the snapshot's definitions to today's. The overlay's own links are always in today's numbers.
    pub(crate) renumbered: Renumbered,
    pub(crate) inverses: Inverses,
    /// If it is not the snapshot's.
    pub(crate) consulted: Option<Region>,
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) head: Head,
    /// A part that is absent is the snapshot's.
    pub(crate) parts: [Option<Region>; PARTS],
    pub(crate) buffer: Option<Arc<str>>,
}

impl Overlay {
    /// A copy to make changes in.
    pub(crate) fn fork(&self) -> Self {
        let (entries, added, renumbered) = (self.entries.clone(), self.added.clone(), self.renumbered.clone());
        Self { entries, added, renumbered, inverses: Inverses::default(), consulted: self.consulted.clone() }
    }

    pub(crate) fn part(&self, file: FileId, part: Part) -> Option<&[u8]> {
        Some(self.entries.get(&file)?.parts[part as usize].as_ref()?.all())
    }

    pub(crate) fn replaces(&self, file: FileId, part: Part) -> bool {
        self.entries.get(&file).is_some_and(|entry| entry.parts[part as usize].is_some())
    }

    pub(crate) fn replacing(&self, part: Part) -> Vec<FileId> {
        let replacing = self.entries.iter().filter(|(_, entry)| entry.parts[part as usize].is_some());
        let mut files: Vec<FileId> = replacing.map(|(&file, _)| file).collect();
        files.sort_unstable();
        files
    }

    pub(crate) fn insert(&mut self, base: &Snapshot, file: FileId, entry: Entry) {
        if let Some(path) = &entry.parts[Part::Path as usize]
            && file.index() >= base.len()
        {
            self.added.insert(bytes::text(path.all()).into(), file);
        } else if let Some(facts) = &entry.parts[Part::Facts as usize] {
            let new = (!entry.head.is_removed()).then(|| facts_of(facts.all()));
            self.renumbered.insert(file, facts_of(base.part(file, Part::Facts)), new);
        }
        self.entries.insert(file, Arc::new(entry));
    }
}

/// The directory of a saved overlay is its snapshot's digest, the span of what was consulted, and then one of these for each entry.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct SavedEntry {
    file: u64,
    row: Row,
}

const ABSENT: Span = Span { start: u64::MAX, len: 0 };

impl View {
    /// The overlay as bytes for [`View::with_saved_overlay`]. Buffers are not kept.
    pub fn save_overlay(&self) -> io::Result<Vec<u8>> {
        let seal = self.base.seal.ok_or_else(|| io::Error::other("the snapshot is unfinished"))?;
        let mut sink = Sink::new(None);
        let mut directory = [seal.digest.as_bytes(), sink.append(self.consulted())?.as_bytes()].concat();
        for (file, entry) in &self.overlay.entries {
            let mut row = Row { head: entry.head, parts: [ABSENT; PARTS] };
            for (span, part) in row.parts.iter_mut().zip(&entry.parts) {
                if let Some(part) = part {
                    *span = sink.append(part.all())?;
                }
            }
            directory.extend_from_slice(SavedEntry { file: file.0.into(), row }.as_bytes());
        }
        Ok(sink.finish(&directory, seal.identity)?.bytes().to_vec())
    }

    /// This view's snapshot under an overlay that was saved for it.
    pub fn with_saved_overlay(&self, saved: &[u8]) -> Result<Self, OpenError> {
        let seal = self.base.seal.ok_or(OpenError::Superseded)?;
        let Container { body, directory, .. } = Container::read(Memory::copy_of(&[saved]), seal.identity)?;
        let overlay = Damaged::catch(|| {
            // All of it is checked now, so that no later read can fail on it.
            body.all();
            let (digest, rest) = directory.all().split_at_checked(size_of::<u64>())?;
            let (consulted, entries) = Span::read_from_prefix(rest).ok()?;
            (digest == seal.digest.as_bytes()).then(|| {
                let mut overlay = Overlay { consulted: Some(body.narrow(consulted)), ..Overlay::default() };
                for SavedEntry { file, row } in bytes::rows(entries) {
                    let parts = row.parts.map(|span| (span != ABSENT).then(|| body.narrow(span)));
                    overlay.insert(&self.base, FileId(*file as u32), Entry { head: row.head, parts, buffer: None });
                }
                overlay
            })
        })?;
        let overlay = Arc::new(overlay.ok_or(OpenError::Superseded)?);
        Ok(Self { overlay, generation: next_generation(), ..self.clone() })
    }
}
