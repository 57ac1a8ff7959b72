//! Whether every edge of the patched text leads where it did.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_graph::{Site, View};
use rutter_locate::Symbol;
use rutter_model::{DefId, DefRef, FileId, Kind, Outcome, RefId};
use rutter_resolve::paths::folder;
use rutter_workspace::{Error, Result};

use crate::Context;
use crate::patch::{Patch, Splice};
use crate::words::LineStarts;

const MOST_NAMED: usize = 5;

/// A line and a column.
type Position = (u32, u32);

/// The graph on each side of a patch.
pub(crate) struct Trial<'a> {
    cx: &'a Context<'a>,
    patch: &'a Patch,
    pub(crate) after: View,
    shifts: FxHashMap<FileId, Shift<'a>>,
    /// The definitions whose names change.
    renamed: &'a FxHashSet<DefRef>,
}

pub(crate) struct Fault {
    pub(crate) site: Site,
    why: String,
}

/// Where the places of an edited file end up.
struct Shift<'a> {
    splices: &'a [Splice],
    /// Where the new text of each splice starts.
    starts: Vec<usize>,
    new_lines: LineStarts,
}

impl<'a> Shift<'a> {
    fn new(splices: &'a [Splice], new_text: &str) -> Self {
        let (mut starts, mut added, mut removed) = (Vec::new(), 0, 0);
        for splice in splices {
            starts.push(splice.old.start + added - removed);
            (added, removed) = (added + splice.new.len(), removed + splice.old.len());
        }
        Self { splices, starts, new_lines: LineStarts::of(new_text) }
    }

    /// None if what stood there need not be there afterwards.
    fn of(&self, offset: usize) -> Option<RangeInclusive<Position>> {
        let (first, last) = match self.splices.partition_point(|splice| splice.old.start <= offset).checked_sub(1) {
            None => (offset, offset),
            Some(at) => {
                let (splice, start) = (&self.splices[at], self.starts[at]);
                match offset.checked_sub(splice.old.end) {
                    Some(beyond) => (start + splice.new.len() + beyond, start + splice.new.len() + beyond),
                    None if splice.keeps_edges => (start, start + splice.new.len().saturating_sub(1)),
                    None => return None,
                }
            }
        };
        Some(self.new_lines.position(first)..=self.new_lines.position(last))
    }
}

impl<'a> Trial<'a> {
    pub(crate) fn new(cx: &'a Context<'a>, patch: &'a Patch, renamed: &'a FxHashSet<DefRef>) -> Result<Self> {
        let shifts = patch.splices.iter().map(|(&file, splices)| (file, Shift::new(splices, &patch.text(cx, file))));
        Ok(Self { cx, patch, after: patch.resolved(cx)?, shifts: shifts.collect(), renamed })
    }

    /// Those of the patch's own files, and of `others`, but for the lines that were `given_up`.
    pub(crate) fn faults(&self, others: impl IntoIterator<Item = FileId>, given_up: &[(FileId, u32)]) -> Vec<Fault> {
        let view = self.cx.view;
        let files: BTreeSet<FileId> = self.patch.files(view).into_iter().chain(others).collect();
        let (given_up, mut faults): (FxHashSet<_>, _) = (given_up.iter().copied().collect(), Vec::new());
        for file in files.into_iter().filter(|&file| view.kind(file).has_facts()) {
            let new_file = self.file_after(file);
            let places = new_file.into_iter().flat_map(|file| self.after.facts(file).refs().iter().zip(0..));
            let mut places: Vec<(Position, u32)> = places.map(|(it, index)| ((it.line, it.column), index)).collect();
            places.sort_unstable();
            for ((reference, outcome), index) in view.facts(file).refs().iter().zip(view.outcomes(file)).zip(0..) {
                let Some(mut range) = self.shifted(file, reference.line, reference.column) else { continue };
                if reference.framework.get().is_some() {
                    range = (range.start().0, 0)..=(range.end().0, u32::MAX);
                }
                let there = places[places.partition_point(|it| it.0 < *range.start())..].iter();
                let there = there.take_while(|it| range.contains(&it.0)).zip(new_file.into_iter().cycle());
                let there: Vec<Site> = there.map(|(it, file)| Site { file, reference: RefId(it.1) }).collect();
                let site = Site { file, reference: RefId(index) };
                let why = self.judge(site, &outcome, &there).filter(|_| !given_up.contains(&(file, reference.line)));
                faults.extend(why.map(|why| Fault { site, why }));
            }
        }
        faults
    }

