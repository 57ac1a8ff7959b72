//! The globals of JavaScript's hosts, and what leaves a module or an object open.

use rutter_model::{Binding, BindingFlags, Expr, Kind, LanguageId, Name, Role, ScopeId, ScopeKind};

use super::{Lexicon, Use, binds_any, comment, decorators, expectation, handler, has_word, quoted, uses_any};
use crate::absence::{Arity, Excuse, Sought, Supplier};
use crate::engine::Engine;
use crate::paths;
use crate::ty::{File, Place, Symbol, Target, Ty, Want};

pub(super) struct JavaScript;

/// The values and types of ECMAScript, browsers and workers, but for those that start as in [`FAMILIES`].
const PLATFORM: &str = include_str!("javascript.txt");
const FAMILIES: &str = "HTML SVG CSS WebGL WEBGL RTC IDB GPU DOM EXT_ OES_ GL XR USB HID Bluetooth Speech webkit __ $";
/// Those of other runtimes, of test runners and of the compilers of components.
const HOSTS: &str = "undefined arguments globalThis const this require module exports process global Buffer \
    BufferEncoding NodeJS NodeRequire NodeModule setImmediate clearImmediate gc define Deno Bun chrome browser \
    Temporal JSX React Express jQuery describe it test expect suite context specify before after beforeEach afterEach \
    beforeAll afterAll xit xdescribe xtest fit fdescribe fail pending spyOn jest jasmine vi vitest Mocha Chai assert \
    cy Cypress QUnit page Astro Fragment defineProps defineEmits defineExpose defineOptions defineSlots defineModel \
    withDefaults";
const OF_EVERY_OBJECT: &str = "constructor hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString \
    valueOf __proto__";
const OF_EVERY_CLASS: &str = "apply bind call length name prototype";

