//! Writing a snapshot as a stream, so that memory does not follow the size of the source.

use std::fs::File;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use rutter_model::{DefRef, Facts, FileId, Outcome, Resolution};
use zerocopy::IntoBytes;

use crate::bytes::{Region, Span};
use crate::container::Sink;
use crate::file::{Calls, Head, Part, Row};
use crate::inverse::Inverse;
use crate::snapshot::{Directory, MakePostings, Snapshot};
use crate::{Content, Derived, FileInfo, Identity, View, links};

/// Takes every file, then every file's resolution, from any number of threads and in any order.
pub struct SnapshotWriter {
    state: Mutex<State>,
    make_postings: MakePostings,
}

struct State {
    sink: Sink,
    rows: Vec<Row>,
    labels: Vec<u8>,
    consulted: Vec<u8>,
}

impl SnapshotWriter {
    /// Writes to an empty file that is open for reading too or, with none, to memory.
    ///
    /// `make_postings` turns the terms of a draft's files into [`View::postings`].
    pub fn new(file: Option<File>, make_postings: fn(&View) -> Vec<u8>) -> Self {
        let (rows, labels, consulted) = Default::default();
        Self { state: State { sink: Sink::new(file), rows, labels, consulted }.into(), make_postings }
    }

    /// Each path may be added once.
    pub fn add(&self, info: FileInfo<'_>, content: Content<'_>) -> io::Result<()> {
        let mut row = Row { head: Head::new(info, content), parts: Default::default() };
        let mut state = self.state();
        for (part, bytes) in content.parts() {
            row.parts[part as usize] = state.sink.append(bytes)?;
        }
        for (part, text) in [(Part::Path, info.path), (Part::Label, info.label)] {
            row.parts[part as usize] = Span::new(state.labels.len(), text.len());
            state.labels.extend_from_slice(text.as_bytes());
        }
        state.rows.push(row);
        Ok(())
    }

    /// An incomplete view of what has been written. Once all files are added, its ids are final.
    pub fn draft(&self) -> io::Result<View> {
        let State { sink, rows, labels, .. } = &mut *self.state();
        rows.sort_by_key(|row| {
            let Span { start, len } = row.parts[Part::Path as usize];
            &labels[start as usize..][..len as usize]
        });
        let [rows, labels] = [rows.as_bytes(), labels].map(|bytes| Region::copy_of(&[bytes]));
        Ok(View::of(Arc::new(Snapshot::draft(sink.written()?, rows, labels, self.make_postings))))
    }

    /// Records what frameworks add to a file, once. Ids are those of a draft taken after the last file was added.
    pub fn derive(&self, file: FileId, derived: Derived<'_>) -> io::Result<()> {
        let mut state = self.state();
        let (facts, keys) = (state.sink.append(derived.facts)?, state.sink.append(derived.keys.as_bytes())?);
        let row = &mut state.rows[file.index()];
        row.parts[Part::DerivedKeys as usize] = keys;
        if let Some(whole) = Facts::from_bytes(derived.facts) {
            row.parts[Part::Parsed as usize] = std::mem::replace(&mut row.parts[Part::Facts as usize], facts);
            row.head.symbols = whole.defs().len() as u32;
        }
        Ok(())
    }

    /// Records what the references in `facts` mean. Ids are those of a draft taken after the last file was added.
    pub fn resolve(&self, file: FileId, facts: Facts<'_>, resolution: &Resolution) -> io::Result<()> {
        let (bytes, calls) = (links::encode(resolution), Calls::count(facts, &resolution.outcomes));
        let mut state = self.state();
        let (span, lookups) = (state.sink.append(&bytes)?, state.sink.append(resolution.lookups.as_bytes())?);
        let row = &mut state.rows[file.index()];
        (row.parts[Part::Links as usize], row.head.calls) = (span, calls);
        row.parts[Part::Lookups as usize] = lookups;
        Ok(())
    }

    /// Sets [`View::consulted`].
    pub fn set_consulted(&self, consulted: &[u8]) {
        self.state().consulted = consulted.into();
    }

    /// Writes all the files and resolutions of `view`, which folds its overlay into the new snapshot.
    pub fn copy(&self, view: &View) -> io::Result<()> {
        const RELEASE_EVERY: usize = 1024;
        self.set_consulted(view.consulted());
        let mut new_ids = vec![FileId::NONE; view.file_bound()];
        for (index, file) in view.files().enumerate() {
            new_ids[file.index()] = FileId(index as u32);
        }
        let renumber = |target: &mut DefRef| target.file = new_ids[target.file.index()];
        for (index, file) in view.files().enumerate() {
            // Files come in the order of their paths, so each one's id is final at once.
            self.add(view.info(file), view.content(file))?;
            if view.kind(file).has_facts() {
                let mut resolution = view.resolution(file);
                for outcome in &mut resolution.outcomes {
                    match outcome {
                        Outcome::Resolved(target, _) => renumber(target),
                        Outcome::OneOf(targets) => targets.iter_mut().for_each(renumber),
                        Outcome::External(_) | Outcome::Local | Outcome::Unknown => {}
                    }
                }
                resolution.relations.iter_mut().flat_map(|edge| [&mut edge.from, &mut edge.to]).for_each(renumber);
                self.resolve(FileId(index as u32), view.facts(file), &resolution)?;
            }
            if index % RELEASE_EVERY == RELEASE_EVERY - 1 {
                view.release_pages();
            }
        }
        Ok(())
    }

    /// Builds the tables and ends the file, which is then ready to be renamed into place. Write nothing after it.
    pub fn finish(&self, identity: Identity) -> io::Result<View> {
        let draft = self.draft()?;
        let append = |bytes: &[u8]| self.state().sink.append(bytes);
        let (postings, inverses) = rayon::join(
            || append(&(self.make_postings)(&draft)),
            || Inverse::ALL.par_iter().map(|&inverse| append(draft.base.invert(inverse).all())).collect::<Vec<_>>(),
        );
        let consulted = std::mem::take(&mut self.state().consulted);
        let mut directory = Directory {
            consulted: append(&consulted)?,
            postings: postings?,
            labels: append(draft.base.labels.all())?,
            rows: append(draft.base.rows.all())?,
            inverses: Default::default(),
        };
        for (slot, span) in directory.inverses.iter_mut().zip(inverses) {
            *slot = span?;
        }
        let memory = self.state().sink.finish(directory.as_bytes(), identity)?;
        Ok(View::of(Arc::new(Snapshot::read(memory, identity).map_err(io::Error::other)?)))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        // A panic elsewhere abandons the whole snapshot, so a half-made step does no harm.
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
