//! The implementations that a change to an interface or a base class leaves behind.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::View;
use rutter_model::{DefFlags, DefRef, Kind, ParamFlags};

use super::arguments::parameters;
use super::{ChangeKind, Comparison, SymbolChange};
use crate::family::{enclosing_type, has_flag, inner, is_type, subs};
use crate::{ancestors, descendants};

impl<'a> Comparison<'a> {
    /// Definitions of the view after, each with what it now lacks.
    pub(super) fn incomplete_implementers(&self, change: &SymbolChange) -> Vec<(DefRef, String)> {
        let mut found = Vec::new();
        if let Some(old) = change.old.filter(|&old| self.before.def(old).kind() == Kind::Method) {
            let heirs = subs(self.before, old).into_iter().filter_map(|(heir, _)| Some((heir, self.successor(heir)?)));
            for (was, heir) in heirs {
                found.extend(self.stale_override(change, was, heir).map(|reason| (heir, reason)));
            }
            if change.kind == ChangeKind::Removed {
                found.extend(self.unsatisfied_interface(old));
            }
        }
        let is_new_duty = matches!(change.kind, ChangeKind::Added | ChangeKind::Renamed);
        if let Some(new) = change.new.filter(|&new| is_new_duty && has_flag(self.after, new, DefFlags::ABSTRACT)) {
            let lacking = self.lacking(new);
            found.extend(lacking.values().flatten().map(|&ty| (ty, "is required, and this type lacks it".to_owned())));
        }
        found
    }

    fn stale_override(&self, change: &SymbolChange, was: DefRef, heir: DefRef) -> Option<String> {
        let old = change.old?;
        match (change.kind, change.new) {
            (ChangeKind::Removed | ChangeKind::Renamed, _) => {
                let says_so = has_flag(self.after, heir, DefFlags::OVERRIDE) || change.kind == ChangeKind::Renamed;
                let is_alone = ancestors(self.after, heir).is_empty() && self.after.name(heir) == self.before.name(old);
                (says_so && is_alone).then(|| "is no longer there for this method to override".to_owned())
            }
            (_, Some(new)) => {
                let fitted = covers(arity(self.before, was), arity(self.before, old));
                (fitted && !covers(arity(self.after, heir), arity(self.after, new)))
                    .then(|| "has new parameters, and this override still has the old ones".to_owned())
            }
            _ => None,
        }
    }

    /// The type that needed a removed method to satisfy an interface.
    fn unsatisfied_interface(&self, old: DefRef) -> Option<(DefRef, String)> {
        let required = ancestors(self.before, old).first().and_then(|parent| self.successor(parent.symbol))?;
        let owner = self.before.facts(old.file).owner_name(old.def);
        let lacking = has_flag(self.after, required, DefFlags::ABSTRACT).then(|| self.lacking(required))?;
        let namesakes = lacking.get(owner)?;
        let own =
            enclosing_type(self.before, old).and_then(|ty| self.successor(ty)).filter(|ty| namesakes.contains(ty));
        let ty = own.or(namesakes.first().copied())?;
        Some((ty, format!("is gone, and {} requires it", self.after.facts(required.file).owner_name(required.def))))
    }

    fn lacking(&self, method: DefRef) -> Rc<FxHashMap<&'a str, Vec<DefRef>>> {
        let by_name = || {
            let mut all: FxHashMap<_, Vec<DefRef>> = FxHashMap::default();
            self.types_without(method).into_iter().for_each(|ty| all.entry(self.after.name(ty)).or_default().push(ty));
            Rc::new(all)
        };
        self.lacking.borrow_mut().entry(method).or_insert_with(by_name).clone()
    }

    /// The concrete types that implemented the owner of an abstract method, and do not have that method.
    fn types_without(&self, method: DefRef) -> Vec<DefRef> {
        let Some(contract) = enclosing_type(self.after, method) else { return Vec::new() };
        // Where implementing is implicit, the view after no longer knows them.
        let old_contract =
            self.backward.get(&contract).copied().or(Some(contract).filter(|it| !self.touched.contains(&it.file)));
        let heirs = old_contract.map(|old| descendants(self.before, old)).unwrap_or_default();
        let mut types: Vec<DefRef> = heirs.into_iter().filter_map(|heir| self.successor(heir.symbol)).collect();

        let written = self.after.definitions(self.after.name(method)).into_iter();
        let written = written.filter(|&it| !has_flag(self.after, it, DefFlags::ABSTRACT));
        let owners: FxHashSet<&str> = written.map(|it| self.after.facts(it.file).owner_name(it.def)).collect();
        let has_it = |ty: DefRef| owners.contains(self.after.name(ty));
        types.retain(|&ty| {
            is_concrete(self.after, ty)
                && !has_it(ty)
                && !ancestors(self.after, ty).iter().any(|base| has_it(base.symbol))
        });
        types
    }
}

fn is_concrete(view: &View, ty: DefRef) -> bool {
    is_type(view, ty)
        && !matches!(view.def(ty).kind(), Kind::Interface | Kind::Trait)
        && !has_flag(view, ty, DefFlags::ABSTRACT)
        && !inner(view, ty).any(|def| has_flag(view, DefRef { def, ..ty }, DefFlags::ABSTRACT))
}

/// The fewest and the most arguments that a method takes.
fn arity(view: &View, method: DefRef) -> (usize, usize) {
    let mut all = parameters(view, method);
    all.retain(|parameter| !parameter.flags.contains(ParamFlags::RECEIVER));
    let open = ParamFlags::VARIADIC | ParamFlags::KEYWORDS;
    let required = all.iter().filter(|it| !it.flags.intersects(open | ParamFlags::OPTIONAL)).count();
    (required, if all.iter().any(|it| it.flags.intersects(open)) { usize::MAX } else { all.len() })
}

fn covers(heir: (usize, usize), base: (usize, usize)) -> bool {
    heir.0 <= base.0 && heir.1 >= base.1
}
