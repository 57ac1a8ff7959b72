//! Zig, where types are values. A pointer, optional, error union or slice stands for what it holds.
//! A field is bound as `.name`, since no bare name can mean it.

mod declarations;
mod repair;
mod signs;
mod values;

use rutter_model::{Binding, BindingFlags, CompoundKind, DefId, ExprId, Role};

use crate::Language;
use crate::builder::{Builder, Exprs, Extent, UNKNOWN};
use crate::text::unquote;
use crate::tree::Node;

pub(super) static ZIG: Language = Language::new("zig", || tree_sitter_zig::LANGUAGE.into(), visit)
    .error_signs(&signs::SIGNS)
    .extensions(&[".zig"])
    .repairs(repair::RULES);

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        _ if !node.parent().exists() => declarations::file(b, node),
        "function_declaration" => declarations::function(b, node),
        "test_declaration" => declarations::test(b, node),
        "container_field" => declarations::field(b, node),
        "variable_declaration" if node.has("const") || node.has("var") => declarations::variable(b, node),
        "variable_declaration" | "assignment_expression" => values::assignment(b, node),
        "using_namespace_declaration" => {
            let source = b.visit(node.first());
            b.import(Binding::WILDCARD, source, Extent::Block, BindingFlags::EXPORTED);
        }
        "block" => _ = b.visit_block(node),
        "if_statement" | "if_expression" | "while_statement" | "while_expression" | "for_statement"
        | "for_expression" | "switch_case" | "else_clause" | "errdefer_statement" | "catch_expression" => {
            return b.block(node, |b| capturing(b, node));
        }
        "return_expression" => {
            let value = b.visit(node.first());
            b.returns(value);
        }
        "block_label" | "break_label" | "error_set_declaration" | "error_type" => {}
        _ => return expression(b, node),
    }
    UNKNOWN
}

fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "identifier" if node.text() == "_" => UNKNOWN,
        "identifier" => b.name(node),
        "field_expression" => {
            let base = b.visit(node.field("object"));
            b.member(base, node.field("member"))
        }
        "call_expression" => call(b, node, UNKNOWN),
        "builtin_function" => builtin(b, node),
        "struct_initializer" => {
            let ty = b.visit(node.first());
            let like = b.of(ty);
            values::braces(b, node.last(), like)
        }
        "anonymous_struct_initializer" => values::braces(b, node.last(), UNKNOWN),
        "unary_expression" if !node.has("&") => {
            let operand = b.visit_last(node);
            b.operation(&[operand], operand)
        }
        "pointer_type"
        | "nullable_type"
        | "slice_type"
        | "array_type"
        | "error_union_type"
        | "try_expression"
        | "comptime_expression"
        | "parenthesized_expression"
        | "unary_expression"
        | "dereference_expression"
        | "null_coercion_expression"
        | "comptime_type_expression" => b.visit_last(node),
        "index_expression" => {
            let parts = b.visit_each(node);
            parts.split_first().map_or(UNKNOWN, |(&base, args)| b.subscript(base, args, base))
        }
        "binary_expression" if node.has("orelse") => {
            let sides = b.visit_each(node);
            b.compound(CompoundKind::Either, &sides, sides.first().copied().unwrap_or(UNKNOWN))
        }
        "binary_expression" if node.has("++") => {
            let sides = b.visit_each(node);
            b.joined(&sides, UNKNOWN)
        }
        "function_signature" => b.closure(|b| declarations::signature(b, node)),
        _ if declarations::container_kind(node).is_some() => {
            let instance = b.class(DefId::NONE, |b| _ = b.visit_children(node));
            b.type_of(instance)
        }
        _ => values::literal(b, node),
    }
}

/// `expected` is the type that `.init()` would be a member of.
fn call<'t>(b: &mut Builder<'t>, node: Node<'t>, expected: ExprId) -> ExprId {
    let function = node.field("function");
    let is_literal = function.is("field_expression") && !function.field("object").exists();
    let callee = if is_literal { b.member(expected, function.field("member")) } else { b.visit(function) };
    let args: Exprs = values::operands(node)
        .filter(|argument| argument.start() >= function.end())
        .map(|argument| b.visit(argument))
        .collect();
    b.call(callee, &args)
}

fn builtin<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let arguments = node.child("arguments");
    if node.first().text() == "@import" {
        return b.module(unquote(arguments.first().text()), arguments.start());
    }
    let args: Exprs = values::operands(arguments).map(|argument| b.visit(argument)).collect();
    let like = match (node.first().text(), &args[..]) {
        ("@This", _) => {
            let this = b.this();
            b.type_of(this)
        }
        ("@as", &[ty, value]) => {
            b.mark(ty, Role::Type);
            let like = b.of(ty);
            return b.cast(value, like);
        }
        ("@TypeOf", &[value]) => b.type_of(value),
        _ => UNKNOWN,
    };
    b.keyword_call(node.first().text(), &args, like)
}

/// Syntax with a `|capture|`, whose names take the values of the operands before it.
fn capturing<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let unwraps = node.kind().starts_with(['i', 'w', 'f']);
    let (mut operands, mut all) = (Exprs::new(), Exprs::new());
    for part in node.children().filter(|part| !part.is("block_label")) {
        if !part.is("payload") {
            operands.push(b.visit(part));
            all.extend(operands.last().copied());
            continue;
        }
        let captures = unwraps && !part.previous().is("else");
        let mut values = std::mem::take(&mut operands).into_iter().filter(|_| captures);
        part.children().for_each(|name| b.local(name.text(), values.next().unwrap_or(UNKNOWN), part.end()));
    }
    if node.is("if_expression") {
        return b.compound(CompoundKind::Either, all.get(1..).unwrap_or_default(), UNKNOWN);
    }
    all.first().copied().filter(|_| node.is("catch_expression")).unwrap_or(UNKNOWN)
}
