//! C#: namespaces nest, and a `global using` of one file serves them all.

use rutter_model::{Binding, Expr, Facts, Key, Kind, Name, Scope, ScopeKind};

use super::jvm::{has_unknown_supertype, nearest, widening};
use crate::engine::{Bound, Engine, Fit};
use crate::rules::{Overloading, Rules, Traits};
use crate::ty::{File, Meaning, Place, Ty, Want};
use crate::{keys, paths};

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

    fn unbound<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, name: Name<'a>, want: Want) -> Meaning<'a> {
        for using in global_usings(engine, from.file) {
            let found = match engine.meaning(using.file, using.row.value, Want::Type).ty {
                Ty::Namespace(path) => engine.namespace_member(from.file, path, name, want),
                class => engine.declared_member(class, name, want),
            };
            if let Some(found) = found {
                return found;
            }
        }
        for path in project_usings(engine, from.file) {
            if let Some(found) = engine.namespace_member(from.file, path, name, want) {
                return found;
            }
        }
        if want == Want::Call && has_unknown_supertype(engine, from) { Meaning::UNKNOWN } else { engine.external(name) }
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
        if function.file == from || function.file.is_prelude() {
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
        path.is_empty()
            || from.scopes().iter().any(is_inside)
            || own.chain(global_usings(engine, from)).any(opens)
            || project_usings(engine, from).contains(&path)
    }

    fn publish(&self, _path: &str, facts: Facts<'_>, keys: &mut Vec<Key>) {
        keys.extend(facts.bindings_of(Name::new("using")).first().map(|_| projects_key()));
    }

    fn visible<'a>(&self, _engine: &mut Engine<'a>, from: File<'a>, candidates: &mut Vec<Bound<'a>>) {
        nearest(from, candidates);
    }

    fn fit<'a>(&self, engine: &mut Engine<'a>, argument: Ty<'a>, parameter: Ty<'a>) -> Option<Fit> {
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

/// Those of the file's own project, which lie nearest to it, come first.
fn global_usings<'a>(engine: &mut Engine<'a>, from: File<'a>) -> Vec<Bound<'a>> {
    let mut usings = engine.namespace_bindings("", Name::new(Binding::WILDCARD));
    usings.sort_by_key(|using| std::cmp::Reverse(paths::shared_depth(from.path(), using.file.path())));
    usings
}

/// Project files that open some namespace.
fn projects_key() -> Key {
    keys::key("csharp project", &[])
}

/// The namespaces that the project files above `from` open.
fn project_usings<'a>(engine: &mut Engine<'a>, from: File<'a>) -> Vec<&'a str> {
    let is_above =
        |project: &&File<'a>| paths::folders(from.path()).any(|folder| folder == paths::folder(project.path()));
    engine
        .providers(projects_key())
        .iter()
        .filter(is_above)
        .flat_map(|&project| engine.settings(project, "using"))
        .collect()
}
