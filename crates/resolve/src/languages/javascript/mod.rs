//! JavaScript and TypeScript: a module is a file, and a script's names are global.

mod aliases;
mod described;
pub(super) mod files;
mod merged;
mod packages;
mod tsconfig;

use rutter_model::{Binding, BindingFlags, Evidence, Expr, ExprId, Facts, Key, LanguageId, Name, ScopeId, ScopeKind};

use crate::engine::{END, Engine};
use crate::rules::{Rules, Traits};
use crate::ty::{File, Meaning, Place, Qualified, Ty, Want};
use crate::{keys, paths};

/// The member that stands for CommonJS's `module.exports`.
const WHOLE: &str = "export=";

const GLOBAL_OBJECTS: [&str; 3] = ["global", "globalThis", "window"];

pub(super) struct JavaScript;

impl Rules for JavaScript {
    fn traits(&self) -> &Traits {
        &Traits {
            dynamic: true,
            explicit_exports: true,
            whole_export: WHOLE,
            default_exports: &["default", WHOLE],
            wrappers: &["promisify", "util.promisify", "bluebird.promisify"],
            standard_roots: &["react"],
            iterate: &[&["[Symbol.iterator]", "[next]"]],
            fallbacks: &[
                ("[Symbol.asyncIterator]", "[Symbol.iterator]"),
                ("[Symbol.asyncDispose]", "[Symbol.dispose]"),
            ],
            index: "[]",
            call: "()",
            tuple: "Array",
            sealed: &["String", "Number", "Boolean"],
            ..Traits::DEFAULT
        }
    }

    fn module<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, specifier: &'a str) -> Meaning<'a> {
        let specifier = specifier.split('?').next().unwrap_or(specifier);
        let is_relative = specifier.starts_with('.');
        let found = match specifier {
            "" => Some(from.file),
            _ if from.file.is_installed() => None,
            _ if is_relative => files::relative(engine, paths::folder(from.file.path()), specifier),
            _ => tsconfig::mapped(engine, from.file, specifier)
                .or_else(|| aliases::mapped(engine, from.file, specifier))
                .or_else(|| packages::named(engine, from.file, specifier)),
        };
        // No package has such a name, so it is an alias that only a bundler knows.
        let is_alias = ["@/", "~", "#", "$", "/"].iter().any(|start| specifier.starts_with(start));
        let is_sveltekit = ["$app/", "$env/"].iter().any(|start| specifier.starts_with(start));
        match found {
            Some(file) => engine.file_module(file),
            None if (from.file.is_installed() || !is_relative && !packages::is_own(engine, specifier))
                && let Some(installed) = engine.installed_module(from, specifier) =>
            {
                installed
            }
            None if (is_relative || is_alias && !is_sveltekit) && !files::is_asset(specifier) => Meaning::UNKNOWN,
            None if packages::is_own(engine, specifier) => Meaning::UNKNOWN,
            None => engine.external(Name::new(specifier)),
        }
    }

