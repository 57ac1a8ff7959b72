//! Elixir: a module's name is global, once an alias for its first part is spelled out.

use rutter_model::{Evidence, Facts, Key, Kind, Name, ScopeId, ScopeKind};

use crate::engine::Engine;
use crate::keys;
use crate::rules::{Overloading, Rules, Traits};
use crate::ty::{File, Meaning, Place, Ty, Want};

pub(super) struct Elixir;

/// The name under which a module binds each one that it uses.
const USE: &str = "<use>";

impl Rules for Elixir {
    fn traits(&self) -> &Traits {
        &Traits { overloading: Overloading::Hiding, ..Traits::DEFAULT }
    }

    fn module<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, specifier: &'a str) -> Meaning<'a> {
        let (first, rest) = specifier.split_at(specifier.find('.').unwrap_or(specifier.len()));
        let alias = Name::new(engine.text(format!("alias {first}").into()));
        let path = match engine.lookup(from, alias, u32::MAX - 1, Want::Type).ty {
            Ty::Namespace(aliased) => engine.text([aliased, rest].concat().into()),
            _ => specifier.trim_start_matches("Elixir."),
        };
        let defines = |place: &Place<'a>| {
            place.kind() == ScopeKind::Namespace && place.file.str(place.file.scope(place.scope).path) == path
        };
        let files = engine.providers(module_key(path));
        let scopes = files.iter().flat_map(|file| (0..file.scopes().len() as u32).map(|id| file.at(ScopeId(id))));
        match scopes.filter(defines).find_map(Place::symbol) {
            Some(module) => engine.naming(Ty::Namespace(path), module, Evidence::Import),
            // `use` may have made an alias for one of the project's modules.
            None if is_under_use(engine, from) && engine.is_published(last_part_key(path)) && !path.contains('.') => {
                Meaning::UNKNOWN
            }
            None => Meaning::outside(Ty::Namespace(path)),
        }
    }

    /// `use` may have given a module any function.
    fn undeclared_member<'a>(
        &self,
        engine: &mut Engine<'a>,
        _from: File<'a>,
        of: Ty<'a>,
        _name: Name<'a>,
        _want: Want,
    ) -> Option<Meaning<'a>> {
        let Ty::Namespace(path) = of else { return None };
        uses_macros(engine, path).then_some(Meaning::UNKNOWN)
    }

    fn unbound<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, _name: Name<'a>, _want: Want) -> Meaning<'a> {
        // What a macro quotes is looked up wherever that macro is used.
        let is_macro = |place: Place<'a>| {
            place.symbol().and_then(|symbol| symbol.row()).is_some_and(|def| def.kind() == Kind::Macro)
        };
        let is_unsure = from.chain().any(is_macro) || is_under_use(engine, from);
        if is_unsure { Meaning::UNKNOWN } else { Meaning::outside(Ty::Unknown) }
    }

    /// A function is bound with its arity.
    fn spelling<'s>(&self, name: &'s str) -> &'s str {
        name.split_once('/').map_or(name, |(function, _)| function)
    }

    fn publish(&self, _path: &str, facts: Facts<'_>, keys: &mut Vec<Key>) {
        let modules = facts.scopes().iter().filter(|scope| scope.kind() == ScopeKind::Namespace);
        for path in modules.map(|module| facts.str(module.path)) {
            keys.extend([module_key(path), last_part_key(path)]);
        }
    }
}

fn uses_macros<'a>(engine: &mut Engine<'a>, module: &'a str) -> bool {
    !engine.namespace_bindings(module, Name::new(USE)).is_empty()
}

fn module_key(path: &str) -> Key {
    keys::key("elixir module", &[path])
}

/// Files with a module that an alias of this name could stand for.
fn last_part_key(path: &str) -> Key {
    keys::key("elixir alias", &[path.rsplit('.').next().unwrap_or(path)])
}

/// Whether a module around `from` uses one of the project's, whose macros may bring in any name.
fn is_under_use<'a>(engine: &mut Engine<'a>, from: Place<'a>) -> bool {
    let mut modules = from.chain().filter(|place| place.kind() == ScopeKind::Namespace);
    modules.any(|module| {
        let mut uses = engine.bindings(module, Name::new(USE)).iter();
        uses.any(|row| !engine.meaning(module.file, row.value, Want::Type).symbols().is_empty())
    })
}
