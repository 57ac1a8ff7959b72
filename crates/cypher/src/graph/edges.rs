//! The edges at a node, worked out from the snapshot's references when they are asked for.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use rutter_graph::Site;
use rutter_model::{DefId, DefRef, Outcome, RefId, RelationKind, Role};
use serde_json::Value as Json;

use super::{Graph, Node, Place};
use crate::extras::ExtraEdge;
use crate::syntax::Direction;
use crate::value::Value;
use crate::vocabulary::{EdgeType, Key, Set};

const CALLS: u8 = 0;
const MAY_CALL: u8 = 1;
const REFERENCES: u8 = 2;
const IMPORTS: u8 = 3;
const TESTS: u8 = 4;
const DEFINES: u8 = 5;
const INHERITS: u8 = 6;
const IMPLEMENTS: u8 = 7;
const OVERRIDES: u8 = 8;
const DECLARES: u8 = 9;

pub(super) const TYPES: &[EdgeType] = &[
    EdgeType::new("CALLS", "caller to callee, proven {line, count}"),
    EdgeType::weak("MAY_CALL", "caller to each candidate of an unproven call {line, count}"),
    EdgeType::new("REFERENCES", "any other proven use {line, count}"),
    EdgeType::new("IMPORTS", "File to File {line, count}"),
    EdgeType::new("TESTS", "test code to the other code that it calls {line, count}"),
    EdgeType::new("DEFINES", "File or type to its direct members"),
    EdgeType::new("INHERITS", "type to supertype"),
    EdgeType::new("IMPLEMENTS", "type to Interface, or code to Spec or Decision"),
    EdgeType::new("OVERRIDES", "Method to Method"),
    EdgeType::new("DECLARES", "Prototype to its body"),
];

const FROM_SITES: Set = Set::of(&[CALLS, MAY_CALL, REFERENCES, IMPORTS, TESTS]);
const FROM_RELATIONS: Set = Set::of(&[INHERITS, IMPLEMENTS, OVERRIDES, DECLARES]);

/// How many edges, or nodes, are remembered before all are forgotten.
const MOST_RECENT: usize = 250_000;

/// Two symbols have at most one edge of a type each way, however many sites make it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Edge {
    pub(crate) kind: u8,
    pub(crate) from: Node,
    pub(crate) to: Node,
    detail: Detail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Detail {
    None,
    Sites { first_line: u32, count: u32 },
    Extra(u32),
}

/// The edges of the nodes last visited, since joins and walks come back to the same ones.
#[derive(Default)]
pub(super) struct EdgeCache {
    edges: FxHashMap<(Node, Direction, Set), Rc<[Edge]>>,
    size: usize,
}

/// An edge, and one of the references that make it.
type Occurrence = (u8, DefRef, DefRef, Site);

impl Edge {
    pub(super) fn extra(edge: &ExtraEdge, kind: u8, index: usize) -> Self {
        Self { kind, from: edge.from, to: edge.to, detail: Detail::Extra(index as u32) }
    }

    fn plain(kind: u8, from: DefRef, to: DefRef) -> Self {
        Self { kind, from: from.into(), to: to.into(), detail: Detail::None }
    }

    pub(crate) fn other_end(&self, node: Node) -> Node {
        if self.from == node { self.to } else { self.from }
    }
}

pub(super) fn keys_of(properties: &Json) -> Vec<&str> {
    properties.as_object().into_iter().flat_map(|object| object.keys()).map(String::as_str).collect()
}

impl<'a> Graph<'a> {
    pub(crate) fn edges(&self, node: Node, direction: Direction, types: Set) -> Rc<[Edge]> {
        let mut recent = self.recent.borrow_mut();
        if let Some(edges) = recent.edges.get(&(node, direction, types)) {
            return Rc::clone(edges);
        }
        let mut edges = Vec::new();
        if direction != Direction::In {
            edges = self.one_way(node, Direction::Out, types);
        }
        if direction != Direction::Out {
            let is_new = |edge: &Edge| direction == Direction::In || edge.from != edge.to;
            edges.extend(self.one_way(node, Direction::In, types).into_iter().filter(is_new));
        }
        if recent.size > MOST_RECENT {
            *recent = EdgeCache::default();
        }
        recent.size += edges.len() + 1;
        Rc::clone(recent.edges.entry((node, direction, types)).or_insert(edges.into()))
    }

