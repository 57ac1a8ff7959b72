//! The judgement of a change: each use of a contract that changed ends as broken, as in doubt, or as sound.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{Site, View};
use rutter_model::{DefFlags, DefRef, ExprId, FileId, Kind, Outcome, RefId};

use super::contract::{Contract, Difference};
use super::holders::Holders;
use super::lost::Withdrawn;
use super::mentions::Texts;
use super::{Certainty, ChangeKind, Comparison, FilePair, Flagged, SymbolChange, owner};
use crate::{Reading, Readings, is_likely, with_body};

/// Of the places that only a name ties to one symbol, so many are listed.
pub(super) const MOST_BY_NAME: usize = 50;

/// What a reason says of the places past that limit.
pub(super) fn unlisted(count: usize) -> String {
    if count > MOST_BY_NAME {
        format!(" ({} less likely ones are not listed)", count - MOST_BY_NAME)
    } else {
        String::new()
    }
}

pub(super) type Verdict = (Certainty, String);

pub(super) fn broken(reason: impl Into<String>) -> Option<Verdict> {
    Some((Certainty::Broken, reason.into()))
}

pub(super) fn in_doubt(reason: impl Into<String>) -> Option<Verdict> {
    Some((Certainty::ToCheck, reason.into()))
}

pub(super) fn broken_if(is_certain: bool, reason: impl Into<String>) -> Option<Verdict> {
    if is_certain { broken(reason) } else { in_doubt(reason) }
}

/// What a use relied on, and what it gets now.
pub(super) struct Delta<'a> {
    pub(super) old: DefRef,
    pub(super) new: DefRef,
    pub(super) was: Contract<'a>,
    pub(super) is: Contract<'a>,
    pub(super) differences: Vec<Difference>,
}

impl Delta<'_> {
    pub(super) fn has(&self, difference: Difference) -> bool {
        self.differences.contains(&difference)
    }
}

pub(super) struct Judge<'j, 'a> {
    pub(super) comparison: &'j Comparison<'a>,
    pub(super) before: &'a View,
    pub(super) after: &'a View,
    pub(super) readings: &'j Readings<'j>,
    /// The change that is being judged, by its index and its symbol's name.
    pub(super) cause: Option<usize>,
    pub(super) symbol: String,
    /// By the name of a type: the change through which values may have lost that type's members.
    pub(super) withdrawn: FxHashMap<String, Withdrawn>,
    pub(super) holders: FxHashMap<DefRef, Rc<Holders>>,
    /// The new names of types, by their old ones.
    renamed: FxHashMap<&'a str, &'a str>,
    /// For a changed file, the lines that its old version does not have, in order.
    fresh_lines: FxHashMap<FileId, Vec<u32>>,
    /// What several changes would each judge again.
    pub(super) judged: FxHashSet<(&'static str, DefRef)>,
    found: Vec<Flagged>,
}

impl<'a> Comparison<'a> {
    /// What `changes` leave wrong or in doubt, and what no longer leads anywhere though no symbol changed.
    /// `files` are some or all of those that were compared.
    pub fn flagged(
        &self,
        changes: &[SymbolChange],
        files: &[FilePair],
        readings: &Readings<'_>,
        texts: Texts<'_>,
    ) -> Vec<Flagged> {
        let renames = changes.iter().filter(|it| it.kind == ChangeKind::Renamed).filter_map(|it| it.old.zip(it.new));
        let renames = renames.filter(|&(_, new)| self.after.def(new).kind().is_type());
        let mut judge = Judge {
            comparison: self,
            before: self.before,
            after: self.after,
            readings,
            cause: None,
            symbol: String::new(),
            withdrawn: FxHashMap::default(),
            holders: FxHashMap::default(),
            renamed: renames.map(|(old, new)| (self.before.name(old), self.after.name(new))).collect(),
            fresh_lines: FxHashMap::default(),
            judged: FxHashSet::default(),
            found: Vec::new(),
        };
        for (cause, change) in changes.iter().enumerate() {
            let (view, symbol) = change.old.map_or((self.after, change.new), |old| (self.before, Some(old)));
            judge.symbol = symbol.map(|it| view.facts(it.file).qualified_name(it.def)).unwrap_or_default();
            judge.cause = Some(cause);
            let known = judge.found.len();
            judge.change(change);
            // A migration runs against the database as it was then.
            if change.old.is_some_and(|old| crate::stored::is_stored(self.before, old)) {
                let is_history = |it: &mut Flagged| rutter_model::migration_name(self.after.path(it.file)).is_some();
                judge.found.extract_if(known.., is_history).for_each(drop);
            }
        }
        judge.lost_meanings(files);
        judge.mentions(changes, texts);
        judge.found
    }
}

impl<'a> Judge<'_, 'a> {
    fn change(&mut self, change: &SymbolChange) {
        let is_reworded = |&(old, new): &(DefRef, DefRef)| self.comparison.may_differ_in_contract(old, new);
        let delta = change.old.zip(change.new).filter(is_reworded).map(|(old, new)| self.delta(old, new));
        self.dangling_uses(change);
        if let Some(delta) = delta.as_ref().filter(|delta| !delta.differences.is_empty()) {
            self.uses(delta);
        }
        delta.iter().for_each(|delta| _ = self.lost_props(delta));
        self.implementers(change, delta.as_ref());
        self.makings(change, delta.as_ref());
        if let (ChangeKind::Added, Some(new)) = (change.kind, change.new) {
            match self.after.def(new).kind() {
                Kind::Constructor => self.calls_of_new_constructor(new),
                _ => self.matches_without(new),
            }
        }
        // An object's functions are symbols, and a change to one of them stands for all that changed in the object.
        let symbol = change.new.or_else(|| self.comparison.successor(owner(change.old?, self.before)?));
        for symbol in std::iter::successors(symbol, |&inner| owner(inner, self.comparison.after)).collect::<Vec<_>>() {
            self.lost_keys(symbol);
        }
    }

