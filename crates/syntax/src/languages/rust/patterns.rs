//! Patterns, and the statements and parameters that bind through them.

use rutter_model::{Expr, ExprId, ParamFlags};

use super::items::POSITIONS;
use super::{attributes, imports, types};
use crate::builder::{Builder, UNKNOWN};
use crate::tree::Node;

pub(super) fn declaration<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let value = b.visit(node.field("value"));
    let ty = match node.field("type") {
        written if written.text().contains('_') => {
            let hole = element_type(b, value);
            types::with_hole(b, written, hole)
        }
        written => types::read(b, written),
    };
    b.visit(node.field("alternative"));
    let (value, _) = b.typed(ty, value);
    bind(b, node.field("pattern"), value, node.end());
}

pub(super) fn element_type(b: &mut Builder<'_>, collection: ExprId) -> ExprId {
    let element = b.element(collection);
    b.type_of(element)
}

/// A parameter of a function or a closure.
pub(super) fn parameter<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (pattern, ty) = match node.kind() {
        "parameter" => (node.field("pattern"), types::read(b, node.field("type"))),
        _ => (node, UNKNOWN),
    };
    let value = b.unbound_param(if pattern.is("identifier") { pattern.text() } else { "" }, ty, mutability(node));
    if node.is("parameter") {
        b.param_written(node.field("type"), node.absent());
        attributes::decorate_parameter(b, node);
    }
    bind(b, pattern, value, node.end());
}

/// Whether a parameter, or `self`, is `&mut`.
pub(super) fn mutability(parameter: Node<'_>) -> ParamFlags {
    let ty = parameter.field("type").or(parameter);
    if ty.has("&") && ty.has("mutable_specifier") { ParamFlags::MUTABLE } else { ParamFlags::empty() }
}

/// Binds the names in a pattern that `value` matches, from the offset `at` on.
pub(super) fn bind<'t>(b: &mut Builder<'t>, pattern: Node<'t>, value: ExprId, at: u32) {
    match pattern.kind() {
        // Only the convention that the compiler warns about tells a variable from a constant without types.
        "identifier" if !pattern.text().starts_with(char::is_uppercase) => b.local(pattern.text(), value, at),
        "identifier" | "scoped_identifier" => _ = imports::path(b, pattern),
        "mut_pattern" | "ref_pattern" | "reference_pattern" | "captured_pattern" | "or_pattern" => {
            pattern.children().for_each(|inner| bind(b, inner, value, at));
        }
        "tuple_pattern" if !pattern.has(",") => bind(b, pattern.first(), value, at),
        "tuple_pattern" => {
            for (part, index) in positions(pattern) {
                let item = index.map_or(UNKNOWN, |index| b.item(value, index));
                bind(b, part, item, at);
            }
        }
        "slice_pattern" => {
            let element = b.element(value);
            for part in pattern.children() {
                bind(b, part, if part.has("remaining_field_pattern") { value } else { element }, at);
            }
        }
        "tuple_struct_pattern" => {
            let variant = imports::path(b, pattern.field("type"));
            for (part, index) in positions(pattern) {
                let field = index.and_then(|index| POSITIONS.get(index));
                let field = field.map_or(UNKNOWN, |field| unpack(b, value, variant, field));
                bind(b, part, field, at);
            }
        }
        "struct_pattern" => {
            let variant = types::read(b, pattern.field("type"));
            let instance = b.of(variant);
            for part in pattern.all("field_pattern") {
                let name = part.field("name");
                b.member(instance, name);
                let field = unpack(b, value, variant, name.text());
                match part.field("pattern") {
                    inner if inner.exists() => bind(b, inner, field, at),
                    _ => b.local(name.text(), field, at),
                }
            }
        }
        _ => _ = b.visit(pattern),
    }
}

/// The parts of a tuple pattern, each with its index unless it follows `..`.
fn positions(pattern: Node<'_>) -> impl Iterator<Item = (Node<'_>, Option<usize>)> {
    let parts = pattern.tokens().filter(|part| (part.is_named() && part.role() != "type") || part.is("_"));
    parts.scan(Some(0), |next, part| {
        let index = next.filter(|_| !part.is("remaining_field_pattern"));
        *next = index.map(|index| index + 1);
        Some((part, index))
    })
}

fn unpack<'t>(b: &mut Builder<'t>, base: ExprId, variant: ExprId, field: &'t str) -> ExprId {
    let field = b.str(field);
    b.expr(Expr::Unpack { base, variant, field })
}
