//! Expressions, each giving its value.

use rutter_model::{CompoundKind, Expr, ExprId, LiteralKind};

use super::{imports, macros, patterns, types};
use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

/// The prelude's method that stands for `.await`.
pub(super) const AWAIT: &str = "r#await";

pub(super) fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "self" => b.this(),
        "identifier" | "scoped_identifier" => imports::path(b, node),
        "field_expression" => {
            let base = b.visit(node.field("value"));
            field(b, base, node.field("field"))
        }
        "call_expression" => call(b, node),
        "generic_function" => {
            let function = b.visit(node.field("function"));
            types::apply(b, function, node.field("type_arguments"), UNKNOWN)
        }
        "macro_invocation" => macros::invocation(b, node),
        "struct_expression" => struct_literal(b, node),
        "closure_expression" => closure(b, node),
        "block" => block(b, node),
        "if_expression" | "while_expression" | "match_expression" | "for_expression" | "let_condition" => {
            control(b, node)
        }
        "return_expression" | "break_expression" | "continue_expression" => {
            let value = b.visit_last(node);
            if node.is("return_expression") {
                b.returns(value);
            }
            b.null()
        }
        "try_expression" | "await_expression" => {
            let base = b.visit(node.first());
            unwrapped(b, base, if node.is("try_expression") { "unwrap" } else { AWAIT })
        }
        "async_block" => {
            let value = b.visit_last(node);
            b.container("Future", &[value])
        }
        "index_expression" => {
            let (base, index) = (b.visit(node.first()), b.visit(node.nth(1)));
            b.implicit_call(base, "index", None, node.first().end());
            indexed(b, base, &[index], node.nth(1).is("range_expression"))
        }
        "assignment_expression" | "compound_assignment_expr" => assignment(b, node),
        "binary_expression" => {
            let sides = [b.visit(node.field("left")), b.visit(node.field("right"))];
            operate(b, node, sides);
            let like = match node.field("operator").kind() {
                "==" | "!=" | "<" | "<=" | ">" | ">=" | "&&" | "||" => b.literal("bool"),
                _ => sides[0],
            };
            if node.has("+") { b.joined(&sides, like) } else { b.operation(&sides, like) }
        }
        "type_cast_expression" => {
            let (value, ty) = (b.visit(node.field("value")), types::read(b, node.field("type")));
            let like = b.of(ty);
            b.cast(value, like)
        }
        "tuple_expression" | "unit_expression" => {
            let items = operands(b, node);
            let like = b.tuple(&items);
            b.compound(CompoundKind::List, &items, like)
        }
        "array_expression" => {
            let items = operands(b, node);
            let like = b.container("Slice", &[items.first().copied().unwrap_or(UNKNOWN)]);
            if node.has(";") { b.operation(&items, like) } else { b.compound(CompoundKind::List, &items, like) }
        }
        "range_expression" => {
            let ends = operands(b, node);
            let end = if ends.is_empty() { UNKNOWN } else { b.union(&ends) };
            b.container("Range", &[end])
        }
        // The first star only undoes a reference.
        "unary_expression" if node.text().starts_with("**") => {
            let inner = b.visit(node.first());
            b.implicit_call(inner, "deref", None, node.end());
            let like = b.unwrap(inner, "deref");
            b.cast(inner, like)
        }
        "unary_expression" if !node.has("*") => {
            let operand = b.visit_last(node);
            b.implicit_call(operand, if node.has("-") { "neg" } else { "not" }, None, node.end());
            b.operation(&[operand], operand)
        }
        "reference_expression"
        | "unary_expression"
        | "parenthesized_expression"
        | "unsafe_block"
        | "const_block"
        | "else_clause"
        | "expression_statement" => b.visit_last(node),
        "type_identifier" | "scoped_type_identifier" | "generic_type" => types::read(b, node),
        _ if node.is_leaf() || node.kind().ends_with("_literal") => literal(b, node),
        _ => b.visit_children(node),
    }
}

