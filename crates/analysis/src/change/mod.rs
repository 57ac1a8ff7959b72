//! What differs between two views of one project, and what that breaks.

mod arguments;
mod calls;
mod contract;
mod edges;
mod flagged;
mod gone;
mod holders;
mod implementers;
mod judge;
mod keys;
mod lost;
mod makings;
mod matching;
mod mentions;
mod records;
mod risk;
mod sites;
mod structural;
mod types;
mod uses;
mod values;
mod variants;

use std::cell::{LazyCell, RefCell};
use std::rc::Rc;

pub use arguments::{Arguments, Mismatch};
pub use edges::EdgeChange;
pub use flagged::{Certainty, Flagged};
pub use risk::{Assessor, Count, Evidence, Risk};
use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{FileKind, View};
use rutter_model::{DefFlags, DefId, DefRef, FileId, Kind};

/// A file's id in each view. They differ only for a file that was renamed.
#[derive(Clone, Copy, Debug)]
pub struct FilePair {
    pub old: Option<FileId>,
    pub new: Option<FileId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Added,
    Removed,
    Renamed,
    /// To another file or owner.
    Moved,
    Signature,
    Body,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SymbolChange {
    pub kind: ChangeKind,
    /// In the view before.
    pub old: Option<DefRef>,
    /// In the view after.
    pub new: Option<DefRef>,
}

/// Two views that differ in some files. `before` is made from `after`, so any other file has one id in both.
pub struct Comparison<'a> {
    before: &'a View,
    after: &'a View,
    /// The changed files, and then the others to which frameworks now add something else.
    files: Vec<FilePair>,
    /// The files whose text is the same, and whose facts or edges may not be.
    affected: Vec<FileId>,
    old_file: FxHashMap<FileId, Option<FileId>>,
    new_file: FxHashMap<FileId, Option<FileId>>,
    /// The changed files, in the view after.
    touched: FxHashSet<FileId>,
    forward: FxHashMap<DefRef, DefRef>,
    backward: FxHashMap<DefRef, DefRef>,
    /// The sites of a changed file, by how they are written.
    spellings: Memo<FileId, sites::Spellings<'a>>,
    /// The types that lack an abstract method, by their names.
    lacking: Memo<DefRef, FxHashMap<&'a str, Vec<DefRef>>>,
}

/// What many changes would each work out again.
type Memo<K, V> = RefCell<FxHashMap<K, Rc<V>>>;

impl<'a> Comparison<'a> {
    pub fn new(before: &'a View, after: &'a View, files: &[FilePair]) -> Self {
        let touched: FxHashSet<FileId> = files.iter().filter_map(|pair| pair.new).collect();
        let mut affected = after.differences(before);
        affected.retain(|&file| !touched.contains(&file) && before.info(file).hash == after.info(file).hash);
        let derived = affected.iter().filter(|&&file| before.content(file).derived != after.content(file).derived);
        let derived = derived.map(|&file| FilePair { old: Some(file), new: Some(file) });
        let files: Vec<FilePair> = files.iter().copied().chain(derived).collect();
        let forward = matching::pair_up(before, after, &files);
        let backward = forward.iter().map(|(&old, &new)| (new, old)).collect();
        let new_file = files.iter().filter_map(|pair| Some((pair.old?, pair.new))).collect();
        let old_file = files.iter().filter_map(|pair| Some((pair.new?, pair.old))).collect();
        let (spellings, lacking) = Default::default();
        Self { before, after, files, affected, old_file, new_file, touched, forward, backward, spellings, lacking }
    }

    /// What a symbol of the view before has become.
    fn successor(&self, old: DefRef) -> Option<DefRef> {
        match self.new_file.get(&old.file) {
            None => Some(old),
            Some(&file) if old.def == DefId::NONE => Some(DefRef { file: file?, ..old }),
            Some(_) => self.forward.get(&old).copied(),
        }
    }

    fn predecessor(&self, new: DefRef) -> Option<DefRef> {
        if self.old_file.contains_key(&new.file) { self.backward.get(&new).copied() } else { Some(new) }
    }

