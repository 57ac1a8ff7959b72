//! Files read in detail, for the few that a question turns on.

mod context;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::View;
use rutter_model::{Detailed, Details, ExprId, Facts, FactsBuf, FileId, RefId};

/// A file's text, and all that its walk says of it. Its definitions, scopes and references have the ids of
/// [`View::parsed_facts`], but its expressions and strings have their own.
pub struct Reading {
    pub text: String,
    pub details: Details,
    facts: FactsBuf,
    parents: OnceCell<Vec<ExprId>>,
    references: OnceCell<FxHashMap<ExprId, RefId>>,
    returned: OnceCell<FxHashSet<ExprId>>,
    line_ends: OnceCell<Vec<u32>>,
}

impl Reading {
    pub fn new(text: String, Detailed { facts, details }: Detailed) -> Self {
        let (parents, references, returned, line_ends) = Default::default();
        Self { text, details, facts, parents, references, returned, line_ends }
    }

    pub fn facts(&self) -> Facts<'_> {
        self.facts.facts()
    }
}

/// A file, and the hash of its text.
type Version = (FileId, u64);
type Read<'a> = dyn Fn(&View, FileId) -> Option<Reading> + 'a;

/// Reads each version of a file once, when it is first asked for.
pub struct Readings<'a> {
    read: Box<Read<'a>>,
    known: RefCell<FxHashMap<Version, Option<Rc<Reading>>>>,
}

impl<'a> Readings<'a> {
    pub fn new(read: impl Fn(&View, FileId) -> Option<Reading> + 'a) -> Self {
        Self { read: Box::new(read), known: RefCell::default() }
    }

    /// None for a file that has no facts.
    pub fn of(&self, view: &View, file: FileId) -> Option<Rc<Reading>> {
        let read = || {
            let (reading, stored) = ((self.read)(view, file)?, view.parsed_facts(file));
            let sizes = |facts: Facts<'_>| (facts.defs().len(), facts.scopes().len(), facts.refs().len());
            (sizes(reading.facts()) == sizes(stored)).then(|| Rc::new(reading))
        };
        self.known.borrow_mut().entry((file, view.info(file).hash)).or_insert_with(read).clone()
    }
}
