//! A short walk across code, specs and decisions.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;
use rutter_memory::Target;
use rutter_model::DefRef;

use crate::{Doc, Library};

/// From code to its spec, to a decision, to the one that superseded that.
const MOST_HOPS: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Code(DefRef),
    Document(Doc),
}

impl Library<'_> {
    /// The documents and code that bindings and links join to `start`, each with its hops, nearest first.
    pub fn related(&self, start: Node) -> Vec<(Node, u32)> {
        let bindings = OnceCell::new();
        let (mut found, mut seen, mut level) = (Vec::new(), FxHashSet::from_iter([start]), vec![start]);
        for hops in 1..=MOST_HOPS {
            let mut next = Vec::new();
            for node in level {
                match node {
                    // Other code is an end: what else governs it has little to do with the start.
                    Node::Code(_) if node != start => {}
                    Node::Code(symbol) => {
                        next.extend(self.governing(&[symbol]).iter().map(|it| Node::Document(it.doc)))
                    }
                    Node::Document(doc) => {
                        let linked = self.links(doc).iter().map(|link| link.other(doc));
                        next.extend(linked.filter(|&other| self[other].id.is_some()).map(Node::Document));
                        let bound = bindings.get_or_init(|| self.bindings(|_| true)).iter().filter(|it| it.doc == doc);
                        next.extend(bound.filter_map(|binding| match binding.target {
                            Target::Code(symbol) => Some(Node::Code(symbol)),
                            Target::Folder(_) => None,
                        }));
                    }
                }
            }
            next.retain(|&node| seen.insert(node));
            found.extend(next.iter().map(|&node| (node, hops)));
            level = next;
        }
        found
    }
}
