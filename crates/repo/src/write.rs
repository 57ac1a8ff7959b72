//! Changing a root's files. Each folder on the way is opened from the one above, and none may be a link.

use std::io::{self, ErrorKind, Write};

use cap_std::fs::{Dir, OpenOptions};

use crate::root::read_in;
use crate::spelling::is_reserved_on_windows;
use crate::walk::METADATA;
use crate::{MAX_FILE_BYTES, Permissions, Reason, RepoPath, Root};

/// All that an edit keeps of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contents {
    pub bytes: Vec<u8>,
    pub permissions: Permissions,
}

impl Root {
    /// A file that may be edited, or none if there is room to create it.
    pub fn read_for_edit(&self, path: &RepoPath) -> Result<Option<Contents>, Reason> {
        let read = || {
            let folder = self.folder_of(path, false)?;
            if folder.symlink_metadata(path.name())?.is_symlink() {
                return Err(Reason::Symlink);
            }
            let bytes = read_in(&folder, path.name().as_ref(), MAX_FILE_BYTES)?.0;
            Ok(Contents { bytes, permissions: Permissions::of(&folder.open(path.name())?.into_std())? })
        };
        match read() {
            Err(Reason::Missing) => Ok(None),
            found => found.map(Some),
        }
    }

    /// The outermost folder that creating this file would make.
    pub fn first_missing_folder(&self, path: &RepoPath) -> Option<RepoPath> {
        std::iter::successors(path.parent(), RepoPath::parent).take_while(|folder| !self.is_folder(folder)).last()
    }

    /// Writes the file's next contents beside it, under the name `draft`, and through to the disk.
    pub fn write_draft(&self, path: &RepoPath, draft: &str, contents: &Contents) -> Result<(), Reason> {
        let folder = self.folder_of(path, true)?;
        let mut options = OpenOptions::new();
        // Whoever opened it before it has its permissions could read it afterwards.
        #[cfg(unix)]
        cap_std::fs::OpenOptionsExt::mode(&mut options, contents.permissions.mode.map_or(0o666, |_| 0o600));
        let mut file = folder.open_with(draft, options.write(true).create_new(true))?.into_std();
        let replaced = folder.is_file(path.name()).then(|| folder.open(path.name())).transpose()?;
        contents.permissions.give_to(&file, replaced.map(cap_std::fs::File::into_std).as_ref())?;
        file.write_all(&contents.bytes)?;
        Ok(file.sync_all()?)
    }

    /// Puts a draft in the file's place, in one step.
    pub fn adopt_draft(&self, path: &RepoPath, draft: &str) -> Result<(), Reason> {
        let folder = self.folder_of(path, false)?;
        folder.rename(draft, &folder, path.name())?;
        sync(&folder);
        Ok(())
    }

    /// Removes the file called `name` in the folder of `path`, if it is there.
    pub fn remove_beside(&self, path: &RepoPath, name: &str) -> Result<(), Reason> {
        let remove = |folder: Dir| Ok(folder.remove_file(name).map(|()| sync(&folder))?);
        self.folder_of(path, false).and_then(remove).or_else(|reason| match reason {
            Reason::Missing => Ok(()),
            _ => Err(reason),
        })
    }

    /// Removes the folders from the file's own up to `outermost`, as far as they are empty.
    pub fn remove_empty_folders(&self, path: &RepoPath, outermost: &RepoPath) {
        let folders = std::iter::successors(path.parent(), RepoPath::parent);
        for folder in folders.take_while(|folder| !folder.is_root() && outermost.holds(folder.as_str())) {
            let _ = self.folder_of(&folder, false).map(|parent| parent.remove_dir(folder.name()));
        }
    }

    /// Every change passes here, so this is where paths are refused.
    fn folder_of(&self, path: &RepoPath, create: bool) -> Result<Dir, Reason> {
        if path.is_root() {
            return Err(Reason::Special);
        } else if path.as_str().split('/').any(is_metadata) {
            return Err(Reason::Metadata);
        } else if path.holds_credentials() {
            return Err(Reason::Credentials);
        } else if cfg!(windows) && path.as_str().split('/').any(is_reserved_on_windows) {
            return Err(Reason::Reserved);
        }
        let mut folder = self.dir.try_clone()?;
        for name in path.parent().unwrap_or_default().as_str().split_terminator('/') {
            match folder.symlink_metadata(name) {
                Ok(metadata) if metadata.is_symlink() => return Err(Reason::Symlink),
                Ok(metadata) if !metadata.is_dir() => return Err(Reason::Unreadable(ErrorKind::NotADirectory)),
                Err(error) if create && error.kind() == ErrorKind::NotFound => {
                    folder.create_dir(name)?;
                    sync(&folder);
                }
                Err(error) => return Err(error.into()),
                Ok(_) => {}
            }
            folder = folder.open_dir(name)?;
        }
        Ok(folder)
    }
}

/// By any spelling that some file system takes for the same name.
fn is_metadata(name: &str) -> bool {
    let is_ignored_by_hfs =
        |c: char| matches!(c, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
    let plain = name.trim_end_matches(['.', ' ']).replace(is_ignored_by_hfs, "").to_lowercase();
    METADATA.contains(&plain.as_str()) || plain == "git~1"
}

/// Makes a change to a folder's entries last through a power cut, where the system lets a folder be synced.
fn sync(folder: &Dir) {
    let _: io::Result<()> = folder.open(".").and_then(|handle| handle.sync_all());
}
