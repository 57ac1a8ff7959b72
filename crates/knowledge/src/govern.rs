//! Which documents govern code, and which decisions stand behind a document.

use std::collections::VecDeque;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_memory::Target;
use rutter_model::{DefId, DefRef};

use crate::{Binding, Doc, Kind, Library, Link, Relation, Standing};

/// A document, and the last step of the shortest way to it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Reached {
    pub doc: Doc,
    pub link: Link,
    pub hops: u32,
}

impl Library<'_> {
    /// The bindings that bear on each of `symbols`: its own, those of what encloses it, and those of its members.
    ///
    /// A document comes once, with its closest binding to the first symbol that has one.
    pub fn governing(&self, symbols: &[DefRef]) -> Vec<Binding> {
        if self.docs().next().is_none() {
            return Vec::new();
        }
        let (by_file, to_folders) = self.bindings_in(&symbols.iter().map(|symbol| symbol.file).collect::<Vec<_>>());
        // Each binding under what it is bound to, and again under all that encloses that, with the distance between them.
        let mut within: FxHashMap<DefRef, Vec<(usize, usize, &Binding)>> = FxHashMap::default();
        let mut own: FxHashMap<DefRef, Vec<(usize, &Binding)>> = FxHashMap::default();
        let chain = |it: DefRef| {
            self.view.facts(it.file).def_chain(it.def).chain([DefId::NONE]).map(move |def| DefRef { def, ..it })
        };
        for (order, binding) in by_file.values().flat_map(|bindings| bindings.iter().enumerate()) {
            let Target::Code(bound) = binding.target else { continue };
            own.entry(bound).or_default().push((order, binding));
            chain(bound)
                .enumerate()
                .skip(1)
                .for_each(|(distance, outer)| within.entry(outer).or_default().push((distance, order, binding)));
        }
        let mut folders: FxHashMap<&str, Vec<(usize, usize, &Binding)>> = FxHashMap::default();
        for (order, binding) in to_folders.iter().enumerate() {
            let Target::Folder(folder) = &binding.target else { continue };
            folders.entry(folder.as_str()).or_default().push((usize::MAX, order, binding));
        }

        // A binding that has been met has nothing more to give, so each is taken out.
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        for &symbol in symbols {
            let mut near = within.remove(&symbol).unwrap_or_default();
            for (distance, outer) in chain(symbol).enumerate() {
                near.extend(
                    own.remove(&outer).into_iter().flatten().map(|(order, binding)| (distance, order, binding)),
                );
            }
            let path = self.view.path(symbol.file);
            let around = path.match_indices('/').map(|(at, _)| &path[..at]).chain([""]);
            near.extend(around.filter_map(|folder| folders.remove(folder)).flatten());
            near.sort_by_key(|&(distance, order, binding)| (distance, binding.kind, order));
            found.extend(near.into_iter().filter(|it| seen.insert(it.2.doc)).map(|it| it.2.clone()));
        }
        found
    }

    /// The decisions behind a spec or the specs under a decision, and the chains of supersession from there.
    ///
    /// A direct link is one hop. Nearest first.
    pub fn impact(&self, start: Doc, max_hops: u32) -> Vec<Reached> {
        let mut reached: Vec<Reached> = Vec::new();
        let mut seen = FxHashSet::from_iter([start]);
        let mut queue = VecDeque::from([(start, 0, None)]);
        while let Some((doc, hops, was_to_newer)) = queue.pop_front().filter(|&(_, hops, _)| hops < max_hops) {
            let mut links = self.links(doc).to_vec();
            links.sort_by_key(|link| link.relation);
            for link in links {
                let other = link.other(doc);
                // From a spec to its decisions or back, but never on to those decisions' other specs.
                let crosses = self[doc].kind == self[start].kind && self[other].kind != self[start].kind;
                let is_to_newer = (link.relation == Relation::Supersedes).then_some(link.to == doc);
                let is_on_the_way = match link.relation {
                    // A chain keeps its direction: what else a successor replaced is another matter.
                    Relation::Supersedes => was_to_newer.is_none() || was_to_newer == is_to_newer,
                    Relation::Impacts => crosses || doc == start,
                    _ => crosses,
                };
                if is_on_the_way && self[other].id.is_some() && seen.insert(other) {
                    reached.push(Reached { doc: other, link, hops: hops + 1 });
                    queue.push_back((other, hops + 1, is_to_newer));
                }
            }
        }
        reached
    }

    /// The decisions in force behind a spec, however long the chain.
    pub fn decisions_behind(&self, spec: Doc) -> Vec<Doc> {
        let behind = self.impact(spec, u32::MAX).into_iter().map(|reached| reached.doc);
        behind.filter(|&doc| self[doc].kind == Kind::Decision && self.standing(doc) == Standing::InForce).collect()
    }

    /// What stands in the place of a superseded document: the ends of its chains.
    pub fn successors(&self, doc: Doc) -> Vec<Doc> {
        let (mut chain, mut ends) = (vec![doc], Vec::new());
        let mut next = 0;
        while let Some(&older) = chain.get(next) {
            next += 1;
            if self.standing(older) != Standing::Superseded {
                ends.extend((older != doc && self.standing(older) == Standing::InForce).then_some(older));
                continue;
            }
            for link in self.links(older).iter().filter(|it| it.relation == Relation::Supersedes && it.to == older) {
                if !chain.contains(&link.from) {
                    chain.push(link.from);
                }
            }
        }
        ends
    }

    /// The specs and decisions that hold for `symbols`.
    ///
    /// What is superseded gives way to its successor, and a spec brings the decisions behind it.
    pub fn in_force(&self, symbols: &[DefRef]) -> Vec<Doc> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        for binding in self.governing(symbols) {
            let holds = match self.standing(binding.doc) {
                Standing::InForce => true,
                // Code is written to a draft, but a proposal decides nothing.
                Standing::Pending => self[binding.doc].kind == Kind::Spec,
                Standing::Superseded | Standing::Retired => false,
            };
            let mut docs = if holds { vec![binding.doc] } else { self.successors(binding.doc) };
            let specs: Vec<Doc> = docs.iter().copied().filter(|&doc| self[doc].kind == Kind::Spec).collect();
            docs.extend(specs.into_iter().flat_map(|spec| self.decisions_behind(spec)));
            found.extend(docs.into_iter().filter(|&doc| seen.insert(doc)));
        }
        found
    }
}
