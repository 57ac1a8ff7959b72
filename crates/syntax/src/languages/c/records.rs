//! Structs, unions, classes and enums.

use rutter_model::{BindingFlags, DefFlags, DefId, ExprId, Kind, ScopeKind};

use super::{functions, is_cpp, items, types};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn with_access(flags: DefFlags, access: &str) -> DefFlags {
    let granted = match access {
        "private" => DefFlags::PRIVATE,
        "protected" => DefFlags::PROTECTED,
        _ => DefFlags::PUBLIC,
    };
    flags.difference(DefFlags::PUBLIC | DefFlags::PROTECTED | DefFlags::PRIVATE) | granted
}

/// Defines a type that has a body, and gives it. `alias` is the name that a `typedef` gives to one that has none.
pub(super) fn record<'t>(b: &mut Builder<'t>, node: Node<'t>, alias: Node<'t>, flags: DefFlags) -> ExprId {
    let segments = types::segments(node.field("name").or(alias));
    let Some((&last, owner)) = segments.split_last() else { return UNKNOWN };
    let (name, body) = (types::split(last).0, node.field("body"));
    let kind = match node.kind() {
        "class_specifier" => Kind::Class,
        "enum_specifier" => Kind::Enum,
        _ => Kind::Struct,
    };
    let whole = types::templates(node).last().unwrap_or(if alias.exists() { node.parent() } else { node });
    let mut ty = UNKNOWN;
    functions::within_owner(b, node, owner, |b| {
        let def = b.define(Decl::new(kind, whole, name).body(body).flags(flags).unbound());
        // In C a tag is no value, and may well be the name of one.
        let meaning = if is_cpp(b) { BindingFlags::TYPE | BindingFlags::VALUE } else { BindingFlags::TYPE };
        bind_outward(b, name.text(), def, UNKNOWN, meaning);
        let mut variants = Vec::new();
        ty = b.class(def, |b| {
            if kind == Kind::Enum {
                return enumerators(b, body, flags, &mut variants);
            }
            types::template_parameters(
                b,
                types::templates(node).next().map_or(node.absent(), |head| head.field("parameters")),
            );
            for base in node.child("base_class_clause").children().filter(|base| !base.is("access_specifier")) {
                let base = types::specifier(b, base);
                b.inherit(base);
            }
            items(b, body, with_access(DefFlags::empty(), if kind == Kind::Class { "private" } else { "public" }));
        });
        if !node.has("class") && !node.has("struct") {
            variants.into_iter().for_each(|(name, def)| bind_outward(b, name, def, ty, BindingFlags::VALUE));
        }
    });
    ty
}

/// In C, what a struct's body declares apart from its fields belongs to the file.
fn bind_outward<'t>(b: &mut Builder<'t>, name: &'t str, def: DefId, value: ExprId, flags: BindingFlags) {
    if !is_cpp(b) && b.scope_kind() == ScopeKind::Type {
        b.bind_def_in(b.namespaces().next_back().unwrap_or(b.scope()), name, def, value, flags);
    } else {
        b.bind_def(name, def, value, Extent::Block, flags);
    }
}

fn enumerators<'t>(b: &mut Builder<'t>, list: Node<'t>, flags: DefFlags, all: &mut Vec<(&'t str, DefId)>) {
    for node in list.children() {
        if !node.is("enumerator") {
            enumerators(b, node, flags, all);
            continue;
        }
        let name = node.field("name");
        let def = b.define_with(Decl::new(Kind::Variant, node, name).flags(flags), |b| {
            b.visit(node.field("value"));
            b.this()
        });
        all.push((name.text(), def));
    }
}
