//! What a symbol offers to its users, the same in shape for every language, and how two such offers differ.

use rutter_graph::{FileKind, View};
use rutter_model::{
    BindingFlags, DefFlags, DefRef, Expr, Kind, LiteralKind, ParamFlags, RefId, Role, Span, Value, Written,
};

use super::arguments::{Parameter, parameters};
use super::records::{last_name, written_supertypes};
use super::types::Type;
use crate::family::inner;
use crate::languages::rules;
use crate::{Reading, Readings};

/// The flags that are part of a contract.
pub(super) const PROMISES: DefFlags = DefFlags::PUBLIC
    .union(DefFlags::PROTECTED)
    .union(DefFlags::PRIVATE)
    .union(DefFlags::STATIC)
    .union(DefFlags::ABSTRACT)
    .union(DefFlags::ASYNC)
    .union(DefFlags::READONLY)
    .union(DefFlags::OPTIONAL);

/// From the narrowest on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Access {
    Private,
    /// Its module or package.
    Plain,
    /// Further, but not to everyone.
    Shared,
    Protected,
    Public,
}

pub(super) struct Contract<'a> {
    pub(super) kind: Kind,
    pub(super) access: Access,
    pub(super) flags: DefFlags,
    pub(super) parameters: Vec<Parameter<'a>>,
    /// One for each parameter, where it is written.
    pub(super) parameter_types: Vec<Option<Type>>,
    /// A function's result, a variable's type or an alias's target, where it is written.
    pub(super) ty: Option<Type>,
    pub(super) supertypes: Vec<&'a str>,
    type_parameters: usize,
    /// What else its header asks of a caller: bounds, what it throws, and some modifiers.
    conditions: Vec<String>,
    /// It may have no subtype, or no override.
    is_closed: bool,
    /// The kind of literal that a variable holds, where no type is written.
    literal: Option<LiteralKind>,
}

/// A way in which a contract may no longer serve a use that the earlier one served.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Difference {
    /// Between what is called, what is read and what is a type.
    Kind,
    LessAccess,
    Parameters,
    /// Of [`Contract::ty`].
    Type,
    Async,
    Static,
    Readonly,
    Abstract,
    Required,
    Optional,
    Closed,
    LostSupertype(String),
    TypeParameters,
    Condition(String),
}

impl<'a> Contract<'a> {
    /// `renamed` gives the present name of a type that the same change renames.
    pub(super) fn of(
        view: &'a View,
        readings: &Readings<'_>,
        symbol: DefRef,
        renamed: &dyn Fn(&str) -> Option<String>,
    ) -> Self {
        let (def, parameters) = (view.def(symbol), parameters(view, symbol));
        let (facts, rules) = (view.facts(symbol.file), rules(view, symbol.file));
        let words = || facts.str(def.signature).split(|c: char| !c.is_alphanumeric() && c != '_');
        let has_modifier =
            |any: &[&str]| words().take_while(|&word| word != facts.str(def.name)).any(|word| any.contains(&word));
        let is_open = rules.opening_words.is_empty()
            || has_modifier(rules.opening_words)
            || def.kind() == Kind::Interface
            || super::owner(symbol, view).is_some_and(|it| view.def(it).kind() == Kind::Interface);
        let mut contract = Self {
            kind: def.kind(),
            access: access(view, symbol),
            flags: def.flags,
            parameter_types: vec![None; parameters.len()],
            parameters,
            ty: None,
            supertypes: written_supertypes(view, symbol),
            type_parameters: def
                .scope
                .get()
                .map_or(0, |scope| view.facts(symbol.file).scope(scope).generics.len as usize),
            conditions: words().filter(|word| rules.demanding_words.contains(word)).map(String::from).collect(),
            is_closed: has_modifier(rules.closing_words) || !is_open,
            literal: None,
        };
        contract.supertypes.extend(derived_traits(view, symbol));
        if let Some(reading) = (!def.is_derived()).then(|| readings.of(view, symbol.file)).flatten() {
            contract.read(view, &reading, symbol, renamed);
        }
        contract
    }

