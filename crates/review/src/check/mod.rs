//! Running the rules over a file, a change or a fragment.

pub(crate) mod code;
mod fragment;
pub(crate) mod input;
mod page;

use std::ops::RangeInclusive;

use rutter_model::DefFlags;
use rutter_search::Area;
use rutter_syntax::Language;
use rutter_syntax::sketch::{Import, Sketch};

use self::code::Code;
use self::page::Page;
pub(crate) use self::page::quote;
use crate::{Finding, rules};

/// The index does not parse a larger one either.
const LARGEST_DOCUMENT: usize = 128 << 10;

/// A file to check. Only its name is used: the caller brings the texts.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    path: &'a str,
    /// If it has a sketch, which the rules on code need.
    language: Option<&'static Language>,
    /// If it is read by a query, which finds only its syntax errors.
    queried: Option<&'static Language>,
}

#[derive(Default)]
pub struct Checked {
    /// In the order of their lines.
    pub findings: Vec<Finding>,
    /// Findings that the text had before the change, too.
    pub standing: Vec<Finding>,
    pub definitions: Vec<Definition>,
    imports: Vec<Import>,
    /// For each syntax error, its evidence and its cause.
    gaps: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub struct Definition {
    /// `Owner.member`, as far as the text shows it.
    pub name: String,
    pub lines: RangeInclusive<u32>,
    pub is_function: bool,
    pub is_data: bool,
}

impl<'a> Subject<'a> {
    /// The language is found from `path`, and from the `#!` line of `text`.
    pub fn new(path: &'a str, text: &str) -> Self {
        Self::in_language(path, rutter_syntax::detect(path, text))
    }

    /// For an extension that the user has mapped to a language.
    pub fn read_as(self, language: &str) -> Self {
        Self::in_language(self.path, rutter_syntax::language_named(language))
    }

    fn in_language(path: &'a str, language: Option<&'static Language>) -> Self {
        let queried = language.filter(|language| language.query().is_some());
        Self { path, language: language.filter(|language| language.has_sketch()), queried }
    }

    pub fn path(&self) -> &'a str {
        self.path
    }

    /// Whether a whole file's syntax is checked, though the rules on code do not know its language.
    pub fn is_only_parsed(&self) -> bool {
        self.queried.is_some_and(|language| !language.is_document)
    }

    /// The finding for a key file or the like that a change adds or, unless it `is_new`, alters.
    pub fn as_credential_file(&self, is_new: bool) -> Finding {
        let mut hit = rules::credential_file(self.path, is_new);
        hit.severity = hit.severity_in(self.area(), false);
        Page::new("", "", "").finding(&rules::CREDENTIAL_FILE, hit)
    }

    /// Whether the rules on code know its language.
    pub fn is_code(&self) -> bool {
        self.language.is_some()
    }

    /// What is wrong in `new` and was not in `old`. With no `old`, all that is wrong.
    pub fn check(&self, old: Option<&str>, new: &str) -> Checked {
        // Settings are often templates, so a document is only held to what it was before.
        let is_comparable = old.is_some_and(|old| old.len().max(new.len()) <= LARGEST_DOCUMENT);
        let queried = self.queried.filter(|language| !language.is_document || is_comparable);
        let mut checked = self.read_whole(new, queried);
        if let Some(old) = old.filter(|_| !checked.findings.is_empty()) {
            let before = self.read_whole(old, queried);
            checked.excuse_gaps(&before);
            let mut known = before.findings;
            let mut was_known = |now: &Finding| {
                let is_same = |then: &Finding| {
                    then.rule == now.rule && then.evidence == now.evidence && then.severity >= now.severity
                };
                // Masked, a new secret looks like the one that it replaces.
                let is_kept = !now.rule.is_secret()
                    || new.lines().nth(now.line as usize - 1).is_some_and(|line| old.contains(line.trim()));
                known.iter().position(is_same).filter(|_| is_kept).map(|at| known.swap_remove(at)).is_some()
            };
            (checked.standing, checked.findings) = checked.findings.drain(..).partition(|now| was_known(now));
        }
        checked
    }

    /// What is wrong in a piece of code, which may be a lone method or a few statements. Lines count from its start.
    ///
    /// `file` is the text that it is meant for, which lends its imports and excuses the gaps that it has too.
    pub fn check_fragment(&self, code: &str, file: Option<&str>) -> Checked {
        let file = file.map(|file| self.read(&Page::new(file, "", ""), &[])).unwrap_or_default();
        let (head, tail) = self.language.map_or(("", ""), |language| fragment::surroundings(language, code));
        let mut checked = self.read(&Page::new(code, head, tail), &file.imports);
        let is_old_gap = |finding: &Finding| file.gaps.iter().any(|(evidence, _)| *evidence == finding.evidence);
        checked.findings.retain(|finding| *finding.rule != rules::SYNTAX_ERROR || !is_old_gap(finding));
        checked
    }

