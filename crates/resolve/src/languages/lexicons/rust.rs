//! Rust's prelude, the methods of its standard traits, and what macros and libraries' traits may add.

use rutter_model::{BindingFlags, DefFlags, Expr, ExprId, Kind, Role, ScopeKind};

use super::{Lexicon, Use, has_word};
use crate::absence::Supplier;
use crate::engine::Engine;
use crate::ty::{File, Place, Target, Ty, Want};
use crate::{keys, paths};

pub(super) struct Rust;

const PRELUDE: &str = "bool char str u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f16 f32 f64 f128 self _ \
    std core alloc proc_macro test Copy Send Sized Sync Unpin Drop Fn FnMut FnOnce AsyncFn AsyncFnMut AsyncFnOnce drop \
    size_of size_of_val align_of align_of_val Box ToOwned Clone PartialEq PartialOrd Eq Ord AsRef AsMut Into From \
    Default Iterator Extend IntoIterator DoubleEndedIterator ExactSizeIterator Option Some None Result Ok Err String \
    ToString Vec TryFrom TryInto FromIterator Future IntoFuture";
/// The standard traits whose members are all in [`STANDARD_MEMBERS`].
const SMALL_TRAITS: &str = "Debug Display Binary LowerHex UpperHex Clone Copy Default PartialEq Eq PartialOrd Ord Hash \
    From Into TryFrom TryInto AsRef AsMut Borrow BorrowMut Drop Deref DerefMut Index IndexMut FromStr FromIterator \
    IntoIterator Extend Error Send Sync Sized Unpin UnwindSafe RefUnwindSafe Any Add AddAssign Sub SubAssign Mul \
    MulAssign Div DivAssign Rem Neg Not BitAnd BitAndAssign BitOr BitOrAssign BitXor Shl Shr Serialize Deserialize";
const STANDARD_MEMBERS: &str = "fmt clone clone_from clone_into default eq ne partial_cmp lt le gt ge cmp max min clamp \
    hash hash_slice from into try_from try_into as_ref as_mut borrow borrow_mut drop deref deref_mut index index_mut \
    from_str from_iter into_iter extend source description cause provide type_id to_string to_owned into_future add \
    add_assign sub sub_assign mul mul_assign div div_assign rem neg not bitand bitand_assign bitor bitor_assign bitxor \
    shl shr serialize deserialize downcast downcast_ref downcast_mut is Output Target Item IntoIter Err Error Owned";
/// The macros whose arguments are plain expressions.
const PLAIN_MACROS: &str = "assert assert_eq assert_ne debug_assert debug_assert_eq debug_assert_ne dbg eprint eprintln \
    format format_args panic print println todo unimplemented unreachable vec write writeln bail ensure anyhow trace \
    debug info warn error";
const PLAIN_ATTRIBUTES: &str = "allow cfg deny deprecated doc expect inline must_use non_exhaustive repr serde warn \
    track_caller cold test error";

impl Lexicon for Rust {
    fn name<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>) -> Supplier {
        if site.is_in(PRELUDE) || site.name.starts_with(['$', '\'']) {
            return Supplier::Language;
        }
        let is_path =
            site.reference.role() == Role::Import || site.reference.role() == Role::Type || site.is_qualifier();
        let may_be_crate = !site.is_capitalised() && is_path;
        // A macro that is a statement, or an attribute of the function, may bind anything.
        let file = site.from.file;
        let is_rewritten = file.def_chain(site.reference.within).any(|def| has_macro_attribute(file, def));
        let beside = macro_calls(file).any(|(name, call)| {
            call.within == site.reference.within && call.line <= site.reference.line && !has_word(PLAIN_MACROS, name)
        });
        Supplier::Likely.when(may_be_crate).max(Supplier::Rare.when(is_rewritten || beside))
    }

    fn member<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, owner: Ty<'a>) -> Supplier {
        if site.is_in(STANDARD_MEMBERS) || site.name.starts_with(|c: char| c.is_ascii_digit() || c == '$') {
            return Supplier::Language;
        }
        let is_field = !site.is_call() && !matches!(owner, Ty::Type(_));
        Supplier::Likely.when(!is_field && sees_library_trait(engine, site.from.file))
    }

    fn own_type<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>, ty: Place<'a>) -> Supplier {
        let Some(symbol) = ty.symbol() else { return Supplier::Likely };
        let is_in_macro = ty.file.def_chain(symbol.def).any(|def| ty.file.def(def).kind() == Kind::Macro);
        if is_in_macro || has_macro_attribute(ty.file, symbol.def) {
            return Supplier::Likely;
        }
        // A macro beside it may be given its name.
        Supplier::Rare.when(site.is_call() && has_item_macro(ty.file)).max(
            Supplier::Likely.when(
                symbol.row().is_some_and(|def| def.scope.get().is_some() && is_macro_line(ty.file, def.start_line)),
            ),
        )
    }

    fn library_type(&self, _site: Use<'_>, ty: &str) -> Supplier {
        match ty {
            "Arc" | "Box" | "Rc" | "Deref" | "DerefMut" => Supplier::Standard,
            _ if has_word(SMALL_TRAITS, ty) => Supplier::Nothing,
            _ => Supplier::Likely,
        }
    }

    fn module(&self, site: Use<'_>, module: Place<'_>) -> Supplier {
        let file = module.file;
        let is_derived = site.is_capitalised()
            && file.def_ids().any(|def| {
                let own = file.def(def);
                own.kind().is_type() && site.name.contains(file.str(own.name)) && has_macro_attribute(file, def)
            });
        Supplier::Likely.when(
            has_item_macro(file)
                || is_derived
                || super::uses_any(file, "proc_macro_derive")
                || site.name.ends_with('!'),
        )
    }

    fn import<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>) -> Option<(Supplier, Vec<String>)> {
        let (name, path) = (site.name.strip_prefix("./")?, site.from.file.path());
        // An attribute may give it a path, and one around it may move its folder.
        let is_moved = site.from.scope != rutter_model::ScopeId::FILE;
        let stems = [paths::without_extension(path), paths::folder(path)].map(|folder| paths::join(folder, name));
        Some((Supplier::Rare.when(is_moved), stems.into_iter().flatten().collect()))
    }

    /// The arguments of a macro are written between its name and its call.
    fn context(&self, site: Use<'_>) -> Supplier {
        let (file, own) = (site.from.file, site.reference.expr);
        let is_around =
            |call: ExprId| matches!(file.expr(call), Expr::Call { callee, .. } if callee < own && own < call);
        let around = macro_calls(file).filter(|(_, call)| is_around(call.expr));
        let is_open = around.into_iter().any(|(name, _)| !has_word(PLAIN_MACROS, name) || !site.is_call());
        let is_attribute = file.decorators().iter().any(|row| row.line == site.reference.line);
        Supplier::Likely.when(is_open).max(Supplier::Language.when(is_attribute))
    }

    fn checks_members(&self, _site: Use<'_>) -> bool {
        true
    }

    fn holds_to_header<'a>(
        &self,
        _engine: &mut Engine<'a>,
        site: Use<'a>,
        callee: Ty<'a>,
        function: Place<'a>,
    ) -> bool {
        let Some(symbol) = function.symbol() else { return false };
        let is_rewritten = function
            .file
            .def_chain(symbol.def)
            .any(|def| function.file.def(def).kind() == Kind::Macro || has_macro_attribute(function.file, def));
        // A library's trait may have a method of that name too.
        let is_of_trait = function.parent().is_some_and(|around| {
            around.kind() == ScopeKind::Extension && around.file.scope(around.scope).supers.len > 0
        });
        matches!(callee, Ty::Function(_))
            && !is_rewritten
            && !is_of_trait
            && !site.is_in(STANDARD_MEMBERS)
            && !symbol.has(DefFlags::CONDITIONAL)
    }

    fn guards(&self, _name: &str, sought: &crate::absence::Sought) -> Vec<String> {
        if *sought == crate::absence::Sought::Module { vec!["path =".to_owned()] } else { Vec::new() }
    }
}