    pub(crate) fn type_name(&self, edge: &Edge) -> &'static str {
        self.vocabulary.edge_types[usize::from(edge.kind)].name
    }

    pub(crate) fn edge_property(&self, edge: &Edge, key: &Key) -> Value<'a> {
        match (edge.detail, key.name.as_str()) {
            (Detail::Sites { first_line, .. }, "line") => Value::Int(first_line.into()),
            (Detail::Sites { count, .. }, "count") => Value::Int(count.into()),
            (Detail::Extra(index), name) => Value::from_json(&self.extras.edges[index as usize].properties[name]),
            _ => Value::Null,
        }
    }

    pub(crate) fn edge_keys(&self, edge: &Edge) -> Vec<&'a str> {
        match edge.detail {
            Detail::None => Vec::new(),
            Detail::Sites { .. } => vec!["line", "count"],
            Detail::Extra(index) => keys_of(&self.extras.edges[index as usize].properties),
        }
    }

    /// What [`Graph::edges`] gives for `Out` or `In`, without remembering it.
    pub(crate) fn one_way(&self, node: Node, direction: Direction, types: Set) -> Vec<Edge> {
        let mut edges = Vec::new();
        if !matches!(node.place(), Place::Extra(_)) {
            let (symbol, is_out) = (node.0, direction == Direction::Out);
            if types.meets(FROM_SITES) {
                edges = self.merged(if is_out { self.uses_in(symbol, types) } else { self.uses_of(symbol, types) });
            }
            if types.has(DEFINES) && is_out {
                edges.extend(self.members(symbol).into_iter().map(|member| Edge::plain(DEFINES, symbol, member)));
            } else if types.has(DEFINES) && symbol.def != DefId::NONE {
                edges.push(Edge::plain(DEFINES, self.owner(symbol), symbol));
            }
            if types.meets(FROM_RELATIONS) {
                edges.extend(self.relations(symbol, is_out));
            }
        }
        edges.extend(self.extra_edges.get(&(node, direction)).into_iter().flatten());
        edges.retain(|edge| types.has(edge.kind));
        edges
    }

    fn merged(&self, mut occurrences: Vec<Occurrence>) -> Vec<Edge> {
        occurrences.sort_unstable();
        // A call may mean both a prototype and its body.
        occurrences.dedup();
        let edges = occurrences.chunk_by(|a, b| (a.0, a.1, a.2) == (b.0, b.1, b.2)).map(|sites| {
            let (kind, from, to, first) = sites[0];
            let detail = Detail::Sites { first_line: self.view.reference(first).line, count: sites.len() as u32 };
            Edge { detail, ..Edge::plain(kind, from, to) }
        });
        edges.collect()
    }

    fn uses_in(&self, user: DefRef, types: Set) -> Vec<Occurrence> {
        let facts = self.view.facts(user.file);
        let (first, last) =
            user.def.get().map_or((0, u32::MAX), |id| (facts.def(id).start_line, facts.def(id).end_line));
        let start = facts.refs().partition_point(|reference| reference.line < first);
        let mut found = Vec::new();
        for (index, reference) in facts.refs().iter().enumerate().skip(start).take_while(|(_, it)| it.line <= last) {
            let site = Site { file: user.file, reference: RefId(index as u32) };
            let is_own = facts.caller(reference).unwrap_or(DefId::NONE) == user.def;
            let is_import = reference.role() == Role::Import && user.def == DefId::NONE;
            if !is_own && !is_import {
                continue;
            }
            match self.view.outcome(site) {
                Outcome::Resolved(target, _) => {
                    if is_own {
                        self.add_use(&mut found, site, user, self.body_of(target), types);
                    }
                    if is_import && target.file != user.file {
                        found.push((IMPORTS, user, Node::from(target.file).0, site));
                    }
                }
                _ if is_own && types.has(MAY_CALL) && reference.role() == Role::Call => {
                    let candidates = self.view.candidates(site).into_iter();
                    found.extend(candidates.map(|target| (MAY_CALL, user, self.body_of(target), site)));
                }
                _ => {}
            }
        }
        found
    }

    fn uses_of(&self, used: DefRef, types: Set) -> Vec<Occurrence> {
        let role = |site: Site| self.view.reference(site).role();
        let user = |site: Site| {
            let facts = self.view.facts(site.file);
            DefRef { file: site.file, def: facts.caller(facts.reference(site.reference)).unwrap_or(DefId::NONE) }
        };
        let mut found = Vec::new();
        for part in self.standing_for(used) {
            for site in self.view.references(part) {
                self.add_use(&mut found, site, user(site), used, types);
            }
            if types.has(MAY_CALL) {
                let calls = self.view.possible_references(part).into_iter().filter(|&site| role(site) == Role::Call);
                found.extend(calls.map(|site| (MAY_CALL, user(site), used, site)));
            }
        }
        if used.def == DefId::NONE && types.has(IMPORTS) {
            let sites = self.view.references_into(used.file).into_iter().map(|(site, _)| site);
            let imports = sites.filter(|&site| site.file != used.file && role(site) == Role::Import);
            found.extend(imports.map(|site| (IMPORTS, Node::from(site.file).0, used, site)));
        }
        found
    }

    fn add_use(&self, found: &mut Vec<Occurrence>, site: Site, user: DefRef, used: DefRef, types: Set) {
        let role = self.view.reference(site).role();
        let kind = if role == Role::Call { CALLS } else { REFERENCES };
        let only_imports = role == Role::Import && used.def == DefId::NONE;
        if types.has(kind) && !only_imports {
            found.push((kind, user, used, site));
        }
        if kind == CALLS && types.has(TESTS) && self.is_test(user) && !self.is_test(used) {
            found.push((TESTS, user, used, site));
        }
    }

    fn relations(&self, symbol: DefRef, is_out: bool) -> Vec<Edge> {
        let mut edges = Vec::new();
        for part in self.standing_for(symbol).into_iter().filter(|&part| part != symbol).chain([symbol]) {
            let relations = if is_out { self.view.relations_from(part) } else { self.view.relations_to(part) };
            edges.extend(relations.into_iter().map(|relation| {
                let between_bodies = |kind| Edge::plain(kind, self.body_of(relation.from), self.body_of(relation.to));
                match relation.kind {
                    RelationKind::Inherits => between_bodies(INHERITS),
                    RelationKind::Implements => between_bodies(IMPLEMENTS),
                    RelationKind::Overrides => between_bodies(OVERRIDES),
                    RelationKind::Declares => Edge::plain(DECLARES, relation.from, relation.to),
                }
            }));
        }
        edges.retain(|edge| if is_out { edge.from.0 == symbol } else { edge.to.0 == symbol });
        edges.sort_unstable();
        edges.dedup();
        edges
    }
}
