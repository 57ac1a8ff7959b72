//! The question that a report asks.

use rustc_hash::FxHashSet;
use rutter_graph::View;
use rutter_model::{DefId, DefRef};

use super::tokens::{Token, is_function_word, is_keyword, tokens};
use super::{Mention, Question, is_notable};
use crate::lexical::Lexicon;
use crate::report::files_at;
use crate::words::sole_term;
use crate::{Report, named};

/// What a word or a name is worth in each part, against one in the title.
const PROSE: f32 = 0.5;
const CODE: f32 = 0.2;
/// How many names are looked up, the title's first. The rest still count as words.
const MOST_NAMES: usize = 48;

impl Question {
    pub fn of_report(view: &View, report: &Report) -> Self {
        let said = format!("{}\n{}", report.prose, report.errors.join("\n"));
        let (title, mut prose, mut code) = (tokens(&report.title), tokens(&said), tokens(&report.code));
        let mut question = Self { messages: report.messages(), report: Some(report.clone()), ..Self::default() };
        [&mut prose, &mut code].into_iter().for_each(|tokens| tokens.retain(|token| !is_keyword(token.text)));
        question.terms.add_sentence(&title);
        question.terms.add_text(&prose, PROSE);
        question.terms.add_text(&code, CODE);
        for text in [&report.title, &said, &report.code] {
            question.phrases.add(text);
        }

        let (mut seen, mut names_left) = (FxHashSet::default(), MOST_NAMES);
        for (tokens, weight) in [(title, 1.0), (prose, PROSE), (code, CODE)] {
            for (index, token) in tokens.iter().enumerate() {
                let is_proper =
                    index > 0 && token.text.starts_with(char::is_uppercase) && !is_function_word(token.text);
                if !(token.is_code || is_proper) || !seen.insert(token.text) {
                    continue;
                }
                let targets = if token.text.contains(['/', '\\']) {
                    linked(view, token.text)
                } else if names_left > 0 {
                    names_left -= 1;
                    named_loosely(view, token)
                } else {
                    continue;
                };
                let mention = Mention { text: token.text.into(), targets, is_plain: !token.is_code, weight };
                question.mentions.extend((!mention.targets.is_empty()).then_some(mention));
            }
        }
        question
    }
}

/// The file that a path or a link ends in, and the definition at its line.
fn linked(view: &View, text: &str) -> Vec<DefRef> {
    let name_start = text.rfind(['/', '\\']).unwrap_or(0);
    let (path, rest) = text.split_at(text[name_start..].find(['#', ':']).map_or(text.len(), |at| name_start + at));
    let line = rest.trim_start_matches(['#', ':', 'L']).split(['-', ':']).next().and_then(|line| line.parse().ok());
    let in_file = |file| {
        let def = line.and_then(|line| view.facts(file).def_at_line(line));
        [DefId::NONE].into_iter().chain(def).map(move |def| DefRef { file, def })
    };
    files_at(view, path).into_iter().flat_map(in_file).collect()
}

/// A report also writes modules with dots, and members after the name of some variable.
fn named_loosely(view: &View, token: &Token<'_>) -> Vec<DefRef> {
    let mut targets = named(view, token.text);
    if let (true, Some((_, last))) = (targets.is_empty(), token.text.rsplit_once(['.', ':'])) {
        targets = module(view, token.text, last);
        if targets.is_empty() {
            targets = view.definitions(last);
        }
    }
    // The tests have a namesake of most things in a reporter's own code.
    targets.retain(|&symbol| {
        is_notable(view, symbol) || token.is_code && !view.is_test(symbol.file) && view.def(symbol).kind().is_data()
    });
    targets
}

fn module(view: &View, dotted: &str, last: &str) -> Vec<DefRef> {
    let path = dotted.replace("::", "/").replace('.', "/");
    let postings = sole_term(last).map(|term| Lexicon::new(view).postings(term)).unwrap_or_default();
    let is_module =
        |stem: &str| stem.strip_suffix(&path).is_some_and(|folder| folder.is_empty() || folder.ends_with('/'));
    let files = postings.iter().filter(|posting| posting.used.in_name).map(|posting| posting.file);
    let modules = files.filter(|&file| view.path(file).rsplit_once('.').is_some_and(|(stem, _)| is_module(stem)));
    modules.map(|file| DefRef { file, def: DefId::NONE }).collect()
}
