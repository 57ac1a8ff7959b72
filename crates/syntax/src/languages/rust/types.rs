//! Types, type parameters and their bounds.

use rutter_model::{ExprId, ParamFlags, Role};

use super::{imports, macros};
use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

pub(super) fn read<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    with_hole(b, node, UNKNOWN)
}

/// A type in which the `_` of `Vec<_>` stands for `hole`.
pub(super) fn with_hole<'t>(b: &mut Builder<'t>, node: Node<'t>, hole: ExprId) -> ExprId {
    match node.kind() {
        "type_identifier" if node.text() == "_" => UNKNOWN,
        "type_identifier" | "scoped_type_identifier" | "identifier" | "scoped_identifier" | "metavariable" => {
            let ty = imports::path(b, node);
            b.mark(ty, Role::Type)
        }
        "primitive_type" => b.builtin(node.text(), &[]),
        "generic_type" | "generic_type_with_turbofish" => {
            let base = read(b, node.field("type"));
            apply(b, base, node.field("type_arguments"), hole)
        }
        "pointer_type" => {
            let target = read(b, node.field("type"));
            b.builtin("RawPointer", &[target])
        }
        "reference_type" | "higher_ranked_trait_bound" | "qualified_type" => {
            read(b, node.field("alias"));
            with_hole(b, node.field("type"), hole)
        }
        "bracketed_type" => read(b, node.first()),
        "abstract_type" | "dynamic_type" => read(b, node.field("trait")),
        "bounded_type" | "trait_bounds" => {
            let bounds = bounds(b, node);
            b.all(&bounds)
        }
        "array_type" => {
            b.visit(node.field("length"));
            let element = read(b, node.field("element"));
            b.builtin("Slice", &[element])
        }
        // `(dyn Shape + Send)`
        "tuple_type" if node.children().count() == 1 && !node.has(",") => read(b, node.first()),
        "tuple_type" | "unit_type" => {
            let items: Exprs = node.children().map(|item| read(b, item)).collect();
            b.tuple(&items)
        }
        "function_type" => b.closure(|b| {
            for parameter in node.field("parameters").children() {
                let ty = read(b, if parameter.is("parameter") { parameter.field("type") } else { parameter });
                b.unbound_param("", ty, ParamFlags::empty());
            }
            let result = read(b, node.field("return_type"));
            b.result_type(result);
        }),
        "never_type" => b.null(),
        "type_binding" => {
            let ty = read(b, node.field("type"));
            b.named_argument(node.field("name").text(), ty)
        }
        _ => {
            b.visit(node);
            UNKNOWN
        }
    }
}

pub(super) fn apply<'t>(b: &mut Builder<'t>, base: ExprId, arguments: Node<'t>, hole: ExprId) -> ExprId {
    let written = arguments.children().filter(|argument| !matches!(argument.kind(), "lifetime" | "trait_bounds"));
    let args: Exprs = match written.clone().count() {
        1 if arguments.first().text() == "_" => [hole][..].into(),
        _ => written.map(|argument| read(b, argument)).collect(),
    };
    b.apply(base, &args)
}

/// The traits in `A + B + 'a + ?Sized`.
pub(super) fn bounds<'t>(b: &mut Builder<'t>, node: Node<'t>) -> Exprs {
    let mut all = Exprs::new();
    for bound in node.children() {
        match bound.kind() {
            "lifetime" | "removed_trait_bound" | "use_bounds" => {}
            "bounded_type" => all.extend(bounds(b, bound)),
            _ => all.push(read(b, bound)),
        }
    }
    all
}

/// Declares an item's type parameters, with the bounds of its `where` clause.
pub(super) fn generics<'t>(b: &mut Builder<'t>, item: Node<'t>) {
    for parameter in item.field("type_parameters").children() {
        let name = parameter.field("name").text();
        match parameter.kind() {
            "type_parameter" => {
                let bound = read(b, parameter.field("bounds"));
                read(b, parameter.field("default_type"));
                b.type_param(name, bound);
            }
            "const_parameter" => b.type_param(name, UNKNOWN),
            _ => {}
        }
    }
    for predicate in item.child("where_clause").children() {
        let (subject, bound) = (predicate.field("left"), read(b, predicate.field("bounds")));
        if is_parameter(subject) {
            b.bound(subject.text(), bound);
        } else {
            read(b, subject);
        }
    }
}

fn is_parameter(name: Node<'_>) -> bool {
    let mut declared = name.ancestors().flat_map(|item| item.field("type_parameters").children());
    declared.any(|parameter| parameter.field("name").text() == name.text())
}

/// A macro's `$name`, which is known only where that macro defines or implements a type of this name.
pub(super) fn macro_variable<'t>(b: &mut Builder<'t>, name: Node<'t>) -> ExprId {
    if name.ancestors().find(|node| node.is("impl_item")).and_then(macros::subject) == Some(name.text()) {
        return b.this();
    }
    let definition = name.ancestors().find(|node| node.is("mod_item") && node.text().starts_with("macro_rules"));
    let Some(definition) = definition else { return UNKNOWN };
    let lookup = b.lookup(macros::template_name(b, definition, name.text()), name.start());
    b.expr(lookup)
}
