//! Folding many notes into one summary. The originals stay findable, and deleting the summary unfolds them.

use std::sync::Arc;

use crate::sql::notes;
use crate::{Error, Memory, Note, NoteType, Origin, Result, Scope, Session, summary, wording};

pub const WORKING_TOKEN_LIMIT: usize = 20_000;
/// How much of the newest working memory an automatic compression leaves as it is.
const RECENT_TOKENS: usize = 5_000;
const SUMMARY_TOKENS: usize = 600;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Span {
    // Working memory, into a summary that stays private while the session goes on.
    #[default]
    Working,
    // The session or, if it has no events, the last that had some, into a summary for all.
    Session,
    // The session summaries, into one of tier 2.
    Epoch,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Compression {
    pub summary: Note,
    pub folded: usize,
    pub tokens_before: usize,
    pub tokens_after: usize,
}

impl Memory {
    /// Uses the caller's `summary` if there is one. Gives `None` if there is neither that nor anything to fold.
    pub fn compress(
        &mut self,
        session: &Session,
        origin: &Origin,
        span: Span,
        summary: Option<&str>,
        dry_run: bool,
    ) -> Result<Option<Compression>> {
        if let Some(bytes) = summary.map(str::len).filter(|&bytes| bytes > wording::MAX_BYTES) {
            return Err(Error::TooLong(bytes));
        }
        let summary = summary.map(wording::clean).filter(|text| !text.is_empty());
        self.refresh()?;
        let mut sources = match span {
            Span::Epoch => {
                self.unfolded(session, |note| note.kind == NoteType::Summary && note.tier == 1 && !note.is_private())
            }
            Span::Working | Span::Session => self.working(session, session.id()),
        };
        // A caller's summary tells of the caller's own session, whatever that has stored.
        if span == Span::Session && sources.is_empty() && summary.is_none() {
            let last = self.unfolded(session, |note| note.kind == NoteType::Event).pop();
            sources = last.map(|event| self.working(session, &event.session)).unwrap_or_default();
        }
        if sources.is_empty() && summary.is_none() {
            return Ok(None);
        }
        self.fold(session, origin, span, &sources, summary, dry_run).map(Some)
    }

    pub(crate) fn compress_if_full(&mut self, session: &Session, origin: &Origin) -> Result<Option<Compression>> {
        let mut working = self.working(session, session.id());
        if tokens(&working) <= WORKING_TOKEN_LIMIT {
            return Ok(None);
        }
        let mut recent = 0;
        while working
            .pop_if(|note| {
                recent += wording::tokens(&note.content);
                recent <= RECENT_TOKENS
            })
            .is_some()
        {}
        self.fold(session, origin, Span::Working, &working, None, false).map(Some)
    }

    /// The events and working summaries of one session that no summary stands for, oldest first.
    pub(crate) fn working(&self, asker: &Session, id: &str) -> Vec<Arc<Note>> {
        self.unfolded(asker, |note| (note.kind == NoteType::Event || note.is_private()) && note.session == id)
    }

    pub(crate) fn unfolded(&self, session: &Session, wanted: impl Fn(&Note) -> bool) -> Vec<Arc<Note>> {
        let notes = self.cache.in_force(session).filter(|note| note.scope == Scope::Project && wanted(note));
        let mut notes: Vec<_> = notes.filter(|note| !self.cache.is_folded(note)).cloned().collect();
        notes.sort_by_key(|note| note.age_key());
        notes
    }

    fn fold(
        &mut self,
        session: &Session,
        origin: &Origin,
        span: Span,
        sources: &[Arc<Note>],
        given: Option<String>,
        dry_run: bool,
    ) -> Result<Compression> {
        let extracted = given.is_none();
        let trusted = sources.iter().filter(|note| !note.deprecated || sources.iter().all(|note| note.deprecated));
        let content = given.unwrap_or_else(|| summary::extract(trusted.map(|note| &*note.content), SUMMARY_TOKENS));
        let told_of = sources.first().filter(|_| span != Span::Epoch).map_or(session.id(), |note| &note.session);
        let mut summary = Note::new(Scope::Project, NoteType::Summary, content, told_of);
        summary.tier = if span == Span::Epoch { 2 } else { 1 };
        summary.extracted = extracted;
        summary.imported = extracted && sources.iter().any(|note| note.imported);
        if !dry_run {
            if span == Span::Working {
                summary.holder = self.process_lock.holder_for(session)?;
            }
            self.write(Scope::Project, |db| {
                notes::add(db, &mut summary, origin)?;
                for source in sources {
                    let Some(mut note) = notes::get(db, Scope::Project, &source.id)? else { continue };
                    note.folded_into = Some(summary.id.clone());
                    notes::put(db, &mut note)?;
                    // Another process may have deleted or corrected it since it was read.
                    summary::withdraw(db, source, if note.is_in_force() { &note.content } else { "" })?;
                }
                Ok(Ok(()))
            })?;
        }
        let tokens_after = wording::tokens(&summary.content);
        Ok(Compression { summary, folded: sources.len(), tokens_before: tokens(sources), tokens_after })
    }
}

pub(crate) fn tokens(notes: &[Arc<Note>]) -> usize {
    notes.iter().map(|note| wording::tokens(&note.content)).sum()
}
