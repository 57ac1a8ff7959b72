//! Looking a name up through the scopes around it, and in modules and namespaces.

use rutter_model::{Binding, BindingFlags, Evidence, Name, Rows, ScopeKind};

use super::bindings::{Bound, Bounds, END};
use super::{Engine, Question};
use crate::surface::BINDINGS_IN_REACH;
use crate::ty::{File, Meaning, Place, Target, Ty, Want};
use crate::{keys, surface};

impl<'a> Engine<'a> {
    pub(crate) fn lookup(&mut self, from: Place<'a>, name: Name<'a>, at: u32, want: Want) -> Meaning<'a> {
        let host = self.host.filter(|_| from.file == self.home);
        let found = self.in_scopes(from, name, at, want).or_else(|| self.in_scopes(host?, name, END, want));
        let found = found.or_else(|| self.in_global_namespace(from, name, want));
        if let Some(found) = found.or_else(|| self.rules.beyond_scopes(self, from, name, at, want)) {
            return found;
        }
        if let Some(described) = self.in_prelude(name, want) {
            return described.with_path(self.root_path(name.text));
        }
        // A parameter may hold a class: `class Logged(base)`.
        if want == Want::Type
            && self.traits.dynamic
            && !self.bindings_anywhere(from.file, name).is_empty()
            && let Some(held) = self.in_scopes(from, name, at, Want::Value).filter(|it| it.target == Target::Local)
        {
            return held;
        }
        let unbound = self.rules.unbound(self, from, name, want);
        self.or_path(unbound, |engine| engine.root_path(name.text))
    }

    fn in_global_namespace(&mut self, from: Place<'a>, name: Name<'a>, want: Want) -> Option<Meaning<'a>> {
        let applies = self.traits.global_namespace && !from.file.is_prelude();
        if applies { self.namespace_member(from.file, "", name, want) } else { None }
    }

    pub(super) fn in_scopes(&mut self, from: Place<'a>, name: Name<'a>, at: u32, want: Want) -> Option<Meaning<'a>> {
        // Once the search has left a function, the code runs later than where it is written.
        let mut deferred = false;
        let in_file = self.bindings_anywhere(from.file, name);
        for place in from.chain() {
            let rows = self.bindings_in_reach(surface::in_scope(in_file, place.scope), at);
            if rows.iter().take(BINDINGS_IN_REACH).any(|row| row.flags.contains(BindingFlags::TYPE_PARAMETER)) {
                return Some(Meaning::new(self.type_of(Ty::Param(from, name)), Target::Local));
            }
            let found = match place.kind() {
                ScopeKind::Function | ScopeKind::Module => self.in_code(place, rows, name, at, deferred, want),
                ScopeKind::Namespace => self.in_namespace(place, rows, name, at, want),
                _ if self.traits.implicit_this => self.in_type(place, from, name, at, want),
                _ if self.traits.class_body_is_code && !deferred => {
                    self.reaching(place, rows, at, want, |row| row.from != row.until)
                }
                _ => None,
            };
            // In `use log::log`, the first name is not the one that the import binds.
            let found = found.filter(|meaning| {
                *meaning != Meaning::NEVER || place.kind() != ScopeKind::Module || self.traits.dynamic
            });
            let found = found.or_else(|| {
                let receiver = if want == Want::Type { None } else { self.implicit_receiver(place) };
                self.implied_member(from.file, receiver?, name, want)
            });
            let found = found.or_else(|| self.through_wildcards(place, name, at, want, BindingFlags::empty()));
            if found.is_some() || (place.kind() == ScopeKind::Module && self.traits.closed_modules) {
                return found;
            }
            deferred |= place.kind() == ScopeKind::Function;
        }
        None
    }

    fn in_code(
        &mut self,
        place: Place<'a>,
        rows: Rows<'a, Binding>,
        name: Name<'a>,
        at: u32,
        deferred: bool,
        want: Want,
    ) -> Option<Meaning<'a>> {
        if rows.is_empty() {
            return None;
        }
        let is_function = place.kind() == ScopeKind::Function;
        let next = rows.partition_point(|row| row.from <= at);
        let in_a_block = || {
            rows.slice(..next).iter().rev().take(BINDINGS_IN_REACH).any(|row| at < row.until && row.until != u32::MAX)
        };
        let now = if deferred && !is_function && !in_a_block() { END } else { at };
        let found = self.bound_at(place, name, now, want);
        // Where assignments make variables, one that comes later still does, and a loop may carry it back.
        let may_come_later = is_function || deferred || want == Want::Type;
        if may_come_later && found.is_none_or(|meaning| meaning.ty == Ty::Never) {
            let assigned = rows
                .slice(next..)
                .iter()
                .take(BINDINGS_IN_REACH)
                .filter(|row| row.flags.contains(BindingFlags::ESCAPES));
            let mut later: Bounds<'a> = assigned.map(|row| Bound::new(place.file, row)).collect();
            later.retain(|bound| self.serves(*bound, want));
            return self.meaning_of(&mut later, want, None).or(found);
        }
        found
    }

    fn in_namespace(
        &mut self,
        place: Place<'a>,
        rows: Rows<'a, Binding>,
        name: Name<'a>,
        at: u32,
        want: Want,
    ) -> Option<Meaning<'a>> {
        if let Some(imported) = self.reaching(place, rows, at, want, |row| !keys::is_member(row)) {
            return Some(imported);
        }
        let path = self.namespace_path(place);
        let nested = self.traits.nested_namespaces;
        let outer = std::iter::successors(Some(path), |path| Some(path.rsplit_once('.').filter(|_| nested)?.0));
        outer.into_iter().find_map(|path| self.namespace_member(place.file, path, name, want))
    }

    /// A bare name as a member of the type around it.
    fn in_type(
        &mut self,
        place: Place<'a>,
        from: Place<'a>,
        name: Name<'a>,
        at: u32,
        want: Want,
    ) -> Option<Meaning<'a>> {
        let rows = self.bindings(place, name);
        if let Some(imported) = self.reaching(place, rows, at, want, |row| !keys::is_member(row)) {
            return Some(imported);
        }
        let this = self.this_of(place)?;
        let member = match this {
            Ty::Namespace(path) => self.namespace_member(from.file, path, name, want),
            _ => self.implied_member(from.file, this, name, want),
        };
        // The body of `void a::B::f()` also sees what surrounds `B`.
        match this {
            Ty::Instance(owner, _) if member.is_none() && place.kind() == ScopeKind::Extension => {
                let around = owner.chain().skip(1).filter(|outer| outer.kind() != ScopeKind::Module);
                around.into_iter().find_map(|outer| match outer.kind() {
                    ScopeKind::Namespace => self.in_namespace_of(from.file, outer, name, want),
                    _ => self.declared_member(Ty::Instance(outer, &[]), name, want),
                })
            }
            _ => member,
        }
    }

    fn in_namespace_of(&mut self, from: File<'a>, place: Place<'a>, name: Name<'a>, want: Want) -> Option<Meaning<'a>> {
        let path = self.namespace_path(place);
        self.namespace_member(from, path, name, want)
    }

    /// The flags that a module's binding needs for other modules to see it.
    pub(super) fn required_of_members(&self) -> BindingFlags {
        if self.traits.explicit_exports { BindingFlags::EXPORTED } else { BindingFlags::empty() }
    }

    /// A member of a module, as other modules see it.
    pub(crate) fn module_member(&mut self, module: Place<'a>, name: Name<'a>, want: Want) -> Option<Meaning<'a>> {
        let required = self.required_of_members();
        self.ask_member(Question::ModuleMember(module, name, want), |engine| {
            engine
                .offered(module, name, want, required)
                .or_else(|| engine.rules.implicit_member(engine, Ty::Module(module), name, want))
                .map(|meaning| meaning.by(Evidence::Import))
        })
    }

    /// A member that a module marks as exported.
    pub(crate) fn exported_member(&mut self, module: Place<'a>, name: Name<'a>, want: Want) -> Option<Meaning<'a>> {
        let question = Question::ExportedMember(module, name, want);
        self.ask_member(question, |engine| engine.offered(module, name, want, BindingFlags::EXPORTED))
    }

    fn offered(
        &mut self,
        module: Place<'a>,
        name: Name<'a>,
        want: Want,
        required: BindingFlags,
    ) -> Option<Meaning<'a>> {
        let rows = self.bindings(module, name);
        if rows.iter().any(|row| row.flags.contains(BindingFlags::TYPE_PARAMETER)) {
            return Some(Meaning::new(self.type_of(Ty::Param(module, name)), Target::Local));
        }
        let is_offered = |row: Binding| row.flags.contains(required) && !row.flags.contains(BindingFlags::NARROWED);
        // `from . import cart` in a package binds the name to the very member that is being sought.
        let own = self.reaching(module, rows, END, want, is_offered).filter(|meaning| *meaning != Meaning::NEVER);
        own.or_else(|| self.through_wildcards(module, name, END, want, required))
    }

    pub(crate) fn namespace_path(&self, place: Place<'a>) -> &'a str {
        self.text(self.rules.namespace(place.file.path(), place.file.str(place.file.scope(place.scope).path)))
    }

    /// A member of a namespace, as code in `from` sees it.
    pub(crate) fn namespace_member(
        &mut self,
        from: File<'a>,
        path: &'a str,
        name: Name<'a>,
        want: Want,
    ) -> Option<Meaning<'a>> {
        self.ask_member(Question::NamespaceMember(from, path, name, want), |engine| {
            let rows = engine.bindings_anywhere(from, name);
            let mut found: Vec<_> = engine.namespace_members(from, rows, path).collect();
            if !found.iter().any(|&own| engine.serves(own, want) && engine.rules.settles(own)) {
                found = engine.namespace_bindings(path, name);
            }
            if found.iter().all(|bound| bound.file.is_installed()) && engine.installed().is_some() {
                found = engine.installed_bindings(from, path, name);
            }
            found.retain(|&bound| engine.serves(bound, want));
            if !found.is_empty() {
                engine.rules.visible(engine, from, &mut found);
            }
            let evidence =
                if found.iter().all(|bound| bound.file == from) { Evidence::Scope } else { Evidence::Import };
            if let Some(meaning) = engine.meaning_of(&mut found.into(), want, None) {
                return Some(meaning.by(evidence));
            }
            let inner = if path.is_empty() { name.text.into() } else { format!("{path}.{}", name.text).into() };
            let inner = engine.text(inner);
            if want != Want::Call && engine.has_namespace(inner) {
                return Some(Meaning::outside(Ty::Namespace(inner)));
            }
            engine.rules.implicit_member(engine, Ty::Namespace(path), name, want)
        })
    }

    pub(crate) fn has_namespace(&mut self, path: &str) -> bool {
        self.is_published(keys::namespace(self.family, path))
            || self.installed().is_some_and(|it| it.has_namespace(self.home.family_id(), self.home.path(), path))
    }
}
