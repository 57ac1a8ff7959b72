//! The evaluator. It works on demand: a reference pulls in only the bindings and types that it needs.
//!
//! This file has its state. It and `shared` have the only ways to read other files, each of which records a lookup.

mod absences;
mod barrels;
mod bindings;
mod callers;
mod calls;
mod closures;
mod consultation;
mod crowds;
mod derived;
mod doubts;
mod elements;
mod evaluate;
mod generics;
mod guesses;
mod hierarchy;
mod implicit;
mod inquiry;
mod installed;
mod labels;
mod libraries;
mod members;
mod memo;
mod names;
mod outcomes;
mod overloads;
mod qualified;
mod receivers;
mod roots;
mod shapes;
mod shared;
mod surveys;
mod this;
mod typed_libraries;
mod undescribed;
mod wildcards;

use std::borrow::Cow;

pub use absences::Probe;
pub(crate) use absences::token;
pub(crate) use bindings::{Bound, END};
use bumpalo::Bump;
pub use consultation::{Consultation, Lack};
use crowds::Crowds;
pub use inquiry::{Ancestor, Inquiry, Origin};
use memo::{Answer, Memos, Question};
pub(crate) use overloads::Fit;
use qualified::Paths;
use rustc_hash::{FxHashMap, FxHashSet};
use rutter_model::{Binding, DefId, Evidence, Expr, FileId, Key, Lookup, Name, Ref, Rows, Scope};
pub use shapes::{Cause, Holder, Tie};
pub(crate) use shared::{Opener, Shared, Sources};
pub(crate) use surveys::Survey;
pub use surveys::relayed;
pub(crate) use undescribed::{opaque, publish_members};

use crate::rules::{Rules, Traits};
use crate::ty::{File, Meaning, Place, Qualified, Source, Symbol, Target, Ty, Want};
use crate::{INSTALLED, Project, keys, languages, surface};

pub(crate) struct Engine<'a> {
    project: &'a dyn Project,
    sources: &'a dyn Opener,
    shared: &'a Shared,
    arena: &'a Bump,
    rules: &'static dyn Rules,
    traits: &'static Traits,
    family: &'a str,
    /// The file that is being resolved.
    home: File<'a>,
    prelude: Option<File<'a>>,
    providers: FxHashMap<Key, &'a [File<'a>]>,
    lookups: FxHashSet<Lookup>,
    memo: Memos<'a>,
    /// The one list of files that a language's rules keep.
    kept: Option<&'a [FileId]>,
    depth: u32,
    steps: u32,
    /// How many questions have been opened.
    opened: u32,
    /// The number of the outermost open question that the current one has run into.
    cycle: u32,
    /// The questions whose memo says so, oldest first.
    fruitless: Vec<Question<'a>>,
    /// The questions that were answered close to the limit of depth.
    cramped: Vec<Question<'a>>,
    /// The subtypes that the project has of a type, by its place or its name. None for too many.
    subtypes: FxHashMap<(Option<Place<'a>>, Name<'a>), Option<&'a [Ty<'a>]>>,
    /// The home's references to bare names, by name and then by place.
    name_uses: Option<&'a [Ref]>,
    /// How many lineages are being worked out, each for the one before.
    heirs: usize,
    crowds: Crowds<'a>,
    /// The types that no file adds to, as most are.
    unextended: FxHashSet<Place<'a>>,
    members: FxHashMap<Place<'a>, Vec<Symbol<'a>>>,
    /// It makes a survey, and so uses no barrel's table, and records what it reads of its home as well.
    is_surveying: bool,
    /// A value that is cast to no known type keeps its own, as it does at run time.
    sees_through_casts: bool,
    /// The addresses of the surveys whose lookups it has taken over.
    vouched: FxHashSet<usize>,
    paths: Paths<'a>,
    /// It gives a likely path also to what it cannot prove to be a library's.
    guesses_paths: bool,
    /// Where a name is sought that its home, which is a fragment, does not bind.
    host: Option<Place<'a>>,
    /// The root modules of which the prelude has told it something.
    described: Vec<&'a str>,
}

