//! Where Rutter keeps what it knows of a project.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::{Git, Root, stamp, user_cache_dir, user_data_dir};

pub(crate) const CACHE_FOLDER: &str = ".rutter";
const IDENTITY_FILE: &str = "identity";
const TOKEN_FILE: &str = "token";

/// The two folders of one root. Neither is made until it is asked for.
#[derive(Clone, Debug)]
pub struct Places {
    root: PathBuf,
    chosen: Option<PathBuf>,
}

impl Places {
    /// The places of any folder, whose path is canonical, under default settings.
    pub fn of_folder(folder: &Path) -> Self {
        Self { root: folder.into(), chosen: None }
    }

    /// `chosen` is the user's `storage.data_dir`, which replaces both folders.
    pub fn new(root: &Root, chosen: Option<&Path>) -> Self {
        Self { root: root.path().into(), chosen: chosen.map(Into::into) }
    }

    /// The folder for what can be rebuilt, made if need be and emptied if it came from elsewhere.
    ///
    /// It is `.rutter` in the root or, where that cannot be written, in the user's cache folder.
    pub fn cache_dir(&self) -> io::Result<PathBuf> {
        match &self.chosen {
            Some(chosen) => claim(chosen.join("indexes").join(self.key())),
            None => claim(self.root.join(CACHE_FOLDER))
                .or_else(|error| claim(user_cache_dir().ok_or(error)?.join("indexes").join(self.key()))),
        }
    }

    /// Where [`Places::cache_dir`] has been made, if it has.
    pub fn cache_path(&self) -> Option<PathBuf> {
        let under = |folder: &Path| folder.join("indexes").join(self.key());
        let candidates = match &self.chosen {
            Some(chosen) => [Some(under(chosen)), None],
            None => [Some(self.root.join(CACHE_FOLDER)), user_cache_dir().as_deref().map(under)],
        };
        candidates.into_iter().flatten().find(|folder| folder.join(IDENTITY_FILE).is_file())
    }

    /// Where [`Places::data_dir`] is or would be, without making it.
    pub fn data_path(&self) -> Option<PathBuf> {
        if self.chosen.is_some() {
            return self.chosen.clone();
        }
        let in_git = self.data_in_git();
        let outside = self.data_outside_git();
        let not_moved_yet =
            !in_git.as_deref().is_some_and(Path::exists) && outside.as_deref().is_some_and(Path::exists);
        if not_moved_yet { outside } else { in_git.or(outside) }
    }

    /// The folder for what cannot be rebuilt, made if need be: in git's common directory, else in the user's data folder.
    pub fn data_dir(&self) -> io::Result<PathBuf> {
        let no_home = || io::Error::other("there is no home folder to keep data in; set RUTTER_DATA_DIR");
        match (&self.chosen, self.data_in_git()) {
            (Some(chosen), _) => make_private(chosen.clone()),
            (None, Some(in_git)) => {
                make_private(in_git).or_else(|error| make_private(self.data_outside_git().ok_or(error)?))
            }
            (None, None) => make_private(self.data_outside_git().ok_or_else(no_home)?),
        }
    }

    /// The repository whose data the root shares.
    ///
    /// A download can name any repository as its own, so one that has another worktree in that role does not count.
    pub fn repository(&self) -> Option<Git> {
        Git::around(&self.root).filter(|git| {
            let (git_dir, common_dir) = (git.git_dir(), git.common_dir());
            let owner = if git_dir == common_dir {
                let has_files = || git_dir.parent().and_then(|top| top.read_dir().ok()?.nth(1)).is_some();
                (git_dir.ends_with(".git") && !git_dir.starts_with(git.work_dir()) && has_files())
                    .then(|| git_dir.into())
            } else {
                let named = crate::root::read_unconfined(&git_dir.join("gitdir"), 8192).unwrap_or_default();
                dunce::canonicalize(git_dir.join(String::from_utf8_lossy(&named).trim_end())).ok()
            };
            git_dir.starts_with(common_dir) && owner.is_none_or(|owner| owner.parent() == Some(git.work_dir()))
        })
    }

    pub fn data_in_git(&self) -> Option<PathBuf> {
        Some(self.repository()?.common_dir().join("rutter"))
    }

    pub fn data_outside_git(&self) -> Option<PathBuf> {
        Some(user_data_dir()?.join("projects").join(self.key()))
    }

    /// What [`Places::set_token`] left in the repository or, without one, in the folder. A move to another disk keeps it.
    pub fn token(&self, in_git: bool) -> Option<String> {
        let file = self.token_folder(in_git)?.join(TOKEN_FILE);
        // Through a link, a download could show another folder's.
        let is_plain = file.exists() && dunce::canonicalize(&file).is_ok_and(|real| real == file);
        String::from_utf8(is_plain.then(|| crate::root::read_unconfined(&file, 100))??).ok()
    }

