//! What a change to a type's fields does to the places that make a value of it.

use rustc_hash::FxHashMap;
use rutter_graph::{Site, View};
use rutter_model::{DefFlags, DefRef, Expr, ExprId, FileId, Kind, Role};

use super::arguments::{Arguments, parameters};
use super::calls::fits;
use super::contract::Difference;
use super::judge::{Delta, Judge, broken, broken_if, in_doubt};
use super::uses::type_change;
use super::values::Making;
use super::{ChangeKind, SymbolChange, owner, records};
use crate::family::inner;
use crate::languages::{Literals, rules};
use crate::uses::{Wanted, direct_users};
use crate::{ancestors, descendants};

/// What became of one field.
enum Fate<'d> {
    Required,
    /// It may be left out, unless fields are given by their place.
    Optional,
    Gone,
    Retyped(&'d Delta<'d>),
}

impl<'a> Judge<'_, 'a> {
    pub(super) fn makings<'d>(&mut self, change: &SymbolChange, delta: Option<&'d Delta<'d>>) {
        let is_elsewhere = matches!(change.kind, ChangeKind::Removed | ChangeKind::Renamed | ChangeKind::Moved);
        if let Some(old) = change.old.filter(|&old| is_elsewhere && is_field(self.before, old))
            && let Some(ty) = owner(old, self.before).and_then(|ty| self.comparison.successor(ty))
            && fields(self.after, ty).iter().all(|&it| self.after.name(it) != self.before.name(old))
        {
            let at = fields(self.after, ty).first().map_or(0, |&it| self.after.def(it).start);
            self.field_changed(ty, self.before.name(old), at, &Fate::Gone);
        }
        let Some(new) = change.new else { return };
        if delta.is_some_and(|it| it.has(Difference::Parameters) && it.is.kind == Kind::Variant) {
            self.literals_of_variant(change.old.unwrap_or(new), new);
        }
        let Some(ty) = owner(new, self.after).filter(|_| is_field(self.after, new)) else { return };
        let is_required = !self.has_flag(new, DefFlags::OPTIONAL);
        let fate = match delta {
            _ if change.kind == ChangeKind::Added || is_elsewhere => {
                if is_required {
                    Fate::Required
                } else {
                    Fate::Optional
                }
            }
            Some(delta) if delta.has(Difference::Required) => Fate::Required,
            Some(delta) if delta.has(Difference::Type) || delta.has(Difference::Parameters) => Fate::Retyped(delta),
            _ => return,
        };
        self.field_changed(ty, self.after.name(new), self.after.def(new).start, &fate);
    }

    fn field_changed(&mut self, ty: DefRef, name: &str, at: u32, fate: &Fate<'_>) {
        let Some(old) = self.comparison.predecessor(ty) else { return };
        let (rules, kind) = (rules(self.after, ty.file), self.after.def(ty).kind());
        let is_record = records::parameters(self.after, ty).is_some();
        if is_record {
            self.calls_of_record(ty, name, fate);
        }
        let is_contextual = match rules.literals {
            Literals::Contextual => !matches!(kind, Kind::Class | Kind::Enum) && self.has_written_type(ty),
            _ => is_record && records::is_map(self.after, ty),
        };
        let makings = match rules.literals {
            _ if matches!(fate, Fate::Optional) && is_contextual => return,
            _ if is_contextual => {
                let holders = self.holders(ty, at);
                self.contextual_values(&holders)
            }
            Literals::Named if kind == Kind::Struct => self.named_literals(ty, &fields(self.after, ty)),
            Literals::Initialised if matches!(fate, Fate::Required) => return self.initialisers(ty, name),
            _ => return,
        };
        let were = fields(self.before, old);
        if rules.literals == Literals::Named && matches!(fate, Fate::Required) {
            self.patterns_without(ty, name, were.len());
        }
        for making in &makings {
            self.judge_making(making, &were, name, fate);
        }
    }

    /// A pattern that took every field apart has no rest for one more.
    fn patterns_without(&mut self, ty: DefRef, name: &str, count: usize) {
        let mut named: FxHashMap<(FileId, ExprId), (Site, Vec<&str>)> = FxHashMap::default();
        for site in fields(self.after, ty).into_iter().flat_map(|it| self.after.references(it)) {
            let (facts, reference) = (self.after.facts(site.file), self.after.reference(site));
            if let Expr::Member { base, name } = facts.expr(reference.expr)
                && let Expr::Of(written) = facts.expr(base)
            {
                named.entry((site.file, written)).or_insert((site, Vec::new())).1.push(facts.str(name));
            }
        }
        for (site, _) in named.into_values().filter(|(_, names)| names.len() == count && !names.contains(&name)) {
            let Some((reading, id)) = self.detailed(site) else { continue };
            let Expr::Member { base, .. } = reading.facts().expr(id) else { continue };
            let Expr::Of(written) = reading.facts().expr(base) else { continue };
            let is_literal =
                reading.parent(written).is_some_and(|it| matches!(reading.facts().expr(it), Expr::New { .. }));
            self.flag(site, in_doubt("is new, and this pattern names every other field").filter(|_| !is_literal));
        }
    }

    /// An object's own functions are members too, but no type that others must fit.
    fn has_written_type(&self, ty: DefRef) -> bool {
        !self.after.def(ty).kind().is_data()
            || self
                .reading(ty.file)
                .is_some_and(|it| !self.after.def(ty).is_derived() && it.details.contract(ty.def).ty.is_some())
    }

    /// `were` are the type's fields before the change.
    fn judge_making(&mut self, making: &Making, were: &[DefRef], name: &str, fate: &Fate<'_>) {
        let (before, rules) = (self.before, rules(self.after, making.file));
        let is_required = |&&it: &&DefRef| {
            !before.def(it).flags.contains(DefFlags::OPTIONAL) && !rules.implied_fields.contains(&before.name(it))
        };
        let is_known = |name: &str| were.iter().any(|&it| before.name(it) == name);
        let was_whole = were.iter().filter(is_required).all(|&it| making.field(before.name(it)).is_some());
        let shared = making.fields.iter().filter(|(name, ..)| is_known(name)).count();
        let looks_alike =
            shared > 0 && (shared == making.fields.len() && (was_whole || making.is_open) || was_whole && shared > 1);
        if making.ty.is_none() && !looks_alike {
            return;
        }
        let has_it = |ty: DefRef| fields(self.after, ty).iter().any(|&it| self.after.name(it) == name);
        let is_certain = making.is_checked && rules.is_typed;
        let (line, verdict) = match (fate, making.field(name)) {
            (Fate::Retyped(delta), _) if making.positional > 0 => (making.line, type_change(delta).and_then(in_doubt)),
            (_, _) if making.positional > 0 => {
                let now = making.ty.map_or(0, |ty| fields(self.after, ty).len());
                let reason = format!(
                    "changes the number of fields, of which {} are given here by their place",
                    making.positional
                );
                (making.line, broken(reason).filter(|_| making.positional == were.len() && now != were.len()))
            }
            (Fate::Required, None) if making.is_open && (making.ty.is_none() || rules.literals == Literals::Named) => {
                return;
            }
            (Fate::Required, None) if making.is_open => {
                (making.line, in_doubt("is now required, and this value may lack it"))
            }
            (Fate::Required, None) => {
                let is_certain = is_certain && !rules.implied_fields.contains(&name);
                (making.line, broken_if(is_certain, "is now required, and is not given here"))
            }
            (Fate::Gone, Some(&(.., line))) if !making.ty.is_some_and(has_it) => (
                line,
                broken_if(
                    is_certain && !making.ty.is_some_and(|ty| self.may_take_any_field(ty)),
                    "is gone, and is given here",
                ),
            ),
            (Fate::Retyped(delta), Some(&(.., line))) if delta.is.kind.is_callable() => {
                (line, in_doubt("has another signature, and is given here"))
            }
            (Fate::Retyped(delta), Some(&(_, value, line))) => {
                let Some((was, is)) = delta.was.ty.as_ref().zip(delta.is.ty.as_ref()) else { return };
                let fit = self.reading(making.file).and_then(|reading| fits(&reading, rules, value, is));
                let verdict = type_change(delta).and_then(|reason| broken_if(is_certain && fit == Some(false), reason));
                (line, verdict.filter(|_| !is.accepts(was) && fit != Some(true)))
            }
            _ => return,
        };
        let is_proven = verdict.as_ref().is_some_and(|(certainty, _)| *certainty == super::Certainty::Broken);
        if is_proven || !making.is_open || !self.has_fresh_line(making.file, making.line, making.last_line) {
            self.flag_line(making.file, line, verdict);
        }
    }

    /// Whether a type has fields that the project does not list: by a library's supertype, or by an index.
    fn may_take_any_field(&self, ty: DefRef) -> bool {
        let lineage = ancestors(self.after, ty).into_iter().map(|it| it.symbol).chain([ty]);
        lineage.into_iter().any(|it| {
            let (facts, def) = (self.after.facts(it.file), self.after.def(it));
            let has_index = facts.bindings_of(rutter_model::Name::new("[]")).iter().any(|row| row.scope == def.scope);
            let unknown =
                records::written_supertypes(self.after, it).len() > crate::family::supers(self.after, it).len();
            has_index || unknown || def.kind() == Kind::TypeAlias
        })
    }

    /// A record is made by calling it, or one of its heirs.
    fn calls_of_record(&mut self, ty: DefRef, name: &str, fate: &Fate<'_>) {
        for new in descendants(self.after, ty).into_iter().map(|it| it.symbol).chain([ty]) {
            let Some(old) = self.comparison.predecessor(new).filter(|_| records::parameters(self.after, new).is_some())
            else {
                continue;
            };
            let mut delta = self.delta(old, new);
            let place = delta.is.parameters.iter().position(|it| it.name == name);
            if let (Fate::Retyped(field), Some(is)) = (fate, place)
                && let Some(was) = delta.was.parameters.iter().position(|it| it.name == name)
            {
                delta.was.parameter_types[was].clone_from(&field.was.ty);
                delta.is.parameter_types[is].clone_from(&field.is.ty);
            } else if !delta.has(Difference::Parameters) {
                continue;
            }
            for site in direct_users(self.after, new, Wanted::Calls)
                .into_iter()
                .filter(|it| it.role == Role::Call)
                .map(|it| it.site)
            {
                let is_given = Arguments::at(self.after, site).is_some_and(|it| it.names(name));
                // Other fields may have changed too, and each answers for itself.
                let is_other = |reason: &str| {
                    reason.contains('`') && !reason.contains(&format!("`{name}`")) && !reason.contains("where it took")
                };
                let verdict = self.judge_arguments(&delta, site).filter(|(_, reason)| !is_other(reason));
                let is_dropped = is_given && matches!(fate, Fate::Gone);
                let symbol = std::mem::replace(&mut self.symbol, self.after.name(new).to_owned());
                self.flag(
                    site,
                    verdict.or(in_doubt(format!("is given `{name}`, which it no longer has")).filter(|_| is_dropped)),
                );
                self.symbol = symbol;
            }
        }
    }

    /// `new Point { X = 1 }`, where only a field that says so is required.
    fn initialisers(&mut self, ty: DefRef, name: &str) {
        let is_own =
            |it: &DefRef| self.after.name(*it) == name && parameters(self.after, ty).iter().all(|it| it.name != name);
        let Some(field) = fields(self.after, ty).into_iter().find(is_own) else { return };
        let written = self.after.references(field).into_iter().filter(|&it| self.after.reference(it).is_write());
        let givers: Vec<DefRef> = written.map(|site| crate::user_of(self.after, site)).collect();
        for found in direct_users(self.after, ty, Wanted::Calls).into_iter().filter(|it| !givers.contains(&it.user)) {
            self.flag(found.site, in_doubt("is now required, and is not given here"));
        }
    }

    /// The fields of a variant are its parameters, and no definitions.
    fn literals_of_variant(&mut self, old: DefRef, new: DefRef) {
        for making in self.named_literals(new, &[]) {
            let arguments = Arguments::by_name(making.fields.iter().map(|(name, ..)| name.as_str()));
            let mismatch =
                arguments.mismatch(self.after, new).filter(|_| arguments.mismatch(self.before, old).is_none());
            self.flag_line(making.file, making.line, mismatch.and_then(|it| broken(it.since_change())));
        }
    }
}

/// A member that a literal may have to give. An interface's methods are such too.
fn is_field(view: &View, member: DefRef) -> bool {
    let def = view.def(member);
    let is_member = matches!(def.kind(), Kind::Field | Kind::Property)
        || def.kind() == Kind::Method && def.flags.contains(DefFlags::DECLARATION);
    is_member && !def.flags.contains(DefFlags::STATIC) && !def.is_derived()
}

/// Those that a type has itself, and then those that it inherits, unless it only embeds their types.
fn fields(view: &View, ty: DefRef) -> Vec<DefRef> {
    let inherits = rules(view, ty.file).literals != Literals::Named;
    let lineage = [ty].into_iter().chain(ancestors(view, ty).into_iter().map(|it| it.symbol).filter(|_| inherits));
    let own = |ty: DefRef| {
        inner(view, ty).map(move |def| DefRef { def, ..ty }).filter(move |&it| view.def(it).parent == ty.def)
    };
    lineage.flat_map(own).filter(|&it| is_field(view, it)).collect()
}
