//! Java, Kotlin and Scala, which share packages and call each other directly.

mod extensions;
mod libraries;

use rutter_model::{Binding, DefFlags, Expr, ExprId, LanguageId, Name, Scope, ScopeKind};

use crate::engine::{Bound, Engine, Fit};
use crate::paths;
use crate::rules::{Inference, Overloading, Rules, Traits};
use crate::ty::{File, Meaning, Place, Qualified, Symbol, Ty, Want};

pub(super) struct Jvm;

/// Each widens to those after it.
const NUMBERS: [&str; 7] = ["Byte", "Short", "Char", "Int", "Long", "Float", "Double"];

impl Rules for Jvm {
    fn traits(&self) -> &Traits {
        &Traits {
            implicit_this: true,
            overloading: Overloading::Inherited,
            separate_functions: true,
            implicit_receivers: true,
            companions: true,
            extension_overloads: true,
            capitalised_constructors: true,
            global_namespace: true,
            standard_roots: &["java", "kotlin", "scala"],
            iterate: &[&["iterator", "next"]],
            inference: Some(Inference::FromContext),
            index: "get",
            call: "invoke",
            fallbacks: &[
                ("plusAssign", "plus"),
                ("minusAssign", "minus"),
                ("timesAssign", "times"),
                ("divAssign", "div"),
                ("remAssign", "rem"),
            ],
            top: "Any",
            sealed: &[
                "String",
                "Boolean",
                "Byte",
                "Short",
                "Char",
                "Int",
                "Long",
                "Float",
                "Double",
                "Array",
                "Class",
                "Optional",
                "StringBuilder",
            ],
            ..Traits::DEFAULT
        }
    }

