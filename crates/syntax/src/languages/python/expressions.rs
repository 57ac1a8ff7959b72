//! Values. `await` changes no type here: a coroutine stands for its result.

use std::ops::Range;

use ruff_python_ast::{self as ast, ArgOrKeyword, BoolOp, Number, Operator, UnaryOp};
use rutter_model::{BindingFlags, CompoundKind, Expr, ExprId, LiteralKind, Value};

use super::assignments::bind_target;
use super::narrowing::assume;
use super::types::{annotation, last_name};
use super::{definitions, end, protocols, start, strings};
use crate::builder::{Builder, Exprs, Extent, UNKNOWN};

pub(super) fn expression(b: &mut Builder<'_>, node: &ast::Expr) -> ExprId {
    b.spanned(node, |b| value(b, node))
}

pub(super) fn optional(b: &mut Builder<'_>, node: Option<&ast::Expr>) -> ExprId {
    node.map_or(UNKNOWN, |node| expression(b, node))
}

fn each(b: &mut Builder<'_>, nodes: &[ast::Expr]) -> Exprs {
    nodes.iter().map(|node| expression(b, node)).collect()
}

/// The items of a tuple, or else the expression itself.
pub(super) fn tuple_items(node: &ast::Expr) -> &[ast::Expr] {
    node.as_tuple_expr().map_or(std::slice::from_ref(node), |tuple| &tuple.elts[..])
}

fn value(b: &mut Builder<'_>, node: &ast::Expr) -> ExprId {
    use ast::Expr as E;
    match node {
        E::Name(it) if it.is_invalid() => UNKNOWN,
        E::Name(_) => b.name(node),
        E::Attribute(it) => {
            let base = expression(b, &it.value);
            if it.attr.as_str() == "__class__" { b.type_of(base) } else { b.member(base, &it.attr) }
        }
        E::Call(it) => call(b, it),
        E::Subscript(it) => subscript(b, it),
        E::Starred(it) => spread(b, &it.value),
        E::StringLiteral(it) => strings::plain(b, it.value.iter().map(ast::StringLiteral::content_range)),
        E::BytesLiteral(it) => strings::plain(b, it.value.iter().map(ast::BytesLiteral::content_range)),
        E::FString(it) => strings::interpolated(b, it),
        E::TString(it) => strings::template(b, it),
        E::NumberLiteral(it) => {
            let like = b.literal(if it.value.is_int() { "int" } else { "float" });
            b.scalar(LiteralKind::Number, b.source(node), like)
        }
        E::BooleanLiteral(_) => {
            let like = b.literal("bool");
            b.scalar(LiteralKind::Bool, b.source(node), like)
        }
        E::NoneLiteral(_) => {
            let like = b.null();
            b.scalar(LiteralKind::Null, b.source(node), like)
        }
        E::List(it) => collection(b, "list", &it.elts),
        E::Set(it) => collection(b, "set", &it.elts),
        E::Tuple(it) => {
            let items = each(b, &it.elts);
            let like = b.tuple(&items);
            b.compound(CompoundKind::List, &items, like)
        }
        E::Dict(it) => dictionary(b, it),
        E::ListComp(it) => sequence_comprehension(b, "list", &it.elt, &it.generators, end(it)),
        E::SetComp(it) => sequence_comprehension(b, "set", &it.elt, &it.generators, end(it)),
        E::Generator(it) => sequence_comprehension(b, "Iterator", &it.elt, &it.generators, end(it)),
        E::DictComp(it) => {
            let first = it.key.as_deref().unwrap_or(&it.value);
            comprehension(b, start(first)..end(&*it.value), &it.generators, end(it));
            let samples = [optional(b, it.key.as_deref()), expression(b, &it.value)];
            b.container("dict", if it.key.is_some() { &samples } else { &[] })
        }
        E::Await(it) => {
            let awaited = expression(b, &it.value);
            // What is awaited at once is nearly always a coroutine.
            if !it.value.is_call_expr() {
                b.implicit_call(awaited, "__await__", None, end(it));
            }
            b.cast(awaited, awaited)
        }
        E::Lambda(it) => definitions::lambda(b, it),
        E::Named(it) => {
            let value = expression(b, &it.value);
            bind_target(b, &it.target, value, end(it));
            value
        }
        E::If(it) => {
            assume(b, &it.test, true, start(&*it.body)..end(&*it.body));
            assume(b, &it.test, false, start(&*it.orelse)..end(&*it.orelse));
            expression(b, &it.test);
            let arms = [expression(b, &it.body), expression(b, &it.orelse)];
            b.either(&arms)
        }
        E::BoolOp(it) => boolean(b, it),
        E::BinOp(it) => binary(b, it),
        E::UnaryOp(it) if it.op == UnaryOp::USub && it.operand.is_number_literal_expr() => {
            b.scalar(LiteralKind::Number, b.source(node), UNKNOWN)
        }
        E::UnaryOp(it) => {
            let operand = expression(b, &it.operand);
            protocols::unary(b, it, operand);
            if it.op == UnaryOp::Not { b.literal("bool") } else { UNKNOWN }
        }
        E::Compare(it) => {
            let values: Exprs = [&*it.left].into_iter().chain(&it.comparators).map(|it| expression(b, it)).collect();
            protocols::comparison(b, it, &values);
            b.literal("bool")
        }
        E::Yield(it) => {
            let item = optional(b, it.value.as_deref());
            yields(b, item)
        }
        E::YieldFrom(it) => {
            let items = expression(b, &it.value);
            protocols::iterate(b, &it.value, items, false);
            let item = b.element(items);
            yields(b, item)
        }
        E::Slice(it) => {
            [&it.lower, &it.upper, &it.step].into_iter().for_each(|part| _ = optional(b, part.as_deref()));
            UNKNOWN
        }
        E::EllipsisLiteral(_) | E::IpyEscapeCommand(_) => UNKNOWN,
    }
}

