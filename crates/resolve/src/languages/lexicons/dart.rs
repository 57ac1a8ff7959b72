//! Dart's core library, and the parts and extensions that may add to a library's names.

use rutter_model::Expr;

use super::{Lexicon, Use};
use crate::absence::Supplier;
use crate::engine::Engine;
use crate::paths;
use crate::ty::{Place, Ty};

pub(super) struct Dart;

/// The names of `dart:core` that a project is likely to define as well.
const CORE: &str = "Comparable Comparator DateTime Duration Enum Error Exception Function Future Invocation Iterable \
    Iterator List Map MapEntry Match Pattern Record RegExp Runes Set Sink StackTrace StateError Stopwatch Stream Symbol \
    Type Uri assert deprecated dynamic identical override print";
const OF_EVERY_OBJECT: &str = "hashCode noSuchMethod runtimeType toString call new index name values";

impl Lexicon for Dart {
    fn name<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>) -> Supplier {
        if site.is_in(CORE) || site.is_in(OF_EVERY_OBJECT) || site.name.contains('$') {
            return Supplier::Language;
        }
        Supplier::Standard
    }

    fn member<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>, _owner: Ty<'a>) -> Supplier {
        if site.is_in(OF_EVERY_OBJECT) { Supplier::Language } else { Supplier::Standard }
    }

    fn import<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>) -> Option<(Supplier, Vec<String>)> {
        let path = paths::join(paths::folder(site.from.file.path()), site.name)?;
        // `cart.g.dart` is written by a build.
        let is_written = !site.name.contains([':', ' ']) && paths::file_name(&path).matches('.').count() == 1;
        is_written.then(|| (Supplier::Rare.when(path.contains("gen") || path.contains("l10n")), vec![path]))
    }

    fn export<'a>(&self, _engine: &mut Engine<'a>, _site: Use<'a>, _module: Place<'a>) -> Supplier {
        Supplier::Likely
    }

    fn holds_to_header<'a>(&self, _: &mut Engine<'a>, site: Use<'a>, callee: Ty<'a>, function: Place<'a>) -> bool {
        // A class's named constructors are called through it too.
        let is_call = matches!(site.from.file.expr(site.reference.expr), Expr::Call { .. });
        is_call && matches!(callee, Ty::Function([_])) && function.name().text == site.name
    }
}
