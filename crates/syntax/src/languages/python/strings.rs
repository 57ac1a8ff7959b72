//! String literals, and what is put into them.

use ruff_python_ast::{self as ast, FStringPart, InterpolatedStringElement, Stmt};
use ruff_text_size::TextRange;
use rutter_model::{ExprId, LiteralKind, Value};

use super::expressions::expression;
use crate::builder::{Builder, Exprs, UNKNOWN};

pub(super) fn docstring<'t>(b: &Builder<'t>, body: &[Stmt]) -> &'t str {
    let string = body.first().and_then(Stmt::as_expr_stmt).and_then(|it| it.value.as_string_literal_expr());
    b.source(string.and_then(|string| string.value.iter().next()).map(ast::StringLiteral::content_range))
}

/// Literals that stand side by side, by their contents.
pub(super) fn plain(b: &mut Builder<'_>, contents: impl Iterator<Item = TextRange>) -> ExprId {
    let parts: Exprs = contents.map(|content| text(b, content)).collect();
    if let [only] = parts[..] { only } else { joined(b, &parts) }
}

pub(super) fn interpolated(b: &mut Builder<'_>, node: &ast::ExprFString) -> ExprId {
    let mut parts = Exprs::new();
    for part in &node.value {
        match part {
            FStringPart::Literal(literal) => parts.push(text(b, literal.content_range())),
            FStringPart::FString(string) => parts.extend(string.elements.iter().map(|it| element(b, it))),
        }
    }
    match parts[..] {
        [] => text(b, TextRange::default()),
        [only] if matches!(b.value(only), Some(Value::Literal(LiteralKind::String, _))) => only,
        _ => joined(b, &parts),
    }
}

/// A template string is no text yet: whoever takes it gets its values apart.
pub(super) fn template(b: &mut Builder<'_>, node: &ast::ExprTString) -> ExprId {
    node.value.elements().for_each(|it| _ = element(b, it));
    UNKNOWN
}

fn element(b: &mut Builder<'_>, node: &InterpolatedStringElement) -> ExprId {
    match node {
        InterpolatedStringElement::Literal(literal) => text(b, literal.range),
        InterpolatedStringElement::Interpolation(hole) => {
            let value = expression(b, &hole.expression);
            let method = if hole.conversion.is_repr() { "__repr__" } else { "__format__" };
            b.implicit_call(value, method, None, super::end(&*hole.expression));
            hole.format_spec.iter().flat_map(|spec| &spec.elements).for_each(|it| _ = element(b, it));
            value
        }
    }
}

fn text(b: &mut Builder<'_>, content: TextRange) -> ExprId {
    let like = b.literal("str");
    b.scalar(LiteralKind::String, b.source(content), like)
}

fn joined(b: &mut Builder<'_>, parts: &[ExprId]) -> ExprId {
    let like = b.literal("str");
    b.joined(parts, like)
}