    fn area(&self) -> Area {
        // A file that is named just `test.js` is as often a scratch file, so its folder decides.
        Area::of(&format!("/{}", self.path).replace("/test.", "/scratch.")[1..])
    }

    fn read_whole(&self, text: &str, queried: Option<&Language>) -> Checked {
        let page = Page::new(text, "", "");
        let mut checked = self.read(&page, &[]);
        for (line, cause, hit) in queried.into_iter().flat_map(|language| rules::gaps(language, self.path, text)) {
            let at = page.offset(line);
            checked.gaps.push((page.evidence(page.line(at)), cause));
            if !page.waives(&rules::SYNTAX_ERROR, at, None) {
                checked.findings.push(page.finding(&rules::SYNTAX_ERROR, hit.at(at)));
            }
        }
        checked.sort();
        checked
    }

    fn read(&self, page: &Page, borrowed: &[Import]) -> Checked {
        let within = self.language.and_then(|language| language.code_within(&page.whole));
        let (language, text) = within.as_ref().map_or((self.language, &page.whole), |(host, code)| (Some(*host), code));
        let sketch = language.and_then(|language| Sketch::new(language, text));
        let code = sketch.as_ref().zip(language).map(|(sketch, it)| Code::new(it.name, sketch, text, borrowed));
        // A page's scripts are often templates, and a notebook's cells need not be whole.
        let may_not_parse = self.language.is_some_and(|language| matches!(language.name, "html" | "jupyter"));
        let area = self.area();
        let mut checked = Checked::default();
        for (rule, mut hit) in rules::run(self.path, &page.whole, code.as_ref()) {
            let at = hit.at.unwrap_or_default();
            hit.severity = hit.severity_in(area, code.as_ref().is_some_and(|code| code.is_test(at)));
            let is_excused = may_not_parse && *rule == rules::SYNTAX_ERROR;
            if !is_excused && !page.waives(rule, at, code.as_ref()) {
                checked.findings.push(page.finding(rule, hit));
            }
        }
        checked.sort();
        if let Some(code) = code {
            let gap = |fault: rutter_syntax::sketch::Fault<'_>| {
                (page.evidence(page.line(rules::place_of(&fault, &page.whole))), fault.cause.to_owned())
            };
            checked.gaps = code.sketch.faults().map(gap).collect();
            checked.definitions = definitions(&code, page);
            checked.imports = code.imports;
        }
        checked
    }
}

impl Checked {
    /// By line, with one finding of a rule on each.
    fn sort(&mut self) {
        self.findings.sort_by_key(|finding| (finding.line, finding.rule.id, std::cmp::Reverse(finding.severity)));
        self.findings.dedup_by_key(|finding| (finding.line, finding.rule.id));
    }

    /// Drops each syntax error that `before` had: on the same line of code, or else of the same cause.
    fn excuse_gaps(&mut self, before: &Self) {
        let (mut old, mut unmatched) = (before.gaps.clone(), Vec::new());
        for gap in &self.gaps {
            match old.iter().position(|known| known.0 == gap.0) {
                Some(at) => drop(old.swap_remove(at)),
                None => unmatched.push(gap),
            }
        }
        unmatched.retain(|gap| old.iter().position(|known| known.1 == gap.1).map(|at| old.swap_remove(at)).is_none());
        let is_new = |finding: &Finding| unmatched.iter().any(|gap| gap.0 == finding.evidence);
        self.findings.retain(|finding| *finding.rule != rules::SYNTAX_ERROR || is_new(finding));
    }

    pub fn blocks(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity.blocks())
    }
}

fn definitions(code: &Code<'_>, page: &Page) -> Vec<Definition> {
    let facts = code.sketch.facts();
    let own = facts.def_ids().filter(|&id| !facts.def(id).flags.contains(DefFlags::LOCAL));
    let definition = |id| {
        let (def, name) = (facts.def(id), facts.qualified_name(id));
        let name = name.split('.').filter(|part| *part != fragment::STAND_IN).collect::<Vec<_>>().join(".");
        let lines = page.line(def.start as usize)..=page.line((def.end as usize).saturating_sub(1));
        let (is_function, is_data) = (def.kind().is_callable(), def.kind().is_data());
        (facts.str(def.name) != fragment::STAND_IN).then_some(Definition { name, lines, is_function, is_data })
    };
    own.filter_map(definition).collect()
}
