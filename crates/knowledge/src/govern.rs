//! Which documents govern code, and which decisions stand behind a document.

use std::collections::VecDeque;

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
        let (mut by_file, mut found) = (rustc_hash::FxHashMap::default(), Vec::<Binding>::new());
        for &symbol in symbols.iter().filter(|_| self.docs().next().is_some()) {
            let facts = self.view.facts(symbol.file);
            let chain = |def| facts.def_chain(def).chain([DefId::NONE]);
            let distance = |binding: &Binding| match binding.target {
                Target::Folder(_) => Some(usize::MAX),
                Target::Code(bound) => chain(symbol.def)
                    .position(|def| def == bound.def)
                    .or_else(|| chain(bound.def).position(|def| def == symbol.def)),
            };
            let bindings = by_file.entry(symbol.file).or_insert_with(|| self.bindings_in(symbol.file));
            let mut near: Vec<_> = bindings.iter().filter_map(|binding| Some((distance(binding)?, binding))).collect();
            near.sort_by_key(|&(distance, binding)| (distance, binding.bond));
            for (_, binding) in near {
                if found.iter().all(|known| known.doc != binding.doc) {
                    found.push(binding.clone());
                }
            }
        }
        found
    }

    /// The decisions behind a spec or the specs under a decision, and the chains of supersession from there.
    ///
    /// A direct link is one hop. Nearest first.
    pub fn impact(&self, start: Doc, max_hops: u32) -> Vec<Reached> {
        let mut reached: Vec<Reached> = Vec::new();
        let mut seen = rustc_hash::FxHashSet::from_iter([start]);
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
        let mut found = Vec::new();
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
            for doc in docs {
                if !found.contains(&doc) {
                    found.push(doc);
                }
            }
        }
        found
    }
}
