//! Tables, columns, keys and classes of style, which code reaches through strings, and a column through its model's field too.

use rutter_graph::View;
use rutter_model::{BindingFlags, DefRef, Facts, FileId, Kind, Shared};

use crate::family::kind_of;

/// The tables and columns that a file defines, each with its global name.
pub(crate) fn stored_in(facts: Facts<'_>, file: FileId) -> impl Iterator<Item = (DefRef, &str)> {
    let globals = facts.bindings().iter().filter(|row| row.flags.contains(BindingFlags::GLOBAL));
    let named = globals.map(move |row| (DefRef { file, def: row.def }, facts.str(row.name)));
    named.filter(|(_, global)| Shared::is_of_a_database(global))
}

pub(crate) fn is_stored(view: &View, symbol: DefRef) -> bool {
    let Some(def) = symbol.def.get() else { return false };
    let facts = view.facts(symbol.file);
    let name = facts.str(facts.def(def).name);
    let shared = match facts.def(def).kind() {
        Kind::Table | Kind::Struct => Shared::Table(name),
        Kind::Field => Shared::Column(facts.owner_name(def), name),
        _ => return false,
    };
    facts.bindings_of(rutter_model::Name::new(&shared.global())).iter().any(|row| row.def == def)
}

/// The fields of models that stand for a column.
pub(crate) fn mapped_fields(view: &View, column: DefRef) -> Vec<DefRef> {
    let sites = if is_stored(view, column) { view.references(column) } else { Vec::new() };
    let is_mapping = |site: rutter_graph::Site| {
        let reference = view.reference(site);
        let field = DefRef { file: site.file, def: reference.within.get()? };
        let def = view.def(field);
        let is_own_line = def.kind() == Kind::Field && def.line == reference.line && reference.column == 0;
        (is_own_line && reference.framework.get().is_some()).then_some(field)
    };
    sites.into_iter().filter_map(is_mapping).collect()
}

pub(crate) fn is_style(view: &View, symbol: DefRef) -> bool {
    kind_of(view, symbol) == Some(Kind::Class) && view.name(symbol).starts_with('.')
}

/// Whether its uses are read in every language, whatever is read in its own.
pub fn is_named_by_strings(view: &View, symbol: DefRef) -> bool {
    kind_of(view, symbol) == Some(Kind::Key) || is_style(view, symbol) || is_stored(view, symbol)
}
