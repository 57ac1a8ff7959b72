//! Values.

use rutter_model::{Expr, ExprId, LiteralKind, ParamFlags};

use super::definitions::{anonymous_class, parameters};
use super::statements::instance_of;
use super::types::{ty, with_arguments, with_dimensions};
use crate::builder::{Builder, UNKNOWN};
use crate::tree::Node;

pub(super) fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "identifier" => b.name(node),
        "this" => b.this(),
        "super" => b.this_super(),
        "field_access" => {
            let (base, name) = (b.visit(node.field("object")), node.field("field"));
            if name.is("this") { b.of(base) } else { b.member(base, name) }
        }
        "method_invocation" => call(b, node),
        "object_creation_expression" => construction(b, node),
        "explicit_constructor_invocation" => {
            b.visit(node.field("object"));
            let (class, args) = (b.visit(node.field("constructor")), b.visit_each(node.field("arguments")));
            b.implied_construct(node.field("constructor"), class, &args)
        }
        "method_reference" => method_reference(b, node),
        "lambda_expression" => lambda(b, node),
        "cast_expression" => {
            let (declared, value) = (ty(b, node.field("type")), b.visit(node.field("value")));
            b.typed(declared, value).0
        }
        "instanceof_expression" => instance_of(b, node),
        "parenthesized_expression" => b.visit_last(node),
        "update_expression" => {
            let target = b.visit_last(node);
            b.update(target)
        }
        "unary_expression" => {
            let operand = b.visit(node.field("operand"));
            b.operation(&[operand], operand)
        }
        "assignment_expression" => {
            let (place, value) = (b.visit(node.field("left")), b.visit(node.field("right")));
            b.expect(value, place);
            b.assign(place, value);
            b.cast(value, place)
        }
        "ternary_expression" => {
            b.visit(node.field("condition"));
            let arms = [b.visit(node.field("consequence")), b.visit(node.field("alternative"))];
            b.either(&arms)
        }
        "binary_expression" => binary(b, node),
        "array_access" => {
            let (base, index) = (b.visit(node.field("array")), b.visit(node.field("index")));
            b.index(base, &[index])
        }
        "array_creation_expression" => {
            let element = ty(b, node.field("type"));
            node.fields("dimensions").for_each(|part| _ = b.visit(part));
            let items = b.visit(node.field("value"));
            let array = node.fields("dimensions").fold(element, |element, each| with_dimensions(b, element, each));
            let array = b.of(array);
            b.cast(items, array)
        }
        "array_initializer" | "element_value_array_initializer" => b.visit_list(node),
        "class_literal" => {
            let class = ty(b, node.first());
            let class = b.builtin("Class", &[class]);
            b.of(class)
        }
        "annotation" | "marker_annotation" => annotation(b, node),
        "type_identifier" | "scoped_type_identifier" | "generic_type" | "array_type" => ty(b, node),
        "string_literal" => b.string_literal(node.between_delimiters(), "String"),
        "character_literal" => b.string_literal(node.between_quotes(), "Char"),
        "true" | "false" => b.token_literal(LiteralKind::Bool, node, "Boolean"),
        "null_literal" => b.null_literal(node),
        kind if kind.ends_with("integer_literal") => {
            b.token_literal(LiteralKind::Number, node, if node.text().ends_with(['l', 'L']) { "Long" } else { "Int" })
        }
        kind if kind.ends_with("floating_point_literal") => b.token_literal(
            LiteralKind::Number,
            node,
            if node.text().ends_with(['f', 'F']) { "Float" } else { "Double" },
        ),
        _ => b.visit_children(node),
    }
}

fn call<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (object, name) = (node.field("object"), node.field("name"));
    let mut base = b.visit(object);
    // `Interface.super.method()`
    if node.has("super") && !object.is("super") {
        base = b.of(base);
    }
    let callee = if object.exists() { b.member(base, name) } else { b.name(name) };
    let callee = with_arguments(b, callee, node.field("type_arguments"));
    let args = b.visit_each(node.field("arguments"));
    b.call(callee, &args)
}

fn construction<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let written = node.field("type");
    // `outer.new Inner()`
    let class = if node.first().start() == node.start() && written.is("type_identifier") {
        let outer = b.visit(node.first());
        b.member(outer, written)
    } else {
        ty(b, written)
    };
    let args = b.visit_each(node.field("arguments"));
    let made = b.construct(class, &args);
    anonymous_class(b, class, node.child("class_body")).map_or(made, |instance| b.cast(made, instance))
}

fn method_reference<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (owner, name) = (node.first(), node.last());
    if node.has("new") {
        let class = if owner.is("identifier") { b.implied_name(owner.text(), owner.start()) } else { b.visit(owner) };
        return b.forwarder(owner.field("field").or(owner), |args| Expr::New { ty: class, args });
    }
    let callee = Expr::Member { base: b.visit(owner), name: b.str(name.text()) };
    let callee = b.expr(callee);
    b.forwarder(name, |args| Expr::Call { callee, args })
}

fn lambda<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (list, body) = (node.field("parameters"), node.field("body"));
    b.closure(|b| {
        if list.is("identifier") {
            b.param(list.text(), UNKNOWN, ParamFlags::empty());
        }
        parameters(b, list);
        let value = b.visit(body);
        if !body.is("block") {
            b.returns(value);
        }
    })
}

fn binary<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (left, right) = (b.visit(node.field("left")), b.visit(node.field("right")));
    let text = b.literal("String");
    let operator = node.field("operator").text();
    let like = match operator {
        "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => b.literal("Boolean"),
        "+" if b.plain(left) == text || b.plain(right) == text => text,
        "<<" | ">>" | ">>>" | "&" | "|" | "^" => left,
        _ => b.implied_call(left, "plus", &[right]),
    };
    if operator == "+" { b.joined(&[left, right], like) } else { b.operation(&[left, right], like) }
}

fn annotation<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let class = ty(b, node.field("name"));
    let list = node.field("arguments");
    let args = b.arguments(
        list.children(),
        |argument| argument.field("key").text(),
        |b, argument| {
            if argument.is("element_value_pair") {
                b.member(class, argument.field("key"));
            }
            b.visit(if argument.is("element_value_pair") { argument.field("value") } else { argument })
        },
    );
    if list.exists() { b.applied(class, &args) } else { class }
}
