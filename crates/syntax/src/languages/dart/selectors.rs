//! An operand with what follows it: members, calls, indexes and cascades.

use rutter_model::{DefFlags, ExprId, Kind, Span};

use super::functions::closure;
use super::types;
use crate::builder::{Builder, Decl, Exprs, UNKNOWN};
use crate::tree::Node;

fn is_selector(node: &Node<'_>) -> bool {
    node.kind().ends_with("selector") || matches!(node.kind(), "cascade_section" | "argument_part")
}

/// Whether an expression or a statement starts with this node.
pub(super) fn is_head(node: &Node<'_>) -> bool {
    node.is_named() && !is_selector(node) && !node.kind().ends_with("_operator") && !node.kind().ends_with("_builtin")
}

/// Where each expression among the children of `node` starts.
pub(super) fn heads(node: Node<'_>) -> impl Iterator<Item = Node<'_>> + Clone {
    node.children().filter(is_head)
}

fn selectors(head: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    head.following().take_while(is_selector)
}

pub(super) fn is_bare(head: Node<'_>) -> bool {
    selectors(head).next().is_none()
}

pub(super) fn extent(head: Node<'_>) -> Span {
    Span::new(head.start(), selectors(head).last().unwrap_or(head).end())
}

/// The expression that starts with `head`.
pub(super) fn value<'t>(b: &mut Builder<'t>, head: Node<'t>) -> ExprId {
    let first = b.visit(head);
    selectors(head).fold(first, |base, selector| step(b, base, head, selector))
}

fn step<'t>(b: &mut Builder<'t>, base: ExprId, head: Node<'t>, selector: Node<'t>) -> ExprId {
    let node = if selector.is("selector") { selector.first() } else { selector };
    b.spanned(head.start()..selector.end(), |b| match node.kind() {
        "" => base,
        "cascade_section" => {
            let place = node.children().take_while(is_selector).fold(base, |base, each| step(b, base, head, each));
            for assigned in heads(node) {
                let assigned = value(b, assigned);
                b.expect(assigned, place);
                b.assign(place, assigned);
            }
            base
        }
        "type_arguments" => {
            let arguments = types::arguments(b, node);
            b.apply(base, &arguments)
        }
        "argument_part" => call(b, base, node),
        _ if node.has("index_selector") => {
            let index = value(b, node.child("index_selector").first());
            let is_target = selector.parent().is("assignable_expression") && selector.parent().last() == selector;
            b.implicit_call(base, if is_target { "[]=" } else { "[]" }, None, selector.start());
            let element = b.implied_call(base, "[]", &[index]);
            b.subscript(base, &[index], element)
        }
        // The unnamed constructor is what its class names.
        _ if node.last().text() == "new" => base,
        _ => b.member(base, node.last()),
    })
}

/// A call of `callee` with the type arguments and the arguments among the children of `node`.
pub(super) fn call<'t>(b: &mut Builder<'t>, callee: ExprId, node: Node<'t>) -> ExprId {
    let given = if node.is("argument_part") { types::arguments(b, node.child("type_arguments")) } else { Exprs::new() };
    let (callee, args) = (b.apply(callee, &given), arguments(b, node.child("arguments")));
    b.implicit_invocation(callee, "call", Some(&args), node.start());
    b.call(callee, &args)
}

pub(super) fn arguments<'t>(b: &mut Builder<'t>, list: Node<'t>) -> Exprs {
    let argument = |node: Node<'t>| {
        let (label, head) =
            if node.has("label") { (node.first().first().text(), node.nth(1)) } else { ("", node.first()) };
        b.argument(node, label, |b| test(b, list, head).unwrap_or_else(|| value(b, head)))
    };
    list.children().map(argument).collect()
}

/// The body in `test('adds up', () { .. })`, if it is that. A test is a function, with its title for a name.
fn test<'t>(b: &mut Builder<'t>, list: Node<'t>, body: Node<'t>) -> Option<ExprId> {
    let (call, title) = (list.parent().parent(), list.first().first());
    let runner = call.previous();
    let is_test = matches!(runner.text(), "test" | "testWidgets") && title.is("string_literal");
    if !is_test || !body.is("function_expression") || !is_bare(body) || body.parent() != list.nth(1) {
        return None;
    }
    let decl = Decl::new(Kind::Function, runner.start()..call.end(), title).named(b.source(title.between_quotes()));
    let def = b.define(decl.body(body.field("body")).flags(DefFlags::TEST).unbound());
    Some(closure(b, def, body))
}

/// `new a.B<C>.named(..)`, with or without its keyword.
pub(super) fn construction<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let class = node.children().fold(None, |base, part| match (base, part.kind()) {
        (None, "type_identifier") => Some(b.name(part)),
        (Some(base), "type_identifier" | "identifier") => Some(b.member(base, part)),
        (Some(base), "type_arguments") => {
            let arguments = types::arguments(b, part);
            Some(b.apply(base, &arguments))
        }
        _ => base,
    });
    let class = class.unwrap_or(UNKNOWN);
    if node.has("arguments") { call(b, class, node) } else { class }
}

pub(super) fn annotation<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let mut names = node.field("name").descendants().filter(|part| part.is("identifier"));
    let first = names.next().map_or(UNKNOWN, |name| b.name(name));
    let named = names.fold(first, |base, name| b.member(base, name));
    let given = types::arguments(b, node.child("type_arguments"));
    let (named, args) = (b.apply(named, &given), arguments(b, node.child("arguments")));
    if node.has("arguments") { b.applied(named, &args) } else { named }
}
