//! Python's built-in names, and the ways in which a module or a class gains names at run time.

use rutter_model::{BindingFlags, DefFlags, Expr, LanguageId, Name, Ref, ScopeKind};

use super::{Lexicon, Use, binds_any, comment, decorators, expectation, handler, has_word, quoted, uses_any};
use crate::absence::{Excuse, Sought, Supplier};
use crate::engine::Engine;
use crate::paths;
use crate::ty::{Place, Target, Ty, Want};

pub(super) struct Python;

/// With those of Python 2, of `site`, of `gettext.install` and of type checkers.
const BUILTINS: &str = "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod \
    compile complex copyright credits delattr dict dir divmod enumerate eval exec exit filter float format frozenset \
    getattr globals hasattr hash help hex id input int isinstance issubclass iter len license list locals map max \
    memoryview min next object oct open ord pow print property quit range repr reversed round set setattr slice sorted \
    staticmethod str sum super tuple type vars zip Ellipsis NotImplemented None True False \
    ArithmeticError AssertionError AttributeError BaseException BaseExceptionGroup BlockingIOError BrokenPipeError \
    BufferError BytesWarning ChildProcessError ConnectionAbortedError ConnectionError ConnectionRefusedError \
    ConnectionResetError DeprecationWarning EOFError EncodingWarning EnvironmentError Exception ExceptionGroup \
    FileExistsError FileNotFoundError FloatingPointError FutureWarning GeneratorExit IOError ImportError ImportWarning \
    IndentationError IndexError InterruptedError IsADirectoryError KeyError KeyboardInterrupt LookupError MemoryError \
    ModuleNotFoundError NameError NotADirectoryError NotImplementedError OSError OverflowError \
    PendingDeprecationWarning PermissionError ProcessLookupError PythonFinalizationError RecursionError ReferenceError \
    ResourceWarning RuntimeError RuntimeWarning StopAsyncIteration StopIteration SyntaxError SyntaxWarning SystemError \
    SystemExit TabError TimeoutError TypeError UnboundLocalError UnicodeDecodeError UnicodeEncodeError UnicodeError \
    UnicodeTranslateError UnicodeWarning UserWarning ValueError Warning WindowsError ZeroDivisionError \
    StandardError apply basestring buffer cmp execfile file intern long raw_input reduce reload unichr unicode xrange \
    _ display get_ipython reveal_locals reveal_type";
/// Those that leave a class as it is written.
const PLAIN_DECORATORS: &str = "dataclass final total_ordering runtime_checkable unique";
const PLAIN_WRAPPERS: &str = "staticmethod classmethod abstractmethod override overload final cache lru_cache \
    contextmanager asynccontextmanager";

