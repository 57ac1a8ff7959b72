//! Literals and operators.

use rutter_model::{CompoundKind, ExprId, LiteralKind, Span};

use super::definitions::innermost;
use crate::builder::{Builder, UNKNOWN};
use crate::tree::Node;

pub(super) fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        // The grammar fails on much valid code, whose commands it leaves among the operands of anything.
        _ if node.has("ERROR") && node.nth(1).exists() => b.visit_children(node),
        "generic_token" | "command_parameter" => b.bare_word(node),
        "integer_literal" | "real_literal" => b.scalar(LiteralKind::Number, node.text(), UNKNOWN),
        "expandable_string_literal" | "verbatim_string_characters" => string(b, node, 1),
        "expandable_here_string_literal" | "verbatim_here_string_characters" => string(b, node, 2),
        "hash_literal_expression" => {
            let entries = b.visit_each(node.child("hash_literal_body"));
            b.compound(CompoundKind::Map, &entries, UNKNOWN)
        }
        "hash_entry" => {
            let key = innermost(node.first());
            let (key, value) =
                (if key.is("simple_name") { b.bare_word(key) } else { b.visit(node.first()) }, b.visit(node.last()));
            b.entry(key, value)
        }
        "array_expression" if !innermost(node).is("array_literal_expression") => {
            let items = b.visit_each(node.first());
            b.compound(CompoundKind::List, &items, if let [only] = items[..] { only } else { UNKNOWN })
        }
        "post_increment_expression"
        | "post_decrement_expression"
        | "pre_increment_expression"
        | "pre_decrement_expression" => {
            let target = b.visit(node.first());
            b.update(target)
        }
        "expression_with_unary_operator" if node.first().start() > node.start() => {
            let operand = b.visit_last(node);
            b.operation(&[operand], operand)
        }
        // Each operator's precedence is a level of the tree, even where there is no operator.
        _ if !node.nth(1).exists() => b.visit(node.first()),
        "array_literal_expression" => b.visit_list(node),
        "element_access" => {
            let (base, index) = (b.visit(node.first()), b.visit(node.last()));
            b.subscript(base, &[index], UNKNOWN)
        }
        "additive_expression" | "additive_argument_expression" if node.has("+") => {
            let sides = b.visit_each(node);
            b.joined(&sides, UNKNOWN)
        }
        "format_expression" | "format_argument_expression" => {
            let sides = [b.visit(node.first()), b.visit(node.last())];
            b.compound(CompoundKind::Formatted, &sides, UNKNOWN)
        }
        _ => b.visit_children(node),
    }
}

/// One whose opening and closing marks are `width` long.
fn string<'t>(b: &mut Builder<'t>, node: Node<'t>, width: u32) -> ExprId {
    let content = Span::new(node.start() + width, node.end().saturating_sub(width).max(node.start() + width));
    b.interpolated(content, node.children(), UNKNOWN, Builder::visit)
}
