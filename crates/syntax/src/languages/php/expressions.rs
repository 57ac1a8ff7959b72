//! Values.

use rutter_model::{DefId, Expr, ExprId, Role};

use super::definitions::class_scope;
use super::names::{ARRAY, class_named, named};
use super::variables::assume;
use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

pub(super) fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "variable_name" if node.text() == "$this" => b.this(),
        "variable_name" => b.implied_name(node.text(), node.start()),
        "name" | "qualified_name" | "relative_name" => named(b, node, Role::Value),
        "member_access_expression" | "nullsafe_member_access_expression" => {
            let base = b.visit(node.field("object"));
            member(b, base, node.field("name"))
        }
        "scoped_property_access_expression" | "class_constant_access_expression" => {
            let (class, name) = (class_value(b, node.first()), node.last());
            if name.text() == "class" { class } else { member(b, class, name.child("name").or(name)) }
        }
        "function_call_expression" => {
            let callee = b.visit(node.field("function"));
            call(b, callee, node)
        }
        "member_call_expression" | "nullsafe_member_call_expression" => {
            let base = b.visit(node.field("object"));
            let callee = member(b, base, node.field("name"));
            call(b, callee, node)
        }
        "scoped_call_expression" => {
            let class = class_value(b, node.field("scope"));
            let callee = member(b, class, node.field("name"));
            call(b, callee, node)
        }
        "object_creation_expression" => construction(b, node),
        "subscript_expression" => {
            let (base, index) = (b.visit(node.first()), b.visit(node.nth(1)));
            b.index(base, &[index])
        }
        "array_creation_expression" => array(b, node),
        "conditional_expression" => {
            let (condition, then) = (node.field("condition"), node.field("body"));
            assume(b, condition, true, then.start()..then.end());
            let tested = b.visit(condition);
            let arms = [if then.exists() { b.visit(then) } else { tested }, b.visit(node.field("alternative"))];
            b.union(&arms)
        }
        "match_block" => {
            let arms: Exprs = node.children().map(|arm| b.visit_last(arm)).collect();
            b.union(&arms)
        }
        "binary_expression" => binary(b, node),
        "parenthesized_expression" | "clone_expression" | "error_suppression_expression" | "match_expression" => {
            b.visit_last(node)
        }
        "augmented_assignment_expression" if node.has("??=") => {
            let sides = b.visit_each(node);
            b.union(&sides)
        }
        "yield_expression" => {
            let value = b.visit_last(node.child("array_element_initializer").or(node));
            let items = if node.has("array_element_initializer") { b.container(ARRAY, &[value]) } else { value };
            b.returns(items)
        }
        "null" | "throw_expression" => {
            b.visit_children(node);
            b.null()
        }
        "string" | "encapsed_string" | "heredoc" | "nowdoc" | "integer" | "float" | "boolean" => {
            b.visit_children(node);
            b.literal("Scalar")
        }
        _ => b.visit_children(node),
    }
}

/// What stands before `::`. Through `self` and `parent`, instance methods are called too.
fn class_value<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let class = class_named(b, node);
    if node.text() == "parent" { b.of(class) } else { class }
}

/// A member whose name may be computed.
fn member<'t>(b: &mut Builder<'t>, base: ExprId, name: Node<'t>) -> ExprId {
    if name.is("name") {
        return b.member(base, name);
    }
    b.visit(name);
    UNKNOWN
}

fn call<'t>(b: &mut Builder<'t>, callee: ExprId, node: Node<'t>) -> ExprId {
    // `strlen(...)` is the function itself.
    if node.field("arguments").has("variadic_placeholder") {
        return callee;
    }
    let args = arguments(b, node.field("arguments"));
    b.call(callee, &args)
}

pub(super) fn arguments<'t>(b: &mut Builder<'t>, list: Node<'t>) -> Exprs {
    let argument = |node: Node<'t>| match (node.field("name"), b.visit(node.last())) {
        (_, value) if node.has("variadic_unpacking") => b.expr(Expr::Spread(value)),
        (name, value) if name.exists() => b.named_argument(name.text(), value),
        (_, value) => value,
    };
    list.children().map(argument).collect()
}

fn construction<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let written = node.first();
    if written.is("anonymous_class") {
        arguments(b, written.child("arguments"));
        return class_scope(b, DefId::NONE, written);
    }
    let (class, args) = (class_named(b, written), arguments(b, node.child("arguments")));
    match written.text() {
        "self" | "static" => b.implied_construct(written, class, &args),
        _ => b.construct(class, &args),
    }
}

fn array<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let items: Exprs = node.children().map(|entry| b.visit_last(entry)).collect();
    // `[$this, 'method']` and `[Cart::class, 'method']` are callables.
    let (owner, method) = (node.first().first(), node.last().first().child("string_content"));
    let is_owner = owner.text() == "$this" || owner.text().ends_with("::class");
    if let (&[base, _], true) = (&items[..], is_owner && method.exists() && !node.first().has("=>")) {
        let callee = Expr::Member { base, name: b.str(method.text()) };
        let callee = b.expr(callee);
        return b.forwarder(method, |args| Expr::Call { callee, args });
    }
    let item = if items.is_empty() { UNKNOWN } else { b.union(&items) };
    b.container(ARRAY, &[item])
}

fn binary<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (left, right, operator) = (node.field("left"), node.field("right"), node.field("operator").text());
    if matches!(operator, "&&" | "||") && !matches!(left.field("operator").text(), "&&" | "||") {
        let mut chain = node;
        while chain.parent().field("operator").text() == operator && chain.role() == "left" {
            chain = chain.parent();
        }
        assume(b, left, operator == "&&", right.start()..chain.end());
    }
    let sides = [b.visit(left), if operator == "instanceof" { class_named(b, right) } else { b.visit(right) }];
    match operator {
        "??" => b.union(&sides),
        "+" => sides[0],
        _ => b.literal("Scalar"),
    }
}
