//! Go: a package is a folder, and a `go.mod` says which import paths lead to which folders.

mod constraints;
mod interfaces;
mod namesakes;

use std::borrow::Cow;

use rutter_model::{DefFlags, Expr, Facts, Key, Name, Relation, ScopeKind};

use crate::engine::{Bound, Engine};
use crate::rules::{Rules, Traits};
use crate::ty::{File, Meaning, Place, Ty, Want};
use crate::{keys, paths};

pub(super) struct Go;

impl Rules for Go {
    fn traits(&self) -> &Traits {
        &Traits {
            extensions_in_folder: true,
            iterate: &[&["_key"]],
            index: "_at",
            call: "<call>",
            deref: "<underlying>",
            shallowest_member: true,
            opaque_libraries: true,
            contracts: &[
                "error",
                "fmt.Stringer",
                "io.Closer",
                "io.ReadCloser",
                "io.ReadSeeker",
                "io.ReadWriteCloser",
                "io.ReadWriter",
                "io.Reader",
                "io.WriteCloser",
                "io.Writer",
                "io/fs.FS",
                "io/fs.File",
                "net.Conn",
                "net.Listener",
                "net/http.FileSystem",
                "net/http.Flusher",
                "net/http.Handler",
                "net/http.ResponseWriter",
                "net/http.RoundTripper",
                "sort.Interface",
            ],
            contract_methods: &[
                "Accept",
                "Close",
                "Error",
                "Flush",
                "Header",
                "Len",
                "Less",
                "Open",
                "Read",
                "RoundTrip",
                "Seek",
                "ServeHTTP",
                "String",
                "Swap",
                "Write",
                "WriteHeader",
            ],
            ..Traits::DEFAULT
        }
    }

    fn module<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, specifier: &'a str) -> Meaning<'a> {
        if from.file.is_installed() {
            return library(engine, from, specifier);
        }
        let manifest = paths::folders(from.file.path()).find_map(|folder| engine.file(&paths::join(folder, "go.mod")?));
        if let Some(folder) = package_folder(engine, from.file, manifest, specifier) {
            let ty = Ty::Namespace(engine.text(format!("/{folder}").into()));
            // An import names a file, so the one called after the package stands for it, or else the first.
            let files = engine.providers(folder_key(&folder));
            let is_namesake = |file: &&File<'a>| {
                paths::file_name(paths::without_extension(file.path())) == paths::file_name(specifier)
            };
            let file = files.iter().find(is_namesake).or(files.first());
            return file.map_or(Meaning::UNKNOWN, |&file| Meaning { ty, ..engine.file_module(file) });
        }
        // With no `go.mod`, nothing says what the project itself is called.
        let mut tails = specifier.match_indices('/').map(|(at, _)| &specifier[at + 1..]).chain([""]);
        let is_own = |tail| engine.is_published(name_key(tail, paths::file_name(specifier)));
        if manifest.is_none() && !is_standard(specifier) && tails.any(is_own) {
            return Meaning::UNKNOWN;
        }
        library(engine, from, specifier)
    }

    fn installed<'a>(&self, engine: &mut Engine<'a>, folder: &'a str, _specifier: &'a str) -> Option<Meaning<'a>> {
        Some(Meaning::outside(Ty::Namespace(engine.text(format!("/{folder}").into()))))
    }

    /// A package whose name is not the end of its path.
    fn unbound<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, name: Name<'a>, _want: Want) -> Meaning<'a> {
        if engine.is_published(keys::key("go package name", &[name.text])) {
            for row in engine.bindings(from.file.top(), Name::new("<import>")) {
                let package = engine.meaning(from.file, row.value, Want::Value);
                if matches!(package.ty, Ty::Namespace(path) if engine.is_published(name_key(&path[1..], name.text))) {
                    return package;
                }
            }
        }
        if engine.installed().is_some() {
            for row in engine.bindings(from.file.top(), Name::new("<import>")) {
                let (package, clause) =
                    (engine.meaning(from.file, row.value, Want::Value), format!("package {}", name.text));
                if matches!(package.ty, Ty::Namespace(path) if !engine.declaring(from.file, path, &clause).is_empty()) {
                    return package;
                }
            }
        }
        // Only a capitalised name is exported.
        let sources = if name.text.starts_with(char::is_uppercase) { engine.open_wildcards(from) } else { Vec::new() };
        engine.external_from(&sources, name)
    }

    /// A map has no members, so this is the key of a literal, which looks like the name of a field.
    fn undeclared_member<'a>(
        &self,
        engine: &mut Engine<'a>,
        from: File<'a>,
        of: Ty<'a>,
        name: Name<'a>,
        _want: Want,
    ) -> Option<Meaning<'a>> {
        let underlying = engine.call_method(of, self.traits().deref).unwrap_or(of);
        matches!(underlying.builtin()?, "_map" | "_slice").then_some(())?;
        let package = from.scopes().iter().find(|scope| scope.kind() == ScopeKind::Namespace)?;
        let path = engine.text(self.namespace(from.path(), from.str(package.path)));
        engine.namespace_member(from, path, name, Want::Value)
    }

    fn namespace<'s>(&self, path: &'s str, written: &'s str) -> Cow<'s, str> {
        let folder = paths::folder(path);
        if is_importable(written) { format!("/{folder}").into() } else { format!("/{folder} {written}").into() }
    }

    fn visible<'a>(&self, engine: &mut Engine<'a>, from: File<'a>, candidates: &mut Vec<Bound<'a>>) {
        if candidates.iter().any(|bound| bound.file == from) {
            return candidates.retain(|bound| bound.file == from);
        }
        let sees_tests =
            |file: File<'a>| is_test(from.path()) && paths::folder(from.path()) == paths::folder(file.path());
        candidates.retain(|bound| !is_test(bound.file.path()) || sees_tests(bound.file));
        if candidates.len() > 1 {
            let mut built = candidates.clone();
            built.retain(|bound| constraints::build_together(engine, from, bound.file));
            if !built.is_empty() {
                *candidates = built;
            }
        }
    }

    fn publish(&self, path: &str, facts: Facts<'_>, keys: &mut Vec<Key>) {
        for row in facts.bindings_of(Name::new("module")) {
            if let Expr::Text(module) = facts.expr(row.value) {
                keys.push(module_key(facts.str(module)));
            }
        }
        let package = facts.scopes().iter().find(|scope| scope.kind() == ScopeKind::Namespace);
        let package = package.map(|scope| facts.str(scope.path));
        if let Some(name) = package.filter(|name| is_importable(name) && !is_test(path)) {
            let folder = paths::folder(path);
            keys.extend([folder_key(folder), name_key(folder, name), keys::key("go package name", &[name])]);
        }
        interfaces::publish(facts, keys);
    }

    fn may_vouch(&self, facts: Facts<'_>) -> bool {
        facts.defs().iter().any(|def| def.flags.contains(DefFlags::ABSTRACT))
    }

    fn relate<'a>(&self, engine: &mut Engine<'a>, file: File<'a>, relations: &mut Vec<Relation>) {
        interfaces::relate(engine, file, relations);
    }
}

