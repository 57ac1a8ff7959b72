//! What `.gitattributes` files say of a path, in the terms of GitHub's Linguist.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{PoisonError, RwLock};

use gix::attrs::search::{MetadataCollection, Outcome};
use gix::attrs::{Search, StateRef};
use gix::glob::pattern::Case;

use crate::{Entry, RepoPath, Root};

pub(crate) const FILE_NAME: &str = ".gitattributes";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Linguist {
    /// `linguist-language`, as written.
    pub language: Option<String>,
    /// `linguist-vendored` or `linguist-generated`.
    pub is_vendored: bool,
}

/// The rules of every `.gitattributes` file in a root.
#[derive(Default)]
pub struct Attributes(RwLock<Rules>);

#[derive(Default)]
struct Rules {
    /// Each file's text, by its folder and that folder's final slash: so an outer one comes first.
    texts: BTreeMap<String, String>,
    /// None if no file speaks of Linguist, which spares most projects all matching.
    search: Option<(Search, MetadataCollection)>,
}

impl Attributes {
    /// The rules that bear on one path, as they are on the disk now.
    pub fn above(root: &Root, path: &str) -> Self {
        let folders = std::iter::once("").chain(path.match_indices('/').map(|(slash, _)| &path[..=slash]));
        let read = |folder: &str| {
            let file = RepoPath::new(&[folder, FILE_NAME].concat()).ok()?;
            Some((folder.to_owned(), root.read(&file).ok()?.text))
        };
        let texts = folders.filter_map(read).collect();
        Self(RwLock::new(Rules { search: compile(&texts), texts }))
    }

    /// Replaces the rules from within `scope` by those among the `files` that a walk of it found.
    pub fn reload(&self, root: &Root, scope: &RepoPath, files: &[Entry]) {
        let mut rules = self.0.write().unwrap_or_else(PoisonError::into_inner);
        let count = rules.texts.len();
        rules.texts.retain(|folder, _| !scope.holds(&[folder, FILE_NAME].concat()));
        let mut has_changed = rules.texts.len() != count;
        for Entry { path, .. } in files.iter().filter(|file| file.path.name() == FILE_NAME) {
            let text = root.read(path).map(|source| source.text).unwrap_or_default();
            rules.texts.insert(path.as_str().trim_end_matches(FILE_NAME).to_owned(), text);
            has_changed = true;
        }
        if has_changed {
            rules.search = compile(&rules.texts);
        }
    }

    /// A later line overrides an earlier one, and a deeper file an outer one.
    pub fn of(&self, path: &str) -> Linguist {
        let rules = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let Some((search, names)) = &rules.search else { return Linguist::default() };
        let mut outcome = Outcome::default();
        outcome.initialize_with_selection(names, ["linguist-language", "linguist-generated", "linguist-vendored"]);
        search.pattern_matching_relative_path(path.into(), Case::Sensitive, Some(false), &mut outcome);
        let mut linguist = Linguist::default();
        for found in outcome.iter_selected() {
            match (found.assignment.name.as_str(), found.assignment.state) {
                ("linguist-language", state) => linguist.language = state.as_bstr().map(ToString::to_string),
                (_, StateRef::Value(value)) => linguist.is_vendored |= value.as_bstr() != "false",
                (_, state) => linguist.is_vendored |= state.is_set(),
            }
        }
        linguist
    }
}

fn compile(texts: &BTreeMap<String, String>) -> Option<(Search, MetadataCollection)> {
    if !texts.values().any(|text| text.contains("linguist-")) {
        return None;
    }
    let (mut search, mut names) = (Search::default(), MetadataCollection::default());
    for (folder, text) in texts {
        let source = Path::new(folder).join(FILE_NAME);
        // Only a path that is not Unicode is refused. As in git, only the top file may define macros.
        let _ = search.add_patterns_buffer(text.as_bytes(), source, Some(Path::new("")), &mut names, folder.is_empty());
    }
    Some((search, names))
}
