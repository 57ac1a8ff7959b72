//! Types as written.

use rutter_model::{ExprId, ParamFlags, Role};

use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

pub(super) fn ty<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "type_identifier" => b.type_name(node),
        "stable_type_identifier" | "projected_type" => {
            let base = if node.is("projected_type") { ty(b, node.first()) } else { b.visit(node.first()) };
            let member = b.member(base, node.last());
            b.mark(member, Role::Type)
        }
        "generic_type" => {
            let base = ty(b, node.field("type"));
            with_arguments(b, base, node.field("type_arguments"))
        }
        "annotated_type" | "lazy_parameter_type" | "repeated_parameter_type" | "existential_type" => {
            ty(b, node.first())
        }
        "singleton_type" => {
            let value = b.visit(node.first());
            b.type_of(value)
        }
        "compound_type" => {
            let parts = each(b, node);
            b.all(&parts)
        }
        "tuple_type" => match each(b, node)[..] {
            [only] => only,
            ref parts => b.tuple(parts),
        },
        "function_type" => b.closure(|b| {
            for parameter in each(b, node.field("parameter_types")) {
                b.unbound_param("", parameter, ParamFlags::empty());
            }
            let result = ty(b, node.field("return_type"));
            b.result_type(result);
        }),
        _ => {
            each(b, node);
            UNKNOWN
        }
    }
}

fn each<'t>(b: &mut Builder<'t>, node: Node<'t>) -> Exprs {
    node.children().map(|part| ty(b, part)).collect()
}

pub(super) fn with_arguments<'t>(b: &mut Builder<'t>, base: ExprId, list: Node<'t>) -> ExprId {
    let arguments = each(b, list);
    b.apply(base, &arguments)
}

pub(super) fn type_parameters<'t>(b: &mut Builder<'t>, list: Node<'t>) {
    let mut name = "";
    for part in list.children() {
        if part.role() == "name" {
            name = part.text();
            b.type_param(name, UNKNOWN);
        } else if part.kind().ends_with("variant_type_parameter") {
            type_parameters(b, part);
        } else if part.role() == "bound" {
            let bound = ty(b, part.field("type"));
            if part.is("upper_bound") {
                b.bound(name, bound);
            }
        }
    }
}