impl<'a> Engine<'a> {
    pub(crate) fn new(sources: &'a dyn Opener, shared: &'a Shared, arena: &'a Bump, id: FileId) -> Self {
        let (project, home) = (sources.project(), shared::open(sources, arena, id));
        let (family, rules) = (home.family(), languages::rules(home.family()));
        Self {
            project,
            sources,
            shared,
            arena,
            rules,
            traits: rules.traits(),
            family,
            home,
            prelude: project.prelude(family).map(|facts| File(arena.alloc(Source::new(FileId::NONE, "", facts)))),
            providers: FxHashMap::default(),
            lookups: FxHashSet::default(),
            memo: Memos::new(home),
            kept: None,
            depth: 0,
            steps: 0,
            opened: 0,
            cycle: u32::MAX,
            fruitless: Vec::new(),
            cramped: Vec::new(),
            subtypes: FxHashMap::default(),
            name_uses: None,
            heirs: 0,
            crowds: Crowds::default(),
            unextended: FxHashSet::default(),
            members: FxHashMap::default(),
            is_surveying: false,
            sees_through_casts: false,
            vouched: FxHashSet::default(),
            paths: Paths::default(),
            guesses_paths: false,
            host: None,
            described: Vec::new(),
        }
    }

    /// Every question that it has asked about other files, sorted.
    pub(crate) fn sorted_lookups(&self) -> Vec<Lookup> {
        let mut lookups: Vec<_> = self.lookups.iter().copied().collect();
        lookups.sort_unstable();
        lookups
    }

