//! One text resolved by itself, for a caller that has no project and asks about few of its expressions.
//!
//! Such a caller matches on paths, and would rather have a likely one than none. So a path is given here also
//! where a reference would be left as possible, or would lead to a variable that holds a library's function.

use std::cell::RefCell;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use rutter_model::{ExprId, Facts, FileId, Key, ScopeId};

use crate::Project;
use crate::engine::{Engine, Shared, Sources};

const TEXT: FileId = FileId(0);
const HOST: FileId = FileId(1);

/// A text to resolve by itself. All that it imports counts as a library's, unless the import is relative.
#[derive(Clone, Copy)]
pub struct Standalone<'a> {
    pub facts: Facts<'a>,
    /// For a fragment, the file that it is meant for, and the scope there whose names it sees.
    pub host: Option<(Facts<'a>, ScopeId)>,
    /// The standard-library stubs of its family.
    pub prelude: Option<Facts<'a>>,
}

/// What the expressions of a [`Standalone`] text are called.
pub trait Names {
    /// The qualified paths that an expression may have; for a call, those of its callee.
    ///
    /// A function of the text's own has none. A member always has one: a receiver of which nothing is known
    /// stands in it by its name if it is a variable, and else as `?`.
    fn paths(&self, expr: ExprId) -> Vec<String>;
}

impl Standalone<'_> {
    pub fn with_names<T>(self, work: impl FnOnce(&dyn Names) -> T) -> T {
        let project = Files { text: self, providers: OnceLock::new() };
        let (sources, shared, arena) = (Sources::new(&project), Shared::default(), bumpalo::Bump::new());
        let host = self.host.map(|(_, scope)| (HOST, scope));
        work(&RefCell::new(Engine::new(&sources, &shared, &arena, TEXT).guessing_paths(host)))
    }
}

impl Names for RefCell<Engine<'_>> {
    fn paths(&self, expr: ExprId) -> Vec<String> {
        let home = self.borrow().home();
        self.borrow_mut().likely_paths(home, expr)
    }
}

struct Files<'a> {
    text: Standalone<'a>,
    providers: OnceLock<FxHashMap<Key, Vec<FileId>>>,
}

impl Project for Files<'_> {
    fn file_bound(&self) -> usize {
        1 + usize::from(self.text.host.is_some())
    }

    fn file(&self, _path: &str) -> Option<FileId> {
        None
    }

    /// No import can spell these.
    fn path(&self, file: FileId) -> &str {
        if file == TEXT { "<text>" } else { "<host>" }
    }

    fn facts(&self, file: FileId) -> Facts<'_> {
        self.text.host.filter(|_| file == HOST).map_or(self.text.facts, |(facts, _)| facts)
    }

    fn providers(&self, key: Key) -> Vec<FileId> {
        let publish = || {
            let mut providers = FxHashMap::<Key, Vec<FileId>>::default();
            for file in (0..self.file_bound() as u32).map(FileId) {
                for key in crate::published(self.path(file), self.facts(file)) {
                    providers.entry(key).or_default().push(file);
                }
            }
            providers
        };
        self.providers.get_or_init(publish).get(&key).cloned().unwrap_or_default()
    }

    fn prelude(&self, _family: &str) -> Option<Facts<'_>> {
        self.text.prelude
    }
}
