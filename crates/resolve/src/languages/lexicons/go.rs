//! Go's predeclared names. All else is in sight, but for dot imports and what a library's type brings.

use rutter_model::{Expr, Kind, Name};

use super::{Lexicon, Use};
use crate::absence::{Excuse, Supplier};
use crate::engine::Engine;
use crate::paths;
use crate::ty::{Place, Ty, Want};

pub(super) struct Go;

const PREDECLARED: &str = "any bool byte comparable complex64 complex128 error float32 float64 int int8 int16 int32 \
    int64 rune string uint uint8 uint16 uint32 uint64 uintptr true false iota nil append cap clear close complex copy \
    delete imag len make max min new panic print println real recover _";

impl Lexicon for Go {
    fn name<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>) -> Supplier {
        if site.is_in(PREDECLARED) {
            return Supplier::Language;
        }
        Supplier::Likely.when(site.is_qualifier() && has_unnamed_import(engine, site))
    }

    fn member<'a>(&self, _engine: &mut Engine<'a>, _site: Use<'a>, _owner: Ty<'a>) -> Supplier {
        Supplier::Nothing
    }

    /// `stringer` and its like write methods.
    fn own_type<'a>(&self, _engine: &mut Engine<'a>, _site: Use<'a>, ty: Place<'a>) -> Supplier {
        let kind = ty.symbol().and_then(|symbol| symbol.row()).map(|def| def.kind());
        Supplier::Rare.when(!matches!(kind, Some(Kind::Struct | Kind::Interface)))
    }

    fn library_type(&self, site: Use<'_>, ty: &str) -> Supplier {
        match ty {
            "_map" | "_slice" if site.is_call() => Supplier::Nothing,
            "error" => Supplier::Language.when(site.name == "Error"),
            _ => Supplier::Likely,
        }
    }

    fn namespace<'a>(&self, _engine: &mut Engine<'a>, _site: Use<'a>, _path: &'a str) -> Option<Supplier> {
        Some(Supplier::Nothing)
    }

    fn wildcard<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>, source: Ty<'a>) -> Supplier {
        Supplier::Likely.when(site.is_capitalised() && !matches!(source, Ty::Namespace(_)))
    }

    fn import<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>) -> Option<(Supplier, Vec<String>)> {
        let mut folders = paths::folders(site.from.file.path());
        let manifest = folders.find_map(|folder| engine.file(&paths::join(folder, "go.mod")?))?;
        let rest = site.name.strip_prefix(engine.settings(manifest, "module").next()?)?.strip_prefix('/')?;
        // Another module may have a path below this one's, and `go.mod` then names it.
        let supplier = Supplier::Rare.when(!rest.starts_with("internal/") && manifest.path() != "go.mod");
        let is_version = rest.strip_prefix('v').is_some_and(|it| it.starts_with(|c: char| c.is_ascii_digit()));
        let stem = paths::join(paths::folder(manifest.path()), rest).filter(|_| !is_version)?;
        Some((supplier, vec![stem]))
    }

    fn checks_members(&self, _site: Use<'_>) -> bool {
        true
    }

    fn holds_to_header<'a>(
        &self,
        _engine: &mut Engine<'a>,
        site: Use<'a>,
        callee: Ty<'a>,
        _function: Place<'a>,
    ) -> bool {
        // One call may give all the arguments. A type is converted to, or made by a literal.
        let is_handed_on =
            matches!(site.arguments()[..], [only] if matches!(site.from.file.expr(only), Expr::Call { .. }));
        !is_handed_on && matches!(callee, Ty::Function(_))
    }

    fn excuses(&self) -> &'static [Excuse] {
        const EXCUSES: &[Excuse] = &[
            Excuse::anywhere("//go:build ignore"),
            Excuse::anywhere("// +build ignore"),
            Excuse::anywhere("// ERROR"),
        ];
        EXCUSES
    }
}

/// Whether the file imports a library under a name that it never uses, and so one that was guessed wrongly.
fn has_unnamed_import<'a>(engine: &mut Engine<'a>, site: Use<'a>) -> bool {
    let file = site.from.file;
    engine.bindings(file.top(), Name::new("<import>")).iter().any(|import| {
        let guessed = file.bindings().iter().find(|row| row.value == import.value && row.name != import.name);
        let is_used = guessed
            .is_some_and(|row| file.exprs().any(|expr| matches!(expr, Expr::Name { name, .. } if name == row.name)));
        !is_used && !matches!(engine.meaning(file, import.value, Want::Value).ty, Ty::External { standard: true, .. })
    })
}
