//! Notes and observed calls go along with a refactoring.

use rutter_graph::View;
use rutter_knowledge::{CarriedEnds, Observations};
use rutter_memory::{AnchoredNotes, CarriedNotes, Carrier};
use rutter_refactor::Refactoring;
use rutter_repo::lock;
use rutter_workspace::{Access, Call, Result};

use crate::memory::code_in;

/// They are worked out while the old text is still on the disk, and stored once the new is.
#[derive(Default)]
pub(super) struct Carried {
    notes: CarriedNotes,
    ends: CarriedEnds,
}

impl Carried {
    pub(super) fn of(call: &Call<'_>, view: &View, refactoring: &Refactoring) -> Result<Self> {
        let successor = |symbol| refactoring.successor(symbol);
        let carrier =
            Carrier { before: code_in(call, view), after: code_in(call, &refactoring.after), successor: &successor };
        let notes = lock(&*call.database(Access::Read, AnchoredNotes::new)?).carried(&carrier)?;
        let ends = lock(&*call.database(Access::Read, Observations::new)?).carried(&carrier)?;
        Ok(Self { notes, ends })
    }

    pub(super) fn store(&self, call: &Call<'_>) -> Result<()> {
        lock(&*call.database(Access::Write, AnchoredNotes::new)?).store(&self.notes)?;
        Ok(lock(&*call.database(Access::Write, Observations::new)?).store(&self.ends)?)
    }
}
