//! The text of the files that a search has to read.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use rutter_model::FileId;

/// Reads each file at most once.
pub(crate) struct Texts<'a> {
    read: &'a dyn Fn(FileId) -> Option<String>,
    known: RefCell<FxHashMap<FileId, Rc<String>>>,
}

impl<'a> Texts<'a> {
    pub(crate) fn new(read: &'a dyn Fn(FileId) -> Option<String>) -> Self {
        Self { read, known: RefCell::default() }
    }

    /// Empty for a file that cannot be read.
    pub(crate) fn of(&self, file: FileId) -> Rc<String> {
        self.known.borrow_mut().entry(file).or_insert_with(|| (self.read)(file).unwrap_or_default().into()).clone()
    }
}
