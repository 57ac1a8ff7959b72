//! Calls, pipes and captures.

use rutter_model::{Expr, ExprId, Role};

use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

/// What the compiler itself provides, and no module can define.
const SPECIAL_FORMS: [&str; 11] =
    ["case", "cond", "for", "quote", "receive", "super", "try", "unquote", "unquote_splicing", "with", "defstruct"];

pub(super) fn with_arity<'t>(b: &Builder<'t>, name: &str, arity: usize) -> &'t str {
    b.compose(&[name, "/", &arity.to_string()])
}

/// A use of the function that `target` names: `total` or `Cart.total`.
fn function<'t>(b: &mut Builder<'t>, target: Node<'t>, arity: usize) -> ExprId {
    let name = target.field("right").or(target);
    if !name.is("identifier") || SPECIAL_FORMS.contains(&target.text()) {
        b.visit(target);
        return UNKNOWN;
    }
    let bound = with_arity(b, name.text(), arity);
    let expr = match target.field("left") {
        module if module.is("atom") => Expr::Member { base: b.namespace_at(module.text()), name: b.str(bound) },
        module if module.exists() => Expr::Member { base: b.visit(module), name: b.str(bound) },
        _ => b.lookup(bound, name.start()),
    };
    b.refer(Role::Value, name.text(), name.start(), expr)
}

/// A call, which gets what is `piped` into it before its own arguments.
pub(super) fn call<'t>(b: &mut Builder<'t>, node: Node<'t>, piped: Option<ExprId>) -> ExprId {
    let (target, list, block) = (node.field("target").or(node), node.child("arguments"), node.child("do_block"));
    let owner = target.field("left");
    // `cart.total` reads a field.
    if owner.exists() && !list.exists() && piped.is_none() && !owner.is("alias") && owner.text() != "__MODULE__" {
        let (base, name) = (b.visit(owner), b.str(target.field("right").text()));
        let field = b.expr(Expr::Member { base, name });
        return b.cast(field, UNKNOWN);
    }
    let arity = usize::from(piped.is_some()) + list.children().count() + usize::from(block.exists());
    let callee = if target.is("identifier") || target.is("dot") { function(b, target, arity) } else { b.visit(target) };
    let written = list.children().chain(block.exists().then_some(block));
    let args: Exprs = piped.into_iter().chain(written.map(|argument| b.visit(argument))).collect();
    let call = b.call(callee, &args);
    // Even a library's function may give back one of the project's modules.
    b.cast(call, UNKNOWN)
}

/// What follows `&`: `Cart.total/1`, or any expression.
pub(super) fn capture<'t>(b: &mut Builder<'t>, operand: Node<'t>) {
    let named = operand.field("left");
    match operand.field("right").text().parse() {
        Ok(arity) if operand.has("/") && !named.has("arguments") && matches!(named.kind(), "call" | "identifier") => {
            function(b, named.field("target").or(named), arity);
        }
        _ => _ = b.visit(operand),
    }
}
