//! Symbols and files by name: exactly, by a part of the name, or despite a typo.

mod exact;
mod loose;

use std::cmp::Reverse;

pub use exact::named;
pub use loose::{NameMatch, nearest_names, search_names, search_paths};
use rutter_graph::View;
use rutter_model::{DefFlags, DefRef};

use crate::Area;
use crate::translations::Localised;

/// `shop::Cart.total` as its qualifiers and its last name.
fn split_qualified(text: &str) -> (Vec<&str>, &str) {
    let mut segments: Vec<&str> = text
        .split(['.', ':', '#', '\\', '/'])
        .flat_map(|part| part.split("->"))
        .filter(|part| !part.is_empty())
        .collect();
    let name = segments.pop().unwrap_or(text);
    (segments, name)
}

/// Sorts first the namesake that a person most likely means.
fn prominence(view: &View, symbol: DefRef) -> impl Ord + use<> {
    let area = Area::of_file(view.info(symbol.file));
    let locale = (area == Area::Translation).then(|| Localised::of(view.path(symbol.file))).flatten();
    let area = (area, locale.map_or(0, |locale| locale.distance_from_source()));
    let Some(def) = symbol.def.get().map(|_| view.def(symbol)) else { return (area, false, false, Reverse(0)) };
    let area = if def.flags.contains(DefFlags::TEST) { area.max((Area::Test, 0)) } else { area };
    let is_minor = def.flags.intersects(DefFlags::LOCAL | DefFlags::DECLARATION);
    (area, is_minor, def.kind().is_data(), Reverse(view.reference_count(symbol)))
}
