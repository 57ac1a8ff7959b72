//! Read-only openCypher, run directly on a [`View`].
//!
//! This crate must know nothing but the graph. Whatever else can be queried is declared as a [`Layer`], and
//! handed in as plain [`Extras`] if a [`Query`] touches it.
//!
//! A query is parsed (`syntax`), its variables become the slots of one row (`bind`), and that row is pushed
//! through its clauses (`run`), each `MATCH` in the order that `plan` chose.

mod bind;
mod error;
mod extras;
mod functions;
mod graph;
mod limits;
mod plan;
mod run;
mod statistics;
mod syntax;
mod table;
mod value;
mod vocabulary;

use rutter_graph::View;

pub use error::{Error, ErrorKind};
pub use extras::Extras;
pub use graph::Node;
pub use limits::Limits;
pub use statistics::{Count, Statistics};
pub use table::Table;
pub use vocabulary::{EdgeType, Label, Layer};

use crate::bind::Bound;
use crate::graph::Graph;
use crate::vocabulary::Vocabulary;

type Result<T, E = Error> = std::result::Result<T, E>;

/// A query that is known to be well formed, and to name only what exists.
pub struct Query {
    text: String,
    vocabulary: Vocabulary,
    bound: Bound,
}

impl Query {
    /// `layers` are all that could be loaded, so that their names are known.
    pub fn parse(text: &str, layers: &[&Layer]) -> Result<Self> {
        let vocabulary = Vocabulary::new(layers);
        let bound = syntax::parse(text, &vocabulary).and_then(|statement| bind::bind(statement, &vocabulary));
        Ok(Self { bound: bound.map_err(|error| error.shown_in(text))?, text: text.to_owned(), vocabulary })
    }

    /// False if the answer is the same without the layer's nodes and edges.
    pub fn touches(&self, layer: &Layer) -> bool {
        let is_scanned = |label: &Label| {
            let labels = self.vocabulary.label(label.name).unwrap_or_default();
            self.bound.scans.iter().any(|test| test.admits(labels))
        };
        layer.labels.iter().any(is_scanned) || layer.edge_types.iter().any(|it| self.follows(it.name))
    }

    /// Whether a pattern can match an edge of this type.
    pub fn follows(&self, edge_type: &str) -> bool {
        self.vocabulary.edge_type(edge_type).is_some_and(|kind| self.bound.followed.has(kind))
    }

    pub fn run<'a>(&'a self, view: &'a View, extras: &'a Extras, limits: Limits<'a>) -> Result<Table<'a>> {
        let graph = Graph::new(view, extras, &self.vocabulary);
        run::run(&self.bound, graph, limits).map_err(|error| error.shown_in(&self.text))
    }
}
