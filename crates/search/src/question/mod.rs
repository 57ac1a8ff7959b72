//! Reads a query that mixes plain words with the names of symbols and files.

mod report;
mod terms;
mod tokens;

use rustc_hash::FxHashSet;
use rutter_graph::View;
use rutter_model::{DefFlags, DefId, DefRef};

pub(crate) use self::terms::QueryTerms;
use self::tokens::{Token, tokens};
pub(crate) use self::tokens::{is_function_word, is_written_like_code};
use crate::lexical::Lexicon;
use crate::rank::Phrases;
use crate::report::quotations;
use crate::words::{sole_term, words};
use crate::{Area, Report, Term, named};

/// A query, as words to rank by and as names of things in a project.
#[derive(Default)]
pub struct Question {
    pub(crate) terms: QueryTerms,
    /// The words that are written like code, whether or not they name anything. Of a report, only those that do.
    pub mentions: Vec<Mention>,
    /// Whether it has nothing but names.
    pub is_names_only: bool,
    /// What the program may have printed.
    pub(crate) messages: Vec<String>,
    pub(crate) phrases: Phrases,
    pub(crate) report: Option<Report>,
}

pub struct Mention {
    pub text: String,
    /// What it names, the most prominent first.
    pub targets: Vec<DefRef>,
    /// Whether it may just as well be an ordinary word.
    pub is_plain: bool,
    /// Below 1 in the body of a report.
    pub(crate) weight: f32,
}

impl Mention {
    /// Whether it occurs anywhere in the project's text, as a name from a library does and a typo does not.
    pub fn is_known_word(&self, view: &View) -> bool {
        let lexicon = Lexicon::new(view);
        let mut terms = words(&self.text).filter_map(|(_, word)| sole_term(word));
        terms.all(|term| !lexicon.postings(term).is_empty())
    }
}

impl Question {
    pub fn new(view: &View, text: &str) -> Self {
        let text = text.trim();
        // A path may hold spaces.
        let tokens = if view.file(text).is_some() { vec![Token { text, is_code: true }] } else { tokens(text) };
        let is_list = !tokens.iter().any(|token| !token.is_code && is_function_word(token.text))
            && tokens.iter().any(|token| token.is_code || token.text.starts_with(char::is_uppercase))
            || tokens.len() == 1;

        let mut mentions: Vec<Mention> = Vec::new();
        let (mut prose, mut seen) = (0, FxHashSet::default());
        for (index, token) in tokens.iter().enumerate() {
            let is_proper = index > 0 && token.text.starts_with(char::is_uppercase);
            let mut targets = if token.is_code || is_proper || is_list { named(view, token.text) } else { Vec::new() };
            // Nearly every word is the name of some variable or test.
            let alone_and_capital = tokens.len() == 1 && token.text.starts_with(char::is_uppercase);
            if !token.is_code && !alone_and_capital && !targets.first().is_some_and(|&symbol| is_notable(view, symbol))
            {
                targets.clear();
            }
            if !token.is_code && targets.is_empty() && tokens.len() > 1 {
                prose += 1;
            } else if seen.insert(token.text) {
                mentions.push(Mention { text: token.text.to_owned(), targets, is_plain: !token.is_code, weight: 1.0 });
            }
        }
        let is_names_only = is_list && prose == 0 && !mentions.is_empty();
        if !is_names_only {
            mentions.retain(|mention| !mention.is_plain || mention.text.starts_with(char::is_uppercase));
        }
        let messages = quotations(text).map(String::from).collect();
        let mut question = Self { mentions, is_names_only, messages, ..Self::default() };
        question.terms.add_sentence(&tokens);
        question
    }

    /// Its words, each with its weight.
    pub fn terms(&self) -> Vec<(Term, f32)> {
        self.terms.weights.iter().map(|(&term, &weight)| (term, weight)).collect()
    }

    pub fn is_report(&self) -> bool {
        self.report.is_some()
    }
}

fn is_notable(view: &View, symbol: DefRef) -> bool {
    symbol.def == DefId::NONE
        || Area::of_file(view.info(symbol.file)) <= Area::Peripheral
            && !view.def(symbol).flags.intersects(DefFlags::LOCAL | DefFlags::TEST)
            && view.def(symbol).kind() != rutter_model::Kind::Field
}
