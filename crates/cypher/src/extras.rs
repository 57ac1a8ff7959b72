//! Nodes and edges that the snapshot does not hold.

use std::borrow::Cow;

use serde_json::Value as Json;

use crate::Node;

/// The contents of the [`Layer`](crate::Layer)s that a query touches.
///
/// Properties are a JSON object of strings, numbers and booleans, in which null stands for none.
#[derive(Default)]
pub struct Extras {
    pub(crate) nodes: Vec<ExtraNode>,
    pub(crate) edges: Vec<ExtraEdge>,
    pub(crate) mask: Option<Mask>,
}

type Mask = for<'t> fn(&'t str) -> Cow<'t, str>;

pub(crate) struct ExtraNode {
    pub(crate) label: &'static str,
    pub(crate) properties: Json,
}

pub(crate) struct ExtraEdge {
    pub(crate) edge_type: &'static str,
    pub(crate) from: Node,
    pub(crate) to: Node,
    pub(crate) properties: Json,
}

impl Extras {
    /// `mask` rewrites each `signature` and `doc` before a query can cut it into pieces that nothing would recognise.
    pub fn masking(mask: Mask) -> Self {
        Self { mask: Some(mask), ..Self::default() }
    }

    /// Like any node, it should have a `name`, a `file` and a `line`.
    pub fn add_node(&mut self, label: &'static str, properties: Json) -> Node {
        self.nodes.push(ExtraNode { label, properties });
        Node::extra(self.nodes.len() - 1)
    }

    /// Either end may be a symbol or file of the view.
    pub fn add_edge(&mut self, from: impl Into<Node>, edge_type: &'static str, to: impl Into<Node>, properties: Json) {
        self.edges.push(ExtraEdge { edge_type, from: from.into(), to: to.into(), properties });
    }
}
