//! The files in which the index differs from a tree.

use std::collections::BTreeMap;

use gix::bstr::{BStr, BString, ByteSlice};
use gix::index::{Entry, State, extension};
use gix::{ObjectId, Repository};

use super::trees::{Delta, Item, as_prefix, differences, folder_at};
use super::{GitError, Tracked};

/// Within `folder`. A file in conflict counts as absent from the index.
pub(super) fn staged(
    repository: &Repository,
    tree: Option<ObjectId>,
    index: &Tracked,
    folder: &BStr,
) -> Result<Vec<Delta>, GitError> {
    let parts = folder.split_str("/").filter(|part| !part.is_empty());
    let cached = parts.fold(index.0.tree(), child);
    let top = Folder {
        prefix: as_prefix(folder),
        tree: folder_at(repository, tree, folder)?,
        entries: index.under(folder),
        cached,
    };
    let (mut pending, mut found) = (vec![top], Vec::new());
    while let Some(folder) = pending.pop() {
        folder.compare(repository, &index.0, &mut pending, &mut found)?;
    }
    Ok(found)
}

struct Folder<'a> {
    prefix: Vec<u8>,
    tree: Option<ObjectId>,
    entries: &'a [Entry],
    /// The tree that git last made of these entries.
    cached: Option<&'a extension::Tree>,
}

fn child<'a>(tree: Option<&'a extension::Tree>, name: &[u8]) -> Option<&'a extension::Tree> {
    let children = &tree?.children;
    children.get(children.binary_search_by(|child| child.name.as_slice().cmp(name)).ok()?)
}

impl<'a> Folder<'a> {
    fn compare(
        self,
        repository: &Repository,
        index: &'a State,
        pending: &mut Vec<Self>,
        found: &mut Vec<Delta>,
    ) -> Result<(), GitError> {
        if self.cached.is_some_and(|cached| cached.num_entries.is_some() && Some(cached.id) == self.tree) {
            return Ok(());
        }
        if let [entry] = self.entries
            && entry.mode.is_sparse()
            && entry.path(index) == self.prefix
        {
            found.extend(differences(repository, [self.tree, Some(entry.id)], &self.prefix)?);
            return Ok(());
        }
        // A folder's name ends in a slash here, as it does in the index's paths.
        let mut old: BTreeMap<BString, Item> = BTreeMap::new();
        if let Some(tree) = self.tree {
            for entry in repository.find_tree(tree)?.decode()?.entries {
                let name = if entry.mode.is_tree() { as_prefix(entry.filename).into() } else { entry.filename.into() };
                old.insert(name, Item::new(entry.oid.into(), entry.mode));
            }
        }
        let name_of = |entry: &Entry| {
            let rest = &entry.path(index)[self.prefix.len()..];
            rest[..rest.find_byte(b'/').map_or(rest.len(), |slash| slash + 1)].as_bstr()
        };
        let groups = self.entries.chunk_by(|a, b| name_of(a) == name_of(b));
        let mut pairs: Vec<_> =
            groups.map(|group| (name_of(&group[0]).to_owned(), old.remove(name_of(&group[0])), group)).collect();
        pairs.extend(old.into_iter().map(|(name, item)| (name, Some(item), &[][..])));
        for (name, old, entries) in pairs {
            let path = [&self.prefix, name.as_slice()].concat();
            if let Some(name) = name.strip_suffix(b"/") {
                pending.push(Self {
                    prefix: path,
                    tree: old.map(|it| it.id),
                    entries,
                    cached: child(self.cached, name),
                });
                continue;
            }
            let new = entries.iter().find_map(Item::of_entry);
            if old != new {
                found.push(Delta { path: path.into(), old, new });
            }
        }
        Ok(())
    }
}
