//! Whether a symbol is used at all, asked of every symbol of a project.

use std::sync::Arc;

use rutter_graph::View;
use rutter_model::DefRef;

use super::Memo;
use crate::family::{ancestors, supers, with_prototypes};
use crate::shadows::{shadowed, stand_ins};
use crate::uses::{Use, by_name, dispatch_to, is_virtual, may_mean, uses_of};

/// It sees the uses that [`users`](crate::users) and [`possible_users`](crate::possible_users) do, and lists none.
pub(super) struct Usage<'a> {
    view: &'a View,
    /// For an overridden method, those that some site names, of itself and of all that it overrides in turn.
    named: Memo<DefRef, Arc<[DefRef]>>,
}

impl<'a> Usage<'a> {
    pub(super) fn new(view: &'a View) -> Self {
        Self { view, named: Memo::default() }
    }

    /// Whether any use, proven or possible, `counts`. It stops at the first.
    pub(super) fn any(&self, used: DefRef, counts: impl Fn(Use) -> bool) -> bool {
        let view = self.view;
        let sites = |name| {
            let possible = view.each_possible_reference(name).take_while(move |&site| may_mean(view, site, used));
            view.each_reference(name).chain(possible)
        };
        let may_dispatch = dispatch_to(view, used);
        let through = |&base: &DefRef| uses_of(view, base, &sites).filter(&may_dispatch).any(&counts);
        by_name(view, used, &sites).any(&counts)
            || is_virtual(view, used)
                && supers(view, used).into_iter().any(|(base, _)| self.named_from(base).iter().any(&through))
            || shadowed(view, used).iter().any(&through)
            || stand_ins(view, used).iter().any(&through)
    }

    fn named_from(&self, base: DefRef) -> Arc<[DefRef]> {
        let view = self.view;
        self.named.get(base, || {
            let has_site = |it| view.each_reference(it).chain(view.each_possible_reference(it)).next().is_some();
            let all = [base].into_iter().chain(ancestors(view, base).into_iter().map(|above| above.symbol));
            all.filter(|&it| with_prototypes(view, it).into_iter().any(has_site)).collect()
        })
    }
}