    fn installed<'a>(&self, _engine: &mut Engine<'a>, _folder: &'a str, package: &'a str) -> Option<Meaning<'a>> {
        Some(Meaning::outside(Ty::Namespace(package)))
    }

    fn implicit_member<'a>(
        &self,
        engine: &mut Engine<'a>,
        of: Ty<'a>,
        name: Name<'a>,
        _want: Want,
    ) -> Option<Meaning<'a>> {
        // Java finds the top-level functions of Kotlin's `Cart.kt` in a class `CartKt`.
        let is_file = name.text.len() > 2 && name.text.ends_with("Kt");
        if is_file { Some(Meaning::outside(of)) } else { libraries::described(engine, of, name) }
    }

    /// Kotlin reads Java's getters as properties, and Java calls Kotlin's properties through accessors.
    fn undeclared_member<'a>(
        &self,
        engine: &mut Engine<'a>,
        from: File<'a>,
        of: Ty<'a>,
        name: Name<'a>,
        want: Want,
    ) -> Option<Meaning<'a>> {
        match (from.language_id(), want) {
            (LanguageId::Java, Want::Value) if name.text == "INSTANCE" => Some(Meaning::outside(of)),
            (LanguageId::Java, Want::Call) => property_behind(engine, of, name.text),
            (LanguageId::Kotlin, Want::Value) => getter_behind(engine, of, name.text),
            _ => None,
        }
    }

    fn sees_extension<'a>(&self, engine: &mut Engine<'a>, from: File<'a>, function: Bound<'a>) -> bool {
        if from.language_id() == LanguageId::Java {
            return false;
        }
        let place = function.file.at(function.row.scope);
        let package = match libraries::package(place) {
            Some(package) => package,
            None if function.file == from || function.file.is_prelude() => return true,
            // One that a class declares is in scope wherever that class is a receiver.
            None if place.kind() != ScopeKind::Namespace => return !function.is_private(),
            None => engine.namespace_path(place),
        };
        let is_in_package = |scope: Scope| scope.kind() == ScopeKind::Namespace && from.str(scope.path) == package;
        let imports = |row: Binding| {
            let source = if let Expr::Member { base, .. } = from.expr(row.value) { base } else { row.value };
            matches!(from.expr(source), Expr::Namespace(path) if from.str(path) == package)
        };
        let name = function.file.name(function.row.name);
        from.scopes().iter().take(4).any(is_in_package)
            || engine.bindings_anywhere(from, name).iter().any(imports)
            || engine.bindings_anywhere(from, Name::new(Binding::WILDCARD)).iter().any(imports)
    }

    fn unbound<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, name: Name<'a>, want: Want) -> Meaning<'a> {
        if want == Want::Type
            || name.text.starts_with(char::is_uppercase)
            || self.traits().standard_roots.contains(&name.text)
        {
            let sources = suppliers(engine, from, name, want);
            return engine.external_from(&sources, name);
        }
        // A lambda whose receiver is not known may be reaching that receiver's members.
        let has_unknown_receiver = from
            .chain()
            .any(|place| engine.implicit_receiver(place) == Some(Ty::Unknown) && !engine.has_library_receiver(place));
        if has_unknown_receiver || name.text.starts_with("this@") || has_unknown_supertype(engine, from) {
            return Meaning::UNKNOWN;
        }
        // It may be a field that is inherited from a library, and hold anything.
        let sources = suppliers(engine, from, name, want);
        let is_closed = want == Want::Value && from.file.0.wildcards.is_empty() && engine.are_receivers_closed(from);
        let ty = if is_closed { Ty::nameless(Qualified::NONE) } else { Ty::Unknown };
        Meaning::outside(ty).with_path(engine.external_from(&sources, name).path())
    }

    /// A variable whose type has `invoke`, or a member of the type that a smart cast has given `this`.
    fn beyond_scopes<'a>(
        &self,
        engine: &mut Engine<'a>,
        from: Place<'a>,
        name: Name<'a>,
        at: u32,
        want: Want,
    ) -> Option<Meaning<'a>> {
        if want == Want::Call
            && from.file.language_id() == LanguageId::Kotlin
            && !engine.bindings_anywhere(from.file, name).is_empty()
        {
            let variable = from.chain().find_map(|place| engine.bound_at(place, name, at, Want::Value));
            let is_callable =
                |it: &Meaning<'a>| engine.declared_member(it.ty, Name::new("invoke"), Want::Call).is_some();
            if let found @ Some(_) = variable.filter(is_callable) {
                return found;
            }
        }
        let cast = Name::new("<cast this>");
        engine.bindings_anywhere(from.file, cast).first().filter(|_| want != Want::Type)?;
        from.chain().find_map(|place| {
            let this = engine.bound_at(place, cast, at, Want::Value)?.ty;
            engine.declared_member(this, name, want)
        })
    }

    fn may_be_generated<'a>(&self, engine: &mut Engine<'a>, from: File<'a>, path: Qualified, is_named: bool) -> bool {
        libraries::may_be_generated(engine, from, path, is_named)
    }

    fn callee<'a>(
        &self,
        engine: &mut Engine<'a>,
        file: File<'a>,
        call: ExprId,
        named: Meaning<'a>,
    ) -> Option<Meaning<'a>> {
        let is_open = named == Meaning::UNKNOWN && file.language_id() == LanguageId::Kotlin;
        if is_open { extensions::only_use(engine, file, call) } else { None }
    }

    fn visible<'a>(&self, _engine: &mut Engine<'a>, from: File<'a>, candidates: &mut Vec<Bound<'a>>) {
        nearest(from, candidates);
    }

    fn fit<'a>(&self, _engine: &mut Engine<'a>, argument: Ty<'a>, parameter: Ty<'a>) -> Option<Fit> {
        // A library's generic method gives whatever type is expected of it, as Mockito's `any()` does.
        let is_open =
            argument.is_nameless() && !matches!(parameter, Ty::Param(..)) && parameter.builtin() != Some("Any");
        if is_open { Some(Fit::Unsure) } else { widening(&NUMBERS, argument, parameter) }
    }
}

/// The wildcards and the libraries' supertypes that may give `from` a name which nothing binds.
///
/// None if the language may, as Kotlin and Scala may any by their many default imports.
fn suppliers<'a>(engine: &mut Engine<'a>, from: Place<'a>, name: Name<'a>, want: Want) -> Vec<Ty<'a>> {
    let is_type = name.text.starts_with(char::is_uppercase) && name.text.contains(char::is_lowercase);
    // Any other name may as well be a package, or an enum's constant in a `case`.
    if from.file.language_id() != LanguageId::Java || !is_type && want != Want::Call {
        return Vec::new();
    }
    let mut sources = engine.open_wildcards(from);
    // A package has only types, and few types are another's members.
    sources.retain(|source| matches!(source, Ty::Namespace(_)) == is_type || *source == Ty::Unknown);
    if is_type && sources.is_empty() || is_in_java_lang(name.text) {
        return Vec::new();
    }
    for class in from.chain().filter(|place| place.kind() == ScopeKind::Type) {
        sources.extend(engine.lineage(Ty::Instance(class, &[])).into_iter().filter(|ty| ty.is_library()));
    }
    sources
}