    /// What a symbol or a file has become, if it has kept its name and its place.
    fn unmoved(&self, old: DefRef) -> Option<DefRef> {
        self.successor(old).filter(|&new| match old.def.get() {
            Some(_) => !matches!(self.difference(old, new), Some(ChangeKind::Renamed | ChangeKind::Moved)),
            None => self.before.path(old.file) == self.after.path(new.file),
        })
    }

    fn old_file(&self, new: FileId) -> Option<FileId> {
        self.old_file.get(&new).copied().unwrap_or(Some(new))
    }

    fn is_text_kept(&self, old: FileId) -> bool {
        self.new_file.get(&old).is_none_or(|&new| new == Some(old) && !self.touched.contains(&old))
    }

    /// False where the stored facts show that two symbols promise the same, so that their files need not be read.
    fn may_differ_in_contract(&self, old: DefRef, new: DefRef) -> bool {
        let (was, is) = (self.before.def(old), self.after.def(new));
        let signature = self.after.facts(new.file).str(is.signature);
        // A variant's stops before its fields.
        let is_cut = signature.ends_with('…') || is.kind() == Kind::Variant;
        self.has_new_modifiers(old, new)
            || was.shape != is.shape && (is_cut || signature != self.before.facts(old.file).str(was.signature))
    }

    fn has_new_modifiers(&self, old: DefRef, new: DefRef) -> bool {
        let promises = |view: &View, it: DefRef| {
            let def = view.def(it);
            (
                def.flags & contract::PROMISES,
                def.kind().is_callable(),
                contract::access(view, it),
                contract::derived_traits(view, it).join(" "),
            )
        };
        promises(self.before, old) != promises(self.after, new)
    }

    /// Every changed symbol, in the order of the files. What only follows from its owner's change is left out,
    /// and so is an owner that changed only in its members.
    pub fn symbols(&self) -> Vec<SymbolChange> {
        let mut all = Vec::new();
        for pair in &self.files {
            let first = all.len();
            for new in matching::definitions(self.after, pair.new) {
                let change = match self.backward.get(&new) {
                    Some(&old) => {
                        self.difference(old, new).map(|kind| SymbolChange { kind, old: Some(old), new: Some(new) })
                    }
                    None if owner(new, self.after).is_some_and(|owner| !self.backward.contains_key(&owner)) => None,
                    None => Some(SymbolChange { kind: ChangeKind::Added, old: None, new: Some(new) }),
                };
                all.extend(change);
            }
            let is_gone = |old: &DefRef| !self.forward.contains_key(old);
            let removed = matching::definitions(self.before, pair.old).filter(is_gone);
            let removed = removed.filter(|&old| !owner(old, self.before).is_some_and(|owner| is_gone(&owner)));
            all.extend(removed.map(|old| SymbolChange { kind: ChangeKind::Removed, old: Some(old), new: None }));
            let dropped = pair.old.into_iter().flat_map(|file| self.dropped(file));
            all.extend(dropped.map(|old| SymbolChange { kind: ChangeKind::Removed, old: Some(old), new: None }));

            let owners: FxHashSet<DefRef> = all[first..].iter().flat_map(|change| self.owners(change)).collect();
            let set_in_methods = LazyCell::new(|| fields_set_in_methods(self.after, pair.new));
            let is_explained = |change: &SymbolChange| {
                let is_container = |new: DefRef| !self.after.def(new).kind().is_callable() && owners.contains(&new);
                let is_local = |new: DefRef| {
                    self.after.def(new).flags.contains(DefFlags::LOCAL) && owner(new, self.after).is_some()
                };
                match (change.kind, change.new) {
                    (ChangeKind::Body, Some(new)) => {
                        is_container(new) || is_local(new) || set_in_methods.contains(&new)
                    }
                    (ChangeKind::Added, Some(new)) => is_local(new),
                    _ => false,
                }
            };
            let own: Vec<_> = all.drain(first..).filter(|change| !is_explained(change)).collect();
            all.extend(own);
        }
        all
    }

