//! One folder's entries.

use std::io;

use crate::{RepoPath, Root, Stamp};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    File,
    Folder,
    Symlink,
    Special,
    BadName,
}

pub(super) struct Item {
    pub(super) name: String,
    pub(super) kind: Kind,
    entry: cap_std::fs::DirEntry,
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
                Ok(name) if file_type.is_file() => (name, Kind::File),
                Ok(name) if file_type.is_dir() => (name, Kind::Folder),
                Ok(name) if file_type.is_symlink() => (name, Kind::Symlink),
                Ok(name) => (name, Kind::Special),
            };
            items.push(Item { name, kind, entry });
        }
        Ok(Self(items))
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
        Ok(Stamp::of(&self.entry.metadata()?))
    }
}
