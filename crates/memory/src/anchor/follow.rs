//! Finding an anchor's code again, through edits, renames and moves.

use std::cell::LazyCell;

use rutter_graph::FileKind;
use rutter_model::{DefFlags, DefId, DefRef, FileId};
use rutter_repo::RepoPath;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::traits::{are_compatible_kinds, overlap, retained_share};
use super::{Anchor, Code, FILE, FOLDER, Location, State, Target};

const MOST_LOOKALIKES: usize = 24;
/// The share of their words from which two bodies are versions of one.
const REWORKED: f32 = 0.6;
/// The same, for code that is new since the anchor was made, wherever it is.
const REWRITTEN: f32 = 0.5;
/// Clues that lead to more files than this lead nowhere.
const MOST_CLUED_FILES: usize = 30;

/// How something resembles an anchor, from the strongest evidence to the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum MatchKind {
    /// The same qualified name and body.
    Moved,
    /// The same name and body, under another owner.
    Reowned,
    /// The same body, in the same file.
    Renamed,
    /// The same body, which is more than a line or two of boilerplate.
    RenamedAndMoved,
    /// The same qualified name.
    MovedAndEdited,
    /// Mostly the same words, and the same name or file.
    Reworked,
    /// Half of its words, between the same neighbours.
    Replaced,
    /// Half the same words.
    Rewritten,
}