    pub(super) fn delta(&self, old: DefRef, new: DefRef) -> Delta<'a> {
        let (was, is) = (self.contract_before(old), self.contract(new));
        Delta { old, new, differences: was.differences(&is, &|name| self.new_name(name)), was, is }
    }

    pub(super) fn contract_before(&self, old: DefRef) -> Contract<'a> {
        Contract::of(self.before, self.readings, old, &|name| self.new_name(name))
    }

    pub(super) fn contract(&self, new: DefRef) -> Contract<'a> {
        Contract::of(self.after, self.readings, new, &|_| None)
    }

    fn new_name(&self, name: &str) -> Option<String> {
        self.renamed.get(name).map(|&new| new.to_owned())
    }

    pub(super) fn reading(&self, file: FileId) -> Option<Rc<Reading>> {
        self.readings.of(self.after, file)
    }

    /// A site's file in detail, and its expression there. None for a site that a framework adds.
    pub(super) fn detailed(&self, site: Site) -> Option<(Rc<Reading>, ExprId)> {
        let (reference, reading) = (self.after.reference(site), self.reading(site.file)?);
        let (facts, name) = (reading.facts(), self.after.facts(site.file).str(reference.name));
        let place = (reference.line, reference.column);
        let from = facts.refs().slice(facts.refs().partition_point(|it| (it.line, it.column) < place)..);
        let mut here = from.iter().take_while(|it| (it.line, it.column) == place);
        let expr = here.find(|it| facts.str(it.name) == name && it.role() == reference.role())?.expr;
        Some((reading, expr))
    }

    /// What an expression of a detailed reading is proven to name, or to call.
    pub(super) fn meaning(&self, reading: &Reading, file: FileId, id: ExprId) -> Option<DefRef> {
        let (reference, refs) = (reading.facts().reference(reading.reference_of(id)?), self.after.facts(file).refs());
        let at = refs.partition_point(|it| (it.line, it.column) < (reference.line, reference.column));
        let site = refs.get(at).map(|_| Site { file, reference: RefId(at as u32) })?;
        if let Outcome::Resolved(symbol, _) = self.after.outcome(site) {
            Some(with_body(self.after, symbol))
        } else {
            None
        }
    }

    pub(super) fn flag(&mut self, site: Site, verdict: Option<Verdict>) {
        self.flag_as(site, verdict, false);
    }

    fn flag_as(&mut self, site: Site, verdict: Option<Verdict>, is_by_name: bool) {
        let Some((certainty, reason)) = verdict else { return };
        if certainty == Certainty::Broken || !self.is_revisited(site) {
            self.add(Flagged { is_by_name, ..Flagged::at(self.after, site, certainty, self.symbol.clone(), reason) });
        }
    }

    pub(super) fn flag_line(&mut self, file: FileId, line: u32, verdict: Option<Verdict>) {
        let Some((certainty, reason)) = verdict else { return };
        if certainty == Certainty::Broken || !self.has_fresh_line(file, line, line) {
            self.add(Flagged::on_line(self.after, file, line, certainty, self.symbol.clone(), reason));
        }
    }

    pub(super) fn flag_definition(&mut self, symbol: DefRef, verdict: Option<Verdict>) {
        let Some((certainty, reason)) = verdict else { return };
        self.add(Flagged::within(symbol, self.after.def(symbol).line, certainty, self.symbol.clone(), reason));
    }

    /// Flags sites that may mean `symbol`, each with what would be wrong if it did.
    pub(super) fn flag_possible(&mut self, symbol: Option<DefRef>, mut sites: Vec<(Site, String)>) {
        let others = unlisted(sites.len());
        if sites.len() > MOST_BY_NAME {
            let near: FxHashSet<FileId> =
                symbol.iter().flat_map(|it| self.after.references_into(it.file)).map(|(site, _)| site.file).collect();
            sites.sort_by_cached_key(|&(site, _)| {
                (!symbol.is_some_and(|it| is_likely(self.after, site, it)), !near.contains(&site.file))
            });
        }
        for (site, reason) in sites.into_iter().take(MOST_BY_NAME) {
            self.flag_as(site, in_doubt(format!("{reason}, if this means it{others}")), true);
        }
    }

    pub(super) fn add(&mut self, flagged: Flagged) {
        self.found.push(Flagged { cause: self.cause, ..flagged });
    }

    /// Whether the change itself rewrote a use. Its author has then seen it, and only what is proven is worth saying.
    fn is_revisited(&mut self, site: Site) -> bool {
        if !self.comparison.touched.contains(&site.file) {
            return false;
        }
        let line = self.after.reference(site).line;
        let last = self.detailed(site).map_or(line, |(reading, id)| reading.line_at(reading.details.span(id).end));
        self.has_fresh_line(site.file, line, last.max(line))
    }

    pub(super) fn has_fresh_line(&mut self, file: FileId, first: u32, last: u32) -> bool {
        if !self.comparison.touched.contains(&file) {
            return false;
        }
        if !self.fresh_lines.contains_key(&file) {
            let old = self.comparison.old_file(file).and_then(|old| self.readings.of(self.before, old));
            let known: FxHashSet<String> = old.iter().flat_map(|it| it.plain_lines()).collect();
            let new = self.reading(file).map(|it| it.plain_lines()).unwrap_or_default();
            let fresh = (1..).zip(new).filter(|(_, line)| !line.is_empty() && !known.contains(line));
            self.fresh_lines.insert(file, fresh.map(|(number, _)| number).collect());
        }
        let fresh = &self.fresh_lines[&file];
        fresh.get(fresh.partition_point(|&line| line < first)).is_some_and(|&line| line <= last)
    }

    /// Whether a definition's header is as it was, so that its author has not looked at it.
    pub(super) fn is_header_kept(&self, new: DefRef) -> bool {
        self.comparison.predecessor(new).is_some_and(|old| !self.comparison.may_differ_in_contract(old, new))
    }

    pub(super) fn has_flag(&self, symbol: DefRef, flag: DefFlags) -> bool {
        crate::family::has_flag(self.after, symbol, flag)
    }
}
