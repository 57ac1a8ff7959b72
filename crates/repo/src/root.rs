//! A project's folder, and reading that cannot leave it.

use std::io::Read;
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, File, Metadata, OpenOptions};

use crate::{Git, PathError, Reason, RepoPath, RootError, Speller, Stamp, policy, text};

/// Above the largest files that people write by hand.
pub const MAX_FILE_BYTES: u64 = 4 << 20;

/// A folder that passed the root policy. Files are opened through its handle, so no link leads out of it.
#[derive(Debug)]
pub struct Root {
    path: PathBuf,
    pub(crate) dir: Dir,
}

/// A file's text, and its stamp from just before it was read.
#[derive(Clone, Debug)]
pub struct Source {
    pub text: String,
    pub stamp: Stamp,
}

impl Root {
    /// Takes the folder as given, unless it is home, a drive root or a system folder.
    pub fn open(path: &Path) -> Result<Self, RootError> {
        let unreadable = |source| RootError::Unreadable { path: path.into(), source };
        let path = dunce::canonicalize(path).map_err(unreadable)?;
        policy::check(&path)?;
        let dir = Dir::open_ambient_dir(&path, cap_std::ambient_authority()).map_err(unreadable)?;
        Ok(Self { path, dir })
    }

    /// The project that holds `folder`: the nearest worktree, else the nearest folder with a manifest, else itself.
    pub fn around(folder: &Path) -> Result<Self, RootError> {
        let folder = Self::open(folder)?;
        Self::open(&policy::project_around(&folder.path))
    }

    /// Absolute, with no symbolic link in it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// False once the folder has been removed, or another has taken its path.
    pub fn is_in_place(&self) -> bool {
        let held = self.dir.dir_metadata().map(|metadata| Stamp::of(&metadata).inode);
        Stamp::of_path(&self.path).is_some_and(|found| held.is_ok_and(|inode| inode == found.inode))
    }

    /// The repository that this root lies in, as of now.
    pub fn git(&self) -> Option<Git> {
        Git::around(&self.path)
    }

    /// Whether `other` lies in this root, or in the same folder of another worktree of its repository.
    pub fn admits(&self, other: &Root) -> bool {
        other.path.starts_with(&self.path) || self.worktrees().iter().any(|twin| other.path.starts_with(twin))
    }

    /// This folder's counterpart in each worktree of its repository, its own included.
    pub fn worktrees(&self) -> Vec<PathBuf> {
        let Some(git) = self.git() else { return Vec::new() };
        let inner = self.path.strip_prefix(git.work_dir()).unwrap_or(Path::new(""));
        git.worktrees().into_iter().map(|top| top.components().chain(inner.components()).collect()).collect()
    }

    /// Reads a path as a user typed it: relative to the root or absolute, with either kind of slash, and in any
    /// spelling that the file system takes.
    pub fn relative(&self, typed: &str) -> Result<RepoPath, PathError> {
        Speller::new(self).spell(&self.as_typed(typed)?)
    }

    fn as_typed(&self, typed: &str) -> Result<RepoPath, PathError> {
        RepoPath::check_length(typed)?;
        let literal = cfg!(unix) && typed.contains('\\') && self.dir.symlink_metadata(typed).is_ok();
        let slashed = if literal { typed.to_owned() } else { typed.replace('\\', "/") };
        let path = Path::new(&slashed);
        if !path.is_absolute() {
            return RepoPath::new(&slashed);
        }
        // The user may reach the root through a link, as with macOS's /tmp.
        let is_root =
            |folder: &&Path| *folder == self.path || dunce::canonicalize(folder).is_ok_and(|p| p == self.path);
        let inner = path.ancestors().find(is_root).and_then(|top| path.strip_prefix(top).ok()?.to_str());
        RepoPath::new(inner.ok_or_else(|| PathError::Outside(typed.into()))?)
    }

    /// For a watcher or a message. Reading goes through [`Root::read`].
    pub fn absolute(&self, path: &RepoPath) -> PathBuf {
        self.path.components().chain(Path::new(path.as_str()).components()).collect()
    }

    /// The stamp of a file or folder; none if it is missing, a link or a device.
    pub fn stamp(&self, path: &RepoPath) -> Option<Stamp> {
        // One system call where the handle needs three. A stamp only decides whether to read, and reading is confined.
        let metadata = Metadata::from_just_metadata(self.path.join(path.as_os()).symlink_metadata().ok()?);
        (metadata.is_file() || metadata.is_dir()).then(|| Stamp::of(&metadata))
    }

    pub fn is_folder(&self, path: &RepoPath) -> bool {
        self.dir.is_dir(path.as_os())
    }

    /// A file's text, [decoded](crate::decode), unless it is binary, minified or too large.
    pub fn read(&self, path: &RepoPath) -> Result<Source, Reason> {
        let (bytes, stamp) = self.read_bytes(path)?;
        let text = text::decode(bytes)?;
        if text::is_minified(path.name(), &text) { Err(Reason::Minified) } else { Ok(Source { text, stamp }) }
    }

    pub fn read_bytes(&self, path: &RepoPath) -> Result<(Vec<u8>, Stamp), Reason> {
        self.read_up_to(path, MAX_FILE_BYTES)
    }

    pub fn read_up_to(&self, path: &RepoPath, limit: u64) -> Result<(Vec<u8>, Stamp), Reason> {
        read_in(&self.dir, path.as_os(), limit)
    }
}

/// Reads one of git's files, wherever it lies.
pub(crate) fn read_unconfined(path: &Path, limit: u64) -> Option<Vec<u8>> {
    let path = dunce::canonicalize(path).ok()?;
    let dir = Dir::open_ambient_dir(path.parent()?, cap_std::ambient_authority()).ok()?;
    Some(read_in(&dir, path.file_name()?.as_ref(), limit).ok()?.0)
}

/// Opens a regular file, and nothing else.
pub(crate) fn open_in(dir: &Dir, path: &Path) -> Result<(File, Metadata), Reason> {
    let mut options = OpenOptions::new();
    options.read(true);
    // Opening a FIFO would otherwise wait for a writer.
    #[cfg(unix)]
    cap_std::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK | libc::O_NOCTTY);
    let file = dir.open_with(path, &options)?;
    let metadata = file.metadata()?;
    if metadata.is_file() { Ok((file, metadata)) } else { Err(Reason::Special) }
}

pub(crate) fn read_in(dir: &Dir, path: &Path, limit: u64) -> Result<(Vec<u8>, Stamp), Reason> {
    let (file, metadata) = open_in(dir, path)?;
    if metadata.len() > limit {
        return Err(Reason::Oversized(metadata.len()));
    }
    let mut bytes = vec![0; metadata.len() as usize + 1];
    // One read is enough where it ends just where the file should. Else that may be growing.
    let first = (&file).read(&mut bytes).unwrap_or(0);
    bytes.truncate(first);
    if first == 0 || first as u64 != metadata.len() {
        file.take(limit + 1 - first as u64).read_to_end(&mut bytes)?;
    }
    let read = bytes.len() as u64;
    if read > limit { Err(Reason::Oversized(read)) } else { Ok((bytes, Stamp::of(&metadata))) }
}
