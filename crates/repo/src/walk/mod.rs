//! The parallel walk: which files of a root count, and why the others do not.

mod caches;
mod layer;
mod listing;
mod rules;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use listing::{Kind, Listing};
pub(crate) use rules::METADATA;
pub use rules::affects_rules;
use rules::{Rules, SharedRules};

use crate::lock;
use crate::{Reason, RepoPath, Root, Stamp};

/// The settings `index.ignore` and `index.include`, in the syntax of a `.gitignore` in the root.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Patterns {
    pub ignore: Vec<String>,
    pub include: Vec<String>,
}

/// A caller's say in a walk. It is called from several threads; `()` takes everything.
pub trait Visitor: Sync {
    /// A file that is not wanted costs no system call, and appears in no list.
    fn wants(&self, _path: &str) -> bool {
        true
    }

    /// Called before a folder is listed: a watch that is added here misses nothing.
    fn entering(&self, _folder: &RepoPath) {}
}

impl Visitor for () {}

/// What a walk found. Each list is sorted by path.
#[derive(Debug, Default)]
pub struct Walk {
    pub files: Vec<Entry>,
    /// Each folder that was listed.
    pub folders: Vec<RepoPath>,
    /// A folder here stands for everything in it.
    pub skipped: Vec<Skipped>,
    pub inputs: Vec<Input>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub path: RepoPath,
    pub stamp: Stamp,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Skipped {
    pub path: RepoPath,
    pub is_folder: bool,
    pub reason: Reason,
}

/// A file that the rules came from, or would have if it existed: an ignore file, git's settings or its index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    /// Absolute, and often in no folder that a watcher covers.
    pub path: PathBuf,
    pub stamp: Option<Stamp>,
}

impl Input {
    pub fn is_current(&self) -> bool {
        Stamp::of_path(&self.path) == self.stamp
    }
}

/// Applies git's ignore rules, `.rutterignore` and the settings to a root. Every walk reads the rules afresh.
#[derive(Clone, Debug)]
pub struct Walker {
    root: Arc<Root>,
    patterns: Patterns,
}

impl Walker {
    pub fn new(root: Arc<Root>, patterns: Patterns) -> Self {
        Self { root, patterns }
    }

    /// Everything at or under `start`, which may be the root, a folder, a file or missing.
    ///
    /// If a folder above `start` is left out, that folder is the one skipped entry.
    pub fn walk(&self, start: &RepoPath, visitor: &dyn Visitor) -> Walk {
        let (book, rules) = SharedRules::new(&self.root, &self.patterns);
        let run = Run { root: &self.root, book, start, visitor, found: Mutex::default() };
        rayon::in_place_scope(|scope| run.visit(scope, RepoPath::root(), rules));
        let mut walk = std::mem::take(&mut *lock(&run.found));
        walk.files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        walk.folders.sort_unstable();
        walk.skipped.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        walk.inputs = run.book.into_inputs();
        walk
    }

    /// One file's stamp if a walk would find it, or else why it would not.
    pub fn check(&self, file: &RepoPath) -> Result<Stamp, Skipped> {
        let mut walk = self.walk(file, &());
        if let Some(found) = walk.files.pop().filter(|found| found.path == *file) {
            return Ok(found.stamp);
        }
        let is_folder = !walk.folders.is_empty();
        let reason = if is_folder { Reason::Special } else { Reason::Missing };
        let cause = walk.skipped.into_iter().find(|skipped| skipped.path.holds(file.as_str()));
        Err(cause.unwrap_or_else(|| Skipped { path: file.clone(), is_folder, reason }))
    }