impl Lexicon for JavaScript {
    fn name<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>) -> Supplier {
        let file = site.from.file;
        let is_of_family = FAMILIES.split(' ').any(|start| site.name.starts_with(start));
        let is_handler = site.name.starts_with("on") && !site.name.contains(char::is_uppercase);
        if is_of_family || is_handler || site.is_in(HOSTS) || site.is_in(PLATFORM) {
            return Supplier::Language;
        }
        let libraries = libraries(engine, file);
        let imports_by_itself = libraries.iter().any(|it| *it == "nuxt" || it.contains("auto-import") || *it == "wxt");
        if is_component(file) || !is_module(file) && !is_typed(file) || imports_by_itself || file.path().contains(".d.")
        {
            return Supplier::Likely;
        }
        // A type that no compiler reads fails nowhere.
        if site.reference.role() == Role::Type && !is_checked(engine, file) {
            return Supplier::Likely;
        }
        // A package may declare globals, and a page may load a script that does.
        Supplier::Rare.when(!libraries.is_empty() || !is_typed(file) || !is_module(file))
    }

    fn member<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>, owner: Ty<'a>) -> Supplier {
        let is_standard = site.is_in(OF_EVERY_OBJECT) || matches!(owner, Ty::Type(_)) && site.is_in(OF_EVERY_CLASS);
        let file = site.from.file;
        let doubt = if is_component(file) { Supplier::Likely } else { Supplier::Rare.when(!is_typed(file)) };
        Supplier::Language.when(is_standard).max(doubt)
    }

    fn own_type<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, ty: Place<'a>) -> Supplier {
        let kind = ty.symbol().and_then(|symbol| symbol.row()).map(|def| def.kind());
        // Declarations of one name merge.
        let is_global = ty.chain().any(|around| around.kind() == ScopeKind::Namespace)
            || !is_module(ty.file) && has_word(PLATFORM, ty.name().text);
        let is_merged = is_global || kind.is_some() && ty.file.defs_named(ty.name().text).nth(1).is_some();
        let is_open = match kind {
            Some(Kind::Class) if !is_typed(ty.file) => {
                uses_any(ty.file, "assign defineProperty defineProperties Proxy prototype")
                    || decorators(ty).next().is_some()
                    || !site.is_call()
            }
            Some(Kind::Class | Kind::Interface | Kind::TypeAlias) => binds_any(engine, ty, "[] ()"),
            // A member is a number or a string.
            Some(Kind::Enum) => !site.is_capitalised(),
            // A literal takes the type that its place asks for, and a large one is not kept whole.
            _ => true,
        };
        Supplier::Likely.when(is_open || is_merged || is_own_declaration(ty.file))
    }

    fn export<'a>(&self, _engine: &mut Engine<'a>, site: Use<'a>, module: Place<'a>) -> Supplier {
        // A mock, or a plug-in of the compiler, adds such names.
        if site.name.starts_with("__") {
            return Supplier::Language;
        }
        let file = module.file;
        let is_common_js = uses_any(file, "exports") && !is_typed(file);
        let is_open = is_component(file) || !is_module(file) || is_common_js || module.scope != ScopeId::FILE;
        Supplier::Likely.when(is_open || is_own_declaration(file))
    }

    fn import<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>) -> Option<(Supplier, Vec<String>)> {
        let (file, specifier) = (site.from.file, site.name.split(['?', '#']).next()?);
        let is_made = specifier.contains(['!', '$', '+', '{', '*']) || file.language_id() == LanguageId::Html;
        // A bundle gives its modules a `require` of its own.
        if is_made || !file.bindings_of(Name::new("require")).is_empty() && !is_typed(file) {
            return None;
        }
        let paths = match specifier.starts_with('.') {
            true => vec![paths::join(paths::folder(file.path()), specifier)?],
            false => aliased(engine, site, specifier),
        };
        let is_built = |path: &String| {
            let made = "dist build out lib node_modules vendor generated __generated__ gen pkg target";
            path.split('/').any(|part| has_word(made, part) && !file.path().split('/').any(|it| it == part))
                || path.contains(".gen")
        };
        let supplier = Supplier::Rare.when(paths.iter().any(is_built));
        (!paths.is_empty()).then_some((supplier, paths))
    }

    fn assigns_new_members(&self, site: Use<'_>) -> bool {
        !is_typed(site.from.file)
    }

    fn holds_to_header<'a>(&self, engine: &mut Engine<'a>, site: Use<'a>, callee: Ty<'a>, function: Place<'a>) -> bool {
        // A class that has no constructor takes that of its base, which may be out of sight.
        let is_known = match callee {
            Ty::Type(&instance) => engine.lineage(instance).iter().all(|ty| matches!(ty, Ty::Instance(..))),
            _ => true,
        };
        // An element is given props alone, and a parameter of type `void` may be left out.
        let is_element = site.is_capitalised() && matches!(callee, Ty::Function(_));
        let header = function.symbol().and_then(|it| it.row()).map_or("", |def| function.file.str(def.signature));
        let is_generic = function.chain().any(|around| around.file.scope(around.scope).generics.len > 0);
        let may_be_void =
            header.contains(": void,") || header.contains("void)") || is_generic && site.arguments().is_empty();
        // `const add: Adder = (a, b) => ..` is called as its type says.
        let is_retyped = header.split(['(', '<', '=']).next().is_some_and(|start| start.contains(':'));
        let takes_all =
            uses_any(function.file, "arguments") || function.file.path().contains(".d.") && !is_typed(site.from.file);
        let is_read = !is_typed(site.from.file) || is_checked(engine, site.from.file);
        is_known && is_read && !is_element && !may_be_void && !is_retyped && !takes_all
    }

    fn arity(&self, site: Use<'_>, function: Place<'_>) -> Arity {
        if is_typed(site.from.file) && is_typed(function.file) { Arity::Exact } else { Arity::Any }
    }

    fn enforces_access<'a>(&self, engine: &mut Engine<'a>, symbol: Symbol<'a>) -> bool {
        let home = engine.home();
        symbol.name().text.starts_with('#') || is_checked(engine, home)
    }

    fn guards(&self, name: &str, sought: &Sought) -> Vec<String> {
        let mut guards = Vec::new();
        match sought {
            Sought::Name { .. } => {
                guards
                    .extend(["typeof ", "window.", "globalThis.", "global.", "self."].map(|it| format!("{it}{name}")));
                guards.extend(["/* global", "/*global"].map(str::to_owned));
            }
            Sought::Member { .. } | Sought::Method => guards.extend(quoted(name)),
            Sought::Export { .. } | Sought::Module => {}
        }
        guards
    }

    fn excuses(&self) -> &'static [Excuse] {
        const EXCUSES: &[Excuse] = &[
            Excuse::anywhere("@ts-nocheck"),
            comment("@ts-ignore"),
            comment("@ts-expect-error"),
            comment("$ExpectError"),
            comment("$FlowFixMe"),
            comment("no-undef"),
            comment("no-unresolved"),
            expectation("toThrow"),
            expectation(".throws("),
            handler("MODULE_NOT_FOUND"),
        ];
        EXCUSES
    }
}

