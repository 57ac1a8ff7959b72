//! Types as written. A primitive is the prelude's class of that name.

use rutter_model::{ExprId, Role};

use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

pub(super) fn ty<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "type_identifier" if node.text() == "var" => UNKNOWN,
        "type_identifier" | "identifier" => b.type_name(node),
        "scoped_type_identifier" | "scoped_identifier" => {
            let base = ty(b, node.first());
            let path = b.path(base, node.last());
            b.mark(path, Role::Type)
        }
        "generic_type" => {
            let base = ty(b, node.first());
            with_arguments(b, base, node.child("type_arguments"))
        }
        "array_type" => {
            let element = ty(b, node.field("element"));
            with_dimensions(b, element, node.field("dimensions"))
        }
        "annotated_type" | "wildcard" => ty(b, node.last()),
        "boolean_type" => b.builtin("Boolean", &[]),
        "integral_type" | "floating_point_type" => {
            let name = match node.text() {
                "byte" => "Byte",
                "short" => "Short",
                "int" => "Int",
                "long" => "Long",
                "char" => "Char",
                "float" => "Float",
                _ => "Double",
            };
            b.builtin(name, &[])
        }
        _ => UNKNOWN,
    }
}

pub(super) fn with_arguments<'t>(b: &mut Builder<'t>, base: ExprId, arguments: Node<'t>) -> ExprId {
    let arguments: Exprs = arguments.children().map(|argument| ty(b, argument)).collect();
    b.apply(base, &arguments)
}

/// `element[][]`
pub(super) fn with_dimensions<'t>(b: &mut Builder<'t>, element: ExprId, dimensions: Node<'t>) -> ExprId {
    dimensions.all("[").fold(element, |element, _| b.builtin("Array", &[element]))
}

pub(super) fn type_parameters<'t>(b: &mut Builder<'t>, list: Node<'t>) {
    for parameter in list.children() {
        let bounds: Exprs = parameter.child("type_bound").children().map(|bound| ty(b, bound)).collect();
        let bound = b.all(&bounds);
        b.type_param(parameter.child("type_identifier").text(), bound);
    }
}

/// A supertype's name is not looked up among the members that it supplies.
pub(super) fn inherit<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let head = if node.is("generic_type") { node.first() } else { node };
    let base = b.outside(|b| ty(b, head));
    let supertype = with_arguments(b, base, node.child("type_arguments"));
    b.inherit(supertype);
}
