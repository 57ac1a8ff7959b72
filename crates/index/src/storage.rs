//! The index's files: `snapshot`, the `overlay` of edits since, and the `lock` that a builder holds.

#![allow(clippy::disallowed_methods, reason = "these are Rutter's own files")]

use std::fs::{self, File, Metadata, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rutter_graph::{Fault, Identity, OpenError, Stage, View};
use rutter_repo::{Places, RepoPath, Root, remove_in_use, replace_in_use};
use tempfile::NamedTempFile;

use crate::activity::{Activity, Phase};
use crate::{IndexError, Result};

const SNAPSHOT: &str = "snapshot";
const OVERLAY: &str = "overlay";
/// An empty file, which is there from an import until every file has been parsed here.
const IMPORTED: &str = "imported";
const LOCK: &str = "lock";
const UNFINISHED: &str = "unfinished-";

/// A lock cannot be waited for in a way that closing could interrupt.
const LOCK_POLL: Duration = Duration::from_millis(20);

/// One of the index's files.
#[derive(Clone, Debug)]
pub struct Stored {
    pub path: PathBuf,
    pub bytes: u64,
}

/// The verdict on the files as they are on disk.
#[derive(Clone, Debug, Default)]
pub struct Validation {
    /// False if there is no snapshot yet, which is no fault.
    pub exists: bool,
    /// Each names the file that it is in.
    pub faults: Vec<Fault>,
}

#[derive(Clone)]
pub(crate) struct Storage {
    places: Places,
    pub(crate) identity: Identity,
}

/// The file behind a view's snapshot.
pub(crate) struct Mapped {
    file: File,
    version: Version,
    path: PathBuf,
    /// What was at `path` when it was last looked at. It need not be this file any more.
    published: Version,
}

/// Enough to tell that a file was written to or replaced; none if it is missing.
type Version = Option<(u64, SystemTime)>;

fn version(metadata: io::Result<Metadata>) -> Version {
    metadata.and_then(|metadata| Ok((metadata.len(), metadata.modified()?))).ok()
}

impl Mapped {
    fn new(file: File, path: PathBuf) -> Self {
        let version = version(file.metadata());
        Self { file, version, path, published: version }
    }

    /// False once something has written to the file, after which reading the map could fault.
    pub(crate) fn is_intact(&self) -> bool {
        version(self.file.metadata()) == self.version
    }

    /// Whether the published snapshot has been replaced or deleted since [`Mapped::note_published`].
    pub(crate) fn has_news(&self) -> bool {
        version(self.path.metadata()) != self.published
    }

    pub(crate) fn note_published(&mut self) {
        self.published = version(self.path.metadata());
    }

    pub(crate) fn is_published(&self) -> bool {
        version(self.path.metadata()) == self.version
    }
}

pub(crate) struct Loaded {
    pub(crate) view: View,
    /// None for a snapshot that is only in memory.
    pub(crate) mapped: Option<Mapped>,
}

/// The right to build. The system takes it back if the process dies.
pub(crate) struct BuildLock {
    folder: Option<PathBuf>,
    _file: Option<File>,
}

impl Storage {
    /// `build` is a digest of the code and settings that decide what is stored.
    pub(crate) fn new(root: &Root, data_dir: Option<&Path>, build: u64) -> Self {
        // Not the path, so that a project can be moved, or mounted elsewhere, with its index.
        let folder = root.stamp(&RepoPath::root()).unwrap_or_default().inode;
        Self { places: Places::new(root, data_dir), identity: Identity { build, folder } }
    }

    /// The latest index in another worktree of the same repository, where most files have the same text.
    pub(crate) fn of_another_worktree(&self, root: &Root) -> Option<View> {
        let others = root.worktrees().into_iter().filter(|path| path != root.path());
        let indexed =
            others.filter_map(|path| Some((version(path.join(".rutter").join(SNAPSHOT).metadata())?.1, path)));
        let other = Self::new(&Root::open(&indexed.max()?.1).ok()?, None, self.identity.build);
        Some(Some(other).filter(|other| !other.is_imported())?.load(&Activity::default())?.view)
    }

    /// Made afresh if it has been deleted. None if no place at all can be written.
    pub(crate) fn folder(&self) -> Option<PathBuf> {
        self.places.cache_dir().inspect_err(|error| log::warn!("the index is kept in memory: {error}")).ok()
    }

    pub(crate) fn is_imported(&self) -> bool {
        self.folder().is_some_and(|folder| folder.join(IMPORTED).exists())
    }

    pub(crate) fn mark_imported(&self) -> io::Result<()> {
        fs::write(self.places.cache_dir()?.join(IMPORTED), "")
    }

    pub(crate) fn clear_imported(&self) {
        let _ = self.folder().map(|folder| fs::remove_file(folder.join(IMPORTED)));
    }

    pub(crate) fn files(&self) -> Vec<Stored> {
        files_in(self.folder().as_deref())
    }

    /// Whatever is stored and usable. It may be out of date.
    pub(crate) fn load(&self, activity: &Activity) -> Option<Loaded> {
        let folder = self.folder()?;
        let note = |name: &str, error: OpenError| match error {
            OpenError::Truncated | OpenError::Damaged(_) => activity.note_damage(format!("{name}: {error}")),
            _ => log::debug!("the stored {name} is not used: {error}"),
        };
        let (view, mapped) = self.open_snapshot(&folder).map_err(|error| note(SNAPSHOT, error)).ok()?;
        // Without its overlay a snapshot is only older, and the files since are found by their stamps.
        let view = open_overlay(&folder, &view).unwrap_or_else(|error| {
            if matches!(error, OpenError::Truncated | OpenError::Damaged(_)) {
                let _ = fs::remove_file(folder.join(OVERLAY));
            }
            note(OVERLAY, error);
            view
        });
        Some(Loaded { view, mapped: Some(mapped) })
    }

    pub(crate) fn validate(&self) -> Validation {
        let is_missing = |error: &OpenError| matches!(error, OpenError::Io(io) if io.kind() == io::ErrorKind::NotFound);
        let Some(folder) = self.folder() else { return Validation::default() };
        let faults = match self.open_snapshot(&folder) {
            Err(error) if is_missing(&error) => return Validation::default(),
            Err(error) => vec![Fault { stage: Stage::Files, message: format!("{SNAPSHOT}: {error}") }],
            Ok((view, _)) => {
                let named = |name: &str, faults: Vec<Fault>| -> Vec<Fault> {
                    faults.into_iter().map(|it| Fault { message: format!("{name}: {}", it.message), ..it }).collect()
                };
                let mut faults = named(SNAPSHOT, view.validate());
                if faults.is_empty() {
                    faults = named(
                        OVERLAY,
                        match open_overlay(&folder, &view) {
                            Ok(edited) => edited.validate(),
                            Err(error @ (OpenError::Truncated | OpenError::Damaged(_))) => {
                                vec![Fault { stage: Stage::Overlay, message: error.to_string() }]
                            }
                            // Left by a process that had an earlier snapshot, and never used.
                            Err(_) => Vec::new(),
                        },
                    );
                }
                faults
            }
        };
        Validation { exists: true, faults }
    }

    pub(crate) fn lock(&self, activity: &Activity) -> Result<BuildLock> {
        loop {
            if let Some(lock) = self.try_lock() {
                return Ok(lock);
            }
            activity.begin(Phase::Waiting, 0);
            activity.check_open()?;
            std::thread::sleep(LOCK_POLL);
        }
    }

    /// Where locks do not work, builds go ahead side by side, which wastes time and does no harm.
    pub(crate) fn try_lock(&self) -> Option<BuildLock> {
        let folder = self.folder();
        let open = |folder: &PathBuf| File::options().create(true).append(true).read(true).open(folder.join(LOCK)).ok();
        let file = folder.as_ref().and_then(open);
        if let Some(Err(TryLockError::WouldBlock)) = file.as_ref().map(File::try_lock) {
            return None;
        }
        // What killed builders left behind.
        for entry in folder.iter().flat_map(fs::read_dir).flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
                let _ = fs::remove_file(entry.path());
            }
        }
        Some(BuildLock { folder, _file: file })
    }

    /// Has `write` fill a new file, which then becomes the snapshot.
    pub(crate) fn publish(&self, lock: &BuildLock, write: impl Fn(Option<File>) -> Result<View>) -> Result<Loaded> {
        let folder = lock.folder.as_ref().ok_or_else(|| io::Error::other("there is no folder to keep it in"))?;
        let unfinished = unfinished_file(folder)?;
        let view = write(Some(unfinished.as_file().try_clone()?))?;
        let path = folder.join(SNAPSHOT);
        let _ = fs::remove_file(folder.join(OVERLAY));
        // No sync is needed: if a crash tears the file, its checksums say so.
        let (file, draft) = unfinished.into_parts();
        if let Err(error) = replace_in_use(draft, &path) {
            log::warn!("the snapshot could not be published, and serves this process alone: {error}");
        }
        let mapped = Mapped::new(file, path);
        Ok(Loaded { view, mapped: Some(mapped) })
    }

    /// As [`Storage::publish`], but a full or read-only disk gives a snapshot in memory.
    pub(crate) fn keep(&self, lock: &BuildLock, write: impl Fn(Option<File>) -> Result<View>) -> Result<Loaded> {
        match self.publish(lock, &write) {
            Err(IndexError::Io(error)) => {
                log::warn!("the index is kept in memory: {error}");
                Ok(Loaded { view: write(None)?, mapped: None })
            }
            published => published,
        }
    }

    pub(crate) fn save_overlay(&self, view: &View) -> io::Result<()> {
        let Some(folder) = self.folder() else { return Ok(()) };
        let mut unfinished = unfinished_file(&folder)?;
        unfinished.write_all(&view.save_overlay()?)?;
        replace_in_use(unfinished.into_temp_path(), &folder.join(OVERLAY))
    }

    pub(crate) fn delete(&self, _lock: &BuildLock) -> io::Result<Vec<Stored>> {
        let files = self.files();
        files.iter().try_for_each(|file| remove_in_use(&file.path))?;
        Ok(files)
    }

    fn open_snapshot(&self, folder: &Path) -> Result<(View, Mapped), OpenError> {
        let path = folder.join(SNAPSHOT);
        let mapped = Mapped::new(File::open(&path)?, path);
        Ok((View::open(&mapped.file, self.identity)?, mapped))
    }
}

pub(crate) fn files_in(folder: Option<&Path>) -> Vec<Stored> {
    let paths = folder.into_iter().flat_map(|folder| [SNAPSHOT, OVERLAY].map(|name| folder.join(name)));
    paths.filter_map(|path| Some(Stored { bytes: path.metadata().ok()?.len(), path })).collect()
}

fn open_overlay(folder: &Path, snapshot: &View) -> Result<View, OpenError> {
    snapshot.with_saved_overlay(&fs::read(folder.join(OVERLAY))?)
}

fn unfinished_file(folder: &Path) -> io::Result<NamedTempFile> {
    NamedTempFile::with_prefix_in(UNFINISHED, folder)
}
