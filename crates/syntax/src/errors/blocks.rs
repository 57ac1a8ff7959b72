//! Brackets and blocks that do not pair up.

use std::cmp::Ordering;
use std::sync::LazyLock;

use regex::Regex;

use super::tokens::{Class, SCRIPTS, Token, Tokens};
use super::{SyntaxError, line_around, refusals};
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
        _ if language.has_walk() => ALL,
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

fn unpaired_bracket(tokens: &Tokens<'_>, pair @ (open, close): Pair) -> Option<SyntaxError> {
    let marks = tokens.all.iter().filter(|token| token.class == Class::Mark);
    let brackets =
        marks.flat_map(|token| token.text.matches([open, close]).map(move |it| (token, it.starts_with(open))));
    let (token, opens) = unpaired(tokens.text, brackets)?;
    let cause = if opens { format!("`{open}` is never closed") } else { format!("`{close}` closes nothing") };
    text_agrees(tokens, pair).then(|| SyntaxError::certain(token.start, cause))
}

/// Where a grammar is lost it may take a string or a comment for code, so a count made without it must be uneven too.
fn text_agrees(tokens: &Tokens<'_>, (open, close): Pair) -> bool {
    /// With more refusals than this, even the brackets in what seem to be strings and comments must fail to pair up.
    const FEW_REFUSALS: usize = 2;
    static PATTERNS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        let strings = r#""""(?s:.*?)"""|"(?:[^"\\\n]|\\.)*"|\B'(?:[^'\\\n]|\\.)*'\B"#;
        let with_slashes = format!(r"{strings}|`[^`]*`|//.*|/\*(?s:.*?)\*/").replace(r"\B", r"(?-u:\B)");
        let with_hashes = format!(r"'''(?s:.*?)'''|{strings}|#.*").replace(r"\B", "");
        let prose = r"[\s(>]<[A-Za-z.0-9]+(?:\s[^<>]*[^<>/])?>([^<>{}=;]*)";
        [&with_slashes, &with_hashes, prose].map(|pattern| Regex::new(pattern).expect("it is tested"))
    });
    let ([with_slashes, with_hashes, prose], text) = (&*PATTERNS, tokens.text);
    let is_uneven = |text: &str| text.matches(open).count() != text.matches(close).count();
    if tokens.language == "bash" {
        let lines = || text.lines().map(str::trim);
        let blocks =
            [lines().filter(|it| it.ends_with(open)).count(), lines().filter(|it| it.starts_with(close)).count()];
        return is_uneven(text) && blocks[0] != blocks[1];
    }
    let has_hashes =
        tokens.is_in(&["python", "ruby", "elixir", "powershell", "r", "julia", "gdscript", "starlark", "yaml"]);
    let code = if has_hashes { with_hashes } else { with_slashes }.replace_all(text, "");
    let is_in_markup = || tokens.is_in(&SCRIPTS) && prose.captures_iter(text).any(|found| is_uneven(&found[1]));
    is_uneven(&code) && (is_uneven(text) || refusals(tokens.tree).count() <= FEW_REFUSALS) && !is_in_markup()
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
