//! Finding out how the disk differs from a view, as cheaply as the watcher allows.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::SystemTime;

use rutter_graph::{FileKind, View};
use rutter_model::FileId;
use rutter_repo::{Attributes, Input, Reason, RepoPath, Root, Speller, Stamp, Walker, affects_rules};

use crate::activity::{Activity, Freshness};
use crate::parse::digest;
use crate::watch::{Event, Watcher};
use crate::{IndexError, lock};

/// Each walk reads the ignore rules afresh, so beyond this many, one walk of their common folder is cheaper.
const MAX_WALKS: usize = 8;

/// A path that belongs in the index.
pub(crate) struct Found {
    pub(crate) path: RepoPath,
    /// An error for what is listed as skipped without being opened, such as a link.
    pub(crate) stamp: Result<Stamp, Reason>,
}

impl Found {
    pub(crate) fn size(&self) -> u64 {
        self.stamp.as_ref().map_or(0, |stamp| stamp.size)
    }

    fn is_as_stored(&self, view: &View, file: FileId, attributes: &Attributes) -> bool {
        match &self.stamp {
            Ok(stamp) => view.info(file).stamp == digest(stamp, &attributes.of(self.path.as_str())),
            Err(reason) => view.info(file).skip_reason() == Some(&reason.to_string()),
        }
    }
}

#[derive(Default)]
pub(crate) struct Drift {
    /// Files that are new or have another stamp. Their text may still be the same.
    pub(crate) suspects: Vec<Found>,
    pub(crate) gone: Vec<FileId>,
}

impl Drift {
    /// Compares all that a walk of `scope` found with what `view` holds there. Both are sorted by path.
    fn compare(&mut self, view: &View, scope: &RepoPath, found: Vec<Found>, attributes: &Attributes) {
        let mut stored = files_in(view, scope).peekable();
        for found in found {
            let path = found.path.as_str();
            self.gone.extend(std::iter::from_fn(|| stored.next_if(|&file| view.path(file) < path)));
            if !stored
                .next_if(|&file| view.path(file) == path)
                .is_some_and(|file| found.is_as_stored(view, file, attributes))
            {
                self.suspects.push(found);
            }
        }
        self.gone.extend(stored);
    }
}

fn files_in<'a>(view: &'a View, scope: &'a RepoPath) -> impl Iterator<Item = FileId> + 'a {
    view.files_with_prefix(scope.as_str()).filter(|&file| scope.is_root() || scope.holds(view.path(file)))
}

pub(crate) struct Scanner {
    root: Arc<Root>,
    walker: Walker,
    attributes: Arc<Attributes>,
    watcher: Option<Watcher>,
    /// The files and folders that may have changed since they were last compared.
    dirty: BTreeSet<RepoPath>,
    /// The sources of ignore rules that no watch covers.
    inputs: Vec<Input>,
    most_files: Option<usize>,
    activity: Arc<Activity>,
}

impl Scanner {
    pub(crate) fn new(
        root: Arc<Root>,
        walker: Walker,
        attributes: Arc<Attributes>,
        most_files: Option<usize>,
        activity: Arc<Activity>,
    ) -> Self {
        Self {
            root,
            walker,
            attributes,
            watcher: None,
            dirty: BTreeSet::new(),
            inputs: Vec::new(),
            most_files,
            activity,
        }
    }

    pub(crate) fn watch(&mut self, watcher: Result<Watcher, String>) {
        let freshness = match &watcher {
            Ok(_) => Freshness::Watching,
            Err(reason) => {
                log::info!("comparing file stamps at each call, since {reason}");
                Freshness::Unwatchable(reason.clone())
            }
        };
        lock(&self.activity.status).freshness = freshness;
        self.watcher = watcher.ok();
        self.distrust_all();
    }

    pub(crate) fn distrust_all(&mut self) {
        self.dirty = BTreeSet::from([RepoPath::root()]);
    }

    /// For a switch from one view to another: what held for `old` holds for `new` only where they agree.
    pub(crate) fn distrust_differences(&mut self, old: &View, new: &View) {
        for (view, other) in [(old, new), (new, old)] {
            for info in view.files().map(|file| view.info(file)) {
                let twin = other.file(info.path).map(|twin| other.info(twin));
                if twin != Some(info) {
                    let path = RepoPath::new(info.path).unwrap_or_default();
                    // Only a walk of its folder can tell whether a file that one of them lacks belongs.
                    self.dirty.extend(if twin.is_some() { Some(path) } else { path.parent() });
                }
            }
        }
    }

