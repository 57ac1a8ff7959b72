//! Elsewhere events arrive late, so the barrier is to write a marker file and wait for its event.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf, Prefix};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use rutter_repo::{RepoPath, Root, Speller, Walk, Walker};

use super::Event;

/// More events than this between two calls count as lost. In a burst, such as a large checkout, macOS may send some
/// after the marker's.
pub(super) const MOST_EVENTS: usize = 512;

const MARKER: &str = "marker-";

/// A test must pass on a machine that is however busy.
const MARKER_WITHIN: Duration = Duration::from_secs(if cfg!(test) { 600 } else { 2 });

pub(crate) struct Watcher {
    root: Arc<Root>,
    marker_dir: PathBuf,
    paths: Receiver<PathBuf>,
    lost: Arc<AtomicBool>,
    /// The system watches the whole tree. Only what lies in these folders matters.
    folders: BTreeSet<RepoPath>,
    _source: RecommendedWatcher,
}

impl Watcher {
    pub(crate) fn new(root: Arc<Root>, cache_dir: Option<&Path>) -> Result<Self, String> {
        if is_shared(root.path()) {
            return Err("the root is on a network drive, where changes can come without an event".to_owned());
        }
        let marker_dir = cache_dir.filter(|folder| folder.starts_with(root.path()));
        let marker_dir = marker_dir.ok_or("the index is kept outside the root, so a watcher has no barrier")?;
        let (sender, paths) = mpsc::sync_channel(MOST_EVENTS);
        let lost = Arc::new(AtomicBool::new(false));
        let (flag, own_folder) = (lost.clone(), marker_dir.to_owned());
        let forward = move |event: notify::Result<notify::Event>| {
            let is_marker = |path: &Path| path.file_name().is_some_and(|it| it.to_string_lossy().starts_with(MARKER));
            let send = |path: PathBuf| {
                let is_of_index = path.parent() == Some(&own_folder) && !is_marker(&path);
                is_of_index || sender.try_send(path).is_ok()
            };
            if !event.is_ok_and(|event| !event.need_rescan() && event.paths.into_iter().all(send)) {
                flag.store(true, Ordering::SeqCst);
                // Wakes a call that waits for a marker whose event was among those lost.
                let _ = sender.try_send(own_folder.clone());
            }
        };
        let config = Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
        let source = RecommendedWatcher::new(forward, config)
            .and_then(|mut source| source.watch(root.path(), RecursiveMode::Recursive).map(|()| source))
            .map_err(|error| format!("no watcher could be made ({error})"))?;
        Ok(Self { root, marker_dir: marker_dir.into(), paths, lost, folders: BTreeSet::new(), _source: source })
    }

    /// Walks `scope`, and from then on reports changes in the folders that the walk entered.
    pub(crate) fn walk(&mut self, walker: &Walker, scope: &RepoPath) -> Walk {
        let walk = walker.walk(scope, &());
        self.folders.retain(|folder| !scope.holds(folder.as_str()));
        self.folders.extend(walk.folders.iter().cloned());
        walk
    }

    pub(crate) fn drain(&mut self, report: &mut dyn FnMut(Event)) -> Result<(), String> {
        let Some(changed) = self.up_to_marker()?.and_then(|paths| self.in_root(paths)) else {
            // All stamps are about to be compared, which also finds what these stand for.
            self.lost.store(false, Ordering::SeqCst);
            self.paths.try_iter().take(MOST_EVENTS).for_each(drop);
            report(Event::Lost);
            return Ok(());
        };
        for path in changed {
            // Windows reports a folder as changed whenever something in it is, the marker and git's own files included.
            let is_metadata_folder = [".rutter", ".git"].contains(&path.name()) && self.root.is_folder(&path);
            if !is_metadata_folder && path.parent().is_some_and(|folder| self.folders.contains(&folder)) {
                report(Event::Changed(path));
            }
        }
        Ok(())
    }

    /// The paths of all events before a new marker's. None if some may be missing.
    fn up_to_marker(&self) -> Result<Option<BTreeSet<PathBuf>>, String> {
        let Ok(marker) = tempfile::NamedTempFile::with_prefix_in(MARKER, &self.marker_dir) else {
            // The folder may have been deleted, and is wanted for the next marker.
            let _ = fs::create_dir(&self.marker_dir);
            return Ok(None);
        };
        let (deadline, mut paths) = (Instant::now() + MARKER_WITHIN, BTreeSet::new());
        while !self.lost.load(Ordering::SeqCst) && paths.len() < MOST_EVENTS {
            match self.paths.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(path) if path == marker.path() => return Ok((!self.lost.load(Ordering::SeqCst)).then_some(paths)),
                Ok(path) => paths.extend((!path.starts_with(&self.marker_dir)).then_some(path)),
                Err(_) => return Err("the watcher did not report a marker file in time".to_owned()),
            }
        }
        Ok(None)
    }

    /// Each path as it was reported, and as the disk spells it now. None if it is not certain which file one names.
    fn in_root(&self, paths: BTreeSet<PathBuf>) -> Option<BTreeSet<RepoPath>> {
        let (mut speller, mut found) = (Speller::new(&self.root), BTreeSet::new());
        for path in paths {
            let parts = path.strip_prefix(self.root.path()).ok()?.iter();
            let parts = parts.map(|part| part.to_str().filter(|name| !is_short_name(name)));
            let path = RepoPath::new(&parts.collect::<Option<Vec<_>>>()?.join("/")).ok()?;
            found.extend([speller.spell(&path).ok()?, path]);
        }
        Some(found)
    }
}

/// Such as `CHECKO~1.PY`, by which Windows may report a file, also one that is gone.
fn is_short_name(name: &str) -> bool {
    name.len() <= 12 && name.split('~').skip(1).any(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether another machine can write there. The canonical path of a mapped drive is that of its share.
fn is_shared(root: &Path) -> bool {
    #[cfg(target_os = "macos")]
    if rustix::fs::statfs(root).is_ok_and(|about| about.f_flags & libc::MNT_LOCAL as u32 == 0) {
        return true;
    }
    let Some(Component::Prefix(drive)) = root.components().next() else { return false };
    matches!(drive.kind(), Prefix::UNC(..) | Prefix::VerbatimUNC(..))
}
