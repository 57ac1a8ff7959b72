//! The rules, one a file: its words, and the judges that say what is wrong where a language's sink has matched.

pub(crate) mod buffer;
pub(crate) mod debug;
pub(crate) mod deserialization;
pub(crate) mod eval;
pub(crate) mod html;
pub(crate) mod judges;
mod secret;
pub(crate) mod shell;
pub(crate) mod sql;
mod syntax;
pub(crate) mod tls;

pub(crate) use self::secret::{CREDENTIAL_FILE, credential_file};
pub(crate) use self::syntax::{CONFLICT_MARKER, SYNTAX_ERROR, syntax_error};
use crate::Severity;
use crate::check::code::Code;
use crate::check::sinks::Sink;
use crate::finding::Violation;

pub static RULES: &[&Rule] = &[
    &SYNTAX_ERROR,
    &CONFLICT_MARKER,
    &BROKEN_CALLER,
    &eval::RULE,
    &shell::RULE,
    &deserialization::RULE,
    &html::RULE,
    &tls::RULE,
    &sql::RULE,
    &buffer::RULE,
    &secret::HARD_CODED,
    &secret::PRIVATE_KEY,
    &secret::AWS_KEY,
    &debug::RULE,
    &CREDENTIAL_FILE,
    &NOT_CHECKED,
    &TO_CHECK,
];

/// Those that are named alike in every language.
pub(crate) static COMMON_SINKS: &[Sink] = sql::SINKS;

/// Found in the graph, and so by this crate's caller.
pub static BROKEN_CALLER: Rule = Rule::correctness("broken-caller", "The change breaks a use", "Update it.");

/// The same, where the graph cannot tell.
pub static TO_CHECK: Rule = Rule::correctness(
    "to-check",
    "The change may break a use",
    "Read it yourself; then dismiss this, or pass `--exclude` to `rutter review`.",
);
/// Stands for an [`Unchecked`](crate::Unchecked) file among findings.
pub static NOT_CHECKED: Rule = Rule::correctness(
    "not-checked",
    "The code was not checked",
    "Read it yourself; then dismiss this, or pass `--exclude` to `rutter review`.",
);

#[derive(Debug)]
pub struct Rule {
    /// As a waiver names it.
    pub id: &'static str,
    pub category: &'static str,
    pub summary: &'static str,
    pub advice: &'static str,
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Rule {
    const fn correctness(id: &'static str, summary: &'static str, advice: &'static str) -> Self {
        Self { id, category: "correctness", summary, advice }
    }

    const fn security(id: &'static str, summary: &'static str, advice: &'static str) -> Self {
        Self { id, category: "security", summary, advice }
    }

    pub(crate) fn message(&self, detail: &str) -> String {
        format!("{}{}{detail}. {}", self.summary, if detail.is_empty() { "" } else { ": " }, self.advice)
    }

    /// That of most of its findings in an application's source.
    pub fn usual_severity(&self) -> Severity {
        match self {
            rule if [&secret::PRIVATE_KEY, &secret::AWS_KEY].contains(&rule) => Severity::Critical,
            rule if [&debug::RULE, &TO_CHECK].contains(&rule) => Severity::Medium,
            _ => Severity::High,
        }
    }

    pub(crate) fn is_secret(&self) -> bool {
        [&secret::HARD_CODED, &secret::PRIVATE_KEY, &secret::AWS_KEY].contains(&self)
    }
}

/// The violations of the rules that read any text, be it code or not.
pub(crate) fn check_text(path: &str, text: &str, code: Option<&Code<'_>>) -> Vec<(&'static Rule, Violation)> {
    let mut violations = syntax::find(path, text, code);
    violations.extend(secret::find(path, text, code));
    violations
}
