//! Taking notes back: by degrees, and at last for good.

use rutter_store::rusqlite::{self, Connection};

use crate::sql::{anchors, notes};
use crate::time::DAY;
use crate::{Error, Memory, Note, Result, Scope, Session, Time, summary, wording};

pub const BIN_DAYS: i64 = 30;

#[derive(Clone, Copy, Debug)]
pub enum Forget<'a> {
    /// Lowers its rank.
    Deprecate,
    /// Replaces its text, and keeps the old one as history.
    Correct(&'a str),
    /// Moves it to the bin.
    Delete,
    /// Undoes a deletion, a deprecation and being superseded.
    Restore,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Forgotten {
    pub note: Note,
    /// False if it was that way already.
    pub changed: bool,
}

impl Memory {
    pub fn forget(&mut self, session: &Session, id: &str, action: Forget<'_>, dry_run: bool) -> Result<Forgotten> {
        self.refresh()?;
        let known = self.visible(session, id)?;
        if dry_run {
            return apply(&known, action);
        }
        self.write(known.scope, |db| {
            let Some(before) = notes::get(db, known.scope, &known.id)? else {
                return Ok(Err(Error::NoSuchNote(id.into())));
            };
            let mut outcome = apply(&before, action);
            if let Ok(Forgotten { note, changed: true }) = &mut outcome {
                notes::put(db, note)?;
                summary::withdraw(db, &before, if note.is_live() { &note.content } else { "" })?;
            }
            Ok(outcome)
        })
    }

    /// Erases the named notes or, with none, those in the bin, and leaves no copy in any file. Returns their ids.
    pub fn purge(&mut self, ids: &[String], dry_run: bool) -> Result<Vec<String>> {
        self.refresh()?;
        if let Some(unknown) = ids.iter().find(|id| self.cache.by_id(id).is_none()) {
            return Err(Error::NoSuchNote(unknown.clone()));
        }
        let is_doomed =
            |note: &Note| !note.is_erased() && if ids.is_empty() { !note.is_live() } else { ids.contains(&note.id) };
        let doomed: Vec<_> = self.cache.notes.iter().filter(|note| is_doomed(note)).cloned().collect();
        for scope in [Scope::Project, Scope::User] {
            // Also with nothing new to erase: an earlier purge may have been cut short.
            if !dry_run
                && self.cache.notes.iter().any(|note| note.scope == scope && (is_doomed(note) || note.is_erased()))
            {
                self.write(scope, |db| {
                    for note in doomed.iter().filter(|note| note.scope == scope) {
                        if let Some(mut note) = notes::get(db, scope, &note.id)?.filter(is_doomed) {
                            if note.is_live() {
                                note.touch();
                            }
                            erase(db, note)?;
                        }
                    }
                    Ok(Ok(()))
                })?;
                self.store(scope)?.scrub()?;
            }
        }
        Ok(doomed.iter().map(|note| note.id.clone()).collect())
    }
}

fn apply(before: &Note, action: Forget<'_>) -> Result<Forgotten> {
    let mut note = before.clone();
    match action {
        Forget::Delete => note.deleted_at = note.deleted_at.or(Some(Time::now())),
        _ if note.is_erased() => return Err(Error::Erased(note.id)),
        Forget::Restore => (note.deleted_at, note.deprecated, note.superseded_by) = (None, false, None),
        _ if !note.is_live() => return Err(Error::Deleted(note.id)),
        Forget::Deprecate => note.deprecated = true,
        Forget::Correct(text) => correct(&mut note, wording::admit(text)?),
    }
    let changed = note != *before;
    if changed {
        note.touch();
    }
    Ok(Forgotten { note, changed })
}

fn correct(note: &mut Note, text: String) {
    if text == note.content {
        return;
    }
    // A name that the correction took out of the text is what was wrong.
    let (old, new) = (note.content.to_lowercase(), text.to_lowercase());
    let mentions = |text: &str, name: &str| {
        let joins = |c: char| c.is_ascii_alphanumeric();
        text.match_indices(name)
            .any(|(at, _)| !text[..at].ends_with(joins) && !text[at + name.len()..].starts_with(joins))
    };
    let stands = |name: &str| mentions(&new, &name.to_lowercase()) || !mentions(&old, &name.to_lowercase());
    note.entities.retain(|entity| stands(entity));
    note.facts.retain(|fact| stands(&fact.subject) && stands(&fact.object));
    note.reword(text, Time::now(), false);
    (note.deprecated, note.extracted) = (false, false);
}

pub(crate) fn expire(db: &Connection, scope: Scope) -> rusqlite::Result<()> {
    let condition = "deleted_at IS NOT NULL AND content != '' AND deleted_at < ?1";
    notes::select(db, scope, condition, [Time::now().0 - BIN_DAYS * DAY])?
        .into_iter()
        .try_for_each(|note| erase(db, note))
}

/// Keeps only what an export needs to tell others of the deletion.
fn erase(db: &Connection, note: Note) -> rusqlite::Result<()> {
    let Note { scope, created_at, updated_at, .. } = note;
    let deleted_at = note.deleted_at.or(Some(updated_at));
    notes::put(db, &mut Note { id: note.id.clone(), scope, created_at, updated_at, deleted_at, ..Note::default() })?;
    anchors::replace(db, note.seq, &[])?;
    summary::withdraw(db, &note, "")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Draft;

    #[test]
    fn the_bin_keeps_a_note_for_thirty_days() {
        let folder = tempfile::tempdir().unwrap();
        let (mut memory, session) = (Memory::new(folder.path().join("memory.db"), None, None), Session::start());
        let ids = [BIN_DAYS - 1, BIN_DAYS + 1].map(|days| {
            let draft = Draft::new(format!("This note went into the bin some {days} days ago"));
            let mut note = memory.remember(&session, draft).unwrap().note;
            note.deleted_at = Some(Time(Time::now().0 - days * DAY));
            memory.write(Scope::Project, |db| notes::put(db, &mut note).map(Ok)).unwrap();
            note.id
        });
        assert!(memory.forget(&session, &ids[0], Forget::Restore, false).unwrap().changed);
        assert!(matches!(memory.forget(&session, &ids[1], Forget::Restore, false), Err(Error::Erased(_))));
    }
}
