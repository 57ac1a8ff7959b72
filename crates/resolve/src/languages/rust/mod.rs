//! Rust: a crate is a tree of modules that `mod` lines declare, and Cargo manifests name the crates.

mod inference;
mod traits;

use rutter_model::{Evidence, Expr, ExprId, Facts, Key, Kind, Name, ScopeId, ScopeKind};

use crate::engine::{Bound, END, Engine};
use crate::rules::{Inference, Rules, Traits};
use crate::ty::{File, Meaning, Place, Symbol, Target, Ty, Want};
use crate::{keys, paths};

/// Far deeper than any real tree of modules. `path` attributes can make one go round in a circle.
const MAX_MODULE_DEPTH: usize = 64;

/// For a crate, its types that deref to their one argument.
const WRAPPERS: [(&str, &[&str]); 4] = [
    ("actix_web", &["Data", "Form", "Json", "Path", "Query"]),
    ("axum", &["Extension", "Form", "Json", "Path", "Query", "State"]),
    ("rocket", &["Form", "Json", "State"]),
    ("tauri", &["State"]),
];

pub(super) struct Rust;

impl Rules for Rust {
    fn traits(&self) -> &Traits {
        &Traits {
            closed_modules: true,
            wildcards_name_types: true,
            uniform_arms: true,
            standard_roots: &["alloc", "core", "std"],
            imitated: &[
                "Arc",
                "FxHashMap",
                "FxHashSet",
                "HashMap",
                "HashSet",
                "IndexMap",
                "IndexSet",
                "Lazy",
                "Mutex",
                "MutexGuard",
                "OnceCell",
                "Result",
                "RwLock",
            ],
            iterate: &[&["into_iter", "next", "unwrap"]],
            index: "index",
            deref: "deref",
            top: "Anything",
            blanket_members: true,
            inference: Some(Inference::FromContext),
            fallbacks: &[("into_iter", "next")],
            ..Traits::DEFAULT
        }
    }

    fn module<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, specifier: &'a str) -> Meaning<'a> {
        let own = module_around(from);
        let found = match specifier {
            "self" => Some(meaning_of(engine, own)),
            "super" => parent(engine, own).map(|parent| meaning_of(engine, parent)),
            "crate" if from.file.is_installed() => engine.installed_module(from, specifier),
            "crate" => Some(crate_root(engine, own)).map(|root| meaning_of(engine, root)),
            _ => match (specifier.strip_prefix("::"), specifier.strip_suffix('!')) {
                (Some(name), _) => Some(named_crate(engine, from.file, Name::new(name))),
                (_, Some(name)) => Some(bare_macro(engine, from, Name::new(name))),
                _ => declared_file(engine, own, specifier).map(|file| engine.file_module(file)),
            },
        };
        found.unwrap_or(Meaning::UNKNOWN)
    }

