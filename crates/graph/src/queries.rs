//! Lookups across files. Every answer is ordered by path and then by position, whatever was edited,
//! except from the `each_` lookups, which cost only as much as is taken of them.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use rutter_model::{DefFlags, DefId, DefRef, FileId, Key, Lookup, Name, Outcome, RefId, Relation};

use crate::inverse::{Inverse, Item, def_key, folded_key, key_def, name_key};
use crate::{View, bytes};

/// A reference anywhere in a project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site {
    pub file: FileId,
    pub reference: RefId,
}

impl From<Item> for Site {
    fn from(item: Item) -> Self {
        Self { file: item.file, reference: RefId(item.index) }
    }
}

fn keys_in(file: FileId) -> RangeInclusive<u64> {
    def_key(DefRef { file, def: DefId(0) })..=def_key(DefRef { file, def: DefId::NONE })
}

impl View {
    /// The definitions with exactly this name.
    pub fn definitions(&self, name: &str) -> Vec<DefRef> {
        let mut found = self.definitions_in_any_case(name);
        found.retain(|&symbol| self.name(symbol) == name);
        found
    }

    pub fn definitions_in_any_case(&self, name: &str) -> Vec<DefRef> {
        let keys = folded_key(name)..=folded_key(name);
        let items = self.gather::<Item>(Inverse::Definitions, Some(keys.clone()), keys, |item| item.file);
        let mut found: Vec<_> = items.map(|item| DefRef { file: item.file, def: DefId(item.index) }).collect();
        found.sort_by(|&a, &b| self.symbol_order(a, b));
        found
    }

    /// A definition's own name; for a whole file, its path.
    pub fn name(&self, symbol: DefRef) -> &str {
        let facts = self.facts(symbol.file);
        symbol.def.get().map_or_else(|| self.path(symbol.file), |def| facts.str(facts.def(def).name))
    }

    /// The references proven to mean `target`. With `DefId::NONE`, the imports of the file itself.
    pub fn references(&self, target: DefRef) -> Vec<Site> {
        self.in_order(self.each_reference(target))
    }

    pub fn each_reference(&self, target: DefRef) -> impl Iterator<Item = Site> {
        self.items_by_def(Inverse::References, target).map(Site::from)
    }

    /// The length of [`View::references`], without listing them.
    pub fn reference_count(&self, target: DefRef) -> usize {
        self.each_reference(target).count()
    }

    /// How many proven references led into a file as of the snapshot: a cheap measure of how central it is.
    pub fn popularity(&self, file: FileId) -> usize {
        self.base.table::<Item>(Inverse::References).count(keys_in(file))
    }

    /// The proven references to a file or to anything in it, its own included, each with its target.
    pub fn references_into(&self, file: FileId) -> Vec<(Site, DefRef)> {
        let (inverse, keys) = (Inverse::References, keys_in(file));
        let mut found = Vec::new();
        for (key, items) in self.base.table::<Item>(inverse).range(keys.clone()) {
            let Some(target) = self.overlay.renumbered.forward(key_def(key)) else { continue };
            let live = items.iter().filter(|item| !self.overlay.replaces(item.file, inverse.source()));
            found.extend(live.map(|&item| (Site::from(item), target)));
        }
        for (key, items) in self.overlay_table::<Item>(inverse).range(keys) {
            found.extend(items.iter().map(|&item| (Site::from(item), key_def(key))));
        }
        found.sort_unstable_by(|a, b| self.path_order(a.0.file, b.0.file).then(a.cmp(b)));
        found
    }

    /// The references that may mean `target`: the inverse of [`View::candidates`].
    pub fn possible_references(&self, target: DefRef) -> Vec<Site> {
        self.in_order(self.each_possible_reference(target))
    }

    /// Those that were narrowed down to a few come before those that only have its name.
    pub fn each_possible_reference(&self, target: DefRef) -> impl Iterator<Item = Site> {
        let is_named = target.def != DefId::NONE && !self.def(target).flags.contains(DefFlags::LOCAL);
        let by_name = is_named.then_some(target).into_iter().flat_map(|target| {
            let family = Name::new(self.facts(target.file).family()).hash;
            self.each_unresolved(self.name(target), family..=family)
        });
        self.items_by_def(Inverse::Choices, target).map(Site::from).chain(by_name)
    }

    /// What a reference may mean. Empty when it is resolved or external.
    pub fn candidates(&self, site: Site) -> Vec<DefRef> {
        match self.outcome(site) {
            Outcome::Resolved(..) | Outcome::External => Vec::new(),
            Outcome::OneOf(mut targets) => {
                targets.sort_by(|&a, &b| self.symbol_order(a, b));
                targets.into()
            }
            Outcome::Unknown => {
                let facts = self.facts(site.file);
                let mut namesakes = self.definitions(facts.str(facts.reference(site.reference).name));
                namesakes.retain(|&symbol| {
                    !self.def(symbol).flags.contains(DefFlags::LOCAL)
                        && self.facts(symbol.file).family() == facts.family()
                });
                namesakes
            }
        }
    }

