//! The expressions that only frameworks write. They cross files and languages with no import.

use rutter_model::{Binding, BindingFlags, DefId, Endpoint, Evidence, Key, Name, Shared};

use super::Engine;
use super::bindings::{Bound, Bounds};
use crate::ty::{File, Meaning, Symbol, Target, Ty, Want};

/// More definitions than this of one global name say nothing of which is meant.
const MOST_CANDIDATES: usize = 64;

impl<'a> Engine<'a> {
    /// The `ordinal`-th definition called `name` in the file at `path`, or with no name the file.
    pub(super) fn addressed(&mut self, path: &str, name: Name<'a>, ordinal: u32, want: Want) -> Meaning<'a> {
        let Some(file) = self.file(path) else { return Meaning::UNKNOWN };
        if name.text.is_empty() {
            return self.file_module(file).by(Evidence::Framework);
        }
        let rows = self.bindings_anywhere(file, name);
        let Some(def) = file.defs_named(name.text).nth(ordinal as usize) else { return Meaning::UNKNOWN };
        self.typed(Symbol { file, def }, rows.iter().find(|row| row.def == def), want)
    }

    fn typed(&mut self, symbol: Symbol<'a>, row: Option<Binding>, want: Want) -> Meaning<'a> {
        // The rules of one language make no sense of another's types.
        let row = row.filter(|_| symbol.file.family() == self.family);
        let mut bounds: Bounds<'a> = row.map(|row| Bound::new(symbol.file, row)).into_iter().collect();
        let ty = self.meaning_of(&mut bounds, want, None).map_or(Ty::Unknown, |meaning| meaning.ty);
        self.naming(ty, symbol, Evidence::Framework)
    }

    pub(super) fn global(&mut self, names: &'a str) -> Meaning<'a> {
        let mut each = names.split(Shared::OR).map(|name| self.global_bindings(name));
        let found = each.find(|found| !found.is_empty()).unwrap_or_default();
        if let [(file, row)] = found[..]
            && row.value.get().is_some()
        {
            return self.typed(Symbol { file, def: row.def }, Some(row), Want::Value);
        }
        self.one_of(found.into_iter().map(|(file, row)| Symbol { file, def: row.def }).collect())
    }

    pub(super) fn requested(&mut self, endpoint: &'a str) -> Meaning<'a> {
        let Some(request) = Endpoint::parse(endpoint) else { return Meaning::UNKNOWN };
        let mut routes = Vec::new();
        for key in request.request_keys() {
            routes.extend(self.global_bindings(&key).into_iter().map(|(file, row)| Symbol { file, def: row.def }));
        }
        // A test's own little application serves nobody else.
        routes.retain(|route| route.file == self.home || !self.project.is_test(route.file.0.id));
        let named = routes.into_iter().filter_map(|route| Some((route, Endpoint::parse(route.name().text)?)));
        self.one_of(request.best(named))
    }

    pub(super) fn global_bindings(&mut self, name: &str) -> Vec<(File<'a>, Binding)> {
        let mut found = Vec::new();
        for &file in self.providers(Key::global(name)) {
            let rows = self.bindings_anywhere(file, Name::new(name)).iter();
            let rows = rows.filter(|row| row.flags.contains(BindingFlags::GLOBAL) && row.def != DefId::NONE);
            found.extend(rows.map(|row| (file, row)));
        }
        found
    }

    /// What the project does not define is another's: a library's key, or another service's route.
    fn one_of(&self, symbols: Vec<Symbol<'a>>) -> Meaning<'a> {
        match symbols.len() {
            0 => Meaning::outside(Ty::Unknown),
            1..=MOST_CANDIDATES => {
                Meaning::new(Ty::Unknown, Target::Symbols(self.slice(&symbols), Evidence::Framework))
            }
            _ => Meaning::UNKNOWN,
        }
    }
}