    fn read(&mut self, view: &View, reading: &Reading, symbol: DefRef, renamed: &dyn Fn(&str) -> Option<String>) {
        let (facts, rules) = (reading.facts(), rules(view, symbol.file));
        let (def, written) = (facts.def(symbol.def), reading.details.contract(symbol.def));
        let scopes = facts.def_chain(symbol.def).filter_map(|id| facts.def(id).scope.get());
        let generics: Vec<&str> = scopes
            .flat_map(|scope| facts.list(facts.scope(scope).generics))
            .filter_map(|id| if let Expr::Name { name, .. } = facts.expr(id) { Some(facts.str(name)) } else { None })
            .collect();
        let canonical = |name: &str| {
            let place = generics.iter().rev().position(|generic| *generic == name);
            place.map(|place| format!("#{place}")).or_else(|| renamed(name))
        };
        // The members of a type that is written in place are definitions, and each has a contract of its own.
        let members = inner(view, symbol).filter(|id| id.index() < facts.defs().len()).map(|id| facts.def(id));
        let members = members.take_while(|it| it.start < written.header.span.end);
        let members: Vec<Span> = members.map(|it| Span::new(it.start, it.end)).collect();
        let read = |written: Written| Type::new(&reading.code(written.span, &members), rules, canonical);

        self.ty = written.ty.map(read);
        if self.ty.is_none() && def.kind().is_callable() && rules.has_unwritten_unit {
            self.ty = Some(Type::new("()", rules, canonical));
        }
        if self.ty.is_none()
            && matches!(def.kind(), Kind::Variable | Kind::Constant)
            && view.kind(symbol.file) == FileKind::Source
        {
            let mut values =
                facts.bindings_named(def.name).iter().filter(|it| it.def == symbol.def).map(|it| facts.value(it.value));
            if let (Some(Some(Value::Literal(kind, _))), None) = (values.next(), values.next())
                && kind != LiteralKind::Null
            {
                (self.literal, self.ty) = (Some(kind), Some(Type::new(kind.as_str(), rules, |_| None)));
            }
        }
        let mut explained = Vec::from_iter(written.ty.map(|ty| ty.span));
        for (index, ty) in self.parameter_types.iter_mut().enumerate() {
            let Some(parameter) = def.scope.get().and_then(|scope| reading.details.param(scope, index)) else {
                continue;
            };
            *ty = parameter.ty.map(read);
            explained.extend([parameter.ty, parameter.default].into_iter().flatten().map(|it| it.span));
        }
        if def.kind().is_callable() && rules.is_typed {
            let annotations: Vec<&str> =
                facts.decorators_of(symbol.def).iter().map(|it| last_name(facts, it.expr)).collect();
            let is_condition = |&id: &RefId| {
                let (reference, at) = (facts.reference(id), reading.details.ref_span(id).start);
                reference.role() == Role::Type
                    && !explained.iter().any(|span| span.contains(at))
                    && !annotations.contains(&facts.str(reference.name))
            };
            let names = reading.references_in(written.header.span).filter(is_condition);
            let names = names.map(|id| facts.str(facts.reference(id).name));
            self.conditions.extend(names.map(|name| renamed(name).unwrap_or_else(|| name.to_owned())));
        }
    }

    pub(super) fn has(&self, flag: DefFlags) -> bool {
        self.flags.contains(flag)
    }

