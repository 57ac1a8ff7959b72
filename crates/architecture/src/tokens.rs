//! Source as words, strings and marks, without its comments: what facts leave out, at a fraction of a parse's cost.

use rutter_model::Def;
use rutter_syntax::Lexicon;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TokenKind {
    Word,
    /// A string, whose text is what stands between the quotes.
    Text,
    Number,
    Mark,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'t> {
    pub(crate) sort: TokenKind,
    pub(crate) text: &'t str,
    pub(crate) start: u32,
}

impl Token<'_> {
    /// Whether it is this word or mark.
    pub(crate) fn is(&self, text: &str) -> bool {
        self.sort != TokenKind::Text && self.text == text
    }
}

const PAIRS: &[&str] = &["::", "->", "=>", ":=", "&&", "||", "==", "!=", "?."];

pub(crate) fn is_word_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

pub(crate) fn tokenise<'t>(language: &str, text: &'t str) -> Vec<Token<'t>> {
    let lexicon = rutter_syntax::language_named(language).map_or(Lexicon::SLASH_COMMENTS, |language| language.lexicon);
    let (mut tokens, mut at) = (Vec::with_capacity(text.len() / 8), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let mut push = |sort, text| tokens.push(Token { sort, text, start: at as u32 });
        let length = if first.is_whitespace() {
            first.len_utf8()
        } else if is_word_part(first) {
            let word = &rest[..rest.find(|c| !is_word_part(c)).unwrap_or(rest.len())];
            let is_prefix = matches!(word, "f" | "r" | "b" | "u" | "rf" | "fr" | "$");
            if !(is_prefix && rest[word.len()..].starts_with(['"', '\''])) {
                push(if first.is_ascii_digit() { TokenKind::Number } else { TokenKind::Word }, word);
            }
            word.len()
        } else if let Some(length) = lexicon.comment_length(rest) {
            length
        } else if let Some((content, length)) = lexicon.string(rest) {
            push(TokenKind::Text, content);
            length
        } else {
            let length = if PAIRS.iter().any(|pair| rest.starts_with(pair)) { 2 } else { first.len_utf8() };
            push(TokenKind::Mark, &rest[..length]);
            length
        };
        at += length;
    }
    tokens
}

/// Those of a file's tokens that a definition covers.
pub(crate) fn of_definition<'a, 't>(tokens: &'a [Token<'t>], def: Def) -> &'a [Token<'t>] {
    let rest = &tokens[tokens.partition_point(|token| token.start < def.start)..];
    &rest[..rest.partition_point(|token| token.start < def.end)]
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(language: &str, text: &str) -> String {
        let spell =
            |it: &Token<'_>| if it.sort == TokenKind::Text { format!("<{}>", it.text) } else { it.text.to_owned() };
        tokenise(language, text).iter().map(spell).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn comments_go_and_strings_stay_whole() {
        assert_eq!(spelled("python", "get(f'/a#{b}') # it's\n'''x\n'''"), "get ( </a#{b}> ) <x\n>");
        assert_eq!(spelled("rust", "f::<'a>(\"//\\\"\", '\"') /* \" */"), "f :: < ' a > ( <//\\\"> , <\"> )");
        assert_eq!(spelled("tsx", "<p>it's</p>\n`é\\é`"), "< p > it ' s < / p > <é\\é>");
    }
}
