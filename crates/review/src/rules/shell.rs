//! Text that a shell is given to run.

use super::Rule;
use super::judges::first_argument;
use crate::check::expression::{Expression, ExpressionKind};
use crate::check::sinks::Site;
use crate::check::taint::HOLE;
use crate::finding::Violation;

pub(crate) static RULE: Rule =
    Rule::security("shell", "A shell runs a command line", "Start the program itself, with its arguments as a list.");

pub(crate) const SHELLS: &[&str] =
    &["sh", "bash", "zsh", "dash", "ksh", "cmd", "cmd.exe", "powershell", "powershell.exe", "pwsh"];
const SCRIPT_FLAGS: &[&str] = &["-c", "-lc", "-ec", "/c", "/k", "-command"];
/// How far a builder's chain of calls is followed back.
const LONGEST_CHAIN: usize = 16;

/// A shell is used if an option asks for one.
pub(crate) fn shell_option(site: &Site<'_>) -> Option<Violation> {
    if site.option("shell").is_none_or(|shell| shell.is_word(&["false", "0", "none"])) {
        return argument_list(site);
    }
    let mut words = site.positional();
    if words.is_empty() {
        words.push(site.option("args")?);
    }
    words.retain(|word| !word.is_spread() && !matches!(word.kind(), ExpressionKind::Map(_)));
    Some(site.code.input(&words).violation())
}

/// One argument is a command line, and several are a program's.
pub(crate) fn line_or_arguments(site: &Site<'_>) -> Option<Violation> {
    let is_one = site.positional().len() == 1 && !site.arguments[0].is_spread();
    if is_one { line_or_list(site) } else { argument_list(site) }
}

/// The first argument is a command line, or a list of a program and its arguments.
pub(crate) fn line_or_list(site: &Site<'_>) -> Option<Violation> {
    if words_of(site, [*site.arguments.first()?]).len() == 1 { first_argument(site) } else { argument_list(site) }
}

/// The same of the receiver.
pub(crate) fn receiver_line_or_list(site: &Site<'_>) -> Option<Violation> {
    let (receiver, words) = (site.receiver?, words_of(site, site.receiver));
    if words.len() == 1 { Some(receiver.input().violation()) } else { script(site, after_shell(&words)?) }
}

/// A program and its arguments, which is safe unless the program is a shell.
pub(crate) fn argument_list(site: &Site<'_>) -> Option<Violation> {
    let earlier = std::iter::successors(site.receiver.and_then(Expression::call), |call| call.receiver?.call());
    let mut lists = vec![site.arguments.clone()];
    lists.extend(earlier.take(LONGEST_CHAIN).map(|call| call.arguments));
    script(site, after_shell(&words_of(site, lists.into_iter().rev().flatten()))?)
}

/// The arguments of a shell itself.
pub(crate) fn shell_arguments(site: &Site<'_>) -> Option<Violation> {
    script(site, &site.arguments)
}

fn after_shell<'w, 'a>(words: &'w [Expression<'a>]) -> Option<&'w [Expression<'a>]> {
    let is_shell = |word: &Expression<'a>| {
        word.input().text.to_lowercase().rsplit(['/', '\\']).next().is_some_and(|program| SHELLS.contains(&program))
    };
    Some(&words[words.iter().position(is_shell)? + 1..])
}

/// Judges what follows `-c` among a shell's arguments.
fn script(site: &Site<'_>, words: &[Expression<'_>]) -> Option<Violation> {
    words.iter().enumerate().find_map(|(at, &word)| {
        let text = word.input().text.to_lowercase();
        let flag = text.split([' ', HOLE]).next().filter(|flag| SCRIPT_FLAGS.contains(flag))?;
        let script = if flag == text { *words.get(at + 1)? } else { word };
        Some(script.input().violation().at(script.bytes().start.max(site.expression.bytes().start)))
    })
}

/// The values, with the items of each list in its place.
fn words_of<'a>(site: &Site<'a>, values: impl IntoIterator<Item = Expression<'a>>) -> Vec<Expression<'a>> {
    let mut words = Vec::new();
    values.into_iter().for_each(|value| flatten(site, value, &mut words, 0));
    words
}

fn flatten<'a>(site: &Site<'a>, value: Expression<'a>, words: &mut Vec<Expression<'a>>, depth: usize) {
    let items = match value.kind() {
        _ if depth > 4 => Vec::new(),
        ExpressionKind::List(items) | ExpressionKind::Map(items) => items,
        ExpressionKind::Named(_, value) => vec![value],
        ExpressionKind::Call(call) if site.code.rules.list_constructors.contains(&call.name) => call.arguments,
        ExpressionKind::Name(_) => {
            Vec::from_iter(value.values().next_back().filter(|last| matches!(last.kind(), ExpressionKind::List(_))))
        }
        _ => Vec::new(),
    };
    if items.is_empty() {
        words.push(value);
    }
    items.into_iter().for_each(|item| flatten(site, item, words, depth + 1));
}
