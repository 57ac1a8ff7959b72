//! `base.name`

use rutter_model::{Binding, BindingFlags, DefFlags, Name, ScopeKind};
use smallvec::SmallVec;

use super::Engine;
use super::bindings::{Bound, Bounds, prefer};
use super::libraries::is_foreign;
use crate::keys;
use crate::rules::Overloading;
use crate::ty::{Env, File, Meaning, Place, Qualified, SELF, Target, Ty, Want};

/// Wrappers nest a few deep, as in `Arc<Box<T>>`; a type that derefs to itself never ends.
const MAX_DEREFS: usize = 6;

impl<'a> Engine<'a> {
    /// A member of anything, as code in `from` sees it.
    pub(crate) fn member(&mut self, from: File<'a>, base: Ty<'a>, name: Name<'a>, want: Want) -> Meaning<'a> {
        match base {
            Ty::Unknown | Ty::Never => Meaning::unnamed(base),
            Ty::External { standard, path, .. } => {
                let path = self.member_path(path, name);
                let is_described = standard || self.traits.imitated.contains(&name.text);
                let described = if is_described { self.in_prelude(name, want) } else { None };
                if described.is_some() {
                    self.note_described(self.path_root(path));
                }
                let extended =
                    described.or_else(|| self.declared_member(self.type_of(base.instantiated()), name, want));
                // It may be a value as well as a type, and then the project's extension functions may apply.
                let applies = extended.is_none() && self.traits.extension_overloads;
                let extended = if applies { self.open_method(from, Ty::Unknown, name, want) } else { extended };
                self.or_external(extended, name, standard, path)
            }
            Ty::Module(module) => self.module_member(module, name, want).unwrap_or(Meaning::UNKNOWN),
            Ty::Namespace(path) => self.namespace_member(from, path, name, want).unwrap_or_else(|| {
                let root = if path.is_empty() { name.text } else { path.split('.').next().unwrap_or(path) };
                let standard = self.traits.standard_roots.contains(&root);
                let described = if standard || path.is_empty() { self.in_prelude(name, want) } else { None };
                let described = described.or_else(|| self.rules.undeclared_member(self, from, base, name, want));
                let path = self.namespace_member_path(path, name);
                self.or_external(described, name, standard, path)
            }),
            Ty::Union(each) => {
                // The code is taken to be right, so an alternative that lacks the member was ruled out.
                let mut found: SmallVec<[Meaning<'a>; 4]> =
                    each.iter().map(|&ty| self.member(from, ty, name, want)).collect();
                prefer(&mut found, |meaning| matches!(meaning.target, Target::Symbols(..)));
                self.merge(&found).unwrap_or(Meaning::UNKNOWN)
            }
            _ => self.member_of_value(from, base, name, want),
        }
    }

    /// The member at `path`, as far as it was `found`. Where the prelude has it, that knows nothing of its module.
    fn or_external(&self, found: Option<Meaning<'a>>, name: Name<'a>, standard: bool, path: Qualified) -> Meaning<'a> {
        match found {
            Some(found) if found.is_library() || found.target == Target::Unknown => found.with_path(path),
            Some(own) => own,
            None => Meaning::outside(Ty::External { name, standard, path }),
        }
    }

    fn member_of_value(&mut self, from: File<'a>, mut base: Ty<'a>, name: Name<'a>, want: Want) -> Meaning<'a> {
        if let (Ty::Tuple(items), Ok(index)) = (base, name.text.parse::<usize>()) {
            return Meaning::outside(items.get(index).copied().unwrap_or(Ty::Unknown));
        }
        let written = base;
        if let Ty::Type(&instance) = base
            && let Some(found) = self.companion_member(instance, name, want)
        {
            let own = self.declared_member(base, name, want);
            return own.filter(|own| own.symbols().iter().any(|each| each.has(DefFlags::STATIC))).unwrap_or(found);
        }
        for _ in 0..MAX_DEREFS {
            if let Some(found) = self.declared_member(base, name, want).or_else(|| self.top_member(base, name, want)) {
                return self.described_member(found, base, name);
            }
            match self.call_method(base, self.traits.deref) {
                Some(Ty::Unknown) => return Meaning::UNKNOWN,
                Some(inner) => base = inner,
                None => break,
            }
        }
        let added = self.rules.undeclared_member(self, from, written, name, want);
        match added.or_else(|| self.open_method(from, written, name, want)) {
            Some(found) => self.described_member(found, written, name),
            None => self.missing_member(base, name),
        }
    }

    /// Whether a member that was not found must belong to a library.
    fn missing_member(&mut self, base: Ty<'a>, name: Name<'a>) -> Meaning<'a> {
        let instance = self.concrete(if let Ty::Type(&instance) = base { instance } else { base });
        let outside = match instance {
            // A library's wrapper may hand the call on to the type that it wraps.
            Ty::Foreign(_, args, _) => self.traits.deref.is_empty() || args.iter().all(|&ty| is_foreign(ty)),
            Ty::Instance(place, _) if place.file.is_prelude() => {
                !self.traits.dynamic || place.name().text != self.traits.top
            }
            // A derived `Deref` or a macro's `impl` may lead to a method of the project's.
            Ty::Instance(..) if self.traits.blanket_members && !matches!(base, Ty::Type(_)) => false,
            Ty::Instance(..) if !self.traits.dynamic => {
                let lineage = self.lineage(instance);
                lineage.iter().any(|ty| ty.is_library()) && !lineage.contains(&Ty::Unknown)
            }
            Ty::Tuple(_) => true,
            Ty::Function(_) => !self.traits.dynamic,
            _ => false,
        };
        if !outside && !self.guesses_paths {
            return Meaning::UNKNOWN;
        }
        let owner = self.library_type_path(instance);
        let path = self.member_path(owner, name);
        if outside { Meaning::outside(self.library_member(instance, path)) } else { Meaning::UNKNOWN }.with_path(path)
    }

    pub(super) fn top_member(&mut self, receiver: Ty<'a>, name: Name<'a>, want: Want) -> Option<Meaning<'a>> {
        self.prelude.filter(|prelude| !self.traits.top.is_empty() && !prelude.bindings_of(name).is_empty())?;
        let top = self.builtin(self.traits.top, &[]);
        self.member_along(&[top], receiver, name, want)
    }

