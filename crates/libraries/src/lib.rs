//! The libraries that a project has installed: where an import leads among them, and the facts of their files.
//!
//! This crate must not know parsers, the graph or tools. It runs and downloads nothing, and reads a file only when the
//! resolver asks for it. One [`Libraries`] serves one piece of work, and sees each file once.

mod cache;
mod disk;
mod languages;
mod ledger;
mod memo;

use std::sync::{Arc, OnceLock};

use rutter_model::{Facts, FactsBuf, FileId, LanguageId};
use rutter_repo::{Reason, Root};
use rutter_resolve::{FIRST_INSTALLED, Installed, paths};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use self::cache::{Cache, Stored};
use self::disk::Disk;
use self::languages::Store;
pub use self::ledger::{has_signs, outdated_families};
use self::memo::Memo;

/// One version of one package.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Package {
    pub name: String,
    /// Empty if nothing says which it is.
    pub version: String,
}

impl std::fmt::Display for Package {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{}{}", self.name, if self.version.is_empty() { "" } else { " " }, self.version)
    }
}

/// What is wrong with a package, and so costs some or all of its declarations.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Damage {
    pub package: Package,
    pub problem: String,
}

/// The project whose libraries are sought.
pub trait Host: Send + Sync {
    fn root(&self) -> &Arc<Root>;
    /// Whether the user lets the package caches outside the root be read.
    fn reads_caches(&self) -> bool;
    /// The paths of the project's files with this name.
    fn files_named(&self, name: &str) -> Vec<String>;
    /// A path that the resolver gives, from this root. None if it lies in another.
    fn own_path<'p>(&self, path: &'p str) -> Option<&'p str>;
    /// None for a text that cannot be parsed.
    fn parse(&self, path: &str, text: &str) -> Option<FactsBuf>;
    /// The line of the first that is certain.
    fn syntax_error(&self, path: &str, text: &str) -> Option<usize>;
    /// Says how a file is parsed. Its facts are the same wherever this and its text are.
    fn reading(&self, path: &str) -> String;
    /// A digest of the code behind [`Host::parse`].
    fn parser_digest(&self) -> u64;
}

pub struct Libraries<'h> {
    host: Arc<dyn Host + 'h>,
    ecosystems: Vec<Ecosystem<'h>>,
    ids: Memo<String, Option<FileId>>,
    files: boxcar::Vec<Loaded>,
    cache: Cache,
}

/// One way of installing libraries, with its own view of the disk.
struct Ecosystem<'h> {
    store: Box<dyn Store>,
    disk: Disk<'h>,
}

struct Loaded {
    path: String,
    package: Package,
    facts: Stored,
    is_checked: OnceLock<()>,
}

impl<'h> Libraries<'h> {
    /// Reads nothing yet.
    pub fn new(host: impl Host + 'h) -> Self {
        let host: Arc<dyn Host + 'h> = Arc::new(host);
        let ecosystem = |(index, store): (usize, Box<dyn Store>)| Ecosystem {
            disk: Disk::new(host.clone(), index, store.manifests()),
            store,
        };
        let ecosystems = languages::stores().into_iter().enumerate().map(ecosystem).collect();
        Self { cache: Cache::default(), ecosystems, ids: Memo::default(), files: boxcar::Vec::new(), host }
    }

    pub fn package(&self, file: FileId) -> &Package {
        &self.loaded(file).package
    }

    /// The package that an import of the project's file `from` leads into.
    pub fn package_imported(&self, family: LanguageId, from: &str, specifier: &str) -> Option<Package> {
        let Ecosystem { store, disk } = self.of_family(family)?;
        store.package(disk, &store.module(disk, from, specifier)?)
    }

    /// A file's path from the root or, outside it, in full.
    pub fn shown_path(&self, file: FileId) -> String {
        let path = &self.loaded(file).path;
        self.of_path(path).map(|it| it.disk.shown(path)).unwrap_or_default()
    }

    pub fn text(&self, file: FileId) -> Option<String> {
        let path = &self.loaded(file).path;
        self.of_path(path).and_then(|it| it.store.read(&it.disk, path).ok())
    }

    /// The installed file that answers show as `shown`, in the places that have been looked in so far.
    pub fn file_shown_as(&self, shown: &str) -> Option<FileId> {
        self.ecosystems.iter().find_map(|it| self.file(&it.disk.unshown(shown)?))
    }

    /// Whether a file that is not read, such as a compiled one, has the path `stem` and some ending.
    pub fn has_unread(&self, stem: &str) -> bool {
        let Some(Ecosystem { disk, .. }) = self.of_path(stem) else { return false };
        let is_it = |name: &String| name.split('.').next() == Some(paths::file_name(stem));
        disk.list(paths::folder(stem)).keys().any(is_it)
    }

