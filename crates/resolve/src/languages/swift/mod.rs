//! Swift: the files of a module share their names, any type can be extended, and labels are part of a function's name.

mod members;
mod modules;

use rutter_model::{Expr, ExprId, Facts, Key, Name, Relation, ScopeKind};

use self::members::is_protocol;
use self::modules::{Reach, distance, imports, is_target, target_of};
use crate::engine::{Bound, END, Engine, Fit, opaque, publish_members};
use crate::rules::{Overloading, Rules, Traits};
use crate::ty::{File, Meaning, Place, Target, Ty, Want};

pub(super) struct Swift;

/// A literal may be any of its row.
const LITERALS: [&[&str]; 3] =
    [&["Int", "Double", "Float", "CGFloat"], &["String", "Character", "Substring"], &["Array", "Set", "ArraySlice"]];

/// What the libraries' protocols call their associated types, which a type that adopts one may leave to be inferred.
const ASSOCIATED_TYPES: &[&str] =
    &["Body", "Content", "Context", "Element", "Entry", "Failure", "ID", "Iterator", "Output", "RawValue", "Value"];

impl Rules for Swift {
    fn traits(&self) -> &Traits {
        &Traits {
            implicit_this: true,
            overloading: Overloading::Inherited,
            labels: true,
            open_types: true,
            twin_properties: true,
            typed_libraries: true,
            uniform_arms: true,
            iterate: &[&["makeIterator", "next"]],
            call: "callAsFunction",
            fallbacks: &[("!=", "=="), (">", "<"), ("<=", "<"), (">=", "<"), ("+=", "+"), ("-=", "-")],
            top: "Any",
            sealed: &[
                "Array",
                "Bool",
                "CGFloat",
                "Character",
                "Data",
                "Date",
                "Dictionary",
                "Double",
                "Float",
                "Int",
                "Optional",
                "Result",
                "Set",
                "String",
                "URL",
            ],
            ..Traits::DEFAULT
        }
    }

    fn module<'a>(&self, engine: &mut Engine<'a>, _from: Place<'a>, specifier: &'a str) -> Meaning<'a> {
        match is_target(engine, specifier) {
            true => Meaning::outside(Ty::Namespace(specifier)),
            false => engine.external(Name::new(specifier)),
        }
    }

    fn visible<'a>(&self, engine: &mut Engine<'a>, from: File<'a>, candidates: &mut Vec<Bound<'a>>) {
        let mut ranked: Vec<_> =
            candidates.iter().filter_map(|&it| Some((distance(engine, from, it.symbol()?), it))).collect();
        ranked.retain(|((reach, _), _)| *reach <= Reach::Imported);
        let best = ranked.iter().map(|each| each.0).min();
        *candidates =
            ranked.into_iter().filter(|(far, it)| it.is_function() || Some(*far) == best).map(|each| each.1).collect();
    }

    fn unbound<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, name: Name<'a>, want: Want) -> Meaning<'a> {
        for extension in from.chain().filter(|place| place.kind() == ScopeKind::Extension) {
            if let Ty::Instance(extended, _) = engine.this_at(extension)
                && engine.generic_names(extended).any(|parameter| parameter == name)
            {
                return Meaning::new(engine.type_of(Ty::Param(extended, name)), Target::Local);
            }
        }
        let is_in_type = from.chain().any(|place| matches!(place.kind(), ScopeKind::Type | ScopeKind::Extension));
        // An Xcode target may compile a package's files as its own, and a macro or a wrapper may declare `_name`.
        let may_be_seen = |engine: &mut Engine<'a>| {
            engine.namespace_bindings("", name).iter().any(|it| !it.is_private())
                && target_of(engine, from.file).is_none()
        };
        if name.text.starts_with('_') || is_in_type && ASSOCIATED_TYPES.contains(&name.text) || may_be_seen(engine) {
            return Meaning::UNKNOWN;
        }
        if want == Want::Type || name.text.starts_with(char::is_uppercase) {
            if imports(engine, from.file, name.text) && is_target(engine, name.text)
                || ["Swift", "Foundation", "SwiftUI"].contains(&name.text)
            {
                return Meaning::outside(Ty::Namespace(name.text));
            }
            let path = engine.root_path(name.text);
            return engine.library_type(name, path);
        }
        let this = if is_in_type { engine.this_at(from) } else { Ty::Never };
        let types = engine.all_types(this);
        match types.iter().any(|&ty| ty.is_library() || ty == Ty::Unknown) {
            // It may as well be a global, so it has no owner's path.
            true => match member(engine, from.file, this, name, want) {
                found if found.target == Target::Outside => Meaning::outside(found.ty),
                found => found,
            },
            false => Meaning::outside(Ty::Unknown),
        }
    }

    fn undeclared_member<'a>(
        &self,
        engine: &mut Engine<'a>,
        from: File<'a>,
        of: Ty<'a>,
        name: Name<'a>,
        want: Want,
    ) -> Option<Meaning<'a>> {
        Some(match of {
            Ty::Namespace(module) => in_module(engine, module, name, want),
            // The initialiser that the language supplies.
            Ty::Type(&Ty::Instance(place, _)) if name.text == "init" => {
                engine.naming(of, place.symbol()?, rutter_model::Evidence::Type)
            }
            Ty::Type(Ty::Foreign(..)) if name.text == "init" => Meaning::outside(of),
            Ty::Type(_) if name.text.starts_with(char::is_uppercase) => {
                engine.undescribed_member(from, of, name, Want::Type)
            }
            _ => member(engine, from, of, name, want),
        })
    }

    fn narrow<'a>(
        &self,
        engine: &mut Engine<'a>,
        file: File<'a>,
        id: ExprId,
        found: Meaning<'a>,
        want: Want,
    ) -> Meaning<'a> {
        match file.expr(id) {
            Expr::Name { .. } | Expr::Member { .. } | Expr::Path { .. } => {
                let found = members::nearest(engine, file, found, want);
                if want == Want::Call { members::for_receiver(engine, file, id, found) } else { found }
            }
            _ => found,
        }
    }

    fn callee<'a>(
        &self,
        engine: &mut Engine<'a>,
        file: File<'a>,
        call: ExprId,
        named: Meaning<'a>,
    ) -> Option<Meaning<'a>> {
        let chosen = members::callee(engine, file, call, named);
        engine.ruled_out(file, call, chosen.unwrap_or(named)).or(chosen)
    }

    fn result<'a>(&self, engine: &mut Engine<'a>, file: File<'a>, call: ExprId, callee: Ty<'a>) -> Option<Ty<'a>> {
        match callee {
            Ty::All([first, _]) if first.builtin() == Some("View") => Some(callee),
            _ => engine.undescribed_result(file, call, callee),
        }
    }

    fn fit<'a>(&self, engine: &mut Engine<'a>, argument: Ty<'a>, parameter: Ty<'a>) -> Option<Fit> {
        let is_known = |ty: Ty<'a>| matches!(ty, Ty::Instance(..) | Ty::Foreign(..));
        if !is_known(argument)
            || !is_known(parameter)
            || parameter.builtin() == Some("Any")
            || engine.is_a(argument, parameter)
        {
            return None;
        }
        let row = |ty: Ty<'a>| LITERALS.iter().position(|row| ty.builtin().is_some_and(|name| row.contains(&name)));
        let is_tuple = |ty: Ty<'a>| matches!(ty, Ty::Instance(place, _) if place.symbol().is_none());
        let takes_literals = |ty: Ty<'a>| matches!(ty, Ty::Foreign(name, ..) if name.text.starts_with("ExpressibleBy") || name.text == "OptionSet");
        match (row(argument), row(parameter)) {
            (Some(ours), Some(theirs)) if ours == theirs => Some(Fit::Converted),
            (Some(_), None) if engine.lineage(parameter).into_iter().any(takes_literals) => Some(Fit::Unsure),
            _ if argument == opaque() || is_tuple(argument) || is_tuple(parameter) => Some(Fit::Unsure),
            _ if is_protocol(parameter) && engine.lineage(argument).iter().any(|ty| ty.is_library()) => {
                Some(Fit::Unsure)
            }
            _ if argument.is_library() && matches!(parameter, Ty::Foreign(..)) => Some(Fit::Unsure),
            _ => None,
        }
    }

    fn publish(&self, _path: &str, facts: Facts<'_>, keys: &mut Vec<Key>) {
        modules::publish(facts, keys);
        publish_members(facts, keys);
    }

    fn relate<'a>(&self, engine: &mut Engine<'a>, file: File<'a>, relations: &mut Vec<Relation>) {
        engine.relate_fields(file, relations);
    }
}