fn yields(b: &mut Builder<'_>, item: ExprId) -> ExprId {
    let generator = b.container("Iterator", &[item]);
    b.returns(generator)
}

fn spread(b: &mut Builder<'_>, node: &ast::Expr) -> ExprId {
    let value = expression(b, node);
    b.expr(Expr::Spread(value))
}

fn boolean(b: &mut Builder<'_>, node: &ast::ExprBoolOp) -> ExprId {
    let is_and = node.op == BoolOp::And;
    for pair in node.values.windows(2) {
        assume(b, &pair[0], is_and, start(&pair[1])..end(node));
    }
    let sides = each(b, &node.values);
    if is_and { b.operation(&sides, sides.last().copied().unwrap_or(UNKNOWN)) } else { b.either(&sides) }
}

fn binary(b: &mut Builder<'_>, node: &ast::ExprBinOp) -> ExprId {
    use Operator::{Add, BitAnd, BitOr, Div, Mod, Mult, Sub};
    let (left, right) = (expression(b, &node.left), expression(b, &node.right));
    protocols::binary(b, node, left, right);
    let is_followed = matches!(node.op, Add | Sub | Mult | Div | Mod | BitAnd | BitOr);
    let like = if is_followed { b.implied_call(left, node.op.dunder(), &[right]) } else { UNKNOWN };
    match (node.op, b.value(right)) {
        _ if node.left.is_number_literal_expr() => b.operation(&[left, right], like),
        (Add, _) if !node.right.is_number_literal_expr() => b.joined(&[left, right], like),
        (Mod, Some(Value::Compound(CompoundKind::List, fillers))) if node.right.is_tuple_expr() => {
            let parts: Exprs = std::iter::once(left).chain(b.items(fillers).iter().copied()).collect();
            b.compound(CompoundKind::Formatted, &parts, like)
        }
        (Mod, _) => b.compound(CompoundKind::Formatted, &[left, right], like),
        _ => b.operation(&[left, right], like),
    }
}

fn call(b: &mut Builder<'_>, node: &ast::ExprCall) -> ExprId {
    let function = b.source(&*node.func);
    if function == "super" {
        arguments(b, &node.arguments);
        return b.this_super();
    }
    let callee = expression(b, &node.func);
    if let ([ty, value], "cast") = (&node.arguments.args[..], last_name(&node.func))
        && node.arguments.keywords.is_empty()
    {
        let (ty, value) = (annotation(b, ty), expression(b, value));
        let call = b.call(callee, &[UNKNOWN, value]);
        let like = b.of(ty);
        return if matches!(function, "cast" | "typing.cast" | "t.cast") { b.cast(value, like) } else { call };
    }
    let values = arguments(b, &node.arguments);
    protocols::call(b, node, callee, &values);
    match values[..] {
        [value] if function == "type" => b.type_of(value),
        _ => b.call(callee, &values),
    }
}