impl Code<'_> {
    pub fn locate(&self, anchor: &Anchor) -> Location {
        let anchor = &*self.restamped(anchor);
        let Some(path) = self.checkout.path_from_root(anchor) else { return anchor.unchecked() };
        let file = self.view.file(path);
        // Whatever resembles it here, the code itself may be unchanged where it cannot be seen.
        if file.is_none() && !self.has_folder(path) && self.checkout.is_partly_left_out(path) {
            return anchor.not_found(path, State::Unknown);
        }
        if anchor.kind == FOLDER {
            return self.locate_folder(anchor, path);
        }
        if file.is_some_and(|file| self.view.kind(file) == FileKind::Skipped) {
            return anchor.not_found(path, State::Unknown);
        }
        let in_place = file.and_then(|file| self.in_place(anchor, file));
        // A prototype or a re-export may stay behind when the code itself moves.
        let is_whole =
            |&symbol: &DefRef| are_compatible_kinds(&anchor.kind, self.kind(symbol)) && !self.is_declaration(symbol);
        if let Some(symbol) = in_place.filter(|symbol| is_whole(symbol) || self.shape(*symbol) == anchor.shape) {
            return self.seen(anchor, path, symbol);
        }
        match (&self.successors(anchor, file)[..], in_place) {
            (&[symbol], _) | (_, Some(symbol)) => self.seen(anchor, path, symbol),
            ([], _) => self.missing(anchor, path, file),
            _ => anchor.not_found(path, State::Unknown),
        }
    }

    /// For code of which there is no trace.
    pub(super) fn missing(&self, anchor: &Anchor, path: &str, file: Option<FileId>) -> Location {
        let state = match self.is_surely_absent(path, file) {
            true if self.checkout.is_unmerged(anchor) => State::Unmerged,
            true => State::Gone,
            false => State::Unknown,
        };
        anchor.not_found(path, state)
    }

    fn is_surely_absent(&self, path: &str, file: Option<FileId>) -> bool {
        self.view.is_complete()
            && match file {
                Some(file) => self.view.facts(file).gaps().is_empty(),
                // A file may be there and newly ignored.
                None => {
                    RepoPath::new(path).is_ok_and(|path| self.root.is_folder(&path) || self.root.stamp(&path).is_none())
                }
            }
    }

    fn seen(&self, anchor: &Anchor, old_path: &str, symbol: DefRef) -> Location {
        let is_same = self.shape(symbol) == anchor.shape || self.text_hash(symbol) == Some(anchor.traits.text);
        let (file, name) = (self.view.path(symbol.file), self.qualified(symbol));
        let was = || if anchor.kind == FILE { old_path.to_owned() } else { format!("{old_path}#{}", anchor.symbol) };
        Location {
            state: if is_same { State::Current } else { State::Changed },
            was: (file != old_path || name != anchor.symbol).then(was),
            file: file.to_owned(),
            name: symbol.def.get().map(|_| self.name(symbol).to_owned()),
            qualified_name: symbol.def.get().map(|_| name),
            line: symbol.def.get().map(|_| self.view.def(symbol).line),
            branch: None,
            found: Some(Target::Code(symbol)),
        }
    }

    /// What has the anchor's path and name. Of overloads, the one most like it that is not one of its old neighbours.
    fn in_place(&self, anchor: &Anchor, file: FileId) -> Option<DefRef> {
        if anchor.symbol.is_empty() {
            return (anchor.kind == FILE).then_some(DefRef { file, def: DefId::NONE });
        }
        let namesakes = self.symbols_of(file).filter(|&symbol| self.name(symbol) == anchor.name);
        let mut overloads: Vec<_> = namesakes.filter(|&symbol| self.qualified(symbol) == anchor.symbol).collect();
        if let Some(&same) = overloads.iter().find(|&&symbol| self.shape(symbol) == anchor.shape) {
            return Some(same);
        }
        overloads.retain(|&symbol| !anchor.traits.lookalikes.contains(&self.discriminator(anchor, symbol)));
        let score =
            |symbol| overlap(&anchor.traits.words, &self.words(symbol)) - f32::from(self.is_declaration(symbol));
        overloads.into_iter().max_by(|&a, &b| score(a).total_cmp(&score(b)))
    }

    /// The newcomers that resemble the anchor most. Several mean that it cannot be told which it has become.
    fn successors(&self, anchor: &Anchor, old_file: Option<FileId>) -> Vec<DefRef> {
        let newcomers = |candidates| {
            let mut found = self.resembling(anchor, old_file, candidates);
            found.retain(|&(match_kind, symbol)| {
                anchor.traits.crowded_from.is_none_or(|crowded| match_kind < crowded)
                    && !anchor.traits.lookalikes.contains(&self.discriminator(anchor, symbol))
            });
            found
        };
        let mut found = newcomers(self.nearby(anchor, old_file));
        if found.first().is_none_or(|&(match_kind, _)| match_kind > MatchKind::RenamedAndMoved) {
            found.extend(newcomers(self.distant_candidates(anchor)));
        }
        // When a folder moves, its twins move too, and each keeps the end of its path.
        let shared_end = |symbol: DefRef| {
            let parts = self.view.path(symbol.file).rsplit('/').zip(anchor.path.rsplit('/'));
            parts.take_while(|(new, old)| new == old).count()
        };
        let rank = |&(match_kind, symbol): &(MatchKind, DefRef)| {
            (match_kind, self.is_declaration(symbol), std::cmp::Reverse(shared_end(symbol)))
        };
        let best = found.iter().map(rank).min();
        let mut best: Vec<_> =
            found.iter().filter(|each| Some(rank(each)) == best).map(|&(_, symbol)| symbol).collect();
        best.sort_unstable();
        best.dedup();
        best
    }

    pub(super) fn list_lookalikes(&self, anchor: &mut Anchor, own: DefRef) {
        if own.def != DefId::NONE && self.files_with_clues(anchor).len() > MOST_CLUED_FILES {
            anchor.traits.clues.clear();
        }
        let candidates = [self.nearby(anchor, Some(own.file)), self.distant_candidates(anchor)].concat();
        let mut others = self.resembling(anchor, Some(own.file), candidates);
        others.retain(|&(_, symbol)| symbol != own);
        if others.len() > MOST_LOOKALIKES {
            (anchor.traits.clues, anchor.traits.between) = (Vec::new(), None);
            others.retain(|&(match_kind, _)| match_kind <= MatchKind::Reworked);
        }
        anchor.traits.crowded_from = others.get(MOST_LOOKALIKES).map(|&(match_kind, _)| match_kind);
        // Overloads are listed even in a crowd, since they share the anchor's very place.
        others.retain(|&(match_kind, symbol)| {
            anchor.traits.crowded_from.is_none_or(|crowded| match_kind < crowded) || self.is_at(anchor, symbol)
        });
        let mut discriminators: Vec<_> =
            others.into_iter().map(|(_, symbol)| self.discriminator(anchor, symbol)).collect();
        discriminators.sort_unstable();
        discriminators.dedup();
        anchor.traits.lookalikes = discriminators;
    }

    /// The least that tells a lookalike from the anchor's own code, so that it is still known after a move or an edit.
    fn discriminator(&self, anchor: &Anchor, symbol: DefRef) -> u32 {
        let discriminator = if self.is_at(anchor, symbol) {
            self.view.facts(symbol.file).str(self.view.def(symbol).signature).to_owned()
        } else if self.qualified(symbol) == anchor.symbol {
            self.checkout.path_from_top(self.view.path(symbol.file))
        } else {
            self.qualified(symbol)
        };
        xxh3_64(discriminator.as_bytes()) as u32
    }

    pub(super) fn is_at(&self, anchor: &Anchor, symbol: DefRef) -> bool {
        symbol.def != DefId::NONE
            && self.checkout.path_from_top(self.view.path(symbol.file)) == anchor.path
            && self.qualified(symbol) == anchor.symbol
    }

    /// The candidates that are quick to list: namesakes, and the rest of the old file.
    pub(super) fn nearby(&self, anchor: &Anchor, old_file: Option<FileId>) -> Vec<DefRef> {
        if anchor.symbol.is_empty() {
            return Vec::new();
        }
        let neighbours = old_file.into_iter().flat_map(|file| self.symbols_of(file));
        neighbours.chain(self.view.definitions(&anchor.name)).collect()
    }

    /// The candidates that may be anywhere in the project.
    fn distant_candidates(&self, anchor: &Anchor) -> Vec<DefRef> {
        if anchor.kind == FILE {
            let whole = |file| DefRef { file, def: DefId::NONE };
            let resembles = |file| self.match_kind(anchor, whole(file), false).is_some();
            self.lookalikes.files_like(self.view, anchor, resembles).into_iter().map(whole).collect()
        } else {
            let mut files = self.files_with_clues(anchor);
            files.truncate(if files.len() > MOST_CLUED_FILES { 0 } else { files.len() });
            let shaped = is_distinctive(anchor).then(|| self.lookalikes.symbols_shaped(self.view, anchor.shape));
            files.into_iter().flat_map(|file| self.symbols_of(file)).chain(shaped.into_iter().flatten()).collect()
        }
    }

    /// The files that hold half of the anchor's clues.
    fn files_with_clues(&self, anchor: &Anchor) -> Vec<FileId> {
        let clues = &anchor.traits.clues;
        let mut files: Vec<_> =
            clues.iter().flat_map(|clue| rutter_search::files_with_any(self.view, &[clue])).collect();
        files.sort_unstable();
        files.chunk_by(|a, b| a == b).filter(|same| same.len() * 2 >= clues.len()).map(|same| same[0]).collect()
    }

    fn resembling(
        &self,
        anchor: &Anchor,
        old_file: Option<FileId>,
        candidates: Vec<DefRef>,
    ) -> Vec<(MatchKind, DefRef)> {
        let judge = |symbol: DefRef| Some((self.match_kind(anchor, symbol, Some(symbol.file) == old_file)?, symbol));
        let mut found: Vec<_> = candidates.into_iter().filter_map(judge).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    pub(super) fn match_kind(&self, anchor: &Anchor, symbol: DefRef, is_same_file: bool) -> Option<MatchKind> {
        if !are_compatible_kinds(&anchor.kind, self.kind(symbol)) {
            return None;
        }
        let is_file = symbol.def == DefId::NONE;
        let same_name = self.name(symbol) == anchor.name;
        let same_qualified = same_name && self.qualified(symbol) == anchor.symbol;
        let (old, new) = (&anchor.traits.words, LazyCell::new(|| self.words(symbol)));
        let is_reworked = || overlap(old, &new) >= REWORKED;
        let is_in_its_place = || anchor.traits.between.is_some_and(|around| self.between(symbol) == Some(around));
        let is_grown_file = || is_file && retained_share(old, &new) == 1.0 && new.len() <= 2 * old.len();
        let same_extension = || self.name(symbol).rsplit('.').next() == anchor.name.rsplit('.').next();
        Some(match self.shape(symbol) == anchor.shape {
            true if same_qualified => MatchKind::Moved,
            true if same_name => MatchKind::Reowned,
            true if is_same_file => MatchKind::Renamed,
            true if is_distinctive(anchor) || (is_file && self.view.info(symbol.file).size > 0) => {
                MatchKind::RenamedAndMoved
            }
            _ if same_qualified => MatchKind::MovedAndEdited,
            _ if (same_name || is_same_file || (is_file && same_extension())) && is_reworked() => MatchKind::Reworked,
            _ if is_same_file && retained_share(old, &new) >= REWRITTEN && is_in_its_place() => MatchKind::Replaced,
            // Without clues, what was this much like it from the start has not been listed.
            _ if anchor.traits.clues.is_empty() || is_file && !same_extension() => return None,
            _ if overlap(old, &new) >= REWRITTEN || is_grown_file() => MatchKind::Rewritten,
            _ => return None,
        })
    }

    fn symbols_of(&self, file: FileId) -> impl Iterator<Item = DefRef> {
        self.view.facts(file).def_ids().map(move |def| DefRef { file, def })
    }

    pub(super) fn is_declaration(&self, symbol: DefRef) -> bool {
        symbol.def != DefId::NONE && self.view.def(symbol).flags.contains(DefFlags::DECLARATION)
    }
}

/// Whether its body alone identifies it, which that of `x = 0` or `def f(self): pass` does not.
pub(super) fn is_distinctive(anchor: &Anchor) -> bool {
    anchor.traits.words.len() >= 2
}