impl Lexicon for Python {
    fn name<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>) -> Supplier {
        let file = site.from.file;
        // `global name`, in some function that then assigns it.
        let is_set_elsewhere = file
            .bindings_of(Name::new(site.name))
            .iter()
            .any(|row| row.flags.contains(BindingFlags::ALIAS) && matches!(file.expr(row.value), Expr::Name { .. }));
        if site.is_in(BUILTINS) || is_special(site.name) || is_set_elsewhere {
            return Supplier::Language;
        }
        // A file of settings, with neither imports nor functions, is run by a tool that gives it names.
        let is_settings = !file.exprs().any(|expr| matches!(expr, Expr::Module { .. } | Expr::Function(_)))
            && file.scopes().len() == 1;
        Supplier::Likely.when(file.language_id() == LanguageId::Jupyter).max(Supplier::Rare.when(is_settings))
    }

    fn member<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>, owner: Ty<'a>) -> Supplier {
        // A proxy is declared as what it stands for, and keeps its own members out of the way.
        let may_be_proxy = site.name.starts_with('_') && matches!(owner, Ty::Instance(..));
        // `self.__size` is `_Cart__size` from outside.
        let is_mangled = site.name.starts_with('_') && site.name[1..].contains("__");
        Supplier::Language
            .when(is_special(site.name) || is_mangled || site.is_in("mro register"))
            .max(Supplier::Standard.when(may_be_proxy))
    }

    fn own_type<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, ty: Place<'a>) -> Supplier {
        let is_in_mixin = ty.name().text.contains("Mixin") && site.from.chain().any(|around| around == ty);
        let is_open = binds_any(engine, ty, "__getattr__ __getattribute__ __get__") || is_in_mixin || has_metaclass(ty);
        let may_gain = binds_any(engine, ty, "__new__ __init_subclass__")
            || decorators(ty).any(|name| !has_word(PLAIN_DECORATORS, name))
            || uses_any(ty.file, "setattr __dict__ __setattr__ vars");
        // A class that has no state of its own may be there to be mixed in.
        let is_bare = ty.file.scope(ty.scope).supers.len == 0
            && decorators(ty).next().is_none()
            && !binds_any(engine, ty, "__init__ <new>")
            && site.from.chain().any(|around| around == ty);
        Supplier::Likely.when(is_open).max(Supplier::Standard.when(may_gain)).max(Supplier::Rare.when(is_bare))
    }

    fn library_type(&self, site: Use<'_>, ty: &str) -> Supplier {
        match ty {
            "ABC" | "Generic" | "Protocol" | "object" => Supplier::Nothing,
            "Enum" if site.is_like_a_type() || !site.name.contains(char::is_lowercase) => Supplier::Nothing,
            "NamedTuple" => {
                Supplier::Language.when(site.is_in("count index _asdict _field_defaults _fields _make _replace"))
            }
            "Exception" => Supplier::Language.when(site.is_in("args with_traceback add_note message")),
            _ => Supplier::Likely,
        }
    }

    fn module(&self, _site: Use<'_>, module: Place<'_>) -> Supplier {
        let file = module.file;
        let is_own_table = |it: Ref| it.within.get().is_none() && matches!(file.str(it.name), "locals" | "vars");
        let is_open = uses_any(file, "globals exec execfile __builtins__ builtins global_enum _convert_")
            || uses_any(file, "modules") && uses_any(file, "setattr __dict__")
            || file.refs().iter().any(is_own_table);
        Supplier::Likely.when(is_open)
    }

    fn export<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, module: Place<'a>) -> Supplier {
        let is_set_elsewhere = !module.file.bindings_of(Name::new(site.name)).is_empty()
            && module.file.bindings_of(Name::new(site.name)).iter().any(|row| row.flags.contains(BindingFlags::ALIAS));
        let is_open = binds_any(engine, module, "__getattr__ __path__")
            || module.file.path().ends_with(".pyi") && !module.file.is_installed();
        Supplier::Language.when(is_special(site.name) || is_set_elsewhere).max(Supplier::Likely.when(is_open))
    }

    /// A library may share a folder with no `__init__.py`, or merely have its name.
    fn namespace<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>, _path: &'a str) -> Option<Supplier> {
        let Expr::Member { base, .. } = site.from.file.expr(site.reference.expr) else { return Some(Supplier::Likely) };
        let is_relative = matches!(site.from.file.expr(base), Expr::Module { specifier, .. }
            if site.from.file.str(specifier).starts_with('.'));
        Some(Supplier::Likely.when(!is_relative))
    }

    fn import<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>) -> Option<(Supplier, Vec<String>)> {
        let whole = engine.meaning(site.from.file, site.reference.expr, Want::Value);
        let dotted = site.name.trim_start_matches('.');
        if matches!(whole.ty, Ty::Namespace(_)) {
            return None;
        }
        if let Some(up) = (site.name.len() - dotted.len()).checked_sub(1) {
            // The root may be a package within a larger one.
            let folder = paths::folders(site.from.file.path()).nth(up)?;
            let first = dotted.split('.').next().filter(|first| !first.is_empty())?;
            return below(engine, folder, &dotted.replace('.', "/"), first);
        }
        let (top, rest) = dotted.split_once('.')?;
        let package = engine.module_named(site.from, top);
        let (supplier, folder) = match package.ty {
            // `yaml.py` is no package, so `yaml.nodes` is a library's.
            Ty::Module(module) if module.file.path().ends_with("__init__.py") => {
                let is_shared = uses_any(module.file, "__path__ declare_namespace modules");
                (Supplier::Likely.when(is_shared), paths::folder(module.file.path()))
            }
            Ty::Namespace(folder) if whole.target == Target::Outside => {
                let is_inside = paths::folders(site.from.file.path()).any(|around| around == folder);
                (if is_inside { Supplier::Rare } else { Supplier::Likely }, folder)
            }
            _ => return None,
        };
        let (found, stems) = below(engine, folder, &rest.replace('.', "/"), rest.split('.').next()?)?;
        Some((found.max(supplier), stems))
    }

    fn member_stem(&self, path: &str, name: &str) -> Option<String> {
        let is_file = path.ends_with(".py") || path.ends_with(".pyi");
        let folder = if is_file { path.strip_suffix("__init__.py")? } else { path };
        paths::join(folder.trim_end_matches('/'), name)
    }

    fn has_mixins(&self) -> bool {
        true
    }

    fn is_made_of_fields<'a>(&self, engine: &mut Engine<'a>, class: Place<'a>) -> bool {
        engine.lineage(Ty::Instance(class, &[])).into_iter().all(|ty| match ty {
            Ty::Instance(it, _) if !it.file.is_prelude() => {
                decorators(it).all(|name| name == "dataclass")
                    && !has_metaclass(it)
                    && !binds_any(engine, it, "__new__ __init__ __init_subclass__")
            }
            Ty::Foreign(name, ..) => name.text == "NamedTuple",
            _ => false,
        })
    }

    fn assigns_new_members(&self, _site: Use<'_>) -> bool {
        true
    }

    fn holds_to_header<'a>(
        &self,
        engine: &mut Engine<'a>,
        _site: Use<'a>,
        callee: Ty<'a>,
        function: Place<'a>,
    ) -> bool {
        let is_wrapped = decorators(function).any(|name| !has_word(PLAIN_WRAPPERS, name));
        let Ty::Type(&instance) = callee else {
            // Within its class's body, a method is still a plain function.
            let is_unbound = function.parent().is_some_and(|around| around.kind() == ScopeKind::Type)
                && matches!(callee, Ty::Function([only, ..]) if !only.bound)
                && !function.has(DefFlags::STATIC);
            // Nothing holds a value to the protocol that it is declared as.
            let header = function.parent().and_then(Place::symbol).and_then(|class| class.row());
            let is_protocol = header.is_some_and(|def| function.file.str(def.signature).contains("Protocol"));
            return !is_wrapped && !is_unbound && !is_protocol;
        };
        // Anything on the way to the `__init__` that was found may have made another.
        for ty in engine.lineage(instance) {
            let Ty::Instance(class, _) = ty else { return false };
            let is_made_otherwise = binds_any(engine, class, "__new__") || has_metaclass(class);
            if class.file.is_prelude() || decorators(class).next().is_some() || is_made_otherwise {
                return false;
            }
            if Some(class) == function.parent() {
                break;
            }
        }
        !is_wrapped
    }

    fn guards(&self, name: &str, sought: &Sought) -> Vec<String> {
        if matches!(sought, Sought::Member { .. } | Sought::Method) {
            quoted(name)
        } else {
            vec![format!(", \"{name}\")"), format!(", '{name}')")]
        }
    }

    fn excuses(&self) -> &'static [Excuse] {
        const EXCUSES: &[Excuse] = &[
            Excuse { text: "# noqa", above: 0, below: 0 },
            Excuse { text: "# NOQA", above: 0, below: 0 },
            Excuse { text: ": ignore", above: 0, below: 0 },
            comment("pylint: disable"),
            expectation("raises("),
            expectation("assertRaises"),
            expectation("suppress("),
            handler("except ImportError"),
            handler("except (ImportError"),
            handler("except ModuleNotFoundError"),
            handler("except NameError"),
            handler("except AttributeError"),
        ];
        EXCUSES
    }
}

fn is_special(name: &str) -> bool {
    name.starts_with("__") && name.ends_with("__")
}

fn has_metaclass(class: Place<'_>) -> bool {
    let header = class.symbol().and_then(|symbol| symbol.row()).map_or("", |def| class.file.str(def.signature));
    header.contains("metaclass") && !header.contains("ABCMeta")
}

/// The module at `relative` below a package's folder, whose first part is `first`.
fn below(engine: &mut Engine<'_>, folder: &str, relative: &str, first: &str) -> Option<(Supplier, Vec<String>)> {
    // A plain module may offer submodules of its own making, as `six.moves` does.
    let is_made = relative != first && engine.file(&paths::join(folder, &format!("{first}.py"))?).is_some();
    let is_generated = paths::file_name(relative).starts_with('_')
        || ["_pb2", "_pb2_grpc", "version", "settings", "config"].iter().any(|it| relative.ends_with(it));
    let supplier = Supplier::Rare.when(is_made || is_generated);
    Some((supplier, vec![paths::join(folder, relative)?]))
}