    /// What is wrong with a site, given the references that stand in its place afterwards.
    fn judge(&self, site: Site, before: &Outcome, there: &[Site]) -> Option<String> {
        let (view, after) = (self.cx.view, &self.after);
        let target = |&site: &Site| if let Outcome::Resolved(it, _) = after.outcome(site) { Some(it) } else { None };
        let instead = || there.iter().find_map(target).map(|other| Symbol::of(after, other));
        let name = || self.cx.name(site);
        match before {
            Outcome::Resolved(old, _) => {
                let kept =
                    there.iter().find_map(|site| Some((*site, target(site).filter(|&new| self.is_same(*old, new))?)));
                let was = || Symbol::of(view, *old);
                let Some((new_site, new)) = kept else {
                    let is_local = there.iter().all(|&it| after.outcome(it) == Outcome::Local);
                    return Some(match instead() {
                        Some(other) => format!("`{}` would mean {other}, and not {}", name(), was()),
                        None if is_local => format!("`{}` would mean a local variable, and not {}", name(), was()),
                        None => format!("`{}` would no longer lead to {}", name(), was()),
                    });
                };
                let word = denied(after, new_site, new)?;
                denied(view, site, *old).is_none().then(|| format!("{} would be {word} there", was()))
            }
            Outcome::OneOf(olds) => {
                let keeps = |&site: &Site| match after.outcome(site) {
                    Outcome::OneOf(news) => olds.iter().all(|&old| news.iter().any(|&new| self.is_same(old, new))),
                    _ => false,
                };
                let is_whole = olds.iter().all(|old| self.renamed.contains(old))
                    || olds.iter().all(|old| !self.renamed.contains(old));
                (is_whole && !there.iter().any(keeps))
                    .then(|| format!("`{}` would no longer lead where it does", name()))
            }
            // What was not proven cannot be lost, but it can be captured.
            Outcome::Unknown | Outcome::External(_) | Outcome::Local => {
                let is_renamed = |new: DefRef| self.renamed.iter().any(|&old| self.is_same(old, new));
                let is_captured =
                    |site: &Site| target(site).is_some_and(|new| *before != Outcome::Unknown || is_renamed(new));
                let is_respelled =
                    || there.iter().all(|&it| after.facts(it.file).str(after.reference(it).name) != name());
                let is_captured = there.iter().all(is_captured) && !is_respelled();
                instead().filter(|_| is_captured).map(|other| format!("`{}` would mean {other}", name()))
            }
        }
    }

    fn shifted(&self, file: FileId, line: u32, column: u32) -> Option<RangeInclusive<Position>> {
        match self.shifts.get(&file) {
            Some(shift) => shift.of(self.cx.source(file).lines.offset(line, column)),
            None => Some((line, column)..=(line, column)),
        }
    }

    /// Each of `files`, whole, in the patched graph.
    pub(crate) fn whole_files(&self, files: impl IntoIterator<Item = FileId>) -> Vec<DefRef> {
        files.into_iter().filter_map(|file| Some(DefRef { file: self.file_after(file)?, def: DefId::NONE })).collect()
    }

    pub(crate) fn file_after(&self, file: FileId) -> Option<FileId> {
        self.after.file(self.patch.path(self.cx.view, file))
    }

    /// Whether `new`, in the patched graph, is what `old` has become.
    pub(crate) fn is_same(&self, old: DefRef, new: DefRef) -> bool {
        let (view, after) = (self.cx.view, &self.after);
        let (expected, found) = (self.patch.path(view, old.file), after.path(new.file));
        match (old.def.get(), new.def.get()) {
            (None, None) => {
                expected == found || self.cx.dialect(old.file).folder_is_package && folder(expected) == folder(found)
            }
            (Some(_), Some(_)) if expected == found => {
                let (was, is) = (view.def(old), after.def(new));
                let has_its_name = was.is_derived() || view.name(old) == after.name(new) || self.renamed.contains(&old);
                let is_on_its_line = || {
                    let Some(shift) = self.shifts.get(&old.file) else { return was.line == is.line };
                    // The end of its line stays, whatever becomes of the start.
                    let source = self.cx.source(old.file);
                    let end = crate::words::line_end(&source.text, source.lines.offset(was.line, 0)).saturating_sub(1);
                    shift.of(end).is_none_or(|range| (range.start().0..=range.end().0).contains(&is.line))
                };
                was.kind() == is.kind() && has_its_name && is_on_its_line()
            }
            _ => false,
        }
    }
}

pub(crate) fn refusal(cx: &Context<'_>, faults: &[Fault]) -> Error {
    let place = |fault: &Fault| (fault.site.file, cx.view.reference(fault.site).line);
    let mut lines = faults.chunk_by(|a, b| place(a) == place(b)).map(|same| {
        let (file, line) = place(&same[0]);
        cx.refuse(file, line, &same[0].why).to_string()
    });
    let first = Error::failed(lines.next().unwrap_or_default());
    let error = lines.by_ref().take(MOST_NAMED - 1).fold(first, |error, line| error.with_line(&line));
    match lines.count() {
        0 => error,
        more => error.with_line(&format!("and {more} more")),
    }
}

/// Why a site may not use a symbol, or the type through which a constructor is named.
fn denied(view: &View, site: Site, symbol: DefRef) -> Option<&'static str> {
    let is_constructor = symbol.def.get().is_some() && view.def(symbol).kind() == Kind::Constructor;
    let types = if is_constructor { rutter_analysis::owners(view, symbol) } else { Vec::new() };
    [symbol].into_iter().chain(types).find_map(|named| rutter_analysis::denied(view, site, named))
}
