//! Types as written. A nullable type is the type itself.

use rutter_model::{BindingFlags, Expr, ExprId, ParamFlags, Role};

use super::mask::is_in_name;
use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

fn is_type(node: &Node<'_>) -> bool {
    node.kind().ends_with("_type")
}

/// The first type among the children of `node`.
pub(super) fn type_in(node: Node<'_>) -> Node<'_> {
    node.children().find(is_type).unwrap_or(node.absent())
}

/// The type that stands before the child `middle`, which is a receiver, and the one after it.
pub(super) fn types_around<'t>(node: Node<'t>, middle: Node<'t>) -> (Node<'t>, Node<'t>) {
    let before = node.children().take_while(|&child| child != middle).find(is_type);
    (before.unwrap_or(node.absent()), middle.following().find(is_type).unwrap_or(node.absent()))
}

pub(super) fn ty<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "user_type" => user_type(b, node, |b, name| b.type_name(name)),
        "nullable_type" | "non_nullable_type" | "parenthesized_type" => ty(b, type_in(node)),
        "function_type" => b.closure(|b| {
            let parameters = node.child("function_type_parameters");
            let (receiver, result) = types_around(node, parameters);
            if receiver.exists() {
                let receiver = ty(b, receiver);
                b.unbound_param("", receiver, ParamFlags::RECEIVER);
            }
            for parameter in parameters.children() {
                let declared = ty(b, if parameter.is("parameter") { type_in(parameter) } else { parameter });
                b.unbound_param("", declared, ParamFlags::empty());
            }
            let result = ty(b, result);
            b.result_type(result);
        }),
        _ => UNKNOWN,
    }
}

/// `a.B<C>.D`, whose first name `head` looks up.
pub(super) fn user_type<'t>(
    b: &mut Builder<'t>,
    node: Node<'t>,
    head: fn(&mut Builder<'t>, Node<'t>) -> ExprId,
) -> ExprId {
    node.children().fold(UNKNOWN, |base, part| match part.kind() {
        "identifier" if base == UNKNOWN => head(b, part),
        "identifier" => {
            let path = b.path(base, part);
            b.mark(path, Role::Type)
        }
        "type_arguments" => with_arguments(b, base, part),
        _ => base,
    })
}

pub(super) fn with_arguments<'t>(b: &mut Builder<'t>, base: ExprId, arguments: Node<'t>) -> ExprId {
    let each = |argument: Node<'t>| {
        if argument.has("*") && argument.text() != "*" {
            masked(b, arguments, argument)
        } else {
            ty(b, type_in(argument))
        }
    };
    let arguments: Exprs = arguments.children().map(each).collect();
    b.apply(base, &arguments)
}

/// The type whose name the mask has turned into `star`.
fn masked<'t>(b: &mut Builder<'t>, list: Node<'t>, star: Node<'t>) -> ExprId {
    let rest = &list.text()[(star.start() - list.start()) as usize..];
    let path = rest.split(|c| !is_in_name(c)).next().unwrap_or(rest);
    path.split('.').fold(UNKNOWN, |base, name| {
        let expr = if base == UNKNOWN { b.lookup(name, star.start()) } else { Expr::Path { base, name: b.str(name) } };
        b.refer(Role::Type, name, star.start(), expr)
    })
}

/// The type parameters and `where` clauses of a declaration.
pub(super) fn type_parameters<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    for parameter in node.child("type_parameters").children().chain(node.child("type_constraints").children()) {
        let bound = ty(b, type_in(parameter));
        b.type_param(parameter.child("identifier").text(), bound);
    }
}

/// A variable hides a function from a call only if it holds one itself.
pub(super) fn variable_flags(declared: Node<'_>, value: Node<'_>) -> BindingFlags {
    let holds_function = declared.text().contains("->")
        || matches!(value.kind(), "lambda_literal" | "anonymous_function" | "callable_reference");
    if holds_function { BindingFlags::VALUE | BindingFlags::CALLABLE } else { BindingFlags::VALUE }
}
