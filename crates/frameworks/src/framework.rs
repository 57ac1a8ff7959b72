//! What a framework declares about itself, and which files it is shown.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_model::{Facts, LanguageId};

use crate::announce::Announcements;
use crate::frameworks::ALL;
use crate::reader::Reader;
use crate::writer::Writer;

const LONGEST_NAME: usize = 120;

pub(crate) struct Framework {
    /// The evidence of its edges, as users see it.
    pub(crate) name: &'static str,
    pub(crate) families: &'static [LanguageId],
    /// It is shown the files of its families that hold one of these as a name, a member or an import's specifier, or between its dots.
    /// That only saves time: it must still prove, by a qualified path or a manifest, that a name is its own.
    pub(crate) words: &'static [&'static str],
    /// The same for the names that end in one of these, as a generator's do.
    pub(crate) endings: &'static [&'static str],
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
        Self::across(name, std::slice::from_ref(&LanguageId::ALL[family as usize]))
    }

    /// The same for one that is alike in several families. It can have no stubs.
    pub(crate) const fn across(name: &'static str, families: &'static [LanguageId]) -> Self {
        Self { name, families, words: &[], endings: &[], paths: None, stubs: "", announce: None, derive: |_| {} }
    }
}

/// The words of one family's frameworks.
struct Words {
    frameworks: FxHashMap<&'static str, Vec<usize>>,
    /// For each first byte, a bit for each length that a word with it has. Few other strings get past this.
    lengths: [u64; 256],
    endings: Vec<(&'static str, usize)>,
}

impl Words {
    fn of(family: LanguageId) -> Self {
        let mut words = Self { frameworks: FxHashMap::default(), lengths: [0; 256], endings: Vec::new() };
        for (index, framework) in ALL.iter().enumerate().filter(|(_, framework)| framework.families.contains(&family)) {
            words.endings.extend(framework.endings.iter().map(|&ending| (ending, index)));
            for word in framework.words {
                words.frameworks.entry(word).or_default().push(index);
                words.lengths[usize::from(word.as_bytes()[0])] |= 1 << (word.len() % 64);
            }
        }
        words
    }

    fn wanting(&self, word: &str) -> &[usize] {
        let may_be =
            word.bytes().next().is_some_and(|first| self.lengths[usize::from(first)] >> (word.len() % 64) & 1 == 1);
        if may_be { self.frameworks.get(word).map_or(&[], Vec::as_slice) } else { &[] }
    }
}

/// In the order of their list.
pub(crate) fn concerned(path: &str, facts: Facts<'_>) -> Vec<&'static Framework> {
    static BY_FAMILY: LazyLock<FxHashMap<LanguageId, Words>> = LazyLock::new(|| {
        let families: FxHashSet<LanguageId> = ALL.iter().flat_map(|framework| framework.families).copied().collect();
        families.into_iter().map(|family| (family, Words::of(family))).collect()
    });
    let mut found =
        Vec::from_iter((0..ALL.len()).filter(|&index| ALL[index].paths.is_some_and(|accepts| accepts(path))));
    if let Some(words) = BY_FAMILY.get(&facts.family_id()) {
        for text in facts.strings().filter(|text| text.len() <= LONGEST_NAME) {
            found.extend(words.wanting(text));
            if text.starts_with(|c: char| c.is_ascii_uppercase()) {
                let fitting = words.endings.iter().filter(|it| text.len() > it.0.len() && text.ends_with(it.0));
                found.extend(fitting.map(|it| it.1));
            }
            let mut marks = text.bytes().filter(|&byte| byte == b'.' || byte == b' ');
            if marks.next() == Some(b'.') && marks.all(|byte| byte == b'.') {
                found.extend(text.split('.').flat_map(|part| words.wanting(part)));
            }
        }
    }
    found.sort_unstable();
    found.dedup();
    found.into_iter().map(|index| ALL[index]).collect()
}
