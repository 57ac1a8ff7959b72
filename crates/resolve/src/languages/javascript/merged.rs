//! Declarations of one name that TypeScript joins: a namespace with a function, a class or a constant, and the parts of a
//! library's `declare module`.

use rutter_model::{DefId, Kind, LanguageId, Name, ScopeKind};

use crate::engine::Engine;
use crate::ty::{File, Meaning, Place, Symbol, Want};

/// A member of the namespace that has the name of `symbol`, and stands beside it.
pub(super) fn in_namespace_of<'a>(
    engine: &mut Engine<'a>,
    symbol: Symbol<'a>,
    name: Name<'a>,
    want: Want,
) -> Option<Meaning<'a>> {
    let parent = symbol.row()?.parent;
    let namesakes =
        engine.bindings_anywhere(symbol.file, symbol.name()).iter().map(|row| Symbol { def: row.def, ..symbol });
    let is_namespace = |it: &Symbol<'a>| it.row().is_some_and(|def| def.kind() == Kind::Module && def.parent == parent);
    namesakes.filter(is_namespace).find_map(|namespace| engine.exported_member(namespace.place()?, name, want))
}

/// The part of `declare module "specifier"` in a file that is no module itself.
pub(super) fn declared_module<'a>(file: File<'a>, specifier: &str) -> Option<Place<'a>> {
    let plain = |name: &str| name.trim_start_matches("node:").to_owned();
    let places =
        file.def_ids().filter_map(|def| Symbol { file, def }.place()).filter(|&place| is_declared_module(place));
    let places = places.filter(|place| plain(place.name().text) == plain(specifier) && super::is_script(*file));
    // `fs` and `node:fs` are both declared, and one only passes the other on.
    places.max_by_key(|place| place.symbol().and_then(Symbol::row).map(|def| def.end - def.start))
}

/// A namespace's name is bound, and that of such a module is not.
fn is_declared_module(place: Place<'_>) -> bool {
    let Some(symbol) = place.symbol().filter(|_| place.kind() == ScopeKind::Module) else { return false };
    symbol.row().is_some_and(|def| {
        def.parent == DefId::NONE && place.file.bindings_named(def.name).iter().all(|row| row.def != symbol.def)
    })
}

/// What the files beside that of `module` add to it.
pub(super) fn in_other_parts<'a>(
    engine: &mut Engine<'a>,
    module: Place<'a>,
    name: Name<'a>,
    want: Want,
) -> Option<Meaning<'a>> {
    let installed = engine.installed().filter(|_| module.file.is_installed() && is_declared_module(module))?;
    installed.declaring(LanguageId::JavaScript, module.file.path(), module.name().text, name.text).into_iter().find_map(
        |id| {
            let part = declared_module(engine.open(id), module.name().text).filter(|&part| part != module)?;
            engine.exported_member(part, name, want)
        },
    )
}
