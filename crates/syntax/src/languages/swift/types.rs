//! Types as written.

use rutter_model::{BindingFlags, DefId, ExprId, ParamFlags, Role};

use super::word;
use crate::builder::{Builder, Exprs, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn is_type(node: &Node<'_>) -> bool {
    node.kind().ends_with("_type") || matches!(node.kind(), "metatype" | "type_parameter_pack" | "type_pack_expansion")
}

/// The first type among the children of `node`.
pub(super) fn type_in(node: Node<'_>) -> Node<'_> {
    node.children().find(is_type).unwrap_or(node.absent())
}

/// The type after a function's arrow.
pub(super) fn result_of(function: Node<'_>) -> Node<'_> {
    function.child("->").following().find(is_type).unwrap_or(function.absent())
}

pub(super) fn ty<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "user_type" if node.first().text() == "Optional" && node.has("type_arguments") => ty(b, type_in(node.last())),
        "user_type" => node.children().fold(UNKNOWN, |base, part| name_part(b, base, part)),
        "array_type" | "dictionary_type" => {
            let arguments = types_in(b, node);
            b.builtin(if node.is("array_type") { "Array" } else { "Dictionary" }, &arguments)
        }
        "protocol_composition_type" => {
            let parts = types_in(b, node);
            b.all(&parts)
        }
        "tuple_type" => {
            let items: Vec<_> =
                node.children().map(|item| (item.child("simple_identifier"), ty(b, type_in(item)))).collect();
            match items[..] {
                [(_, only)] => only,
                _ if items.iter().any(|(label, _)| label.exists()) => {
                    let values: Vec<_> = items.into_iter().map(|(label, ty)| (label, b.of(ty))).collect();
                    labelled_tuple(b, &values)
                }
                _ => b.tuple(&items.iter().map(|item| item.1).collect::<Exprs>()),
            }
        }
        "function_type" => b.closure(|b| {
            for parameter in node.field("params").all("tuple_type_item") {
                let declared = ty(b, type_in(parameter));
                b.unbound_param("", declared, ParamFlags::empty());
            }
            let result = ty(b, result_of(node));
            b.result_type(result);
        }),
        "metatype" => {
            let instance = ty(b, type_in(node));
            metatype(b, instance)
        }
        "" => UNKNOWN,
        _ => ty(b, type_in(node)),
    }
}

fn types_in<'t>(b: &mut Builder<'t>, node: Node<'t>) -> Exprs {
    node.children().filter(is_type).map(|each| ty(b, each)).collect()
}

/// One step of `A<B>.C`.
fn name_part<'t>(b: &mut Builder<'t>, base: ExprId, part: Node<'t>) -> ExprId {
    let is_first = !part.previous().exists();
    match part.text() {
        _ if part.is("type_arguments") => {
            let arguments = types_in(b, part);
            b.apply(base, &arguments)
        }
        "()" => b.tuple(&[]),
        "Self" if is_first => b.this(),
        _ if is_first => b.type_name(word(part)),
        "Type" | "Protocol" => metatype(b, base),
        _ => {
            let path = b.path(base, word(part));
            b.mark(path, Role::Type)
        }
    }
}

/// The type `ty` used as a value.
pub(super) fn as_value(b: &mut Builder<'_>, ty: ExprId) -> ExprId {
    let instance = b.of(ty);
    b.type_of(instance)
}

fn metatype(b: &mut Builder<'_>, ty: ExprId) -> ExprId {
    let value = as_value(b, ty);
    b.type_of(value)
}

/// A tuple whose parts go by their labels and by their places.
pub(super) fn labelled_tuple<'t>(b: &mut Builder<'t>, parts: &[(Node<'t>, ExprId)]) -> ExprId {
    b.class(DefId::NONE, |b| {
        for (index, &(label, value)) in parts.iter().enumerate() {
            for name in [b.source(word(label)), place(b, index)] {
                b.bind(name, value, Extent::Block, BindingFlags::VALUE);
            }
        }
    })
}

/// The name of a tuple's part.
pub(super) fn place<'t>(b: &Builder<'t>, index: usize) -> &'t str {
    b.compose(&[&index.to_string()])
}

/// The type parameters and the `where` clause of a declaration.
pub(super) fn type_parameters<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let list = node.child("type_parameters");
    for parameter in list.all("type_parameter") {
        let name = parameter.descendants().find(|part| part.is("type_identifier")).unwrap_or(parameter);
        let bound = ty(b, parameter.child(":").following().find(is_type).unwrap_or(node.absent()));
        b.type_param(name.text(), bound);
    }
    for (name, constraint) in constraints(list).chain(constraints(node)) {
        let bound = ty(b, constraint.last());
        if !name.contains('.') && name != "Self" {
            b.bound(name, bound);
        }
    }
}

/// Each part of a `where` clause, after the name that it constrains.
pub(super) fn constraints(node: Node<'_>) -> impl Iterator<Item = (&str, Node<'_>)> {
    let each = node.child("type_constraints").all("type_constraint").map(Node::first);
    each.map(|constraint| (constraint.field("constrained_type").text(), constraint))
}
