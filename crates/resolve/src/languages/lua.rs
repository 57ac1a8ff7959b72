//! Lua: `require` finds a file by the end of its path, and gives what that file returns.

use rutter_model::{Facts, Key, Name};

use crate::engine::Engine;
use crate::rules::{Rules, Traits};
use crate::ty::{File, Meaning, Place, Ty};
use crate::{keys, paths};

pub(super) struct Lua;

impl Rules for Lua {
    fn traits(&self) -> &Traits {
        &Traits { dynamic: true, global_namespace: true, ..Traits::DEFAULT }
    }

    fn module<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, specifier: &'a str) -> Meaning<'a> {
        let ending = specifier.trim_end_matches(".lua").trim_start_matches("./").replace('.', "/");
        let files = engine.providers(ending_key(&ending));
        let rank = |file: &File<'a>| {
            let root = module_path(file.path()).strip_suffix(&ending)?.trim_end_matches('/');
            let holds_caller = paths::folders(from.file.path()).any(|folder| folder == root);
            let is_usual = matches!(paths::file_name(root), "lua" | "src" | "lib");
            // A script called `json.lua` that requires `json` means the library.
            (*file != from.file && (holds_caller || is_usual || ending.contains('/')))
                .then(|| (holds_caller || is_usual, paths::shared_depth(&format!("{root}/"), from.file.path())))
        };
        let best = files.iter().filter_map(rank).max();
        match files.iter().filter(|file| best.is_some() && rank(file) == best).collect::<Vec<_>>()[..] {
            [&file] => {
                let returned = engine.bindings(file.top(), Name::new("<return>"));
                let values: Vec<_> = returned.iter().map(|row| engine.value(file, row.value)).collect();
                Meaning {
                    ty: if values.is_empty() { Ty::Unknown } else { engine.union(&values) },
                    ..engine.file_module(file)
                }
            }
            [] if files.iter().all(|&file| file == from.file) => engine.external(Name::new(specifier)),
            _ => Meaning::UNKNOWN,
        }
    }

    fn publish(&self, path: &str, _facts: Facts<'_>, keys: &mut Vec<Key>) {
        let endings = std::iter::successors(Some(module_path(path)), |ending| Some(ending.split_once('/')?.1));
        keys.extend(endings.map(ending_key));
    }
}

fn module_path(path: &str) -> &str {
    path.strip_suffix("/init.lua").unwrap_or(paths::without_extension(path))
}

fn ending_key(ending: &str) -> Key {
    keys::key("lua module", &[ending])
}
