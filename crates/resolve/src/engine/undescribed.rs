//! Libraries that the prelude does not describe, in languages where every declaration has a type and any type can be extended.
//!
//! A library names none of the project's types, so what it gives is *opaque*, of some library's type, unless it was given
//! something of the project's. A member of such a value is a library's, unless one of the project's extensions has its name.

use rutter_model::{DefFlags, Expr, ExprId, Facts, Key, Kind, Name, Relation, RelationKind, ScopeKind};
use smallvec::SmallVec;

use super::Engine;
use super::bindings::{Bound, Bounds};
use super::calls::Argument;
use super::hierarchy::same_type;
use super::labels::arguments_of;
use crate::keys;
use crate::ty::{File, Meaning, Overload, Place, Qualified, Target, Ty, Want};

/// A name that more files than this define is not worth ruling out.
const MOST_NAMESAKES: usize = 64;

/// A value of some library's type.
pub(crate) fn opaque<'a>() -> Ty<'a> {
    Ty::nameless(Qualified::NONE)
}

fn member_key(family: &str, name: &str) -> Key {
    keys::key("any member", &[family, name])
}

fn added_key(family: &str, name: &str) -> Key {
    keys::key("added member", &[family, name])
}

fn loose_key(family: &str, name: &str) -> Key {
    keys::key("loose member", &[family, name])
}

/// The keys by which a member is found where its receiver does not lead to it.
pub(crate) fn publish_members(facts: Facts<'_>, keys: &mut Vec<Key>) {
    for row in facts.bindings().iter().filter(|row| row.def.get().is_some()) {
        let (name, kind) = (facts.str(row.name), facts.scope(row.scope).kind());
        keys.extend((kind != ScopeKind::Function).then(|| member_key(facts.family(), name)));
        keys.extend((kind == ScopeKind::Extension).then(|| added_key(facts.family(), name)));
        // Where the parser lost its way, a member may seem to stand outside its type.
        let may_be_loose = !facts.gaps().is_empty() && !matches!(kind, ScopeKind::Type | ScopeKind::Extension);
        keys.extend(may_be_loose.then(|| loose_key(facts.family(), name)));
    }
}

fn kind_of(ty: Ty<'_>) -> Option<Kind> {
    let Ty::Instance(place, _) = ty else { return None };
    Some(place.symbol()?.row()?.kind())
}

impl<'a> Engine<'a> {
    /// A library's type or function, by a name that is written as a type's is.
    pub(crate) fn library_type(&self, name: Name<'a>, path: Qualified) -> Meaning<'a> {
        Meaning::outside(self.type_of(Ty::Foreign(name, &[], path))).with_path(path)
    }

    /// Whether a library's `callee` is given nothing of the project's, leaving aside the arguments in `pending`.
    pub(super) fn is_given_nothing(&mut self, callee: Ty<'a>, args: &[Argument<'a>], pending: &[ExprId]) -> bool {
        callee != Ty::Never
            && self.is_closed(self.home, callee)
            && args.iter().filter(|argument| !pending.contains(&argument.value)).all(|argument| {
                let given = self.value(argument.file, argument.value);
                self.is_closed(self.home, given)
            })
    }

    /// Every type that a value is, its supertypes included.
    pub(crate) fn all_types(&mut self, value: Ty<'a>) -> SmallVec<[Ty<'a>; 8]> {
        match self.concrete(value) {
            Ty::All(each) | Ty::Union(each) => each.iter().flat_map(|&ty| self.all_types(ty)).collect(),
            ty => self.lineage(ty),
        }
    }