/// It may lag behind the code that it describes. A library's is all that a compiler goes by.
fn is_own_declaration(file: File<'_>) -> bool {
    file.path().contains(".d.") && !file.is_installed()
}

fn is_typed(file: File<'_>) -> bool {
    matches!(file.language_id(), LanguageId::TypeScript | LanguageId::Tsx)
}

/// Whether a compiler reads its types. A project that has packages and no `tsconfig.json` only strips them.
fn is_checked<'a>(engine: &mut Engine<'a>, file: File<'a>) -> bool {
    let mut configs = paths::folders(file.path()).filter_map(|folder| paths::join(folder, "tsconfig.json"));
    is_typed(file) && (configs.any(|path| engine.file(&path).is_some()) || libraries(engine, file).is_empty())
}

/// Its template has names of its own, and a compiler adds to its exports.
fn is_component(file: File<'_>) -> bool {
    !is_typed(file) && file.language_id() != LanguageId::JavaScript
}

fn is_module(file: File<'_>) -> bool {
    let is_export = |row: Binding| row.scope == ScopeId::FILE && row.flags.contains(BindingFlags::EXPORTED);
    file.bindings().iter().any(is_export) || file.exprs().any(|expr| matches!(expr, Expr::Module { .. }))
}

/// The packages that the manifests above a file ask for.
fn libraries<'a>(engine: &mut Engine<'a>, file: File<'a>) -> Vec<&'a str> {
    let manifests = paths::folders(file.path()).filter_map(|folder| paths::join(folder, "package.json"));
    let manifests: Vec<_> = manifests.filter_map(|path| engine.file(&path)).collect();
    manifests.into_iter().flat_map(|manifest| engine.settings(manifest, "dependencies")).collect()
}

/// Where a specifier such as `@/cart/total` leads, by the patterns of the nearest `tsconfig.json` that has one for it.
fn aliased<'a>(engine: &mut Engine<'a>, site: Use<'a>, specifier: &str) -> Vec<String> {
    let file = site.from.file;
    if engine.meaning(file, site.reference.expr, Want::Value).target == Target::Outside
        && libraries(engine, file).iter().any(|library| specifier.starts_with(library))
    {
        return Vec::new();
    }
    for folder in paths::folders(file.path()) {
        for name in ["tsconfig.json", "tsconfig.app.json", "tsconfig.base.json", "jsconfig.json"] {
            let Some(config) = paths::join(folder, name).and_then(|path| engine.file(&path)) else { continue };
            // A pattern that takes every specifier also takes those of libraries.
            let is_narrow = |pattern: &str| {
                pattern.split_once('*').is_some_and(|(head, _)| !head.is_empty() && specifier.starts_with(head))
            };
            if engine.bindings(config.top(), Name::new("paths")).is_empty()
                || !engine.settings(config, "paths").any(is_narrow)
            {
                continue;
            }
            let base = engine.settings(config, "baseUrl").next().unwrap_or(".");
            let targets = crate::languages::javascript::files::targets(engine, config, "paths", specifier);
            return targets.iter().filter_map(|target| paths::join(folder, &format!("{base}/{target}"))).collect();
        }
    }
    Vec::new()
}