/// A type of that package, or a method of every object, that the prelude leaves out.
fn is_in_java_lang(name: &str) -> bool {
    const NAMES: &str = "Appendable AutoCloseable CharSequence Character ClassLoader ClassValue Cloneable Deprecated \
        FunctionalInterface InheritableThreadLocal Integer Iterable Math Module ModuleLayer Override Package Process \
        ProcessBuilder ProcessHandle Readable Record Runnable Runtime RuntimePermission SafeVarargs ScopedValue \
        SecurityManager StackTraceElement StackWalker StrictMath StringBuffer SuppressWarnings System Thread ThreadDeath \
        ThreadGroup ThreadLocal Throwable Void clone finalize notify notifyAll wait";
    // A library's exceptions are named as Java's own are.
    name.ends_with("Exception") || name.ends_with("Error") || NAMES.split(' ').any(|it| it == name)
}

/// Whether a type around `from` may inherit members of the project that cannot be looked up.
pub(super) fn has_unknown_supertype<'a>(engine: &mut Engine<'a>, from: Place<'a>) -> bool {
    let mut types = from.chain().filter(|place| place.kind() == ScopeKind::Type);
    types.any(|place| engine.lineage(Ty::Instance(place, &[])).contains(&Ty::Unknown))
}

/// Of the types that several modules of a repository declare under one full name, keeps the nearest.
pub(super) fn nearest<'a>(from: File<'a>, candidates: &mut Vec<Bound<'a>>) {
    candidates.retain(|bound| bound.file == from || bound.file.is_prelude() || !bound.is_private());
    let depth = |bound: &Bound<'a>| {
        if bound.file == from { usize::MAX } else { paths::shared_depth(from.path(), bound.file.path()) }
    };
    let deepest = candidates.iter().filter(|bound| !bound.is_function()).map(depth).max();
    candidates.retain(|bound| bound.is_function() || Some(depth(bound)) == deepest);
}

/// How one of `numbers`, each of which widens to those after it, fits another.
pub(super) fn widening(numbers: &[&str], argument: Ty<'_>, parameter: Ty<'_>) -> Option<Fit> {
    let rank = |ty: Ty<'_>| numbers.iter().position(|&name| ty.builtin() == Some(name));
    let (from, to) = (rank(argument)?, rank(parameter)?);
    Some(match to.checked_sub(from) {
        Some(0) => Fit::Exact,
        Some(steps) => Fit::Near(steps as u8),
        // A constant may narrow.
        None => Fit::Converted,
    })
}

fn with_first(text: &str, change: fn(&char) -> char) -> String {
    text.chars().take(1).map(|first| change(&first)).chain(text.chars().skip(1)).collect()
}

fn getter_behind<'a>(engine: &mut Engine<'a>, of: Ty<'a>, property: &str) -> Option<Meaning<'a>> {
    let getter = engine.text(format!("get{}", with_first(property, char::to_ascii_uppercase)).into());
    let found = engine.declared_member(of, Name::new(getter), Want::Call)?;
    Some(Meaning { ty: engine.call_method(of, getter)?, ..found })
}

fn property_behind<'a>(engine: &mut Engine<'a>, of: Ty<'a>, accessor: &'a str) -> Option<Meaning<'a>> {
    let rest = accessor.strip_prefix("get").or(accessor.strip_prefix("set"))?;
    let name = engine.text(with_first(rest, char::to_ascii_lowercase).into());
    let found = engine.declared_member(of, Name::new(name), Want::Value)?;
    // A Java field has accessors only if an annotation, on it or on its class, has them written.
    let has_accessors = |field: &Symbol<'a>| {
        let mut annotated = field.file.def_chain(field.def).take(2).map(|def| Symbol { def, ..*field });
        field.file.language_id() != LanguageId::Java || annotated.any(|symbol| symbol.has(DefFlags::DECORATED))
    };
    let is_property = found.symbols().first().is_some_and(|symbol| !symbol.file.is_prelude() && has_accessors(symbol));
    is_property.then(|| Meaning { ty: engine.builtin("Accessor", &[found.ty]), ..found })
}
