//! Where in the whole project an anchor's code may have gone. A pass over it is made once for each snapshot.

use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{Bookmark, Since, View};
use rutter_model::{DefRef, FileId};

use super::Anchor;

/// One for each root. It is empty until an anchor is bound, or is not found near its place.
#[derive(Default)]
pub struct Lookalikes(Mutex<Known>);

#[derive(Default)]
struct Known {
    bookmark: Bookmark,
    /// The files for which the tables below may be out of date.
    edited: FxHashSet<FileId>,
    /// Each shape of a symbol, with the files that have one. Sorted.
    shapes: Option<Vec<(u32, FileId)>>,
    /// By a file's name, shape and words, and whether it has clues.
    of_files: FxHashMap<(String, u32, Vec<u16>, bool), Vec<FileId>>,
}

impl Lookalikes {
    pub(super) fn symbols_shaped(&self, view: &View, shape: u32) -> Vec<DefRef> {
        let files = self.with_edited(view, |known| {
            let shapes = known.shapes.get_or_insert_with(|| {
                let of_file = |file| view.facts(file).defs().iter().map(move |def| (def.shape, file));
                let mut shapes: Vec<_> = view.files().flat_map(of_file).collect();
                view.release_pages();
                shapes.sort_unstable();
                shapes.dedup();
                shapes.shrink_to_fit();
                shapes
            });
            let same = shapes[shapes.partition_point(|&(other, _)| other < shape)..].iter();
            same.take_while(|&&(other, _)| other == shape).map(|&(_, file)| file).collect()
        });
        let symbols =
            files.into_iter().flat_map(|file| view.facts(file).def_ids().map(move |def| DefRef { file, def }));
        symbols.filter(|&symbol| view.def(symbol).shape == shape).collect()
    }

    /// Every file that `resembles` the anchor of a file, and perhaps others.
    pub(super) fn files_like(&self, view: &View, anchor: &Anchor, resembles: impl Fn(FileId) -> bool) -> Vec<FileId> {
        self.with_edited(view, |known| {
            let key = (anchor.name.clone(), anchor.shape, anchor.traits.words.clone(), anchor.traits.clues.is_empty());
            known.of_files.entry(key).or_insert_with(|| view.files().filter(|&file| resembles(file)).collect()).clone()
        })
    }

    fn with_edited(&self, view: &View, look_up: impl FnOnce(&mut Known) -> Vec<FileId>) -> Vec<FileId> {
        let mut known = rutter_repo::lock(&self.0);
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
