//! The keys that a constant object has lost, or that a function no longer takes. They are no definitions.

use rustc_hash::FxHashMap;
use rutter_model::{CompoundKind, DefFlags, DefRef, Expr, ExprId, Facts, LiteralKind, Value};

use super::contract::Contract;
use super::judge::{Delta, Judge, broken_if, in_doubt};
use super::records::last_name;
use super::values::{Making, field};
use crate::Reading;
use crate::languages::{Rules, rules};
use crate::uses::{Wanted, direct_users};

impl Judge<'_, '_> {
    pub(super) fn lost_keys(&mut self, new: DefRef) -> Option<()> {
        let (def, rules) = (self.after.def(new), rules(self.after, new.file));
        let old = self.comparison.predecessor(new).filter(|_| def.kind().is_data() && !def.is_derived())?;
        (self.before.def(old).shape != def.shape
            && !self.before.def(old).is_derived()
            && self.judged.insert(("keys", new)))
        .then_some(())?;
        let (before, after) = (self.readings.of(self.before, old.file)?, self.reading(new.file)?);
        let (was, is) = (value_of(&before, old)?, value_of(&after, new)?);
        entries(before.facts(), rules, was)?;
        let is_fixed = def.flags.contains(DefFlags::READONLY) && after.details.contract(new.def).ty.is_none();
        let mut known = FxHashMap::default();
        for site in self.after.references(new) {
            let Some((reading, mut id)) = self.detailed(site) else { continue };
            let (mut was, mut is, mut path) = (was, is, self.after.facts(new.file).qualified_name(new.def));
            while let Some((outer, key)) = key_read(&reading, id) {
                let both = || entries(before.facts(), rules, was).zip(entries(after.facts(), rules, is));
                let Some(((were, _), (are, is_open))) = known.entry((was, is)).or_insert_with(both) else { break };
                let Some(&held) = were.get(key) else { break };
                path = format!("{path}.{key}");
                if let Some(&holds) = are.get(key) {
                    (was, is, id) = (held, holds, outer);
                    continue;
                }
                let is_written = reading.facts().assignments().iter().any(|it| it.target == outer);
                // A function is a definition, and its uses are judged as any other's.
                if !is_written && !matches!(before.facts().expr(held), Expr::Function(_)) {
                    let is_certain =
                        is_fixed && !*is_open && matches!(reading.facts().expr(outer), Expr::Member { .. });
                    let token = reading
                        .reference_of(outer)
                        .map_or(reading.details.span(outer), |it| reading.details.ref_span(it));
                    let symbol = std::mem::replace(&mut self.symbol, path);
                    self.flag_line(site.file, reading.line_at(token.start), broken_if(is_certain, "is gone"));
                    self.symbol = symbol;
                }
                break;
            }
        }
        Some(())
    }

    /// The keys that a function took out of its first argument, where no type lists them.
    pub(super) fn lost_props(&mut self, delta: &Delta<'_>) -> Option<()> {
        let is_taken_apart = |it: &Contract<'_>| {
            it.parameters.first().is_some_and(|first| first.name.is_empty()) && it.parameter_types[0].is_none()
        };
        (delta.is.kind.is_callable() && is_taken_apart(&delta.was) && is_taken_apart(&delta.is)).then_some(())?;
        let (before, after) = (self.readings.of(self.before, delta.old.file)?, self.reading(delta.new.file)?);
        let (were, are) = (keys_in_header(&before, delta.old), keys_in_header(&after, delta.new));
        let takes_the_rest = after.details.contract(delta.new.def).header.span.of(&after.text).contains("...");
        for site in
            direct_users(self.after, delta.new, Wanted::Calls).into_iter().map(|it| it.site).filter(|_| !takes_the_rest)
        {
            let literal = || {
                let (reading, value) = self.argument_for(site, delta.new, 0)?;
                Some(Making::new(&reading, site.file, value, reading.facts().parts(value, CompoundKind::Map)?))
            };
            for (name, _, line) in self.element(site).or_else(literal).map(|it| it.fields).unwrap_or_default() {
                let is_lost = were.contains(&name.as_str()) && !are.contains(&name.as_str());
                self.flag_line(
                    site.file,
                    line,
                    in_doubt(format!("is given `{name}`, which it no longer takes")).filter(|_| is_lost),
                );
            }
        }
        Some(())
    }
}

fn keys_in_header(reading: &Reading, function: DefRef) -> Vec<&str> {
    let facts = reading.facts();
    let all = reading.references_in(reading.details.contract(function.def).header.span).map(|id| facts.reference(id));
    all.filter(|it| matches!(facts.expr(it.expr), Expr::Member { .. })).map(|it| facts.str(it.name)).collect()
}

fn value_of(reading: &Reading, symbol: DefRef) -> Option<ExprId> {
    let facts = reading.facts();
    facts.bindings().iter().find(|it| it.def == symbol.def)?.value.get()
}

/// The values of a literal by their keys, and whether it takes more from elsewhere.
fn entries<'f>(facts: Facts<'f>, rules: &Rules, mut id: ExprId) -> Option<(FxHashMap<&'f str, ExprId>, bool)> {
    loop {
        id = match (facts.value(id), facts.expr(id)) {
            (Some(Value::Compound(CompoundKind::Cast, parts)), _) => facts.list(parts).first()?,
            (Some(Value::Compound(CompoundKind::Map, parts)), _) => {
                let all: FxHashMap<_, _> = facts.list(parts).iter().filter_map(|part| field(facts, part)).collect();
                let is_open = all.len() < parts.len as usize;
                return Some((all, is_open));
            }
            (None, Expr::Call { callee, args }) if rules.freezers.contains(&last_name(facts, callee)) => {
                match (facts.list(args).first(), facts.expr(callee)) {
                    (Some(argument), _) | (None, Expr::Member { base: argument, .. }) => argument,
                    _ => return None,
                }
            }
            _ => return None,
        };
    }
}

/// The expression that takes a key from `id`, and that key.
fn key_read(reading: &Reading, mut id: ExprId) -> Option<(ExprId, &str)> {
    let facts = reading.facts();
    loop {
        let outer = reading.parent(id)?;
        return match (facts.value(outer), facts.expr(outer)) {
            (Some(Value::Compound(CompoundKind::Cast, _)), _) => {
                id = outer;
                continue;
            }
            (None, Expr::Member { name, .. }) => Some((outer, facts.str(name))),
            (None, Expr::Index { base, args }) if base == id => match facts.value(facts.list(args).first()?)? {
                Value::Literal(LiteralKind::String | LiteralKind::Symbol, key) => Some((outer, facts.str(key))),
                _ => None,
            },
            _ => None,
        };
    }
}
