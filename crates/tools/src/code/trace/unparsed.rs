//! Where a use could hide from the graph: in lines that did not parse.

use std::sync::{Arc, Mutex};

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::View;
use rutter_model::FileId;

use crate::frame::{Call, Result, lock};

type Words = Arc<FxHashSet<Box<str>>>;

/// The words in the gaps of each file, as of one view.
#[derive(Default)]
struct Unparsed {
    generation: u64,
    files: Vec<(FileId, Words)>,
    /// By the hash of the file's text, so that an edit costs a reading of that file alone.
    by_text: FxHashMap<u64, Words>,
}

/// The files in which `name` stands on a line that did not parse.
pub(super) fn mentions(call: &Call<'_>, view: &View, name: &str) -> Result<Vec<FileId>> {
    if view.totals().files_with_gaps == 0 {
        return Ok(Vec::new());
    }
    let kept = call.project().kept().get::<Mutex<Unparsed>>();
    let mut unparsed = lock(&kept);
    if unparsed.generation != view.generation() {
        let mut next = Unparsed { generation: view.generation(), ..Unparsed::default() };
        for file in view.files().filter(|&file| view.file_totals(file).files_with_gaps > 0) {
            let hash = view.info(file).hash;
            let words = unparsed.by_text.get(&hash).cloned().unwrap_or_else(|| words_in_gaps(call, view, file));
            next.by_text.insert(hash, words.clone());
            next.files.push((file, words));
        }
        *unparsed = next;
    }
    Ok(unparsed.files.iter().filter(|(_, words)| words.contains(name)).map(|&(file, _)| file).collect())
}

fn words_in_gaps(call: &Call<'_>, view: &View, file: FileId) -> Words {
    let Some(source) = call.source(view, file) else { return Words::default() };
    let gaps = view.facts(file).gaps.iter().map(|gap| source.lines(gap.start_line, gap.end_line));
    let words = gaps.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    Arc::new(words.map(Into::into).collect())
}
