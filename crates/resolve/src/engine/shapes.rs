//! Where an object of one type is taken for another's, in a language that asks only for the members.
//!
//! The two then have their members in common, though no declaration says so. The home must be read in detail.

use rustc_hash::{FxHashMap, FxHashSet};
use rutter_model::{CompoundKind, DefFlags, Expr, ExprId, FileId, Name, RefId, ScopeId, ScopeKind};

use super::Engine;
use super::calls::Argument;
use super::hierarchy::same_type;
use crate::keys;
use crate::ty::{Overload, Place, Ty, Want};

/// How far into members, type arguments and signatures two types are compared.
const DEEPEST: u32 = 5;

/// A class, an interface, a type literal or an object literal that has the member.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Holder {
    pub file: FileId,
    pub scope: ScopeId,
}

/// Holders whose member is one and the same.
pub struct Tie {
    pub cause: Cause,
    pub holders: Vec<Holder>,
}

#[derive(Clone, Copy)]
pub enum Cause {
    /// This reference names the member.
    Reference(RefId),
    /// This attribute of an element fills it.
    Attribute(ExprId),
    /// This member may be named by a key in a type, which is no reference.
    Key(ExprId),
    /// A value that is not known goes where the holder is wanted.
    Unknown,
    /// This value goes where another type is wanted.
    Value(ExprId),
    /// The same, where the other side is a library's type that may have the member. A generic one may stand for any.
    Library { value: ExprId, is_generic: bool },
}

struct Shapes<'a> {
    engine: Engine<'a>,
    name: Name<'a>,
    ties: Vec<Tie>,
    /// The value that is being followed.
    value: ExprId,
    compared: FxHashSet<(Place<'a>, Place<'a>, ExprId)>,
    /// Each name of a type, and whether an object may lack it.
    members: FxHashMap<Place<'a>, Vec<(Name<'a>, bool)>>,
    listed: FxHashSet<FileId>,
}

impl<'a> Engine<'a> {
    pub(crate) fn ties(mut self, name: &'a str, returns: &[(ScopeId, ExprId)]) -> Vec<Tie> {
        self.sees_through_casts = true;
        let (ties, compared, members, listed) = Default::default();
        let (name, value) = (Name::new(name), ExprId::NONE);
        let mut shapes = Shapes { engine: self, name, ties, value, compared, members, listed };
        shapes.follow_references();
        shapes.follow_values(returns);
        shapes.ties
    }
}

impl<'a> Shapes<'a> {
    fn follow_references(&mut self) {
        let (home, name) = (self.engine.home, self.name.text);
        for (reference, index) in home.refs().iter().zip(0..).filter(|(it, _)| home.str(it.name) == name) {
            let mut named = reference.expr;
            while let Expr::Call { callee: inner, .. } | Expr::New { ty: inner, .. } | Expr::Apply { base: inner, .. } =
                home.expr(named)
            {
                named = inner;
            }
            if let Expr::Member { base, .. } = home.expr(named) {
                self.engine.reset_steps();
                let object = self.engine.value(home, base);
                self.tie(Cause::Reference(RefId(index)), &[object]);
            }
        }
    }

    fn follow_values(&mut self, returns: &[(ScopeId, ExprId)]) {
        let home = self.engine.home;
        for id in home.expr_ids() {
            self.engine.reset_steps();
            let cast = home.parts(id, CompoundKind::Cast).and_then(|parts| parts.first());
            match (home.expr(id), cast) {
                (Expr::Of(_), Some(value)) => {
                    let wanted = self.engine.value(home, id);
                    self.give(value, wanted);
                }
                _ if home.value(id).is_some() => {}
                (Expr::Call { .. } | Expr::New { .. }, _) => self.follow_call(id),
                (Expr::Member { base, name }, _) if home.name(name) == self.name => {
                    let object = self.engine.value(home, base);
                    self.tie(Cause::Key(id), &[object]);
                }
                (Expr::All(_), _) => {
                    let whole = self.engine.instance(home, id);
                    self.tie(Cause::Value(id), &[whole]);
                }
                (Expr::Record(scope), _) => self.tie(Cause::Value(id), &[Ty::Instance(home.at(scope), &[])]),
                _ => {}
            }
        }
        for assignment in home.assignments() {
            self.engine.reset_steps();
            let wanted = self.engine.value(home, assignment.target);
            self.give(assignment.value, wanted);
        }
        for &(function, value) in returns {
            self.engine.reset_steps();
            let result = home.scope(function).result;
            if let Expr::Of(_) = home.expr(result) {
                let (given, wanted) = (self.engine.value(home, value), self.engine.value(home, result));
                self.value = value;
                self.relate_results(given, wanted, 0);
            }
        }
    }

