//! Facts in, edges out: what each reference means, by module, scope and type.
//!
//! This crate must not know tree-sitter or the file system. One engine evaluates every language's
//! expressions; `languages` holds what really differs between them. Each file is resolved with its
//! own memo tables, and shares only answers that no cycle or limit can touch. So the result cannot
//! depend on the order of files or on what was resolved before an edit.

mod absence;
mod engine;
mod installed;
mod keys;
mod languages;
pub mod paths;
mod rules;
mod standalone;
mod surface;
mod ty;

pub use absence::{Absence, Arity, Callees, Excuse, Receiver, Sought, Supplier};
pub use engine::{Ancestor, Cause, Consultation, Holder, Inquiry, Lack, Origin, Probe, Tie, relayed};
pub use installed::{FIRST_INSTALLED, INSTALLED, Installed};
pub use keys::{is_member, published};
use rutter_model::{DefRef, ExprId, Facts, FileId, Key, Lookup, Resolution, ScopeId};
pub use standalone::{Names, Standalone};
pub use surface::changed;
pub use ty::{File, Symbol};

/// The files of one project at one moment.
pub trait Project: Sync {
    /// One more than the largest id.
    fn file_bound(&self) -> usize;
    /// The file at a root-relative path with `/`, if it has facts.
    fn file(&self, path: &str) -> Option<FileId>;
    fn path(&self, file: FileId) -> &str;
    fn facts(&self, file: FileId) -> Facts<'_>;
    /// The files for which [`published`] gives `key`, in any order.
    fn providers(&self, key: Key) -> Vec<FileId>;
    /// Whether there are any. Every file of a project may publish the key of its outermost namespace.
    fn has_provider(&self, key: Key) -> bool {
        !self.providers(key).is_empty()
    }
    /// The standard-library stubs of a language family.
    fn prelude(&self, family: &str) -> Option<Facts<'_>>;
    /// Whether the whole file is test code.
    fn is_test(&self, _file: FileId) -> bool {
        false
    }
    /// The path of what a path leads to through symbolic links, or in another root. None if that is the path itself.
    fn real_path(&self, _path: &str) -> Option<String> {
        None
    }
    /// Present if it holds the files of other roots too.
    fn roots(&self) -> Option<&rutter_model::roots::Roots> {
        None
    }
    /// Its libraries. A project that has them also says what it defines.
    fn installed(&self) -> Option<&dyn Installed> {
        None
    }
    fn defines(&self, _name: &str) -> bool {
        false
    }
    /// In the order of their paths.
    fn definitions(&self, _name: &str) -> Vec<DefRef> {
        Vec::new()
    }
    /// Called before each reference. It may unwind, if nobody waits for the result any more.
    fn check_wanted(&self) {}
}

/// Resolves the files of one project, from any number of threads.
pub struct Resolver<'p> {
    sources: engine::Sources<'p>,
    shared: engine::Shared,
    /// For the second look, which follows imports into what is installed.
    shared_with_libraries: engine::Shared,
}

impl<'p> Resolver<'p> {
    pub fn new(project: &'p dyn Project) -> Self {
        let (shared, shared_with_libraries) = Default::default();
        Self { sources: engine::Sources::new(project), shared, shared_with_libraries }
    }

    /// The result holds until [`changed`] or [`relayed`] names one of its lookups.
    pub fn resolve(&self, file: FileId) -> Resolution {
        let arena = bumpalo::Bump::new();
        let (mut resolution, described) = engine::Engine::new(&self.sources, &self.shared, &arena, file).resolve();
        self.with_libraries(file, |engine| engine.revise(&mut resolution, &described));
        resolution
    }

    /// Lets `ask` learn what one file uses of the installed libraries. None if nothing is installed for it.
    pub fn consult<T>(&self, file: FileId, ask: impl FnOnce(&mut Consultation<'_>) -> T) -> Option<T> {
        self.with_libraries(file, |engine| ask(&mut Consultation(engine)))
    }

    fn with_libraries<T>(&self, file: FileId, work: impl FnOnce(engine::Engine<'_>) -> T) -> Option<T> {
        let (sources, arena) = (self.sources.with_libraries(file)?, bumpalo::Bump::new());
        Some(work(engine::Engine::new(&sources, &self.shared_with_libraries, &arena, file)))
    }

    /// Lets `ask` learn why references of one file lead nowhere. None if too little is known of its language.
    pub fn probe<T>(&self, file: FileId, ask: impl FnOnce(&mut Probe<'_>) -> T) -> Option<T> {
        let arena = bumpalo::Bump::new();
        Probe::new(engine::Engine::new(&self.sources, &self.shared, &arena, file)).map(|mut probe| ask(&mut probe))
    }

    /// The types that share the member `name`, as far as a file shows whose facts are detailed. It has these `returns`.
    pub fn ties(&self, file: FileId, name: &str, returns: &[(ScopeId, ExprId)]) -> Vec<Tie> {
        let arena = bumpalo::Bump::new();
        engine::Engine::new(&self.sources, &self.shared, &arena, file).ties(name, returns)
    }

    /// Lets `ask` put questions of its own from one file. Its answer holds as a resolution with these lookups would.
    pub fn inquire<T>(&self, file: FileId, ask: impl FnOnce(&mut Inquiry<'_>) -> T) -> (T, Vec<Lookup>) {
        let arena = bumpalo::Bump::new();
        let mut inquiry = Inquiry(engine::Engine::new(&self.sources, &self.shared, &arena, file).guessing_paths(None));
        (ask(&mut inquiry), inquiry.0.sorted_lookups())
    }
}

/// Resolves one file alone.
pub fn resolve(project: &dyn Project, file: FileId) -> Resolution {
    Resolver::new(project).resolve(file)
}
