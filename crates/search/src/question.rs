//! Reads a query that mixes plain words with the names of symbols and files.

use rutter_graph::View;
use rutter_model::{DefFlags, DefId, DefRef};

use crate::lexical::Lexicon;
use crate::words::{parts, sole_term, words};
use crate::{Area, Term, for_each_term, named};

/// A pasted page says little more than its start, and each word costs a pass over its postings.
const MOST_TOKENS: usize = 96;

/// A part of an identifier says less than the identifier.
const PART_WEIGHT: f32 = 0.5;
/// Two words in a row may be one identifier: "query set".
const COMPOUND_WEIGHT: f32 = 0.7;
const TASK_WORD_WEIGHT: f32 = 0.3;

/// They hold a sentence together and say nothing about code.
const FUNCTION_WORDS: &str = "a about after all also am an and any are as at be been before being but by can could did do does \
    doing for from had has have how i if in into is it its me might more must my no not of on onto or our should so some \
    such than that the their them then there these they this those to too us very via was we were what when where whether \
    which while who whose why will with without would you your";

/// They say what the asker wants done or told, and seldom what the code is about.
const TASK_WORDS: &str = "add added adding adds allow allowed avoid avoided bug checked code correct corrected crash define \
    defined done ensure ensured explain find fix fixed fixes handled happen happens implement implemented improve improved \
    logic made make performed prevent prevented removed show support supported updated use used using work works";

/// A query, as words to rank by and as names of things in a project.
pub struct Question {
    pub(crate) terms: Vec<(Term, f32)>,
    /// The words that are written like code, whether or not they name anything.
    pub mentions: Vec<Mention>,
    /// Whether it has nothing but names.
    pub is_names_only: bool,
}

pub struct Mention {
    pub text: String,
    /// What it names, the most prominent first.
    pub targets: Vec<DefRef>,
    /// Whether it may just as well be an ordinary word.
    pub is_plain: bool,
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
        let is_list = !tokens.iter().any(|token| !token.is_code && is_listed(FUNCTION_WORDS, token.text))
            && tokens.iter().any(|token| token.is_code || token.text.starts_with(char::is_uppercase))
            || tokens.len() == 1;

        let mut mentions: Vec<Mention> = Vec::new();
        let mut prose = 0;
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
            } else if !mentions.iter().any(|mention| mention.text == token.text) {
                mentions.push(Mention { text: token.text.to_owned(), targets, is_plain: !token.is_code });
            }
        }
        let is_names_only = is_list && prose == 0 && !mentions.is_empty();
        if !is_names_only {
            mentions.retain(|mention| !mention.is_plain || mention.text.starts_with(char::is_uppercase));
        }
        Self { terms: terms(&tokens), mentions, is_names_only }
    }

    /// Its words, each with its weight.
    pub fn terms(&self) -> &[(Term, f32)] {
        &self.terms
    }
}

fn is_notable(view: &View, symbol: DefRef) -> bool {
    symbol.def == DefId::NONE
        || Area::of_file(view.info(symbol.file)) <= Area::Peripheral
            && !view.def(symbol).flags.intersects(DefFlags::LOCAL | DefFlags::TEST)
            && view.def(symbol).kind() != rutter_model::Kind::Field
}

#[derive(Debug, PartialEq)]
struct Token<'a> {
    text: &'a str,
    is_code: bool,
}

fn tokens(text: &str) -> Vec<Token<'_>> {
    let pieces = text.split_inclusive(|c: char| c.is_whitespace() || ",;()[]{}<>=|".contains(c));
    let token = |piece: &'_ str| -> Option<(usize, usize, bool)> {
        let is_name = |c: char| c.is_alphanumeric() || "_$".contains(c);
        // A leading dot belongs to a file's name.
        let start = piece.find(is_name).map(|at| at - usize::from(piece[..at].ends_with('.') && at == 1))?;
        let word = piece[start..].trim_end_matches(|c| !is_name(c));
        let word = word.strip_suffix("'s").unwrap_or(word);
        let is_marked = piece[..start].contains(['`', '@']) || piece[start + word.len()..].starts_with('(');
        Some((start, start + word.len(), is_marked || is_written_like_code(word)))
    };
    let found = pieces
        .filter_map(|piece| token(piece).map(|(start, end, is_code)| Token { text: &piece[start..end], is_code }));
    found.take(MOST_TOKENS).collect()
}

fn is_written_like_code(word: &str) -> bool {
    let has_inner_capital = word.contains(char::is_lowercase)
        && !word.contains('-')
        && parts(word).skip(1).any(|part| part.starts_with(char::is_uppercase));
    let is_number_or_abbreviation =
        word.split('.').all(|piece| piece.len() < 2 || piece.starts_with(|c: char| c.is_ascii_digit()));
    has_inner_capital
        || word.contains(['_', '$', '#', ':', '\\', '/'])
        || word.contains('.') && !is_number_or_abbreviation
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(word))
}

fn terms(tokens: &[Token<'_>]) -> Vec<(Term, f32)> {
    let mut terms: Vec<(Term, f32)> = Vec::new();
    let mut add = |term, weight: f32| match terms.iter_mut().find(|(known, _)| *known == term) {
        Some((_, known)) => *known = known.max(weight),
        None => terms.push((term, weight)),
    };
    let is_filler = |token: &Token<'_>| !token.is_code && is_listed(FUNCTION_WORDS, token.text);
    let has_content = !tokens.iter().all(is_filler);
    let mut previous: Option<&str> = None;
    for token in tokens {
        if has_content && is_filler(token) {
            previous = None;
            continue;
        }
        let weight = if !token.is_code && is_listed(TASK_WORDS, token.text) { TASK_WORD_WEIGHT } else { 1.0 };
        for (_, word) in words(token.text).take(MOST_TOKENS) {
            let whole = sole_term(word);
            for_each_term(word, |_, term| {
                add(term, if whole.is_none_or(|whole| whole == term) { weight } else { PART_WEIGHT })
            });
            if let Some(compound) = previous.replace(word).and_then(|before| sole_term(&format!("{before}{word}"))) {
                add(compound, COMPOUND_WEIGHT);
            }
        }
    }
    terms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn code_is_told_from_prose() {
        let text = "Why does `total` in Cart.add(item), e.g. shop/cart.py:12, call HTTP's getPrice or save() in 5.1? See .gitignore.";
        let code: Vec<_> = tokens(text).into_iter().filter(|token| token.is_code).map(|token| token.text).collect();
        assert_eq!(code, ["total", "Cart.add", "shop/cart.py:12", "getPrice", "save", ".gitignore"]);
    }

    #[test]
    fn filler_is_dropped_unless_it_is_all_there_is() {
        let has = |text, word| terms(&tokens(text)).iter().any(|&(term, _)| term == Term::whole(word));
        assert!(has("where is the query set", "queryset") && !has("where is the query set", "where"));
        assert!(has("where", "where"));
    }
}
