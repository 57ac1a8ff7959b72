//! Running the rules over a file, a change or a fragment.

pub(crate) mod code;
mod fragment;
mod gaps;
pub(crate) mod input;
mod page;
mod spans;
mod subject;

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_model::DefFlags;
use rutter_syntax::errors::{is_lfs_pointer, new_errors};
use rutter_syntax::sketch::{Import, Sketch};

use self::code::Code;
use self::page::Page;
pub(crate) use self::page::quote;
pub use self::subject::Subject;
use crate::finding::{Hit, Setting};
use crate::{Finding, Rule, Severity, Unchecked, rules};

#[derive(Default)]
pub struct Checked {
    /// In the order of their lines.
    pub findings: Vec<Finding>,
    /// Findings that the text had before the change, too.
    pub standing: Vec<Finding>,
    pub definitions: Vec<Definition>,
    /// Present unless every rule that bears on such a file has read all that is new in it.
    pub unchecked: Option<Unchecked>,
    imports: Vec<Import>,
}

#[derive(Clone, Debug)]
pub struct Definition {
    /// `Owner.member`, as far as the text shows it.
    pub name: String,
    pub lines: RangeInclusive<u32>,
    pub is_function: bool,
    pub is_data: bool,
}

/// What a text is read against.
#[derive(Clone, Copy, Default)]
struct Context<'c> {
    /// Its earlier versions.
    earlier: &'c [&'c str],
    /// The imports of the file that it is meant for.
    imports: &'c [Import],
    has_own_syntax: bool,
}

