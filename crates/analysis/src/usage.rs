//! Whether a symbol is used at all, asked of every symbol of a project.

use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use rutter_graph::View;
use rutter_model::DefRef;

use crate::family::{ancestors, supers, with_prototypes};
use crate::uses::{Use, by_name, dispatch_to, is_virtual, may_mean, uses_of};

/// It sees the uses that [`users`](crate::users) and [`possible_users`](crate::possible_users) do, and lists none.
pub struct Usage<'a> {
    view: &'a View,
    /// For an overridden method, those that some site names, of itself and of all that it overrides in turn.
    named: Mutex<FxHashMap<DefRef, Arc<[DefRef]>>>,
}

impl<'a> Usage<'a> {
    pub fn new(view: &'a View) -> Self {
        Self { view, named: Mutex::default() }
    }

    /// Whether any use, proven or possible, `counts`. It stops at the first.
    pub fn any(&self, used: DefRef, counts: impl Fn(Use) -> bool) -> bool {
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
    }

    fn named_from(&self, base: DefRef) -> Arc<[DefRef]> {
        let (view, known) = (self.view, || self.named.lock().unwrap_or_else(PoisonError::into_inner));
        if let Some(named) = known().get(&base) {
            return named.clone();
        }
        let has_site = |it| view.each_reference(it).chain(view.each_possible_reference(it)).next().is_some();
        let all = [base].into_iter().chain(ancestors(view, base).into_iter().map(|above| above.symbol));
        let named: Arc<[DefRef]> = all.filter(|&it| with_prototypes(view, it).into_iter().any(has_site)).collect();
        known().insert(base, named.clone());
        named
    }
}
