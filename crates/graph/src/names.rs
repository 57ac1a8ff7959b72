//! The list of names: each distinct one followed by a zero byte, sorted without regard to ASCII case.

use rustc_hash::FxHashSet;
use rutter_model::FileId;
use xxhash_rust::xxh3::xxh3_64;

use crate::View;
use crate::bytes::{self, Region, Span};
use crate::inverse::Inverse;
use crate::table::partition_point;

impl View {
    /// The name of every definition, in no order, for fuzzy search.
    ///
    /// After edits a name may come twice, or have no [`View::definitions`] left.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names_with_prefix("")
    }

    /// Those of [`View::names`] that start with `prefix` in any ASCII case, found without reading the others.
    pub fn names_with_prefix(&self, prefix: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.name_lists(prefix).into_iter().flat_map(|list| list.split_terminator('\0'))
    }

    fn name_lists(&self, prefix: &str) -> [&str; 2] {
        let lists = [self.base.inverse(Inverse::Names), self.overlay_inverse(Inverse::Names)];
        lists.map(|list| bytes::text(with_prefix(list, prefix.as_bytes())))
    }
}

pub(crate) fn list(view: &View, files: impl Iterator<Item = FileId>) -> Region {
    // Hashes and copies rather than the names in place, which would be read back from all over the snapshot.
    let mut seen = FxHashSet::default();
    let mut unsorted = Vec::new();
    for facts in files.map(|file| view.facts(file)) {
        for name in facts.defs().iter().map(|def| facts.str(def.name).as_bytes()) {
            if !name.is_empty() && seen.insert(xxh3_64(name)) {
                unsorted.extend_from_slice(name);
                unsorted.push(0);
            }
        }
    }
    drop(seen);
    // Folded once, so that names compare as plain bytes. Their places break ties.
    let folded = unsorted.to_ascii_lowercase();
    let mut start = 0;
    let ends = memchr::memchr_iter(0, &folded).map(|zero| zero + 1);
    let mut names: Vec<_> = ends.map(|end| std::mem::replace(&mut start, end)..end).collect();
    names.sort_by_key(|name| &folded[name.clone()]);
    Region::copy_of(&names.into_iter().map(|name| &unsorted[name]).collect::<Vec<_>>())
}

/// The run of a list's names that have the prefix. It bisects bytes, each of which stands for the name that it is in.
fn with_prefix<'a>(list: &'a Region, prefix: &[u8]) -> &'a [u8] {
    let byte = |at: usize| list.get(Span::new(at, 1))[0];
    let order_at = |at: usize| {
        let start = (0..at).rfind(|&before| byte(before) == 0).map_or(0, |zero| zero + 1);
        let name = (start..list.len()).map(byte).take_while(|&byte| byte != 0).take(prefix.len());
        name.map(|byte| byte.to_ascii_lowercase()).cmp(prefix.iter().map(u8::to_ascii_lowercase))
    };
    let start = partition_point(list.len(), |at| order_at(at).is_lt());
    let end = partition_point(list.len(), |at| order_at(at).is_le());
    list.get(Span::new(start, end.saturating_sub(start)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_finds_whole_names_in_any_case() {
        let list = "cart\0Pay\0pay\0pay_all\0Payé\0zip\0";
        for (prefix, run) in [
            ("", list),
            ("C", "cart\0"),
            ("pAy", "Pay\0pay\0pay_all\0Payé\0"),
            ("payé", "Payé\0"),
            ("zip", "zip\0"),
            ("a", ""),
            ("pb", ""),
            ("zips", ""),
        ] {
            assert_eq!(
                with_prefix(&Region::copy_of(&[list.as_bytes()]), prefix.as_bytes()),
                run.as_bytes(),
                "{prefix}"
            );
        }
    }
}
