//! In C and C++ a header that is out of sight, or a macro, may supply any name.

use rutter_model::{DefFlags, Expr, Kind, LanguageId};

use super::{Lexicon, Use};
use crate::absence::Supplier;
use crate::engine::Engine;
use crate::paths;
use crate::ty::{Place, Symbol, Ty, Want};

pub(super) struct C;

impl Lexicon for C {
    fn name<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>) -> Supplier {
        // A macro may declare variables, and a condition ask for any name.
        let file = site.from.file;
        let is_in_macro = file.def_chain(site.reference.within).any(|def| file.def(def).kind() == Kind::Macro);
        let is_tested = site.reference.within.get().is_none() && !site.name.contains(char::is_lowercase);
        if !site.is_call() && (is_in_macro || is_tested) { Supplier::Language } else { Supplier::Likely }
    }

    fn member<'a>(&self, _engine: &mut Engine<'a>, _site: Use<'a>, _owner: Ty<'a>) -> Supplier {
        Supplier::Likely
    }

    fn namespace<'a>(&self, engine: &mut Engine<'a>, _site: Use<'a>, path: &'a str) -> Option<Supplier> {
        (path.is_empty() || engine.has_namespace(path) && !path.starts_with("std")).then_some(Supplier::Likely)
    }

    /// The build may write a header, or find it in a library.
    fn import<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>) -> Option<(Supplier, Vec<String>)> {
        let written = site.name.strip_prefix('"')?.trim_end_matches('"');
        let meaning = engine.meaning(site.from.file, site.reference.expr, Want::Value);
        let stems = paths::folders(site.from.file.path()).filter_map(|folder| paths::join(folder, written));
        let is_configuration = written.contains("conf") || written.contains("version");
        let supplier = if written.contains('/') || is_configuration { Supplier::Likely } else { Supplier::Rare };
        meaning.is_library().then(|| (supplier, stems.collect()))
    }

    /// Any class may be a friend.
    fn enforces_access<'a>(&self, _engine: &mut Engine<'a>, _symbol: Symbol<'a>) -> bool {
        false
    }

    fn has_imports(&self) -> bool {
        false
    }

    fn holds_to_header<'a>(
        &self,
        _engine: &mut Engine<'a>,
        site: Use<'a>,
        callee: Ty<'a>,
        function: Place<'a>,
    ) -> bool {
        // `f()` takes anything, an argument that is a macro may stand for several, and in C++ an overload may be a library's.
        let file = site.from.file;
        let is_c = file.language_id() == LanguageId::C && function.file.language_id() == LanguageId::C;
        let may_expand = site.arguments().into_iter().any(|argument| {
            let named = if let Expr::Call { callee, .. } = file.expr(argument) { callee } else { argument };
            matches!(file.expr(named), Expr::Name { name, .. } if !file.str(name).contains(char::is_lowercase))
        });
        is_c && matches!(callee, Ty::Function(_))
            && function.file.scope(function.scope).params.len > 0
            && !may_expand
            && !function.has(DefFlags::CONDITIONAL | DefFlags::DECORATED)
            && !file.def_chain(site.reference.within).any(|def| file.def(def).kind() == Kind::Macro)
    }
}
