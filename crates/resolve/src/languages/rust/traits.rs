//! The methods that a value has from an installed library's trait, which its file imports.

use rutter_model::{Binding, BindingFlags, Name, ScopeKind};

use super::{is_trait, trait_method_key};
use crate::engine::{Bound, Engine};
use crate::ty::{File, Meaning, Place, Symbol, Ty, Want};

/// A method that a type does not declare, if just one trait in scope has it. A derive, or an implementation in the trait's
/// own crate, has then given the type that trait.
pub(super) fn method<'a>(
    engine: &mut Engine<'a>,
    from: File<'a>,
    of: Ty<'a>,
    name: Name<'a>,
    want: Want,
) -> Option<Meaning<'a>> {
    let is_asked = engine.installed().is_some() && from == engine.home() && want != Want::Type;
    if !is_asked || engine.is_published(trait_method_key(name.text)) {
        return None;
    }
    let mut traits = imported(engine, from);
    traits.retain(|&place| !engine.bindings(place, name).is_empty());
    let [only] = traits[..] else { return None };
    implemented(engine, only, of, name).or_else(|| engine.member_along(&[Ty::Instance(only, &[])], of, name, want))
}

fn imported<'a>(engine: &mut Engine<'a>, from: File<'a>) -> Vec<Place<'a>> {
    let is_capitalised = |name: &str| name.starts_with(char::is_uppercase);
    let mut symbols: Vec<Symbol<'a>> = Vec::new();
    for row in from.bindings().iter().filter(|row| row.def.get().is_none() && row.flags.contains(BindingFlags::ALIAS)) {
        let bound = from.str(row.name);
        if bound == "_" || is_capitalised(bound) {
            symbols.extend(engine.meaning(from, row.value, Want::Type).symbols());
        } else if bound == Binding::WILDCARD
            && let Ty::Module(module) = engine.meaning(from, row.value, Want::Type).ty
            && module.file.is_installed()
        {
            for row in module.file.bindings().iter().filter(|row| row.scope == module.scope) {
                let name = module.file.name(row.name);
                if name.text == "_" {
                    symbols.extend(engine.meaning(module.file, row.value, Want::Type).symbols());
                } else if is_capitalised(name.text) {
                    symbols.extend(engine.module_member(module, name, Want::Type).iter().flat_map(|it| it.symbols()));
                }
            }
        }
    }
    let mut places: Vec<_> =
        symbols.into_iter().filter(|it| it.file.is_installed()).filter_map(Symbol::place).collect();
    places.retain(|place| is_trait(*place.file, place.scope));
    places.sort_by_key(|place| (place.file.path(), place.scope));
    places.dedup();
    places
}

/// The method in the implementation for the type of `of` that the trait's own crate has.
fn implemented<'a>(engine: &mut Engine<'a>, contract: Place<'a>, of: Ty<'a>, name: Name<'a>) -> Option<Meaning<'a>> {
    let Ty::Instance(own, _) = of else { return None };
    for id in engine.installed()?.extending(contract.file.path(), own.name().text) {
        let file = engine.open(id);
        for row in file.bindings_of(name) {
            let place = file.at(row.scope);
            let is_of = |ty: Ty<'a>, wanted: Place<'a>| matches!(ty, Ty::Instance(place, _) if place == wanted);
            if place.kind() == ScopeKind::Extension
                && is_of(engine.this_at(place), own)
                && engine.written_supertypes(place).into_iter().any(|ty| is_of(ty, contract))
            {
                let env = engine.extension_env(place, of, of)?;
                return engine.meaning_of(&mut [Bound { file, row, env }][..].into(), Want::Call, Some(of));
            }
        }
    }
    None
}
