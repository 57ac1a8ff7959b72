//! A query's words, and which of them are written like code.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::words::parts;

/// They hold a sentence together and say nothing about code.
const FUNCTION_WORDS: &str = "a about after all also am an and any are as at be been before being but by can could did do does \
    doing for from had has have how i if in into is it its me might more must my no not of on onto or our should so some \
    such than that the their them then there these they this those to too us very via was we were what when where whether \
    which while who whose why will with without would you your";

/// They say what the asker wants done or told, and seldom what the code is about.
const TASK_WORDS: &str = "add added adding adds allow allowed avoid avoided bug checked code correct corrected crash define \
    defined done ensure ensured explain find fix fixed fixes handled happen happens implement implemented improve improved \
    logic made make performed prevent prevented removed show support supported updated use used using work works";

#[derive(Debug, PartialEq)]
pub(super) struct Token<'a> {
    pub(super) text: &'a str,
    pub(super) is_code: bool,
}

pub(super) fn tokens(text: &str) -> Vec<Token<'_>> {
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
    pieces
        .filter_map(|piece| token(piece).map(|(start, end, is_code)| Token { text: &piece[start..end], is_code }))
        .collect()
}

pub(crate) fn is_written_like_code(word: &str) -> bool {
    let has_inner_capital = word.contains(char::is_lowercase)
        && !word.contains('-')
        && parts(word).skip(1).any(|part| part.starts_with(char::is_uppercase));
    let is_number_or_abbreviation =
        word.split('.').all(|piece| piece.len() < 2 || piece.starts_with(|c: char| c.is_ascii_digit()));
    has_inner_capital
        || word.contains(['_', '$', '#', ':', '\\', '/'])
        || word.contains('.') && !is_number_or_abbreviation
}

pub(crate) fn is_function_word(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| FUNCTION_WORDS.split(' ').collect());
    is_listed(&WORDS, word) || word.ends_with("n't")
}

pub(super) fn is_task_word(word: &str) -> bool {
    static WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| TASK_WORDS.split(' ').collect());
    is_listed(&WORDS, word)
}

/// The words that a snippet in any language is made of.
pub(super) fn is_keyword(word: &str) -> bool {
    const KEYWORDS: [&str; 12] =
        ["self", "def", "const", "let", "var", "fn", "func", "None", "null", "nil", "True", "False"];
    KEYWORDS.contains(&word)
}

fn is_listed(list: &FxHashSet<&str>, word: &str) -> bool {
    list.contains(word) || word.contains(|c: char| c.is_ascii_uppercase()) && list.contains(&*word.to_ascii_lowercase())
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
}
