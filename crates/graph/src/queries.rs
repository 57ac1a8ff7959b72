//! Lookups across files. Every answer is ordered by path and then by position, whatever was edited,
//! except from the `each_` lookups, which cost only as much as is taken of them.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use rutter_model::{Def, DefFlags, DefId, DefRef, FileId, Key, Kind, Lookup, Name, Outcome, RefId, Relation};

use crate::View;
use crate::inverse::{Inverse, def_key, folded_key, key_def, provider_key};
use crate::table::Item;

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

/// Nothing outside a function names what that defines, but an object that it makes carries its methods out.
fn is_found_by_name(def: Def) -> bool {
    // An override is reached through its base.
    let is_carried_out = matches!(def.kind(), Kind::Method | Kind::Property)
        && !def.flags.intersects(DefFlags::OVERRIDE | DefFlags::STRUCTURAL)
        && !def.is_derived();
    // A call of an extension names only its receiver, which may not be known.
    !def.flags.contains(DefFlags::LOCAL) || is_carried_out || def.flags.contains(DefFlags::EXTENSION)
}

impl View {
    /// The definitions with exactly this name.
    pub fn definitions(&self, name: &str) -> Vec<DefRef> {
        let mut found = self.maybe_defined_as(name);
        found.retain(|&symbol| self.name(symbol) == name);
        found
    }

    pub fn defines(&self, name: &str) -> bool {
        let mut items = self.items(Inverse::Definitions, folded_key(name).into());
        items.any(|item| self.name(DefRef { file: item.file, def: DefId(item.index) }) == name)
    }

    pub fn definitions_in_any_case(&self, name: &str) -> Vec<DefRef> {
        let folded = name.to_lowercase();
        let mut found = self.maybe_defined_as(name);
        found.retain(|&symbol| self.name(symbol).to_lowercase() == folded);
        found
    }

    /// Those of this name in any case, and rarely another.
    fn maybe_defined_as(&self, name: &str) -> Vec<DefRef> {
        let items = self.items(Inverse::Definitions, folded_key(name).into());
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
        self.base.table(Inverse::References).count(keys_in(file))
    }

    /// The proven references to a file or to anything in it, its own included, each with its target.
    pub fn references_into(&self, file: FileId) -> Vec<(Site, DefRef)> {
        let (inverse, keys) = (Inverse::References, keys_in(file));
        let mut found = Vec::new();
        for (key, item) in self.base.table(inverse).range(keys.clone()) {
            let target = self.overlay.renumbered.forward(key_def(key));
            let target = target.filter(|_| !self.overlay.replaces(item.file, inverse.source()));
            found.extend(target.map(|target| (Site::from(item), target)));
        }
        found.extend(self.overlay_table(inverse).range(keys).map(|(key, item)| (Site::from(item), key_def(key))));
        found.sort_unstable_by(|a, b| self.path_order(a.0.file, b.0.file).then(a.cmp(b)));
        found
    }

    /// The references that may mean `target`: the inverse of [`View::candidates`].
    pub fn possible_references(&self, target: DefRef) -> Vec<Site> {
        self.in_order(self.each_possible_reference(target))
    }

    /// Those that were narrowed down to a few come before those that only have its name.
    pub fn each_possible_reference(&self, target: DefRef) -> impl Iterator<Item = Site> {
        let is_named = target.def != DefId::NONE && is_found_by_name(self.def(target));
        let by_name = is_named.then_some(target).into_iter().flat_map(move |target| {
            let family = self.facts(target.file).family();
            let sites = self.each_unresolved(self.name(target));
            sites.filter(move |&site| self.may_mean(site, family) && self.may_reach(site.file, target))
        });
        self.items_by_def(Inverse::Choices, target).map(Site::from).chain(by_name)
    }

