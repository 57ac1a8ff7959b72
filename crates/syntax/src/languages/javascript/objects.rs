//! Object literals. Only their functions are definitions; other properties just carry a value.

use rutter_model::{BindingFlags, DefFlags, DefId, Expr, ExprId, Kind};

use super::{classes, functions, modules};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::tree::Node;

/// More entries than this make a table of data, whose entries are not followed.
const MOST_PROPERTIES: usize = 256;

/// `owner` is the variable that the literal initialises, if that is a definition.
pub(super) fn literal<'t>(b: &mut Builder<'t>, owner: DefId, node: Node<'t>) -> ExprId {
    // Values are read outside the object, where `this` is not the object.
    let mut properties = Vec::new();
    let mut spreads = Vec::new();
    for part in node.children() {
        match part.kind() {
            "shorthand_property_identifier" => properties.push((part.text(), DefId::NONE, b.name(part))),
            "pair" if !is_method(part) => properties.push(property(b, part)),
            "spread_element" => spreads.push(b.visit(part.first())),
            _ => {}
        }
    }
    b.class(owner, |b| {
        // A later spread hides an earlier one, as a nearer supertype does.
        for spread in spreads.into_iter().rev() {
            let ty = b.type_of(spread);
            b.inherit(ty);
        }
        let is_table = properties.len() > MOST_PROPERTIES;
        for (name, def, value) in properties.into_iter().filter(|property| !is_table || property.1 != DefId::NONE) {
            let is_name = matches!(b.read(value), Expr::Name { .. } | Expr::Member { .. });
            let alias = if is_name {
                BindingFlags::ALIAS | BindingFlags::EXPORTED | BindingFlags::TYPE
            } else {
                BindingFlags::empty()
            };
            b.bind_def(name, def, value, Extent::Block, BindingFlags::VALUE | alias);
        }
        for part in node.children() {
            match part.kind() {
                "pair" if is_method(part) => {
                    let def = b.define(decl(part));
                    functions::method(b, def, part.field("value"));
                }
                "method_definition" | "ERROR" => classes::member(b, part),
                _ => {}
            }
        }
    })
}

/// `Object.create(parent)`
pub(super) fn heir<'t>(b: &mut Builder<'t>, owner: DefId, call: Node<'t>) -> ExprId {
    let parent = b.visit_each(call.field("arguments")).first().copied().unwrap_or(UNKNOWN);
    b.class(owner, |b| {
        let ty = b.type_of(parent);
        b.inherit(ty);
    })
}

fn is_method(pair: Node<'_>) -> bool {
    matches!(pair.field("value").kind(), "function_expression" | "generator_function")
}

fn decl(pair: Node<'_>) -> Decl<'_> {
    let key = pair.field("key");
    Decl::new(Kind::Method, pair, key)
        .named(modules::name_of(key))
        .body(pair.field("value").field("body"))
        .flags(DefFlags::PUBLIC)
}

fn property<'t>(b: &mut Builder<'t>, pair: Node<'t>) -> (&'t str, DefId, ExprId) {
    let (key, value) = (pair.field("key"), pair.field("value"));
    b.visit_children(key);
    if !value.is("arrow_function") {
        return (modules::name_of(key), DefId::NONE, b.visit(value));
    }
    let def = b.define(decl(pair).unbound());
    functions::scope(b, def, value);
    (modules::name_of(key), def, UNKNOWN)
}
