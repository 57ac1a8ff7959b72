//! What makes a syntax error in a shell script certain.

use crate::errors::blocks::{Pair, unpaired_word};
use crate::errors::tokens::Tokens;
use crate::errors::{Signs, SyntaxError};

pub(super) static SIGNS: Signs = Signs {
    // The patterns of a `case` only close, and tests may be plain words.
    brackets: &[('{', '}')],
    is_uneven,
    unpaired_block,
    quotes: "\"'",
    ..Signs::BRACKETS
};

fn is_uneven(tokens: &Tokens<'_>, (open, close): Pair) -> bool {
    let lines = || tokens.text.lines().map(str::trim);
    tokens.text.matches(open).count() != tokens.text.matches(close).count()
        && lines().filter(|it| it.ends_with(open)).count() != lines().filter(|it| it.starts_with(close)).count()
}

fn unpaired_block(tokens: &Tokens<'_>) -> Option<SyntaxError> {
    // The grammar is soon lost among quotes, so the text must say the same.
    let count = |word: &str| {
        let lines = tokens.text.lines().filter(|line| !line.trim_start().starts_with('#'));
        let commands = lines.flat_map(|line| line.split([';', '|', '&']));
        commands.filter(|command| command.split_whitespace().next() == Some(word)).count()
    };
    [("if", "fi"), ("do", "done"), ("case", "esac")].into_iter().find_map(|(opener, closer)| {
        let (error, opens) = unpaired_word(tokens, (&[opener], closer), starts_command)?;
        let agrees = if opens { count(opener) > count(closer) } else { count(opener) < count(closer) };
        agrees.then_some(error)
    })
}

/// Anywhere else, a keyword is a plain word.
fn starts_command(before: &str) -> bool {
    before.is_empty()
        || before.ends_with(['\n', ';', '&', '|', '(', ')', '{', '}', '!', '`'])
        || ["then", "do", "else", "if", "elif", "while", "until", "time"].iter().any(|word| before.ends_with(word))
}
