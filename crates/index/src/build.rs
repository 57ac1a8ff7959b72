//! Making a whole snapshot: from the files, or from a view that has drifted far from its own.

use std::fs::File;
use std::io;
use std::sync::Arc;

use rayon::prelude::*;
use rutter_graph::{Identity, SnapshotWriter, View};
use rutter_model::FileId;

use crate::activity::{Activity, Phase};
use crate::derive::{self, Asked};
use crate::drafts::Drafts;
use crate::parse::{Cache, Parser};
use crate::resolve::with_resolver;
use crate::scan::Found;
use crate::{Result, libraries, lock};

/// The stack that resolving one file may need.
pub(crate) const STACK_SIZE: usize = 16 << 20;

/// Mapped pages count as the process's memory, so they are handed back after this many files.
const RELEASE_EVERY: u64 = 1024;

/// Files above this size go first, so that none is left to finish alone on one core.
const LARGE_FILE: u64 = 200_000;

pub(crate) struct Build<'a> {
    pub(crate) parser: &'a Parser,
    pub(crate) files: &'a [Found],
    pub(crate) cache: &'a Cache,
    pub(crate) activity: &'a Activity,
}

impl Build<'_> {
    pub(crate) fn write(&self, target: Option<File>, identity: Identity) -> Result<View> {
        let writer = Arc::new(SnapshotWriter::new(target, postings));
        *lock(&self.activity.drafts) = Some(Drafts::of(writer.clone()));
        in_own_pool(|| {
            self.parse(&writer)?;
            let asked = self.derive(&writer)?;
            self.resolve(&writer, &asked)?;
            self.activity.begin(Phase::Writing, 0);
            Ok(writer.finish(identity)?)
        })
    }

    fn parse(&self, writer: &SnapshotWriter) -> Result<()> {
        self.activity.begin(Phase::Parsing, self.files.len());
        let (large, small): (Vec<_>, Vec<_>) = self.files.iter().partition(|found| found.size() > LARGE_FILE);
        large.into_iter().chain(small).par_bridge().try_for_each(|found| {
            if let Some(parsed) = self.parser.file(found, self.cache) {
                writer.add(parsed.info(), parsed.content())?;
            }
            if self.activity.step()?.is_multiple_of(RELEASE_EVERY) {
                self.cache.release_pages();
            }
            Ok(())
        })
    }

    fn derive(&self, writer: &SnapshotWriter) -> Result<Asked> {
        let draft = writer.draft()?;
        let files: Vec<FileId> = draft.files().filter(|&file| draft.kind(file).has_facts()).collect();
        self.activity.begin(Phase::Resolving, files.len());
        derive::with_deriver(&draft, &files, |deriver| {
            let derive = |&file: &FileId| {
                self.activity.step()?;
                let derivation = derive::derive(&draft, deriver, file);
                writer.derive(file, derive::as_stored(&derivation))?;
                Ok((file, derivation.lookups))
            };
            files.par_iter().map(derive).collect()
        })
    }

    fn resolve(&self, writer: &SnapshotWriter, asked: &Asked) -> Result<()> {
        let draft = writer.draft()?;
        let files: Vec<FileId> = draft.files().filter(|&file| draft.kind(file).has_facts()).collect();
        self.activity.begin(Phase::Resolving, files.len());
        let libraries = [libraries::of(&draft, self.parser)];
        // In the order of their paths: neighbours look at the same files.
        let resolved = with_resolver(&draft, &libraries, self.activity, asked, |resolve| {
            files.into_iter().par_bridge().try_for_each(|file| {
                writer.resolve(file, draft.facts(file), &resolve(file))?;
                if self.activity.step()?.is_multiple_of(RELEASE_EVERY) {
                    draft.release_pages();
                }
                Ok(())
            })
        });
        writer.set_consulted(&libraries[0].ledger(&[], &[]));
        resolved
    }
}

/// The same graph with no overlay. Nothing is parsed or resolved.
pub(crate) fn compact(view: &View, target: Option<File>, identity: Identity) -> Result<View> {
    let writer = SnapshotWriter::new(target, postings);
    writer.copy(view)?;
    in_own_pool(|| Ok(writer.finish(identity)?))
}

pub(crate) fn postings(draft: &View) -> Vec<u8> {
    let terms: Vec<&[u8]> = draft.files().map(|file| draft.terms(file)).collect();
    let mut postings = Vec::new();
    rutter_search::write_postings(&terms, &mut postings).expect("writing to memory cannot fail");
    postings
}

/// Long work stays off the shared pool, which queries need meanwhile. The threads' memory goes with them.
fn in_own_pool(work: impl FnOnce() -> Result<View> + Send) -> Result<View> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).thread_name(|n| format!("index-{n}")).build();
    pool.map_err(io::Error::other)?.install(work)
}
