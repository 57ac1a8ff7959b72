//! Joining a note from elsewhere with the one here that has its id.
//!
//! A correction wins over a confirmation of the old text, whichever came later, and two corrections are both kept.
//! Both sides come to the same notes, and merging one again changes nothing.

use rutter_store::rusqlite::{Connection, Result};

use crate::exchange::read_alike;
use crate::note::text_hash;
use crate::sql::{anchors, notes};
use crate::{Anchor, Note, Origin, Time, Version, summary};

/// From the least news to the most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outcome {
    Unchanged,
    Updated,
    /// One of two corrections is now the note with this id.
    Forked(String),
    Deleted,
    Added,
}

#[derive(Clone, Copy)]
enum Winner {
    Ours,
    Theirs,
    Both,
}

pub(crate) fn merge(db: &Connection, theirs: Note, bound: &[Anchor], origin: &Origin) -> Result<Outcome> {
    let Some(ours) = notes::get(db, theirs.scope, &theirs.id)? else {
        let outcome = if theirs.is_live() { Outcome::Added } else { Outcome::Deleted };
        return add(db, theirs, bound, origin).map(|()| outcome);
    };
    let our_anchors = anchors::of(db, ours.seq)?;
    if read_alike((&theirs, bound), (&ours, &our_anchors)) {
        return Ok(Outcome::Unchanged);
    }
    match winner(&ours, &theirs) {
        Winner::Ours => Ok(Outcome::Unchanged),
        Winner::Theirs if theirs.is_live() => take(db, &ours, theirs, bound).map(|()| Outcome::Updated),
        Winner::Theirs => {
            // Our copy goes to the bin, so that someone else's deletion can be undone too.
            let deleted_at = ours.deleted_at.or(Some(Time::now()));
            notes::put(db, &mut Note { updated_at: theirs.updated_at, deleted_at, ..ours.clone() })?;
            summary::withdraw(db, &ours, "").map(|()| Outcome::Deleted)
        }
        // The text alone says which keeps the id, so that both sides choose alike.
        Winner::Both if theirs.content < ours.content => {
            let rival = set_apart(db, &ours, &our_anchors, origin)?;
            take(db, &ours, theirs, bound).map(|()| Outcome::Forked(rival))
        }
        Winner::Both => {
            let rival = set_apart(db, &theirs, bound, origin)?;
            let mut note = ours;
            note.updated_at = Time(note.updated_at.max(theirs.updated_at).0.saturating_add(1));
            note.history.push(Version::known_by(text_hash(&theirs.content), theirs.updated_at));
            notes::put(db, &mut note).map(|()| Outcome::Forked(rival))
        }
    }
}

fn winner(ours: &Note, theirs: &Note) -> Winner {
    // On a tie theirs wins, since only an edit by hand can make one.
    let later = if theirs.updated_at < ours.updated_at { Winner::Ours } else { Winner::Theirs };
    let are_two_texts = ours.is_live() && theirs.is_live() && ours.content != theirs.content;
    // A summary's sentences come and go with the notes that they are from.
    if !are_two_texts || ours.extracted && theirs.extracted || theirs.updated_at == ours.updated_at {
        return later;
    }
    let once_said = |note: &Note, text: &str| note.history.iter().any(|old| old.hash() == text_hash(text));
    let is_corrected_here = ours.history.last().is_some_and(|old| !old.ended_elsewhere);
    match (once_said(theirs, &ours.content), once_said(ours, &theirs.content)) {
        (true, false) => Winner::Theirs,
        (false, true) => Winner::Ours,
        // One has gone back to an earlier text.
        (true, true) if theirs.history.len() > ours.history.len() => Winner::Theirs,
        (true, true) if theirs.history.len() < ours.history.len() => Winner::Ours,
        (true, true) => later,
        _ if ours.extracted => Winner::Theirs,
        _ if theirs.extracted => Winner::Ours,
        _ if is_corrected_here || !theirs.history.is_empty() => Winner::Both,
        // From here on theirs does not tell its past, like any line that was edited by hand.
        _ if !ours.imported || ours.updated_at == ours.created_at => Winner::Theirs,
        _ if theirs.updated_at == theirs.created_at => Winner::Ours,
        // The one that was stored again more often was changed by that, and so the other by a correction.
        _ if ours.repeats > theirs.repeats => Winner::Theirs,
        _ if ours.repeats < theirs.repeats && theirs.updated_at > ours.updated_at => Winner::Both,
        _ => later,
    }
}

fn add(db: &Connection, mut note: Note, bound: &[Anchor], origin: &Origin) -> Result<()> {
    notes::put(db, &mut note)?;
    notes::set_origin(db, &note, origin)?;
    if bound.is_empty() { Ok(()) } else { anchors::replace(db, note.seq, bound) }
}

/// Gives one of two corrections an id of its own, which is the same wherever this is done.
fn set_apart(db: &Connection, note: &Note, bound: &[Anchor], origin: &Origin) -> Result<String> {
    let id = format!("{}-{:08x}", note.id, text_hash(&note.content));
    if notes::get(db, note.scope, &id)?.is_none() {
        add(db, Note { id: id.clone(), ..note.clone() }, bound, origin)?;
    }
    Ok(id)
}

fn take(db: &Connection, ours: &Note, theirs: Note, bound: &[Anchor]) -> Result<()> {
    let is_rewritten = theirs.content != ours.content;
    let mut past = ours.clone();
    for version in &theirs.history {
        let hash = version.hash();
        if hash != text_hash(&ours.content) && past.history.iter().all(|known| known.hash() != hash) {
            past.history.push(version.clone());
        }
    }
    if is_rewritten && !ours.is_erased() && !ours.extracted {
        past.reword(String::new(), theirs.updated_at, theirs.imported);
    }
    let mut note = Note {
        history: past.history,
        imported: if is_rewritten { theirs.imported } else { ours.imported },
        folded_into: ours.folded_into.clone(),
        ..theirs
    };
    if note.updated_at < ours.updated_at {
        // It must win over the export of our later change, whose effect stays.
        note.updated_at = Time(ours.updated_at.0.saturating_add(1));
        note.superseded_by = note.superseded_by.or_else(|| ours.superseded_by.clone());
    }
    anchors::replace(db, ours.seq, bound)?;
    notes::put(db, &mut note)?;
    summary::withdraw(db, ours, if note.is_in_force() { &note.content } else { "" })
}
