//! C#'s implicit usings, the extension methods that libraries give to any type, and what source generators write.

use rutter_model::{Binding, DefFlags, Expr, Kind, Name, ScopeKind};

use super::{Lexicon, Use, has_word, is_declared};
use crate::absence::Supplier;
use crate::engine::Engine;
use crate::ty::{Place, Ty};

pub(super) struct CSharp;

/// The types of the usual implicit usings that a project is likely to define as well.
const STANDARD_NAMES: &str = "Action Activator Activity Application Array Assembly Attribute Binder Buffer Color \
    Comparer Component Console Constants Convert Converter Cookie Delegate Directory Encoder Encoding Endpoint \
    Environment Environments Event Exception Extensions File Func Group Host Image Index Label Lock Logger Lookup Match \
    Math Memory Module Monitor Mutex Options Page Parallel Path Point Process Program Progress Queue Random Range \
    Resources Results Semaphore Stack Stream Task Thread Timeout Timer Tuple Type Uri Version View Window \
    nameof value field args var dynamic nint nuint global _ unmanaged notnull";
const OF_EVERY_OBJECT: &str = "Equals Finalize GetHashCode GetType MemberwiseClone ReferenceEquals ToString Deconstruct \
    HasValue Value GetValueOrDefault HasFlag CompareTo Invoke BeginInvoke EndInvoke DynamicInvoke GetInvocationList";

impl Lexicon for CSharp {
    fn name<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>) -> Supplier {
        if site.is_in(STANDARD_NAMES) || site.is_in(OF_EVERY_OBJECT) {
            return Supplier::Language;
        }
        let file = site.from.file;
        let is_method = site.is_call() && matches!(file.expr(site.reference.expr), Expr::Call { .. });
        let is_variable = !site.is_capitalised() && !site.is_qualifier();
        // A `global using static` is written in another file, or in the project's.
        let opened = engine.namespace_bindings("", Name::new(Binding::WILDCARD));
        let has_static = opened.iter().any(|it| !matches!(it.file.expr(it.row.value), Expr::Namespace(_)));
        let has_library = opened.iter().any(|it| {
            matches!(it.file.expr(it.row.value), Expr::Namespace(path) if is_library(engine, site, it.file.str(path)))
        });
        if has_static {
            Supplier::Likely
        } else if is_method || is_variable {
            Supplier::Rare.when(is_variable)
        } else {
            Supplier::Standard.max(Supplier::Likely.when(has_library))
        }
    }

    fn member<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, owner: Ty<'a>) -> Supplier {
        if site.is_in(OF_EVERY_OBJECT) {
            return Supplier::Language;
        }
        if !site.is_call() || matches!(owner, Ty::Type(_)) {
            return Supplier::Nothing;
        }
        let global = engine.namespace_bindings("", Name::new(Binding::WILDCARD));
        let mut opened: Vec<_> = global.iter().map(|it| (it.file, it.row.value)).collect();
        opened.extend(
            site.from.file.bindings_of(Name::new(Binding::WILDCARD)).iter().map(|row| (site.from.file, row.value)),
        );
        let has_library = opened.into_iter().any(|(file, value)| match file.expr(value) {
            Expr::Namespace(path) => is_library(engine, site, file.str(path)),
            _ => true,
        });
        // The project's file may open a library's namespace too.
        Supplier::Likely.when(has_library).max(Supplier::Rare.when(site.name.starts_with("Should")))
    }

    fn own_type<'a>(&self, _engine: &mut Engine<'a>, _site: Use<'a>, ty: Place<'a>) -> Supplier {
        // A generator, or a page's markup, writes the other part.
        Supplier::Likely.when(ty.has(DefFlags::PARTIAL) || ty.symbol().is_none())
    }

    fn library_type(&self, site: Use<'_>, ty: &str) -> Supplier {
        match ty {
            "IDisposable" | "IAsyncDisposable" => {
                Supplier::Language.when(site.is_in("Dispose DisposeAsync ConfigureAwait"))
            }
            _ if has_word("IEquatable IComparable", ty) => Supplier::Nothing,
            _ => Supplier::Likely,
        }
    }

    fn namespace<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, path: &'a str) -> Option<Supplier> {
        (is_declared(engine, site.from.file, path) && !is_platform(path)).then_some(Supplier::Likely)
    }

    /// A namespace holds only types.
    fn wildcard<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, source: Ty<'a>) -> Supplier {
        let is_method = site.is_call() && matches!(site.from.file.expr(site.reference.expr), Expr::Call { .. });
        match source {
            Ty::Namespace(_) if is_method || !site.is_capitalised() => Supplier::Nothing,
            Ty::Namespace(path) => Supplier::Likely.when(is_library(engine, site, path)),
            _ => Supplier::Likely,
        }
    }

    fn checks_members(&self, _site: Use<'_>) -> bool {
        true
    }

    fn holds_to_header<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, callee: Ty<'a>, function: Place<'a>) -> bool {
        let class = function.chain().find(|around| around.kind() == ScopeKind::Type);
        let kind = class.and_then(Place::symbol).and_then(|symbol| symbol.row()).map(|def| def.kind());
        if class.is_some_and(|class| class.has(DefFlags::PARTIAL)) || function.has(DefFlags::EXTENSION) {
            return false;
        }
        match callee {
            // A struct can always be made of nothing, and a record of another.
            Ty::Type(_) => kind == Some(Kind::Class) && class != Some(function) || site.arguments().len() > 1,
            _ => {
                self.member(engine, site, callee) == Supplier::Nothing
                    && !engine.may_inherit_overloads(function)
                    && !engine.has_open_receiver(site.reference)
            }
        }
    }
}

fn is_platform(path: &str) -> bool {
    matches!(path.split('.').next(), Some("System" | "Microsoft"))
}

/// Whether a namespace is neither the project's nor one of the few that every file opens.
fn is_library<'a>(engine: &mut Engine<'a>, site: Use<'a>, path: &str) -> bool {
    let usual = "System System.Collections.Generic System.IO System.Linq System.Threading System.Threading.Tasks";
    !has_word(usual, path) && (is_platform(path) || !is_declared(engine, site.from.file, path))
}