impl Subject<'_> {
    /// The finding for a key file or the like that a change adds or, unless it `is_new`, alters.
    pub fn as_credential_file(&self, is_new: bool) -> Finding {
        let mut hit = rules::credential_file(self.path, is_new);
        hit.severity = hit.severity_in(self.setting());
        Page::new("", "", "").finding(self.path, &rules::CREDENTIAL_FILE, hit)
    }

    /// What is wrong in `new` and was not in `old`. With no `old`, all that is wrong.
    pub fn check(&self, old: Option<&str>, new: &str) -> Checked {
        self.check_since(old.map(|old| (*self, old)).as_slice(), new)
    }

    /// What is wrong in `new` and was in none of its `earlier` versions, each of which may have had another path.
    pub fn check_since(&self, earlier: &[(Subject<'_>, &str)], new: &str) -> Checked {
        // Text that only now becomes code of this language was never held to it.
        let name = |subject: &Subject<'_>| subject.language.map(|language| language.name);
        let alike = earlier.iter().filter(|(was, _)| name(was) == name(self) || was.has_rules());
        let texts: Vec<&str> = alike.map(|&(_, old)| old).collect();
        let context = Context { earlier: &texts, has_own_syntax: true, ..Context::default() };
        let mut checked = self.read(&Page::new(new, "", ""), context);
        for (was, old) in earlier {
            if checked.findings.iter().any(|finding| *finding.rule != rules::SYNTAX_ERROR) {
                checked.set_aside(new, was.read(&Page::new(old, "", ""), Context::default()).findings, old);
            }
        }
        checked
    }

    /// What is wrong in a piece of code, which may be a lone method or a few statements. Lines count from its start.
    ///
    /// `file` is the text that it is meant for, which lends its imports.
    pub fn check_fragment(&self, code: &str, file: Option<&str>) -> Checked {
        let file = file.map(|file| self.read(&Page::new(file, "", ""), Context::default())).unwrap_or_default();
        let (head, tail) = self.language.map_or(("", ""), |language| fragment::surroundings(language, code));
        // Only these languages have surroundings in which a piece is whole.
        let has_own_syntax = self.has_rules() && !self.path.ends_with(".ipynb");
        self.read(&Page::new(code, head, tail), Context { earlier: &[], imports: &file.imports, has_own_syntax })
    }

    pub(crate) fn definitions(&self, text: &str) -> Vec<Definition> {
        self.read(&Page::new(text, "", ""), Context::default()).definitions
    }

    fn read(&self, page: &Page, context: Context<'_>) -> Checked {
        if is_lfs_pointer(&page.whole) {
            let reason = "it is a pointer to what Git LFS stores".to_owned();
            return Checked {
                unchecked: Some(Unchecked { reason, line: None, is_source: false }),
                ..Checked::default()
            };
        }
        let within = self.language.and_then(|language| language.code_within(&page.whole));
        let (language, text) = within.as_ref().map_or((self.language, &page.whole), |(host, code)| (Some(*host), code));
        let sketched = language.filter(|language| language.has_sketch());
        let sketch = sketched.and_then(|language| Sketch::new(language, text));
        let code = sketch.as_ref().zip(sketched).map(|(sketch, it)| Code::new(it.name, sketch, text, context.imports));

        let mut hits = rules::run(self.path, &page.whole, code.as_ref());
        let may_be_wrong = within.is_some() || sketch.as_ref().is_none_or(|sketch| sketch.gaps().next().is_some());
        // A conflict is the cause of any syntax error.
        if context.has_own_syntax && may_be_wrong && hits.iter().all(|(rule, _)| **rule != rules::CONFLICT_MARKER) {
            let errors = new_errors(self.path, self.language, context.earlier, &page.whole);
            hits.extend(errors.into_iter().map(|error| rules::syntax_error(self.language, error)));
        }
        let doubt = match code.as_ref().zip(sketched) {
            Some((code, language)) => gaps::search(language, code, context.earlier, &mut hits)
                .map(|(at, reason)| (Some(page.line(at)), reason)),
            None if context.earlier.contains(&page.whole.as_str()) => None,
            None if self.is_source() => {
                Some((None, format!("the rules do not know {}", language.map_or("its language", |it| it.name))))
            }
            None => self
                .stray_code(context.earlier, text)
                .map(|line| (Some(line), "it holds code that no rule reads".into())),
        };
        Checked {
            findings: self.findings(page, code.as_ref(), hits),
            standing: Vec::new(),
            definitions: code.as_ref().map(|code| definitions(code, page)).unwrap_or_default(),
            unchecked: doubt.map(|(line, reason)| Unchecked { reason, line, is_source: true }),
            imports: code.map(|code| code.imports).unwrap_or_default(),
        }
    }

    /// By line, with the gravest hit of each rule on each.
    fn findings(&self, page: &Page, code: Option<&Code<'_>>, mut hits: Vec<(&'static Rule, Hit)>) -> Vec<Finding> {
        let (setting, at) = (self.setting(), |hit: &Hit| hit.at.unwrap_or_default());
        for (_, hit) in &mut hits {
            let is_in_test = code.is_some_and(|code| code.is_test(at(hit)));
            hit.severity = hit.severity_in(if is_in_test { Setting::Test } else { setting });
        }
        hits.sort_by_key(|(rule, hit)| (page.line(at(hit)), rule.id, Reverse(hit.severity)));
        hits.dedup_by_key(|(rule, hit)| (page.line(at(hit)), rule.id));
        hits.retain(|(rule, hit)| !page.waives(rule, at(hit), code));
        hits.into_iter().map(|(rule, hit)| page.finding(self.path, rule, hit)).collect()
    }
}

impl Checked {
    /// Moves to `standing` each finding of `new` that is among those `known` of `old`.
    fn set_aside(&mut self, new: &str, known: Vec<Finding>, old: &str) {
        let mut unused: FxHashMap<(&str, String), Vec<Severity>> = FxHashMap::default();
        known.into_iter().for_each(|then| unused.entry((then.rule.id, then.evidence)).or_default().push(then.severity));
        let (lines, old_lines): (Vec<&str>, FxHashSet<&str>) =
            (new.lines().collect(), old.lines().map(str::trim).collect());
        let was_known = |now: &mut Finding| {
            // Masked, a new secret looks like the one that it replaces.
            let line = lines.get(now.line as usize - 1);
            let is_kept = !now.rule.is_secret() || line.is_some_and(|line| old_lines.contains(line.trim()));
            let Some(alike) = unused.get_mut(&(now.rule.id, now.evidence.clone())).filter(|_| is_kept) else {
                return false;
            };
            let at = alike
                .iter()
                .position(|&then| then == now.severity)
                .or_else(|| alike.iter().position(|&then| then > now.severity));
            at.map(|at| alike.swap_remove(at)).is_some()
        };
        self.standing.extend(self.findings.extract_if(.., was_known));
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
