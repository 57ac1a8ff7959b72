//! The plain types in documentation comments: `{Cart}`, `{?Cart}`, `{Cart[]}`, `{Promise<Cart>}`.

use rutter_model::ExprId;

use crate::builder::{Builder, UNKNOWN};

/// The type in braces after each `tag`, with the word that follows it.
fn tagged<'t>(doc: &'t str, tag: &'static str) -> impl Iterator<Item = (&'t str, &'t str)> {
    doc.split(tag).skip(1).filter_map(|rest| {
        let (ty, after) = rest.trim_start_matches(['s', ' ']).strip_prefix('{')?.split_once('}')?;
        Some((ty, after.trim_start_matches([' ', '[']).split(|c: char| c.is_whitespace() || "]=".contains(c)).next()?))
    })
}

pub(super) fn parameter<'t>(b: &mut Builder<'t>, doc: &'t str, name: &str, at: u32) -> ExprId {
    tagged(doc, "@param").find(|tag| tag.1 == name).map_or(UNKNOWN, |(ty, _)| read(b, ty, at))
}

pub(super) fn result<'t>(b: &mut Builder<'t>, doc: &'t str, at: u32) -> ExprId {
    tagged(doc, "@return").next().map_or(UNKNOWN, |(ty, _)| read(b, ty, at))
}

fn read<'t>(b: &mut Builder<'t>, written: &'t str, at: u32) -> ExprId {
    let ty = written.trim_matches(['?', '!', '=', ' ']);
    if let Some(element) = ty.strip_suffix("[]") {
        let element = named(b, element, at);
        return b.builtin("Array", &[element]);
    }
    match ty.strip_suffix('>').and_then(|rest| rest.split_once('<')) {
        Some((container @ ("Array" | "Promise" | "Set"), element)) => {
            let element = named(b, element, at);
            b.builtin(container, &[element])
        }
        _ => named(b, ty, at),
    }
}

/// Such a comment often names a type that the file does not import, which proves nothing.
fn named<'t>(b: &mut Builder<'t>, name: &'t str, at: u32) -> ExprId {
    match name {
        "string" => b.builtin("String", &[]),
        _ if b.is_declared(name, at) => b.implied_name(name, at),
        _ => UNKNOWN,
    }
}
