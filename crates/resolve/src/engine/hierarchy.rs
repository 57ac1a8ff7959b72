//! A type's supertypes, and the scopes elsewhere that add to it.

use rutter_model::{DefFlags, Expr, Name, ScopeId, ScopeKind};
use smallvec::SmallVec;

use super::{Answer, Engine, Question};
use crate::ty::{Env, Place, SELF, Ty, Want};
use crate::{keys, surface};

/// Longer lineages occur only in generated or hostile code. What may come from further up is left as possible.
pub(super) const MAX_ANCESTORS: usize = 96;

/// The supertypes of a type in the order in which members are sought, in terms of its own type parameters.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lineage<'a> {
    pub(crate) ancestors: &'a [Ty<'a>],
}

impl<'a> Engine<'a> {
    /// What `this` is directly inside a type or an extension.
    pub(super) fn this_of(&mut self, place: Place<'a>) -> Option<Ty<'a>> {
        match place.kind() {
            ScopeKind::Type => Some(Ty::Param(place, Name::new(SELF))),
            ScopeKind::Extension => {
                let subject = self.signature(place).subject.get()?;
                let named = self.meaning(place.file, subject, Want::Type).ty;
                Some(if let Ty::Namespace(_) = named { named } else { self.instance(place.file, subject) })
            }
            _ => None,
        }
    }

    pub(crate) fn generic_names(&mut self, place: Place<'a>) -> impl Iterator<Item = Name<'a>> + use<'a> {
        let generics = place.file.list(self.signature(place).generics);
        generics.iter().filter_map(move |generic| match place.file.expr(generic) {
            Expr::Name { name, .. } => Some(place.file.name(name)),
            _ => None,
        })
    }

    /// A type as its own code sees it.
    pub(crate) fn generic_instance(&mut self, place: Place<'a>) -> Ty<'a> {
        let params: SmallVec<[Ty<'a>; 4]> = self.generic_names(place).map(|name| Ty::Param(place, name)).collect();
        Ty::Instance(place, self.slice(&params))
    }

    /// What the parameters of the type at `place` stand for in a value with these arguments.
    pub(super) fn env_of(&mut self, place: Place<'a>, args: &[Ty<'a>], this: Ty<'a>) -> Env<'a> {
        let args = args.iter().copied().chain(std::iter::repeat(Ty::Unknown));
        let mut env: SmallVec<[_; 4]> = self.generic_names(place).zip(args).collect();
        env.push((Name::new(SELF), this));
        self.slice(&env)
    }

    /// A value's own type, then its supertypes. An unknown or foreign one stands for all beyond it.
    pub(crate) fn lineage(&mut self, ty: Ty<'a>) -> SmallVec<[Ty<'a>; 8]> {
        let mut all = SmallVec::from_elem(ty, 1);
        if let Ty::Instance(place, args) = ty {
            let question = Question::Lineage(place);
            let is_too_far = self.heirs > MAX_ANCESTORS && !self.memo.is_asked(question);
            self.heirs += 1;
            let work = |engine: &mut Self| Answer::Lineage(engine.linearise(place));
            let answer = if is_too_far { Answer::Exhausted } else { self.ask(question, work) };
            self.heirs -= 1;
            let ancestors = match answer {
                Answer::Lineage(lineage) => lineage.ancestors,
                Answer::Cycle => &[],
                _ => &[Ty::Unknown],
            };
            let is_generic = ancestors.iter().any(|ancestor| !ancestor.arguments().is_empty());
            let env = if is_generic { self.env_of(place, args, ty) } else { &[] };
            all.extend(ancestors.iter().map(|&ancestor| self.substitute(ancestor, env)));
        }
        all
    }

    /// Depth first, with a shared ancestor after all its heirs: Python's order in all but contrived
    /// hierarchies, and one in which a superclass comes before the interfaces.
    fn linearise(&mut self, place: Place<'a>) -> Lineage<'a> {
        if self.traits.shallowest_member {
            return self.by_depth(place);
        }
        let mut order: Vec<Ty<'a>> = Vec::new();
        for direct in self.supertypes(place) {
            let mut ancestors = self.lineage(direct);
            ancestors.retain(|ancestor| !same_type(*ancestor, Ty::Instance(place, &[])));
            // One lineage has no repeats.
            let may_repeat = !order.is_empty();
            for ancestor in ancestors {
                let earlier = may_repeat.then(|| order.iter().position(|&known| same_type(known, ancestor))).flatten();
                let earlier = earlier.map(|at| order.remove(at));
                order.push(earlier.unwrap_or(ancestor));
            }
            if order.len() > MAX_ANCESTORS {
                order.truncate(MAX_ANCESTORS - 1);
                order.push(Ty::Unknown);
            }
        }
        Lineage { ancestors: self.slice(&order) }
    }

    fn by_depth(&mut self, place: Place<'a>) -> Lineage<'a> {
        let (mut order, mut next) = (vec![self.generic_instance(place)], 0);
        while let Some(&ty) = order.get(next).filter(|_| order.len() < MAX_ANCESTORS) {
            if let Ty::Instance(heir, args) = ty {
                let env = self.env_of(heir, args, ty);
                for parent in self.written_supertypes(heir) {
                    if !order.iter().any(|&known| same_type(known, parent)) {
                        order.push(self.substitute(parent, env));
                    }
                }
            }
            next += 1;
        }
        if next < order.len() {
            order.push(Ty::Unknown);
        }
        Lineage { ancestors: self.slice(&order[1..]) }
    }

    pub(super) fn supertypes(&mut self, place: Place<'a>) -> Vec<Ty<'a>> {
        let this = self.generic_instance(place);
        let mut found = self.written_supertypes(place);
        for &extension in self.extensions(this) {
            let supers = self.written_supertypes(extension);
            if let Some(env) = supers.first().and_then(|_| self.extension_env(extension, this, this)) {
                found.extend(supers.into_iter().map(|ty| self.substitute(ty, env)));
            }
        }
        found
    }

    pub(crate) fn written_supertypes(&mut self, place: Place<'a>) -> Vec<Ty<'a>> {
        let mut found = Vec::new();
        for written in place.file.list(self.signature(place).supers) {
            match self.instance(place.file, written) {
                Ty::Instance(parent, []) if place.kind() == ScopeKind::Extension => {
                    found.push(self.with_associated_types(parent, place));
                }
                Ty::All(each) => found.extend(each),
                ty @ (Ty::Instance(..) | Ty::Foreign(..)) => found.push(ty),
                _ => found.push(Ty::Unknown),
            }
        }
        found
    }

    /// A trait whose arguments an implementation gives by name: `type Item = T;`.
    fn with_associated_types(&mut self, parent: Place<'a>, extension: Place<'a>) -> Ty<'a> {
        let names = self.generic_names(parent);
        let given =
            |name| self.bound_at(extension, name, 0, Want::Type).map_or(Ty::Unknown, |alias| alias.ty.instantiated());
        let args: SmallVec<[Ty<'a>; 2]> = names.map(given).collect();
        Ty::Instance(parent, self.slice(&args))
    }

    /// The extensions and other parts of a value's own type.
    pub(crate) fn extensions(&mut self, ty: Ty<'a>) -> &'a [Place<'a>] {
        let (place, name) = match ty {
            Ty::Instance(place, _) if self.unextended.contains(&place) => return &[],
            Ty::Instance(place, _) => (Some(place), place.name()),
            Ty::Foreign(name, ..) => (None, name),
            _ => return &[],
        };
        let within = self.traits.extensions_within(place.map_or("", |place| place.file.path()));
        let files = self.providers(keys::extension(self.family, within, name.text));
        let prelude = place.map(|place| place.file).filter(|file| file.is_prelude());
        if files.is_empty() && prelude.is_none() && !place.is_some_and(|it| it.file.is_installed()) {
            self.unextended.extend(place);
            return &[];
        }
        let find = |engine: &mut Self| {
            let mut found = Vec::new();
            for &file in prelude.iter().chain(&engine.extending(place)).chain(files) {
                engine.depend(file, || Name::new(surface::EXTENSIONS).hash);
                for (index, scope) in file.scopes().iter().enumerate() {
                    let candidate = file.at(ScopeId(index as u32));
                    let is_named = || keys::extended_names(*file, scope).any(|extended| extended == name.text);
                    if Some(candidate) != place && is_named() && engine.adds_to(candidate, ty) {
                        found.push(candidate);
                    }
                }
            }
            Answer::Places(engine.slice(&found))
        };
        match self.ask(Question::Extensions(place, name), find) {
            Answer::Places(places) => places,
            _ => &[],
        }
    }

    fn adds_to(&mut self, candidate: Place<'a>, ty: Ty<'a>) -> bool {
        if candidate.kind() == ScopeKind::Extension {
            return self
                .this_of(candidate)
                .is_some_and(|subject| subject.alternatives().iter().any(|&twin| same_type(twin, ty)));
        }
        matches!(ty, Ty::Instance(place, _) if are_parts_of_one_type(place, candidate))
    }

    /// What an extension's type parameters stand for on a value of `ty`, if it applies to that value.
    pub(crate) fn extension_env(&mut self, extension: Place<'a>, ty: Ty<'a>, this: Ty<'a>) -> Option<Env<'a>> {
        if extension.kind() == ScopeKind::Type {
            return Some(self.env_of(extension, ty.arguments(), this));
        }
        let twins = self.this_of(extension)?;
        let subject = twins.alternatives().iter().copied().find(|&twin| same_type(twin, ty)).unwrap_or(twins);
        let is_nominal = |ty: Ty<'a>| matches!(ty, Ty::Instance(..));
        let clashes = |(&a, &b): (&Ty<'a>, &Ty<'a>)| is_nominal(a) && is_nominal(b) && !same_type(a, b);
        if subject.arguments().iter().zip(ty.arguments()).any(clashes) {
            return None;
        }
        let mut env: SmallVec<[_; 4]> = self.generic_names(extension).map(|name| (name, Ty::Unknown)).collect();
        // Not through `unify`, which needs the lineage that this may be helping to build.
        for (&written, &actual) in subject.arguments().iter().zip(ty.arguments()).chain([(&subject, &ty)]) {
            if let Ty::Param(_, name) = written {
                env.retain(|entry| entry.0 != name);
                env.push((name, actual));
            }
        }
        env.push((Name::new(SELF), this));
        Some(self.slice(&env))
    }

    /// What a type parameter is known to be.
    pub(crate) fn bounds(&mut self, place: Place<'a>, name: Name<'a>) -> Ty<'a> {
        if name.text == SELF && place.kind() == ScopeKind::Type {
            return self.generic_instance(place);
        }
        let mut bounds = SmallVec::<[Ty<'a>; 2]>::new();
        for scope in place.chain() {
            for row in self.bindings(scope, name).iter().filter(|row| scope.file.plain(row.value).get().is_some()) {
                match self.instance(place.file, row.value) {
                    Ty::All(each) => bounds.extend_from_slice(each),
                    bound => bounds.push(bound),
                }
            }
        }
        // A bound that is itself a parameter could lead round in a circle.
        bounds.retain(|bound| !bound.alternatives().iter().any(|ty| matches!(ty, Ty::Param(..) | Ty::All(_))));
        match bounds[..] {
            [] => Ty::Unknown,
            [only] => only,
            _ => Ty::All(self.slice(&bounds)),
        }
    }

    /// The value that `ty` is, with a type parameter replaced by its bounds.
    pub(crate) fn concrete(&mut self, ty: Ty<'a>) -> Ty<'a> {
        if let Ty::Param(place, name) = ty { self.bounds(place, name) } else { ty }
    }
}

/// Whether two values are of one type, whatever its arguments.
pub(crate) fn same_type<'a>(a: Ty<'a>, b: Ty<'a>) -> bool {
    match (a, b) {
        (Ty::Instance(a, _), Ty::Instance(b, _)) => a == b || are_parts_of_one_type(a, b),
        (Ty::Foreign(a, ..), Ty::Foreign(b, ..)) => a == b,
        _ => a == b,
    }
}

fn are_parts_of_one_type<'a>(a: Place<'a>, b: Place<'a>) -> bool {
    let arity = |place: Place<'a>| place.file.scope(place.scope).generics.len;
    a.has(DefFlags::PARTIAL) && a.name() == b.name() && arity(a) == arity(b) && full_name(a) == full_name(b)
}

/// The names of a type and of all that encloses it. The file counts where no namespace is shared.
fn full_name(place: Place<'_>) -> Vec<&str> {
    let mut parts = Vec::new();
    for outer in place.chain() {
        if outer.kind() == ScopeKind::Namespace {
            parts
                .extend(outer.file.str(outer.file.scope(outer.scope).path).rsplit('.').filter(|part| !part.is_empty()));
            return parts;
        }
        let qualifier = outer.symbol().and_then(|symbol| symbol.row()).map_or("", |def| outer.file.str(def.qualifier));
        parts.extend([outer.name().text].into_iter().chain(qualifier.rsplit('.')).filter(|part| !part.is_empty()));
    }
    parts.push(place.file.path());
    parts
}
