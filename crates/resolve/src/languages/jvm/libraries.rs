//! What is known of libraries by their packages.

use rutter_model::{BindingFlags, Name};

use super::is_in_java_lang;
use crate::engine::Engine;
use crate::ty::{File, Meaning, Place, Qualified, Ty, Want};

/// The package that a scope of the prelude stands for. Such a one is an object, with that name in backticks.
pub(super) fn package<'a>(place: Place<'a>) -> Option<&'a str> {
    place.name().text.strip_prefix('`')?.strip_suffix('`').filter(|_| place.file.is_prelude())
}

pub(super) fn described<'a>(engine: &mut Engine<'a>, of: Ty<'a>, name: Name<'a>) -> Option<Meaning<'a>> {
    let Ty::Namespace(path) = of else { return None };
    if !engine.has_builtin(name.text) {
        return None;
    }
    let object = Name::new(engine.text(format!("`{path}`").into()));
    let object = engine.in_prelude(object, Want::Value)?.ty;
    [Want::Type, Want::Call].into_iter().find_map(|want| engine.declared_member(object, name, want))
}

/// Generated classes lie in the project's own packages, where they need no import, or among its view bindings.
pub(super) fn may_be_generated<'a>(engine: &mut Engine<'a>, from: File<'a>, path: Qualified, is_named: bool) -> bool {
    let path = engine.spelled(path);
    let parts = Vec::from_iter(path.split('.'));
    let first = parts.iter().position(|part| part.starts_with(char::is_uppercase)).unwrap_or(parts.len() - 1);
    let (package, name) = (parts[..first].join("."), parts[first]);
    if package.is_empty() {
        return !is_in_java_lang(name);
    }
    // What a wildcard seems to bring may as well be of the file's own package.
    let is_imported = |row: rutter_model::Binding| row.flags.contains(BindingFlags::ALIAS);
    let is_assumed = is_named
        && !from.0.wildcards.is_empty()
        && !engine.bindings_anywhere(from, Name::new(name)).iter().any(is_imported);
    is_assumed || package.ends_with(".databinding") || engine.has_namespace(&package)
}
