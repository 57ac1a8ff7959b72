//! What `.gitattributes` files say of a path, in the terms of GitHub's Linguist.

use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::{Pattern, wildmatch};

use crate::{Entry, RepoPath, Root};

pub(crate) const FILE_NAME: &str = ".gitattributes";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linguist {
    /// `linguist-language`, as written.
    pub language: Option<String>,
    /// `linguist-vendored` or `linguist-generated`.
    pub is_vendored: bool,
}

/// The rules of every `.gitattributes` file in a root, by its folder and that folder's final slash.
#[derive(Default)]
pub struct Attributes(RwLock<BTreeMap<String, Vec<(Pattern, Setting)>>>);

enum Setting {
    Language(Option<String>),
    Generated(bool),
    Vendored(bool),
}

impl Attributes {
    /// Replaces the rules from within `scope` by those among the `files` that a walk of it found.
    pub fn reload(&self, root: &Root, scope: &RepoPath, files: &[Entry]) {
        let mut folders = self.0.write().unwrap_or_else(PoisonError::into_inner);
        folders.retain(|folder, _| !scope.holds(&[folder, FILE_NAME].concat()));
        for Entry { path, .. } in files.iter().filter(|file| file.path.name() == FILE_NAME) {
            let rules = root.read(path).map(|source| rules(&source.text)).unwrap_or_default();
            if !rules.is_empty() {
                folders.insert(path.as_str().trim_end_matches(FILE_NAME).to_owned(), rules);
            }
        }
    }

    /// A later line overrides an earlier one, and a deeper file an outer one.
    pub fn of(&self, path: &str) -> Linguist {
        let folders = self.0.read().unwrap_or_else(PoisonError::into_inner);
        if folders.is_empty() {
            return Linguist::default();
        }
        let (mut language, mut generated, mut vendored) = (None, false, false);
        for start in std::iter::once(0).chain(path.match_indices('/').map(|(slash, _)| slash + 1)) {
            let (folder, rest) = path.split_at(start);
            for (_, setting) in folders.get(folder).into_iter().flatten().filter(|rule| matches(&rule.0, rest)) {
                match setting {
                    Setting::Language(name) => language = name.as_ref(),
                    Setting::Generated(is_set) => generated = *is_set,
                    Setting::Vendored(is_set) => vendored = *is_set,
                }
            }
        }
        Linguist { language: language.cloned(), is_vendored: generated || vendored }
    }
}

fn matches(pattern: &Pattern, path: &str) -> bool {
    let name_at = path.rfind('/').map(|slash| slash + 1);
    let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
    pattern.matches_repo_relative_path(path.into(), name_at, Some(false), Case::Sensitive, mode)
}

fn rules(text: &str) -> Vec<(Pattern, Setting)> {
    let mut rules = Vec::new();
    for line in text.lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        let quoted = line.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let Some((pattern, words)) = quoted.or_else(|| line.split_once(char::is_whitespace)) else { continue };
        let Some(pattern) = Pattern::from_bytes_without_negation(pattern.as_bytes()) else { continue };
        rules.extend(words.split_whitespace().filter_map(setting).map(|setting| (pattern.clone(), setting)));
    }
    rules
}

fn setting(word: &str) -> Option<Setting> {
    let (key, value) = word.split_once('=').map_or((word, None), |(key, value)| (key, Some(value)));
    let is_set = !key.starts_with(['-', '!']) && value != Some("false");
    match key.trim_start_matches(['-', '!']) {
        "linguist-language" => Some(Setting::Language(value.map(str::to_owned))),
        "linguist-generated" => Some(Setting::Generated(is_set)),
        "linguist-vendored" => Some(Setting::Vendored(is_set)),
        _ => None,
    }
}
