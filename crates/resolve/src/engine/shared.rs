//! What thousands of files would each work out alike: where a file's facts lie, which headers a header
//! includes, which files define a common name, and what a barrel passes on.

use std::any::Any;
use std::hash::Hash;
use std::sync::{Arc, OnceLock, PoisonError, RwLock};

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use rutter_model::{Binding, BindingFlags, FileId, Key, Lookup, Name, Rows, ScopeId, ScopeKind};

use super::barrels::Barrel;
use super::{Bound, Engine, Survey};
use crate::ty::{File, Place, Source};
use crate::{Installed, Project, keys};

/// Each file of a project, opened on first use.
pub(crate) struct Sources<'p> {
    project: &'p dyn Project,
    opened: Box<[OnceLock<Box<Source<'p>>>]>,
}

/// As a trait object, [`Sources`] lends its files for the shorter life of one file's arena.
pub(crate) trait Opener: Sync {
    fn project(&self) -> &dyn Project;
    fn open(&self, id: FileId) -> File<'_>;
    fn installed(&self) -> Option<&dyn Installed> {
        None
    }
}

/// The same files, and those of the libraries.
pub(crate) struct WithLibraries<'s>(&'s dyn Opener, &'s dyn Installed);

impl Opener for WithLibraries<'_> {
    fn project(&self) -> &dyn Project {
        self.0.project()
    }

    fn open(&self, id: FileId) -> File<'_> {
        self.0.open(id)
    }

    fn installed(&self) -> Option<&dyn Installed> {
        Some(self.1)
    }
}

/// Nobody knows how many installed files there will be, so those are opened anew in each arena.
pub(super) fn open<'a>(sources: &'a dyn Opener, arena: &'a Bump, id: FileId) -> File<'a> {
    match sources.installed().filter(|_| crate::installed::is_installed(id)) {
        Some(installed) => File(arena.alloc(Source::new(id, installed.path(id), installed.facts(id)))),
        None => sources.open(id),
    }
}

impl<'p> Sources<'p> {
    pub(crate) fn new(project: &'p dyn Project) -> Self {
        Self { project, opened: (0..project.file_bound()).map(|_| OnceLock::new()).collect() }
    }

    /// None if nothing is installed for `file`.
    pub(crate) fn with_libraries(&self, file: FileId) -> Option<WithLibraries<'_>> {
        let (installed, file) = (self.project.installed()?, self.open(file));
        installed.serves(file.family_id(), file.path()).then_some(WithLibraries(self, installed))
    }
}

impl Opener for Sources<'_> {
    fn project(&self) -> &dyn Project {
        self.project
    }

    fn open(&self, id: FileId) -> File<'_> {
        let open = || Box::new(Source::new(id, self.project.path(id), self.project.facts(id)));
        File(self.opened[id.index()].get_or_init(open))
    }
}

#[derive(Default)]
pub(crate) struct Shared {
    neighbours: Answers<FileId, Answer<FileId>>,
    /// Each with its place among the bindings of its file.
    members: Answers<Key, Answer<(FileId, Binding)>>,
    pub(super) barrels: Answers<(FileId, ScopeId, BindingFlags), Survey<Barrel>>,
    pub(super) surveys: Answers<Key, dyn Any + Send + Sync>,
}

pub(crate) struct Answer<T> {
    pub(crate) items: Box<[T]>,
    /// Whoever takes the answer depends on what it took to find.
    lookups: Box<[Lookup]>,
}

pub(super) struct Answers<K, T: ?Sized>(RwLock<FxHashMap<K, Arc<T>>>);

impl<K, T: ?Sized> Default for Answers<K, T> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Hash + Eq, T: ?Sized> Answers<K, T> {
    pub(super) fn get(&self, key: &K) -> Option<Arc<T>> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).get(key).cloned()
    }

    /// Gives the answer that stands, which is another thread's if that was sooner.
    pub(super) fn keep(&self, key: K, answer: Arc<T>) -> Arc<T> {
        self.0.write().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert(answer).clone()
    }
}

impl<'a> Engine<'a> {
    /// What `find` says of a file. It must read only paths, keys and bindings, and always be the same function.
    pub(crate) fn neighbours(
        &mut self,
        of: FileId,
        find: fn(&mut Self, File<'a>) -> Vec<FileId>,
    ) -> Arc<Answer<FileId>> {
        // No lookup is recorded into the file that is being resolved, so its own answer serves no other.
        let is_shared = of != self.home.0.id;
        let found = self.shared.neighbours.get(&of).filter(|_| is_shared).unwrap_or_else(|| {
            let (file, earlier) = (self.open(of), std::mem::take(&mut self.lookups));
            let items = find(self, file).into();
            let lookups = std::mem::replace(&mut self.lookups, earlier).into_iter().collect();
            let found = Arc::new(Answer { items, lookups });
            if is_shared { self.shared.neighbours.keep(of, found) } else { found }
        });
        self.lookups.extend(&found.lookups);
        found
    }

    /// The bindings that any file gives to a member of a namespace, in the order of the files' paths.
    pub(crate) fn namespace_bindings(&mut self, path: &'a str, name: Name<'a>) -> Vec<Bound<'a>> {
        let key = keys::member(self.family, path, name.text);
        let found = self.shared.members.get(&key).unwrap_or_else(|| {
            let files = self.providers(key);
            let members = files.iter().flat_map(|&file| {
                let own = self.namespace_members(file, file.bindings_of(name), path);
                own.map(move |bound| (file.0.id, bound.row))
            });
            let asked = files.iter().map(|file| keys::asked_name(file.0.path_hash, name.hash));
            let lookups = asked.chain([keys::asked_providers(key)]).collect();
            let found = Arc::new(Answer { items: members.collect(), lookups });
            // Most names have one definition and few users, and would only fill the table.
            if files.len() > 1 { self.shared.members.keep(key, found) } else { found }
        });
        self.lookups.extend(&found.lookups);
        let bound = |&(id, row): &(FileId, Binding)| Bound::new(self.open(id), row);
        found.items.iter().map(bound).collect()
    }

    /// Those of a file's bindings that are members of the namespace `path`.
    pub(super) fn namespace_members(
        &self,
        file: File<'a>,
        rows: Rows<'a, Binding>,
        path: &'a str,
    ) -> impl Iterator<Item = Bound<'a>> {
        let is_within =
            move |place: Place<'a>| place.kind() == ScopeKind::Namespace && self.namespace_path(place) == path;
        rows.iter()
            .filter(move |row| keys::is_member(*row) && is_within(file.at(row.scope)))
            .map(move |row| Bound::new(file, row))
    }
}
