//! One chunk of code, checked and ready to be entered in a review.

use std::ops::RangeInclusive;

use super::footprint::{Footprint, Print, is_same_symbol};
use super::review::{Entry, State};
use crate::rules::SYNTAX_ERROR;
use crate::{BROKEN_CALLER, Checked, Definition, Finding, Patch, Severity, Subject};

/// The lines on each side of a finding that count as its code, where it is in no definition.
const NEARBY: u32 = 1;

/// A finding of the caller's own.
pub struct Remark {
    pub severity: Severity,
    pub category: String,
    pub message: String,
    pub line: Option<u32>,
}

/// A line anywhere in the project that the change breaks.
#[derive(Clone)]
pub struct BrokenUse {
    pub file: String,
    pub line: u32,
    pub message: String,
    pub evidence: String,
    /// The file and the symbol whose change breaks it.
    pub cause: (String, String),
}

pub struct Reading {
    pub(super) file: String,
    /// Masked, as all is from which something is stored.
    pub(super) text: String,
    /// None for a diff.
    pub(super) code: Option<Print>,
    pub(super) on_disk: Option<String>,
    /// The line of the file at which the chunk starts, if it is there.
    first_line: Option<u32>,
    /// All that the text defines, by the chunk's lines.
    definitions: Vec<Definition>,
    pub(super) footprint: Footprint,
    pub(super) entries: Vec<Entry>,
    /// What the file is still at fault for, whether or not the chunk has it.
    pub(super) standing: Vec<Finding>,
    /// None unless the graph was asked.
    pub(super) broken: Option<Vec<BrokenUse>>,
    pub patches: Vec<Patch>,
}

impl Reading {
    /// The `changed` lines of a file, which is absent if it was deleted. Lines are the file's.
    pub fn of_diff(
        subject: Subject<'_>,
        old: Option<&str>,
        new: Option<&str>,
        changed: &[RangeInclusive<u32>],
    ) -> Self {
        let text = new.unwrap_or_default();
        let mut reading = Self::new(subject, text, new, Some(1), subject.check(old, text));
        let lines = changed.iter().flat_map(|lines| lines.clone());
        let mut symbols: Vec<String> =
            lines.filter_map(|line| Some(reading.definition_at(line)?.name.clone())).collect();
        symbols.sort();
        symbols.dedup();
        let around = changed.iter().map(|lines| reading.lines_near(lines.clone())).collect::<Vec<_>>().join("\n");
        reading.footprint = Footprint::new(symbols, &around);
        reading.code = None;
        reading
    }

    /// Code as the caller gave it. Where the file holds it, it is read there, with all that is around it.
    pub fn of_code(subject: Subject<'_>, code: &str, old: Option<&str>, new: Option<&str>) -> Self {
        let code = code.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let place = new.and_then(|file| Some((file, locate(&code, file)?)));
        let checked = match place {
            Some((file, first)) => within_file(subject, &code, subject.check(old, file), first),
            None => subject.check_fragment(&code, new),
        };
        let mut reading = Self::new(subject, &code, new, place.map(|(_, first)| first), checked);
        let symbols = reading.definitions.iter().map(|definition| definition.name.clone()).collect();
        reading.footprint = Footprint::new(symbols, &reading.text);
        reading
    }

    fn new(subject: Subject<'_>, text: &str, on_disk: Option<&str>, first_line: Option<u32>, checked: Checked) -> Self {
        let mut reading = Self {
            file: subject.path().to_owned(),
            text: rutter_secrets::mask(text).into_owned(),
            code: Some(Print::of(text)),
            on_disk: on_disk.map(str::to_owned),
            first_line,
            definitions: checked.definitions,
            footprint: Footprint::default(),
            entries: Vec::new(),
            standing: checked.standing,
            broken: None,
            patches: Vec::new(),
        };
        for Finding { rule, severity, line, message, evidence, patch } in checked.findings {
            let remark = Remark { severity, category: rule.category.into(), message, line: Some(line) };
            reading.entries.push(Entry { rule: Some(rule.id.into()), evidence, ..reading.entry(remark) });
            reading.patches.extend(patch);
        }
        reading
    }

    /// The symbols that the chunk defines or, for a diff, changes.
    pub fn symbols(&self) -> &[String] {
        &self.footprint.symbols
    }

    pub fn is_on_disk(&self) -> bool {
        self.first_line.is_some()
    }

    pub fn add(&mut self, remark: Remark) {
        self.entries.push(self.entry(remark));
    }

