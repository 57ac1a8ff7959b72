//! The files that a commit deleted, as the sources of those that it added.

use std::collections::HashMap;

use gix::bstr::{BStr, ByteSlice};
use gix::{ObjectId, Repository};

use super::blobs::read_blob;
use super::renames::pair_renames;
use super::trees::{Delta, Item};

/// Past this many deleted files, only those of the same name are compared line by line.
const MOST_COMPARED: usize = 200;

/// The files that one commit deleted, any of which may have been moved.
pub(super) struct Deleted<'a> {
    files: Vec<(&'a BStr, ObjectId)>,
    by_name: HashMap<&'a [u8], Vec<(&'a BStr, ObjectId)>>,
    by_id: HashMap<ObjectId, &'a BStr>,
}

impl<'a> Deleted<'a> {
    pub(super) fn among(deltas: &'a [Delta]) -> Self {
        let deleted = deltas.iter().filter(|delta| delta.new.is_none());
        let files: Vec<_> =
            deleted.filter_map(|delta| Some((delta.path.as_bstr(), delta.old.and_then(Item::file)?))).collect();
        let mut by_name: HashMap<_, Vec<_>> = HashMap::new();
        for &(path, id) in &files {
            by_name.entry(name(path)).or_default().push((path, id));
        }
        Self { by_name, by_id: files.iter().map(|&(path, id)| (id, path)).collect(), files }
    }

    /// The one that became the file added at `path`. A move with no edit needs no blob to be read.
    pub(super) fn source_of(&self, repository: &Repository, path: &BStr, id: ObjectId) -> Option<(&'a BStr, ObjectId)> {
        let namesakes = self.by_name.get(name(path)).map_or(&[][..], Vec::as_slice);
        if let Some(&same) = namesakes.iter().find(|file| file.1 == id) {
            return Some(same);
        }
        if let Some(&path) = self.by_id.get(&id).filter(|_| !id.is_empty_blob()) {
            return Some((path, id));
        }
        let file = |path: &BStr, id| {
            let text = read_blob(repository, id).unwrap_or_default();
            (name(path).to_str_lossy().into_owned(), text.to_str_lossy().into_owned())
        };
        let candidates = if self.files.len() <= MOST_COMPARED { &self.files[..] } else { namesakes };
        let old: Vec<_> = candidates.iter().take(MOST_COMPARED).map(|&(path, id)| file(path, id)).collect();
        let (old, new) = (Vec::from_iter(old.iter().map(|(name, text)| (&**name, &**text))), file(path, id));
        pair_renames(&old, &[(&new.0, &new.1)]).first().map(|&(from, _)| candidates[from])
    }
}

fn name(path: &BStr) -> &[u8] {
    path.rsplit_str("/").next().unwrap_or(path)
}