    /// A member that the type of a value, or a type itself, declares or inherits.
    pub(crate) fn declared_member(&mut self, receiver: Ty<'a>, name: Name<'a>, want: Want) -> Option<Meaning<'a>> {
        if let Some(&(_, known)) = self.crowds.members.get(&(name, want)).filter(|(of, _)| *of == receiver) {
            return Some(known);
        }
        let found = self.seek_member(receiver, name, want)?;
        if self.cycle == u32::MAX {
            self.crowds.members.insert((name, want), (receiver, found));
        }
        Some(found)
    }

    fn seek_member(&mut self, receiver: Ty<'a>, name: Name<'a>, want: Want) -> Option<Meaning<'a>> {
        let instance = if let Ty::Type(&instance) = receiver { instance } else { receiver };
        let lineage = match self.concrete(instance) {
            Ty::All(each) => each.iter().flat_map(|&ty| self.lineage(ty)).collect(),
            Ty::Union(each) => {
                let found: Vec<_> = each.iter().filter_map(|&ty| self.member_along(&[ty], ty, name, want)).collect();
                return self.merge(&found);
            }
            Ty::Tuple(items) if !self.traits.tuple.is_empty() => {
                let item = self.union(items);
                let sequence = self.builtin(self.traits.tuple, &[item]);
                self.lineage(sequence)
            }
            // A member type is sought where it is declared before the supertypes are needed, which may name it.
            ty if want == Want::Type => match self.member_along(&[ty], receiver, name, want) {
                None => self.lineage(ty),
                found => return found,
            },
            ty => self.lineage(ty),
        };
        self.member_along(&lineage, receiver, name, want)
    }

    /// The first member called `name` in a list of types, with the overloads that it does not hide.
    pub(crate) fn member_along(
        &mut self,
        lineage: &[Ty<'a>],
        receiver: Ty<'a>,
        name: Name<'a>,
        want: Want,
    ) -> Option<Meaning<'a>> {
        let this = if let Ty::Type(&instance) = receiver { instance } else { receiver };
        let mut found = Bounds::new();
        let mut rest = lineage.iter();
        for &ty in rest.by_ref() {
            let mut own = self.own_bindings(ty, this, name, want);
            if self.traits.separate_statics && name.text != Binding::CONSTRUCTOR {
                let on_type = matches!(receiver, Ty::Type(_));
                own.retain(|bound| !bound.is_function() || bound.has(DefFlags::STATIC) == on_type);
            }
            let gathers = self.traits.overloading == Overloading::Inherited && want == Want::Call;
            found.extend(own);
            // `title` and `title(for:)` are different names, so neither hides the other.
            let is_other_name = |bound: &Bound<'a>| want != Want::Type && bound.is_function() != (want == Want::Call);
            if self.traits.labels && found.iter().all(is_other_name) {
                continue;
            }
            if found.first().is_some_and(|first| !(gathers && first.is_function())) {
                break;
            }
        }
        if found.len() > 1 {
            if self.traits.overloading == Overloading::Signatures {
                prefer(&mut found, |bound| bound.has(DefFlags::STATIC) == matches!(receiver, Ty::Type(_)));
            }
            if !found.iter().any(|bound| bound.is_function()) {
                prefer(&mut found, |bound| bound.row.flags.contains(BindingFlags::DECLARED));
            }
        }
        let meaning = self.meaning_of(&mut found, want, Some(receiver))?;
        if self.traits.dynamic && matches!(meaning.ty, Ty::Unknown | Ty::Never) {
            // A subclass that only assigns a field leaves its type to the class that declares it.
            let declares = |bound: &Bound<'a>| bound.row.flags.contains(BindingFlags::DECLARED);
            if let Some(bound) = rest.flat_map(|&ty| self.own_bindings(ty, this, name, want)).find(declares) {
                let ty = self.value(bound.file, bound.row.value);
                return Some(Meaning { ty: self.substitute(ty, bound.env), ..meaning });
            }
        }
        Some(meaning)
    }

    /// The bindings of a member in one type and its extensions, without its supertypes.
    pub(crate) fn own_bindings(&mut self, ty: Ty<'a>, this: Ty<'a>, name: Name<'a>, want: Want) -> Bounds<'a> {
        let mut found = Bounds::new();
        if let Ty::Instance(place, args) = ty {
            found = self.member_bindings(place, name, want);
            if !found.is_empty() {
                let env = self.env_of(place, args, this);
                found.iter_mut().for_each(|bound| bound.env = env);
                // Only a prototype or a part of a type leaves more to find, and a field may share a method's name.
                let is_whole = |bound: &Bound<'a>| {
                    !bound.has(DefFlags::DECLARATION) && (want != Want::Call || bound.is_function())
                };
                let is_open = place.has(DefFlags::PARTIAL) || self.traits.open_types && want != Want::Type;
                if !is_open && found.iter().all(is_whole) {
                    return found;
                }
            }
        }
        let mut from_traits = Bounds::new();
        for &extension in self.extensions(ty) {
            let added = self.member_bindings(extension, name, want);
            if let Some(env) = added.first().and_then(|_| self.extension_env(extension, ty, this)) {
                let implements = !self.traits.open_types
                    && extension.kind() == ScopeKind::Extension
                    && self.signature(extension).supers.len > 0;
                if implements && ty.builtin().is_some() && !self.meets_bounds(extension, env) {
                    continue;
                }
                let list = if implements { &mut from_traits } else { &mut found };
                list.extend(added.into_iter().map(|bound| Bound { env, ..bound }));
            }
        }
        if !found.iter().any(|bound| bound.is_function()) {
            found.extend(from_traits);
        }
        found
    }

    /// Whether the project's types in `env` have the project's traits that an extension asks of them.
    fn meets_bounds(&mut self, extension: Place<'a>, env: Env<'a>) -> bool {
        let is_own = |ty: Ty<'a>| matches!(ty, Ty::Instance(place, _) if !place.file.is_prelude());
        env.iter().filter(|(name, actual)| name.text != SELF && is_own(*actual)).all(|&(name, actual)| {
            let bound = self.bounds(extension, name);
            !is_own(bound) || self.is_a(actual, bound)
        })
    }

    fn member_bindings(&mut self, place: Place<'a>, name: Name<'a>, want: Want) -> Bounds<'a> {
        let rows = self.bindings(place, name).iter().filter(|row| keys::is_member(*row));
        rows.map(|row| Bound::new(place.file, row)).filter(|&bound| self.serves(bound, want)).collect()
    }

    /// The result of calling a method with no arguments, if the value has that method.
    pub(crate) fn call_method(&mut self, base: Ty<'a>, method: &'a str) -> Option<Ty<'a>> {
        if method.is_empty() || matches!(base, Ty::Type(_)) {
            return None;
        }
        if let Ty::Union(each) = base {
            let results: SmallVec<[Ty<'a>; 4]> = each.iter().filter_map(|&ty| self.call_method(ty, method)).collect();
            return (!results.is_empty()).then(|| self.union(&results));
        }
        match self.declared_member(base, Name::new(method), Want::Call)?.ty {
            Ty::Function(overloads) => Some(self.result_of(*overloads.first()?, &[], &[])),
            property => Some(property),
        }
    }
}
