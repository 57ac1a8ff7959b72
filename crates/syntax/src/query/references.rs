//! Calls, other uses and imports.

use rutter_model::{Binding, BindingFlags, Expr, ExprId, Role, ScopeKind};

use super::marks::{Action, Mark, Part};
use super::walk::{Walk, arity};
use crate::builder::{Builder, Extent, UNKNOWN};
use crate::tree::Node;

const EVERYWHERE: Extent = Extent::Within(0..u32::MAX);

impl<'t> Walk<'_, 't> {
    pub(super) fn reference(&self, b: &mut Builder<'t>, node: Node<'t>, mark: &Mark) {
        let written = self.cased(b, node.text().trim_start_matches('&'));
        let (qualifier, name) = written.rsplit_once("::").unwrap_or((self.part(b, mark, Part::Qualifier), written));
        let path = name.rsplit_once('.').filter(|_| !node.is_leaf());
        let (receiver, name) = path.unwrap_or((self.part(b, mark, Part::Receiver), name));
        let (name, at) = (name.trim(), node.end().saturating_sub(name.trim().len() as u32));
        let expr = match (qualifier.trim_end_matches('.'), receiver) {
            ("", "") => b.lookup(name, at),
            ("", _) => Expr::Member { base: value(b, receiver, at), name: b.str(name) },
            (module, _) => Expr::Member { base: qualified(b, module, at), name: b.str(name) },
        };
        let named = b.refer(Role::Value, name, at, expr);
        match (mark.action, arity(self.root, mark)) {
            (Action::Call, Some(count)) => _ = b.call(named, &vec![UNKNOWN; count]),
            (Action::Call, None) => {
                let any = b.expr(Expr::Spread(UNKNOWN));
                b.call(named, &[any]);
            }
            (Action::Inherit, _) => b.inherit(named),
            _ => {}
        }
    }

    /// Each mark may name one member to bring in.
    pub(super) fn import(&self, b: &mut Builder<'t>, node: Node<'t>, marks: &[Mark]) {
        // The path may end in the very member that it brings in.
        let member = self.root.at(marks[0].part(Part::Name)[0]);
        let end = if member.parent() == node { member.start().saturating_sub(1) } else { node.end() };
        let specifier = b.source(node.start()..end).trim_matches(['"', '\'', '<', '>']);
        let module = b.module(self.cased(b, specifier), node.start());
        for mark in marks {
            let (names, alias) = (self.part(b, mark, Part::Name), self.part(b, mark, Part::Alias));
            if mark.action == Action::Open {
                b.import(Binding::WILDCARD, module, Extent::Within(node.start()..u32::MAX), BindingFlags::empty());
            }
            if names.is_empty() {
                b.import(alias, module, EVERYWHERE, BindingFlags::empty());
            }
            for name in names.split_whitespace() {
                let (member, at) = (Expr::Member { base: module, name: b.str(name) }, mark.part(Part::Name)[0]);
                let member = b.refer(Role::Import, name, self.root.at(at).start(), member);
                b.import(if alias.is_empty() { name } else { alias }, member, EVERYWHERE, BindingFlags::empty());
            }
        }
    }
}

/// A receiver that is a plain path of names. Nothing is known of any other.
fn value<'t>(b: &mut Builder<'t>, written: &'t str, at: u32) -> ExprId {
    if written.starts_with('.') || !written.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.')) {
        return UNKNOWN;
    }
    let mut names = written.split('.');
    let first = match names.next().unwrap_or_default() {
        "self" | "this" if b.is_within(ScopeKind::Type) || b.is_within(ScopeKind::Extension) => b.this(),
        "super" => b.this_super(),
        name => b.implied_name(name, at),
    };
    names.fold(first, |base, name| b.implied_member(base, name))
}

/// A module by its alias, or else by its full name.
fn qualified<'t>(b: &mut Builder<'t>, module: &'t str, at: u32) -> ExprId {
    if b.is_declared(module, at) {
        return b.implied_name(module, at);
    }
    let specifier = b.str(module);
    b.expr(Expr::Module { specifier, scope: b.scope() })
}
