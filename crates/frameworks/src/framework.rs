//! What a framework declares about itself, and which files it is shown.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use rutter_model::{Facts, LanguageId};

use crate::announce::Announcements;
use crate::frameworks::ALL;
use crate::reader::Reader;
use crate::writer::Writer;

const LONGEST_NAME: usize = 120;

pub(crate) struct Framework {
    /// The evidence of its edges, as users see it.
    pub(crate) name: &'static str,
    pub(crate) family: LanguageId,
    /// It is shown the files of its family that hold one of these as a name, a member or an import's specifier, or between its dots.
    /// That only saves time: it must still prove, by a qualified path or a manifest, that a name is its own.
    pub(crate) words: &'static [&'static str],
    /// It is also shown each file, of any language, whose path this accepts.
    pub(crate) paths: Option<fn(&str) -> bool>,
    /// Declarations of its types, in the language of its family's prelude. Each name starts with `_` and the framework's.
    pub(crate) stubs: &'static str,
    pub(crate) announce: Option<fn(&mut Reader<'_, '_>, &mut Announcements)>,
    pub(crate) derive: fn(&mut Writer<'_, '_>),
}

impl Framework {
    /// One that says nothing yet, to build on with `..`.
    pub(crate) const fn new(name: &'static str, family: LanguageId) -> Self {
        Self { name, family, words: &[], paths: None, stubs: "", announce: None, derive: |_| {} }
    }
}

/// In the order of their list.
pub(crate) fn concerned(path: &str, facts: Facts<'_>) -> Vec<&'static Framework> {
    type Words = FxHashMap<&'static str, Vec<usize>>;
    static BY_FAMILY: LazyLock<FxHashMap<LanguageId, Words>> = LazyLock::new(|| {
        let mut families: FxHashMap<LanguageId, Words> = FxHashMap::default();
        for (index, framework) in ALL.iter().enumerate() {
            let words = families.entry(framework.family).or_default();
            framework.words.iter().for_each(|word| words.entry(word).or_default().push(index));
        }
        families
    });
    let mut found =
        Vec::from_iter((0..ALL.len()).filter(|&index| ALL[index].paths.is_some_and(|accepts| accepts(path))));
    if let Some(words) = BY_FAMILY.get(&facts.family_id()) {
        for text in facts.strings().filter(|text| text.len() <= LONGEST_NAME) {
            let is_dotted = text.contains('.') && !text.contains(' ');
            let parts = is_dotted.then(|| text.split('.')).into_iter().flatten();
            found.extend(parts.chain([text]).filter_map(|word| words.get(word)).flatten());
        }
    }
    found.sort_unstable();
    found.dedup();
    found.into_iter().map(|index| ALL[index]).collect()
}
