//! What binds a variable or a constant.

use rutter_model::{BindingFlags, DefFlags, Expr, ExprId, Kind, WordKind};

use super::calls::call_named;
use super::definitions::EVERYWHERE;
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn assignment<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (left, right) = (node.field("left"), node.field("right"));
    if left.is("constant") {
        let decl = Decl::new(Kind::Constant, node, left)
            .flags(DefFlags::PUBLIC | DefFlags::READONLY)
            .binding(BindingFlags::TYPE);
        b.define_with(decl.extent(EVERYWHERE), |b| b.visit(right));
        return UNKNOWN;
    }
    let value = b.visit(right);
    if node.is("assignment") || node.has("||=") {
        assign(b, node, left, value);
    } else if left.is("element_reference") || left.is("global_variable") {
        assign(b, node, left, value);
        return UNKNOWN;
    } else {
        // An attribute is read through a call.
        let place = b.visit(left);
        b.implicit_call(place, node.field("operator").text().trim_end_matches('='), None, left.end());
        let target = if let Expr::Call { callee, .. } = b.read(place) { callee } else { place };
        b.assign(target, value);
        return UNKNOWN;
    }
    value
}

fn assign<'t>(b: &mut Builder<'t>, statement: Node<'t>, target: Node<'t>, value: ExprId) {
    match target.kind() {
        "identifier" => {
            // Outside a method it must not pass for a member.
            let own = if b.in_function() { BindingFlags::empty() } else { BindingFlags::ALIAS };
            let at = if statement.is("assignment") { statement.end() } else { target.end() };
            let extent = if statement.has("||=") { Extent::Within(at..at) } else { Extent::Assigned(at) };
            b.bind(target.text(), value, extent, BindingFlags::VALUE | BindingFlags::ESCAPES | own);
            b.assign_variable(target.text(), target, value);
        }
        "global_variable" => {
            b.note_token(target, WordKind::Binding);
            b.assign_variable(target.text(), target, value);
        }
        "element_reference" => {
            let place = b.element_target(target, target.first(), target.children().skip(1));
            if let Expr::Index { base, .. } = b.read(place) {
                b.implicit_call(base, "[]=", None, target.first().end());
            }
            b.assign(place, value);
        }
        "instance_variable" | "class_variable" => {
            b.assign_field(Decl::new(Kind::Field, statement, target), value);
            let place = b.visit(target);
            b.assign(place, value);
        }
        "left_assignment_list" | "destructured_left_assignment" | "rest_assignment" | "exception_variable" => {
            let value = if target.is("exception_variable") { value } else { UNKNOWN };
            target.children().for_each(|part| assign(b, statement, part, value));
        }
        "call" => {
            let (base, name) = (b.visit(target.field("receiver")), target.field("method"));
            call_named(b, base, b.compose(&[name.text(), "="]), name, &[value]);
            let place = b.spanned(target, |b| {
                let name = b.str(name.text());
                b.expr(Expr::Member { base, name })
            });
            b.assign(place, value);
        }
        _ => {
            let place = b.visit(target);
            if target.exists() {
                b.assign(place, value);
            }
        }
    }
}

pub(super) fn for_loop<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let sequence = b.visit_last(node.field("value"));
    b.implicit_call(sequence, "each", None, node.field("value").end());
    assign(b, node, node.field("pattern"), UNKNOWN);
    b.visit(node.field("body"));
}

pub(super) fn rescue<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let classes = b.visit_each(node.field("exceptions"));
    let class = if classes.is_empty() { UNKNOWN } else { b.union(&classes) };
    let error = b.of(class);
    b.block(node, |b| {
        assign(b, node, node.field("variable"), error);
        b.visit(node.field("body"))
    })
}

/// In a pattern, a bare name is a new variable.
pub(super) fn pattern_arm<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    for part in node.field("pattern").descendants() {
        let is_shorthand = part.is("hash_key_symbol") && !part.parent().field("value").exists();
        if part.is("identifier") || is_shorthand {
            b.bind(part.text(), UNKNOWN, Extent::Assigned(part.start()), BindingFlags::VALUE | BindingFlags::ALIAS);
        }
    }
    b.visit_last(node)
}