pub(super) fn literal<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    const SUFFIXES: [&str; 14] =
        ["u8", "u16", "u32", "u64", "u128", "usize", "i8", "i16", "i32", "i64", "i128", "isize", "f32", "f64"];
    let is_bytes = node.text().starts_with('b');
    match node.kind() {
        "string_literal" | "raw_string_literal" if is_bytes => {
            let byte = b.literal("u8");
            let like = b.container("Slice", &[byte]);
            b.scalar(LiteralKind::String, b.source(node.between_quotes()), like)
        }
        "string_literal" => b.string_literal(node.between_delimiters(), "str"),
        "raw_string_literal" => b.string_literal(node.child("string_content"), "str"),
        "char_literal" => b.string_literal(node.between_quotes(), if is_bytes { "u8" } else { "char" }),
        "boolean_literal" => b.token_literal(LiteralKind::Bool, node, "bool"),
        "integer_literal" | "float_literal" => {
            let like = SUFFIXES
                .iter()
                .find(|suffix| node.text().ends_with(*suffix))
                .map_or(UNKNOWN, |suffix| b.literal(suffix));
            b.scalar(LiteralKind::Number, node.text(), like)
        }
        _ => UNKNOWN,
    }
}

/// `base?` or `base.await`, which the prelude's `method` stands for.
pub(super) fn unwrapped<'t>(b: &mut Builder<'t>, base: ExprId, method: &'t str) -> ExprId {
    let like = b.implied_call(base, method, &[]);
    b.cast(base, like)
}

pub(super) fn indexed(b: &mut Builder<'_>, base: ExprId, args: &[ExprId], is_range: bool) -> ExprId {
    let like = if is_range { base } else { b.implied_call(base, "index", args) };
    b.subscript(base, args, like)
}

fn assignment<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let left = node.field("left");
    let target = match left.kind() {
        "index_expression" => b.element_target(left, left.first(), [left.nth(1)]),
        "unary_expression" => b.element_target(left, left.first(), []),
        _ => b.visit(left),
    };
    let value = b.visit(node.field("right"));
    match b.read(target) {
        Expr::Index { base, .. } if left.is("index_expression") => {
            b.implicit_call(base, "index_mut", None, left.first().end());
        }
        _ => operate(b, node, [target, value]),
    }
    b.assign(target, value);
    UNKNOWN
}

/// The call of a trait's method that a binary operator stands for.
fn operate<'t>(b: &mut Builder<'t>, node: Node<'t>, [left, right]: [ExprId; 2]) {
    let (operator, assigns) = (node.field("operator").kind(), node.is("compound_assignment_expr"));
    let method = match if assigns { operator.trim_end_matches('=') } else { operator } {
        "+" => "add",
        "-" => "sub",
        "*" => "mul",
        "/" => "div",
        "%" => "rem",
        "&" => "bitand",
        "|" => "bitor",
        "^" => "bitxor",
        "<<" => "shl",
        ">>" => "shr",
        "==" | "!=" => "eq",
        "<" | "<=" | ">" | ">=" => "partial_cmp",
        _ => return,
    };
    let method = if assigns { b.compose(&[method, "_assign"]) } else { method };
    b.implicit_call(left, method, Some(&[right]), node.field("left").end());
}

/// `base.name` or `base.0`.
pub(super) fn field<'t>(b: &mut Builder<'t>, base: ExprId, name: Node<'t>) -> ExprId {
    if name.is("integer_literal") { b.implied_member(base, name.text()) } else { b.member(base, name) }
}

fn operands<'t>(b: &mut Builder<'t>, node: Node<'t>) -> Exprs {
    node.children().filter(|child| !child.is("attribute_item")).map(|child| b.visit(child)).collect()
}

fn call<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let written = node.field("function");
    let function = if written.is("generic_function") { written.field("function") } else { written };
    if function.field("field").text() == "collect" {
        return collect(b, function, written.field("type_arguments").first());
    }
    let (callee, args) = (b.visit(written), operands(b, node.field("arguments")));
    if let ("drop", &[value]) = (written.text(), &args[..]) {
        b.implicit_call(value, "drop", None, written.end());
    }
    if written.text() == "Self" { b.construct(callee, &args) } else { b.call(callee, &args) }
}

