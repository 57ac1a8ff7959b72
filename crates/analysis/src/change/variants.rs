//! The code that handled every variant of an enum, which now has one more.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{Site, View};
use rutter_model::{CompoundKind, DefRef, Kind, Role, Span};

use super::judge::{Judge, broken, in_doubt};
use super::owner;
use super::records::written_supertypes;
use crate::family::{inner, subs, supers};
use crate::languages::rules;
use crate::user_of;

impl Judge<'_, '_> {
    pub(super) fn matches_without(&mut self, added: DefRef) {
        let mut old = siblings(self.after, added);
        old.retain(|&it| self.comparison.predecessor(it).is_some());
        if old.is_empty() {
            return;
        }
        let mut by_user: FxHashMap<DefRef, Vec<(Site, DefRef)>> = FxHashMap::default();
        for &variant in old.iter().chain([&added]) {
            for site in
                self.after.references(variant).into_iter().filter(|&it| self.after.reference(it).role() != Role::Import)
            {
                by_user.entry(user_of(self.after, site)).or_default().push((site, variant));
            }
        }
        for sites in by_user.into_values().filter(|sites| names_all(sites.iter().map(|it| it.1), added, old.len())) {
            let Some(&(first, _)) = sites.iter().min() else { continue };
            let matches = self.exhaustive_matches(&sites, added, old.len());
            for &line in &matches {
                self.flag_line(first.file, line, broken("is new, and this match has no arm for it"));
            }
            if matches.is_empty() && old.len() > 1 && sites.iter().all(|it| it.1 != added) {
                self.flag(first, in_doubt("is new, and this code names every other variant"));
            }
        }
    }

    /// The lines of the matches that have a variant in every arm's pattern, and so no arm for any other.
    fn exhaustive_matches(&self, sites: &[(Site, DefRef)], added: DefRef, count: usize) -> Vec<u32> {
        let file = sites[0].0.file;
        let Some((keyword, reading)) =
            rules(self.after, file).exhaustive_match.and_then(|it| Some((it, self.reading(file)?)))
        else {
            return Vec::new();
        };
        let (facts, details) = (reading.facts(), &reading.details);
        let offset = |site| Some(details.ref_span(reading.reference_of(self.detailed(site)?.1)?).start);
        let named: Vec<(u32, DefRef)> = sites.iter().filter_map(|&(site, it)| Some((offset(site)?, it))).collect();
        let mut lines = Vec::new();
        for (id, arms) in facts.expr_ids().filter_map(|id| Some((id, facts.parts(id, CompoundKind::Either)?))) {
            let (whole, mut handled) = (details.span(id), Vec::new());
            let (mut at, mut is_closed) = (whole.start, whole.of(&reading.text).starts_with(keyword));
            for arm in arms.iter().map(|arm| details.span(arm)) {
                let (pattern, before) = (Span::new(at, arm.start), handled.len());
                handled.extend(named.iter().filter(|it| pattern.contains(it.0)).map(|it| it.1));
                is_closed &= handled.len() > before;
                at = arm.end;
            }
            if is_closed && !handled.contains(&added) && names_all(handled.into_iter(), added, count) {
                lines.push(reading.line_at(whole.start));
            }
        }
        lines
    }
}

fn names_all(variants: impl Iterator<Item = DefRef>, added: DefRef, count: usize) -> bool {
    variants.filter(|&it| it != added).collect::<FxHashSet<_>>().len() == count
}

/// All the variants of the enum that `variant` is one of, or all the subtypes of the sealed type. Else none.
fn siblings(view: &View, variant: DefRef) -> Vec<DefRef> {
    let rules = rules(view, variant.file);
    if view.def(variant).kind().is_type() {
        let is_sealed = |&(ty, _): &(DefRef, _)| {
            view.facts(ty.file).str(view.def(ty).signature).split(' ').any(|word| Some(word) == rules.sealing_word)
        };
        let sealed = supers(view, variant).into_iter().filter(is_sealed);
        return sealed.flat_map(|(ty, _)| subs(view, ty)).map(|(heir, _)| heir).collect();
    }
    let Some(ty) = owner(variant, view) else { return Vec::new() };
    let has_constants = written_supertypes(view, ty).iter().any(|base| rules.enum_bases.contains(base));
    let is_variant = |it: &DefRef| {
        let def = view.def(*it);
        let is_constant = has_constants && def.kind() == Kind::Constant;
        def.parent == ty.def && (def.kind() == Kind::Variant || is_constant)
    };
    if is_variant(&variant) {
        inner(view, ty).map(|def| DefRef { def, ..ty }).filter(is_variant).collect()
    } else {
        Vec::new()
    }
}
