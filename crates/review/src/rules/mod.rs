//! The rules, one a file. Most are a table of the calls and settings that they watch, by language.

mod buffer;
mod debug;
mod deserialise;
mod eval;
mod html;
mod secret;
mod shell;
mod sql;
mod syntax;
mod tls;

use rustc_hash::FxHashSet;
use rutter_syntax::sketch::{Set, Shape, Term};

pub(crate) use self::secret::{CREDENTIAL_FILE, credential_file};
pub(crate) use self::syntax::{CONFLICT_MARKER, SYNTAX_ERROR, syntax_error};
use crate::Severity;
use crate::check::code::Code;
use crate::finding::Hit;

pub static RULES: &[&Rule] = &[
    &SYNTAX_ERROR,
    &CONFLICT_MARKER,
    &BROKEN_CALLER,
    &eval::RULE,
    &shell::RULE,
    &deserialise::RULE,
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
];

/// Found in the graph, and so by this crate's caller.
pub static BROKEN_CALLER: Rule = Rule::correctness("broken-caller", "The change breaks a use", "Update it.");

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

    rows: &'static [Row],
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Rule {
    const fn correctness(id: &'static str, summary: &'static str, advice: &'static str) -> Self {
        Self { id, category: "correctness", summary, advice, rows: &[] }
    }

    const fn security(id: &'static str, summary: &'static str, advice: &'static str, rows: &'static [Row]) -> Self {
        Self { id, category: "security", summary, advice, rows }
    }

    pub(crate) fn message(&self, detail: &str) -> String {
        format!("{}{}{detail}. {}", self.summary, if detail.is_empty() { "" } else { ": " }, self.advice)
    }

    /// That of most of its findings in an application's source.
    pub fn usual_severity(&self) -> Severity {
        match self {
            rule if [&secret::PRIVATE_KEY, &secret::AWS_KEY].contains(&rule) => Severity::Critical,
            rule if *rule == debug::RULE => Severity::Medium,
            _ => Severity::High,
        }
    }

    pub(crate) fn is_secret(&self) -> bool {
        [&secret::HARD_CODED, &secret::PRIVATE_KEY, &secret::AWS_KEY].contains(&self)
    }
}

#[derive(Debug)]
struct Row {
    /// Separated by spaces; `*` is any.
    languages: &'static str,
    is_call: bool,
    /// See [`Code::is_among`].
    patterns: &'static str,
    judge: Judge,
}

type Judge = fn(&Site<'_, '_>) -> Option<Hit>;

const fn calls(languages: &'static str, patterns: &'static str, judge: Judge) -> Row {
    Row { languages, is_call: true, patterns, judge }
}

/// Assignments, named arguments and entries of maps.
const fn sets(languages: &'static str, patterns: &'static str, judge: Judge) -> Row {
    Row { languages, is_call: false, patterns, judge }
}

/// The pattern that everything matches.
const ANY: &str = "";

/// A call or a setting that a row matched.
struct Site<'c, 't> {
    code: &'c Code<'t>,
    term: Term<'t>,
    receiver: Option<Term<'t>>,
    name: &'t str,
    /// Of a setting, its value.
    arguments: &'c [Term<'t>],
}

impl<'t> Site<'_, 't> {
    fn positional(&self) -> Vec<Term<'t>> {
        self.arguments.iter().copied().filter(|argument| !matches!(argument.shape(), Shape::Set(_))).collect()
    }

    /// The named argument or option of this name.
    fn option(&self, name: &str) -> Option<(Term<'t>, Set<'t>)> {
        let mut options = self.arguments.iter().flat_map(|&argument| match argument.shape() {
            Shape::List(entries) => entries,
            _ => vec![argument],
        });
        options.find_map(|option| match option.shape() {
            Shape::Set(set) if set.name == name => Some((option, set)),
            _ => None,
        })
    }

    fn argument(&self, index: usize) -> Option<Hit> {
        Some(self.code.input(&[*self.arguments.get(index)?]).hit())
    }
}