    /// Whether it is certain that nothing has changed since the last comparison.
    pub(crate) fn is_quiet(&mut self) -> bool {
        let (dirty, mut lost) = (&mut self.dirty, false);
        let drained = self.watcher.as_mut().map(|watcher| {
            watcher.drain(&mut |event| match event {
                Event::Lost => lost = true,
                Event::Changed(path) if affects_rules(path.name()) => dirty.extend(path.parent()),
                Event::Changed(path) => drop(dirty.insert(path)),
            })
        });
        if let Some(Err(reason)) = drained {
            self.watch(Err(reason));
        }
        if lost || self.watcher.is_none() || !self.inputs.iter().all(Input::is_current) {
            self.distrust_all();
        }
        self.dirty.is_empty()
    }

    /// Every path that belongs in the index, sorted.
    pub(crate) fn everything(&mut self) -> Result<Vec<Found>, IndexError> {
        self.is_quiet();
        self.dirty.clear();
        let files = self.walk(&RepoPath::root());
        match self.most_files {
            Some(most) if files.len() > most => Err(IndexError::TooManyFiles { found: files.len(), most }),
            _ => Ok(files),
        }
    }

    /// The caller must bring `view` up to date with the answer, or else call [`Scanner::distrust_all`].
    pub(crate) fn drift(&mut self, view: &View) -> Drift {
        self.is_quiet();
        let dirty = std::mem::take(&mut self.dirty);
        let is_outermost = |path: &&RepoPath| !ancestors(path).any(|folder| dirty.contains(&folder));
        let (mut edited, mut scopes) = (Vec::new(), Vec::new());
        let mut speller = Speller::new(&self.root);
        // Where case does not count, a file that was renamed to another case still answers to its old name.
        let mut is_listed = |path: &RepoPath| speller.spell(path).is_ok_and(|listed| listed == *path);
        for path in dirty.iter().filter(is_outermost) {
            match self.root.absolute(path).symlink_metadata() {
                // The rules admitted this file before and have not changed, so they need not be read.
                Ok(entry) if entry.is_file() && was_read(view, path) && is_listed(path) => edited.push(path),
                // An editor's temporary file, come and gone.
                Err(_) if files_in(view, path).next().is_none() => {}
                _ => scopes.push(path.clone()),
            }
        }
        if scopes.len() > MAX_WALKS {
            let common = ancestors(&scopes[0]).find(|folder| scopes.iter().all(|scope| folder.holds(scope.as_str())));
            let common = common.unwrap_or_default();
            edited.retain(|path| !common.holds(path.as_str()));
            scopes = vec![common];
        }
        let mut drift = Drift::default();
        for path in edited {
            let found = self.root.stamp(path).map(|stamp| Found { path: path.clone(), stamp: Ok(stamp) });
            drift.compare(view, path, found.into_iter().collect(), &self.attributes);
        }
        for scope in &scopes {
            let found = self.walk(scope);
            drift.compare(view, scope, found, &self.attributes);
        }
        drift
    }

    fn walk(&mut self, scope: &RepoPath) -> Vec<Found> {
        let started = SystemTime::now();
        let walk = match &mut self.watcher {
            Some(watcher) => watcher.walk(&self.walker, scope),
            None => self.walker.walk(scope, &()),
        };
        self.attributes.reload(&self.root, scope, &walk.files);
        if scope.is_root() {
            self.inputs.clear();
        }
        for mut input in walk.inputs {
            let is_watched = input.path.starts_with(self.root.path())
                && input.path.file_name().is_some_and(|name| affects_rules(&name.to_string_lossy()));
            // An earlier stamp is kept, since the rest of the tree was judged by that version.
            if !is_watched && !self.inputs.iter().any(|known| known.path == input.path) {
                input.stamp = input.stamp.map(|stamp| if stamp.is_settled(started) { stamp } else { Stamp::default() });
                self.inputs.push(input);
            }
        }
        let is_reported = |reason: &Reason| {
            matches!(
                reason,
                Reason::Symlink | Reason::Special | Reason::BadName | Reason::Reserved | Reason::Unreadable(_)
            )
        };
        let skipped = walk.skipped.into_iter().filter(|it| is_reported(&it.reason) && scope.holds(it.path.as_str()));
        let files = walk.files.into_iter().map(|file| Found { path: file.path, stamp: Ok(file.stamp) });
        let unread = skipped.map(|it| {
            let target = (it.reason == Reason::Symlink).then(|| self.root.link_target(&it.path)).flatten();
            Found { path: it.path, stamp: Err(target.map_or(it.reason, Reason::LinkTo)) }
        });
        let mut found: Vec<_> = files.chain(unread).collect();
        found.sort_by(|a, b| a.path.cmp(&b.path));
        // Two names that are not Unicode can read the same.
        found.dedup_by(|a, b| a.path == b.path);
        found
    }
}

fn ancestors(path: &RepoPath) -> impl Iterator<Item = RepoPath> {
    std::iter::successors(path.parent(), RepoPath::parent)
}

/// False for a skipped entry, which may have been a folder, to which other rules apply.
fn was_read(view: &View, path: &RepoPath) -> bool {
    view.file(path.as_str()).is_some_and(|file| view.kind(file) != FileKind::Skipped)
}