/// Each use of a macro, with its name.
fn macro_calls(file: File<'_>) -> impl Iterator<Item = (&str, rutter_model::Ref)> {
    file.refs().iter().filter_map(move |reference| {
        let Expr::Call { callee, .. } = file.expr(reference.expr) else { return None };
        let (Expr::Module { specifier: name, .. } | Expr::Path { name, .. }) = file.expr(callee) else { return None };
        Some((file.str(name).strip_suffix('!')?, reference))
    })
}

/// Whether a macro is used where items stand, so that it may write some.
fn has_item_macro(file: File<'_>) -> bool {
    macro_calls(file).any(|(_, call)| call.within.get().is_none_or(|def| file.def(def).kind() == Kind::Module))
}

fn is_macro_line(file: File<'_>, line: u32) -> bool {
    macro_calls(file).any(|(_, call)| call.line == line)
}

/// Whether an attribute, or a derive that is not the standard library's, may rewrite a definition or add to it.
fn has_macro_attribute(file: File<'_>, def: rutter_model::DefId) -> bool {
    file.decorators_of(def).iter().any(|row| {
        let (name, arguments) = match file.expr(row.expr) {
            Expr::Call { callee, args } => (keys::head(*file, callee), file.list(args)),
            _ => (keys::head(*file, row.expr), Default::default()),
        };
        match name {
            "derive" => arguments.iter().any(|derived| !has_word(SMALL_TRAITS, keys::head(*file, derived))),
            _ => !has_word(PLAIN_ATTRIBUTES, name),
        }
    })
}

/// Whether a file has in scope what may be a trait of a library other than the standard one.
fn sees_library_trait<'a>(engine: &mut Engine<'a>, file: File<'a>) -> bool {
    let is_library = |ty: Ty<'a>| matches!(ty, Ty::External { standard: false, .. } | Ty::Unknown);
    let mut files = vec![file];
    for source in engine.wildcard_sources(file) {
        match source {
            Ty::Module(module) if !files.contains(&module.file) => files.push(module.file),
            source if is_library(source) => return true,
            _ => {}
        }
    }
    files.into_iter().any(|file| {
        let imports = file.bindings().iter().filter(|row| row.flags.contains(BindingFlags::ALIAS));
        imports.into_iter().any(|row| {
            let name = keys::head(*file, row.value);
            if file.str(row.name) == rutter_model::Binding::WILDCARD {
                return is_library(engine.meaning(file, row.value, Want::Type).ty);
            }
            // A trait that is only wanted for its methods is never named again.
            let is_named = || {
                let mut uses = file.refs().iter().filter(|it| it.role() != Role::Import && it.name == row.name);
                uses.next().is_some() && !name.ends_with("Ext")
            };
            name.starts_with(char::is_uppercase) && !has_word(SMALL_TRAITS, name) && {
                let imported = engine.meaning(file, row.value, Want::Type);
                imported.target == Target::Outside && is_library(imported.ty) && !is_named()
            }
        })
    })
}
