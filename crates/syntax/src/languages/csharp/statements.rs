//! The statements, patterns and queries that bind names.

use rutter_model::{ExprId, WordKind};

use super::expressions::{expecting, expression};
use super::implicit::{self, IMPLICIT};
use super::types::ty;
use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

pub(super) fn statement<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "using_statement" => b.block(node, |b| {
            let resource = b.visit(node.first());
            implicit::dispose(b, node, resource, node.first().end());
            node.first().following().for_each(|body| _ = b.visit(body));
        }),
        "block" | "for_statement" | "fixed_statement" | "catch_clause" | "switch_body" => {
            b.visit_block(node);
        }
        "variable_declaration" => {
            let declared = ty(b, node.field("type"));
            let declared = b.of(declared);
            for declarator in node.all("variable_declarator") {
                let value = expecting(b, declarator.nth(1), declared);
                implicit::conversion(b, IMPLICIT, value, declared, declarator.end());
                let value = if declared == UNKNOWN { value } else { b.cast(value, declared) };
                implicit::dispose(b, node.parent(), value, declarator.first().end());
                bind(b, declarator.first(), value);
            }
        }
        "catch_declaration" | "declaration_expression" => return declaration(b, node, UNKNOWN),
        "foreach_statement" => {
            let (declared, sequence) = (ty(b, node.field("type")), b.visit(node.field("right")));
            implicit::enumerate(b, node, sequence);
            let element = b.element(sequence);
            let (value, _) = b.typed(declared, element);
            b.block(node.field("body"), |b| bind_from(b, node.field("left"), value, node.field("right").end()));
            b.visit(node.field("body"));
        }
        "is_pattern_expression" => {
            let value = b.visit(node.field("expression"));
            pattern(b, node.field("pattern"), value);
            return b.literal("Boolean");
        }
        "switch_expression" => {
            let subject = b.visit(node.first());
            let results: Exprs = node.all("switch_expression_arm").map(|each| arm(b, each, subject)).collect();
            return b.either(&results);
        }
        "switch_section" => _ = arm(b, node, UNKNOWN),
        "query_expression" => return b.block(node, |b| query(b, node)),
        "labeled_statement" => _ = b.visit(node.last()),
        "return_statement" => {
            let value = expecting(b, node.first(), b.declared_result());
            b.returns(value);
        }
        _ => return expression(b, node),
    }
    UNKNOWN
}

fn bind<'t>(b: &mut Builder<'t>, target: Node<'t>, value: ExprId) {
    bind_from(b, target, value, target.end());
}

/// Binds a name, or each of `(a, b)`, from the offset `at` on.
pub(super) fn bind_from<'t>(b: &mut Builder<'t>, target: Node<'t>, value: ExprId, at: u32) {
    match target.kind() {
        // Outside a function it must not pass for a member.
        "identifier" if !b.in_function() => {
            b.note_token(target, WordKind::Binding);
            b.narrow(target.text(), value, at..target.parent().parent().parent().end());
        }
        "identifier" => b.local(target.text(), value, at),
        "declaration_expression" => {
            let declared = ty(b, target.field("type"));
            let (value, _) = b.typed(declared, value);
            bind_from(b, target.last(), value, at);
        }
        "parenthesized_variable_designation" | "tuple_expression" => {
            b.implicit_call(value, "Deconstruct", Some(&vec![UNKNOWN; target.children().count()]), target.end());
            for (index, part) in target.children().enumerate() {
                let item = b.item(value, index);
                match part.last() {
                    inner if inner.is("declaration_expression") => bind_from(b, inner, item, at),
                    inner if part.is("argument") => _ = b.visit(inner),
                    _ => bind_from(b, part, item, at),
                }
            }
        }
        _ => {}
    }
}

/// `Type name`, or `var name` for something that is like `value`.
pub(super) fn declaration<'t>(b: &mut Builder<'t>, node: Node<'t>, value: ExprId) -> ExprId {
    let declared = ty(b, node.field("type"));
    let (value, _) = b.typed(declared, value);
    bind(b, node.field("name").or(node.child("parenthesized_variable_designation")), value);
    value
}

fn arm<'t>(b: &mut Builder<'t>, node: Node<'t>, subject: ExprId) -> ExprId {
    node.children().fold(UNKNOWN, |_, part| pattern(b, part, subject))
}

/// Binds the variables of a pattern that is matched against `value`. Anything else is just visited.
fn pattern<'t>(b: &mut Builder<'t>, node: Node<'t>, value: ExprId) -> ExprId {
    match node.kind() {
        "declaration_pattern" | "var_pattern" | "type_pattern" | "recursive_pattern" => {
            let matched = declaration(b, node, value);
            for part in node.child("property_pattern_clause").children() {
                let is_named = part.first() != part.last() && part.first().is("identifier");
                let property = if is_named { b.member(matched, part.first()) } else { UNKNOWN };
                pattern(b, part.last(), property);
            }
            for (index, part) in node.child("positional_pattern_clause").children().enumerate() {
                let item = b.item(matched, index);
                pattern(b, part.last(), item);
            }
        }
        "constant_pattern" => _ = b.visit(node.first()),
        kind if kind.ends_with("_pattern") => _ = arm(b, node, if kind == "list_pattern" { UNKNOWN } else { value }),
        _ => return b.visit(node),
    }
    UNKNOWN
}

fn query<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let mut selected = UNKNOWN;
    for clause in node.children() {
        let name = clause.field("name");
        match clause.kind() {
            "from_clause" | "join_clause" | "let_clause" => {
                let mut rest = name.following();
                let source = rest.next().map_or(UNKNOWN, |source| b.visit(source));
                let value = if clause.is("let_clause") { source } else { b.element(source) };
                declaration(b, clause, value);
                rest.for_each(|key| _ = b.visit(key));
            }
            "identifier" => bind(b, clause, selected),
            "select_clause" => selected = b.visit_last(clause),
            _ => _ = b.visit(clause),
        }
    }
    b.container("IEnumerable`1", &[selected])
}
