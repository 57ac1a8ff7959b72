//! A second look at a file's references, with the project's libraries as they are installed.
//!
//! The first look knows a library only by its name, as frameworks do. The second follows imports into it, and only for
//! the references that may mean something of the project's. So a library is read only as far as it bears on an edge.

use rustc_hash::FxHashMap;
use rutter_model::{DefFlags, DefRef, Expr, ExprId, Kind, Name, Outcome, PathId, Ref, Resolution, ScopeKind};

use super::{Bound, Engine, token};
use crate::ty::{File, Meaning, Place, Symbol, Ty, Want};
use crate::{Installed, keys};

/// With more members of one name than this, any of them may stand in for a library's.
const MOST_NAMESAKES: usize = 256;

impl<'a> Engine<'a> {
    /// None during the first look.
    pub(crate) fn installed(&self) -> Option<&'a dyn Installed> {
        self.sources.installed()
    }

    /// The library's module that an import at `from` spells, if it is installed.
    pub(crate) fn installed_module(&mut self, from: Place<'a>, specifier: &'a str) -> Option<Meaning<'a>> {
        let installed = self.installed().filter(|_| !from.file.is_prelude())?;
        let path = installed.module(self.home.family_id(), from.file.path(), specifier)?;
        self.rules.installed(self, self.text(path.into()), specifier)
    }

    /// The installed files that may give a namespace the member `name`, as `from` sees them.
    pub(crate) fn declaring(&self, from: File<'a>, namespace: &str, name: &str) -> Vec<File<'a>> {
        let Some(installed) = self.installed() else { return Vec::new() };
        let from = if from.is_prelude() { self.home } else { from };
        let files = installed.declaring(self.home.family_id(), from.path(), namespace, name);
        files.into_iter().map(|id| self.open(id)).collect()
    }

    pub(super) fn installed_bindings(&self, from: File<'a>, namespace: &'a str, name: Name<'a>) -> Vec<Bound<'a>> {
        let files = self.declaring(from, namespace, name.text).into_iter();
        files.flat_map(|file| self.namespace_members(file, file.bindings_of(name), namespace)).collect()
    }

    /// The installed files that may add to the type at `place`.
    pub(super) fn extending(&self, place: Option<Place<'a>>) -> Vec<File<'a>> {
        let Some((installed, place)) = self.installed().zip(place.filter(|it| it.file.is_installed())) else {
            return Vec::new();
        };
        installed.extending(place.file.path(), place.name().text).into_iter().map(|id| self.open(id)).collect()
    }

    /// Revises what the first look gave. It `described` these root modules from the prelude alone.
    pub(crate) fn revise(mut self, resolution: &mut Resolution, described: &[String]) {
        let home = self.home;
        let is_installed =
            |root: &String| self.installed().is_some_and(|it| it.module(home.family_id(), home.path(), root).is_some());
        let doubts_edges = described.iter().any(is_installed);
        let (mut is_defined, mut may_stand_in) = (FxHashMap::default(), FxHashMap::default());
        let mut outcomes = resolution.outcomes.clone();
        for (reference, outcome) in home.refs().iter().zip(&mut outcomes) {
            let is_member = self.receiver_expr(reference).is_some();
            let is_open = match outcome {
                Outcome::Unknown | Outcome::OneOf(_) => true,
                Outcome::External(_) => is_member,
                Outcome::Resolved(..) => is_member && doubts_edges,
                Outcome::Local => false,
            };
            if !is_open || reference.is_implicit() || reference.framework.get().is_some() {
                continue;
            }
            if !*is_defined.entry(reference.name).or_insert_with(|| self.is_defined(home.name(reference.name))) {
                continue;
            }
            if matches!(outcome, Outcome::External(_))
                && !doubts_edges
                && !*may_stand_in.entry(reference.name).or_insert_with(|| self.may_stand_in(home.name(reference.name)))
            {
                continue;
            }
            match (self.outcome(reference, reference.role()), &*outcome) {
                (Outcome::Unknown | Outcome::Local, _) | (Outcome::External(_), Outcome::External(_)) => {}
                (Outcome::OneOf(_), Outcome::Resolved(..)) => {}
                (Outcome::External(_), earlier) if !self.is_surely_external(reference, earlier) => {}
                (Outcome::External(path), _) => {
                    let id = path.get().map(|path| PathId(path.0 + resolution.paths.len() as u32));
                    *outcome = Outcome::External(id.unwrap_or(PathId::NONE));
                }
                (revised, _) => *outcome = revised,
            }
        }
        self.doubt_test_code(&mut outcomes);
        resolution.outcomes = outcomes;
        resolution.paths.append(&mut self.paths.published);
        resolution.lookups.extend(&self.lookups);
        resolution.lookups.sort_unstable();
        resolution.lookups.dedup();
    }

    /// Whether any file of the project has a definition called `name`.
    fn is_defined(&mut self, name: Name<'a>) -> bool {
        self.lookups.insert(keys::asked_defined(name.hash));
        self.project.defines(name.text)
    }

    /// Whether a member of the project's called `name` could run in the place of a library's: its type has a supertype, or
    /// needs none to meet an interface.
    fn may_stand_in(&mut self, name: Name<'a>) -> bool {
        let needs_none = !self.traits.dynamic && !self.traits.contracts.is_empty();
        self.project.definitions(name.text).into_iter().any(|namesake| {
            let file = self.open(namesake.file);
            let row = self.bindings_anywhere(file, name).iter().find(|row| row.def == namesake.def);
            let owner = row.map(|row| file.at(row.scope)).filter(|_| file.family() == self.family);
            let owner = owner.filter(|place| matches!(place.kind(), ScopeKind::Type | ScopeKind::Extension));
            owner.is_some_and(|owner| needs_none || self.signature(owner).supers.len > 0)
        })
    }

    /// What stands before the name of a reference that is to a member.
    pub(super) fn receiver_expr(&self, reference: Ref) -> Option<ExprId> {
        match self.home.expr(token(self.home, reference.expr)) {
            Expr::Member { base, .. } | Expr::Path { base, .. } => Some(base),
            _ => None,
        }
    }

    /// A library's types are full of computations that are not followed, and of names that only its compiler knows.
    /// What these give looks like a type from outside, and may be the project's.
    fn is_surely_external(&mut self, reference: Ref, earlier: &Outcome) -> bool {
        let symbols = self.meant(reference, reference.role()).symbols();
        if symbols.iter().any(|symbol| symbol.file.is_installed()) {
            return true;
        }
        let Some(base) = self.receiver_expr(reference).filter(|_| *earlier == Outcome::Unknown) else { return false };
        let receiver = self.qualifier(self.home, base).ty;
        receiver.alternatives().iter().all(|&ty| match ty {
            Ty::Foreign(_, [], path) => !self.traits.standard_roots.contains(&self.path_root(path)),
            Ty::Foreign(..) => !self.traits.dynamic,
            _ => ty.builtin().is_some() || !symbols.is_empty(),
        })
    }

    /// The outcome of a reference that means a `declared` symbol of a library.
    pub(super) fn installed_outcome(&mut self, reference: Ref, declared: Symbol<'a>) -> Outcome {
        match self.stand_ins(reference, declared) {
            None => Outcome::Unknown,
            Some(targets) if targets.is_empty() => {
                let module = self.installed().map(|it| it.module_name(declared.file.0.id)).unwrap_or_default();
                let name = declared.def.get().map(|def| declared.file.qualified_name(def)).unwrap_or_default();
                let path = self.root_path(self.text([module, name].join(".").trim_matches('.').to_owned().into()));
                Outcome::External(self.paths.publish(path))
            }
            Some(targets) => Outcome::OneOf(targets.into()),
        }
    }

    /// The project's members that may run in the place of a library's. None if any namesake may.
    fn stand_ins(&mut self, reference: Ref, declared: Symbol<'a>) -> Option<Vec<DefRef>> {
        let (home, name) = (self.home, declared.name());
        let receivers = match self.receiver_expr(reference) {
            Some(base) if matches!(home.expr(base), Expr::Super(_)) => Ty::Never,
            Some(base) => self.qualifier(home, base).ty,
            None => match home.expr(token(home, reference.expr)) {
                Expr::Name { scope, .. } if self.traits.implicit_this => self.this_at(home.at(scope)),
                _ => Ty::Never,
            },
        };
        let mut types = Vec::new();
        for &receiver in receivers.alternatives() {
            match self.concrete(if let Ty::Type(&instance) = receiver { instance } else { receiver }) {
                Ty::All(each) | Ty::Union(each) => types.extend(each),
                ty => types.push(ty),
            }
        }
        types.retain(|ty| matches!(ty, Ty::Instance(..)));
        let mut found = Vec::new();
        if types.is_empty() || !self.is_defined(name) {
            return Some(found);
        }
        let mut namesakes = self.project.definitions(name.text);
        namesakes.retain(|it| self.open(it.file).family() == self.family);
        if namesakes.len() > MOST_NAMESAKES {
            return None;
        }
        for namesake in namesakes {
            self.reset_steps();
            let file = self.open(namesake.file);
            let Some(row) = self.bindings_anywhere(file, name).iter().find(|row| row.def == namesake.def) else {
                continue;
            };
            let Some(this) = self.this_of(file.at(row.scope)) else { continue };
            let owner = self.concrete(this);
            let heirs = if matches!(owner, Ty::Instance(..)) { self.subtypes(owner)? } else { &[] };
            let mut pairs =
                [owner].into_iter().chain(heirs.iter().copied()).flat_map(|own| types.iter().map(move |&ty| (own, ty)));
            // An implementation for any type has a parameter for its owner.
            let is_blanket = file.at(row.scope).kind() == ScopeKind::Extension && matches!(this, Ty::Param(..));
            if is_blanket || pairs.any(|(own, ty)| self.is_a(own, ty) || self.has_members_of(own, ty)) {
                found.push(namesake);
            }
        }
        Some(found)
    }

    /// Whether `ty` is an interface that a value meets by its members alone, and `own` has each that it must.
    fn has_members_of(&mut self, own: Ty<'a>, ty: Ty<'a>) -> bool {
        let is_interface =
            |place: Place<'a>| place.symbol().and_then(Symbol::row).is_some_and(|it| it.kind() == Kind::Interface);
        let mut members = Vec::new();
        for each in self.lineage(ty) {
            match each {
                Ty::Instance(place, _) if is_interface(place) => members.extend(self.members(place)),
                _ if each == ty => return false,
                _ => {}
            }
        }
        members.retain(|member| !member.has(DefFlags::OPTIONAL));
        let is_structural = self.traits.dynamic || !self.traits.contracts.is_empty();
        is_structural && members.iter().all(|member| self.declared_member(own, member.name(), Want::Value).is_some())
    }

    /// Notes that the first look took what it knows of the library at `root` from the prelude.
    pub(crate) fn note_described(&mut self, root: &'a str) {
        if !self.described.contains(&root) {
            self.described.push(root);
        }
    }
}

impl<'a> Meaning<'a> {
    pub(super) fn installed_symbols(self) -> impl Iterator<Item = Symbol<'a>> {
        self.symbols().iter().copied().filter(|symbol| symbol.file.is_installed())
    }
}
