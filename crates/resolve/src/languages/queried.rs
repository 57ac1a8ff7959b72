//! The languages that are read by a query. Their facts have no types, so whatever scopes and modules do not
//! settle stays possible.

use rutter_model::{Evidence, Facts, Key, LanguageId, Name, ScopeId, ScopeKind};

use super::scripts::{name_key, script};
use crate::engine::{Bound, Engine};
use crate::rules::{Overloading, Rules, Traits};
use crate::ty::{File, Meaning, Place, Ty, Want};
use crate::{keys, paths};

struct Queried {
    traits: Traits,
    modules: Modules,
}

#[derive(Clone, Copy, PartialEq)]
enum Modules {
    /// Every file adds to namespaces that all see, and a name may be spelled from within one.
    Shared,
    /// A module declares its full name, so that one which no file declares is a library's.
    Declared,
    /// A module is a file, imported by its path.
    Files,
    /// The same, and it is known everywhere by its file's name, capitalised.
    FileNames,
    /// The same, and it is known everywhere by its `class_name`.
    ClassNames,
}

const PLAIN: Traits = Traits { dynamic: true, overloading: Overloading::Hiding, ..Traits::DEFAULT };
const CLASSES: Traits = Traits { implicit_this: true, ..PLAIN };

pub(super) fn rules(family: LanguageId) -> &'static dyn Rules {
    match family {
        LanguageId::Groovy => &Queried { traits: CLASSES, modules: Modules::Shared },
        LanguageId::ObjectiveC | LanguageId::R | LanguageId::Julia | LanguageId::Fortran => {
            &Queried { traits: PLAIN, modules: Modules::Shared }
        }
        LanguageId::FSharp => &Queried {
            traits: Traits { global_namespace: true, nested_namespaces: true, ..PLAIN },
            modules: Modules::Shared,
        },
        LanguageId::Clojure | LanguageId::Erlang | LanguageId::Haskell | LanguageId::Perl => {
            &Queried { traits: PLAIN, modules: Modules::Declared }
        }
        LanguageId::Solidity => &Queried { traits: CLASSES, modules: Modules::Files },
        LanguageId::OCaml => &Queried { traits: PLAIN, modules: Modules::FileNames },
        LanguageId::GdScript => &Queried { traits: CLASSES, modules: Modules::ClassNames },
        _ => &Queried { traits: PLAIN, modules: Modules::Files },
    }
}

impl Rules for Queried {
    fn traits(&self) -> &Traits {
        &self.traits
    }

    fn module<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, specifier: &'a str) -> Meaning<'a> {
        let path = engine.text(specifier.trim_start_matches('.').replace("::", ".").into());
        if let Some(declared) = declared(engine, from.file, path).filter(|_| self.modules != Modules::ClassNames) {
            return declared;
        }
        // Godot starts a path from the project's root with `res://`.
        if let Some(file) = script(engine, from.file, specifier.trim_start_matches("res://")) {
            return engine.file_module(file);
        }
        // Perl's own words for a package, and a header that is missing, prove nothing.
        let is_full_name = !["SUPER", "main", "__PACKAGE__"].contains(&specifier) && !specifier.ends_with(".hrl");
        match self.modules {
            Modules::Declared if is_full_name => engine.external(Name::new(specifier)),
            Modules::FileNames | Modules::ClassNames => {
                let mut names = specifier.split('.').map(Name::new);
                let first = names.next().map_or(Meaning::UNKNOWN, |name| engine.lookup(from, name, END, Want::Type));
                names.fold(first, |outer, name| engine.member(from.file, outer.ty, name, Want::Type))
            }
            _ => Meaning::UNKNOWN,
        }
    }

    /// A module may export what it only imports, or what a macro makes.
    fn undeclared_member<'a>(
        &self,
        _engine: &mut Engine<'a>,
        _from: File<'a>,
        of: Ty<'a>,
        _name: Name<'a>,
        _want: Want,
    ) -> Option<Meaning<'a>> {
        matches!(of, Ty::Namespace(_) | Ty::Module(_)).then_some(Meaning::UNKNOWN)
    }

    fn unbound<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, name: Name<'a>, _want: Want) -> Meaning<'a> {
        if !matches!(self.modules, Modules::FileNames | Modules::ClassNames) {
            return Meaning::UNKNOWN;
        }
        let files = engine.providers(module_key(from.file.family(), name.text));
        let depth = |file: &File<'a>| paths::shared_depth(file.path(), from.file.path());
        let deepest = files.iter().map(depth).max();
        let mut nearest = files.iter().filter(|file| Some(depth(file)) == deepest && **file != from.file);
        match (nearest.next(), nearest.next()) {
            (Some(&only), None) => engine.file_module(only),
            _ => Meaning::UNKNOWN,
        }
    }

    /// Several programs of one project may each have a module of the same name.
    fn settles(&self, _own: Bound<'_>) -> bool {
        self.modules == Modules::Declared
    }

    fn publish(&self, path: &str, facts: Facts<'_>, keys: &mut Vec<Key>) {
        let family = facts.family();
        keys.push(name_key(family, path));
        let modules = facts.scopes().iter().filter(|it| it.kind() == ScopeKind::Namespace && it.def.get().is_some());
        keys.extend(modules.map(|module| module_key(family, facts.str(module.path))));
        if let (Modules::FileNames, Some(stem)) = (self.modules, paths::file_name(path).strip_suffix(".ml")) {
            let (first, rest) = stem.split_at(stem.ceil_char_boundary(1));
            keys.push(module_key(family, &(first.to_uppercase() + rest)));
        }
    }
}

const END: u32 = u32::MAX - 1;

fn module_key(family: &str, path: &str) -> Key {
    keys::key("queried module", &[family, path])
}

/// The namespace with this full path, and its definition if it has just one.
fn declared<'a>(engine: &mut Engine<'a>, from: File<'a>, path: &'a str) -> Option<Meaning<'a>> {
    if path.is_empty() || !engine.has_namespace(path) {
        return None;
    }
    let is_it = |place: &Place<'a>| {
        place.kind() == ScopeKind::Namespace && place.file.str(place.file.scope(place.scope).path) == path
    };
    let symbol = match engine.providers(module_key(from.family(), path)) {
        [file] => (0..file.scopes().len() as u32).map(|id| file.at(ScopeId(id))).find(is_it).and_then(Place::symbol),
        _ => None,
    };
    let ty = Ty::Namespace(path);
    Some(symbol.map_or(Meaning::outside(ty), |symbol| engine.naming(ty, symbol, Evidence::Import)))
}