    /// Takes from all that the change breaks what this chunk causes or holds.
    pub fn add_broken(&mut self, all: Vec<BrokenUse>) {
        let first = self.first_line.unwrap_or(1);
        let lines = first..first + self.text.lines().count() as u32;
        for broken in &all {
            let is_within = broken.file == self.file && lines.contains(&broken.line);
            let defines = |name: &String| is_same_symbol(name, &broken.cause.1);
            let is_cause = broken.cause.0 == self.file && (self.code.is_none() || self.symbols().iter().any(defines));
            if is_within || is_cause {
                let (category, message) = (BROKEN_CALLER.category.into(), broken.message.clone());
                self.entries.push(Entry {
                    rule: Some(BROKEN_CALLER.id.into()),
                    file: broken.file.clone(),
                    line: if is_within { Some(broken.line + 1 - first) } else { None },
                    file_line: Some(broken.line),
                    evidence: broken.evidence.clone(),
                    ..self.entry(Remark { severity: Severity::High, category, message, line: None })
                });
            }
        }
        self.broken = Some(all);
    }

    fn entry(&self, Remark { severity, category, message, line }: Remark) -> Entry {
        let quoted = line.and_then(|line| self.text.lines().nth(line.checked_sub(1)? as usize));
        let near = |line| {
            // A fix may well rename the variable that a statement sets.
            let symbol = self.definition_at(line).filter(|it| !it.is_data).map(|it| it.name.clone());
            Footprint::new(symbol.into_iter().collect(), &self.lines_near(line..=line))
        };
        Entry {
            number: 0,
            chunk: 0,
            rule: None,
            severity,
            category: rutter_secrets::mask(category.trim()).into_owned(),
            message: rutter_secrets::mask(message.trim()).into_owned(),
            file: self.file.clone(),
            line,
            file_line: quoted.and(line).zip(self.first_line).map(|(line, first)| first + line - 1),
            evidence: crate::check::quote(quoted.unwrap_or_default()),
            footprint: quoted.and(line).map_or_else(|| self.footprint.sampled(), |line| near(line).sampled()),
            state: State::Open,
            reason: None,
            closed_at: None,
        }
    }

    fn definition_at(&self, line: u32) -> Option<&Definition> {
        let around = self.definitions.iter().filter(|definition| definition.lines.contains(&line));
        around.min_by_key(|it| (it.is_data, it.lines.end() - it.lines.start()))
    }

    fn lines_near(&self, lines: RangeInclusive<u32>) -> String {
        let wanted = lines.start().saturating_sub(NEARBY)..=lines.end() + NEARBY;
        let numbered = (1..).zip(self.text.lines()).filter(|(number, _)| wanted.contains(number));
        numbered.map(|(_, line)| line).collect::<Vec<_>>().join("\n")
    }
}

/// The line of `file` at which `code` starts, whatever their indentation.
fn locate(code: &str, file: &str) -> Option<u32> {
    let [wanted, lines] = [code.trim_end(), file].map(|text| text.lines().map(str::trim).collect::<Vec<_>>());
    lines.windows(wanted.len().max(1)).position(|window| window == wanted).map(|at| at as u32 + 1)
}

/// Cuts the check of a whole file down to the lines of `code`, which start at `first`.
fn within_file(subject: Subject<'_>, code: &str, mut whole: Checked, first: u32) -> Checked {
    let last = first + code.trim_end().lines().count() as u32 - 1;
    let is_fault = |finding: &Finding| *finding.rule == SYNTAX_ERROR;
    let has_fault = whole.findings.iter().any(is_fault);
    whole.findings.append(&mut whole.standing);
    whole.findings.retain(|finding| (first..=last).contains(&finding.line));
    for finding in &mut whole.findings {
        finding.line -= first - 1;
        finding.patch.iter_mut().for_each(|patch| patch.line -= first - 1);
    }
    // A parser may notice a fault far from where it is.
    if has_fault && !whole.findings.iter().any(is_fault) {
        whole.findings.extend(subject.check_fragment(code, None).findings.into_iter().filter(is_fault));
    }
    whole.findings.sort_by_key(|finding| finding.line);
    // An owner that the chunk only lies in is not its own, unless that is a function.
    let is_own = |it: &Definition| {
        let overlaps = *it.lines.start() <= last && first <= *it.lines.end();
        overlaps && (it.is_function || first <= *it.lines.start())
    };
    whole.definitions.retain(is_own);
    for Definition { lines, .. } in &mut whole.definitions {
        *lines = lines.start().saturating_sub(first - 1)..=lines.end() - (first - 1);
    }
    whole
}