    fn follow_call(&mut self, call: ExprId) {
        let home = self.engine.home;
        let Some((callee, args)) = self.engine.parts(home, call) else { return };
        let overloads = callee.ty.alternatives().iter().flat_map(|&ty| self.engine.overloads_of(ty));
        let overloads: Vec<Overload<'a>> = overloads.copied().collect();
        if args.first().is_some_and(|first| home.expr(first.value) == Expr::Spread(ExprId::NONE)) {
            return overloads.into_iter().for_each(|component| self.follow_attributes(call, component, &args[1..]));
        }
        let mut wanted: FxHashMap<ExprId, Vec<Ty<'a>>> = FxHashMap::default();
        for overload in self.engine.choose(&overloads, &args) {
            for (argument, param) in self.engine.paired(overload, &args) {
                self.engine.reset_steps();
                let declared = self.engine.value(overload.place.file, param.value);
                let special = self.engine.specialise(declared, overload, &args, &[argument.value]);
                wanted.entry(argument.value).or_default().push(if special == Ty::Unknown { declared } else { special });
            }
            for param in self.engine.open_params(overload).iter().filter(|_| args.iter().any(|it| it.is_spread)) {
                let wanted = self.engine.parameter_type(overload, param);
                self.relate(Ty::Unknown, wanted, 0);
            }
        }
        for argument in &args {
            let mut wanted = wanted.remove(&argument.value).unwrap_or_default();
            wanted.retain(|&ty| ty != Ty::Unknown);
            let wanted = self.engine.union(&wanted);
            self.give(argument.value, wanted);
        }
    }