/// `Module.name`
fn in_module<'a>(engine: &mut Engine<'a>, module: &'a str, name: Name<'a>, want: Want) -> Meaning<'a> {
    for bound in engine.namespace_bindings("", name) {
        if target_of(engine, bound.file).is_some_and(|target| target.1 == module) {
            return engine.bound_at(bound.file.at(bound.row.scope), name, END, want).unwrap_or(Meaning::UNKNOWN);
        }
    }
    if is_target(engine, module) {
        return Meaning::UNKNOWN;
    }
    let path = engine.root_path(name.text);
    engine.in_prelude(name, want).unwrap_or_else(|| match name.text.starts_with(char::is_uppercase) {
        true => engine.library_type(name, path),
        false => Meaning::outside(Ty::Unknown),
    })
}

/// A member that the type of `of` does not declare.
fn member<'a>(engine: &mut Engine<'a>, from: File<'a>, of: Ty<'a>, name: Name<'a>, want: Want) -> Meaning<'a> {
    let instance = if let Ty::Type(&instance) = of { instance } else { of };
    // It takes any message that Objective-C can send.
    if instance.builtin() == Some("AnyObject") {
        return Meaning::UNKNOWN;
    }
    let (types, mut found) = (engine.all_types(instance), Vec::new());
    // A library's type adopts the project's protocols through extensions.
    for &ty in types.iter().filter(|ty| matches!(ty, Ty::Foreign(..))) {
        for &extension in engine.extensions(ty) {
            found.extend(engine.written_supertypes(extension));
        }
    }
    // An optional is read as what it wraps. A library's type may have a `map` of its own.
    if !types.iter().any(|ty| matches!(ty, Ty::Foreign(..))) || !types[0].is_library() {
        found.push(engine.builtin("Optional", &[instance]));
    }
    if let Some(declared) = found.into_iter().find_map(|ty| engine.declared_member(ty, name, want)) {
        return declared;
    }
    let undescribed = engine.undescribed_member(from, of, name, want);
    // Each of SwiftUI's modifiers gives a view.
    match types.iter().find(|ty| ty.builtin() == Some("View")) {
        Some(&view) if want == Want::Call && instance == of && undescribed.target == Target::Outside => {
            Meaning { ty: Ty::All(engine.slice(&[view, opaque()])), ..undescribed }
        }
        _ => undescribed,
    }
}
