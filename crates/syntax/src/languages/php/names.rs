//! Names that namespaces qualify, and types as the language writes them.

use rutter_model::{BindingFlags, Expr, ExprId, Role};

use crate::builder::{Builder, Exprs, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn dotted<'t>(b: &Builder<'t>, path: &str) -> &'t str {
    b.compose(&[&path.trim_matches('\\').replace('\\', ".")])
}

/// What a name such as `a`, `A\b` or `\A\b` means at the offset `at`.
pub(super) fn qualified<'t>(b: &mut Builder<'t>, path: &'t str, at: u32) -> Expr {
    let Some((prefix, name)) = path.rsplit_once('\\') else { return b.lookup(path, at) };
    let base = if path.starts_with('\\') {
        b.namespace_at(dotted(b, prefix))
    } else if let Some(rest) = prefix.strip_prefix("namespace") {
        b.namespace_at(dotted(b, &[&b.namespace_path(), rest].concat()))
    } else {
        let mut parts = prefix.split('\\');
        let first = b.implied_name(parts.next().unwrap_or(prefix), at);
        parts.fold(first, |base, part| b.implied_member(base, part))
    };
    Expr::Member { base, name: b.str(name) }
}

/// A use of the name that `node` spells.
pub(super) fn named<'t>(b: &mut Builder<'t>, node: Node<'t>, role: Role) -> ExprId {
    let last = if node.is("name") { node } else { node.last() };
    let expr = qualified(b, node.text(), node.start());
    b.refer(role, last.text(), last.start(), expr)
}

/// The class that a name, a keyword such as `self`, or the value of an expression stands for.
pub(super) fn class_named<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match (node.text(), node.kind()) {
        ("self" | "static", _) => b.this(),
        ("parent", _) => parent(b, node),
        (_, "name" | "qualified_name" | "relative_name") => named(b, node, Role::Type),
        _ => b.visit(node),
    }
}

/// The class that the one around `node` extends, whatever traits that uses.
fn parent<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let class = node.ancestors().find(|outer| outer.is("class_declaration") || outer.is("anonymous_class"));
    match class.map(|class| class.child("base_clause").first()) {
        Some(base) if base.exists() => {
            let base = qualified(b, base.text(), base.start());
            b.expr(base)
        }
        _ => UNKNOWN,
    }
}

pub(super) fn ty<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "named_type" => class_named(b, node.first()),
        "optional_type" => ty(b, node.first()),
        "primitive_type" => keyword_type(b, node.text()).unwrap_or(UNKNOWN),
        "union_type" | "type_list" | "disjunctive_normal_form_type" | "intersection_type" => {
            let items: Exprs = node.children().map(|item| ty(b, item)).collect();
            if node.is("intersection_type") { b.all(&items) } else { b.union(&items) }
        }
        _ => UNKNOWN,
    }
}

/// The type that a keyword stands for, if `word` is one.
pub(super) fn keyword_type(b: &mut Builder<'_>, word: &str) -> Option<ExprId> {
    Some(match word {
        "self" | "static" | "$this" => b.this(),
        "null" | "void" | "never" | "false" => b.null(),
        "string" | "int" | "integer" | "float" | "bool" | "boolean" | "true" | "resource" => b.builtin("Scalar", &[]),
        "array" | "list" | "non-empty-array" | "non-empty-list" | "iterable" => b.builtin(ARRAY, &[]),
        "mixed" | "object" | "callable" => UNKNOWN,
        _ => return None,
    })
}

pub(super) const ARRAY: &str = "Items";

pub(super) fn import<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let group = node.field("body");
    for clause in group.or(node).all("namespace_use_clause") {
        let written = clause.first();
        let name = if written.is("name") { written } else { written.last() };
        let within = written.text().strip_suffix(name.text()).unwrap_or_default();
        let namespace = dotted(b, &[node.child("namespace_name").text(), "\\", within].concat());
        let namespace = b.namespace_at(namespace);
        let target = b.member(namespace, name);
        b.import(clause.field("alias").or(name).text(), target, Extent::Block, BindingFlags::empty());
    }
}
