//! Tells the builder what a query has marked.

use rutter_model::{BindingFlags, DefFlags, DefId, Kind, ParamFlags, ScopeKind};

use super::marks::{Action, Mark, Part};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::tree::Node;

/// `marks` are sorted by row, then by pattern.
pub(super) fn file<'t>(b: &mut Builder<'t>, root: Node<'t>, marks: &[Mark], ignores_case: bool) {
    Walk { root, marks, ignores_case, last_clause: None, walked_to: 0, name: 0 }.node(b, root);
}

pub(super) struct Walk<'m, 't> {
    pub(super) root: Node<'t>,
    marks: &'m [Mark],
    ignores_case: bool,
    /// The name, arity and owner of the function that a further clause would continue.
    last_clause: Option<((&'t str, usize, DefId), DefId)>,
    /// The row of the last body that was walked ahead of its turn.
    walked_to: u32,
    /// The row of the latest definition's name, which is no use of that name.
    name: u32,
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
            let Some(mark) = self.marks_of(child).first().filter(|mark| mark.action == Action::Package) else {
                self.node(b, child);
                continue;
            };
            let opens = |mark: &Mark| matches!(mark.action, Action::Package | Action::Namespace);
            let is_member = |next: &Node<'t>| !self.marks_of(*next).iter().any(opens);
            let members: Vec<_> = std::iter::from_fn(|| children.next_if(is_member)).collect();
            let (def, path) = self.namespace(b, child, mark);
            members.last().into_iter().for_each(|&last| _ = b.continue_definition(def, last));
            b.namespace(def, &path, |b| {
                self.children(b, child);
                members.into_iter().for_each(|member| self.node(b, member));
            });
        }
    }

    fn node(&mut self, b: &mut Builder<'t>, node: Node<'t>) {
        if node.id() == self.walked_to || node.id() == self.name {
            return;
        }
        let marks = self.marks_of(node);
        let Some(mark) = marks.first() else { return self.children(b, node) };
        let name = self.part(b, mark, Part::Name);
        if matches!(
            mark.action,
            Action::Define(_) | Action::Part | Action::Clause | Action::Signature | Action::Prototype
        ) {
            self.name = mark.part(Part::Name)[0];
        }
        match mark.action {
            Action::Define(kind) if kind.is_data() => return self.data(b, kind, node, marks),
            Action::Define(kind) if kind.is_callable() => return self.function(b, kind, node, mark),
            Action::Skip => return,
            Action::Clause | Action::Signature | Action::Prototype => {
                return self.function(b, Kind::Function, node, mark);
            }
            Action::Define(kind) => {
                let def = b.define(self.declaration(b, kind, node, mark));
                let scope = if kind == Kind::Module { ScopeKind::Module } else { ScopeKind::Type };
                b.enter(scope, def, |b| self.children(b, node));
                return;
            }
            Action::Part => {
                let def = b.define(self.declaration(b, Kind::Class, node, mark).flags(DefFlags::PARTIAL));
                b.class(def, |b| self.children(b, node));
                return;
            }
            Action::Extension => return extension(b, name, |b| self.children(b, node)),
            Action::Namespace => {
                let (def, path) = self.namespace(b, node, mark);
                return b.namespace(def, &path, |b| self.children(b, node));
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

    fn namespace(&self, b: &mut Builder<'t>, node: Node<'t>, mark: &Mark) -> (DefId, String) {
        let path = [Part::Name, Part::Qualifier].map(|part| self.part(b, mark, part)).concat().replace("::", ".");
        (b.define(self.declaration(b, Kind::Module, node, mark).unbound()), path)
    }

    pub(super) fn part(&self, b: &Builder<'t>, mark: &Mark, part: Part) -> &'t str {
        let [first, last] = mark.part(part).map(|row| self.root.at(row));
        let text = b.source(first.start()..last.end()).trim();
        let is_one_string = first == last && text.matches('"').count() <= 2;
        self.cased(b, if is_one_string { text.trim_matches(['"', '`']) } else { text })
    }

    pub(super) fn cased(&self, b: &Builder<'t>, name: &'t str) -> &'t str {
        if self.ignores_case { b.compose(&[&name.to_ascii_lowercase()]) } else { name }
    }

    fn declaration(&self, b: &Builder<'t>, kind: Kind, node: Node<'t>, mark: &Mark) -> Decl<'t> {
        let [name, body] = [Part::Name, Part::Body].map(|part| self.root.at(mark.part(part)[0]));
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
        let (name, arity) = (self.part(b, mark, Part::Name), arity(self.root, mark));
        let key = (name, arity.unwrap_or(0), b.owner_id());
        if let Some((_, def)) = self.last_clause.filter(|(last, _)| mark.action == Action::Clause && *last == key) {
            b.continue_definition(def, node);
            b.inside(def, |b| b.closure(|b| self.children(b, node)));
            self.last_clause = Some((key, def));
            return;
        }
        let body = self.root.at(mark.part(Part::Body)[0]);
        let owner = self.part(b, mark, Part::Receiver);
        let decl = self.declaration(b, kind, node, mark).qualifier(owner);
        let decl = decl.flag_if(DefFlags::DECLARATION, mark.action == Action::Prototype);
        let is_bound = owner.is_empty() && !matches!(mark.action, Action::Signature | Action::Prototype);
        let def = b.define(if is_bound { decl } else { decl.unbound() });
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
}

pub(super) fn arity(root: Node<'_>, mark: &Mark) -> Option<usize> {
    let list = root.at(mark.part(Part::Arity)[0]);
    list.exists().then(|| list.children().count())
}

fn extension<'t>(b: &mut Builder<'t>, name: &'t str, body: impl FnOnce(&mut Builder<'t>)) {
    let ty = b.implied_name(name, 0);
    b.extension(name, |b| {
        b.extend(ty);
        body(b);
    });
}
