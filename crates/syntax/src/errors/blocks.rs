//! Brackets and blocks that do not pair up.

use std::cmp::Ordering;
use std::sync::LazyLock;

use regex::Regex;

use super::tokens::{Class, Token, Tokens};
use super::{SyntaxError, line_around, refusals};

pub(crate) type Pair = (char, char);

pub(super) const BRACKETS: &[Pair] = &[('(', ')'), ('[', ']'), ('{', '}')];

pub(super) fn unbalanced(tokens: &Tokens<'_>) -> Option<SyntaxError> {
    if tokens.is_astray {
        return None;
    }
    let signs = tokens.language.error_signs;
    let bracket = signs.brackets.iter().filter_map(|&pair| unpaired_bracket(tokens, pair));
    bracket.min_by_key(|error| error.offset).or_else(|| (signs.unpaired_block)(tokens))
}

fn unpaired_bracket(tokens: &Tokens<'_>, pair @ (open, close): Pair) -> Option<SyntaxError> {
    let marks = tokens.all.iter().filter(|token| token.class == Class::Mark);
    let brackets =
        marks.flat_map(|token| token.text.matches([open, close]).map(move |it| (token, it.starts_with(open))));
    let (token, opens) = unpaired(tokens.text, brackets)?;
    let cause = if opens { format!("`{open}` is never closed") } else { format!("`{close}` closes nothing") };
    (tokens.language.error_signs.is_uneven)(tokens, pair).then(|| SyntaxError::certain(token.start, cause))
}

pub(super) fn is_uneven_outside_strings(tokens: &Tokens<'_>, (open, close): Pair) -> bool {
    /// With more refusals than this, even the brackets in what seem to be strings and comments must fail to pair up.
    const FEW_REFUSALS: usize = 2;
    static PATTERNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let strings = r#""""(?s:.*?)"""|"(?:[^"\\\n]|\\.)*"|\B'(?:[^'\\\n]|\\.)*'\B"#;
        let with_slashes = format!(r"{strings}|`[^`]*`|//.*|/\*(?s:.*?)\*/").replace(r"\B", r"(?-u:\B)");
        let with_hashes = format!(r"'''(?s:.*?)'''|{strings}|#.*").replace(r"\B", "");
        [with_slashes, with_hashes].map(|pattern| Regex::new(&pattern).expect("it is tested"))
    });
    let ([with_slashes, with_hashes], text) = (&*PATTERNS, tokens.text);
    let is_uneven = |text: &str| text.matches(open).count() != text.matches(close).count();
    let has_hashes = tokens.language.lexicon.line_comments.contains(&"#");
    let code = if has_hashes { with_hashes } else { with_slashes }.replace_all(text, "");
    is_uneven(&code) && (is_uneven(text) || refusals(tokens.tree).count() <= FEW_REFUSALS)
}

/// A keyword with no partner, and whether it is one that opens. `is_keyword` is given the text before such a word.
pub(crate) fn unpaired_word(
    tokens: &Tokens<'_>,
    (openers, closer): (&[&str], &str),
    is_keyword: fn(&str) -> bool,
) -> Option<(SyntaxError, bool)> {
    let counts = |token: &&Token<'_>| {
        let before = tokens.text[..token.start].trim_end_matches([' ', '\t']);
        (token.text == closer || openers.contains(&token.text)) && !before.ends_with('.') && is_keyword(before)
    };
    let words = tokens.all.iter().filter(counts).map(|token| (token, token.text != closer));
    let (token, opens) = unpaired(tokens.text, words)?;
    let cause =
        if opens { format!("`{}` has no `{closer}`", token.text) } else { format!("`{closer}` closes nothing") };
    Some((SyntaxError::certain(token.start, cause), opens))
}

/// Of tokens that each open or close, one that is left over, if their numbers differ.
///
/// Counting alone would blame the outermost. The first pair whose lines are not indented alike is the likelier.
fn unpaired<'a, 't>(text: &str, all: impl Iterator<Item = (&'a Token<'t>, bool)>) -> Option<(&'a Token<'t>, bool)> {
    let (mut open, mut stray, mut skewed) = (Vec::new(), Vec::new(), None);
    let (mut line, mut indent) = (0..0, 0);
    for (token, opens) in all {
        if token.start >= line.end {
            line = line_around(text, token.start);
            indent = text[line.clone()].len() - text[line.clone()].trim_start().len();
        }
        if opens {
            open.push((token, indent));
        } else if let Some((opener, opened_at)) = open.pop() {
            skewed = skewed.or((indent < opened_at && token.start == line.start + indent).then_some(opener));
        } else {
            stray.push(token);
        }
    }
    match open.len().cmp(&stray.len()) {
        Ordering::Greater => Some((skewed.unwrap_or(open.last()?.0), true)),
        Ordering::Less => Some((stray[0], false)),
        Ordering::Equal => None,
    }
}