    /// The file that is being resolved.
    pub(crate) fn home(&self) -> File<'a> {
        self.home
    }

    /// What `find` gave the first time, for a search that is too dear to repeat for each name.
    pub(crate) fn files_once(&mut self, find: impl FnOnce(&mut Self) -> Vec<FileId>) -> &'a [FileId] {
        let files = self.kept.unwrap_or_else(|| self.arena.alloc_slice_copy(&find(self)));
        self.kept = Some(files);
        files
    }

    /// Starts a new piece of work, with the whole allowance of steps.
    pub(crate) fn reset_steps(&mut self) {
        self.project.check_wanted();
        self.steps = 0;
        while let Some(question) = self.cramped.pop() {
            self.memo.forget(question);
        }
    }

    pub(crate) fn open(&self, id: FileId) -> File<'a> {
        shared::open(self.sources, self.arena, id)
    }

    pub(crate) fn file(&mut self, path: &str) -> Option<File<'a>> {
        if path.starts_with(INSTALLED) {
            return self.installed()?.file(path).map(|id| self.open(id));
        }
        self.lookups.insert(keys::asked_path(path));
        self.project.file(path).map(|id| self.open(id)).or_else(|| self.file_through_links(path))
    }

    /// The files that publish `key`, in the order of their paths.
    pub(crate) fn providers(&mut self, key: Key) -> &'a [File<'a>] {
        self.lookups.insert(keys::asked_providers(key));
        if let Some(files) = self.providers.get(&key) {
            return files;
        }
        let arena = self.arena;
        let files = arena.alloc_slice_fill_iter(self.project.providers(key).into_iter().map(|id| self.open(id)));
        files.sort_unstable_by_key(|file| file.path());
        self.providers.insert(key, files);
        files
    }

    /// Whether any file publishes `key`. It opens none of them, as there may be thousands.
    pub(crate) fn is_published(&mut self, key: Key) -> bool {
        self.lookups.insert(keys::asked_providers(key));
        self.project.has_provider(key)
    }

    fn depend(&mut self, file: File<'a>, name_hash: impl FnOnce() -> u32) {
        if (file != self.home || self.is_surveying) && !file.is_prelude() && !file.is_installed() {
            self.lookups.insert(keys::asked_name(file.0.path_hash, name_hash()));
        }
    }

    /// The bindings of a name in any scope of a file.
    pub(crate) fn bindings_anywhere(&mut self, file: File<'a>, name: Name<'_>) -> Rows<'a, Binding> {
        self.depend(file, || name.hash);
        file.bindings_of(name)
    }

    pub(crate) fn bindings(&mut self, place: Place<'a>, name: Name<'_>) -> Rows<'a, Binding> {
        surface::in_scope(self.bindings_anywhere(place.file, name), place.scope)
    }

    /// The wildcard imports of a scope.
    fn wildcards(&mut self, place: Place<'a>) -> Rows<'a, Binding> {
        self.depend(place.file, || Name::new(Binding::WILDCARD).hash);
        surface::in_scope(place.file.0.wildcards, place.scope)
    }

    /// A scope's parameters, result, type parameters, supertypes and subject.
    #[inline(always)]
    pub(crate) fn signature(&mut self, place: Place<'a>) -> Scope {
        self.depend(place.file, || surface::signature_name(*place.file, place.scope));
        place.file.scope(place.scope)
    }

    /// The definitions that a type or extension binds, in source order.
    pub(crate) fn members(&mut self, place: Place<'a>) -> Vec<Symbol<'a>> {
        self.depend(place.file, || surface::members_name(*place.file, place.scope));
        let find = || {
            let own = place.file.bindings().iter().filter(|binding| binding.scope == place.scope);
            let mut defs: Vec<DefId> = own.filter_map(|binding| binding.def.get()).collect();
            defs.sort_unstable();
            defs.dedup();
            defs.into_iter().map(|def| Symbol { file: place.file, def }).collect()
        };
        self.members.entry(place).or_insert_with(find).clone()
    }

    /// The values of a manifest's setting, in order.
    pub(crate) fn settings(&mut self, manifest: File<'a>, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.bindings(manifest.top(), Name::new(key)).iter().filter_map(move |row| match manifest.expr(row.value) {
            Expr::Text(text) => Some(manifest.str(text)),
            _ => None,
        })
    }

    pub(crate) fn slice<T: Copy>(&self, items: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(items)
    }

    pub(crate) fn text(&self, text: Cow<'a, str>) -> &'a str {
        match text {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.arena.alloc_str(&text),
        }
    }

    /// The type whose instances are like `instance`.
    pub(crate) fn type_of(&self, instance: Ty<'a>) -> Ty<'a> {
        if matches!(instance, Ty::Unknown | Ty::Never) { instance } else { Ty::Type(self.arena.alloc(instance)) }
    }

    pub(crate) fn naming(&self, ty: Ty<'a>, symbol: Symbol<'a>, evidence: Evidence) -> Meaning<'a> {
        Meaning::new(ty, Target::Symbols(self.slice(&[symbol]), evidence))
    }

    /// A whole file as a module.
    pub(crate) fn file_module(&self, file: File<'a>) -> Meaning<'a> {
        self.naming(Ty::Module(file.top()), Symbol { file, def: DefId::NONE }, Evidence::Import)
    }

    /// A root module, or any other name, from outside the project.
    pub(crate) fn external(&mut self, name: Name<'a>) -> Meaning<'a> {
        let path = self.root_path(name.text);
        self.external_at(name, path)
    }

    /// The same where its name is only a part of its path.
    pub(crate) fn external_at(&self, name: Name<'a>, path: Qualified) -> Meaning<'a> {
        Meaning::outside(Ty::External { name, standard: self.traits.standard_roots.contains(&name.text), path })
    }

    pub(crate) fn in_prelude(&mut self, name: Name<'a>, want: Want) -> Option<Meaning<'a>> {
        let prelude = self.prelude?;
        let ask = |engine: &mut Self| engine.bound_at(prelude.top(), name, bindings::END, want);
        if prelude.bindings_of(name).is_empty() {
            return None;
        }
        self.ask_member(Question::ModuleMember(prelude.top(), name, want), ask)
    }

    /// A value of the prelude's type `name`.
    pub(crate) fn builtin(&mut self, name: &'a str, args: &[Ty<'a>]) -> Ty<'a> {
        match self.in_prelude(Name::new(name), Want::Type).map(|found| found.ty.instantiated()) {
            Some(Ty::Instance(place, _)) if !args.is_empty() => Ty::Instance(place, self.slice(args)),
            Some(ty) => ty,
            None => Ty::Foreign(Name::new(name), self.slice(args), self.root_path(name)),
        }
    }

    pub(crate) fn has_builtin(&self, name: &str) -> bool {
        self.prelude.is_some_and(|prelude| !prelude.bindings_of(Name::new(name)).is_empty())
    }
}
