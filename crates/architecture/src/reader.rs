//! Source text, which this crate is handed and never opens.

use std::sync::atomic::{AtomicBool, Ordering};

pub use rutter_analysis::Reader;
use rutter_graph::{FileKind, View};
use xxhash_rust::xxh3::xxh3_64;

/// Lets `work` add to what is `kept`. If it meets a text other than the view's, as after a later write, or if it
/// unwinds, nothing is kept.
pub(crate) fn reading<K: Default, T>(
    kept: &mut K,
    view: &View,
    read: Reader<'_>,
    work: impl FnOnce(&mut K, Reader<'_>) -> T,
) -> T {
    let is_sound = AtomicBool::new(true);
    let checked = |file| {
        let (text, info) = (read(file), view.info(file));
        let is_same = text.as_ref().is_some_and(|text| xxh3_64(text.as_bytes()) == info.hash);
        is_sound.fetch_and(is_same || info.kind == FileKind::Skipped, Ordering::Relaxed);
        text
    };
    let mut taken = std::mem::take(kept);
    let result = work(&mut taken, &checked);
    if is_sound.into_inner() {
        *kept = taken;
    }
    result
}
