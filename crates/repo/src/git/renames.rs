//! Where a file came from.

use std::collections::{HashMap, HashSet};

use gix::bstr::{BStr, ByteSlice};
use gix::{ObjectId, Repository};

use super::blobs::read_blob;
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

    /// The one that has most of the lines of the file added at `path`, if that is at least half.
    pub(super) fn source_of(&self, repository: &Repository, path: &BStr, id: ObjectId) -> Option<(&'a BStr, ObjectId)> {
        let namesakes = self.by_name.get(name(path)).map_or(&[][..], Vec::as_slice);
        if let Some(&same) = namesakes.iter().find(|file| file.1 == id) {
            return Some(same);
        }
        if let Some(&path) = self.by_id.get(&id).filter(|_| !id.is_empty_blob()) {
            return Some((path, id));
        }
        let new = read_blob(repository, id).ok()?;
        let new = distinct_lines(&new);
        let candidates = if self.files.len() <= MOST_COMPARED { &self.files[..] } else { namesakes };
        let scored = candidates.iter().take(MOST_COMPARED).filter_map(|&file| {
            let old = read_blob(repository, file.1).ok()?;
            let old = distinct_lines(&old);
            let percent = (100 * old.intersection(&new).count()).checked_div(old.len().max(new.len()))?;
            (percent >= 50).then_some((percent, file))
        });
        Some(scored.max_by_key(|&(percent, _)| percent)?.1)
    }
}

fn name(path: &BStr) -> &[u8] {
    path.rsplit_str("/").next().unwrap_or(path)
}

fn distinct_lines(text: &[u8]) -> HashSet<&[u8]> {
    text.lines().map(<[u8]>::trim_ascii).filter(|line| !line.is_empty()).collect()
}
