//! Branches and loops, and the patterns that bind their variables.

use rutter_model::{Expr, ExprId};

use super::functions::local;
use super::operators::value;
use super::types::{as_value, is_type, place, ty, type_in};
use super::word;
use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

/// What a pattern is matched against.
#[derive(Clone, Copy)]
pub(super) struct Match {
    pub(super) value: ExprId,
    /// A `let` stands before it, so that each bare name in it is a new variable.
    pub(super) binds: bool,
    /// From where its variables hold.
    pub(super) at: u32,
}

pub(super) fn pattern<'t>(b: &mut Builder<'t>, node: Node<'t>, against: Match) {
    pattern_of(b, &node.tokens().collect::<Vec<_>>(), against);
}

/// In a condition, the grammar gives a pattern no node of its own.
fn pattern_of<'t>(b: &mut Builder<'t>, tokens: &[Node<'t>], against: Match) {
    match *tokens {
        [] => {}
        [first, ref rest @ ..] if matches!(first.kind(), "case" | "value_binding_pattern" | "async") => {
            pattern_of(b, rest, Match { binds: !first.is("case"), ..against });
        }
        [ref rest @ .., last] if last.is("?") => pattern_of(b, rest, against),
        [ref rest @ .., last] if last.is("type_annotation") || is_type(&last) && !rest.is_empty() => {
            let declared = ty(b, last);
            let rest = rest
                .split_last()
                .filter(|(keyword, _)| !keyword.is_named() && !keyword.is(")"))
                .map_or(rest, |it| it.1);
            let value = b.of(declared);
            pattern_of(b, rest, Match { value, ..against });
        }
        [only] if only.is("pattern") => pattern(b, only, against),
        [only] if only.is("simple_identifier") && against.binds => local(b, only, against.value, against.at),
        [only] => _ = value(b, only, against.value),
        _ => parts(b, tokens, against),
    }
}

/// `(a, b)`, `.some(a)` or `Shape.disc(let radius)`.
fn parts<'t>(b: &mut Builder<'t>, tokens: &[Node<'t>], against: Match) {
    let head = &tokens[..tokens.iter().position(|token| token.is("(")).unwrap_or(tokens.len())];
    let items: Vec<_> = tokens[head.len()..].iter().filter(|token| token.is("pattern")).collect();
    let name = head.last().filter(|name| name.is("simple_identifier") && name.text() != "some");
    let variant = name.map(|&name| {
        let owner = match ty(b, if head[0].is("user_type") { head[0] } else { name.absent() }) {
            UNKNOWN => b.type_of(against.value),
            written => as_value(b, written),
        };
        b.member(owner, word(name))
    });
    for (index, &&item) in items.iter().enumerate() {
        let field = place(b, index);
        let value = match variant {
            Some(variant) => {
                let field = b.str(field);
                b.expr(Expr::Unpack { base: against.value, variant, field })
            }
            None if items.len() == 1 => against.value,
            None => b.implied_member(against.value, field),
        };
        pattern(b, item, Match { value, ..against });
    }
}

/// The conditions after the keyword of an `if`, a `guard` or a `while`.
fn conditions<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let tokens: Vec<_> = node.tokens().skip(1).take_while(|token| !matches!(token.kind(), "{" | "else")).collect();
    let mut depth = 0;
    let is_separator = |token: &Node<'t>| {
        depth += i32::from(token.is("(")) - i32::from(token.is(")"));
        depth == 0 && token.is(",")
    };
    for condition in tokens.split(is_separator) {
        match condition.iter().position(|token| token.is("=")) {
            Some(equals) => {
                let (source, rest) =
                    condition[equals + 1..].split_first().map_or((node.absent(), &[][..]), |it| (*it.0, it.1));
                let value = b.visit(source);
                // `guard let self = self` names nothing new.
                if condition[..equals].last().is_some_and(|name| name.text().trim_matches('`') != "self") {
                    pattern_of(b, &condition[..equals], Match { value, binds: false, at: source.end() });
                }
                rest.iter().filter(|it| it.is_named()).for_each(|&clause| _ = b.visit(clause));
            }
            // `if let name` goes on meaning what `name` did.
            None => condition.iter().filter(|it| it.is_named()).for_each(|&each| _ = b.visit(each)),
        }
    }
}

/// Walks a block, and gives the value of its statement if that is the only one.
pub(super) fn tail<'t>(b: &mut Builder<'t>, statements: Node<'t>, expected: ExprId) -> ExprId {
    let only = statements.first();
    if only == statements.last() && !only.kind().ends_with("_declaration") && !only.is("control_transfer_statement") {
        return match only.kind() {
            "guard_statement" | "for_statement" | "while_statement" | "directive" => b.visit(statements),
            _ => b.block(statements, |b| value(b, only, expected)),
        };
    }
    b.visit(statements);
    UNKNOWN
}

/// An `if` or a `while`.
pub(super) fn conditional<'t>(b: &mut Builder<'t>, node: Node<'t>, expected: ExprId) -> ExprId {
    let otherwise = node.child("else");
    let end = if otherwise.exists() { otherwise.start() } else { node.end() };
    let then = node.all("statements").find(|body| body.start() < end).unwrap_or(node.absent());
    let mut arms = Exprs::new();
    b.block(node.start()..end, |b| {
        conditions(b, node);
        arms.push(tail(b, then, expected));
    });
    for arm in otherwise.following() {
        arms.push(if arm.is("statements") { tail(b, arm, expected) } else { value(b, arm, expected) });
    }
    b.either(&arms)
}

pub(super) fn guard<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    conditions(b, node);
    b.visit(node.child("statements"));
}

pub(super) fn switch<'t>(b: &mut Builder<'t>, node: Node<'t>, expected: ExprId) -> ExprId {
    let subject = b.visit(node.field("expr"));
    let arm = |entry: Node<'t>| {
        if !entry.is("switch_entry") {
            return b.visit(entry);
        }
        b.block(entry, |b| {
            for part in entry.children().filter(|part| !matches!(part.kind(), "statements" | "modifiers")) {
                match part.kind() {
                    "switch_pattern" => pattern(b, part, Match { value: subject, binds: false, at: part.end() }),
                    _ => _ = b.visit(part),
                }
            }
            tail(b, entry.child("statements"), expected)
        })
    };
    let arms: Exprs = node.field("expr").following().map(arm).collect();
    b.either(&arms)
}

pub(super) fn for_loop<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let collection = node.field("collection");
    let (declared, sequence) = (ty(b, type_in(node.child("type_annotation"))), b.visit(collection));
    let iterator = b.implied_call(sequence, "makeIterator", &[]);
    let element = b.implied_call(iterator, "next", &[]);
    let (value, _) = b.typed(declared, element);
    b.block(node, |b| {
        pattern(b, node.field("item"), Match { value, binds: true, at: collection.end() });
        collection.following().for_each(|rest| _ = b.visit(rest));
    });
}

pub(super) fn catch<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (written, value) = (node.field("error"), b.literal("Error"));
    b.block(node, |b| {
        if written.exists() {
            pattern(b, written, Match { value, binds: false, at: written.end() });
        } else if b.in_function() {
            b.local("error", value, node.start());
        }
        node.children().filter(|&part| part != written).for_each(|part| _ = b.visit(part));
    });
}

pub(super) fn transfer<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    if node.has("return") {
        let result = value(b, node.first(), b.declared_result());
        b.returns(result);
    } else if !node.has("break") && !node.has("continue") {
        b.visit_children(node);
    }
    b.null()
}
