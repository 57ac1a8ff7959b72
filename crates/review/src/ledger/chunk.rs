//! One chunk of code, checked and ready to be entered in a review.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};

use super::footprint::{CodeHash, Footprint, is_same_symbol};
use super::outline::Outline;
use super::review::{Entry, State};
use crate::rules::SYNTAX_ERROR;
use crate::{BROKEN_CALLER, Checked, Definition, Finding, Patch, ReviewedFile, Rule, Severity, TO_CHECK};

/// The lines on each side of a finding that count as its code, where it is in no definition.
const NEARBY: u32 = 1;

/// A finding of the caller's own.
pub struct ReviewerFinding {
    pub severity: Severity,
    pub category: String,
    pub message: String,
    pub line: Option<u32>,
}

/// A line anywhere in the project that the change breaks or, unless it `is_certain`, may break.
#[derive(Clone)]
pub struct BrokenUse {
    pub is_certain: bool,
    pub file: String,
    pub line: u32,
    pub columns: std::ops::Range<usize>,
    pub message: String,
    pub evidence: String,
    /// The file and the symbol whose change breaks it.
    pub cause: (String, String),
}

impl BrokenUse {
    pub fn rule(&self) -> (&'static Rule, Severity) {
        let rule = if self.is_certain { &BROKEN_CALLER } else { &TO_CHECK };
        (rule, rule.usual_severity())
    }
}

pub struct CheckedChunk {
    pub(super) file: String,
    pub(super) chunk: Outline,
    /// The chunk's lines, masked as all is from which something is stored.
    masked: Vec<String>,
    /// None for a diff.
    pub(super) code: Option<CodeHash>,
    pub(super) on_disk: Option<Outline>,
    /// The line of the file at which the chunk starts, if it is there.
    first_line: Option<u32>,
    pub(super) footprint: Footprint,
    pub(super) entries: Vec<Entry>,
    /// What the file is at fault for apart from the chunk's own findings: by rule, the evidence and the symbol of each.
    pub(super) elsewhere: FxHashMap<&'static str, Vec<(String, Option<String>)>>,
    /// The files and lines that are broken. None unless the graph was asked.
    pub(super) broken: Option<FxHashSet<(String, String)>>,
    pub patches: Vec<Patch>,
    disk_lines: OnceCell<FxHashSet<String>>,
}

impl CheckedChunk {
    /// The `changed` lines of a file, which is absent if it was deleted. Lines are the file's.
    pub fn of_diff(path: &str, checked: Checked, new: Option<&str>, changed: &[RangeInclusive<u32>]) -> Self {
        let on_disk = new.map(|new| Outline::new(new, checked.definitions.clone()));
        let mut reading = Self::new(path, new.unwrap_or_default(), on_disk, Some(1), checked);
        let lines = changed.iter().flat_map(|lines| lines.clone());
        let mut symbols: Vec<String> = lines.filter_map(|line| Some(reading.chunk.at(line)?.name.clone())).collect();
        symbols.sort();
        symbols.dedup();
        let around = changed.iter().map(|lines| reading.lines_near(lines.clone())).collect::<Vec<_>>().join("\n");
        reading.footprint = Footprint::new(symbols, &around);
        reading.code = None;
        reading
    }

    /// Code as the caller gave it. Where the file holds it, it is read there, with all that is around it.
    pub fn of_code(subject: ReviewedFile<'_>, code: &str, old: Option<&str>, new: Option<&str>) -> Self {
        let code = code.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let mut whole = new.map(|file| subject.check(old, file)).unwrap_or_default();
        let on_disk = new.map(|new| Outline::new(new, whole.definitions.clone()));
        let first_line = new.and_then(|file| locate(&code, file));
        whole.findings.append(&mut whole.preexisting);
        let checked = match first_line {
            Some(first) => within_file(subject, &code, whole, first),
            None => {
                let mut checked = subject.check_fragment(&code, new);
                checked.preexisting = whole.findings;
                checked
            }
        };
        let mut reading = Self::new(subject.path(), &code, on_disk, first_line, checked);
        let symbols = reading.chunk.definitions.iter().map(|definition| definition.name.clone()).collect();
        reading.footprint = Footprint::new(symbols, &reading.masked.join("\n"));
        reading
    }

    /// The preexisting findings of `checked` have the file's lines, and the others the chunk's.
    fn new(path: &str, text: &str, on_disk: Option<Outline>, first_line: Option<u32>, checked: Checked) -> Self {
        let mut elsewhere: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for Finding { rule, evidence, line, .. } in checked.preexisting {
            let symbol = on_disk.as_ref().and_then(|file| file.code_at(line)).map(|it| it.name.clone());
            elsewhere.entry(rule.id).or_default().push((evidence, symbol));
        }
        let mut reading = Self {
            file: path.to_owned(),
            chunk: Outline::new(text, checked.definitions),
            masked: rutter_secrets::mask_in(path, text).lines().map(str::to_owned).collect(),
            code: Some(CodeHash::of(text)),
            on_disk,
            first_line,
            footprint: Footprint::default(),
            entries: Vec::new(),
            elsewhere,
            broken: None,
            patches: Vec::new(),
            disk_lines: OnceCell::new(),
        };
        for mut finding in checked.findings {
            reading.patches.extend(finding.patch.take());
            let line = finding.line;
            reading.add_finding(finding, Some(line));
        }
        checked.unchecked.filter(|it| it.is_source).into_iter().for_each(|it| reading.add_for_file(it.as_finding()));
        reading
    }