    fn implicit_member<'a>(
        &self,
        engine: &mut Engine<'a>,
        of: Ty<'a>,
        name: Name<'a>,
        _want: Want,
    ) -> Option<Meaning<'a>> {
        let Ty::Module(module) = of else { return None };
        if name.text == "super" {
            return parent(engine, module).map(|parent| meaning_of(engine, parent));
        }
        let bare = Name::new(name.text.trim_end_matches('!'));
        macro_of_crate(engine, module, bare).or_else(|| (bare != name).then(|| imported_macro(engine, module, bare))?)
    }

    fn may_be_implicit<'a>(&self, engine: &mut Engine<'a>, name: Name<'a>) -> bool {
        name.text.ends_with('!') || engine.is_published(macro_key(name.text))
    }

    /// `Debug::fmt(&value, f)` may well run the project's implementation of a library's trait.
    fn undeclared_member<'a>(
        &self,
        engine: &mut Engine<'a>,
        from: File<'a>,
        of: Ty<'a>,
        name: Name<'a>,
        want: Want,
    ) -> Option<Meaning<'a>> {
        if let Ty::Foreign(wrapper, &[inner], path) = of
            && WRAPPERS.iter().any(|(root, names)| *root == engine.path_root(path) && names.contains(&wrapper.text))
        {
            engine.note_described(engine.path_root(path));
            let wrapper = engine.builtin("Extracted", &[inner]);
            let found = engine.member(from, wrapper, name, want);
            return Some(if found.is_library() { found.with_path(engine.member_path(path, name)) } else { found });
        }
        if let Some(found) = traits::method(engine, from, of, name, want) {
            return Some(found);
        }
        let Ty::Type(&Ty::Instance(place, _)) = of else { return None };
        (place.symbol()?.row()?.kind() == Kind::Trait).then_some(Meaning::UNKNOWN)
    }

    /// The prelude gives `Result` and `Option` two methods that are some library's.
    fn narrow<'a>(
        &self,
        engine: &mut Engine<'a>,
        file: File<'a>,
        id: ExprId,
        found: Meaning<'a>,
        want: Want,
    ) -> Meaning<'a> {
        if engine.installed().is_some()
            && found.is_library()
            && let Expr::Member { base, name } = file.expr(id)
            && matches!(file.str(name), "context" | "with_context")
        {
            let receiver = engine.value(file, base);
            return traits::method(engine, file, receiver, file.name(name), want).unwrap_or(found);
        }
        inference::narrow(engine, file, id, found)
    }

    /// The type may be an alias of one for which the project implements a trait, if that trait is in scope.
    fn may_extend_foreign<'a>(&self, engine: &mut Engine<'a>, name: Name<'a>) -> bool {
        let home = engine.home();
        engine.providers(trait_method_key(name.text)).iter().any(|&file| {
            let owners = engine.bindings_anywhere(file, name).iter().filter(|row| is_trait(*file, row.scope));
            owners.filter_map(|row| file.at(row.scope).symbol()).any(|owner| {
                // `use Trait as _` binds no name, and a `use` in a function none at the top.
                let imports = [Name::new("_"), owner.name()].into_iter().flat_map(|bound| home.bindings_of(bound));
                imports
                    .map(|row| home.expr(row.value))
                    .any(|it| matches!(it, Expr::Path { name, .. } if home.name(name) == owner.name()))
                    || engine.lookup(home.top(), owner.name(), END, Want::Type).symbols().contains(&owner)
            })
        })
    }

    /// What a trait of the project's gives to a library's type may return anything.
    fn result<'a>(&self, engine: &mut Engine<'a>, file: File<'a>, call: ExprId, callee: Ty<'a>) -> Option<Ty<'a>> {
        let Expr::Call { callee: mut named, .. } = file.expr(call) else { return None };
        if let Expr::Apply { base, .. } = file.expr(named) {
            named = base;
        }
        let (Expr::Member { name, .. } | Expr::Path { name, .. }) = file.expr(named) else { return None };
        let is_undescribed = matches!(callee, Ty::Foreign(..) | Ty::External { .. } | Ty::Type(Ty::Foreign(..)));
        (is_undescribed && self.may_extend_foreign(engine, file.name(name))).then_some(Ty::Unknown)
    }

    fn unbound<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, name: Name<'a>, want: Want) -> Meaning<'a> {
        // Any other name comes from a macro, or from a glob that could not be followed.
        if want == Want::Type && name.text.starts_with(char::is_lowercase) {
            named_crate(engine, from.file, name)
        } else if want == Want::Value {
            // `pub(crate) use name;` gives a macro a path.
            macros(engine, name, |_, place| place == from).unwrap_or(Meaning::UNKNOWN)
        } else {
            Meaning::UNKNOWN
        }
    }

    fn publish(&self, path: &str, facts: Facts<'_>, keys: &mut Vec<Key>) {
        for binding in facts.bindings() {
            let name = facts.str(binding.name);
            match facts.expr(binding.value) {
                Expr::Text(text) if name == "name" => keys.push(crate_key(facts.str(text))),
                Expr::Module { specifier, scope } => {
                    let places = module_paths(path, facts, scope, facts.str(specifier));
                    keys.extend(places.iter().map(|place| module_key(place)));
                }
                _ if facts.defs().get(binding.def.index()).is_some_and(|def| def.kind() == Kind::Macro) => {
                    keys.push(macro_key(name));
                }
                _ if is_trait(facts, binding.scope) => keys.push(trait_method_key(name)),
                _ => {}
            }
        }
    }
}

fn trait_method_key(name: &str) -> Key {
    keys::key("rust trait method", &[name])
}

fn is_trait(facts: Facts<'_>, scope: ScopeId) -> bool {
    facts.defs().get(facts.scope(scope).def.index()).is_some_and(|def| def.kind() == Kind::Trait)
}