    /// Whether an unresolved name may be one of a family. A framework may know only that it is some language's.
    fn may_mean(&self, site: Site, family: &str) -> bool {
        let (facts, reference) = (self.facts(site.file), self.reference(site));
        facts.family() == family
            || reference.framework.get().is_some() && facts.expr(reference.expr) == rutter_model::Expr::Unknown
    }

    /// What a reference may mean. Empty when it is resolved or external.
    pub fn candidates(&self, site: Site) -> Vec<DefRef> {
        match self.outcome(site) {
            Outcome::Resolved(..) | Outcome::External(_) | Outcome::Local => Vec::new(),
            Outcome::OneOf(mut targets) => {
                targets.sort_by(|&a, &b| self.symbol_order(a, b));
                targets.into()
            }
            Outcome::Unknown => {
                let facts = self.facts(site.file);
                let mut namesakes = self.definitions(facts.str(facts.reference(site.reference).name));
                namesakes.retain(|&symbol| {
                    is_found_by_name(self.def(symbol))
                        && self.may_mean(site, self.facts(symbol.file).family())
                        && self.may_reach(site.file, symbol)
                });
                namesakes
            }
        }
    }

    /// The references by this name, in any language, of which nothing is proven. It need not be defined anywhere.
    pub fn unresolved(&self, name: &str) -> Vec<Site> {
        self.in_order(self.each_unresolved(name))
    }

    fn each_unresolved(&self, name: &str) -> impl Iterator<Item = Site> {
        let sites = self.items(Inverse::Unresolved, Name::new(name).hash.into()).map(Site::from);
        sites.filter(move |&site| self.facts(site.file).str(self.reference(site).name) == name)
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
        self.files_in_order(self.items(Inverse::Providers, provider_key(key)))
    }

    /// Those that do so by their text alone.
    pub fn parsed_providers(&self, key: Key) -> Vec<FileId> {
        self.files_in_order(self.items(Inverse::Providers, provider_key(key)).filter(|item| item.index == 0))
    }

    /// Whether there are any [`View::providers`] or, `by_text` alone, [`View::parsed_providers`].
    pub fn has_provider(&self, key: Key, by_text: bool) -> bool {
        self.items(Inverse::Providers, provider_key(key)).any(|item| !by_text || item.index == 0)
    }

    fn files_in_order(&self, items: impl Iterator<Item = Item>) -> Vec<FileId> {
        let mut files: Vec<_> = items.map(|item| item.file).collect();
        files.sort_unstable_by(|&a, &b| self.path_order(a, b));
        files.dedup();
        files
    }

    /// The files whose resolution asked any of these questions, in the order of their ids.
    pub fn dependents(&self, questions: &[Lookup]) -> Vec<FileId> {
        let table = self.base.table(Inverse::Dependents);
        let stored = questions.iter().flat_map(|question| table.range(question.0.into()..=question.0.into()));
        let part = Inverse::Dependents.source();
        let mut files: Vec<FileId> =
            stored.map(|(_, item)| item.file).filter(|&file| !self.overlay.replaces(file, part)).collect();
        // Each overlay is asked this only once, so a table for it would not pay.
        files.extend(self.overlay.replacing(part).into_iter().filter(|&file| {
            let asked = self.lookups(file);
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
        self.gather(inverse, self.overlay.renumbered.backward(symbol).map(def_key), def_key(symbol))
    }

    fn items(&self, inverse: Inverse, key: u64) -> impl Iterator<Item = Item> {
        self.gather(inverse, Some(key), key)
    }

    /// The snapshot's items that still hold, and then the overlay's.
    fn gather(&self, inverse: Inverse, stored_key: Option<u64>, key: u64) -> impl Iterator<Item = Item> {
        self.stop.check();
        let stored = stored_key.map(|key| self.base.table(inverse).range(key..=key)).into_iter().flatten();
        let live = stored.filter(move |(_, item)| !self.overlay.replaces(item.file, inverse.source()));
        live.chain(self.overlay_table(inverse).range(key..=key)).map(|(_, item)| item)
    }
}
