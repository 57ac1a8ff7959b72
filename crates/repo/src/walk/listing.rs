//! One folder's entries.

use std::io;

use crate::spelling::is_reserved_on_windows;
use crate::{RepoPath, Root, Stamp};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    File,
    Folder,
    Symlink,
    Special,
    BadName,
    Reserved,
}

pub(super) struct Item {
    pub(super) name: String,
    pub(super) kind: Kind,
    /// It holds its folder open.
    entry: Option<cap_std::fs::DirEntry>,
}

pub(super) struct Listing(pub(super) Vec<Item>);

impl Listing {
    pub(super) fn read(root: &Root, folder: &RepoPath) -> io::Result<Self> {
        let mut items = Vec::new();
        for entry in root.dir.read_dir(folder.as_os())? {
            let entry = entry?;
            let mut file_type = entry.file_type()?;
            if !file_type.is_file() && !file_type.is_dir() {
                // Some file systems do not say in the listing.
                file_type = entry.metadata().map_or(file_type, |metadata| metadata.file_type());
            }
            let (name, kind) = match entry.file_name().into_string() {
                Err(name) => (name.to_string_lossy().into_owned(), Kind::BadName),
                // Opening it would fail as if it were missing.
                Ok(name) if cfg!(windows) && is_reserved_on_windows(&name) => (name, Kind::Reserved),
                Ok(name) if file_type.is_file() => (name, Kind::File),
                Ok(name) if file_type.is_dir() => (name, Kind::Folder),
                Ok(name) if file_type.is_symlink() => (name, Kind::Symlink),
                Ok(name) => (name, Kind::Special),
            };
            items.push(Item { name, kind, entry: Some(entry) });
        }
        Ok(Self(items))
    }

    /// Without stamps, for one that is kept among many: macOS lets a process have 256 files open.
    pub(super) fn closed(mut self) -> Self {
        self.0.iter_mut().for_each(|item| item.entry = None);
        self
    }

    pub(super) fn kind_of(&self, name: &str) -> Option<Kind> {
        self.0.iter().find(|item| item.name == name).map(|item| item.kind)
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.kind_of(name).is_some()
    }
}

impl Item {
    pub(super) fn stamp(&self) -> io::Result<Stamp> {
        Ok(Stamp::of(&self.entry.as_ref().ok_or(io::ErrorKind::NotFound)?.metadata()?))
    }
}
