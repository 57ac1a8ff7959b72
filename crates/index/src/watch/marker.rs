//! Elsewhere events arrive late but in order, so the barrier is to write a marker file and wait for its event.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use rutter_repo::{RepoPath, Root, Walk, Walker};

use super::Event;

/// Events beyond this many between two calls count as lost, so that an idle server does not grow.
const QUEUE: usize = 16 * 1024;

const MARKER_WITHIN: Duration = Duration::from_secs(2);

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
        let marker_dir = cache_dir.filter(|folder| folder.starts_with(root.path()));
        let marker_dir = marker_dir.ok_or("the index is kept outside the root, so a watcher has no barrier")?.into();
        let (sender, paths) = mpsc::sync_channel(QUEUE);
        let lost = Arc::new(AtomicBool::new(false));
        let flag = lost.clone();
        let forward = move |event: notify::Result<notify::Event>| {
            let event = event.ok().filter(|event| !event.need_rescan());
            if !event.is_some_and(|event| event.paths.into_iter().all(|path| sender.try_send(path).is_ok())) {
                flag.store(true, Ordering::SeqCst);
            }
        };
        let config = Config::default().with_follow_symlinks(false).with_event_kinds(EventKindMask::CORE);
        let source = RecommendedWatcher::new(forward, config)
            .and_then(|mut source| source.watch(root.path(), RecursiveMode::Recursive).map(|()| source))
            .map_err(|error| format!("no watcher could be made ({error})"))?;
        Ok(Self { root, marker_dir, paths, lost, folders: BTreeSet::new(), _source: source })
    }

    /// Walks `scope`, and from then on reports changes in the folders that the walk entered.
    pub(crate) fn walk(&mut self, walker: &Walker, scope: &RepoPath) -> Walk {
        let walk = walker.walk(scope, &());
        self.folders.retain(|folder| !scope.holds(folder.as_str()));
        self.folders.extend(walk.folders.iter().cloned());
        walk
    }

    pub(crate) fn drain(&mut self, report: &mut dyn FnMut(Event)) -> Result<(), String> {
        // Makes room for the marker's event.
        self.paths.try_iter().for_each(|path| self.forward(&path, report));
        let marker = tempfile::NamedTempFile::with_prefix_in("marker-", &self.marker_dir);
        let deadline = Instant::now() + MARKER_WITHIN;
        let has_passed = marker.as_ref().is_ok_and(|marker| {
            let next = || self.paths.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok();
            std::iter::from_fn(next).inspect(|path| self.forward(path, report)).any(|path| path == marker.path())
        });
        if self.lost.swap(false, Ordering::SeqCst) || marker.is_err() {
            report(Event::Lost);
            // The folder may have been deleted, and is wanted for the next marker.
            let _ = fs::create_dir(&self.marker_dir);
        } else if !has_passed {
            return Err("the watcher did not report a marker file in time".to_owned());
        }
        Ok(())
    }

    fn forward(&self, path: &Path, report: &mut dyn FnMut(Event)) {
        let Some(path) = path.to_str().and_then(|path| self.root.relative(path).ok()) else {
            return report(Event::Lost);
        };
        // Windows reports a folder as changed whenever something in it is, the marker and git's own files included.
        let is_metadata_folder = [".rutter", ".git"].contains(&path.name()) && self.root.is_folder(&path);
        if !is_metadata_folder && path.parent().is_some_and(|folder| self.folders.contains(&folder)) {
            report(Event::Changed(path));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_is_reported_by_the_next_drain_unless_its_folder_is_left_out() {
        let folder = tempfile::tempdir().unwrap();
        let root = Arc::new(Root::open(folder.path()).unwrap());
        for name in [".rutter", "node_modules"] {
            fs::create_dir(root.path().join(name)).unwrap();
        }
        let mut watcher = Watcher::new(root.clone(), Some(&root.path().join(".rutter"))).unwrap();
        watcher.walk(&Walker::new(root.clone(), Default::default()), &RepoPath::root());
        for name in ["a.py", "b.py", "c.py"] {
            fs::write(root.path().join("node_modules").join(name), "").unwrap();
            fs::write(root.path().join(name), "").unwrap();
            let mut events = Vec::new();
            watcher.drain(&mut |event| events.push(event)).unwrap();
            let has = |path: &str| events.contains(&Event::Changed(RepoPath::new(path).unwrap()));
            assert!(has(name) && !has(&format!("node_modules/{name}")), "{events:?}");
        }
    }
}
