//! Linux queues an event before the call that caused it returns, so an empty queue is proof that nothing changed.

use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;
use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};
use rustix::io::Errno;
use rutter_repo::{RepoPath, Root, Visitor, Walk, Walker};

use super::Event;
use crate::lock;

/// File systems that another machine can change without an event here, by their magic numbers.
const SHARED_FILE_SYSTEMS: &[(u32, &str)] = &[
    (0x0000_6969, "NFS"),
    (0x0000_517b, "SMB"),
    (0xfe53_4d42, "SMB"),
    (0xff53_4d42, "SMB"),
    (0x6573_5546, "FUSE"),
    (0x0102_1997, "9P"),
    (0x00c3_6400, "Ceph"),
    (0x5346_414f, "AFS"),
    (0x6b41_4653, "AFS"),
    (0x0bd0_0bd0, "Lustre"),
    (0x4750_4653, "GPFS"),
    (0x786f_4256, "a VirtualBox share"),
];

const EVENTS: WatchFlags = WatchFlags::CREATE
    .union(WatchFlags::DELETE)
    .union(WatchFlags::MODIFY)
    .union(WatchFlags::ATTRIB)
    .union(WatchFlags::MOVE)
    // A write through a memory map has no other event.
    .union(WatchFlags::CLOSE_WRITE)
    .union(WatchFlags::ONLYDIR)
    .union(WatchFlags::DONT_FOLLOW)
    .union(WatchFlags::EXCL_UNLINK);

pub(crate) struct Watcher {
    root: Arc<Root>,
    queue: OwnedFd,
    folders: Mutex<FxHashMap<i32, RepoPath>>,
    failure: OnceLock<String>,
}

impl Watcher {
    /// It watches nothing yet: a walk adds each folder as it enters it.
    pub(crate) fn new(root: Arc<Root>, _cache_dir: Option<&Path>) -> Result<Self, String> {
        let kind = rustix::fs::statfs(root.path()).map_or(0, |about| about.f_type as u32);
        if let Some((_, name)) = SHARED_FILE_SYSTEMS.iter().find(|(magic, _)| *magic == kind) {
            return Err(format!("the root is on {name}, where changes can come without an event"));
        }
        let queue = inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK)
            .map_err(|error| format!("no watcher could be made ({error}); raise fs.inotify.max_user_instances"))?;
        Ok(Self { root, queue, folders: Mutex::default(), failure: OnceLock::new() })
    }

    /// Walks `scope`, and from then on watches just those of its folders that the walk entered.
    pub(crate) fn walk(&mut self, walker: &Walker, scope: &RepoPath) -> Walk {
        let walk = walker.walk(scope, self);
        lock(&self.folders).retain(|&watch, folder| {
            let keep = !scope.holds(folder.as_str()) || walk.folders.binary_search(folder).is_ok();
            if !keep {
                // It is gone already if the folder was deleted.
                let _ = inotify::remove_watch(&self.queue, watch);
            }
            keep
        });
        walk
    }

    pub(crate) fn drain(&mut self, report: &mut dyn FnMut(Event)) -> Result<(), String> {
        if let Some(failure) = self.failure.get() {
            return Err(failure.clone());
        }
        let mut folders = lock(&self.folders);
        let mut buffer = [MaybeUninit::uninit(); 16 * 1024];
        let mut reader = inotify::Reader::new(&self.queue, &mut buffer);
        loop {
            let event = match reader.next() {
                Ok(event) => event,
                Err(Errno::AGAIN) => return Ok(()),
                Err(Errno::INTR) => continue,
                Err(error) => return Err(format!("the watcher failed ({error})")),
            };
            if event.events().contains(ReadFlags::QUEUE_OVERFLOW) {
                report(Event::Lost);
            } else if event.events().contains(ReadFlags::IGNORED) {
                // The folder was deleted or unmounted.
                folders.remove(&event.wd()).into_iter().for_each(|folder| report(Event::Changed(folder)));
            } else if let Some(folder) = folders.get(&event.wd()) {
                let name = event.file_name().and_then(|name| name.to_str().ok());
                report(Event::Changed(name.and_then(|name| folder.join(name).ok()).unwrap_or_else(|| folder.clone())));
            }
        }
    }
}

impl Visitor for Watcher {
    fn entering(&self, folder: &RepoPath) {
        match inotify::add_watch(&self.queue, self.root.absolute(folder), EVENTS) {
            // A folder that has moved keeps its watch, which is given its new path here.
            Ok(watch) => drop(lock(&self.folders).insert(watch, folder.clone())),
            // Its parent's watch tells when it comes back or becomes readable.
            Err(Errno::NOENT | Errno::NOTDIR | Errno::ACCESS) if !folder.is_root() => {}
            Err(Errno::NOSPC) => {
                self.failure.get_or_init(|| "the watch limit is reached; raise fs.inotify.max_user_watches".to_owned());
            }
            Err(error) => drop(self.failure.get_or_init(|| format!("{folder} cannot be watched ({error})"))),
        }
    }
}
