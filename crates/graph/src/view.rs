//! One unchanging state of a project, file by file. `queries` has the lookups across files.

use std::cmp::Ordering;
use std::fs::File;
use std::sync::atomic::{self, AtomicU64};
use std::sync::{Arc, LazyLock};

use rutter_model::{Def, DefRef, Facts, FactsBuf, FileId, Outcome, PathId, Ref, RefId, Relation, Resolution, Tables};

use crate::bytes::{self, Damaged, Section};
use crate::file::{Head, Part};
use crate::links::Links;
use crate::overlay::Overlay;
use crate::snapshot::Snapshot;
use crate::{Content, Derived, FileInfo, FileKind, Identity, OpenError, Site, Stop, Totals};

/// A snapshot and the edits laid over it. Cloning is cheap, and nothing in it ever changes.
///
/// Ids belong to the view that gave them.
#[derive(Clone)]
pub struct View {
    pub(crate) base: Arc<Snapshot>,
    pub(crate) overlay: Arc<Overlay>,
    pub(crate) generation: u64,
    pub(crate) is_complete: bool,
    pub(crate) stop: Stop,
    pub(crate) roots: Arc<rutter_model::roots::Roots>,
    /// An index into the members of `roots`.
    pub(crate) standpoint: usize,
}

pub(crate) fn next_generation() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, atomic::Ordering::Relaxed) + 1
}

impl View {
    /// Maps a snapshot that a [`SnapshotWriter`](crate::SnapshotWriter) finished, reading next to nothing.
    pub fn open(snapshot: &File, identity: Identity) -> Result<Self, OpenError> {
        Ok(Self::of(Arc::new(Snapshot::open(snapshot, identity)?)))
    }

    pub(crate) fn of(base: Arc<Snapshot>) -> Self {
        let (overlay, stop, roots, standpoint) = Default::default();
        Self { generation: base.generation, is_complete: base.seal.is_some(), base, overlay, stop, roots, standpoint }
    }

    /// The same graph, whose reads unwind on any thread once `stop` is raised. So do those of the views made from it.
    pub fn until(&self, stop: Stop) -> Self {
        Self { stop, ..self.clone() }
    }

    pub fn stop(&self) -> &Stop {
        &self.stop
    }

    /// The key for anything derived from this view: views of one process that share it have the same graph.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The key for anything derived from the snapshot alone, which outlives edits.
    pub fn snapshot_generation(&self) -> u64 {
        self.base.generation
    }

    /// False while files or edges are still missing, when no absence may be claimed.
    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    /// Whether the disk is known to have moved on, so that a file's text may be any.
    pub fn is_outdated(&self) -> bool {
        !self.is_complete && self.base.seal.is_some()
    }

    /// The same graph, marked as incomplete because the disk is known to have moved on.
    pub fn outdated(&self) -> Self {
        Self { is_complete: false, ..self.clone() }
    }

    /// Whether a read has met bytes that fail their checksum.
    pub fn is_damaged(&self) -> bool {
        self.base.body.is_damaged()
    }

    pub fn totals(&self) -> Totals {
        self.overlay.entries.iter().fold(self.base.totals(), |sum, (&file, entry)| {
            let hidden = self.base.row(file).map(|row| row.head.totals()).unwrap_or_default();
            sum.combine(entry.head.totals(), u64::wrapping_add).combine(hidden, u64::wrapping_sub)
        })
    }

    /// One more than the largest id, for arrays indexed by file.
    pub fn file_bound(&self) -> usize {
        self.base.len() + self.overlay.added.len()
    }

