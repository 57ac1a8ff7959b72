//! The snapshot and the extras, read as one property graph. Nothing is copied or built beforehand.

mod edges;
mod nodes;
mod ownership;
mod seek;

use std::cell::{OnceCell, RefCell};

use rustc_hash::FxHashMap;
use rutter_graph::View;
use rutter_model::{DefId, DefRef, FileId};

pub(crate) use self::edges::Edge;
pub(crate) use self::nodes::Field;
pub(crate) use self::seek::{Index, Lookup};
use crate::syntax::Direction;
use crate::vocabulary::{Set, Vocabulary};
use crate::{Extras, Layer};

/// What every project has. It comes first in a [`Vocabulary`], so its places are constants.
pub(crate) const CODE: Layer = Layer { labels: nodes::LABELS, edge_types: edges::TYPES, properties: &["count"] };

/// A file, a symbol, or one of the [`Extras`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node(DefRef);

enum Place {
    File(FileId),
    Symbol(DefRef),
    Extra(usize),
}

impl From<DefRef> for Node {
    fn from(symbol: DefRef) -> Self {
        Self(symbol)
    }
}

impl From<FileId> for Node {
    fn from(file: FileId) -> Self {
        Self(DefRef { file, def: DefId::NONE })
    }
}

impl Node {
    pub(crate) fn extra(index: usize) -> Self {
        Self(DefRef { file: FileId::NONE, def: DefId(index as u32) })
    }

    /// Unique within a view, and small enough for any reader of JSON.
    pub(crate) fn id(self) -> i64 {
        i64::from(self.0.file.0.wrapping_add(1)) << 32 | i64::from(self.0.def.0.wrapping_add(1))
    }

    fn place(self) -> Place {
        match (self.0.file.get(), self.0.def.get()) {
            (None, _) => Place::Extra(self.0.def.index()),
            (Some(file), None) => Place::File(file),
            (Some(_), Some(_)) => Place::Symbol(self.0),
        }
    }
}

pub(crate) struct Graph<'a> {
    view: &'a View,
    extras: &'a Extras,
    pub(crate) vocabulary: &'a Vocabulary,
    extra_labels: Vec<Set>,
    extra_edges: FxHashMap<(Node, Direction), Vec<Edge>>,
    recent: RefCell<edges::EdgeCache>,
    /// The snapshot cannot find these by their start, and a join may look up thousands.
    file_names: OnceCell<Vec<(&'a str, FileId)>>,
}

impl<'a> Graph<'a> {
    pub(crate) fn new(view: &'a View, extras: &'a Extras, vocabulary: &'a Vocabulary) -> Self {
        let declared = "a layer declares the labels and edge types that it has";
        let extra_labels = extras.nodes.iter().map(|node| vocabulary.label(node.label).expect(declared)).collect();
        let mut extra_edges: FxHashMap<_, Vec<Edge>> = FxHashMap::default();
        for (index, extra) in extras.edges.iter().enumerate() {
            let edge = Edge::extra(extra, vocabulary.edge_type(extra.edge_type).expect(declared), index);
            extra_edges.entry((edge.from, Direction::Out)).or_default().push(edge);
            extra_edges.entry((edge.to, Direction::In)).or_default().push(edge);
        }
        Self {
            view,
            extras,
            vocabulary,
            extra_labels,
            extra_edges,
            recent: RefCell::default(),
            file_names: OnceCell::new(),
        }
    }
}