    pub fn set_token(&self, in_git: bool, token: &str) -> io::Result<()> {
        let folder = self.token_folder(in_git).ok_or(io::ErrorKind::NotFound)?;
        replace(&if in_git { folder } else { claim(folder)? }.join(TOKEN_FILE), token.as_bytes())
    }

    fn token_folder(&self, in_git: bool) -> Option<PathBuf> {
        if in_git { self.data_in_git() } else { Some(self.root.join(CACHE_FOLDER)) }
    }

    /// A folder name that people can recognise and that no other root has.
    fn key(&self) -> String {
        let name: String = self.root.file_name().unwrap_or_default().to_string_lossy().chars().take(40).collect();
        format!("{name}-{:016x}", xxhash_rust::xxh3::xxh3_64(self.root.as_os_str().as_encoded_bytes()))
    }
}

/// What a folder keeps when it is renamed or moved on its disk, and no archive or checkout can reproduce.
#[derive(Clone, Copy, Debug, Default)]
pub struct FolderIdentity {
    pub device: u64,
    pub inode: u64,
    /// In nanoseconds, or 0 where the file system does not keep it.
    pub time: i64,
}

impl FolderIdentity {
    pub fn of(folder: &Path) -> Option<Self> {
        let metadata = folder.metadata().ok()?;
        #[cfg(unix)]
        let (device, inode) = {
            use std::os::unix::fs::MetadataExt;
            (metadata.dev(), metadata.ino())
        };
        // An archive can set the time of creation there, so that alone proves nothing.
        #[cfg(windows)]
        let (device, inode) = {
            let about = winapi_util::Handle::from_path_any(folder).and_then(winapi_util::file::information).ok()?;
            (about.volume_serial_number(), about.file_index())
        };
        Some(Self { device, inode, time: metadata.created().map_or(0, stamp::nanos) })
    }
}

/// Makes `folder` a writable cache that holds only what was built in it.
fn claim(folder: PathBuf) -> io::Result<PathBuf> {
    let folder = make_private(folder)?;
    let metadata = folder.symlink_metadata()?;
    if !metadata.is_dir() {
        return Err(io::Error::other(format!("{} is not a plain folder", folder.display())));
    }
    let FolderIdentity { inode, time, .. } = FolderIdentity::of(&folder).unwrap_or_default();
    let identity = format!("{inode} {time}\n");
    let record = folder.join(IDENTITY_FILE);
    let is_ours = || crate::root::read_unconfined(&record, 100).is_some_and(|bytes| bytes == identity.as_bytes());
    if is_ours() {
        // It may have become read-only since.
        fs::OpenOptions::new().append(true).open(&record)?;
        // The index is still of use if git cannot be told to leave it alone.
        let _ = hide_from_git(&folder);
        return Ok(folder);
    }
    // Keeps a second process from emptying what the first has just begun. Windows locks no folder, but there the
    // temporary one is the user's own.
    let stand_in = || fs::File::create(std::env::temp_dir().join("rutter-cache.lock"));
    let _lock = if cfg!(windows) { stand_in() } else { fs::File::open(&folder) }.inspect(|handle| drop(handle.lock()));
    if !is_ours() {
        for entry in folder.read_dir()? {
            let entry = entry?;
            if entry.file_name() == TOKEN_FILE && entry.file_type()?.is_file() {
                continue;
            }
            if entry.file_type()?.is_dir() { fs::remove_dir_all(entry.path())? } else { fs::remove_file(entry.path())? }
        }
        hide_from_git(&folder)?;
        fs::write(&record, &identity)?;
    }
    Ok(folder)
}

fn hide_from_git(folder: &Path) -> io::Result<()> {
    const EVERYTHING: &[u8] = b"*\n";
    let rules = folder.join(".gitignore");
    let is_plain = rules.symlink_metadata().is_ok_and(|metadata| metadata.is_file());
    if is_plain && crate::root::read_unconfined(&rules, 100).is_some_and(|bytes| bytes == EVERYTHING) {
        return Ok(());
    }
    replace(&rules, EVERYTHING)
}

/// Makes the file anew, since writing would follow a link that stands in its place.
fn replace(file: &Path, bytes: &[u8]) -> io::Result<()> {
    let _ = fs::remove_file(file);
    io::Write::write_all(&mut fs::File::create_new(file)?, bytes)
}

/// Makes a folder, and those above it, that only its owner can enter.
pub fn make_private(folder: PathBuf) -> io::Result<PathBuf> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder)?;
    Ok(folder)
}