    /// Where `now` offers less than this one did, or something else.
    pub(super) fn differences(&self, now: &Self, renamed: &dyn Fn(&str) -> Option<String>) -> Vec<Difference> {
        let class = |kind: Kind| (kind.is_callable(), kind.is_type());
        if class(self.kind) != class(now.kind) {
            return vec![Difference::Kind];
        }
        let (gained, lost) = (now.flags - self.flags, self.flags - now.flags);
        let is_async_new = (gained | lost).contains(DefFlags::ASYNC);
        let is_new_type =
            |(was, is): (&Type, &Type)| !(was.is_same(is) || is_async_new && (is.wraps(was) || was.wraps(is)));
        let all = [
            (now.access < self.access, Difference::LessAccess),
            (!self.is_served_by(now), Difference::Parameters),
            (
                self.literal.is_some() == now.literal.is_some()
                    && self.ty.as_ref().zip(now.ty.as_ref()).is_some_and(is_new_type),
                Difference::Type,
            ),
            (now.is_closed && !self.is_closed, Difference::Closed),
            (is_async_new, Difference::Async),
            ((gained | lost).contains(DefFlags::STATIC), Difference::Static),
            (gained.contains(DefFlags::READONLY), Difference::Readonly),
            (gained.contains(DefFlags::ABSTRACT), Difference::Abstract),
            (lost.contains(DefFlags::OPTIONAL), Difference::Required),
            (gained.contains(DefFlags::OPTIONAL), Difference::Optional),
            (now.kind.is_type() && self.type_parameters != now.type_parameters, Difference::TypeParameters),
        ];
        let mut all: Vec<Difference> = all.into_iter().filter_map(|(holds, it)| holds.then_some(it)).collect();
        let supertypes = self.supertypes.iter().map(|&name| renamed(name).unwrap_or_else(|| name.to_owned()));
        let lost = supertypes.filter(|name| !name.is_empty() && !now.supertypes.contains(&name.as_str()));
        all.extend(lost.map(Difference::LostSupertype));
        all.extend(
            now.conditions.iter().filter(|it| !self.conditions.contains(it)).cloned().map(Difference::Condition),
        );
        all
    }

    /// Whether every list of arguments that suited this one suits `now`, and means the same.
    fn is_served_by(&self, now: &Self) -> bool {
        let is_kept = |(index, was): (usize, &Parameter<'_>)| {
            now.parameters.get(index).is_some_and(|is| {
                let (gained, lost) = (is.flags - was.flags, was.flags - is.flags);
                (was.name == is.name || was.name.is_empty() || is.name.is_empty())
                    && (gained - ParamFlags::OPTIONAL).is_empty()
                    && (lost - ParamFlags::MUTABLE).is_empty()
                    && self.takes_no_less(index, now, index)
            })
        };
        self.parameters.iter().enumerate().all(is_kept)
            && now.parameters.iter().skip(self.parameters.len()).all(Parameter::may_be_left_out)
    }

    /// Whether a parameter of `now` takes all that one of this did, as far as both say.
    pub(super) fn takes_no_less(&self, own: usize, now: &Self, theirs: usize) -> bool {
        let is_shared_receiver = |it: &Parameter<'_>| it.flags == ParamFlags::RECEIVER;
        let was_exclusive = self.parameters[own].flags == ParamFlags::RECEIVER | ParamFlags::MUTABLE;
        let types = self.parameter_types[own].as_ref().zip(now.parameter_types[theirs].as_ref());
        types.is_none_or(|(was, is)| {
            is.accepts(was) || was_exclusive && is_shared_receiver(&now.parameters[theirs]) && is.shown.starts_with('&')
        })
    }
}

/// What a decorator makes a type implement.
pub(super) fn derived_traits(view: &View, symbol: DefRef) -> Vec<&str> {
    let (facts, derive) = (view.facts(symbol.file), rules(view, symbol.file).derive);
    let lists = facts.decorators_of(symbol.def).iter().filter_map(|it| match facts.expr(it.expr) {
        Expr::Call { callee, args } if Some(last_name(facts, callee)) == derive => Some(facts.list(args)),
        _ => None,
    });
    lists.flatten().map(|name| last_name(facts, name)).collect()
}

pub(super) fn access(view: &View, symbol: DefRef) -> Access {
    let (facts, def) = (view.facts(symbol.file), view.def(symbol));
    let mut bindings = facts.bindings_named(def.name).iter().filter(|binding| binding.def == symbol.def);
    match def.flags {
        flags if flags.contains(DefFlags::PUBLIC) => Access::Public,
        flags if flags.contains(DefFlags::PROTECTED) => Access::Protected,
        flags if flags.contains(DefFlags::PRIVATE) => Access::Private,
        _ if bindings.any(|binding| binding.flags.contains(BindingFlags::EXPORTED)) => Access::Shared,
        _ => Access::Plain,
    }
}