/// The collection is chosen by a type that is often written elsewhere, but its elements are known.
fn collect<'t>(b: &mut Builder<'t>, function: Node<'t>, target: Node<'t>) -> ExprId {
    let source = b.visit(function.field("value"));
    let callee = b.member(source, function.field("field"));
    let call = b.call(callee, &[]);
    let element = patterns::element_type(b, source);
    let ty = if target.exists() { types::with_hole(b, target, element) } else { b.builtin("Collected", &[element]) };
    let like = b.of(ty);
    b.cast(call, like)
}

fn struct_literal<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let ty = types::read(b, node.field("name"));
    let instance = b.of(ty);
    let (mut args, mut parts) = (Exprs::new(), Exprs::new());
    for part in node.field("body").children() {
        let name = if part.is("shorthand_field_initializer") { part.last() } else { part.field("field") };
        let declared = if name.exists() { field(b, instance, name) } else { UNKNOWN };
        let value = b.visit(part.field("value").or(part.last()));
        b.expect(value, declared);
        if name.exists() {
            args.push(b.named_argument(name.text(), value));
            parts.push(b.entry_at(part, |b| (b.bare_word(name), value)));
        } else {
            parts.push(b.spanned(part, |b| b.expr(Expr::Spread(value))));
        }
    }
    // It is no call, so the name stays a reference to the type.
    let args = b.list(&args);
    let like = b.expr(Expr::New { ty, args });
    // The stored facts have it all in the arguments.
    if b.is_detailed() { b.compound(CompoundKind::Map, &parts, like) } else { like }
}

fn closure<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    b.closure(|b| {
        let parameters = node.field("parameters").tokens().filter(|token| token.is_named() || token.is("_"));
        parameters.for_each(|parameter| patterns::parameter(b, parameter));
        let result = types::read(b, node.field("return_type"));
        b.result_type(result);
        let value = b.visit(node.field("body"));
        b.returns(value);
    })
}

fn block<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let value = b.visit_block(node);
    // A block that ends in a statement is `()` or never ends, and says nothing of the other arms.
    if node.last().has(";") { b.null() } else { value }
}

fn control<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "let_condition" => {
            let value = b.visit(node.field("value"));
            patterns::bind(b, node.field("pattern"), value, node.end());
            UNKNOWN
        }
        "for_expression" => {
            let source = b.visit(node.field("value"));
            b.implicit_call(source, "into_iter", None, node.field("value").end());
            let (element, body) = (b.element(source), node.field("body"));
            b.block(body, |b| patterns::bind(b, node.field("pattern"), element, body.start()));
            b.visit(body);
            UNKNOWN
        }
        "match_expression" => {
            let subject = b.visit(node.field("value"));
            let arms: Exprs = node.field("body").children().map(|each| arm(b, each, subject)).collect();
            let known: Exprs = arms.iter().copied().filter(|&value| !b.is_unknown(value)).take(8).collect();
            let like = if known.is_empty() { UNKNOWN } else { b.union(&known) };
            b.compound(CompoundKind::Either, &arms, like)
        }
        _ => {
            // What the condition binds holds in the first body and not in the `else`.
            let body = node.field("consequence").or(node.field("body"));
            let first = b.block(body, |b| {
                b.visit(node.field("condition"));
                b.visit(body)
            });
            let second = b.visit(node.field("alternative"));
            b.either(&[first, second])
        }
    }
}

fn arm<'t>(b: &mut Builder<'t>, node: Node<'t>, subject: ExprId) -> ExprId {
    if !node.is("match_arm") {
        return b.visit(node);
    }
    b.block(node, |b| {
        let (head, guard) = (node.field("pattern"), node.field("pattern").field("condition"));
        if head.first() != guard {
            patterns::bind(b, head.first(), subject, head.first().end());
        }
        b.visit(guard);
        b.visit(node.field("value"))
    })
}
