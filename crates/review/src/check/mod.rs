//! Running the rules over a file, a change or a fragment.

pub(crate) mod code;
mod document;
pub(crate) mod expression;
mod file;
pub(crate) mod fragment;
mod gaps;
pub(crate) mod settings;
pub(crate) mod sinks;
mod spans;
pub(crate) mod taint;
mod variables;

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_model::{DefFlags, Facts};
use rutter_syntax::errors::{is_lfs_pointer, new_errors};

use self::code::Code;
use self::document::Document;
pub(crate) use self::document::quote;
pub use self::file::ReviewedFile;
use self::sinks::Sinks;
use crate::finding::{CodeRole, Violation};
use crate::{Finding, Rule, Severity, Unchecked, languages, rules};

#[derive(Default)]
pub struct Checked {
    /// In the order of their lines.
    pub findings: Vec<Finding>,
    /// Findings that the text had before the change, too.
    pub preexisting: Vec<Finding>,
    pub definitions: Vec<Definition>,
    /// Present unless every rule that bears on such a file has read all that is new in it.
    pub unchecked: Option<Unchecked>,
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
    /// The file that it is meant for.
    host: Option<Facts<'c>>,
    has_own_syntax: bool,
}

impl ReviewedFile<'_> {
    /// The finding for a key file or the like that a change adds or, unless it `is_new`, alters.
    pub fn as_credential_file(&self, is_new: bool) -> Finding {
        let mut violation = rules::credential_file(self.path, is_new);
        violation.severity = violation.severity_in(self.role());
        Document::new("", "", "").finding(self.path, &rules::CREDENTIAL_FILE, violation)
    }

    /// What is wrong in `new` and was not in `old`. With no `old`, all that is wrong.
    pub fn check(&self, old: Option<&str>, new: &str) -> Checked {
        self.check_since(old.map(|old| (*self, old)).as_slice(), new)
    }

    /// What is wrong in `new` and was in none of its `earlier` versions, each of which may have had another path.
    pub fn check_since(&self, earlier: &[(ReviewedFile<'_>, &str)], new: &str) -> Checked {
        // Text that only now becomes code of this language was never held to it.
        let name = |subject: &ReviewedFile<'_>| subject.language.map(|language| language.name);
        let alike = earlier.iter().filter(|(was, _)| name(was) == name(self) || was.has_rules());
        let texts: Vec<&str> = alike.map(|&(_, old)| old).collect();
        let context = Context { earlier: &texts, has_own_syntax: true, ..Context::default() };
        let mut checked = self.read(&Document::new(new, "", ""), context);
        for (was, old) in earlier {
            if checked.findings.iter().any(|finding| *finding.rule != rules::SYNTAX_ERROR) {
                checked.move_preexisting(new, was.read(&Document::new(old, "", ""), Context::default()).findings, old);
            }
        }
        checked
    }

    /// What is wrong in a piece of code, which may be a lone method or a few statements. Lines count from its start.
    ///
    /// `file` is the text that it is meant for, which lends its imports.
    pub fn check_fragment(&self, code: &str, file: Option<&str>) -> Checked {
        let host = self.language.zip(file).map(|(language, file)| rutter_syntax::extract(language, file));
        let (head, tail) = self.language.map_or(("", ""), |language| fragment::wrapper(language, code));
        let has_own_syntax = self.language.and_then(languages::of).is_some_and(|rules| rules.parses_fragments);
        let host = host.as_ref().map(|host| host.facts());
        self.read(&Document::new(code, head, tail), Context { earlier: &[], host, has_own_syntax })
    }

    pub(crate) fn definitions(&self, text: &str) -> Vec<Definition> {
        self.read(&Document::new(text, "", ""), Context::default()).definitions
    }

    fn read(&self, document: &Document, context: Context<'_>) -> Checked {
        if is_lfs_pointer(&document.whole) {
            let reason = "it is a pointer to what Git LFS stores".to_owned();
            return Checked {
                unchecked: Some(Unchecked { reason, line: None, is_source: false }),
                ..Checked::default()
            };
        }
        let within = self.language.and_then(|language| language.code_within(&document.whole));
        let (language, text) =
            within.as_ref().map_or((self.language, &document.whole), |(host, code)| (Some(*host), code));
        if let Some((language, rules)) = language.and_then(|language| Some((language, languages::of(language)?))) {
            return Code::read(language, rules, text, context.host, |code| {
                self.check_code(document, code, context, within.is_some())
            });
        }
        let doubt = if context.earlier.contains(&document.whole.as_str()) {
            None
        } else if self.is_source() {
            Some((None, format!("the rules do not know {}", language.map_or("its language", |it| it.name))))
        } else {
            self.unread_code(context.earlier, text).map(|line| (Some(line), "it holds code that no rule reads".into()))
        };
        Checked {
            findings: self.findings(document, None, self.check_text(document, None, context)),
            unchecked: doubt.map(|(line, reason)| Unchecked { reason, line, is_source: true }),
            ..Checked::default()
        }
    }

    fn check_code(&self, document: &Document, code: &Code<'_>, context: Context<'_>, is_embedded: bool) -> Checked {
        let has_own_syntax = context.has_own_syntax && (is_embedded || !code.details.faults.is_empty());
        let mut violations = self.check_text(document, Some(code), Context { has_own_syntax, ..context });
        let sinks = Sinks::of(code.rules);
        violations.extend(sinks.check(code));
        let doubt = gaps::search(code, &sinks, context.earlier, &mut violations);
        Checked {
            findings: self.findings(document, Some(code), violations),
            preexisting: Vec::new(),
            definitions: definitions(code, document),
            unchecked: doubt.map(|(at, reason)| Unchecked { reason, line: Some(document.line(at)), is_source: true }),
        }
    }

    fn check_text(
        &self,
        document: &Document,
        code: Option<&Code<'_>>,
        context: Context<'_>,
    ) -> Vec<(&'static Rule, Violation)> {
        let mut violations = rules::check_text(self.path, &document.whole, code);
        // A conflict is the cause of any syntax error.
        if context.has_own_syntax && violations.iter().all(|(rule, _)| **rule != rules::CONFLICT_MARKER) {
            let errors = new_errors(self.path, self.language, context.earlier, &document.whole);
            violations.extend(errors.into_iter().map(|error| rules::syntax_error(self.language, error)));
        }
        violations
    }

    /// By line, with the gravest violation of each rule on each.
    fn findings(
        &self,
        document: &Document,
        code: Option<&Code<'_>>,
        mut violations: Vec<(&'static Rule, Violation)>,
    ) -> Vec<Finding> {
        let (role, at) = (self.role(), |violation: &Violation| violation.at.unwrap_or_default());
        for (_, violation) in &mut violations {
            let is_in_test = code.is_some_and(|code| code.is_test(at(violation)));
            violation.severity = violation.severity_in(if is_in_test { CodeRole::Test } else { role });
        }
        violations
            .sort_by_key(|(rule, violation)| (document.line(at(violation)), rule.id, Reverse(violation.severity)));
        violations.dedup_by_key(|(rule, violation)| (document.line(at(violation)), rule.id));
        violations.retain(|(rule, violation)| !document.waives(rule, at(violation), code));
        violations.into_iter().map(|(rule, violation)| document.finding(self.path, rule, violation)).collect()
    }
}

impl Checked {
    /// Moves to `standing` each finding of `new` that is among those `known` of `old`.
    fn move_preexisting(&mut self, new: &str, known: Vec<Finding>, old: &str) {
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
        self.preexisting.extend(self.findings.extract_if(.., was_known));
    }

    pub fn blocks(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity.blocks())
    }
}

fn definitions(code: &Code<'_>, document: &Document) -> Vec<Definition> {
    let facts = code.facts;
    let own = facts.def_ids().filter(|&id| !facts.def(id).flags.contains(DefFlags::LOCAL));
    let definition = |id| {
        let (def, name) = (facts.def(id), facts.qualified_name(id));
        let name = name.split('.').filter(|part| *part != fragment::WRAPPER_NAME).collect::<Vec<_>>().join(".");
        let lines = document.line(def.start as usize)..=document.line((def.end as usize).saturating_sub(1));
        let (is_function, is_data) = (def.kind().is_callable(), def.kind().is_data());
        (facts.str(def.name) != fragment::WRAPPER_NAME).then_some(Definition { name, lines, is_function, is_data })
    };
    own.filter_map(definition).collect()
}
