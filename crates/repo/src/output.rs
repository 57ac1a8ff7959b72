//! Writing a file that the user names, in any folder: whole or not at all, and never over a file of another kind.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::Path;

use crate::Permissions;

/// A place where a command may put its file.
pub struct Output<'a> {
    path: &'a Path,
    replaced: Option<File>,
}

impl<'a> Output<'a> {
    /// Refuses a path that holds anything but an empty file or one that `is_same_kind`. `kind` reads as "a snapshot".
    pub fn at(path: &'a Path, kind: &str, is_same_kind: impl FnOnce(&File) -> bool) -> io::Result<Self> {
        let metadata = match path.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self { path, replaced: None }),
            metadata => metadata?,
        };
        let refuse = |what: &str| Err(io::Error::other(format!("it {what}")));
        if !metadata.is_file() {
            return refuse(if metadata.is_symlink() { "is a symbolic link" } else { "is no ordinary file" });
        }
        let replaced = File::open(path)?;
        if metadata.len() > 0 && !is_same_kind(&replaced) {
            return refuse(&format!("exists and is not {kind}"));
        } else if metadata.permissions().readonly() {
            return refuse("is read-only");
        }
        Ok(Self { path, replaced: Some(replaced) })
    }

    /// A file that is replaced keeps its permissions.
    pub fn write(self, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
        let path = std::path::absolute(self.path)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        if self.replaced.is_none() {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let mut draft = builder.prefix(".rutter-draft-").tempfile_in(path.parent().unwrap_or(&path))?;
        if let Some(replaced) = &self.replaced {
            Permissions::of(replaced)?.give_to(draft.as_file(), Some(replaced))?;
        }
        fill(draft.as_file_mut())?;
        draft.as_file().sync_all()?;
        // Windows renames over no file that is open.
        match self.replaced.map(drop) {
            Some(()) => draft.persist(path)?,
            None => draft.persist_noclobber(path)?,
        };
        Ok(())
    }
}
