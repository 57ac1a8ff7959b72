//! Who may use a file. One that is replaced by renaming keeps none of this unless it is carried over.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;

/// By default, those that any new file gets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Permissions {
    /// Unix permission bits. With an access control list, the group's are that list's mask.
    pub mode: Option<u32>,
    /// Extended attributes, which on Linux hold the access control list and the security label.
    pub attributes: BTreeMap<String, Vec<u8>>,
}

impl Permissions {
    pub(crate) fn of(file: &File) -> io::Result<Self> {
        #[cfg(unix)]
        let mode = Some(std::os::unix::fs::MetadataExt::mode(&file.metadata()?) & 0o7777);
        #[cfg(not(unix))]
        let mode = None;
        Ok(Self { mode, attributes: attributes::read(file) })
    }

    /// Gives them to `file`, which is still empty, with the owner of the file that it is to replace.
    #[cfg(unix)]
    pub(crate) fn give_to(&self, file: &File, replaced: Option<&File>) -> io::Result<()> {
        use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
        let Some(mode) = self.mode else { return Ok(()) };
        if let Some(old) = replaced.map(File::metadata).transpose()? {
            // Only root may give a file away, but anyone may keep it in a group of their own.
            let _ = fchown(file, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(file, None, Some(old.gid())));
        }
        attributes::write(file, &self.attributes)?;
        file.set_permissions(PermissionsExt::from_mode(mode))
    }

    #[cfg(not(unix))]
    pub(crate) fn give_to(&self, _file: &File, _replaced: Option<&File>) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
mod attributes {
    use rustix::fs::{XattrFlags, fgetxattr, flistxattr, fremovexattr, fsetxattr};

    use super::{BTreeMap, File, io};

    const ACCESS_LIST: &str = "system.posix_acl_access";
    /// Linux allows no longer value, and no longer list of names.
    const MOST_BYTES: usize = 64 << 10;

    pub(super) fn read(file: &File) -> BTreeMap<String, Vec<u8>> {
        let (mut names, mut value) = (vec![0; MOST_BYTES], vec![0; MOST_BYTES]);
        // A file system that has no attributes fails here.
        let length = flistxattr(file, &mut names[..]).unwrap_or(0);
        let names = String::from_utf8_lossy(&names[..length]);
        let with_value = |name: &str| {
            let length = fgetxattr(file, name, &mut value[..]).ok()?;
            Some((name.to_owned(), value[..length].to_vec()))
        };
        names.split_terminator('\0').filter_map(with_value).collect()
    }

    pub(super) fn write(file: &File, attributes: &BTreeMap<String, Vec<u8>>) -> io::Result<()> {
        // A new file takes its folder's default list, which the old file need not have had.
        let _ = fremovexattr(file, ACCESS_LIST);
        for (name, value) in attributes {
            let written = fsetxattr(file, name.as_str(), value, XattrFlags::empty());
            // Some are the system's alone to set. Without this one, the mode would let the whole group in.
            if name == ACCESS_LIST {
                written?;
            }
        }
        Ok(())
    }
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
mod attributes {
    use super::{BTreeMap, File};

    pub(super) fn read(_file: &File) -> BTreeMap<String, Vec<u8>> {
        BTreeMap::new()
    }

    #[cfg(unix)]
    pub(super) fn write(_file: &File, _attributes: &BTreeMap<String, Vec<u8>>) -> super::io::Result<()> {
        Ok(())
    }
}
