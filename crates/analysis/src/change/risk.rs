//! For each changed symbol: what depends on it, and how risky that makes it.

use rutter_graph::View;
use rutter_model::{DefFlags, DefRef};
use schemars::JsonSchema;
use serde::Serialize;

use super::{ChangeKind, SymbolChange};
use crate::{Impacts, is_test};

/// From this many dependents on, a change is felt widely.
const MANY: usize = 20;
/// The edges that the walks from single symbols may look at between them. Each takes at most a quarter of what is left, so
/// where thousands of symbols share thousands of dependents, the later counts are lower bounds and say so.
const STEPS: usize = 200_000;
/// What a walk may look at in any case. It is enough to tell whether there are [`MANY`].
const LEAST_STEPS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    Low,
    Medium,
    High,
}

#[derive(Clone, Copy, Default)]
pub struct Count {
    pub least: usize,
    /// There may be more.
    pub is_cut: bool,
}

/// What the risk of one changed symbol rests on.
pub struct Evidence {
    pub kind: ChangeKind,
    /// The uses that it breaks.
    pub broken: usize,
    /// Symbols outside tests that reach it.
    pub dependents: Count,
    /// The uses that it leaves in doubt.
    pub to_check: usize,
    pub is_public: bool,
    /// Whether a test reaches it. None for what is not code that runs, and where that is not known.
    pub tested: Option<bool>,
}

impl Evidence {
    pub fn risk(&self) -> Risk {
        let (is_untested, is_widely_used) = (self.tested == Some(false), self.dependents.least >= MANY);
        if self.broken > 0 || (is_widely_used && (is_untested || self.kind == ChangeKind::Signature)) {
            Risk::High
        } else if is_widely_used
            || self.to_check > 0
            || self.changes_public_contract()
            || (is_untested && self.dependents.least > 0 && self.kind != ChangeKind::Added)
        {
            Risk::Medium
        } else {
            Risk::Low
        }
    }

    pub fn changes_public_contract(&self) -> bool {
        self.is_public && !matches!(self.kind, ChangeKind::Added | ChangeKind::Body)
    }
}

/// Assesses the symbols of one change, whose walks share their work and their limit.
pub struct Assessor<'a> {
    /// Before the change, and after it.
    sides: [(&'a View, Impacts<'a>); 2],
    depth: u32,
    steps_left: usize,
}

impl<'a> Assessor<'a> {
    /// Dependents are counted within `depth` hops.
    pub fn new(before: &'a View, after: &'a View, depth: u32) -> Self {
        let sides = [before, after].map(|view| (view, Impacts::new(view)));
        Self { sides, depth, steps_left: STEPS }
    }

    pub fn evidence(
        &mut self,
        change: &SymbolChange,
        broken: usize,
        to_check: usize,
        tested: Option<bool>,
    ) -> Option<Evidence> {
        let (symbol, depth) = (change.new.or(change.old)?, self.depth);
        let (view, impacts) = &mut self.sides[usize::from(change.new.is_some())];
        let found = impacts.walk(&[symbol], depth, LEAST_STEPS.max(self.steps_left / 4));
        self.steps_left = self.steps_left.saturating_sub(found.steps);
        Some(Evidence {
            kind: change.kind,
            broken,
            dependents: Count {
                least: found.reached.iter().filter(|it| !is_test(view, it.symbol)).count(),
                is_cut: found.cut_at.is_some(),
            },
            to_check,
            is_public: view.def(symbol).flags.is_exposed() && !is_test(view, symbol),
            tested: tested.filter(|_| change.new.is_some() && runs(view, symbol)),
        })
    }
}

fn runs(view: &View, symbol: DefRef) -> bool {
    let def = view.def(symbol);
    def.kind().is_callable()
        && !def.flags.intersects(DefFlags::ABSTRACT | DefFlags::DECLARATION)
        && !is_test(view, symbol)
}
