//! Tells the builder what a query has marked.

use rutter_model::{Binding, BindingFlags, DefFlags, DefId, Expr, ExprId, Kind, ParamFlags, Role, ScopeKind};

use super::marks::{Action, Mark, Part};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::tree::Node;

const EVERYWHERE: Extent = Extent::Within(0..u32::MAX);

/// `marks` are sorted by row, then by pattern.
pub(super) fn file(b: &mut Builder<'_>, marks: &[Mark], ignores_case: bool) {
    let root = b.tree().root();
    Walk { marks, ignores_case, last_clause: None, walked_to: 0 }.node(b, root);
}

struct Walk<'m, 't> {
    marks: &'m [Mark],
    ignores_case: bool,
    /// The name, arity and owner of the function that a further clause would continue.
    last_clause: Option<((&'t str, usize, DefId), DefId)>,
    /// The row of the last body that was walked ahead of its turn.
    walked_to: u32,
}

impl<'m, 't> Walk<'m, 't> {
    /// The marks that the first pattern to match `node` made.
    fn marks_of(&self, node: Node<'t>) -> &'m [Mark] {
        let from = &self.marks[self.marks.partition_point(|mark| mark.row < node.id())..];
        &from[..from.iter().take_while(|mark| mark.row == node.id() && mark.pattern == from[0].pattern).count()]
    }

    fn children(&mut self, b: &mut Builder<'t>, node: Node<'t>) {
        let mut children = node.tokens().peekable();
        while let Some(child) = children.next() {
            let is_package = |node| self.marks_of(node).first().filter(|mark| mark.action == Action::Package);
            let Some(mark) = is_package(child) else {
                self.node(b, child);
                continue;
            };
            let members: Vec<_> = std::iter::from_fn(|| children.next_if(|&next| is_package(next).is_none())).collect();
            let name = self.part(b, mark, Part::Name);
            // What is in a package is not named after it, so the definition is only its heading.
            b.define(self.declaration(b, Kind::Module, child, mark).unbound());
            b.namespace(DefId::NONE, &dotted(name), |b| {
                self.children(b, child);
                members.into_iter().for_each(|member| self.node(b, member));
            });
        }
    }

    fn node(&mut self, b: &mut Builder<'t>, node: Node<'t>) {
        if node.id() == self.walked_to {
            return;
        }
        let marks = self.marks_of(node);
        let Some(mark) = marks.first() else { return self.children(b, node) };
        let name = self.part(b, mark, Part::Name);
        match mark.action {
            Action::Define(kind) if kind.is_data() => return self.data(b, kind, node, marks),
            Action::Define(kind) if kind.is_callable() => return self.function(b, kind, node, mark),
            Action::Clause => return self.function(b, Kind::Function, node, mark),
            Action::Define(kind) => {
                let def = b.define(self.declaration(b, kind, node, mark));
                let scope = if kind == Kind::Module { ScopeKind::Module } else { ScopeKind::Type };
                b.enter(scope, def, |b| self.children(b, node));
                return;
            }
            Action::Extension => return extension(b, name, |b| self.children(b, node)),
            Action::Namespace => {
                let def = b.define(self.declaration(b, Kind::Module, node, mark).unbound());
                return b.namespace(def, &dotted(name), |b| self.children(b, node));
            }
            Action::Closure => {
                b.closure(|b| self.children(b, node));
                return;
            }
            Action::Local if b.in_function() => {
                let names = node.descendants().filter(|part| part.is_leaf() && part.is_named());
                names.for_each(|name| b.bind(self.cased(b, name.text()), UNKNOWN, Extent::Block, BindingFlags::VALUE));
            }
            Action::Call | Action::Use | Action::Inherit => self.reference(b, node, mark),
            Action::Import | Action::Open => self.import(b, node, marks),
            Action::Local | Action::Package | Action::Ignore => {}
        }
        self.children(b, node);
    }

    fn part(&self, b: &Builder<'t>, mark: &Mark, part: Part) -> &'t str {
        let [first, last] = mark.part(part).map(|row| b.tree().node(row));
        let text = b.source(first.start()..last.end()).trim();
        let is_one_string = first == last && text.matches('"').count() <= 2;
        self.cased(b, if is_one_string { text.trim_matches(['"', '`']) } else { text })
    }

    fn cased(&self, b: &Builder<'t>, name: &'t str) -> &'t str {
        if self.ignores_case { b.compose(&[&name.to_ascii_lowercase()]) } else { name }
    }

    fn declaration(&self, b: &Builder<'t>, kind: Kind, node: Node<'t>, mark: &Mark) -> Decl<'t> {
        let [name, body] = [Part::Name, Part::Body].map(|part| b.tree().node(mark.part(part)[0]));
        let written = self.part(b, mark, Part::Name).lines().next().unwrap_or_default().trim_end();
        // Labels such as `"bucket" "logs"` are one name.
        let written = if written.contains("\" \"") {
            b.compose(&[&written.replace("\" \"", ".").replace('"', "")])
        } else {
            written
        };
        let line_end =
            b.source(name.end()..node.end()).find('\n').map_or(node.end(), |length| name.end() + length as u32);
        // No query tells what is exported, so nothing may be taken for private.
        let decl = Decl::new(kind, node, name).named(written).flags(DefFlags::PUBLIC);
        if body.exists() { decl.body(body) } else { decl.header_until(line_end) }
    }

    /// One statement may declare several.
    fn data(&mut self, b: &mut Builder<'t>, kind: Kind, node: Node<'t>, marks: &[Mark]) {
        for (index, mark) in marks.iter().enumerate() {
            b.variable(self.declaration(b, kind, node, mark), |b| {
                if index == 0 {
                    b.closure(|b| self.children(b, node));
                }
                UNKNOWN
            });
        }
    }

    fn function(&mut self, b: &mut Builder<'t>, kind: Kind, node: Node<'t>, mark: &Mark) {
        let (name, arity) = (self.part(b, mark, Part::Name), arity(b, mark));
        let key = (name, arity.unwrap_or(0), b.owner_id());
        if let Some((_, def)) = self.last_clause.filter(|(last, _)| mark.action == Action::Clause && *last == key) {
            b.continue_definition(def, node);
            b.inside(def, |b| b.closure(|b| self.children(b, node)));
            self.last_clause = Some((key, def));
            return;
        }
        let body = b.tree().node(mark.part(Part::Body)[0]);
        let def = b.define(self.declaration(b, kind, node, mark).qualifier(self.part(b, mark, Part::Receiver)));
        b.function(def, |b| {
            match arity {
                Some(count) => (0..count).for_each(|_| _ = b.unbound_param("", UNKNOWN, ParamFlags::empty())),
                None => _ = b.unbound_param("", UNKNOWN, ParamFlags::VARIADIC),
            }
            self.children(b, node);
            if body.start() >= node.end() {
                b.continue_definition(def, body);
                self.node(b, body);
                self.walked_to = body.id();
            }
        });
        self.last_clause = Some((key, def));
    }

    fn reference(&self, b: &mut Builder<'t>, node: Node<'t>, mark: &Mark) {
        let written = self.cased(b, node.text().trim_start_matches('&'));
        let (qualifier, name) = written.rsplit_once("::").unwrap_or((self.part(b, mark, Part::Qualifier), written));
        let (receiver, at) = (self.part(b, mark, Part::Receiver), node.end().saturating_sub(name.len() as u32));
        let expr = match (qualifier.trim_end_matches('.'), receiver) {
            ("", "") => b.lookup(name, at),
            ("", _) => Expr::Member { base: value(b, receiver, at), name: b.str(name) },
            (module, _) => Expr::Member { base: qualified(b, module, at), name: b.str(name) },
        };
        let named = b.refer(Role::Value, name, at, expr);
        match (mark.action, arity(b, mark)) {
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
    fn import(&self, b: &mut Builder<'t>, node: Node<'t>, marks: &[Mark]) {
        let module = b.module(self.cased(b, node.text().trim_matches(['"', '\'', '<', '>'])), node.start());
        for mark in marks {
            let (names, alias) = (self.part(b, mark, Part::Name), self.part(b, mark, Part::Alias));
            if mark.action == Action::Open {
                b.import(Binding::WILDCARD, module, EVERYWHERE, BindingFlags::empty());
            }
            if names.is_empty() {
                b.import(alias, module, EVERYWHERE, BindingFlags::empty());
            }
            for name in names.split_whitespace() {
                let (member, at) = (Expr::Member { base: module, name: b.str(name) }, mark.part(Part::Name)[0]);
                let member = b.refer(Role::Import, name, b.tree().node(at).start(), member);
                b.import(if alias.is_empty() { name } else { alias }, member, EVERYWHERE, BindingFlags::empty());
            }
        }
    }
}

fn arity(b: &Builder<'_>, mark: &Mark) -> Option<usize> {
    let list = b.tree().node(mark.part(Part::Arity)[0]);
    list.exists().then(|| list.children().count())
}

fn dotted(path: &str) -> String {
    path.replace("::", ".")
}

fn extension<'t>(b: &mut Builder<'t>, name: &'t str, body: impl FnOnce(&mut Builder<'t>)) {
    let ty = b.implied_name(name, 0);
    b.extension(name, |b| {
        b.extend(ty);
        body(b);
    });
}

/// A receiver that is a plain path of names. Nothing is known of any other.
fn value<'t>(b: &mut Builder<'t>, written: &'t str, at: u32) -> ExprId {
    if !written.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '.')) {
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
