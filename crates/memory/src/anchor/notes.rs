//! The notes that belong beside some code.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::path::PathBuf;

use rustc_hash::FxHashSet;
use rutter_model::DefRef;
use rutter_repo::RepoPath;
use rutter_store::Store;

use super::{Anchor, Carrier, Code, FOLDER, Location, State, Target};
use crate::sql::{SCHEMA, anchors, notes, to_json};
use crate::{Note, Result, Scope, Session};

/// A way to the notes for tools that show code. It loads only what is bound near that code, and
/// shares no lock with [`Memory`](crate::Memory).
pub struct AnchoredNotes(Store);

#[derive(Debug)]
#[non_exhaustive]
pub struct AnchoredNote {
    pub note: Note,
    /// One of the symbols shown, or a folder around one.
    pub target: Target,
    pub state: State,
}

/// Each anchor that a refactoring changes: its note, and how it is before and after.
pub type CarriedNotes = Vec<(i64, Anchor, Anchor)>;

impl AnchoredNotes {
    pub fn new(project: PathBuf) -> Self {
        Self(Store::new(project, &SCHEMA))
    }

    /// Stamps anew the anchors whose shapes are of another version. One that is not stamped is worked out at each reading.
    pub fn restamp(&mut self, code: &Code<'_>) -> Result<()> {
        if self.0.path().exists() && code.view.is_complete() { code.restamp_all(&mut self.0) } else { Ok(()) }
    }

    pub fn carried(&mut self, carrier: &Carrier<'_>) -> Result<CarriedNotes> {
        let all = if self.0.path().exists() { self.0.read(|db| anchors::select(db, "1", []))? } else { None };
        let carry = |(note, old): (i64, Anchor)| carrier.carry(&old).map(|new| (note, old, new));
        Ok(all.unwrap_or_default().into_iter().filter_map(carry).collect())
    }

    /// An anchor that was bound anew meanwhile stays.
    pub fn store(&mut self, carried: &CarriedNotes) -> Result<()> {
        if carried.is_empty() {
            return Ok(());
        }
        self.0.write(|db| {
            for (note, old, new) in carried {
                let mut own = anchors::of(db, *note)?;
                own.iter_mut().filter(|anchor| *anchor == old).for_each(|anchor| *anchor = new.clone());
                anchors::replace(db, *note, &own)?;
            }
            Ok(Ok(()))
        })?
    }

    /// The notes in force on any of `shown`, each once: in the order of `shown`, then those on folders, and newest first.
    pub fn notes(&mut self, code: &Code<'_>, session: &Session, shown: &[DefRef]) -> Result<Vec<AnchoredNote>> {
        if !self.0.path().exists() {
            return Ok(Vec::new());
        }
        // The view is read outside the transaction, since a damaged one unwinds.
        let keys: Vec<_> = shown
            .iter()
            .map(|&symbol| {
                (code.checkout.path_from_top(code.view.path(symbol.file)), code.name(symbol), code.shape(symbol))
            })
            .collect();
        let names: FxHashSet<&str> = shown.iter().flat_map(|&symbol| code.names_in(symbol)).collect();
        let stored = self.0.read(|db| {
            let condition = "note IN (SELECT note FROM memory_anchors WHERE path = ?1 OR name = ?2 OR shape = ?3)";
            let near = keys.iter().map(|(path, name, shape)| anchors::select(db, condition, (path, name, shape)));
            // Code that was renamed, moved and edited has only its words in common with its anchor.
            let is_clued = |place| format!("traits ->> '$.clues[{place}]' IN (SELECT value FROM json_each(?1))");
            let is_shaped = "traits ->> '$.restamp.shape' IN (SELECT value FROM json_each(?2))";
            let clued = [0, 1, 2].map(is_clued).join(" OR ");
            let condition = format!("kind = '{FOLDER}' OR {clued} OR {is_shaped}");
            let shapes: Vec<u32> = keys.iter().map(|key| key.2).collect();
            Ok((
                near.collect::<Result<Vec<_>, _>>()?,
                anchors::select(db, &condition, [to_json(&names), to_json(&shapes)])?,
            ))
        })?;
        let (mut near, mut far) = stored.unwrap_or_default();
        for (_, anchor) in near.iter_mut().flatten().chain(&mut far) {
            if let Cow::Owned(restamped) = code.restamped(anchor) {
                *anchor = restamped;
            }
        }
        let (folders, far): (Vec<_>, Vec<_>) = far.into_iter().partition(|(_, anchor)| anchor.kind == FOLDER);

        let mut bound: Vec<(i64, Target, State)> = Vec::new();
        for ((&symbol, (path, ..)), near) in shown.iter().zip(&keys).zip(&near) {
            let mut anchors: Vec<_> = near.iter().chain(&far).filter(|(_, anchor)| anchor.kind != FOLDER).collect();
            anchors.sort_by_key(|&&(note, _)| Reverse(note));
            for (note, anchor) in anchors {
                let is_new = bound.iter().all(|(known, ..)| known != note);
                if is_new && code.match_kind(anchor, symbol, anchor.path == *path).is_some() {
                    let Location { found, state, .. } = code.locate(anchor);
                    bound.extend(found.filter(|it| *it == Target::Code(symbol)).map(|it| (*note, it, state)));
                }
            }
        }
        let holds_shown = |folder: &RepoPath| shown.iter().any(|symbol| folder.holds(code.view.path(symbol.file)));
        for (note, anchor) in folders.iter().rev() {
            // Judging a folder takes a pass over its files, which one that is still elsewhere is spared.
            let old_place = code.checkout.path_from_root(anchor).and_then(|path| RepoPath::new(path).ok());
            let is_elsewhere = old_place.is_some_and(|path| !holds_shown(&path) && code.has_folder(path.as_str()));
            if !is_elsewhere && bound.iter().all(|(known, ..)| known != note) {
                let Location { found, state, .. } = code.locate(anchor);
                let found = found.filter(|target| matches!(target, Target::Folder(folder) if holds_shown(folder)));
                bound.extend(found.map(|target| (*note, target, state)));
            }
        }
        if bound.is_empty() {
            return Ok(Vec::new());
        }
        let is_shown = |note: &Note| {
            note.is_in_force() && !note.deprecated && (!note.is_private() || note.session == session.id())
        };
        let found = self.0.read(|db| {
            let mut found = Vec::new();
            for (seq, target, state) in bound {
                let note = notes::select(db, Scope::Project, "seq = ?1", [seq])?.pop().filter(is_shown);
                found.extend(note.map(|note| AnchoredNote { note, target, state }));
            }
            Ok(found)
        })?;
        Ok(found.unwrap_or_default())
    }
}
