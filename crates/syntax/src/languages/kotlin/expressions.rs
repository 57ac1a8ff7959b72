//! Values.

use rutter_model::{Expr, ExprId, LiteralKind, Param, Span};

use super::flow::{assert, assume, cast};
use super::functions::{function_scope, lambda};
use super::operators;
use super::types::{ty, type_in, with_arguments};
use crate::builder::{Builder, Exprs, Spanned, UNKNOWN};
use crate::languages::jvm;
use crate::tree::{Hole, Node};

pub(super) fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "identifier" => match node.text() {
            "true" | "false" => b.token_literal(LiteralKind::Bool, node, "Boolean"),
            "null" => b.null_literal(node),
            "break" | "continue" => b.null(),
            _ if is_callee(node) => b.name(unquoted(node)),
            _ => b.name(node),
        },
        "this_expression" => this(b, node),
        "super_expression" => match ty(b, type_in(node)) {
            UNKNOWN => b.this_super(),
            supertype => b.of(supertype),
        },
        "navigation_expression" | "callable_reference" if node.has("::") => reference(b, node),
        "navigation_expression" => {
            let base = operand(b, node.first());
            b.member(base, if is_callee(node) { unquoted(node.last()) } else { node.last().span() })
        }
        "call_expression" => call(b, node),
        "infix_expression" => {
            let left = b.visit(node.first());
            let (callee, right) = (b.member(left, node.nth(1)), b.visit(node.nth(2)));
            b.call(callee, &[right])
        }
        "index_expression" => {
            let parts = b.visit_each(node);
            let Some((&base, indexes)) = parts.split_first() else { return UNKNOWN };
            operators::index(b, node, base, indexes);
            b.index(base, indexes)
        }
        "lambda_literal" => lambda(b, node),
        "anonymous_function" => function_scope(b, rutter_model::DefId::NONE, node),
        "as_expression" => {
            let (value, declared) = (b.visit(node.field("left")), ty(b, node.field("right")));
            if node.has("as") && matches!(node.parent().kind(), "block" | "lambda_literal") {
                cast(b, node.field("left"), declared, b.rest_of_block(node.end()));
            }
            b.typed(declared, value).0
        }
        "is_expression" | "in_expression" => {
            if let (true, &[item, collection]) = (node.is("in_expression"), &b.visit_each(node)[..]) {
                b.implicit_call(collection, "contains", Some(&[item]), node.end());
            }
            b.literal("Boolean")
        }
        "binary_expression" => binary(b, node),
        "range_expression" => {
            if let &[from, to] = &b.visit_each(node)[..] {
                b.implicit_call(
                    from,
                    if node.has("..") { "rangeTo" } else { "rangeUntil" },
                    Some(&[to]),
                    node.first().end(),
                );
            }
            UNKNOWN
        }
        "unary_expression" if !node.has("!!") => {
            let operand = b.visit_last(node);
            operators::unary(b, node, operand);
            if node.has("++") || node.has("--") { b.update(operand) } else { b.operation(&[operand], operand) }
        }
        "unary_expression" | "parenthesized_expression" | "annotated_expression" | "labeled_expression" => {
            b.visit_last(node)
        }
        "spread_expression" => b.spread(node, node.last()),
        "collection_literal" => b.visit_list(node),
        "try_expression" => {
            let arms = b.visit_each(node);
            b.either(&arms[..arms.len() - usize::from(node.has("finally_block"))])
        }
        "assignment" => {
            let (place, value) = (b.visit(node.field("left")), b.visit(node.field("right")));
            operators::binary(b, node, place, value);
            b.expect(value, place);
            b.assign(place, value);
            UNKNOWN
        }
        "return_expression" | "throw_expression" => {
            let value = if node.last().role() == "label" { UNKNOWN } else { b.visit(node.last()) };
            if b.has_declared_result() && node.is("return_expression") {
                jvm::keep_view(b, value);
                b.returns(value);
            }
            b.null()
        }
        "constructor_invocation" => {
            let (class, args) = (ty(b, type_in(node)), arguments(b, node.child("value_arguments")));
            b.applied(class, &args)
        }
        "user_type" | "nullable_type" | "function_type" => ty(b, node),
        "string_literal" | "multiline_string_literal" => string(b, node),
        "character_literal" => b.string_literal(node.between_quotes(), "Char"),
        "number_literal" => {
            b.token_literal(LiteralKind::Number, node, if node.text().ends_with('L') { "Long" } else { "Int" })
        }
        "float_literal" => b.token_literal(
            LiteralKind::Number,
            node,
            if node.text().ends_with(['f', 'F']) { "Float" } else { "Double" },
        ),
        _ => b.visit_children(node),
    }
}

