//! What stands before an item: its attributes and its visibility.

use rutter_model::{BindingFlags, CompoundKind, DefFlags, DefId, Expr, ExprId, Kind, Role, Span};

use super::expressions::literal;
use crate::builder::{Builder, Decl, Exprs, UNKNOWN};
use crate::text::unquote;
use crate::tree::Node;

/// Attributes that hand an item to no one.
const INERT: &[&str] = &[
    "allow",
    "cfg",
    "cfg_attr",
    "cold",
    "default",
    "deny",
    "deprecated",
    "derive",
    "doc",
    "expect",
    "inline",
    "macro_use",
    "must_use",
    "non_exhaustive",
    "path",
    "repr",
    "track_caller",
    "warn",
];

/// The attributes of an item, nearest first.
fn of(item: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(item.previous()), |node| Some(node.previous()))
        .take_while(|node| node.is("attribute_item"))
}

/// The text that `#[name = "text"]` gives.
pub(super) fn value<'t>(item: Node<'t>, name: &str) -> Option<&'t str> {
    let attribute = of(item).map(Node::first).find(|attribute| attribute.first().text() == name)?;
    Some(unquote(attribute.field("value").text()))
}

pub(super) fn flags(item: Node<'_>) -> DefFlags {
    let flag = |attribute: Node<'_>| {
        let name = attribute.first().text().rsplit("::").next().unwrap_or_default();
        let condition = attribute.field("arguments").text();
        match name {
            "cfg" if ["(test)", "(all(test,"].iter().any(|start| condition.starts_with(start)) => DefFlags::TEST,
            "cfg" => DefFlags::CONDITIONAL,
            "bench" | "test" | "rstest" | "test_case" => DefFlags::TEST,
            "macro_export" => DefFlags::PUBLIC,
            _ if INERT.contains(&name) => DefFlags::empty(),
            _ => DefFlags::DECORATED,
        }
    };
    of(item).map(Node::first).map(flag).collect()
}

/// Whether a glob import from elsewhere can see an item.
pub(super) fn exported(item: Node<'_>) -> BindingFlags {
    if item.has("visibility_modifier") { BindingFlags::EXPORTED } else { BindingFlags::empty() }
}

/// The definition that an item makes.
pub(super) fn decl(kind: Kind, item: Node<'_>) -> Decl<'_> {
    Decl::new(kind, item, item.field("name"))
        .body(item.field("body"))
        .starting_at(of(item).last().unwrap_or(item))
        .flags(flags(item))
        .flag_if(DefFlags::PUBLIC, item.child("visibility_modifier").text() == "pub")
        .binding(exported(item))
}

/// Ties the attributes of `item` to its definition. They are macros or the compiler's own, so their names are no references.
pub(super) fn decorate<'t>(b: &mut Builder<'t>, def: DefId, item: Node<'t>) {
    for attribute in in_order(item) {
        b.decorate(def, attribute, |b| read(b, attribute));
    }
}

pub(super) fn decorate_parameter<'t>(b: &mut Builder<'t>, parameter: Node<'t>) {
    for attribute in in_order(parameter) {
        b.decorate_param(attribute, |b| read(b, attribute));
    }
}

fn in_order(item: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let all: Vec<_> = of(item).map(Node::first).filter(|attribute| attribute.first().text() != "doc").collect();
    all.into_iter().rev()
}

fn read<'t>(b: &mut Builder<'t>, attribute: Node<'t>) -> ExprId {
    let segments: Vec<_> = attribute.first().descendants().filter(|part| part.is_leaf()).collect();
    let (name, value) = (b.spanned(attribute.first(), |b| path(b, &segments)), attribute.field("value"));
    let args = match attribute.field("arguments") {
        group if group.exists() => settings(b, group),
        _ if value.exists() => [setting(b, &[value])][..].into(),
        _ => return name,
    };
    b.applied(name, &args)
}

/// What stands between the commas of a bracketed group: `key = value`, or a value.
fn settings<'t>(b: &mut Builder<'t>, group: Node<'t>) -> Exprs {
    let tokens: Vec<_> = group.tokens().collect();
    let parts = tokens.get(1..tokens.len().saturating_sub(1)).unwrap_or_default().split(|token| token.is(","));
    let read = |part: &[Node<'t>]| match part {
        [key, equals, value @ ..] if equals.is("=") => b.argument(span_of(part), key.text(), |b| setting(b, value)),
        _ => setting(b, part),
    };
    parts.filter(|part| !part.is_empty()).map(read).collect()
}

fn setting<'t>(b: &mut Builder<'t>, tokens: &[Node<'t>]) -> ExprId {
    b.spanned(span_of(tokens), |b| match tokens {
        [only] if only.kind().ends_with("_literal") => literal(b, *only),
        [group] if group.is("token_tree") => {
            let items = settings(b, *group);
            b.compound(CompoundKind::List, &items, UNKNOWN)
        }
        [name @ .., group] if group.is("token_tree") => {
            let (callee, args) = (b.spanned(span_of(name), |b| path(b, name)), settings(b, *group));
            b.applied(callee, &args)
        }
        _ => path(b, tokens),
    })
}

fn span_of(tokens: &[Node<'_>]) -> Span {
    Span::new(tokens.first().map_or(0, |first| first.start()), tokens.last().map_or(0, |last| last.end()))
}

/// `a::b`, if that is what `tokens` spell.
fn path<'t>(b: &mut Builder<'t>, tokens: &[Node<'t>]) -> ExprId {
    let is_word = |token: &Node<'_>| token.text().starts_with(|c: char| c.is_alphabetic() || c == '_');
    let is_path =
        tokens.iter().enumerate().all(|(at, token)| if at % 2 == 0 { is_word(token) } else { token.is("::") });
    let Some(first) = tokens.first().filter(|_| is_path) else { return UNKNOWN };
    let head = b.implied_name(first.text(), first.start());
    tokens.iter().step_by(2).skip(1).fold(head, |base, name| {
        let name = b.str(name.text());
        b.expr(Expr::Path { base, name })
    })
}

/// Derive macros call functions that an attribute names: `#[serde(default = "port")]`, `#[arg(value_parser = size)]`.
pub(super) fn named_functions<'t>(b: &mut Builder<'t>, attribute: Node<'t>) {
    if INERT.contains(&attribute.first().first().text()) {
        return;
    }
    let mut is_value = false;
    for token in attribute.first().field("arguments").descendants() {
        is_value = token.is("=") || (is_value && !token.is(","));
        if is_value && matches!(token.kind(), "identifier" | "string_content") {
            let name = token.text().rsplit("::").next().unwrap_or_default();
            let names_code = token.is("identifier") || takes_function(token.parent().previous().previous().text());
            if names_code {
                let expr = Expr::Member { base: UNKNOWN, name: b.str(name) };
                b.refer(Role::Value, name, token.end() - name.len() as u32, expr);
            }
        }
    }
}

fn takes_function(key: &str) -> bool {
    ["default", "with", "_if", "_fn", "function", "getter"].iter().any(|ending| key.ends_with(ending))
}
