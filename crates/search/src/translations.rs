//! Files that say the same thing in several human languages.

use rustc_hash::FxHashMap;
use rutter_graph::View;
use rutter_model::FileId;

use crate::Area;

/// Fewer cost less to show than to explain.
const FEWEST_FOLDED: usize = 2;

/// A path with the name of a locale in it.
pub(crate) struct Localised<'a> {
    before: &'a str,
    locale: &'a str,
    after: &'a str,
}

impl<'a> Localised<'a> {
    /// The last file name, folder or suffix that reads like `de`, `pt_BR` or `zh-Hant`.
    pub(crate) fn of(path: &'a str) -> Option<Self> {
        let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
        let starts = stem.match_indices(['/', '.', '_', '-']).map(|(at, _)| at + 1);
        let found = [0].into_iter().chain(starts).filter_map(|start| {
            let locale = stem[start..].split(['/', '.']).next()?;
            is_locale(locale).then(|| Self { before: &path[..start], locale, after: &path[start + locale.len()..] })
        });
        // `app` has three letters alone, as few languages do. Of `pt-br` and its own end, the whole is meant.
        found.max_by_key(|it| (it.locale.len() != 3, std::cmp::Reverse(it.after.len()), it.locale.len()))
    }

    fn language(&self) -> &str {
        self.locale.split(['_', '-', '@']).next().unwrap_or(self.locale)
    }

    /// Whether it is in the file's name or is its folder's, and is not just some short name of a folder above.
    pub(crate) fn is_near_the_name(&self) -> bool {
        self.language().len() == 2 && self.after.matches('/').count() <= 1
    }

    /// Lower for the language that most projects are written in.
    pub(crate) fn distance_from_source(&self) -> u8 {
        match self.locale {
            "en" | "en_US" | "en-US" => 0,
            _ if self.language() == "en" => 1,
            _ => 2,
        }
    }
}

fn is_locale(text: &str) -> bool {
    let mut parts = text.split(['_', '-', '@']);
    let is_language = |part: &str| (2..=3).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_lowercase());
    parts.next().is_some_and(is_language) && parts.all(|part| (2..=8).contains(&part.len()))
}

/// The translations of one file, which an answer names in one line.
pub struct Translations {
    /// The one that stands for them all: the source language's or, failing that, the first.
    pub shown: FileId,
    pub folded: Vec<FileId>,
    /// Their paths as a glob.
    pub pattern: String,
}

/// The sets of translations among `files`, in the order in which they first come.
pub fn translations(view: &View, files: impl IntoIterator<Item = FileId>) -> Vec<Translations> {
    let mut sets: Vec<Vec<(FileId, Localised<'_>)>> = Vec::new();
    let (mut by_pattern, mut seen) = (FxHashMap::default(), rustc_hash::FxHashSet::default());
    for file in files.into_iter().filter(|&file| seen.insert(file)) {
        let path = view.path(file);
        let Some(localised) = Localised::of(path).filter(|_| Area::of(path) == Area::Translation) else { continue };
        let at = *by_pattern.entry((localised.before, localised.after)).or_insert(sets.len());
        sets.resize_with(by_pattern.len(), Vec::new);
        sets[at].push((file, localised));
    }
    let fold = |mut set: Vec<(FileId, Localised<'_>)>| {
        set.sort_by_key(|(_, localised)| localised.distance_from_source());
        let pattern = format!("{}*{}", set[0].1.before, set[0].1.after);
        Translations { shown: set[0].0, folded: set[1..].iter().map(|&(file, _)| file).collect(), pattern }
    };
    sets.into_iter().filter(|set| set.len() > FEWEST_FOLDED).map(fold).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_locale_is_found_wherever_a_platform_puts_it() {
        for (path, locale) in [
            ("src/locales/pt-BR.json", "pt-BR"),
            ("src/locales/kab-KAB.json", "kab-KAB"),
            ("app/locale/zh_Hans/LC_MESSAGES/django.po", "zh_Hans"),
            ("ui/locales/de/app.json", "de"),
            ("app/res/values-pt-rBR/strings.xml", "pt-rBR"),
            ("resources/messages_fr.properties", "fr"),
            ("config/locales/devise.es.yml", "es"),
            ("App/ja.lproj/Localizable.strings", "ja"),
        ] {
            assert_eq!(Localised::of(path).map(|it| it.locale), Some(locale), "{path}");
        }
    }
}
