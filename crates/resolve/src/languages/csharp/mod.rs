//! C#: namespaces nest, and a `global using` of one file serves them all.

mod conversions;
mod projects;

use rutter_model::{Binding, DefFlags, Expr, ExprId, Facts, Key, Kind, Name, Scope, ScopeKind};

use super::jvm::{has_unknown_supertype, nearest, widening};
use crate::engine::{Bound, Engine, Fit};
use crate::rules::{Inference, Overloading, Rules, Traits};
use crate::ty::{File, Meaning, Place, Ty, Want};

pub(super) struct CSharp;

const NUMBERS: [&str; 12] =
    ["Byte", "SByte", "Int16", "Char", "UInt16", "Int32", "UInt32", "Int64", "UInt64", "Single", "Double", "Decimal"];

impl Rules for CSharp {
    fn traits(&self) -> &Traits {
        &Traits {
            implicit_this: true,
            overloading: Overloading::Inherited,
            extension_overloads: true,
            nested_namespaces: true,
            standard_roots: &["System", "Microsoft"],
            iterate: &[&["GetEnumerator", "Current"]],
            inference: Some(Inference::FromArguments),
            index: "this[]",
            top: "Object",
            sealed: &[
                "String",
                "Boolean",
                "Byte",
                "SByte",
                "Int16",
                "Char",
                "UInt16",
                "Int32",
                "UInt32",
                "Int64",
                "UInt64",
                "Single",
                "Double",
                "Decimal",
                "IntPtr",
                "Guid",
                "TimeSpan",
                "Type",
                "StringBuilder",
            ],
            ..Traits::DEFAULT
        }
    }

    /// A generic type is bound with the number of its parameters.
    fn spelling<'s>(&self, name: &'s str) -> &'s str {
        name.split('`').next().unwrap_or(name)
    }

    /// What a `global using` or a project file opens.
    fn beyond_scopes<'a>(
        &self,
        engine: &mut Engine<'a>,
        from: Place<'a>,
        name: Name<'a>,
        _at: u32,
        want: Want,
    ) -> Option<Meaning<'a>> {
        let file = Some(from.file).filter(|file| !file.is_prelude())?;
        let (usings, namespaces) = projects::usings(engine, file);
        let written =
            usings.iter().find_map(|using| match engine.meaning(using.file, using.row.value, Want::Type).ty {
                Ty::Namespace(path) => engine.namespace_member(file, path, name, want),
                class => engine.declared_member(class, name, want),
            });
        written.or_else(|| namespaces.into_iter().find_map(|path| engine.namespace_member(file, path, name, want)))
    }

    fn unbound<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, name: Name<'a>, want: Want) -> Meaning<'a> {
        if want == Want::Call && has_unknown_supertype(engine, from) {
            return Meaning::UNKNOWN;
        }
        // A member that is inherited from a generic base, or that a generator adds, may hold one of the project's types.
        let is_generated = from.chain().any(|place| place.has(DefFlags::PARTIAL))
            && (!name.text.starts_with(char::is_uppercase) || from.file.path().ends_with(".xaml.cs"));
        let is_member = want != Want::Type && (is_generated || !engine.are_receivers_closed(from));
        if is_member { Meaning::outside(Ty::Unknown) } else { engine.external(name) }
    }

    /// An interface, as its name shows. The prelude has all of a view's members that lead to its model.
    fn gives_no_members(&self, supertype: Ty<'_>) -> bool {
        let name = if let Ty::Foreign(name, ..) = supertype { Some(name.text) } else { supertype.builtin() };
        name.is_some_and(|name| {
            name.strip_prefix('I').is_some_and(|rest| rest.starts_with(char::is_uppercase)) || name == "RazorPage"
        })
    }

    /// `Nullable<T>` is read as `T`, and a delegate as a function.
    fn undeclared_member<'a>(
        &self,
        _engine: &mut Engine<'a>,
        _from: File<'a>,
        of: Ty<'a>,
        name: Name<'a>,
        _want: Want,
    ) -> Option<Meaning<'a>> {
        let is_value_type = |place: Place<'a>| {
            let kind = place.symbol().and_then(|symbol| symbol.row()).map(|def| def.kind());
            matches!(kind, Some(Kind::Struct | Kind::Enum))
        };
        match (of, name.text) {
            (Ty::Instance(place, _), "Value") if is_value_type(place) => {
                Some(Meaning::outside(Ty::Instance(place, &[])))
            }
            (Ty::Foreign(name, [Ty::Never], path), "Value") => Some(Meaning::outside(Ty::Foreign(name, &[], path))),
            (Ty::Function(_), "Invoke") => Some(Meaning::outside(of)),
            _ => None,
        }
    }

    fn sees_extension<'a>(&self, engine: &mut Engine<'a>, from: File<'a>, function: Bound<'a>) -> bool {
        if function.file == from || function.file.is_prelude() || from.is_prelude() {
            return true;
        }
        let class = function.file.at(function.row.scope);
        let Some(namespace) = class.chain().find(|outer| outer.kind() == ScopeKind::Namespace) else { return false };
        let path = engine.namespace_path(namespace);
        let is_inside = |scope: Scope| {
            from.str(scope.path).strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let own = engine.bindings_anywhere(from, Name::new(Binding::WILDCARD)).iter().map(|row| Bound::new(from, row));
        let opens = |using: Bound<'a>| match using.file.expr(using.row.value) {
            Expr::Namespace(used) => using.file.str(used) == path,
            Expr::Path { name, .. } => using.file.str(name) == class.name().text,
            _ => false,
        };
        let (global, namespaces) = projects::usings(engine, from);
        path.is_empty()
            || from.scopes().iter().any(is_inside)
            || own.chain(global).any(opens)
            || namespaces.contains(&path)
    }

    fn callee<'a>(
        &self,
        engine: &mut Engine<'a>,
        file: File<'a>,
        call: ExprId,
        _named: Meaning<'a>,
    ) -> Option<Meaning<'a>> {
        conversions::operator(engine, file, call)
    }

    fn publish(&self, _path: &str, facts: Facts<'_>, keys: &mut Vec<Key>) {
        keys.extend(
            facts
                .bindings_of(Name::new("project"))
                .first()
                .filter(|_| facts.defs().is_empty())
                .map(|_| projects::key()),
        );
    }

    fn visible<'a>(&self, engine: &mut Engine<'a>, from: File<'a>, candidates: &mut Vec<Bound<'a>>) {
        projects::prefer_referenced(engine, from, candidates);
        nearest(from, candidates);
    }

    fn fit<'a>(&self, engine: &mut Engine<'a>, argument: Ty<'a>, parameter: Ty<'a>) -> Option<Fit> {
        if let Some(fit) = conversions::fit(engine, argument, parameter) {
            return Some(fit);
        }
        let is_nullable = |ty: Ty<'a>| ty.arguments() == [Ty::Never];
        let refuses_null = !is_nullable(parameter)
            && parameter.builtin().is_some_and(|name| name == "Boolean" || NUMBERS.contains(&name));
        if refuses_null && (argument == Ty::Never || is_nullable(argument)) {
            return Some(Fit::No);
        }
        if is_nullable(argument) != is_nullable(parameter)
            && engine.lineage(argument).len() == 1
            && engine.is_a(argument, parameter)
        {
            return Some(Fit::Near(0));
        }
        let fit = widening(&NUMBERS, argument, parameter)?;
        Some(match fit {
            Fit::Near(steps) => Fit::Near(2 * steps + u8::from(is_nullable(argument) != is_nullable(parameter))),
            other => other,
        })
    }
}
