//! Angular's templates: the chains of names in their expressions, their pipes, and the elements that are components.
//!
//! A chain starts from a global name, until the framework says whose template this is.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;
use rutter_model::{Expr, ExprId, Role, Shared};

use crate::builder::{Builder, UNKNOWN};

const KEYWORDS: [&str; 15] = [
    "as",
    "else",
    "false",
    "in",
    "let",
    "null",
    "of",
    "on",
    "then",
    "this",
    "track",
    "trackBy",
    "true",
    "typeof",
    "undefined",
];

/// A comment or a script; an element; or the expression of an interpolation, a binding, a block or a `@let`.
static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"(?s:<!--.*?(?:-->|\z)|<script\b.*?(?:</script|\z))",
        r"<([a-z][a-z0-9]*-[a-z0-9-]+)",
        r"\{\{((?:[^{}]|\{[^{}]*\})*)\}\}",
        r#"\s(?:\[[^\s=]+\]|\([^\s=]+\)|\*[\w-]+)="([^"]*)""#,
        r"@(?:if|else if|for|switch|case)\s*(\([^{}]*\))\s*\{",
        r"@(let\s[^;@]*);",
    ];
    Regex::new(&forms.join("|")).unwrap()
});
/// A name that the template itself gives to an element or to a part of a context.
static LOCAL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\s(?:#|let-)([A-Za-z_][A-Za-z0-9_]*)").unwrap());
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"'[^']*'|"[^"]*"|[A-Za-z0-9_$]+|[?!]\.|\|\||\S"#).unwrap());

type Locals<'f> = FxHashMap<&'f str, ExprId>;

/// Reads the template that `bytes` of `file` hold.
pub(crate) fn read(b: &mut Builder<'_>, file: &str, bytes: Range<usize>) {
    let text = &file[bytes.clone()];
    if !["{{", "]=\"", ")=\"", " *ng", "@if", "@for", "<app-"].iter().any(|sign| text.contains(sign)) {
        return;
    }
    let declared = LOCAL.captures_iter(text).filter_map(|found| found.get(1));
    let mut locals = Locals::from_iter(declared.map(|name| (name.as_str(), UNKNOWN)));
    for markup in MARKUP.captures_iter(text) {
        if let Some(tag) = markup.get(1) {
            let at = (bytes.start + tag.start()) as u32..(bytes.start + tag.end()) as u32;
            b.refer_globally(Role::Value, tag.as_str(), at, &format!("Angular element:{}", tag.as_str()));
        } else if let Some(code) = markup.iter().skip(2).flatten().next() {
            expression(b, code.as_str(), bytes.start + code.start(), &mut locals);
        }
    }
}

fn expression<'f>(b: &mut Builder<'_>, code: &'f str, start: usize, locals: &mut Locals<'f>) {
    let tokens = Vec::from_iter(TOKEN.find_iter(code));
    let text = |index: usize| tokens.get(index).map_or("", |token| token.as_str());
    // The chain that ends at the last token, and what each open bracket will give.
    let (mut chain, mut open) = (None, Vec::new());
    // The variable of a loop, until its list has been read.
    let mut item = None;
    for (index, token) in tokens.iter().enumerate() {
        let (before, word, after) = (text(index.wrapping_sub(1)), token.as_str(), text(index + 1));
        let at = (start + token.start()) as u32..(start + token.end()) as u32;
        let is_key = after == ":" && matches!(before, "{" | "," | ";");
        chain = match word {
            "." | "?." | "!." => chain,
            "(" | "[" => {
                let any = b.expr(Expr::Spread(UNKNOWN));
                open.push(chain.map(|base| if word == "(" { b.call(base, &[any]) } else { b.index(base, &[UNKNOWN]) }));
                None
            }
            ")" | "]" => open.pop().flatten(),
            _ if word.len() > 2
                && word.starts_with(['\'', '"'])
                && after == "|"
                && text(index + 2).starts_with("transl") =>
            {
                let key = &word[1..word.len() - 1];
                b.refer_globally(Role::Value, key, at.start + 1..at.end - 1, &Shared::Entry(key).global());
                None
            }
            _ if !word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') => None,
            _ if before.ends_with('.') && text(index.wrapping_sub(2)) != "this" => {
                let member = Expr::Member { base: chain.unwrap_or(UNKNOWN), name: b.string(word) };
                Some(b.refer_at(Role::Value, b.compose(&[word]), at, member))
            }
            _ if before == "|" => {
                b.refer_globally(Role::Call, word, at, &format!("Angular pipe:{word}"));
                None
            }
            _ if is_key || KEYWORDS.contains(&word) || after == "as" && before == ";" => None,
            _ if matches!(before, "let" | "as") || after == "of" => {
                if before != "as" || !locals.contains_key(word) {
                    locals.insert(word, UNKNOWN);
                }
                item = (after == "of").then_some(word);
                None
            }
            _ => Some(match locals.get(word) {
                Some(&value) => value,
                None => b.refer_globally(Role::Value, word, at, &format!("Angular member:{word}")),
            }),
        };
        match (chain, after, item) {
            (Some(value), "as", _) => _ = locals.insert(text(index + 2), value),
            (Some(list), "" | ";", Some(name)) => {
                locals.insert(name, b.element(list));
                item = None;
            }
            _ => {}
        }
    }
}
