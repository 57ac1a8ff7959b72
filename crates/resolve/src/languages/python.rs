//! Python: a module is a file or a folder under some source root.

use rutter_model::roots::{top_of, within_root};
use rutter_model::{Facts, Key, Name};

use super::python_roots;
use crate::engine::Engine;
use crate::rules::{Rules, Traits};
use crate::ty::{File, Meaning, Place, Qualified, Ty, Want};
use crate::{INSTALLED, keys, paths};

pub(super) struct Python;

impl Rules for Python {
    fn traits(&self) -> &Traits {
        &Traits {
            class_body_is_code: true,
            dynamic: true,
            standard_roots: &[
                "abc",
                "builtins",
                "collections",
                "contextlib",
                "copy",
                "dataclasses",
                "itertools",
                "queue",
                "typing",
                "typing_extensions",
            ],
            iterate: &[&["__iter__", "__next__"], &["__aiter__", "__anext__"], &["__next__"]],
            index: "__getitem__",
            call: "__call__",
            tuple: "tuple",
            top: "object",
            importers: &["__import__", "importlib.import_module"],
            sealed: &["str", "bytes", "int", "float", "bool"],
            fallbacks: &[
                ("__iadd__", "__add__"),
                ("__isub__", "__sub__"),
                ("__imul__", "__mul__"),
                ("__imatmul__", "__matmul__"),
                ("__itruediv__", "__truediv__"),
                ("__ifloordiv__", "__floordiv__"),
                ("__imod__", "__mod__"),
                ("__ipow__", "__pow__"),
                ("__ilshift__", "__lshift__"),
                ("__irshift__", "__rshift__"),
                ("__iand__", "__and__"),
                ("__ior__", "__or__"),
                ("__ixor__", "__xor__"),
                ("__ne__", "__eq__"),
                ("__bool__", "__len__"),
                ("__contains__", "__iter__"),
                ("__iter__", "__getitem__"),
                ("__format__", "__str__"),
                ("__str__", "__repr__"),
            ],
            contracts: &["Mapping", "MutableMapping", "Sequence", "MutableSequence"],
            contract_methods: &[
                "append",
                "clear",
                "extend",
                "get",
                "index",
                "insert",
                "items",
                "keys",
                "pop",
                "remove",
                "setdefault",
                "update",
                "values",
            ],
            ..Traits::DEFAULT
        }
    }

    fn module<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, specifier: &'a str) -> Meaning<'a> {
        let dotted = specifier.trim_start_matches('.');
        let relative = dotted.replace('.', "/");
        if let Some(up) = (specifier.len() - dotted.len()).checked_sub(1) {
            let folder = paths::folders(from.file.path()).nth(up);
            return folder.and_then(|folder| module_at(engine, folder, &relative)).unwrap_or(Meaning::UNKNOWN);
        }
        let top = dotted.split('.').next().unwrap_or(dotted);
        let roots = if from.file.is_installed() { Vec::new() } else { source_roots(engine, from.file, top) };
        let mut found = roots.iter().filter_map(|root| module_at(engine, root, &relative));
        match (found.next(), found.next()) {
            (Some(only), None) => only,
            // A library may share a namespace package with the project, or a name with a mere folder.
            (None, _) if !roots.iter().any(|root| module_file(engine, &format!("{root}/{top}")).is_some()) => {
                engine.installed_module(from, dotted).unwrap_or_else(|| {
                    let path = engine.root_path(dotted);
                    engine.external_at(Name::new(top), path)
                })
            }
            _ => Meaning::UNKNOWN,
        }
    }

    fn installed<'a>(&self, engine: &mut Engine<'a>, stem: &'a str, _specifier: &'a str) -> Option<Meaning<'a>> {
        module_at(engine, stem, "")
    }

    fn implicit_member<'a>(
        &self,
        engine: &mut Engine<'a>,
        of: Ty<'a>,
        name: Name<'a>,
        _want: Want,
    ) -> Option<Meaning<'a>> {
        match of {
            Ty::Module(module) if is_package(module.file.path()) => {
                module_at(engine, paths::folder(module.file.path()), name.text)
            }
            Ty::Namespace(folder) => module_at(engine, folder, name.text),
            _ => None,
        }
    }

    fn unbound<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, name: Name<'a>, _want: Want) -> Meaning<'a> {
        let mut sources = engine.open_wildcards(from);
        sources.retain(|_| !is_builtin(name.text));
        engine.external_from(&sources, name)
    }

    fn is_proxy<'a>(&self, engine: &mut Engine<'a>, path: Qualified) -> bool {
        let root = engine.path_root(path);
        if !["celery", "django", "flask", "quart"].iter().any(|family| root.starts_with(family)) {
            return false;
        }
        let path = engine.spelled_path(path);
        let mut names = path.split('.').skip(1);
        match (names.next(), names.next()) {
            // All that these have is the project's. The others may be of its subclass.
            (Some("g" | "current_user"), _) => true,
            (Some(name), None) => name.starts_with("current_"),
            _ => ["django.contrib.admin.site", "django.core.files.storage.default_storage"].contains(&&*path),
        }
    }

    fn may_be_implicit<'a>(&self, engine: &mut Engine<'a>, name: Name<'a>) -> bool {
        engine.is_published(submodule_key(name.text))
    }

    fn publish(&self, path: &str, _facts: Facts<'_>, keys: &mut Vec<Key>) {
        // A notebook imports modules, but is none.
        if path.ends_with(".ipynb") {
            return;
        }
        let module = if is_package(path) { paths::folder(path) } else { paths::without_extension(path) };
        if is_package(path) || !within_root(path).contains('/') || paths::file_name(paths::folder(path)) == "src" {
            keys.push(top_level_key(paths::file_name(module)));
        }
        // A folder with no `__init__.py` is a package too. Only the two above a file say so, to keep the lists short.
        keys.extend(paths::folders(path).take(2).map(folder_key));
        keys.extend(paths::folders(path).take(2).chain([module]).map(|it| submodule_key(paths::file_name(it))));
    }
}