    /// The tables and columns that a file's text still creates, and that a later migration now drops.
    fn dropped(&self, old: FileId) -> impl Iterator<Item = DefRef> {
        let is_dropped = |(symbol, global): &(DefRef, &str)| {
            self.forward.contains_key(symbol) && self.after.providers(rutter_model::Key::global(global)).is_empty()
        };
        crate::stored::stored_in(self.before.facts(old), old).filter(is_dropped).map(|(symbol, _)| symbol)
    }

    /// The definitions around a changed one, in the view after.
    fn owners(&self, change: &SymbolChange) -> impl Iterator<Item = DefRef> {
        let nearest = match (change.new, change.old) {
            (Some(new), _) => owner(new, self.after),
            (_, old) => old.and_then(|old| self.successor(owner(old, self.before)?)),
        };
        std::iter::successors(nearest, |&inner| owner(inner, self.after))
    }

    fn difference(&self, old: DefRef, new: DefRef) -> Option<ChangeKind> {
        let (was, is) = (self.before.def(old), self.after.def(new));
        let place = owner(old, self.before).unwrap_or(DefRef { def: DefId::NONE, ..old });
        if self.before.name(old) != self.after.name(new) {
            Some(ChangeKind::Renamed)
        } else if self.successor(place) != Some(owner(new, self.after).unwrap_or(DefRef { def: DefId::NONE, ..new })) {
            Some(ChangeKind::Moved)
        } else if self.has_new_modifiers(old, new) {
            Some(ChangeKind::Signature)
        } else if was.shape == is.shape {
            (!decorators(self.before, old).eq(decorators(self.after, new))).then_some(ChangeKind::Body)
        } else {
            Some(if self.has_new_signature(old, new) { ChangeKind::Signature } else { ChangeKind::Body })
        }
    }

    fn has_new_signature(&self, old: DefRef, new: DefRef) -> bool {
        let is_data = matches!(self.after.def(new).kind(), Kind::Variable | Kind::Constant | Kind::Field);
        // A variable's signature holds its value.
        let declared = |view: &View, it: DefRef| {
            let mut signature = matching::plain_signature(view, it);
            let value = if view.kind(it.file) == FileKind::Source { signature.find(['=', '…']) } else { Some(0) };
            signature.truncate(value.filter(|_| is_data).unwrap_or(signature.len()));
            signature
        };
        arguments::parameters(self.before, old) != arguments::parameters(self.after, new)
            || declared(self.before, old) != declared(self.after, new)
    }
}

fn owner(symbol: DefRef, view: &View) -> Option<DefRef> {
    Some(DefRef { def: view.def(symbol).parent.get()?, ..symbol })
}

/// The fields that are defined by an assignment in a method, which is then what changed.
fn fields_set_in_methods(view: &View, file: Option<FileId>) -> FxHashSet<DefRef> {
    let mut all: Vec<DefRef> = matching::definitions(view, file).collect();
    all.sort_by_key(|&symbol| (view.def(symbol).start, view.def(symbol).kind().is_callable()));
    let (mut fields, mut method_end) = (FxHashSet::default(), 0);
    for symbol in all {
        let def = view.def(symbol);
        if def.kind().is_callable() {
            method_end = method_end.max(def.end);
        } else if def.kind() == Kind::Field && def.end <= method_end {
            fields.insert(symbol);
        }
    }
    fields
}

/// The names used above a definition's own name, which its shape may not cover.
fn decorators(view: &View, symbol: DefRef) -> impl Iterator<Item = &str> {
    let (facts, def) = (view.facts(symbol.file), view.def(symbol));
    let from = facts.refs().partition_point(|reference| reference.line < def.start_line);
    let above = facts.refs().slice(from..).iter().take_while(move |reference| reference.line < def.line);
    let has_decorator = def.flags.contains(DefFlags::DECORATED);
    above.filter(move |_| has_decorator).map(move |reference| facts.str(reference.name))
}