    /// A member that neither the project nor the prelude gives to the types that `of` is known to have.
    pub(crate) fn undescribed_member(&mut self, from: File<'a>, of: Ty<'a>, name: Name<'a>, want: Want) -> Meaning<'a> {
        let instance = if let Ty::Type(&instance) = of { instance } else { of };
        let (is_static, types) = (instance != of, self.all_types(instance));
        if let Some(added) = self.added_member(from, of, &types, name, want) {
            return added;
        }
        if let [Ty::Function(_) | Ty::Tuple(_)] = types[..] {
            return Meaning::outside(Ty::Unknown);
        }
        if types.contains(&Ty::Unknown) || !types.iter().any(|ty| ty.is_library()) {
            return Meaning::UNKNOWN;
        }
        let owner =
            if types[0].is_library() { self.library_type_path(types[0]) } else { self.sole_library_path(&types) };
        let path = self.member_path(owner, name);
        if want == Want::Type {
            return self.library_type(name, path);
        }
        // What the project's type has from a protocol, or as a static member, may be in terms of that type.
        let is_plain = !is_static && kind_of(types[0]) == Some(Kind::Class) && !types[0].is_library();
        let is_closed = is_plain && types.iter().all(|&ty| !ty.is_library() || self.is_closed(self.home, ty));
        let ty = match is_closed || self.is_closed(self.home, instance) {
            // `Color.red` and `Session.shared` have the project's extensions of their type, if they have any.
            true if is_static && instance != opaque() => Ty::All(self.slice(&[types[0], opaque()])),
            true => opaque(),
            false => Ty::Unknown,
        };
        Meaning::outside(ty).with_path(path)
    }

    /// What one of the project's extensions gives to a value of these `types`, or may give.
    fn added_member(
        &mut self,
        from: File<'a>,
        of: Ty<'a>,
        types: &[Ty<'a>],
        name: Name<'a>,
        want: Want,
    ) -> Option<Meaning<'a>> {
        let (mut sure, mut is_in_doubt) = (Bounds::new(), self.is_published(loose_key(self.family, name.text)));
        for &file in self.providers(added_key(self.family, name.text)) {
            for bound in self.bindings_anywhere(file, name).iter().map(|row| Bound::new(file, row)) {
                let extension = file.at(bound.row.scope);
                if extension.kind() != ScopeKind::Extension
                    || !self.serves(bound, want)
                    || bound.is_private() && file != from
                {
                    continue;
                }
                for &subject in self.this_of(extension).unwrap_or(Ty::Unknown).alternatives() {
                    // One that names its type by an alias is not among that type's extensions.
                    match types.iter().find(|&&ty| ty != Ty::Unknown && same_type(ty, subject)) {
                        Some(&ty) => {
                            sure.extend(self.extension_env(extension, ty, ty).map(|env| Bound { env, ..bound }))
                        }
                        None => is_in_doubt |= self.may_also_be(types, subject),
                    }
                }
            }
        }
        sure.dedup_by_key(|bound| bound.symbol());
        self.meaning_of(&mut sure, want, Some(of)).or(is_in_doubt.then_some(Meaning::UNKNOWN))
    }

    /// Whether a value that is known to have `types` may be a `subject` too.
    fn may_also_be(&self, types: &[Ty<'a>], subject: Ty<'a>) -> bool {
        let is_sealed = |ty: Ty<'a>| ty.builtin().is_some_and(|name| self.traits.sealed.contains(&name));
        let is_foreign = |ty: Ty<'a>| matches!(ty, Ty::Foreign(..));
        match subject {
            _ if is_sealed(subject) => types.contains(&opaque()),
            // The prelude lists all of its own types that a sealed one is.
            _ if subject.is_library() => types
                .iter()
                .any(|&ty| ty.is_library() && (is_foreign(subject) || is_foreign(ty) || !is_sealed(types[0]))),
            // An extension may have made a library's type adopt it.
            Ty::Instance(..) => {
                self.traits.open_types
                    && kind_of(subject) == Some(Kind::Interface)
                    && types.first().is_some_and(|ty| ty.is_library())
                    && types.iter().any(|&ty| is_foreign(ty))
            }
            _ => true,
        }
    }

    /// What a call gives whose `callee` is undescribed.
    pub(crate) fn undescribed_result(&mut self, file: File<'a>, call: ExprId, callee: Ty<'a>) -> Option<Ty<'a>> {
        if !matches!(callee, Ty::Type(Ty::Foreign(_, [], _)) | Ty::Foreign(..) | Ty::All(_)) {
            return None;
        }
        let is_closed =
            !has_type_arguments(file, call) && self.is_given_nothing(callee, &arguments_of(file, call), &[]);
        match callee {
            // It may be generic in what it is made from.
            Ty::Type(&Ty::Foreign(name, _, path)) => {
                (!is_closed).then(|| Ty::Foreign(name, self.slice(&[Ty::Unknown]), path))
            }
            Ty::Foreign(..) => is_closed.then(opaque),
            _ => is_closed.then_some(callee),
        }
    }

    /// A parameter of a closure that goes to an undescribed function.
    pub(super) fn undescribed_parameter(&mut self, closure: Place<'a>) -> Ty<'a> {
        let (file, call) = (closure.file, self.signature(closure).subject);
        let parts = if self.traits.typed_libraries { self.parts(file, call) } else { None };
        let Some((callee, args)) = parts else { return Ty::Unknown };
        // An inherited method may hand over its receiver.
        let is_closed = self.receiver_in(file, call).is_some_and(|receiver| self.is_closed(self.home, receiver));
        let own = args.iter().map(|argument| argument.value).find(|&it| file.expr(it) == Expr::Function(closure.scope));
        let is_plain = is_closed && !self.may_be_inferred(file, call, callee.ty);
        if is_plain && self.is_given_nothing(callee.ty, &args, own.as_slice()) { opaque() } else { Ty::Unknown }
    }

    fn receiver_in(&mut self, file: File<'a>, call: ExprId) -> Option<Ty<'a>> {
        let Expr::Call { callee, .. } = file.expr(call) else { return None };
        let Expr::Member { base, .. } = file.expr(callee) else { return None };
        Some(self.value(file, base))
    }

    /// Whether a call may have type arguments that its own arguments do not show. Those of an undescribed type may come
    /// from where its value goes, as in `state = State(initialValue: .loading)`.
    pub(super) fn may_be_inferred(&mut self, file: File<'a>, call: ExprId, callee: Ty<'a>) -> bool {
        let is_undescribed = |ty: Ty<'a>| matches!(ty, Ty::Type(Ty::Foreign(..) | Ty::All(_)));
        has_type_arguments(file, call)
            || is_undescribed(callee)
            || self.receiver_in(file, call).is_some_and(is_undescribed)
    }

    /// A library's, for a method of an unknown receiver whose arguments suit none of the project's with that name.
    pub(crate) fn ruled_out(&mut self, file: File<'a>, call: ExprId, named: Meaning<'a>) -> Option<Meaning<'a>> {
        let (Target::Unknown, Ty::Unknown, Expr::Call { callee, .. }) = (named.target, named.ty, file.expr(call))
        else {
            return None;
        };
        let Expr::Member { name, .. } = file.expr(callee) else { return None };
        let (name, args) = (file.name(name), arguments_of(file, call));
        let files = self.providers(member_key(self.family, name.text));
        if !(1..=MOST_NAMESAKES).contains(&files.len()) {
            return None;
        }
        // A closure takes no labels.
        let suits_data = !(self.traits.labels && self.has_labels(file, call));
        for &other in files {
            for bound in self.bindings_anywhere(other, name).iter().map(|row| Bound::new(other, row)) {
                let (Some(def), Some(symbol)) = (bound.def(), bound.symbol()) else { continue };
                let suits = match (def.kind(), symbol.place()) {
                    _ if self.traits.labels && bound.is_private() && other != file => false,
                    (Kind::Function | Kind::Method | Kind::Variant, Some(place)) => {
                        self.takes(Overload { place, env: &[], bound: true }, &args)
                    }
                    (kind, _) => suits_data || !kind.is_data(),
                };
                if suits {
                    return None;
                }
            }
        }
        Some(Meaning::outside(Ty::Unknown))
    }

    /// The types whose members one in the type or extension `around` may override. A protocol's extension gives defaults for it.
    pub(super) fn overridable(&mut self, around: Place<'a>) -> Vec<Ty<'a>> {
        let this = self.this_at(around);
        let mut types = self.written_supertypes(around);
        if let own @ Ty::Instance(place, _) = self.concrete(this) {
            types.extend(self.supertypes(place));
            types.extend((place != around && kind_of(own) == Some(Kind::Interface)).then_some(own));
        }
        types
    }

    /// Relates each field of a file to the property that it stands in for.
    pub(crate) fn relate_fields(&mut self, file: File<'a>, relations: &mut Vec<Relation>) {
        for bound in file.bindings().iter().map(|row| Bound::new(file, row)) {
            let is_field = bound.def().is_some_and(|def| def.kind() == Kind::Field) && !bound.has(DefFlags::PRIVATE);
            let Some(field) = bound.symbol().filter(|_| is_field) else { continue };
            self.reset_steps();
            for parent in self.overridable(file.at(bound.row.scope)) {
                let inherited = self.declared_member(parent, field.name(), Want::Value).unwrap_or(Meaning::UNKNOWN);
                let is_data = |it: &&crate::ty::Symbol<'a>| it.row().is_some_and(|def| def.kind().is_data());
                for &other in inherited.symbols().iter().filter(is_data) {
                    relations.extend(self.relation(RelationKind::Overrides, field, other));
                }
            }
        }
    }
}

fn has_type_arguments(file: File<'_>, call: ExprId) -> bool {
    matches!(file.expr(call), Expr::Call { callee, .. } if matches!(file.expr(callee), Expr::Apply { .. }))
}
