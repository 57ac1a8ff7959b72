//! Where a use could hide from the graph: in lines that did not parse.

use std::sync::Mutex;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::View;
use rutter_model::FileId;
use rutter_repo::lock;
use rutter_search::files_with_word;
use rutter_workspace::Call;

type Words = FxHashSet<Box<str>>;

/// The words in the gaps of the files that were asked about, each with the hash of the text that they came from.
#[derive(Default)]
struct Unparsed(FxHashMap<FileId, (u64, Words)>);

/// The files in which `name` stands on a line that did not parse. Each is read only when it is reached.
pub(super) fn mentions<'a>(call: &'a Call<'_>, view: &'a View, name: &'a str) -> impl Iterator<Item = FileId> + 'a {
    let files = if view.totals().files_with_gaps == 0 { Vec::new() } else { files_with_word(view, name) };
    let kept = call.project().state().get::<Mutex<Unparsed>>();
    files.into_iter().filter(|&file| view.file_totals(file).files_with_gaps > 0).filter(move |&file| {
        let (known, hash) = (&mut lock(&kept).0, view.info(file).hash);
        if known.get(&file).is_none_or(|(of, _)| *of != hash) {
            known.insert(file, (hash, words_in_gaps(call, view, file)));
        }
        known[&file].1.contains(name)
    })
}

fn words_in_gaps(call: &Call<'_>, view: &View, file: FileId) -> Words {
    let Some(source) = call.source(view, file) else { return Words::default() };
    let gaps = view.facts(file).gaps().iter().map(|gap| source.lines(gap.start_line, gap.end_line));
    let words = gaps.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.map(Into::into).collect()
}
