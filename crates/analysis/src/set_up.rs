//! The set-up methods that unittest, pytest and their kin run around each test, and know by their names.
//!
//! They are no edges: one method of a base class would give each test of a project another reference to store.

use rutter_graph::View;
use rutter_model::{DefId, DefRef};

use crate::family::{ancestors, descendants, is_test, kind_of, members};

/// The tests that run `symbol`, if it is a set-up method of a class or a set-up function of a module.
pub(crate) fn tests_set_up_by(view: &View, symbol: DefRef) -> Vec<DefRef> {
    let is_callable = |symbol: DefRef| kind_of(view, symbol).is_some_and(|kind| kind.is_callable());
    if !is_callable(symbol) || !is_set_up(view.name(symbol)) || !is_test(view, symbol) {
        return Vec::new();
    }
    let mut owners = vec![DefRef { def: view.def(symbol).parent, ..symbol }];
    if owners[0].def != DefId::NONE {
        owners.extend(descendants(view, owners[0]).iter().map(|heir| heir.symbol));
        // A class runs the tests that it inherits too.
        let inherited = Vec::from_iter(owners.iter().flat_map(|&owner| ancestors(view, owner)).map(|base| base.symbol));
        owners.extend(inherited);
        owners.sort_unstable();
        owners.dedup();
    }
    let all = owners.into_iter().flat_map(|owner| members(view, owner));
    all.filter(|&member| is_callable(member) && view.name(member).starts_with("test")).collect()
}

/// `setUp`, `setUpClass`, `asyncTearDown`, `setup_method` and their like.
pub fn is_set_up(name: &str) -> bool {
    let name = name.replace('_', "").to_ascii_lowercase();
    let name = name.strip_prefix("async").unwrap_or(&name);
    let extent = name.strip_prefix("setup").or_else(|| name.strip_prefix("teardown"));
    extent.is_some_and(|extent| matches!(extent, "" | "class" | "method" | "function" | "module" | "testdata"))
}