    /// What is wrong with all that has been read so far, in order.
    pub fn damage(&self) -> Vec<Damage> {
        // A grammar also refuses some sound code.
        for (_, file) in self.files.iter().filter(|(_, file)| !file.facts.get().gaps().is_empty()) {
            let Some(Ecosystem { store, disk }) = self.of_path(&file.path) else { continue };
            let shown = disk.shown(&file.path);
            file.is_checked.get_or_init(|| {
                if let Some(line) =
                    store.read(disk, &file.path).ok().and_then(|text| self.host.syntax_error(&shown, &text))
                {
                    disk.damaged(&file.package, &file.path, format!("{shown} has a syntax error at line {line}"));
                }
            });
        }
        let mut damage: Vec<Damage> = self.ecosystems.iter().flat_map(|it| it.disk.damage()).collect();
        damage.sort();
        damage.dedup();
        damage
    }

    /// Whether a package cache outside the root would have been read, had the user allowed it.
    pub fn lacks_permission(&self) -> bool {
        self.ecosystems.iter().any(|it| it.disk.was_withheld())
    }

    /// Takes note of a file that the project has gained. A manifest may bring libraries to the files beside it.
    pub fn notice(&self, path: &str) {
        for Ecosystem { store, disk } in &self.ecosystems {
            if store.manifests().contains(&paths::file_name(path)) && store.serves(disk, path) {
                disk.distrust();
            }
        }
    }

    /// All that the answers so far rest on, added to an `earlier` ledger less its `renewed` families.
    pub fn ledger(&self, earlier: &[u8], renewed: &[LanguageId]) -> Vec<u8> {
        let probes =
            self.ecosystems.iter().flat_map(|it| it.disk.probes().into_iter().map(|probe| (it.store.family(), probe)));
        ledger::write(earlier, renewed, probes)
    }

    fn of_family(&self, family: LanguageId) -> Option<&Ecosystem<'h>> {
        self.ecosystems.iter().find(|it| it.store.family() == family)
    }

    fn of_path(&self, path: &str) -> Option<&Ecosystem<'h>> {
        self.ecosystems.get(disk::ecosystem_of(path)?)
    }

    fn loaded(&self, file: FileId) -> &Loaded {
        &self.files[(file.0 - FIRST_INSTALLED) as usize]
    }

    fn load(&self, path: &str) -> Option<FileId> {
        let Ecosystem { store, disk } = self.of_path(path)?;
        let package = store.is_file(disk, path).then(|| store.package(disk, path))??;
        let damaged = |problem: String| disk.damaged(&package, path, format!("{} is {problem}", disk.shown(path)));
        let text = match store.read(disk, path) {
            Ok(text) => text,
            // It was published so.
            Err(Reason::Minified) => return None,
            Err(reason) => {
                damaged(reason.to_string());
                return None;
            }
        };
        let hash = xxh3_64_with_seed(text.as_bytes(), xxh3_64(self.host.reading(path).as_bytes()));
        let parse = || self.host.parse(&disk.shown(path), &text);
        let Some(facts) = self.cache.facts(self.host.parser_digest(), store.family(), &package, hash, parse) else {
            damaged("not parsed".into());
            return None;
        };
        if !facts.get().gaps().is_empty() {
            disk.watch(path);
        }
        let loaded = Loaded { path: path.into(), package, facts, is_checked: OnceLock::new() };
        Some(FileId(FIRST_INSTALLED + self.files.push(loaded) as u32))
    }

    fn files(&self, paths: Vec<String>) -> Vec<FileId> {
        paths.iter().filter_map(|path| self.file(path)).collect()
    }
}

impl Installed for Libraries<'_> {
    fn serves(&self, family: LanguageId, from: &str) -> bool {
        self.of_family(family).is_some_and(|it| it.store.serves(&it.disk, from))
    }

    fn module(&self, family: LanguageId, from: &str, specifier: &str) -> Option<String> {
        self.of_family(family).and_then(|it| it.store.module(&it.disk, from, specifier))
    }

    fn declaring(&self, family: LanguageId, from: &str, namespace: &str, name: &str) -> Vec<FileId> {
        self.files(
            self.of_family(family).map(|it| it.store.declaring(&it.disk, from, namespace, name)).unwrap_or_default(),
        )
    }

    fn has_namespace(&self, family: LanguageId, from: &str, namespace: &str) -> bool {
        self.of_family(family).is_some_and(|it| it.store.has_namespace(&it.disk, from, namespace))
    }

    fn extending(&self, path: &str, name: &str) -> Vec<FileId> {
        self.files(self.of_path(path).map(|it| it.store.extending(&it.disk, path, name)).unwrap_or_default())
    }

    fn file(&self, path: &str) -> Option<FileId> {
        self.ids.get(path.to_owned(), || self.load(path))
    }

    fn is_folder(&self, path: &str) -> bool {
        self.of_path(path).is_some_and(|it| it.disk.is_folder(path))
    }

    fn path(&self, file: FileId) -> &str {
        &self.loaded(file).path
    }

    fn facts(&self, file: FileId) -> Facts<'_> {
        self.loaded(file).facts.get()
    }

    fn module_name(&self, file: FileId) -> String {
        let Loaded { path, package, .. } = self.loaded(file);
        self.of_path(path).map(|it| it.store.module_name(&it.disk, path, package)).unwrap_or_default()
    }
}
