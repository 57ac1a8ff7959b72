//! Calls, with a receiver and parentheses or without.

use rutter_model::{Expr, ExprId, Kind, Param, Role, ScopeKind};

use super::definitions::symbol_name;
use super::values::{operands, pair_value};
use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

/// `self`, which in the body of a class is the class.
pub(super) fn receiver(b: &mut Builder<'_>) -> ExprId {
    let this = b.this();
    if b.owner().is_none_or(|owner| owner.kind().is_callable()) {
        return this;
    }
    let class = b.type_of(this);
    // A block in that body may be run by the class or by one of its instances.
    if b.in_type() { class } else { b.union(&[class, this]) }
}

/// A call, a bare name that is no variable, or `super`.
pub(super) fn call<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (written, list) = (node.field("receiver"), node.field("arguments"));
    let name = if node.is("call") { node.field("method") } else { node };
    if let ("require" | "require_relative" | "load", false) = (name.text(), written.exists()) {
        require(b, name.text(), list.first());
    }
    let base = if written.exists() {
        b.visit(written)
    } else if name.is("super") {
        b.this_super()
    } else {
        receiver(b)
    };
    let args = arguments(b, list, base, name.text());
    let block = b.visit(node.field("block"));
    match name.text() {
        "class" if args.is_empty() => b.type_of(base),
        keyword @ ("raise" | "fail") if !written.exists() => {
            let like = b.null();
            b.keyword_call(keyword, &args, like)
        }
        "super" => {
            let method = enclosing_method(node).field("name").text();
            call_named(b, base, method, name, &args)
        }
        "new" if is_class(written) => construct(b, written, name, base, &args),
        _ if !written.exists() && !b.is_within(ScopeKind::Type) => {
            let callee = b.name(name);
            let result = b.call(callee, &args);
            give_block(b, result, block);
            result
        }
        method => {
            let result = call_named(b, base, method, name, &args);
            give_block(b, result, block);
            if matches!(method, "dup" | "clone" | "freeze" | "tap") { b.cast(base, base) } else { result }
        }
    }
}

/// A block goes to a copy of its call that has it for a last argument, since it does not count among the call's own.
fn give_block(b: &mut Builder<'_>, call: ExprId, block: ExprId) {
    if let (Expr::Call { callee, args }, Expr::Function(_)) = (b.read(call), b.read(block)) {
        let last = Expr::Named { name: b.str(Param::TRAILING), value: block };
        let mut all = Exprs::from_slice(b.items(args));
        all.push(b.expr(last));
        let whole = Expr::Call { callee, args: b.list(&all) };
        let whole = b.expr(whole);
        b.expect(block, whole);
    }
}

/// A call of `base.method`, which the source spells as `token`.
pub(super) fn call_named<'t>(
    b: &mut Builder<'t>,
    base: ExprId,
    method: &'t str,
    token: Node<'t>,
    args: &[ExprId],
) -> ExprId {
    let member = Expr::Member { base, name: b.str(method) };
    let callee = b.refer(Role::Value, method, token.start(), member);
    b.call(callee, args)
}

fn is_class(receiver: Node<'_>) -> bool {
    matches!(receiver.kind(), "" | "self" | "constant" | "scope_resolution") || receiver.text() == "self.class"
}

/// `Cart.new` is a call of the class's `initialize`, by the name of the class.
fn construct<'t>(b: &mut Builder<'t>, written: Node<'t>, new: Node<'t>, class: ExprId, args: &[ExprId]) -> ExprId {
    if matches!(written.kind(), "constant" | "scope_resolution") {
        return b.construct(class, args);
    }
    let this = b.this();
    b.implied_construct(new, this, args)
}

fn enclosing_method(node: Node<'_>) -> Node<'_> {
    node.ancestors().find(|outer| outer.is("method") || outer.is("singleton_method")).unwrap_or(node.absent())
}

fn require<'t>(b: &mut Builder<'t>, how: &str, path: Node<'t>) {
    if path.is("string") && path.first() == path.last() && path.first().is("string_content") {
        let specifier = b.compose(&[if how == "require_relative" { "./" } else { "" }, path.first().text()]);
        b.module(specifier, path.start());
    }
}

fn arguments<'t>(b: &mut Builder<'t>, list: Node<'t>, base: ExprId, method: &str) -> Exprs {
    // `before_action :audit` in the body of a class, and `send(:audit)` anywhere, name a method.
    let is_macro = b.in_type() && b.owner().is_some_and(|owner| owner.kind() == Kind::Class);
    let is_reflective = matches!(method, "send" | "public_send" | "__send__" | "method" | "respond_to?");
    let mut args = Exprs::new();
    for argument in operands(list) {
        match argument.kind() {
            "block_argument" if argument.first().is("simple_symbol") => mention(b, UNKNOWN, argument.first()),
            "block_argument" => _ = b.visit(argument.first()),
            "simple_symbol" if is_macro || (is_reflective && args.is_empty()) => {
                let owner = if is_reflective { base } else { b.this() };
                mention(b, owner, argument);
                args.push(b.visit(argument));
            }
            "pair" if matches!(argument.field("key").kind(), "hash_key_symbol" | "simple_symbol") => {
                args.push(b.argument(argument, symbol_name(argument.field("key")), |b| pair_value(b, argument)));
            }
            _ => args.push(b.visit(argument)),
        }
    }
    args
}

fn mention<'t>(b: &mut Builder<'t>, base: ExprId, symbol: Node<'t>) {
    let member = Expr::Member { base, name: b.str(symbol_name(symbol)) };
    b.refer(Role::Value, symbol_name(symbol), symbol.start(), member);
}
