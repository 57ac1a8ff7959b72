//! The annotations of a declaration.
//!
//! At the top of a file the grammar may take them for part of an expression: `@A(1)` for `(1)` under `@A`, and
//! `@A private fun f() {}` for an infix call. A second reading has them without their `@`, as statements of their own.

use rutter_model::{ExprId, Role, Span};

use super::expressions::arguments;
use crate::builder::Builder;
use crate::tree::{Node, Tree};

/// Each annotation in a list of modifiers, without its `@`. One `@[..]` may hold several.
pub(super) fn annotations_in(modifiers: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    modifiers.all("annotation").flat_map(Node::children).filter(|part| !part.is("use_site_target"))
}

pub(super) fn annotations(declaration: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let before = std::iter::successors(Some(declaration.previous()), |node| Some(node.previous()));
    let detached: Vec<_> = before.filter(|node| !node.is(";")).take_while(|&node| is_detached(node)).collect();
    detached.into_iter().rev().chain(annotations_in(declaration.child("modifiers")))
}

/// Where a declaration starts, with its annotations.
pub(super) fn extent(declaration: Node<'_>) -> Span {
    let first = annotations(declaration).next().filter(|&first| is_detached(first));
    Span::new(first.map_or(declaration.start(), |first| first.start() - 1), declaration.end())
}

/// The last part of an annotation's name.
pub(super) fn simple_name(annotation: Node<'_>) -> &str {
    let path = annotation.text().split(['(', '<']).next().unwrap_or_default();
    path.rsplit('.').next().unwrap_or(path)
}

/// Whether a statement is an annotation that [`detach`] has made one.
pub(super) fn is_detached(node: Node<'_>) -> bool {
    node.parent().is("source_file") && node.text_before().ends_with('@')
}

pub(super) fn detached<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (name, list) = (if node.is("call_expression") { node.first() } else { node }, node.child("value_arguments"));
    let mut parts = name.descendants().filter(|part| part.is("identifier"));
    let head = b.type_name(parts.next().unwrap_or(name));
    let class = parts.fold(head, |base, part| {
        let path = b.path(base, part);
        b.mark(path, Role::Type)
    });
    let args = arguments(b, list);
    if list.exists() { b.applied(class, &args) } else { class }
}

pub(super) fn detach<'t>(tree: &'t Tree<'t>, code: &str) -> Option<String> {
    let mut text: Option<Vec<u8>> = None;
    for statement in tree.root().all("annotated_expression") {
        let chain = std::iter::successors(Some(statement), |outer| {
            Some(outer.last()).filter(|inner| inner.is("annotated_expression"))
        });
        let Some(innermost) = chain.clone().last().map(Node::last) else { continue };
        let is_plain = |outer: Node<'_>| !outer.first().has("use_site_target") && !outer.first().has("[");
        // A script may really annotate an expression.
        if !chain.clone().all(is_plain) || !(innermost.text().starts_with('(') || innermost.is("infix_expression")) {
            continue;
        }
        let text = text.get_or_insert_with(|| code.into());
        for outer in chain {
            let annotation = outer.first();
            let is_its_own = |part: &Node<'_>| part.is("parenthesized_expression") && part.start() == annotation.end();
            let end = outer
                .last()
                .descendants()
                .take_while(|part| part.start() == annotation.end())
                .find(is_its_own)
                .unwrap_or(annotation)
                .end();
            *text.get_mut(annotation.start() as usize)? = b' ';
            if let Some(after @ b' ') = text.get_mut(end as usize) {
                *after = b';';
            }
        }
    }
    String::from_utf8(text?).ok()
}
