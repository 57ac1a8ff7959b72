//! Values.

use rutter_model::{CompoundKind, DefId, ExprId, LiteralKind, Role};

use super::{definitions, types};
use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

pub(super) fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "identifier" if node.text() == "_" => UNKNOWN,
        "identifier" => b.name(node),
        "selector_expression" => {
            let base = b.visit(node.field("operand"));
            b.member(base, node.field("field"))
        }
        "call_expression" => call(b, node),
        "variadic_argument" => b.spread(node, node.first()),
        "composite_literal" => {
            let ty = b.visit(node.field("type"));
            let value = b.of(ty);
            let is_collection = !matches!(
                node.field("type").kind(),
                "type_identifier" | "qualified_type" | "generic_type" | "struct_type"
            );
            let literal = elements(b, node.field("body"), value, is_collection);
            // Templates call its functions by their keys.
            if node.field("type").text().ends_with(".FuncMap") {
                b.keep_literal(ty, literal);
            }
            literal
        }
        "func_literal" => definitions::function_scope(b, DefId::NONE, node),
        "index_expression" => {
            let (base, index) = (b.visit(node.field("operand")), b.visit(node.field("index")));
            if node.role() == "function" {
                return b.apply(base, &[index]);
            }
            let like = b.index(base, &[]);
            b.subscript(base, &[index], like)
        }
        "type_instantiation_expression" => {
            let parts = b.visit_each(node);
            parts.split_first().map_or(UNKNOWN, |(&base, args)| instantiate(b, base, args))
        }
        "type_conversion_expression" if node.field("type").is("generic_type") => {
            // `f[T](x)` reads the same as a conversion, and is far more often a call.
            let (callee, argument) = (b.visit(node.field("type")), b.visit(node.field("operand")));
            b.call(callee, &[argument])
        }
        "type_assertion_expression" | "type_conversion_expression" => {
            let (value, ty) = (b.visit(node.field("operand")), b.visit(node.field("type")));
            let like = b.of(ty);
            b.cast(value, like)
        }
        "unary_expression" => {
            let operand = b.visit(node.field("operand"));
            let like = if node.has("<-") { b.index(operand, &[]) } else { operand };
            if node.has("&") || node.has("*") { operand } else { b.operation(&[operand], like) }
        }
        "binary_expression" => binary(b, node),
        "parenthesized_expression" => b.visit(node.first()),
        "slice_expression" => {
            let parts = b.visit_each(node);
            b.operation(&parts, parts.first().copied().unwrap_or(UNKNOWN))
        }
        "interpreted_string_literal" | "raw_string_literal" => b.string_literal(node.between_delimiters(), "string"),
        "rune_literal" => b.string_literal(node.between_quotes(), "int"),
        "int_literal" | "float_literal" | "iota" => b.token_literal(LiteralKind::Number, node, "int"),
        "true" | "false" => b.token_literal(LiteralKind::Bool, node, "bool"),
        "nil" => b.null_literal(node),
        _ => types::spelled(b, node),
    }
}

fn binary<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let sides = [b.visit(node.field("left")), b.visit(node.field("right"))];
    let like = match node.field("operator").text() {
        "==" | "!=" | "<" | ">" | "<=" | ">=" => b.literal("bool"),
        "<<" | ">>" => sides[0],
        // A literal takes the type of the other side.
        _ => sides[usize::from(node.field("left").kind().ends_with("_literal"))],
    };
    if node.has("+") { b.joined(&sides, like) } else { b.operation(&sides, like) }
}

/// `f[A, B]`, whose `f` the grammar takes for a type.
fn instantiate(b: &mut Builder<'_>, base: ExprId, args: &[ExprId]) -> ExprId {
    b.mark(base, Role::Value);
    b.apply(base, args)
}

fn call<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let function = node.field("function");
    let (callee, type_args) = (b.visit(function), b.visit_each(node.field("type_arguments")));
    let callee = b.apply(callee, &type_args);
    let args: Exprs = b.visit_each(node.field("arguments"));
    let call = b.call(callee, &args);
    match args.first() {
        Some(&ty) if matches!(function.text(), "make" | "new") => {
            let like = b.of(ty);
            b.cast(call, like)
        }
        _ => call,
    }
}

/// The braces of a literal that is like `whole`. Inner literals may leave out their type.
fn elements<'t>(b: &mut Builder<'t>, body: Node<'t>, whole: ExprId, is_collection: bool) -> ExprId {
    let (mut element, mut parts) = (None, Exprs::new());
    for entry in body.children() {
        let (key, value) = (entry.field("key").first(), entry.field("value").or(entry).first());
        let mut read = |b: &mut Builder<'t>| {
            if !value.is("literal_value") {
                return b.visit(value);
            }
            let element = *element.get_or_insert_with(|| b.index(whole, &[]));
            b.spanned(value, |b| elements(b, value, element, false))
        };
        parts.push(match key.kind() {
            "" => read(b),
            "identifier" if !is_collection => b.entry_at(entry, |b| {
                b.member(whole, key);
                (b.bare_word(key), read(b))
            }),
            _ => b.entry_at(entry, |b| (b.visit(key), read(b))),
        });
    }
    let is_map = body.has("keyed_element") || parts.is_empty() && !is_collection || body.previous().is("map_type");
    b.compound(if is_map { CompoundKind::Map } else { CompoundKind::List }, &parts, whole)
}