    /// Every file, skipped ones included, in the order of their paths.
    pub fn files(&self) -> impl Iterator<Item = FileId> + '_ {
        self.files_with_prefix("")
    }

    /// The files whose path starts with `prefix`, such as `src/`, in the order of their paths.
    pub fn files_with_prefix(&self, prefix: &str) -> impl Iterator<Item = FileId> + use<'_> {
        let mut stored = self.base.with_prefix(prefix).map(FileId).peekable();
        let added = self.overlay.added.iter().filter(|(path, _)| path.starts_with(prefix));
        let mut added = added.map(|(_, &file)| file).collect::<Vec<_>>().into_iter().peekable();
        let merged = std::iter::from_fn(move || match (stored.peek(), added.peek()) {
            (Some(&old), Some(&new)) if self.path_order(new, old).is_lt() => added.next(),
            _ => stored.next().or_else(|| added.next()),
        });
        merged.filter(|&file| self.contains(file))
    }

    /// The files whose path has `name` as its last part, in the order of their paths.
    pub fn files_named(&self, name: &str) -> Vec<FileId> {
        let mut files: Vec<FileId> = self.base.maybe_named(name).chain(self.overlay.added.values().copied()).collect();
        files.retain(|&file| self.contains(file) && self.path(file).rsplit('/').next() == Some(name));
        files.sort_by(|&a, &b| self.path_order(a, b));
        files
    }

    /// Compares files by path, mostly without reading one.
    pub fn path_order(&self, a: FileId, b: FileId) -> Ordering {
        if a.max(b).index() < self.base.len() { a.cmp(&b) } else { self.path(a).cmp(self.path(b)) }
    }

    pub fn file(&self, path: &str) -> Option<FileId> {
        self.stop.check();
        self.base.find(path).or_else(|| self.overlay.added.get(path).copied()).filter(|&file| self.contains(file))
    }

    /// False for an id below [`View::file_bound`] whose file has been removed.
    pub fn contains(&self, file: FileId) -> bool {
        self.overlay.entries.get(&file).map_or(file.index() < self.base.len(), |entry| !entry.head.is_removed())
    }

    pub fn path(&self, file: FileId) -> &str {
        bytes::text(self.part(file, Part::Path))
    }

    pub fn info(&self, file: FileId) -> FileInfo<'_> {
        self.head(file).info(self.path(file), bytes::text(self.part(file, Part::Label)))
    }

    pub fn kind(&self, file: FileId) -> FileKind {
        self.head(file).kind()
    }

    /// Whether the whole file is test code, going by its path.
    pub fn is_test(&self, file: FileId) -> bool {
        self.head(file).is_test()
    }

    /// The counts of one file, which cost no read of its facts.
    pub fn file_totals(&self, file: FileId) -> Totals {
        self.head(file).totals()
    }

    /// The text that stands in for the file on disk: an unsaved buffer, or another revision.
    pub fn buffer(&self, file: FileId) -> Option<&Arc<str>> {
        self.overlay.entries.get(&file)?.buffer.as_ref()
    }

    /// Empty for a file that has none.
    pub fn facts(&self, file: FileId) -> Facts<'_> {
        facts_of(self.part(file, Part::Facts))
    }

    pub fn content(&self, file: FileId) -> Content<'_> {
        let (facts, whole) = match (self.part(file, Part::Parsed), self.part(file, Part::Facts)) {
            ([], facts) => (facts, &[][..]),
            both => both,
        };
        let derived = Derived { facts: whole, keys: bytes::rows(self.part(file, Part::DerivedKeys)) };
        Content { facts, terms: self.terms(file), keys: bytes::rows(self.part(file, Part::Keys)), derived }
    }

    /// What the file's text says by itself, without what frameworks add.
    pub fn parsed_facts(&self, file: FileId) -> Facts<'_> {
        match self.part(file, Part::Parsed) {
            [] => self.facts(file),
            parsed => facts_of(parsed),
        }
    }

    /// Panics for a reference to a whole file, whose `def` is `NONE`.
    pub fn def(&self, symbol: DefRef) -> Def {
        self.facts(symbol.file).def(symbol.def)
    }

    pub fn reference(&self, site: Site) -> Ref {
        self.facts(site.file).reference(site.reference)
    }

    pub fn outcome(&self, site: Site) -> Outcome {
        self.links(site.file).outcome(site.reference)
    }

    /// The qualified path of what a reference means outside the project, if it does and that has one.
    pub fn external_path(&self, site: Site) -> Option<&str> {
        let links = self.links(site.file);
        if let Outcome::External(path) = links.outcome(site.reference) { links.path(path) } else { None }
    }

    /// The qualified paths of all that a file uses outside the project.
    pub fn external_paths(&self, file: FileId) -> impl Iterator<Item = &str> {
        let links = self.links(file);
        (0..).map_while(move |id| links.path(PathId(id)))
    }

    /// One for each of the file's references, in order.
    pub fn outcomes(&self, file: FileId) -> impl ExactSizeIterator<Item = Outcome> + '_ {
        let links = self.links(file);
        (0..self.facts(file).refs().len() as u32).map(move |index| links.outcome(RefId(index)))
    }

    /// The relations that the text of this file states.
    pub fn relations(&self, file: FileId) -> impl Iterator<Item = Relation> + '_ {
        self.links(file).relations().map(|(_, relation)| relation)
    }

    pub fn resolution(&self, file: FileId) -> Resolution {
        Resolution { lookups: self.lookups(file).into(), ..self.links(file).resolution() }
    }

    /// What search ranks the file by.
    pub fn terms(&self, file: FileId) -> &[u8] {
        self.part(file, Part::Terms)
    }

    /// What search built from the terms of the snapshot's files, which it numbers by their ids.
    pub fn postings(&self) -> Section<'_> {
        self.stop.check();
        Section::of(self.base.postings())
    }

    /// What the edges rest on besides the files, in the words of whoever resolved them.
    pub fn consulted(&self) -> &[u8] {
        self.overlay.consulted.as_ref().unwrap_or(&self.base.consulted).all()
    }

    /// Whether the file was edited, added or removed since the snapshot, so that its postings are void.
    pub fn is_edited(&self, file: FileId) -> bool {
        self.overlay.replaces(file, Part::Facts)
    }

    /// Every file that [`View::is_edited`], in the order of their ids. A removed one has no terms or facts.
    pub fn edited_files(&self) -> Vec<FileId> {
        self.overlay.replacing(Part::Facts)
    }

    /// The files of both views whose facts or edges may differ between them. The two must share a snapshot.
    pub fn differences(&self, other: &Self) -> Vec<FileId> {
        let mut files: Vec<FileId> = self.overlay.entries.keys().chain(other.overlay.entries.keys()).copied().collect();
        files.sort_unstable();
        files.dedup();
        let differs = |file, part| self.part(file, part) != other.part(file, part);
        files.retain(|&file| {
            self.contains(file) && other.contains(file) && (differs(file, Part::Links) || differs(file, Part::Facts))
        });
        files
    }

    /// How many files the overlay says something about. A new snapshot brings it back to zero.
    pub fn overlay_len(&self) -> usize {
        self.overlay.entries.len()
    }

    /// Hands the snapshot's pages back to the system, so that a pass over all files stays small in memory.
    pub fn release_pages(&self) {
        self.base.body.release_pages();
    }

    pub(crate) fn head(&self, file: FileId) -> &Head {
        self.stop.check();
        match self.overlay.entries.get(&file) {
            Some(entry) => &entry.head,
            None => &self.base.row(file).expect("the id belongs to this view").head,
        }
    }

    pub(crate) fn part(&self, file: FileId, part: Part) -> &[u8] {
        self.stop.check();
        self.overlay.part(file, part).unwrap_or_else(|| self.base.part(file, part))
    }

    pub(crate) fn links(&self, file: FileId) -> Links<'_> {
        self.stop.check();
        match self.overlay.part(file, Part::Links) {
            Some(bytes) => Links::read(bytes, None),
            None => Links::read(self.base.part(file, Part::Links), Some(&self.overlay.renumbered)),
        }
    }
}

pub(crate) fn facts_of(bytes: &[u8]) -> Facts<'_> {
    static NO_FACTS: LazyLock<FactsBuf> = LazyLock::new(|| Tables::default().finish("", ""));
    if bytes.is_empty() { NO_FACTS.facts() } else { Facts::from_bytes(bytes).unwrap_or_else(|| Damaged::raise()) }
}
