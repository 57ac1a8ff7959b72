//! Brackets and blocks that do not pair up.

use std::cmp::Ordering;
use std::sync::LazyLock;

use regex::Regex;
use rutter_model::GapKind;

use super::tokens::{Class, SCRIPTS, Token, Tokens};
use super::{SyntaxError, line_around};
use crate::Language;

type Pair = (char, char);

const ALL: &[Pair] = &[('(', ')'), ('[', ']'), ('{', '}')];

/// The brackets that come in pairs wherever they are not in a string or a comment.
fn pairs(language: &Language) -> &'static [Pair] {
    match language.name {
        // The patterns of a `case` only close, and tests may be plain words.
        "bash" => &ALL[2..],
        "yaml" => &ALL[1..],
        "swift" | "dart" | "objc" | "r" | "julia" | "groovy" | "solidity" | "gdscript" | "erlang" | "clojure"
        | "luau" | "starlark" | "glsl" | "hlsl" | "wgsl" | "hcl" | "protobuf" | "graphql" | "prisma" | "css"
        | "scss" | "less" | "json5" => ALL,
        _ if language.has_sketch() => ALL,
        _ => &[],
    }
}

pub(super) fn unbalanced(language: &Language, tokens: &Tokens<'_>) -> Option<SyntaxError> {
    if tokens.is_astray {
        return None;
    }
    let bracket = pairs(language).iter().filter_map(|&pair| unpaired_bracket(tokens, pair));
    bracket.min_by_key(|error| error.offset).or_else(|| match language.name {
        "lua" => unpaired_word(tokens, &["function", "if", "do"], "end"),
        "elixir" => unpaired_word(tokens, &["do", "fn"], "end"),
        "bash" => [("if", "fi"), ("do", "done"), ("case", "esac")]
            .into_iter()
            .find_map(|(opener, closer)| unpaired_word(tokens, &[opener], closer)),
        "ruby" => unpaired_end(language, tokens),
        _ => None,
    })
}

/// Where a grammar is lost it may take a string for code, so the plain count over all but the comments must be uneven too.
fn unpaired_bracket(tokens: &Tokens<'_>, (open, close): Pair) -> Option<SyntaxError> {
    let marks = tokens.all.iter().filter(|token| token.class == Class::Mark);
    let brackets =
        marks.flat_map(|token| token.text.matches([open, close]).map(move |it| (token, it.starts_with(open))));
    let (token, opens) = unpaired(tokens.text, brackets)?;
    static PROSE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\s(>]<[A-Za-z.0-9]+(?:\s[^<>]*[^<>/])?>([^<>{}=;]*)").expect("it is tested"));
    let surplus = |text: &str| text.matches(open).count() as isize - text.matches(close).count() as isize;
    let in_comments = tokens.tree.comments.iter().map(|comment| surplus(tokens.tree.slice(comment.clone())));
    // A grammar that only had to put tokens in was never lost. Braces may be split by conditional compilation even so.
    let was_never_lost = open != '{' && tokens.tree.faults.iter().all(|fault| fault.kind == GapKind::Missing);
    let agrees = was_never_lost || surplus(tokens.text) != in_comments.sum::<isize>();
    let is_in_markup =
        || tokens.is_in(&SCRIPTS) && PROSE.captures_iter(tokens.text).any(|found| surplus(&found[1]) != 0);
    let cause = if opens { format!("`{open}` is never closed") } else { format!("`{close}` closes nothing") };
    (agrees && !is_in_markup()).then(|| SyntaxError::certain(token.start, cause))
}

fn unpaired_word(tokens: &Tokens<'_>, openers: &[&str], closer: &str) -> Option<SyntaxError> {
    let is_keyword = |token: &&Token<'_>| {
        let before = tokens.text[..token.start].trim_end_matches([' ', '\t']);
        // To a shell, these are plain words except at the start of a command.
        let starts_command = before.is_empty()
            || before.ends_with(['\n', ';', '&', '|', '(', ')', '{', '}', '!', '`'])
            || ["then", "do", "else", "if", "elif", "while", "until", "time"].iter().any(|word| before.ends_with(word));
        (token.text == closer || openers.contains(&token.text))
            && !before.ends_with('.')
            && (tokens.language != "bash" || starts_command)
    };
    let words = || tokens.all.iter().filter(is_keyword).map(|token| (token, token.text != closer));
    let (token, opens) = unpaired(tokens.text, words())?;
    let cause =
        if opens { format!("`{}` has no `{closer}`", token.text) } else { format!("`{closer}` closes nothing") };
    // A shell's grammar is soon lost among quotes, so the text must say the same.
    let count = |word: &str| {
        let commands = tokens
            .text
            .lines()
            .filter(|line| !line.trim_start().starts_with('#'))
            .flat_map(|line| line.split([';', '|', '&']));
        commands.filter(|command| command.split_whitespace().next() == Some(word)).count()
    };
    let agrees = || count(openers[0]).cmp(&count(closer)) == if opens { Ordering::Greater } else { Ordering::Less };
    (tokens.language != "bash" || agrees()).then(|| SyntaxError::certain(token.start, cause))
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

/// Ruby's words open a block in some places only, so the grammar is asked whether one `end` more or less would do.
fn unpaired_end(language: &Language, tokens: &Tokens<'_>) -> Option<SyntaxError> {
    let is_mended = |head: &str, tail: &str| language.accepts(&[head, tokens.text, tail].concat());
    let last = tokens.all.last()?.start;
    let missing = is_mended("", "\nend").then(|| SyntaxError::certain(last, "an `end` is missing"));
    missing.or_else(|| is_mended("begin\n", "").then(|| SyntaxError::certain(last, "an `end` closes nothing")))
}
