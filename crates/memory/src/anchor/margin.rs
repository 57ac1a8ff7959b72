//! The notes that belong beside some code.

use std::cmp::Reverse;
use std::path::PathBuf;

use rutter_model::DefRef;
use rutter_store::Store;

use super::{Code, State, Target};
use crate::shelf::{SCHEMA, anchors, notes};
use crate::{Note, Result, Scope, Session};

/// A way to the notes for tools that show code. It loads only what is bound near that code, and
/// shares no lock with [`Memory`](crate::Memory).
pub struct Margin(Store);

#[derive(Debug)]
#[non_exhaustive]
pub struct MarginNote {
    pub note: Note,
    pub symbol: DefRef,
    pub state: State,
}

impl Margin {
    pub fn new(project: PathBuf) -> Self {
        Self(Store::new(project, &SCHEMA))
    }

    /// The notes in force on any of `shown`, each once: in the order of `shown`, and then newest first.
    pub fn notes(&mut self, code: &Code<'_>, session: &Session, shown: &[DefRef]) -> Result<Vec<MarginNote>> {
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
        let near = self.0.read(|db| {
            let condition = "note IN (SELECT note FROM memory_anchors WHERE path = ?1 OR name = ?2 OR shape = ?3)";
            keys.iter().map(|(path, name, shape)| anchors::select(db, condition, (path, name, shape))).collect()
        })?;
        let near: Vec<Vec<_>> = near.unwrap_or_default();

        let mut bound: Vec<(i64, DefRef, State)> = Vec::new();
        for ((&symbol, (path, ..)), mut anchors) in shown.iter().zip(&keys).zip(near) {
            anchors.sort_by_key(|&(note, _)| Reverse(note));
            for (note, anchor) in anchors {
                let is_new = bound.iter().all(|&(known, ..)| known != note);
                if is_new && code.likeness(&anchor, symbol, anchor.path == *path).is_some() {
                    let sighting = code.locate(&anchor);
                    bound.extend((sighting.found == Some(Target::Code(symbol))).then_some((
                        note,
                        symbol,
                        sighting.state,
                    )));
                }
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
            for (seq, symbol, state) in bound {
                let note = notes::select(db, Scope::Project, "seq = ?1", [seq])?.pop().filter(is_shown);
                found.extend(note.map(|note| MarginNote { note, symbol, state }));
            }
            Ok(found)
        })?;
        Ok(found.unwrap_or_default())
    }
}
