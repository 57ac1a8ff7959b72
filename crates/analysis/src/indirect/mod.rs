//! The sites that may run a function without naming it: through a value that holds it, or through an interface that it meets.

mod flow;
mod structural;
mod surroundings;

use rutter_graph::{Site, View};
use rutter_model::{DefFlags, DefRef, Kind, Outcome, Role};

use crate::family::{ancestors, has_flag, kind_of};
use crate::uses::{Use, Wanted, direct_users, is_on_super, user_of};

/// None of them is proven, and none is among the symbol's proven uses.
pub(crate) fn indirect_users(view: &View, used: DefRef, wanted: Wanted) -> Vec<Use> {
    if !kind_of(view, used).is_some_and(|kind| kind.is_executable() || kind == Kind::Field) {
        return Vec::new();
    }
    let mut bases = structural::met_members(view, used);
    // Whether an object of a function's own class ever gets to a caller of its base is not known.
    if has_flag(view, used, DefFlags::LOCAL) && kind_of(view, used) == Some(Kind::Method) {
        bases.extend(ancestors(view, used).iter().map(|base| base.symbol));
    }
    let through =
        |base| direct_users(view, base, wanted).into_iter().map(move |it| Use { used, via: Some(base), ..it });
    let mut found: Vec<Use> = bases.into_iter().flat_map(through).filter(|it| !is_on_super(view, it)).collect();
    if kind_of(view, used).is_some_and(Kind::is_callable) {
        let call = |(site, via): (Site, _)| Use { site, role: Role::Call, user: user_of(view, site), used, via };
        found.extend(flow::calls_of_value(view, used).into_iter().map(call));
    }
    found.retain(|it| !matches!(view.outcome(it.site), Outcome::Resolved(target, _) if target == used));
    found
}