    /// The attributes of an element make one object, which is its component's first argument.
    fn follow_attributes(&mut self, call: ExprId, component: Overload<'a>, attributes: &[Argument<'a>]) {
        let home = self.engine.home;
        let Some(param) = self.engine.open_params(component).first() else { return };
        let (Expr::Call { args, .. }, props) = (home.expr(call), self.engine.parameter_type(component, param)) else {
            return;
        };
        for (written, attribute) in home.list(args).iter().skip(1).zip(attributes) {
            self.engine.reset_steps();
            match (attribute.name, home.expr(attribute.value)) {
                (Some(name), _) => {
                    if name == self.name.text {
                        self.tie(Cause::Attribute(written), &[props]);
                    }
                    let wanted = self.member(props, Name::new(name));
                    self.give(attribute.value, wanted);
                }
                (_, Expr::Spread(all)) => self.give(all, props),
                _ => {}
            }
        }
    }

    fn give(&mut self, value: ExprId, wanted: Ty<'a>) {
        if !matches!(wanted, Ty::Unknown | Ty::Never) {
            let given = self.engine.value(self.engine.home, value);
            self.value = value;
            self.relate(given, wanted, 0);
        }
    }

    /// A function that is declared to give a promise or an iterator may return what that holds.
    fn relate_results(&mut self, given: Ty<'a>, wanted: Ty<'a>, depth: u32) {
        let wanted = match wanted.arguments() {
            &[held] if wanted.builtin().is_some() && held != Ty::Unknown => self.engine.union(&[wanted, held]),
            _ => wanted,
        };
        self.relate(given, wanted, depth);
    }

    fn relate(&mut self, given: Ty<'a>, wanted: Ty<'a>, depth: u32) {
        if depth > DEEPEST || given == wanted || wanted == Ty::Unknown {
            return;
        }
        let (given, wanted) = (self.engine.concrete(given), self.engine.concrete(wanted));
        let is_forced = given.alternatives().len() == 1;
        for &given in given.alternatives() {
            let given = self.engine.concrete(given);
            if matches!(given, Ty::Unknown | Ty::External { .. } | Ty::Type(_) | Ty::Module(_)) {
                self.take_unknown(wanted, depth);
                continue;
            }
            let mut choices: Vec<Ty<'a>> = wanted.alternatives().iter().map(|&ty| self.engine.concrete(ty)).collect();
            if !is_forced || choices.len() > 1 {
                choices = self.choose(given, choices, is_forced);
            }
            choices.into_iter().for_each(|wanted| self.compare(given, wanted, depth + 1));
        }
    }

    /// Anything may come in as `wanted`, or as a part of that.
    fn take_unknown(&mut self, wanted: Ty<'a>, depth: u32) {
        for &wanted in wanted.alternatives().iter().filter(|_| depth <= DEEPEST) {
            let holders = self.holders(&[wanted]);
            self.ties.extend(holders.into_iter().map(|it| Tie { cause: Cause::Unknown, holders: vec![it] }));
            let parts = match wanted {
                Ty::Function(&[function, ..]) => vec![self.engine.result_of(function, &[], &[])],
                Ty::Tuple(parts) | Ty::All(parts) => parts.to_vec(),
                _ => wanted.arguments().to_vec(),
            };
            parts.into_iter().for_each(|part| self.take_unknown(part, depth + 1));
        }
    }

    /// Those of a union's types that `given` may be taken for. Unless it `is_forced`, a test may have ruled it out.
    fn choose(&mut self, given: Ty<'a>, mut choices: Vec<Ty<'a>>, is_forced: bool) -> Vec<Ty<'a>> {
        let named: Vec<Ty<'a>> = choices.iter().copied().filter(|&ty| self.engine.is_a(given, ty)).collect();
        if !named.is_empty() {
            return named;
        } else if let Ty::Function(_) = given {
            choices.retain(|&ty| self.engine.as_function(ty).is_some());
            return choices;
        }
        choices.retain(|&ty| !self.places(ty).is_empty());
        let has: Vec<Name<'a>> = self.members_of(given).into_iter().map(|(name, _)| name).collect();
        let is_met = |&ty: &Ty<'a>| {
            let wanted = self.members_of(ty);
            wanted.iter().any(|it| has.contains(&it.0)) && wanted.iter().all(|it| it.1 || has.contains(&it.0))
        };
        let met: Vec<Ty<'a>> = choices.iter().copied().filter(is_met).collect();
        // `Partial` and its like are read as the type itself, so a literal need not have all of that.
        let is_literal = matches!(given, Ty::Instance(place, _) if place.symbol().is_none());
        if met.is_empty() && (is_forced && !has.is_empty() || is_literal) { choices } else { met }
    }

    fn compare(&mut self, given: Ty<'a>, wanted: Ty<'a>, depth: u32) {
        match (given, wanted) {
            (Ty::Function(&[function, ..]), _) => {
                let Some(signature) = self.engine.as_function(wanted).filter(|it| it.place != function.place) else {
                    return;
                };
                for (own, passed) in self.engine.open_params(function).iter().zip(self.engine.open_params(signature)) {
                    let own = self.engine.parameter_type(function, own);
                    let passed = self.engine.parameter_type(signature, passed);
                    self.relate(passed, own, depth);
                }
                let [given, wanted] = [function, signature].map(|it| self.engine.result_of(it, &[], &[]));
                self.relate_results(given, wanted, depth);
            }
            (Ty::Tuple(given), Ty::Tuple(wanted)) => self.relate_each(given, wanted, depth),
            (_, Ty::Tuple(items)) => {
                let (given, wanted) = (self.engine.indexed(given), self.engine.union(items));
                self.relate(given, wanted, depth);
            }
            (Ty::Instance(..) | Ty::Foreign(..) | Ty::All(_), Ty::Instance(..) | Ty::Foreign(..) | Ty::All(_)) => {
                match self.engine.all_types(given).into_iter().find(|&ty| same_type(ty, wanted)) {
                    Some(own) => self.relate_each(own.arguments(), wanted.arguments(), depth),
                    None => self.compare_objects(given, wanted, depth),
                }
            }
            _ => {}
        }
    }

    fn relate_each(&mut self, given: &[Ty<'a>], wanted: &[Ty<'a>], depth: u32) {
        given.iter().zip(wanted).for_each(|(&given, &wanted)| self.relate(given, wanted, depth));
    }

    fn compare_objects(&mut self, given: Ty<'a>, wanted: Ty<'a>, depth: u32) {
        if let (Ty::Instance(own, _), Ty::Instance(other, _)) = (given, wanted) {
            // Of a literal it matters which value ties it.
            let value = if own.file == self.engine.home { self.value } else { ExprId::NONE };
            if !self.compared.insert((own, other, value)) {
                return;
            }
        }
        let (has, asks) = (!self.holders(&[given]).is_empty(), !self.holders(&[wanted]).is_empty());
        let name = self.name;
        let mut libraries = self.engine.all_types(if has { wanted } else { given });
        // The prelude has only some of a type's members.
        libraries.retain(|&mut ty| match ty {
            Ty::Instance(place, _) if has => place.file.is_prelude() && !self.engine.bindings(place, name).is_empty(),
            _ => ty.is_library(),
        });
        if has && asks {
            self.tie(Cause::Value(self.value), &[given, wanted]);
        } else if has != asks && !libraries.is_empty() {
            let is_generic = libraries.iter().any(|ty| !ty.arguments().is_empty());
            self.tie(Cause::Library { value: self.value, is_generic }, &[given, wanted]);
        }
        for (name, _) in self.members_of(given) {
            let wanted = match self.member(wanted, name) {
                Ty::Unknown => self.engine.indexed(wanted),
                known => known,
            };
            if wanted != Ty::Unknown {
                let given = self.member(given, name);
                self.relate(given, wanted, depth);
            }
        }
    }

    fn member(&mut self, of: Ty<'a>, name: Name<'a>) -> Ty<'a> {
        self.engine.declared_member(of, name, Want::Value).map_or(Ty::Unknown, |found| found.ty)
    }

    /// The project's types that give a value its members.
    fn places(&mut self, ty: Ty<'a>) -> Vec<Place<'a>> {
        let own = |ty: Ty<'a>| if let Ty::Instance(place, _) = ty { Some(place) } else { None };
        self.engine.all_types(ty).into_iter().filter(|ty| !ty.is_library()).filter_map(own).collect()
    }

    fn members_of(&mut self, ty: Ty<'a>) -> Vec<(Name<'a>, bool)> {
        let mut all = Vec::new();
        for place @ Place { file, .. } in self.places(ty) {
            if self.listed.insert(file.0.id) {
                let rows = file.bindings().iter().filter(|row| file.scope(row.scope).kind() == ScopeKind::Type);
                for row in rows.filter(|&row| keys::is_member(row)) {
                    let is_optional = row.def.get().is_some_and(|def| file.def(def).flags.contains(DefFlags::OPTIONAL));
                    self.members.entry(file.at(row.scope)).or_default().push((file.name(row.name), is_optional));
                }
            }
            all.extend(self.members.get(&place).into_iter().flatten());
        }
        all
    }

    fn holders(&mut self, types: &[Ty<'a>]) -> Vec<Holder> {
        let places: Vec<Place<'a>> = types.iter().flat_map(|&ty| self.places(ty)).collect();
        let holds = |&place: &Place<'a>| self.engine.bindings(place, self.name).iter().any(keys::is_member);
        places.into_iter().filter(holds).map(|place| Holder { file: place.file.0.id, scope: place.scope }).collect()
    }

    fn tie(&mut self, cause: Cause, types: &[Ty<'a>]) {
        let holders = self.holders(types);
        if holders.len() > usize::from(matches!(cause, Cause::Value(_))) {
            self.ties.push(Tie { cause, holders });
        }
    }
}