fn is_callee(node: Node<'_>) -> bool {
    node.parent().is("call_expression")
}

/// A function's name without the backticks that only keep it from being a keyword, and that Java does not write.
pub(super) fn unquoted(name: Node<'_>) -> Span {
    let inside = name.text().strip_prefix('`').and_then(|rest| rest.strip_suffix('`'));
    let is_word = inside.is_some_and(|inside| inside.chars().all(char::is_alphanumeric));
    if is_word { Span::new(name.start() + 1, name.end() - 1) } else { name.span() }
}

/// The grammar reads `!a.b()` as `(!a).b()`, so a prefix before a dot or a call is looked through.
fn operand<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    b.visit(if node.is("unary_expression") { node.field("argument") } else { node })
}

fn string<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let hole = |part: Node<'t>| {
        if part.is("interpolation") {
            return Some(Hole(part.span(), part.first()));
        }
        // The grammar reads `$name` as two pieces of text.
        let rest = part.following().next().filter(|next| part.text() == "$" && next.start() == part.end())?.text();
        let name = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
        let span = Span::new(part.start(), part.end() + name.len() as u32);
        name.starts_with(|c: char| !c.is_ascii_digit()).then_some(Hole(span, part.absent()))
    };
    let like = b.literal("String");
    b.interpolated(node.between_delimiters(), node.children().filter_map(hole), like, |b, Hole(span, value)| {
        match b.source(span) {
            _ if value.exists() => b.visit(value),
            "$this" => b.this(),
            _ => b.name(span.start + 1..span.end),
        }
    })
}

fn this<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let label = node.first().text();
    if label.starts_with(char::is_uppercase) {
        let class = b.implied_name(label, node.start());
        b.of(class)
    } else if label.is_empty() {
        b.this()
    } else {
        b.implied_name(node.text(), node.start())
    }
}

/// `a::b` and `::b`
fn reference<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (owner, name) = (node.first(), node.last());
    if name.text() == "class" || node.has("class") {
        let class = b.visit(owner);
        let class = b.builtin("KClass", &[class]);
        return b.of(class);
    }
    let callee = if owner == name {
        b.lookup(name.text(), name.start())
    } else {
        let is_name = owner.is("user_type") && owner.first() == owner.last();
        Expr::Member { base: b.visit(if is_name { owner.first() } else { owner }), name: b.str(name.text()) }
    };
    let callee = b.expr(callee);
    b.forwarder(name, |args| Expr::Call { callee, args })
}

/// `f(a) { b }` may come as a call of the call `f(a)`, which is the node with the callee and parentheses.
fn head(call: Node<'_>) -> Node<'_> {
    let inner = call.first();
    let is_split = !call.has("value_arguments") && inner.is("call_expression") && !inner.has("annotated_lambda");
    if is_split { inner } else { call }
}

pub(super) fn callee_name(call: Node<'_>) -> &str {
    let callee = head(call).first();
    callee.last().or(callee).text()
}

fn call<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let head = head(node);
    let callee = operand(b, head.first());
    let callee = with_arguments(b, callee, head.child("type_arguments"));
    let mut args = arguments(b, head.child("value_arguments"));
    if node.has("annotated_lambda") {
        let closure = node.child("annotated_lambda").last();
        args.push(b.argument(closure, Param::TRAILING, |b| b.visit(closure)));
    }
    assert(b, head, callee);
    operators::invoke(b, head.first(), callee, &args);
    b.call(callee, &args)
}

pub(super) fn arguments<'t>(b: &mut Builder<'t>, list: Node<'t>) -> Exprs {
    let name_of = |node: Node<'t>| if node.has("=") && !node.has("*") { node.first().text() } else { "" };
    b.arguments(list.children(), name_of, |b, node| {
        if node.has("*") { b.spread(node, node.last()) } else { b.visit(node.last()) }
    })
}

fn binary<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (operator, right) = (node.field("operator").text(), node.field("right"));
    if matches!(operator, "&&" | "||") && !node.field("left").is("binary_expression") {
        let mut chain = node;
        while chain.parent().field("operator").text() == operator && chain.role() == "left" {
            chain = chain.parent();
        }
        assume(b, node.field("left"), operator == "&&", right.start()..chain.end());
    }
    let (left, right) = (b.visit(node.field("left")), b.visit(right));
    operators::binary(b, node, left, right);
    let method = match (operator, operators::arithmetic(operator)) {
        ("?:", _) => return b.either(&[left, right]),
        (_, Some(method)) => method,
        _ => return b.literal("Boolean"),
    };
    let like = b.implied_call(left, method, &[right]);
    if operator == "+" { b.joined(&[left, right], like) } else { b.operation(&[left, right], like) }
}