// The judges that many rows share.

fn first(site: &Site<'_, '_>) -> Option<Hit> {
    site.argument(0)
}

fn last(site: &Site<'_, '_>) -> Option<Hit> {
    site.argument(site.arguments.len().checked_sub(1)?)
}

fn all(site: &Site<'_, '_>) -> Option<Hit> {
    (!site.arguments.is_empty()).then(|| site.code.input(site.arguments).hit())
}

fn receiver(site: &Site<'_, '_>) -> Option<Hit> {
    Some(site.code.input(&[site.receiver?]).hit())
}

fn high(_: &Site<'_, '_>) -> Option<Hit> {
    Some(Hit::new(Severity::High))
}

/// Whether a term is written as one of `words`, whatever its case, quotes and sigils.
fn is_word(term: Term<'_>, words: &str) -> bool {
    let word = term.text().trim_matches(['"', '\'', '$', ':', ' ']);
    words.split(' ').any(|wanted| wanted.eq_ignore_ascii_case(word))
}

/// Every hit in a text, each with its place.
pub(crate) fn run(path: &str, text: &str, code: Option<&Code<'_>>) -> Vec<(&'static Rule, Hit)> {
    let mut hits = syntax::find(path, text, code);
    hits.extend(secret::find(path, text, code));
    hits.extend(code.into_iter().flat_map(run_tables));
    hits
}

fn rows(language: &str) -> impl Iterator<Item = (&'static Rule, &'static Row)> {
    let rows = RULES.iter().flat_map(|&rule| rule.rows.iter().map(move |row| (rule, row)));
    rows.filter(move |(_, row)| row.languages.split(' ').any(|known| known == "*" || known == language))
}

/// The [`last_word`] of each pattern. Most calls end in another, and need no closer look.
pub(crate) fn watched(language: &str) -> FxHashSet<String> {
    rows(language).flat_map(|(_, row)| row.patterns.split_ascii_whitespace()).map(last_word).collect()
}

pub(crate) fn last_word(path: &str) -> String {
    path.rsplit('.').next().unwrap_or(path).to_ascii_lowercase()
}

pub(crate) fn run_tables(code: &Code<'_>) -> Vec<(&'static Rule, Hit)> {
    let (rows, watched): (Vec<_>, _) = (rows(code.language).collect(), watched(code.language));
    let mut hits = Vec::new();
    for (term, action) in &code.actions {
        let (term, offset) = (*term, term.bytes().start);
        let (site, is_call) = match action {
            Shape::Call(call) => {
                (Site { code, term, receiver: call.receiver, name: call.name, arguments: &call.arguments }, true)
            }
            Shape::Set(set) => {
                let arguments = std::slice::from_ref(&set.value);
                (Site { code, term, receiver: set.owner, name: set.name, arguments }, false)
            }
            _ => continue,
        };
        let may_be_alias = is_call && site.receiver.is_none();
        let path = (may_be_alias || watched.contains(&last_word(site.name))).then(|| match action {
            Shape::Call(call) => code.callee(call, offset),
            _ => site.receiver.map_or(site.name.to_owned(), |owner| format!("{}.{}", code.path(owner), site.name)),
        });
        let path = path.filter(|path| watched.contains(&last_word(path)));
        let matches =
            |row: &Row| row.patterns == ANY || path.as_ref().is_some_and(|path| code.is_among(path, row.patterns));
        for &(rule, row) in rows.iter().filter(|(_, row)| row.is_call == is_call && matches(row)) {
            // In a chain of calls over several lines, the place is that of the name.
            let after_receiver = site.receiver.map_or(offset, |receiver| receiver.bytes().end);
            let place = after_receiver
                + code.text.get(after_receiver..term.bytes().end).and_then(|rest| rest.find(site.name)).unwrap_or(0);
            hits.extend(
                (row.judge)(&site)
                    .map(|hit| (rule, Hit { at: hit.at.or(Some(place)), end: Some(term.bytes().end), ..hit })),
            );
        }
    }
    hits
}
