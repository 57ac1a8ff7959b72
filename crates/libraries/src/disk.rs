//! The folders that hold one ecosystem's packages, behind the paths that the resolver is given.
//!
//! Such a path is the mark of an installed file, a letter for the ecosystem, the number of a shelf, and the path within
//! that shelf: `\0b0/.venv/lib/python3.12/site-packages/six.py`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use rutter_repo::{Reason, RepoPath, Root, lock};
use rutter_resolve::{INSTALLED, paths};

use crate::ledger::{self, Kind, Probe};
use crate::memo::Memo;
use crate::{Damage, Host, Package};

/// The names in a folder, each with whether it is a folder.
pub(crate) type Listing = Arc<BTreeMap<String, bool>>;

pub(crate) struct Disk<'h> {
    host: Arc<dyn Host + 'h>,
    letter: char,
    manifests: &'static [&'static str],
    homes: OnceLock<BTreeSet<String>>,
    shelves: boxcar::Vec<Shelf>,
    mounted: Memo<(Option<PathBuf>, String), Option<String>>,
    listings: Memo<String, Listing>,
    probes: Memo<(Kind, String), Probe>,
    damage: Mutex<Vec<Damage>>,
    was_withheld: AtomicBool,
}

/// A folder that reading cannot leave: the project's root, or a package cache.
struct Shelf {
    root: Arc<Root>,
    is_project: bool,
    /// The project's folder whose manifest says which versions its packages mean by their own imports.
    home: String,
}

pub(crate) fn ecosystem_of(path: &str) -> Option<usize> {
    usize::from(*path.strip_prefix(INSTALLED)?.as_bytes().first()?).checked_sub(b'a'.into())
}

impl<'h> Disk<'h> {
    pub(crate) fn new(host: Arc<dyn Host + 'h>, ecosystem: usize, manifests: &'static [&'static str]) -> Self {
        let (homes, shelves, mounted, listings, probes, damage, was_withheld) = Default::default();
        let letter = char::from(b'a' + ecosystem as u8);
        Self { host, letter, manifests, homes, shelves, mounted, listings, probes, damage, was_withheld }
    }

    /// The project's folders that may have libraries for the file `from`, the nearest first: those with a manifest, and
    /// the root. For a library's file, the one that it was reached from.
    pub(crate) fn homes<'p>(&'p self, from: &'p str) -> Vec<&'p str> {
        if let Some((shelf, _)) = self.split(from) {
            return vec![&shelf.home];
        }
        let homes = self.homes.get_or_init(|| {
            let manifests = self.manifests.iter().flat_map(|name| self.host.files_named(name));
            manifests.map(|path| paths::folder(&path).to_owned()).collect()
        });
        let folders = self.host.own_path(from).into_iter().flat_map(paths::folders);
        folders.filter(|folder| folder.is_empty() || homes.contains(*folder)).collect()
    }

    /// Whether the project has any manifest of this ecosystem.
    pub(crate) fn has_manifests(&self) -> bool {
        self.homes("");
        self.homes.get().is_some_and(|homes| !homes.is_empty())
    }

    /// The folder `home` of the project.
    pub(crate) fn project(&self, home: &str) -> String {
        let top = self.mounted.get((None, home.into()), || Some(self.mount(self.host.root().clone(), true, home)));
        paths::join(&top.unwrap_or_default(), home).unwrap_or_default()
    }

    /// A folder anywhere, if it is there and may be read.
    pub(crate) fn outside(&self, home: &str, folder: &Path) -> Option<String> {
        self.mounted.get((Some(folder.into()), home.into()), || {
            if let Ok(inner) = self.host.root().relative(folder.to_str()?) {
                self.probe(Kind::Presence, inner.as_str());
                return paths::join(self.project(home).split('/').next()?, inner.as_str());
            }
            self.probe(Kind::Permission, "");
            if !self.host.reads_caches() {
                self.was_withheld.fetch_or(folder.is_dir(), Ordering::Relaxed);
                return None;
            }
            self.probe(Kind::Presence, folder.to_str()?);
            Some(self.mount(Root::open(folder).ok()?.into(), false, home))
        })
    }

    fn mount(&self, root: Arc<Root>, is_project: bool, home: &str) -> String {
        format!("{INSTALLED}{}{}", self.letter, self.shelves.push(Shelf { root, is_project, home: home.into() }))
    }

    /// The folder that an environment variable names.
    pub(crate) fn variable(&self, name: &str) -> Option<PathBuf> {
        self.probe(Kind::Variable, name);
        std::env::split_paths(&std::env::var_os(name)?).next().filter(|path| path.is_absolute())
    }

    fn split<'p>(&self, path: &'p str) -> Option<(&Shelf, &'p str)> {
        let rest = path.strip_prefix([INSTALLED, self.letter].iter().collect::<String>().as_str())?;
        let (number, inner) = rest.split_once('/').unwrap_or((rest, ""));
        Some((self.shelves.get(number.parse().ok()?)?, inner))
    }

    fn locate(&self, path: &str) -> Option<(&Root, RepoPath)> {
        let (shelf, inner) = self.split(path)?;
        Some((&*shelf.root, RepoPath::new(inner).ok().filter(|inner| !inner.holds_credentials())?))
    }