fn arguments(b: &mut Builder<'_>, node: &ast::Arguments) -> Exprs {
    let argument = |argument| match argument {
        ArgOrKeyword::Arg(value) => expression(b, value),
        ArgOrKeyword::Keyword(it) => keyword(b, it),
    };
    node.iter_source_order().map(argument).collect()
}

pub(super) fn keyword(b: &mut Builder<'_>, node: &ast::Keyword) -> ExprId {
    b.spanned(node.range, |b| {
        let Some(name) = &node.arg else { return spread(b, &node.value) };
        let value = expression(b, &node.value);
        b.named_argument(b.source(name), value)
    })
}

fn subscript(b: &mut Builder<'_>, node: &ast::ExprSubscript) -> ExprId {
    let (base, keys) = (expression(b, &node.value), tuple_items(&node.slice));
    let parts = each(b, keys);
    b.implicit_call(base, if node.ctx.is_del() { "__delitem__" } else { "__getitem__" }, None, end(&*node.value));
    let like = match keys.first() {
        // As a type it is its first argument, and frameworks read the others.
        Some(_) if super::types::last_name(&node.value) == "Annotated" => {
            let whole = b.index(base, &parts);
            return b.stored_cast(whole, parts[0]);
        }
        Some(ast::Expr::NumberLiteral(ast::ExprNumberLiteral { value: Number::Int(position), .. })) => {
            b.item(base, position.as_u16().unwrap_or(u16::MAX).into())
        }
        Some(ast::Expr::Slice(_)) => base,
        _ => return b.index(base, &parts),
    };
    b.subscript(base, &parts, like)
}

fn collection(b: &mut Builder<'_>, container: &'static str, nodes: &[ast::Expr]) -> ExprId {
    let items = each(b, nodes);
    let sample = sample(b, &items);
    let like = b.container(container, &[sample]);
    b.compound(CompoundKind::List, &items, like)
}

fn sample(b: &mut Builder<'_>, items: &[ExprId]) -> ExprId {
    if items.is_empty() { UNKNOWN } else { b.union(items) }
}

fn dictionary(b: &mut Builder<'_>, node: &ast::ExprDict) -> ExprId {
    let (mut keys, mut values, mut parts) = (Exprs::new(), Exprs::new(), Exprs::new());
    for item in &node.items {
        let (mut key, mut value) = (UNKNOWN, UNKNOWN);
        parts.push(b.spanned(start(item)..end(item), |b| {
            let Some(written) = &item.key else { return spread(b, &item.value) };
            (key, value) = (expression(b, written), expression(b, &item.value));
            b.entry(key, value)
        }));
        keys.push(key);
        values.push(value);
    }
    let samples = [sample(b, &keys), sample(b, &values)];
    let like = b.container("dict", &samples);
    b.compound(CompoundKind::Map, &parts, like)
}

fn sequence_comprehension(
    b: &mut Builder<'_>,
    container: &'static str,
    body: &ast::Expr,
    clauses: &[ast::Comprehension],
    until: u32,
) -> ExprId {
    comprehension(b, start(body)..end(body), clauses, until);
    let item = expression(b, body);
    let like = b.container(container, &[item]);
    b.compound(CompoundKind::List, &[item], like)
}

/// Walks the clauses of a comprehension that ends at the offset `until`.
fn comprehension(b: &mut Builder<'_>, body: Range<u32>, clauses: &[ast::Comprehension], until: u32) {
    for clause in clauses {
        let sequence = expression(b, &clause.iter);
        protocols::iterate(b, &clause.iter, sequence, clause.is_async);
        let element = b.element(sequence);
        // Its variables hold in the body and in later clauses, but not in their own sequence.
        for range in [body.clone(), end(&clause.iter)..until] {
            bind_within(b, &clause.target, element, &range);
        }
        for condition in &clause.ifs {
            assume(b, condition, true, body.clone());
            expression(b, condition);
        }
    }
}

fn bind_within(b: &mut Builder<'_>, target: &ast::Expr, value: ExprId, range: &Range<u32>) {
    match target {
        ast::Expr::Name(_) => b.bind(b.source(target), value, Extent::Within(range.clone()), BindingFlags::VALUE),
        ast::Expr::Tuple(ast::ExprTuple { elts, .. }) | ast::Expr::List(ast::ExprList { elts, .. }) => {
            for (index, part) in elts.iter().enumerate() {
                let item = b.item(value, index);
                bind_within(b, part, item, range);
            }
        }
        ast::Expr::Starred(rest) => bind_within(b, &rest.value, UNKNOWN, range),
        _ => {}
    }
}