    fn installed<'a>(&self, engine: &mut Engine<'a>, path: &'a str, specifier: &'a str) -> Option<Meaning<'a>> {
        let file = engine.file(path)?;
        Some(match merged::declared_module(file, specifier).and_then(|place| Some((place.symbol()?, place))) {
            Some((module, place)) => engine.naming(Ty::Module(place), module, Evidence::Import),
            None => engine.file_module(file),
        })
    }

    fn beyond_scopes<'a>(
        &self,
        engine: &mut Engine<'a>,
        from: Place<'a>,
        name: Name<'a>,
        _at: u32,
        want: Want,
    ) -> Option<Meaning<'a>> {
        from.chain()
            .filter(|_| from.file.is_installed())
            .find_map(|place| merged::in_other_parts(engine, place, name, want))
    }

    fn implicit_member<'a>(
        &self,
        engine: &mut Engine<'a>,
        of: Ty<'a>,
        name: Name<'a>,
        want: Want,
    ) -> Option<Meaning<'a>> {
        let Ty::Module(module) = of else { return None };
        // `export *` passes on the members of another module's whole export, and not that itself.
        let has_whole = !engine.bindings(module, Name::new(WHOLE)).is_empty();
        let whole = has_whole.then(|| engine.exported_member(module, Name::new(WHOLE), Want::Value)).flatten();
        let namesake = whole.and_then(|whole| whole.symbols().first().copied());
        let merged = merged::in_other_parts(engine, module, name, want);
        if let Some(found) = merged.or_else(|| merged::in_namespace_of(engine, namesake?, name, want)) {
            return Some(found);
        }
        match (name.text, whole) {
            ("default", Some(whole)) => engine.exported_member(module, Name::new(WHOLE), want).or(Some(whole)),
            ("default" | WHOLE, None) if module.scope == ScopeId::FILE => Some(engine.file_module(module.file)),
            ("default" | WHOLE, None) if module.file.is_installed() => Some(Meaning::outside(of)),
            (_, Some(whole)) if whole.ty != of => Some(engine.member(module.file, whole.ty, name, Want::Call)),
            _ => None,
        }
    }

    /// `f.extra = …`, and `module.exports = f; module.exports.extra = …`
    fn undeclared_member<'a>(
        &self,
        engine: &mut Engine<'a>,
        _from: File<'a>,
        of: Ty<'a>,
        name: Name<'a>,
        want: Want,
    ) -> Option<Meaning<'a>> {
        if let Some(found) = described::member(engine, of, name, want) {
            return Some(found);
        }
        let place = match of {
            Ty::Function(_) if matches!(name.text, "apply" | "bind" | "call") => {
                return Some(Meaning::outside(Ty::Unknown));
            }
            Ty::Type(&instance) if name.text == "prototype" => return Some(Meaning::outside(instance)),
            Ty::Function(&[function, ..]) => function.place,
            Ty::Type(&Ty::Instance(place, _)) | Ty::Instance(place, _) => place,
            _ => return None,
        };
        let merged = place.symbol().filter(|_| !matches!(of, Ty::Instance(..)));
        if let Some(found) = merged.and_then(|symbol| merged::in_namespace_of(engine, symbol, name, want)) {
            return Some(found);
        }
        if let (Ty::Function(_), Some(around)) = (of, place.parent()) {
            let property = engine.text(format!("{}.{}", place.name().text, name.text).into());
            if let Some(found) = engine.bound_at(around, Name::new(property), END, want) {
                return Some(found);
            }
        }
        let whole = engine.exported_member(place.file.top(), Name::new(WHOLE), Want::Value)?;
        (whole.ty == of).then(|| engine.exported_member(place.file.top(), name, want))?
    }

    /// `f.call(…)` and `f.apply(…)` give what `f` does.
    fn result<'a>(&self, engine: &mut Engine<'a>, file: File<'a>, call: ExprId, _callee: Ty<'a>) -> Option<Ty<'a>> {
        let Expr::Call { callee, .. } = file.expr(call) else { return None };
        let Expr::Member { base, name } = file.expr(callee) else { return None };
        let function = matches!(file.str(name), "apply" | "call").then(|| engine.value(file, base))?;
        if let Ty::Function(&[only]) = function { Some(engine.result_of(only, &[], &[])) } else { None }
    }

    fn callee<'a>(
        &self,
        engine: &mut Engine<'a>,
        file: File<'a>,
        call: ExprId,
        named: Meaning<'a>,
    ) -> Option<Meaning<'a>> {
        matches!(file.expr(call), Expr::Call { .. }).then(|| described::callee(engine, named))?
    }

    fn unbound<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, name: Name<'a>, want: Want) -> Meaning<'a> {
        if from.file.is_prelude() {
            return engine.external(name);
        }
        if let Some(declared) = engine.namespace_member(from.file, "", name, want) {
            return declared;
        }
        if let Some(imported) = aliases::automatic(engine, from.file, name, want) {
            return imported.by(Evidence::Import);
        }
        let mut declaring = engine.declaring(from.file, "", name.text).into_iter().filter(|file| is_script(**file));
        if let Some(declared) = declaring.find_map(|script| engine.bound_at(script.top(), name, END, want)) {
            return declared;
        }
        if from.file.is_installed() {
            return engine.external(name);
        }
        let scripts = engine.providers(global_key(name.text));
        let found: Vec<_> = scripts
            .iter()
            .filter_map(|&script| Some((script, engine.bound_at(script.top(), name, END, want)?)))
            .collect();
        match found[..] {
            // A template sees its component's options, and a build step may import the rest.
            [] if from.file.language_id() == LanguageId::Vue && !is_browser_global(name.text) => Meaning::UNKNOWN,
            [] if engine.is_published(installed_key(name.text)) => Meaning::UNKNOWN,
            [] => engine.external(name),
            // A module cannot count on any script having been loaded.
            [(script, only)]
                if script.path().ends_with(".d.ts") || engine.is_published(script_key(from.file.path())) =>
            {
                only.by(Evidence::Scope)
            }
            _ => Meaning::UNKNOWN,
        }
    }

    /// A component's markup may name a function in ways that are not read.
    fn hides_unexported<'a>(&self, engine: &mut Engine<'a>, file: File<'a>) -> bool {
        !matches!(file.language_id(), LanguageId::Vue | LanguageId::Svelte | LanguageId::Html)
            && !engine.is_published(script_key(file.path()))
    }

    fn is_proxy<'a>(&self, engine: &mut Engine<'a>, path: Qualified) -> bool {
        GLOBAL_OBJECTS.contains(&engine.path_root(path))
            && engine.spelled_path(path).split('.').nth(1).is_some_and(|name| engine.is_published(installed_key(name)))
    }

    fn spelling<'s>(&self, name: &'s str) -> &'s str {
        name.strip_prefix("node:").unwrap_or(name)
    }

    fn publish(&self, path: &str, facts: Facts<'_>, keys: &mut Vec<Key>) {
        aliases::publish(path, facts, keys);
        keys.extend(installed(facts).map(installed_key));
        if paths::file_name(path) == "package.json" {
            keys.extend(packages::published(facts));
        } else if is_script(facts) {
            let globals = facts.bindings().iter().filter(|row| row.scope == ScopeId::FILE && row.def.get().is_some());
            keys.extend(globals.map(|row| global_key(facts.str(row.name))));
            keys.push(script_key(path));
        }
    }
}

