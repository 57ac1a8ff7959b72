//! The types that doc comments give: `@param`, `@return`, `@var` and their kin.

use rutter_model::ExprId;

use super::names::{ARRAY, keyword_type, qualified};
use crate::builder::{Builder, Exprs, UNKNOWN};

/// Deeper types are written by no one.
const MAX_NESTING: u8 = 8;

/// For each line of `comment` with `tag`, the type after the tag and the word after that.
pub(super) fn tagged<'t>(comment: &'t str, tag: &str) -> impl Iterator<Item = (&'t str, &'t str)> {
    comment.split('@').skip(1).filter_map(move |entry| {
        let entry = entry.trim_start_matches("phpstan-").trim_start_matches("psalm-");
        let rest = entry.strip_prefix(tag)?.strip_prefix([' ', '\t'])?.lines().next()?.trim();
        let ty = split(rest, ' ').next()?;
        let word = rest[ty.len()..].split_whitespace().next().unwrap_or_default();
        Some((ty.trim_end_matches("*/"), word.trim_start_matches(['.', '&']).trim_end_matches("*/")))
    })
}

/// The type that `comment` gives with `tag` to `variable`, or to whatever it stands on.
pub(super) fn documented<'t>(b: &mut Builder<'t>, comment: &'t str, tag: &str, variable: &str, at: u32) -> ExprId {
    let applies = |word: &str| word == variable || (tag != "param" && !word.starts_with('$')) || tag == "return";
    let written = tagged(comment, tag).filter(|&(_, word)| applies(word)).last();
    written.map_or(UNKNOWN, |(written, _)| parse(b, written, at))
}

pub(super) fn parse<'t>(b: &mut Builder<'t>, text: &'t str, at: u32) -> ExprId {
    nested(b, text, at, 0)
}

/// The parts of `text` between the separators that no bracket encloses.
fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let mut depth = 0_i32;
    text.split(move |c: char| {
        depth += i32::from("<({".contains(c)) - i32::from(">)}".contains(c));
        c == separator && depth <= 0
    })
}

fn nested<'t>(b: &mut Builder<'t>, text: &'t str, at: u32, depth: u8) -> ExprId {
    let text = text.trim().trim_start_matches('?');
    if depth > MAX_NESTING {
        return UNKNOWN;
    }
    let mut each = |separator| -> Option<Exprs> {
        split(text, separator).nth(1)?;
        Some(split(text, separator).map(|part| nested(b, part, at, depth + 1)).collect())
    };
    match (each('|'), each('&')) {
        (Some(any), _) => return b.union(&any),
        (_, Some(all)) => return b.all(&all),
        _ => {}
    }
    if let Some(element) = text.strip_suffix("[]") {
        let element = nested(b, element.trim_matches(['(', ')']), at, depth + 1);
        return b.builtin(ARRAY, &[element]);
    }
    let (head, rest) = text.split_at(text.find(['<', '(', '{']).unwrap_or(text.len()));
    let listed = rest.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')).unwrap_or_default();
    let args: Exprs =
        split(listed, ',').filter(|arg| !arg.is_empty()).map(|arg| nested(b, arg, at, depth + 1)).collect();
    generic(b, head, &args, at)
}

fn generic<'t>(b: &mut Builder<'t>, head: &'t str, args: &[ExprId], at: u32) -> ExprId {
    // The prelude's containers have one parameter, for their values.
    let values = &args[args.len().saturating_sub(1)..];
    if let Some(keyword) = keyword_type(b, head) {
        return b.apply(keyword, values);
    }
    match head.trim_start_matches('\\') {
        "class-string" => b.type_of(values.first().copied().unwrap_or(UNKNOWN)),
        "Generator" => b.builtin(ARRAY, &args[usize::from(args.len() > 1)..args.len().min(2)]),
        "Traversable" | "Iterator" | "IteratorAggregate" | "ArrayIterator" | "ArrayAccess" => b.builtin(ARRAY, values),
        _ if head.is_empty() || !head.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '\\') => UNKNOWN,
        _ => {
            let class = qualified(b, head, at);
            let class = b.expr(class);
            b.apply(class, args)
        }
    }
}

/// `@template T of Bound`
pub(super) fn templates<'t>(b: &mut Builder<'t>, comment: &'t str, at: u32) {
    for line in comment.split("@template").skip(1).filter_map(|entry| entry.lines().next()) {
        let mut words = line.trim_start_matches("-covariant").split_whitespace();
        let name = words.next().filter(|name| name.chars().all(char::is_alphanumeric)).unwrap_or_default();
        let bound = words.next().filter(|&word| word == "of").and(words.next());
        let bound = bound.map_or(UNKNOWN, |bound| parse(b, bound, at));
        if !name.is_empty() {
            b.type_param(name, bound);
        }
    }
}

/// The properties that a class says it has through `__get`. They are no definitions.
pub(super) fn magic_properties<'t>(b: &mut Builder<'t>, comment: &'t str, at: u32) {
    for (written, name) in tagged(comment, "property").chain(tagged(comment, "property-read")) {
        let declared = parse(b, written, at);
        let value = b.of(declared);
        b.local(name.trim_start_matches('$'), value, 0);
    }
}
