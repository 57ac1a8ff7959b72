//! What a trace finds, before any text is read.

use rutter_graph::{Site, View};
use rutter_model::DefRef;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Likelihood, is_test};

/// How a result stands to the symbol that was asked about. Results are grouped in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Relation {
    Callee,
    /// It may run in the place of a callee.
    Implementation,
    Caller,
    Reference,
    Import,
    Supertype,
    Overridden,
    Subtype,
    Override,
    /// A change reaches it.
    Affected,
    Step,
    Dependency,
    Dependent,
    Related,
    Test,
}

/// One result, before its text is read.
#[derive(Clone, Copy)]
pub struct Hit {
    pub relation: Relation,
    pub symbol: DefRef,
    pub depth: u32,
    /// The symbol one hop nearer to the one asked about.
    pub from: DefRef,
    pub site: Option<Site>,
    /// The overridden method that the site names.
    pub via: Option<DefRef>,
    /// How many sites or candidates it stands for.
    pub count: u32,
    pub is_test: bool,
    /// For a use of a field, a property, a variable or a constant.
    pub access: Option<Access>,
    /// For a possible site.
    pub likelihood: Likelihood,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    /// It is assigned, also by `+=` and its like.
    Write,
    Read,
}

impl Hit {
    /// One that has no site.
    pub fn new(view: &View, relation: Relation, symbol: DefRef, depth: u32, from: DefRef) -> Self {
        let (site, via, access, likelihood) = Default::default();
        Self { relation, symbol, depth, from, site, via, count: 1, is_test: is_test(view, symbol), access, likelihood }
    }
}

#[derive(Default)]
pub struct Findings {
    pub proven: Vec<Hit>,
    pub possible: Vec<Hit>,
    /// The names outside the project that it calls or inherits.
    pub external: Vec<Site>,
    /// Where the walk met a possible edge and did not follow it: the symbol, once for each such edge.
    pub stops: Vec<DefRef>,
}

impl Findings {
    /// Returns how many were left out.
    pub fn retain(&mut self, keep: impl Fn(&Hit) -> bool) -> usize {
        let before = self.proven.len() + self.possible.len();
        self.proven.retain(&keep);
        self.possible.retain(&keep);
        before - self.proven.len() - self.possible.len()
    }
}
