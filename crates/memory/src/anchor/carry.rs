//! Taking an anchor along through a change of which it is known what each symbol becomes.

use rutter_model::DefRef;

use super::{Anchor, Code, Location, State, Target};

/// The code on each side of a refactoring.
pub struct Carrier<'a> {
    pub before: Code<'a>,
    pub after: Code<'a>,
    /// None for a symbol of a file that stays as it is, and for one whose fate is not known.
    pub successor: &'a dyn Fn(DefRef) -> Option<DefRef>,
}

impl Carrier<'_> {
    /// The anchor as it is to be stored afterwards, if that is another. One whose code had changed still says so.
    pub fn carry(&self, anchor: &Anchor) -> Option<Anchor> {
        let file = self.before.checkout.path_from_root(anchor).and_then(|path| self.before.view.file(path));
        // Locating is dear, and most anchors are in files that stay as they are.
        if file.is_some_and(|file| (self.successor)(DefRef { file, def: rutter_model::DefId::NONE }).is_none()) {
            return None;
        }
        let Location { found: Some(Target::Code(symbol)), state, .. } = self.before.locate(anchor) else { return None };
        let mut carried = self.after.bind(&Target::Code((self.successor)(symbol)?));
        carried.origin = anchor.origin.clone();
        if state != State::Current {
            (carried.shape, carried.traits.text) = (anchor.shape, anchor.traits.text);
        }
        let is_same = (&carried.path, &carried.symbol, carried.shape) == (&anchor.path, &anchor.symbol, anchor.shape);
        (!is_same).then_some(carried)
    }
}