    /// Those of `files` that the rules leave out, whether or not they are on the disk.
    pub fn ruled_out<'p>(&self, files: impl IntoIterator<Item = &'p RepoPath>) -> Vec<Skipped> {
        let (book, outer) = SharedRules::new(&self.root, &self.patterns);
        let full = |path: &RepoPath| format!("{}{path}", book.prefix);
        let enter = |folder: &RepoPath, rules: Rules| {
            let listing = Listing::read(&self.root, folder).map_or(Listing(Vec::new()), Listing::closed);
            book.enter(folder, &listing, rules).map(|rules| (rules, listing))
        };
        let mut folders = HashMap::from([(RepoPath::root(), enter(&RepoPath::root(), outer))]);
        let mut judge = |file: &RepoPath| {
            let above: Vec<_> = std::iter::successors(file.parent(), RepoPath::parent).collect();
            for [folder, parent] in above.array_windows().rev() {
                if !folders.contains_key(folder) {
                    let (rules, siblings) = folders[parent].as_ref().map_err(Reason::clone)?;
                    let admitted = book.admit_folder(rules, &full(folder), folder.name(), siblings);
                    folders.insert(folder.clone(), admitted.and_then(|rules| enter(folder, rules)));
                }
            }
            let (rules, _) = folders[&file.parent().unwrap_or_default()].as_ref().map_err(Reason::clone)?;
            book.admit_file(rules, &full(file), file.name())
        };
        let skip = |file: &RepoPath| Some(Skipped { path: file.clone(), is_folder: false, reason: judge(file).err()? });
        files.into_iter().filter_map(skip).collect()
    }
}

enum Admitted {
    Folder(Rules),
    File(Stamp),
}

struct Run<'a> {
    root: &'a Root,
    book: SharedRules<'a>,
    start: &'a RepoPath,
    visitor: &'a dyn Visitor,
    found: Mutex<Walk>,
}

impl Run<'_> {
    fn visit<'s>(&'s self, scope: &rayon::Scope<'s>, folder: RepoPath, rules: Rules) {
        // The folders above `start` are listed only for their rules.
        let inside = self.start.holds(folder.as_str());
        if inside {
            self.visitor.entering(&folder);
        }
        let (mut found, mut children) = (Walk::default(), Vec::new());
        match self.list(&folder, rules, inside, &mut found, &mut children) {
            Ok(()) => {}
            Err(Reason::Missing) => return,
            Err(reason) => found.skipped.push(Skipped { path: folder.clone(), is_folder: true, reason }),
        }
        {
            let mut all = lock(&self.found);
            all.files.append(&mut found.files);
            all.skipped.append(&mut found.skipped);
            all.folders.extend(inside.then_some(folder));
        }
        for (child, rules) in children {
            if inside {
                scope.spawn(move |scope| self.visit(scope, child, rules))
            } else {
                self.visit(scope, child, rules)
            }
        }
    }

    fn list(
        &self,
        folder: &RepoPath,
        rules: Rules,
        inside: bool,
        found: &mut Walk,
        children: &mut Vec<(RepoPath, Rules)>,
    ) -> Result<(), Reason> {
        let listing = Listing::read(self.root, folder)?;
        let rules = self.book.enter(folder, &listing, rules)?;
        let mut full = [self.book.prefix.as_str(), folder.as_str(), if folder.is_root() { "" } else { "/" }].concat();
        let name_at = full.len();
        for item in &listing.0 {
            full.replace_range(name_at.., &item.name);
            let path = &full[self.book.prefix.len()..];
            let is_folder = item.kind == Kind::Folder;
            if item.kind == Kind::File && !self.visitor.wants(path) {
                continue;
            }
            let path = RepoPath::trusted(path);
            if !inside && !path.holds(self.start.as_str()) {
                continue;
            }
            let admit_file = || self.book.admit_file(&rules, &full, &item.name);
            let admitted = match item.kind {
                Kind::Folder => self.book.admit_folder(&rules, &full, &item.name, &listing).map(Admitted::Folder),
                Kind::File => admit_file().and_then(|()| Ok(Admitted::File(item.stamp()?))),
                Kind::Symlink => admit_file().and(Err(Reason::Symlink)),
                Kind::Special => admit_file().and(Err(Reason::Special)),
                Kind::BadName => admit_file().and(Err(Reason::BadName)),
                Kind::Reserved => admit_file().and(Err(Reason::Reserved)),
            };
            match admitted {
                Ok(Admitted::Folder(rules)) => children.push((path, rules)),
                Ok(Admitted::File(stamp)) => found.files.push(Entry { path, stamp }),
                Err(Reason::Missing | Reason::Metadata) if inside => {}
                Err(reason) => found.skipped.push(Skipped { path, is_folder, reason }),
            }
        }
        Ok(())
    }
}
