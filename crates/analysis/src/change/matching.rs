//! Which definition of the changed files became which.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, FileId};

use super::{FilePair, owner};

pub(super) fn definitions(view: &View, file: Option<FileId>) -> impl Iterator<Item = DefRef> {
    file.into_iter().flat_map(|file| view.facts(file).def_ids().map(move |def| DefRef { file, def }))
}

/// A signature without what a formatter may change.
pub(super) fn plain_signature(view: &View, symbol: DefRef) -> String {
    let signature = view.facts(symbol.file).str(view.def(symbol).signature);
    let plain = signature.chars().filter(|c| !c.is_whitespace() && !matches!(c, ',' | '"' | '\'' | '(' | ')'));
    // A long one is cut at a place that depends on its layout.
    plain.take(150).collect()
}

pub(super) fn pair_up(before: &View, after: &View, files: &[FilePair]) -> FxHashMap<DefRef, DefRef> {
    let qualified = |view: &View, symbol: DefRef| {
        let def = view.def(symbol);
        (
            view.facts(symbol.file).qualified_name(symbol.def),
            def.kind().is_type(),
            def.flags.contains(DefFlags::DECLARATION),
        )
    };
    let mut all = Matcher { before, after, old: Vec::new(), new: Vec::new(), pairs: FxHashMap::default() };
    for pair in files {
        let (old, new) = (definitions(before, pair.old).collect(), definitions(after, pair.new).collect());
        let mut file = Matcher { old, new, pairs: FxHashMap::default(), ..all };
        // Overloads are told apart by their text, then by their signatures, then by their order.
        file.join(Duplicates::InOrder, |view, it| (qualified(view, it), view.def(it).shape));
        file.join(Duplicates::InOrder, |view, it| (qualified(view, it), plain_signature(view, it)));
        file.join(Duplicates::InOrder, qualified);
        all.old.extend(file.old);
        all.new.extend(file.new);
        all.pairs.extend(file.pairs);
    }
    all.join(Duplicates::Never, |view, it| (qualified(view, it), view.def(it).shape));
    all.join(Duplicates::Never, qualified);
    // A shape is blind to the name, but one line says too little to prove a rename across files.
    let shape = |view: &View, it: DefRef| {
        let def = view.def(it);
        (def.shape, def.kind(), (def.end_line == def.line).then(|| view.path(it.file).to_owned()))
    };
    all.join(Duplicates::Never, |view, it| (shape(view, it), view.name(it).to_owned()));
    all.join(Duplicates::Never, shape);
    all.join_members();
    all.pairs
}

#[derive(Clone, Copy, PartialEq)]
enum Duplicates {
    InOrder,
    /// A key that several have proves nothing.
    Never,
}

/// `old` and `new` hold what is still unpaired.
struct Matcher<'a> {
    before: &'a View,
    after: &'a View,
    old: Vec<DefRef>,
    new: Vec<DefRef>,
    pairs: FxHashMap<DefRef, DefRef>,
}

impl Matcher<'_> {
    fn join<K: Hash + Eq>(&mut self, duplicates: Duplicates, key: impl Fn(&View, DefRef) -> K) {
        let old = self.old.iter().map(|&it| key(self.before, it)).collect();
        let new = self.new.iter().map(|&it| key(self.after, it)).collect();
        self.join_keys(duplicates, old, new);
    }

    /// The members of a renamed type keep their names.
    fn join_members(&mut self) {
        let paired_owner = |old: DefRef| Some(*self.pairs.get(&owner(old, self.before)?)?);
        let key = |owner: Option<DefRef>, name, alone: bool| (owner, name, owner.is_none() && alone);
        let old = self.old.iter().map(|&it| key(paired_owner(it), self.before.name(it), true)).collect();
        let new = self.new.iter().map(|&it| key(owner(it, self.after), self.after.name(it), false)).collect();
        self.join_keys(Duplicates::InOrder, old, new);
    }

    fn join_keys<K: Hash + Eq>(&mut self, duplicates: Duplicates, old: Vec<K>, new: Vec<K>) {
        let mut groups: FxHashMap<K, (Vec<DefRef>, Vec<DefRef>)> = FxHashMap::default();
        old.into_iter().zip(&self.old).for_each(|(key, &it)| groups.entry(key).or_default().0.push(it));
        new.into_iter().zip(&self.new).for_each(|(key, &it)| groups.entry(key).or_default().1.push(it));
        let mut taken = FxHashSet::default();
        for (old, new) in groups.into_values() {
            if duplicates == Duplicates::InOrder || (old.len(), new.len()) == (1, 1) {
                taken.extend(new.iter().take(old.len()).copied());
                self.pairs.extend(old.into_iter().zip(new));
            }
        }
        self.old.retain(|it| !self.pairs.contains_key(it));
        self.new.retain(|it| !taken.contains(it));
    }
}