fn is_standard(specifier: &str) -> bool {
    !specifier.split('/').next().is_some_and(|host| host.contains('.'))
}

fn library<'a>(engine: &mut Engine<'a>, from: Place<'a>, specifier: &'a str) -> Meaning<'a> {
    engine.installed_module(from, specifier).unwrap_or_else(|| {
        let (name, path) = (Name::new(paths::file_name(specifier)), engine.root_path(specifier));
        Meaning::outside(Ty::External { name, standard: is_standard(specifier), path })
    })
}

fn module_key(module: &str) -> Key {
    keys::key("go module", &[module])
}

fn folder_key(folder: &str) -> Key {
    keys::key("go folder", &[folder])
}

fn name_key(folder: &str, package: &str) -> Key {
    keys::key("go package", &[folder, package])
}

fn is_test(path: &str) -> bool {
    path.ends_with("_test.go")
}

/// A generator or an external test may share a folder with the package proper.
fn is_importable(package: &str) -> bool {
    package != "main" && !package.ends_with("_test")
}

/// Every module of the project is taken to be in the workspace.
fn package_folder<'a>(
    engine: &mut Engine<'a>,
    from: File<'a>,
    manifest: Option<File<'a>>,
    specifier: &str,
) -> Option<String> {
    let mut folders = Vec::new();
    let own = manifest.map(|manifest| (manifest, paths::folder(manifest.path())));
    for module in std::iter::successors(Some(specifier), |path| Some(path.rsplit_once('/')?.0)) {
        let mut roots: Vec<Option<String>> = Vec::new();
        if let Some((manifest, root)) = own {
            roots.extend(engine.settings(manifest, &format!("replace {module}")).map(|to| paths::join(root, to)));
        }
        roots.extend(engine.live_package(from, module).map(|folder| Some(folder.to_owned())));
        let declaring = engine.providers(module_key(module)).iter().rev();
        let nearest =
            declaring.max_by_key(|file| (Some(**file) == manifest, paths::shared_depth(file.path(), from.path())));
        roots.extend(nearest.map(|file| Some(paths::folder(file.path()).to_owned())));
        folders.extend(roots.into_iter().map(|root| paths::join(&root?, &specifier[module.len()..])));
    }
    match own {
        _ if specifier.starts_with('.') => folders.push(paths::join(paths::folder(from.path()), specifier)),
        Some((manifest, root)) => {
            let is_standard_library = engine.settings(manifest, "module").any(|module| module == "std");
            folders.extend(is_standard_library.then(|| paths::join(root, specifier)));
            folders.push(paths::join(root, &format!("vendor/{specifier}")));
        }
        // A GOPATH.
        None => {
            let roots =
                paths::folders(from.path()).filter(|root| specifier.contains('.') || paths::file_name(root) == "src");
            folders.extend(roots.map(|root| paths::join(root, specifier)));
        }
    }
    let folders = Vec::from_iter(folders.into_iter().flatten().map(|folder| engine.real_folder(folder)));
    folders.into_iter().find(|folder| engine.is_published(folder_key(folder)))
}