    /// The references by this name, in any language, of which nothing is proven. It need not be defined anywhere.
    pub fn unresolved(&self, name: &str) -> Vec<Site> {
        self.in_order(self.each_unresolved(name, 0..=u32::MAX))
    }

    fn each_unresolved(&self, name: &str, families: RangeInclusive<u32>) -> impl Iterator<Item = Site> {
        let keys = name_key(Name::new(name), *families.start())..=name_key(Name::new(name), *families.end());
        let sites = self.gather::<Item>(Inverse::Unresolved, Some(keys.clone()), keys, |item| item.file);
        sites.map(Site::from).filter(move |&site| self.facts(site.file).str(self.reference(site).name) == name)
    }

    /// What `symbol` inherits, implements, overrides or declares.
    pub fn relations_from(&self, symbol: DefRef) -> Vec<Relation> {
        self.related(Inverse::RelationsFrom, symbol)
    }

    /// What inherits, implements, overrides or declares `symbol`.
    pub fn relations_to(&self, symbol: DefRef) -> Vec<Relation> {
        self.related(Inverse::RelationsTo, symbol)
    }

    /// The prototypes that declare `symbol`.
    pub fn prototypes(&self, symbol: DefRef) -> Vec<DefRef> {
        self.related(Inverse::Prototypes, symbol).into_iter().map(|relation| relation.from).collect()
    }

    /// The files that publish `key`.
    pub fn providers(&self, key: Key) -> Vec<FileId> {
        let keys = key.0..=key.0;
        let mut files: Vec<_> = self.gather::<FileId>(Inverse::Providers, Some(keys.clone()), keys, |&it| it).collect();
        files.sort_unstable_by(|&a, &b| self.path_order(a, b));
        files
    }

    /// The files whose resolution asked any of these questions, in the order of their ids.
    pub fn dependents(&self, questions: &[Lookup]) -> Vec<FileId> {
        let table = self.base.table::<FileId>(Inverse::Dependents);
        let stored = questions.iter().flat_map(|question| table.get(question.0.into()));
        let part = Inverse::Dependents.source();
        let mut files: Vec<FileId> = stored.copied().filter(|&file| !self.overlay.replaces(file, part)).collect();
        // Each overlay is asked this only once, so a table for it would not pay.
        files.extend(self.overlay.replacing(part).into_iter().filter(|&file| {
            let asked = self.links(file).lookups;
            questions.iter().any(|question| asked.binary_search(question).is_ok())
        }));
        files.sort_unstable();
        files.dedup();
        files
    }

    fn symbol_order(&self, a: DefRef, b: DefRef) -> Ordering {
        self.path_order(a.file, b.file).then(a.def.cmp(&b.def))
    }

    fn related(&self, inverse: Inverse, symbol: DefRef) -> Vec<Relation> {
        let items = self.items_by_def(inverse, symbol);
        let mut found: Vec<_> = items.filter_map(|item| self.links(item.file).relation(item.index)).collect();
        let order = |a, b| self.symbol_order(a, b);
        found.sort_by(|a, b| order(a.from, b.from).then_with(|| order(a.to, b.to)).then(a.kind.cmp(&b.kind)));
        // Two files may state the same relation.
        found.dedup();
        found
    }

    fn in_order(&self, sites: impl Iterator<Item = Site>) -> Vec<Site> {
        let mut sites: Vec<Site> = sites.collect();
        sites.sort_by(|a, b| self.path_order(a.file, b.file).then(a.reference.cmp(&b.reference)));
        sites
    }

    fn items_by_def(&self, inverse: Inverse, symbol: DefRef) -> impl Iterator<Item = Item> {
        let only = |symbol| def_key(symbol)..=def_key(symbol);
        self.gather::<Item>(inverse, self.overlay.renumbered.backward(symbol).map(only), only(symbol), |item| item.file)
    }

    /// The snapshot's rows that still hold, and then the overlay's.
    fn gather<V: bytes::Plain>(
        &self,
        inverse: Inverse,
        stored_keys: Option<RangeInclusive<u64>>,
        keys: RangeInclusive<u64>,
        file: impl Fn(&V) -> FileId,
    ) -> impl Iterator<Item = V> {
        self.stop.check();
        let stored = stored_keys.map(|keys| self.base.table::<V>(inverse).range(keys)).into_iter().flatten();
        let live = stored.flat_map(|run| run.1).filter(move |row| !self.overlay.replaces(file(row), inverse.source()));
        live.chain(self.overlay_table::<V>(inverse).range(keys).flat_map(|run| run.1)).copied()
    }
}
