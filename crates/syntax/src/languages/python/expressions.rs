//! Values. `await` changes nothing here: a coroutine stands for its result.

use std::ops::Range;

use rutter_model::{BindingFlags, Expr, ExprId};

use super::narrowing::assume;
use super::statements::bind_target;
use super::types::{annotation, last_name};
use crate::builder::{Builder, Exprs, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "identifier" => b.name(node),
        "attribute" => {
            let (base, name) = (b.visit(node.field("object")), node.field("attribute"));
            if name.text() == "__class__" { b.type_of(base) } else { b.member(base, name) }
        }
        "call" => call(b, node),
        "keyword_argument" => {
            let value = b.visit(node.field("value"));
            b.named_argument(node.field("name").text(), value)
        }
        "list_splat" | "dictionary_splat" => {
            let value = b.visit(node.first());
            b.expr(Expr::Spread(value))
        }
        "subscript" => subscript(b, node),
        "string" | "concatenated_string" => literal(b, node, "str"),
        "integer" => b.literal("int"),
        "float" => b.literal("float"),
        "true" | "false" | "comparison_operator" | "not_operator" => literal(b, node, "bool"),
        "none" => b.null(),
        "list" | "set" => {
            let items = b.visit_each(node);
            let item = if items.is_empty() { UNKNOWN } else { b.union(&items) };
            b.container(if node.is("list") { "list" } else { "set" }, &[item])
        }
        "dictionary" => {
            let (keys, values): (Exprs, Exprs) = node.children().map(|entry| pair(b, entry)).unzip();
            let samples = if keys.is_empty() { [UNKNOWN; 2] } else { [b.union(&keys), b.union(&values)] };
            b.container("dict", &samples)
        }
        "tuple" | "expression_list" => {
            let items = b.visit_each(node);
            b.tuple(&items)
        }
        "list_comprehension" => comprehension(b, node, "list"),
        "set_comprehension" => comprehension(b, node, "set"),
        "dictionary_comprehension" => comprehension(b, node, "dict"),
        "generator_expression" => comprehension(b, node, "Iterator"),
        "parenthesized_expression" | "await" => b.visit_last(node),
        "lambda" => super::definitions::lambda(b, node),
        "named_expression" => {
            let value = b.visit(node.field("value"));
            bind_target(b, node.field("name"), value, node.end());
            value
        }
        "conditional_expression" => {
            let (then, condition, otherwise) = (node.first(), node.nth(1), node.nth(2));
            assume(b, condition, true, then.start()..then.end());
            assume(b, condition, false, otherwise.start()..otherwise.end());
            b.visit(condition);
            let arms = [b.visit(then), b.visit(otherwise)];
            b.union(&arms)
        }
        "boolean_operator" => {
            let (left, right) = (node.field("left"), node.field("right"));
            assume(b, left, node.has("and"), right.start()..right.end());
            let sides = [b.visit(left), b.visit(right)];
            if node.has("and") { sides[1] } else { b.union(&sides) }
        }
        "binary_operator" => {
            let (left, right) = (b.visit(node.field("left")), b.visit(node.field("right")));
            operator_method(node.field("operator").text()).map_or(UNKNOWN, |name| b.implied_call(left, name, &[right]))
        }
        "yield" => {
            let value = b.visit(node.first());
            let item = if node.has("from") { b.element(value) } else { value };
            let generator = b.container("Iterator", &[item]);
            b.returns(generator)
        }
        _ => b.visit_children(node),
    }
}

fn literal<'t>(b: &mut Builder<'t>, node: Node<'t>, ty: &'static str) -> ExprId {
    b.visit_children(node);
    b.literal(ty)
}

fn operator_method(operator: &str) -> Option<&'static str> {
    Some(match operator {
        "+" => "__add__",
        "-" => "__sub__",
        "*" => "__mul__",
        "/" => "__truediv__",
        "%" => "__mod__",
        "&" => "__and__",
        "|" => "__or__",
        _ => return None,
    })
}

fn call<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (function, arguments) = (node.field("function"), node.field("arguments"));
    if function.text() == "super" {
        b.visit_children(arguments);
        return b.this_super();
    }
    let callee = b.visit(function);
    if last_name(function) == "cast" && arguments.children().count() == 2 {
        let (ty, value) = (annotation(b, arguments.first()), b.visit(arguments.last()));
        let call = b.call(callee, &[UNKNOWN, value]);
        return if matches!(function.text(), "cast" | "typing.cast" | "t.cast") { b.of(ty) } else { call };
    }
    let values = if arguments.is("argument_list") { b.visit_each(arguments) } else { [b.visit(arguments)][..].into() };
    match values[..] {
        [value] if function.text() == "type" => b.type_of(value),
        _ => b.call(callee, &values),
    }
}

fn subscript<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let base = b.visit(node.field("value"));
    let index = node.field("subscript");
    let indexes: Exprs = node.fields("subscript").map(|index| b.visit(index)).collect();
    match index.text().parse() {
        Ok(position) => b.item(base, position),
        Err(_) if index.is("slice") => base,
        Err(_) => b.index(base, &indexes),
    }
}

fn pair<'t>(b: &mut Builder<'t>, node: Node<'t>) -> (ExprId, ExprId) {
    if node.is("pair") { (b.visit(node.field("key")), b.visit(node.field("value"))) } else { (b.visit(node), UNKNOWN) }
}

fn comprehension<'t>(b: &mut Builder<'t>, node: Node<'t>, container: &'static str) -> ExprId {
    let body = node.field("body");
    for clause in node.children().skip(1) {
        if clause.is("for_in_clause") {
            let sequence = clause.fields("right").fold(UNKNOWN, |_, sequence| b.visit(sequence));
            let element = b.element(sequence);
            // Its variables hold in the body and in later clauses, but not in their own sequence.
            for range in [body.start()..body.end(), clause.end()..node.end()] {
                bind_within(b, clause.field("left"), element, &range);
            }
        } else {
            assume(b, clause.first(), true, body.start()..body.end());
            b.visit(clause);
        }
    }
    let (first, second) = pair(b, body);
    b.container(container, &[first, second][..if body.is("pair") { 2 } else { 1 }])
}

fn bind_within<'t>(b: &mut Builder<'t>, target: Node<'t>, value: ExprId, range: &Range<u32>) {
    if target.is("identifier") {
        b.bind(target.text(), value, Extent::Within(range.clone()), BindingFlags::VALUE);
    }
    for (index, part) in target.children().enumerate() {
        let item = b.item(value, index);
        bind_within(b, part, item, range);
    }
}