    /// From the project's root or, outside it, in full.
    pub(crate) fn shown(&self, path: &str) -> String {
        match self.split(path) {
            Some((shelf, inner)) if !shelf.is_project => shelf.root.path().join(inner).display().to_string(),
            found => found.map_or("", |(_, inner)| inner).to_owned(),
        }
    }

    /// The reverse, among the shelves that have been used.
    pub(crate) fn unshown(&self, shown: &str) -> Option<String> {
        let found = self.shelves.iter().filter(|(_, shelf)| shelf.is_project || Path::new(shown).is_absolute());
        let mut found = found.filter_map(|(number, shelf)| Some((number, shelf.root.relative(shown).ok()?)));
        found.next().map(|(number, inner)| format!("{INSTALLED}{}{number}/{}", self.letter, inner.as_str()))
    }

    pub(crate) fn list(&self, folder: &str) -> Listing {
        let list = || self.locate(folder).into_iter().flat_map(|(root, folder)| root.list(&folder)).collect();
        self.listings.get(folder.into(), || Arc::new(list()))
    }

    pub(crate) fn is_file(&self, path: &str) -> bool {
        self.list(paths::folder(path)).get(paths::file_name(path)) == Some(&false)
    }

    pub(crate) fn is_folder(&self, path: &str) -> bool {
        self.list(paths::folder(path)).get(paths::file_name(path)) == Some(&true)
    }

    /// The files below a folder that have an ending, in order. Folders that `is_entered` refuses by name are left out.
    pub(crate) fn files_below(&self, folder: &str, ending: &str, is_entered: fn(&str) -> bool) -> Vec<String> {
        // A link may lead round in a circle.
        const MOST_FOLDERS: usize = 4096;
        let (mut files, mut folders, mut next) = (Vec::new(), vec![folder.to_owned()], 0);
        while let Some(folder) = folders.get(next).filter(|_| next < MOST_FOLDERS).cloned() {
            for (name, &is_folder) in self.list(&folder).iter() {
                match is_folder {
                    true if is_entered(name) => folders.push(format!("{folder}/{name}")),
                    false if name.ends_with(ending) => files.push(format!("{folder}/{name}")),
                    _ => {}
                }
            }
            next += 1;
        }
        files
    }

    pub(crate) fn read(&self, path: &str) -> Result<String, Reason> {
        let (root, path) = self.locate(path).ok_or(Reason::Missing)?;
        Ok(root.read(&path)?.text)
    }

    pub(crate) fn open(&self, path: &str) -> Result<std::fs::File, Reason> {
        let (root, path) = self.locate(path).ok_or(Reason::Missing)?;
        root.open_file(&path)
    }

    /// A manifest or a lock file, which may be large and have long lines. Any change to it is watched for.
    pub(crate) fn read_manifest(&self, path: &str) -> Result<String, Reason> {
        self.watch(path);
        let (root, path) = self.locate(path).ok_or(Reason::Missing)?;
        rutter_repo::decode(root.read_up_to(&path, 64 << 20)?.0)
    }

    /// Where a path really leads, if that is on its own shelf.
    pub(crate) fn without_links(&self, path: &str) -> Option<String> {
        let (root, inner) = self.locate(path)?;
        paths::join(path.split('/').next()?, root.without_links(&inner)?.as_str())
    }

    /// The subfolders of `home` that may be environments, by their names.
    pub(crate) fn environments(&self, home: &str) -> Vec<String> {
        self.probe(Kind::Environments, home);
        ledger::environments(self.host.root(), home)
    }

    /// The answers rest on this file, or on the names in this folder, as they are now. Call it before reading them.
    pub(crate) fn watch(&self, path: &str) {
        self.probe(Kind::Stamp, &self.shown(path));
    }

    /// The names in a folder. The answers rest on them.
    pub(crate) fn watch_names(&self, folder: &str) -> Listing {
        self.watch(folder);
        self.list(folder)
    }

    /// Whether there is anything at `path`. The answers rest on that.
    pub(crate) fn watch_presence(&self, path: &str) -> bool {
        self.probe(Kind::Presence, &self.shown(path));
        self.list(paths::folder(path)).contains_key(paths::file_name(path))
    }

    fn probe(&self, kind: Kind, path: &str) {
        let state = || ledger::state(self.host.root(), self.host.reads_caches(), kind, path);
        self.probes.get((kind, path.into()), || Probe { kind, path: path.into(), state: state() });
    }

    /// Makes all that was resolved with this ecosystem count as outdated.
    pub(crate) fn distrust(&self) {
        let never = Probe { kind: Kind::Stamp, path: String::new(), state: ledger::UNSETTLED };
        self.probes.get((Kind::Presence, INSTALLED.into()), || never);
    }

    pub(crate) fn probes(&self) -> Vec<Probe> {
        self.probes.values()
    }

    /// Notes a problem with a package, which a change at `path` may mend.
    pub(crate) fn damaged(&self, package: &Package, path: &str, problem: String) {
        self.watch(path);
        lock(&self.damage).push(Damage { package: package.clone(), problem });
    }

    pub(crate) fn damage(&self) -> Vec<Damage> {
        lock(&self.damage).clone()
    }

    pub(crate) fn was_withheld(&self) -> bool {
        self.was_withheld.load(Ordering::Relaxed)
    }
}
