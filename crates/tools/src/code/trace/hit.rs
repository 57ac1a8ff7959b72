//! What a trace finds, before any text is read.

use rutter_graph::Site;
use rutter_model::DefRef;
use schemars::JsonSchema;
use serde::Serialize;

/// How a result stands to the symbol that was asked about. Results are grouped in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Relation {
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
pub(super) struct Hit {
    pub(super) relation: Relation,
    pub(super) symbol: DefRef,
    pub(super) depth: u32,
    /// The symbol one hop nearer to the one asked about.
    pub(super) from: DefRef,
    pub(super) site: Option<Site>,
    /// The overridden method that the site names.
    pub(super) via: Option<DefRef>,
    /// How many sites or candidates it stands for.
    pub(super) count: u32,
    pub(super) is_test: bool,
    /// A possible site that only its name ties to the symbol. The likelier ones come first.
    pub(super) is_far_fetched: bool,
}

#[derive(Default)]
pub(super) struct Findings {
    pub(super) proven: Vec<Hit>,
    pub(super) possible: Vec<Hit>,
    /// The names outside the project that it calls or inherits.
    pub(super) external: Vec<Site>,
}

impl Findings {
    /// Returns how many were left out.
    pub(super) fn retain(&mut self, keep: impl Fn(&Hit) -> bool) -> usize {
        let before = self.proven.len() + self.possible.len();
        self.proven.retain(&keep);
        self.possible.retain(&keep);
        before - self.proven.len() - self.possible.len()
    }
}
