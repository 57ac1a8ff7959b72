//! What stands before an item: its attributes and its visibility.

use rutter_model::{BindingFlags, DefFlags, Expr, Kind, Role};

use crate::builder::{Builder, Decl, UNKNOWN};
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
