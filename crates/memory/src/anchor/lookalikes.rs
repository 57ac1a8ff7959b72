//! Where in the whole project an anchor's code may have gone. A pass over it is made once for each snapshot.

use std::hash::BuildHasher;
use std::sync::Mutex;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use rutter_graph::{Bookmark, Since, View};
use rutter_model::{DefRef, FileId};

use super::Anchor;
use super::restamp::ShapesInGit;

/// One for each root. It is empty until an anchor is bound, or is not found near its place.
#[derive(Default)]
pub struct Lookalikes {
    known: Mutex<Known>,
    pub(super) in_git: ShapesInGit,
}

#[derive(Default)]
struct Known {
    bookmark: Bookmark,
    /// The files for which the tables below may be out of date.
    edited: FxHashSet<FileId>,
    shapes: Option<FilesByKey>,
    /// Only an anchor whose shape is of another version needs these.
    words: Option<FilesByKey>,
    /// By a file's name, shape and words, and whether it has clues.
    of_files: FxHashMap<(String, u32, Vec<u16>, bool), Vec<FileId>>,
}

/// Each key that a symbol has, with the files that have such a symbol. Sorted.
type FilesByKey = Vec<(u32, FileId)>;

impl Lookalikes {
    pub(super) fn symbols_shaped(&self, view: &View, shape: u32) -> Vec<DefRef> {
        self.symbols_by(view, |known| &mut known.shapes, |symbol| view.def(symbol).shape, shape)
    }

    /// The symbols that have just these `words`, and perhaps others.
    pub(super) fn symbols_worded(&self, view: &View, words: &[u16], of: impl Fn(DefRef) -> Vec<u16>) -> Vec<DefRef> {
        let hash = |words: &[u16]| FxBuildHasher.hash_one(words) as u32;
        self.symbols_by(view, |known| &mut known.words, |symbol| hash(&of(symbol)), hash(words))
    }

    fn symbols_by(
        &self,
        view: &View,
        table: fn(&mut Known) -> &mut Option<FilesByKey>,
        key: impl Fn(DefRef) -> u32,
        wanted: u32,
    ) -> Vec<DefRef> {
        let symbols_of = |file| view.facts(file).def_ids().map(move |def| DefRef { file, def });
        let files = self.with_edited(view, |known| {
            let rows = table(known).get_or_insert_with(|| {
                let mut rows: Vec<_> = view.files().flat_map(symbols_of).map(|it| (key(it), it.file)).collect();
                view.release_pages();
                rows.sort_unstable();
                rows.dedup();
                rows.shrink_to_fit();
                rows
            });
            let same = rows[rows.partition_point(|&(other, _)| other < wanted)..].iter();
            same.take_while(|&&(other, _)| other == wanted).map(|&(_, file)| file).collect()
        });
        files.into_iter().flat_map(symbols_of).filter(|&symbol| key(symbol) == wanted).collect()
    }

    /// Every file that `resembles` the anchor of a file, and perhaps others.
    pub(super) fn files_like(&self, view: &View, anchor: &Anchor, resembles: impl Fn(FileId) -> bool) -> Vec<FileId> {
        self.with_edited(view, |known| {
            let key = (anchor.name.clone(), anchor.shape, anchor.traits.words.clone(), anchor.traits.clues.is_empty());
            known.of_files.entry(key).or_insert_with(|| view.files().filter(|&file| resembles(file)).collect()).clone()
        })
    }

    fn with_edited(&self, view: &View, look_up: impl FnOnce(&mut Known) -> Vec<FileId>) -> Vec<FileId> {
        let mut known = rutter_repo::lock(&self.known);
        match known.bookmark.advance(view) {
            Since::Nothing => {}
            Since::Edits(files) => known.edited.extend(files),
            Since::Everything => *known = Known { bookmark: std::mem::take(&mut known.bookmark), ..Known::default() },
        }
        let mut files = look_up(&mut known);
        files.extend(&known.edited);
        files.retain(|&file| view.contains(file));
        files.sort_unstable();
        files.dedup();
        files
    }
}