/// Whether Python has it with no import, so that a wildcard need not have brought it.
fn is_builtin(name: &str) -> bool {
    const NAMES: &str = "abs aiter all anext any ascii bin bool breakpoint bytearray bytes callable chr classmethod compile \
        complex delattr dict dir divmod enumerate eval exec exit filter float format frozenset getattr globals hasattr hash \
        help hex id input int isinstance issubclass iter len list locals map max memoryview min next object oct open ord \
        pow print property quit range repr reversed round set setattr slice sorted staticmethod str sum super tuple type \
        vars zip Ellipsis NotImplemented BaseException BaseExceptionGroup Exception ExceptionGroup GeneratorExit \
        KeyboardInterrupt StopAsyncIteration StopIteration SystemExit";
    // A library's errors are named as Python's own are.
    name.starts_with('_')
        || name.ends_with("Error")
        || name.ends_with("Warning")
        || NAMES.split(' ').any(|it| it == name)
}

/// Files that may be what `import name` means from anywhere in the project.
pub(super) fn top_level_key(name: &str) -> Key {
    keys::key("python top level", &[name])
}

/// Files that make a module or a folder of this name.
fn submodule_key(name: &str) -> Key {
    keys::key("python submodule", &[name])
}

pub(super) fn folder_key(folder: &str) -> Key {
    keys::key("python folder", &[folder])
}

pub(super) fn is_package(path: &str) -> bool {
    paths::file_name(paths::without_extension(path)) == "__init__"
}

pub(super) fn module_file<'a>(engine: &mut Engine<'a>, stem: &str) -> Option<File<'a>> {
    let mut paths = ["/__init__.py", ".py", "/__init__.pyi", ".pyi"].map(|ending| format!("{stem}{ending}"));
    // Of a library only the declarations count.
    paths.rotate_left(if stem.starts_with(INSTALLED) { 2 } else { 0 });
    paths.iter().find_map(|path| engine.file(path.trim_start_matches('/')))
}

fn module_at<'a>(engine: &mut Engine<'a>, folder: &str, relative: &str) -> Option<Meaning<'a>> {
    let stem = paths::join(folder, relative)?;
    if let Some(file) = module_file(engine, &stem) {
        return Some(engine.file_module(file));
    }
    let (is_folder, stem) = match engine.installed().filter(|_| stem.starts_with(INSTALLED)) {
        Some(installed) => (installed.is_folder(&stem), stem),
        None => {
            let stem = engine.real_folder(stem);
            (engine.is_published(folder_key(&stem)), stem)
        }
    };
    is_folder.then(|| Meaning::outside(Ty::Namespace(engine.text(stem.into()))))
}

fn is_in_package(engine: &mut Engine<'_>, folder: &str) -> bool {
    engine.file([folder, "/__init__.py"].concat().trim_start_matches('/')).is_some()
}

/// The folders that `import top` may be looking in. A package's own folder is not one, which keeps
/// `import json` inside a package from meaning its `json.py`.
fn source_roots<'a>(engine: &mut Engine<'a>, from: File<'a>, top: &str) -> Vec<String> {
    let mut plain_folder = None;
    for folder in paths::folders(from.path()) {
        if folder != top_of(folder) && is_in_package(engine, folder) {
            continue;
        }
        for root in [folder.to_owned(), paths::join(folder, "src").unwrap_or_default()] {
            let stem = paths::join(&root, top).unwrap_or_default();
            // A script called `yaml.py` that imports `yaml` means the library.
            if module_file(engine, &stem).is_some_and(|file| file != from || is_package(file.path())) {
                return vec![root];
            }
            if plain_folder.is_none() && engine.is_published(folder_key(&engine.real_folder(stem))) {
                plain_folder = Some(root);
            }
        }
    }
    // Another package of a monorepo.
    let (mut roots, is_near) = (Vec::<String>::new(), |file: File<'a>| top_of(file.path()) == top_of(from.path()));
    for file in engine.providers(top_level_key(top)).iter().filter(|&&file| file != from && is_near(file)) {
        let root = paths::folders(file.path()).nth(usize::from(is_package(file.path()))).unwrap_or_default();
        if !is_in_package(engine, root) && !roots.iter().any(|known| known == root) {
            roots.push(root.to_owned());
        }
    }
    if roots.is_empty() {
        roots = python_roots::with_module(engine, from, top);
    }
    // The standard library comes before a folder that merely has its name.
    if roots.is_empty() && !Python.traits().standard_roots.contains(&top) {
        roots.extend(plain_folder.into_iter().chain(python_roots::with_namespace(engine, from, top)));
    }
    roots
}