    /// The symbols that the chunk defines or, for a diff, changes.
    pub fn symbols(&self) -> &[String] {
        &self.footprint.symbols
    }

    pub fn is_on_disk(&self) -> bool {
        self.first_line.is_some()
    }

    /// For a file whose lines may not be shown.
    pub fn unquoted(self) -> Self {
        Self { masked: Vec::new(), ..self }
    }

    pub fn add(&mut self, remark: ReviewerFinding) {
        let code = remark.line.filter(|&line| self.line(line).is_some()).map(|line| match self.chunk.code_at(line) {
            Some(definition) => self.chunk.hash_of(definition.lines.clone()),
            None => self.chunk.hash_of(line.saturating_sub(NEARBY)..=line + NEARBY),
        });
        self.entries.push(Entry { code, ..self.entry(remark, || self.footprint.sampled()) });
    }

    /// Adds a rule's finding that is on no line of the chunk, such as one in what is staged.
    pub fn add_for_file(&mut self, finding: Finding) {
        self.add_finding(finding, None);
    }

    fn add_finding(&mut self, Finding { rule, severity, message, evidence, .. }: Finding, line: Option<u32>) {
        let remark = ReviewerFinding { severity, category: rule.category.into(), message, line };
        self.entries.push(Entry { rule: Some(rule.id.into()), evidence, ..self.entry(remark, Footprint::default) });
    }

    /// Takes from all that the change breaks what this chunk causes or holds.
    pub fn add_broken(&mut self, all: Vec<BrokenUse>) {
        let first = self.first_line.unwrap_or(1);
        let lines = first..first + self.masked.len() as u32;
        for broken in &all {
            let is_within = broken.file == self.file && lines.contains(&broken.line);
            let defines = |name: &String| is_same_symbol(name, &broken.cause.1);
            let is_cause = broken.cause.0 == self.file && (self.code.is_none() || self.symbols().iter().any(defines));
            if is_within || is_cause {
                let (rule, severity) = broken.rule();
                let (category, message) = (rule.category.into(), broken.message.clone());
                self.entries.push(Entry {
                    rule: Some(rule.id.into()),
                    file: broken.file.clone(),
                    line: if is_within { Some(broken.line + 1 - first) } else { None },
                    file_line: Some(broken.line),
                    evidence: broken.evidence.clone(),
                    ..self.entry(ReviewerFinding { severity, category, message, line: None }, Footprint::default)
                });
            }
        }
        self.broken = Some(all.into_iter().map(|broken| (broken.file, broken.evidence)).collect());
    }

    /// Whether the file has a line that reads as this evidence.
    pub(super) fn file_has(&self, evidence: &str) -> bool {
        let quote_all = || {
            let text = self.on_disk.as_ref().map_or("", Outline::text);
            rutter_secrets::mask_in(&self.file, text).lines().map(crate::check::quote).collect()
        };
        evidence.is_empty() || self.disk_lines.get_or_init(quote_all).contains(evidence)
    }

    /// `whole` gives the footprint of one that is on no line.
    fn entry(
        &self,
        ReviewerFinding { severity, category, message, line }: ReviewerFinding,
        whole: impl Fn() -> Footprint,
    ) -> Entry {
        let quoted = line.and_then(|line| self.line(line));
        let near = |line| {
            let symbol = self.chunk.code_at(line).map(|it| it.name.clone());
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
            footprint: quoted.and(line).map_or_else(whole, |line| near(line).sampled()),
            code: None,
            state: State::Open,
            reason: None,
            closed_at: None,
        }
    }

    fn line(&self, number: u32) -> Option<&str> {
        self.masked.get(number.checked_sub(1)? as usize).map(String::as_str)
    }

    fn lines_near(&self, lines: RangeInclusive<u32>) -> String {
        let wanted = lines.start().saturating_sub(NEARBY)..=lines.end() + NEARBY;
        wanted.filter_map(|number| self.line(number)).collect::<Vec<_>>().join("\n")
    }
}

/// The line of `file` at which `code` starts, whatever their indentation.
fn locate(code: &str, file: &str) -> Option<u32> {
    let fenced = |text: &str| text.lines().fold("\n".to_owned(), |joined, line| joined + line.trim() + "\n");
    let (wanted, lines) = (fenced(code.trim_end()), fenced(file));
    lines.find(&wanted).map(|at| lines[..at].matches('\n').count() as u32 + 1)
}

/// Cuts the check of a whole file down to the lines of `code`, which start at `first`. The other findings stand.
fn within_file(subject: ReviewedFile<'_>, code: &str, mut whole: Checked, first: u32) -> Checked {
    let last = first + (code.trim_end().lines().count() as u32).saturating_sub(1);
    let is_fault = |finding: &Finding| *finding.rule == SYNTAX_ERROR && finding.severity.blocks();
    let has_fault = whole.findings.iter().any(is_fault);
    whole.preexisting = whole.findings.extract_if(.., |finding| !(first..=last).contains(&finding.line)).collect();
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
