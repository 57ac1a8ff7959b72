//! What a trace finds, before any text is read.

use rutter_graph::Site;
use rutter_model::DefRef;
use schemars::JsonSchema;
use serde::Serialize;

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
    /// A possible site that only its name ties to the symbol. The likelier ones come first.
    pub is_by_name_only: bool,
}

#[derive(Default)]
pub struct Findings {
    pub proven: Vec<Hit>,
    pub possible: Vec<Hit>,
    /// The names outside the project that it calls or inherits.
    pub external: Vec<Site>,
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