/// Manifests whose library has this name.
fn crate_key(name: &str) -> Key {
    keys::key("rust crate", &[name])
}

/// Files with a `mod` line that may mean the file at `path`.
fn module_key(path: &str) -> Key {
    keys::key("rust module", &[path])
}

fn macro_key(name: &str) -> Key {
    keys::key("rust macro", &[name])
}

fn module_around(place: Place<'_>) -> Place<'_> {
    place.chain().find(|outer| outer.kind() == ScopeKind::Module).unwrap_or(place.file.top())
}

fn meaning_of<'a>(engine: &Engine<'a>, module: Place<'a>) -> Meaning<'a> {
    match module.symbol() {
        Some(symbol) => engine.naming(Ty::Module(module), symbol, Evidence::Scope),
        None => engine.file_module(module.file),
    }
}

/// Where a `mod` line in the file at `path` may lead, likeliest first.
fn module_paths(path: &str, facts: Facts<'_>, scope: ScopeId, specifier: &str) -> Vec<String> {
    let inline = facts.scope_chain(scope).filter(|&id| facts.scope(id).kind() == ScopeKind::Module);
    let mut inline: Vec<_> =
        inline.filter_map(|id| Some(facts.str(facts.def(facts.scope(id).def.get()?).name))).collect();
    inline.reverse();
    let inline = inline.join("/");
    // A crate's root has its modules beside it, and its name does not always show that it is one.
    let mut folders = vec![paths::without_extension(path), paths::folder(path)];
    if matches!(paths::file_name(path), "mod.rs" | "lib.rs" | "main.rs") {
        folders.remove(0);
    }
    let endings = match (specifier.strip_prefix('='), specifier.strip_prefix("./")) {
        (Some(written), _) => {
            folders.retain(|folder| !inline.is_empty() || *folder == paths::folder(path));
            vec![written.to_owned()]
        }
        (_, Some(name)) => vec![format!("{name}.rs"), format!("{name}/mod.rs")],
        _ => Vec::new(),
    };
    let places = folders.iter().flat_map(|folder| endings.iter().map(move |ending| (folder, ending)));
    places.filter_map(|(folder, ending)| paths::join(folder, &format!("{inline}/{ending}"))).collect()
}

fn declared_file<'a>(engine: &mut Engine<'a>, module: Place<'a>, specifier: &str) -> Option<File<'a>> {
    let places = module_paths(module.file.path(), *module.file, module.scope, specifier);
    places.iter().find_map(|path| engine.file(path))
}

fn parent<'a>(engine: &mut Engine<'a>, module: Place<'a>) -> Option<Place<'a>> {
    if let Some(outer) = module.parent() {
        return Some(module_around(outer));
    }
    let path = module.file.path();
    let mut declaring = engine.providers(module_key(path)).to_vec();
    declaring.retain(|&file| file != module.file);
    // A library and a binary may both declare it.
    declaring.sort_by_key(|file| paths::file_name(file.path()) != "lib.rs");
    let declared = declaring.into_iter().find_map(|file| declaration(engine, file, module.file));
    declared.or_else(|| parent_by_layout(engine, path))
}

/// The module of `file` that declares `child`.
fn declaration<'a>(engine: &mut Engine<'a>, file: File<'a>, child: File<'a>) -> Option<Place<'a>> {
    let mut has_that_name = false;
    for row in engine.bindings_anywhere(file, Name::new(paths::file_name(module_stem(child.path())))) {
        if let Expr::Module { specifier, scope } = file.expr(row.value) {
            has_that_name = true;
            let module = module_around(file.at(scope));
            if declared_file(engine, module, file.str(specifier)) == Some(child) {
                return Some(module);
            }
        }
    }
    // A `path` attribute gave it another name.
    (!has_that_name).then(|| file.top())
}

fn module_stem(path: &str) -> &str {
    if paths::file_name(path) == "mod.rs" { paths::folder(path) } else { paths::without_extension(path) }
}

/// The parent of a file that only a macro declares, or nothing does yet.
fn parent_by_layout<'a>(engine: &mut Engine<'a>, path: &str) -> Option<Place<'a>> {
    let folder = paths::folder(module_stem(path));
    let holds_roots = matches!(paths::file_name(folder), "benches" | "bin" | "examples" | "tests");
    if holds_roots || matches!(paths::file_name(path), "build.rs" | "lib.rs" | "main.rs") {
        return None;
    }
    let candidates = ["/mod.rs", ".rs", "/lib.rs", "/main.rs"].map(|ending| format!("{folder}{ending}"));
    candidates.iter().find_map(|path| engine.file(path.trim_start_matches('/'))).map(File::top)
}

