//! The statements that bind names.

use rutter_model::{DefFlags, ExprId, Kind};

use super::definitions::declare;
use crate::builder::{Builder, Exprs, Extent, UNKNOWN};
use crate::tree::Node;

/// A constant with no value repeats the one before it.
pub(super) fn constants<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let mut model = node.absent();
    for spec in node.children() {
        model = if spec.field("value").exists() { spec } else { model };
        variables(b, spec, model);
    }
}

/// The names of `spec`, with the type and values that `model` gives.
pub(super) fn variables<'t>(b: &mut Builder<'t>, spec: Node<'t>, model: Node<'t>) {
    let kind = if spec.is("const_spec") { Kind::Constant } else { Kind::Variable };
    let mut values = None;
    for (position, name) in spec.fields("name").enumerate() {
        let mut value = |b: &mut Builder<'t>| {
            let (ty, values) = values.get_or_insert_with(|| {
                if spec == model {
                    (b.visit(spec.field("type")), b.visit_each(spec.field("value")))
                } else {
                    (repeated_type(b, model), Exprs::new())
                }
            });
            let given = assigned(b, spec.field("value"), values, position, spec.fields("name").nth(1).is_some());
            b.typed(*ty, given).0
        };
        if name.text() == "_" {
            value(b);
        } else {
            let extent = if b.in_function() { Extent::After(spec.end()) } else { Extent::Block };
            let decl = declare(kind, spec, name)
                .typed(model.field("type"))
                .flag_if(DefFlags::READONLY, kind == Kind::Constant);
            b.variable(decl.extent(extent), value);
        }
    }
}

/// The type of a constant, without a second reference to it.
fn repeated_type<'t>(b: &mut Builder<'t>, spec: Node<'t>) -> ExprId {
    let ty = spec.field("type").or(spec.field("value").first().field("function"));
    if !ty.exists() || !ty.is_leaf() {
        return UNKNOWN;
    }
    let name = b.lookup(ty.text(), ty.start());
    b.expr(name)
}

/// What the name at `position` gets from the expressions of `list`, which have these `values`.
fn assigned<'t>(b: &mut Builder<'t>, list: Node<'t>, values: &[ExprId], position: usize, several: bool) -> ExprId {
    let is_call = matches!(list.first().or(list).kind(), "call_expression" | "type_conversion_expression");
    match values {
        [results] if several && is_call => {
            let like = b.item(*results, position);
            b.cast(*results, like)
        }
        // The second of `v, ok` has no members.
        _ => values.get(position).copied().unwrap_or(UNKNOWN),
    }
}

pub(super) fn short_variables<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (left, right) = (node.field("left"), node.field("right"));
    let values = if right.is("expression_list") { b.visit_each(right) } else { Exprs::from_elem(b.visit(right), 1) };
    for (position, name) in left.children().enumerate().filter(|(_, name)| name.text() != "_") {
        let value = assigned(b, right, &values, position, left.nth(1).exists());
        b.local(name.text(), value, node.end());
    }
}

pub(super) fn assignment<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let place = |b: &mut Builder<'t>, target: Node<'t>| match target.kind() {
        "index_expression" => b.element_target(target, target.field("operand"), [target.field("index")]),
        "unary_expression" => b.element_target(target, target.field("operand"), []),
        _ => b.visit(target),
    };
    if !node.is("assignment_statement") {
        let target = place(b, node.first());
        b.update(target);
        return;
    }
    let (left, right) = (node.field("left"), node.field("right"));
    let values = b.visit_each(right);
    for (position, target) in left.children().enumerate().filter(|(_, target)| target.text() != "_") {
        let (target, value) = (place(b, target), assigned(b, right, &values, position, left.nth(1).exists()));
        b.assign(target, value);
    }
}

pub(super) fn range<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let collection = b.visit(node.field("right"));
    if !node.has(":=") {
        b.visit(node.field("left"));
        return;
    }
    for (position, name) in node.field("left").children().enumerate().filter(|(_, name)| name.text() != "_") {
        let value = if position == 0 { b.element(collection) } else { b.index(collection, &[]) };
        b.local(name.text(), value, node.end());
    }
}

/// In a case with one type the variable has that type, and in any other the type of the subject.
pub(super) fn type_switch<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    b.visit(node.field("initializer"));
    let (subject, name) = (b.visit(node.field("value")), node.field("alias").text());
    for case in node.children().filter(|child| child.kind().ends_with("_case")) {
        b.block(case, |b| {
            let types: Exprs = case.fields("type").map(|ty| b.visit(ty)).collect();
            let value = match types[..] {
                [only] if case.field("type").text() != "nil" => b.of(only),
                _ => subject,
            };
            b.local(name, value, case.child(":").end());
            b.visit(case.child("statement_list"));
        });
    }
}
