//! Where Rutter keeps what it knows of a project.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use crate::{Root, Stamp, stamp};

pub(crate) const CACHE_FOLDER: &str = ".rutter";
const IDENTITY_FILE: &str = "identity";

/// The two folders of one root. Neither is made until it is asked for.
#[derive(Clone, Debug)]
pub struct Places {
    root: PathBuf,
    chosen: Option<PathBuf>,
}

impl Places {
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
        let path = self.data_path().ok_or_else(no_home)?;
        if self.chosen.is_some() {
            return make_private(path);
        }
        // After a `git init` the data moves in. Across file systems it cannot move atomically, and stays in use where it is.
        match self.data_in_git() {
            Some(in_git) if in_git != path && (fs::rename(&path, &in_git).is_ok() || in_git.exists()) => Ok(in_git),
            _ => make_private(path).or_else(|error| make_private(self.data_outside_git().ok_or(error)?)),
        }
    }

    fn data_in_git(&self) -> Option<PathBuf> {
        Some(crate::Git::around(&self.root)?.common_dir().join("rutter"))
    }

    fn data_outside_git(&self) -> Option<PathBuf> {
        Some(user_data_dir()?.join("projects").join(self.key()))
    }

    /// A folder name that people can recognise and that no other root has.
    fn key(&self) -> String {
        let name: String = self.root.file_name().unwrap_or_default().to_string_lossy().chars().take(40).collect();
        format!("{name}-{:016x}", xxhash_rust::xxh3::xxh3_64(self.root.as_os_str().as_encoded_bytes()))
    }
}

/// Makes `folder` a writable cache that holds only what was built in it.
fn claim(folder: PathBuf) -> io::Result<PathBuf> {
    let folder = make_private(folder)?;
    let metadata = folder.symlink_metadata()?;
    if !metadata.is_dir() {
        return Err(io::Error::other(format!("{} is not a plain folder", folder.display())));
    }
    // No archive or checkout can reproduce the folder's inode and time of birth.
    let inode = Stamp::of_path(&folder).unwrap_or_default().inode;
    let identity = format!("{inode} {}\n", metadata.created().map_or(0, stamp::nanos));
    let record = folder.join(IDENTITY_FILE);
    let is_ours = || crate::root::read_unconfined(&record, 100).is_some_and(|bytes| bytes == identity.as_bytes());
    if is_ours() {
        // It may have become read-only since.
        fs::OpenOptions::new().append(true).open(&record)?;
        // The index is still of use if git cannot be told to leave it alone.
        let _ = hide_from_git(&folder);
        return Ok(folder);
    }
    // Keeps a second process from emptying what the first has just begun, where folders can be locked.
    let _lock = fs::File::open(&folder).inspect(|handle| drop(handle.lock()));
    if !is_ours() {
        for entry in folder.read_dir()? {
            let entry = entry?;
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
    // Made anew, since writing would follow a link that stands in its place.
    let _ = fs::remove_file(&rules);
    io::Write::write_all(&mut fs::File::create_new(rules)?, EVERYTHING)
}

fn make_private(folder: PathBuf) -> io::Result<PathBuf> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(&folder)?;
    Ok(folder)
}

/// Rutter's folder among the user's data, which may not exist yet.
pub fn user_data_dir() -> Option<PathBuf> {
    user_dir("XDG_DATA_HOME", ".local/share", "Library/Application Support", "APPDATA")
}

/// Rutter's folder among the user's settings, which may not exist yet.
pub fn user_config_dir() -> Option<PathBuf> {
    user_dir("XDG_CONFIG_HOME", ".config", ".config", "APPDATA")
}

/// Rutter's folder among the user's caches, which may not exist yet.
pub fn user_cache_dir() -> Option<PathBuf> {
    user_dir("XDG_CACHE_HOME", ".cache", "Library/Caches", "LOCALAPPDATA")
}

fn user_dir(xdg: &str, linux: &str, macos: &str, windows: &str) -> Option<PathBuf> {
    let named_by = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let in_home = || Some(env::home_dir()?.join(if cfg!(target_os = "macos") { macos } else { linux }));
    Some(named_by(xdg).or_else(|| named_by(windows).filter(|_| cfg!(windows))).or_else(in_home)?.join("rutter"))
}
