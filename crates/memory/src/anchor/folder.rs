//! Anchors to folders, which are known by the files in them.

use rustc_hash::FxHashMap;
use rutter_model::{DefId, DefRef, FileId};
use rutter_repo::RepoPath;
use xxhash_rust::xxh3::xxh3_64;

use super::{Anchor, Code, FOLDER, Location, State, Target, Traits};

const MOST_MEMBERS: usize = 8;
/// In a larger folder a new layout counts as a change, since telling the two apart means reading every file.
const MOST_FILES_READ: usize = 64;

impl Code<'_> {
    pub(super) fn anchor_folder(&self, path: &RepoPath) -> Anchor {
        let mut files = self.files_in(path.as_str());
        files.sort_by_cached_key(|&(inner, file)| (self.view.info(file).size == 0, xxh3_64(inner.as_bytes())));
        let members = files.iter().take(MOST_MEMBERS).map(|&(inner, file)| (inner.to_owned(), self.names_hash(file)));
        let mut anchor = Anchor {
            path: self.checkout.path_from_top(path.as_str()),
            name: path.name().to_owned(),
            kind: FOLDER.into(),
            shape: self.folder_shape(path.as_str()),
            traits: Traits {
                text: self.folder_text(path.as_str()).unwrap_or(0),
                members: members.collect(),
                ..Traits::default()
            },
            ..Anchor::default()
        };
        let twins = self.folders_like(&anchor).into_iter().filter(|(_, twin)| twin != path.as_str());
        anchor.traits.lookalikes = twins.map(|(_, twin)| self.folder_discriminator(&twin)).collect();
        anchor
    }

    pub(super) fn locate_folder(&self, anchor: &Anchor, old_path: &str) -> Location {
        let is_in_place = self.has_folder(old_path);
        let mut moved = if is_in_place { Vec::new() } else { self.folders_like(anchor) };
        moved.retain(|(_, folder)| !anchor.traits.lookalikes.contains(&self.folder_discriminator(folder)));
        let path = match &moved[..] {
            _ if is_in_place => old_path,
            [(best, _), (second, _), ..] if best == second => return anchor.not_found(old_path, State::Unknown),
            [(_, folder), ..] => folder,
            [] => return self.missing(anchor, old_path, None),
        };
        // An anchor with no members says nothing of what its folder held.
        let is_same = anchor.traits.members.is_empty()
            || self.folder_shape(path) == anchor.shape
            || self.folder_text(path) == Some(anchor.traits.text);
        let state = match is_same {
            true => State::Current,
            false if !self.view.is_complete() || self.checkout.is_partly_left_out(path) => State::Unknown,
            false => State::Changed,
        };
        Location {
            was: (path != old_path).then(|| old_path.to_owned()),
            found: RepoPath::new(path).ok().map(Target::Folder),
            ..anchor.not_found(path, state)
        }
    }

    /// The folders that have half of the anchor's members, some of them unchanged. The most alike come first.
    fn folders_like(&self, anchor: &Anchor) -> Vec<((usize, usize), String)> {
        let mut shared = FxHashMap::<&str, (usize, usize)>::default();
        for (inner, gist) in &anchor.traits.members {
            for file in self.view.files_named(inner.rsplit('/').next().unwrap_or(inner)) {
                let folder = self.view.path(file).strip_suffix(inner.as_str()).and_then(|it| it.strip_suffix('/'));
                if let Some(folder) = folder {
                    let (unchanged, named) = shared.entry(folder).or_default();
                    *unchanged += usize::from(self.view.info(file).size > 0 && self.names_hash(file) == *gist);
                    *named += 1;
                }
            }
        }
        shared.retain(|_, &mut (unchanged, named)| unchanged > 0 && named * 2 >= anchor.traits.members.len());
        let mut folders: Vec<_> = shared.into_iter().map(|(folder, counts)| (counts, folder.to_owned())).collect();
        folders.sort_unstable_by(|a, b| b.cmp(a));
        folders
    }

    /// What a file keeps when its folder moves, though its imports or its package change: the names that it defines.
    fn names_hash(&self, file: FileId) -> u32 {
        let facts = self.view.facts(file);
        let defined = facts.defs().iter().filter(|def| def.kind() != rutter_model::Kind::Module);
        let names: Vec<&str> = defined.map(|def| facts.str(def.name)).collect();
        (if names.is_empty() { self.view.info(file).hash } else { xxh3_64(names.join(" ").as_bytes()) }) as u32
    }

    fn folder_discriminator(&self, folder: &str) -> u32 {
        xxh3_64(self.checkout.path_from_top(folder).as_bytes()) as u32
    }

    fn folder_shape(&self, folder: &str) -> u32 {
        let files = self.files_in(folder).into_iter();
        files.map(|(inner, file)| part(inner, self.view.info(file).hash as u32)).fold(0, u32::wrapping_add)
    }

    fn folder_text(&self, folder: &str) -> Option<u32> {
        let files = Some(self.files_in(folder)).filter(|files| files.len() <= MOST_FILES_READ)?;
        let text = |file| self.text_hash(DefRef { file, def: DefId::NONE }).unwrap_or(0);
        Some(files.into_iter().map(|(inner, file)| part(inner, text(file))).fold(0, u32::wrapping_add))
    }

    pub(super) fn has_folder(&self, folder: &str) -> bool {
        self.view.files_with_prefix(&format!("{folder}/")).next().is_some()
    }

    /// Each with its path from the folder.
    fn files_in(&self, folder: &str) -> Vec<(&str, FileId)> {
        let files = self.view.files_with_prefix(&format!("{folder}/"));
        files.map(|file| (&self.view.path(file)[folder.len() + 1..], file)).collect()
    }
}

/// One file's share of its folder's hash.
fn part(inner_path: &str, hash: u32) -> u32 {
    xxhash_rust::xxh3::xxh3_64_with_seed(inner_path.as_bytes(), hash.into()) as u32
}