fn crate_root<'a>(engine: &mut Engine<'a>, module: Place<'a>) -> Place<'a> {
    let ancestors = std::iter::successors(Some(module.file.top()), |&inner| parent(engine, inner));
    ancestors.take(MAX_MODULE_DEPTH).last().unwrap_or(module)
}

/// The library that the code in `from` calls `name`.
fn named_crate<'a>(engine: &mut Engine<'a>, from: File<'a>, name: Name<'a>) -> Meaning<'a> {
    if from.is_prelude() {
        return engine.external(name);
    }
    let library = if from.is_installed() { None } else { own_crate(engine, from, name) };
    let found = library.map(|file| engine.file_module(file)).or_else(|| engine.installed_module(from.top(), name.text));
    found.unwrap_or_else(|| engine.external(name))
}

fn own_crate<'a>(engine: &mut Engine<'a>, from: File<'a>, name: Name<'a>) -> Option<File<'a>> {
    let renamed = paths::folders(from.path()).find_map(|folder| {
        let manifest = engine.file(&paths::join(folder, "Cargo.toml")?)?;
        engine.settings(manifest, &format!("dependency {}", name.text)).next()
    });
    let manifests = engine.providers(crate_key(renamed.unwrap_or(name.text)));
    let nearest = manifests.iter().rev().max_by_key(|manifest| paths::shared_depth(manifest.path(), from.path()));
    let path = paths::join(paths::folder(nearest?.path()), engine.settings(*nearest?, "lib").next()?)?;
    engine.file(&path)
}

/// The macros of that name that `keep` accepts, of which a use means one.
fn macros<'a>(
    engine: &mut Engine<'a>,
    name: Name<'a>,
    mut keep: impl FnMut(&mut Engine<'a>, Place<'a>) -> bool,
) -> Option<Meaning<'a>> {
    let mut found: Vec<Symbol<'a>> = Vec::new();
    for &file in engine.providers(macro_key(name.text)) {
        for bound in engine.bindings_anywhere(file, name).iter().map(|row| Bound::new(file, row)) {
            if bound.def().is_some_and(|def| def.kind() == Kind::Macro) && keep(engine, file.at(bound.row.scope)) {
                found.extend(bound.symbol());
            }
        }
    }
    let target = Target::Symbols(engine.slice(&found), Evidence::Scope);
    (!found.is_empty()).then_some(Meaning::new(Ty::Unknown, target))
}

fn macro_of_crate<'a>(engine: &mut Engine<'a>, module: Place<'a>, name: Name<'a>) -> Option<Meaning<'a>> {
    macros(engine, name, |_, place| place == module).or_else(|| {
        macros(engine, name, |engine, place| {
            place.kind() == ScopeKind::Module && crate_root(engine, place) == crate_root(engine, module)
        })
    })
}

/// A macro that `use` brings into a scope: a library's, another crate's, or a procedural one.
fn imported_macro<'a>(engine: &mut Engine<'a>, place: Place<'a>, name: Name<'a>) -> Option<Meaning<'a>> {
    let rows = engine.bindings(place, name);
    let import =
        rows.iter().find(|row| matches!(place.file.expr(row.value), Expr::Path { .. }) && row.def.get().is_none())?;
    let meaning = engine.meaning(place.file, import.value, Want::Value);
    let is_macro = |symbol: &Symbol<'a>| symbol.row().is_some_and(|def| def.kind() == Kind::Macro);
    meaning.symbols().iter().all(is_macro).then_some(meaning)
}

fn bare_macro<'a>(engine: &mut Engine<'a>, from: Place<'a>, name: Name<'a>) -> Meaning<'a> {
    if from.file.is_installed() || !engine.is_published(macro_key(name.text)) {
        return Meaning::outside(Ty::Unknown);
    }
    let nearby = from.chain().find_map(|outer| {
        macros(engine, name, |_, place| place == outer).or_else(|| imported_macro(engine, outer, name))
    });
    nearby.or_else(|| macro_of_crate(engine, from, name)).unwrap_or(Meaning::UNKNOWN)
}