fn is_browser_global(name: &str) -> bool {
    ["JSON", "Math", "console", "document", "localStorage", "navigator", "window"].contains(&name)
}

/// Files that put a value on the global object under this name.
fn installed_key(name: &str) -> Key {
    keys::key("javascript installed", &[name])
}

/// The names in `window.name = value`, but for a browser's own, which tests replace.
fn installed(facts: Facts<'_>) -> impl Iterator<Item = &str> {
    let on_global =
        move |base| matches!(facts.expr(base), Expr::Name { name, .. } if GLOBAL_OBJECTS.contains(&facts.str(name)));
    let values = facts.assignments().iter().filter_map(move |row| match facts.expr(row.target) {
        Expr::Member { base, name } if on_global(base) => Some(name),
        _ => None,
    });
    let functions = facts.defs().iter().filter(move |def| GLOBAL_OBJECTS.contains(&facts.str(def.qualifier)));
    let names = values.chain(functions.map(|def| def.name)).map(move |name| facts.str(name));
    names.filter(|name| !is_browser_global(name) && !["fetch", "location", "setTimeout"].contains(name))
}

fn global_key(name: &str) -> Key {
    keys::key("javascript global", &[name])
}

fn script_key(path: &str) -> Key {
    keys::key("javascript script", &[path])
}

/// Whether a file neither imports nor exports, so that its names are everyone's.
fn is_script(facts: Facts<'_>) -> bool {
    let is_export = |row: Binding| row.scope == ScopeId::FILE && row.flags.contains(BindingFlags::EXPORTED);
    // What a page loads with `<script src>` does not make it a module.
    // Nor does an import within `declare module`.
    let is_nested =
        |scope| facts.scope_chain(scope).any(|it| it != ScopeId::FILE && facts.scope(it).kind() == ScopeKind::Module);
    let is_import = |expr| matches!(expr, Expr::Module { scope, .. } if !is_nested(scope));
    let imports = || facts.language_id() != LanguageId::Html && facts.exprs().any(is_import);
    !facts.bindings().iter().any(is_export) && !imports()
}
