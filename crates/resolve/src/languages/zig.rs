//! Zig: `@import` takes a relative path, or the name that the build gives to a module.

use rutter_model::{Facts, Key, Name};

use crate::engine::Engine;
use crate::rules::{Rules, Traits};
use crate::ty::{File, Meaning, Place, Ty, Want};
use crate::{keys, paths};

pub(super) struct Zig;

impl Rules for Zig {
    fn traits(&self) -> &Traits {
        &Traits { implicit_this: true, ..Traits::DEFAULT }
    }

    fn module<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, specifier: &'a str) -> Meaning<'a> {
        let file = if specifier.ends_with(".zig") {
            paths::join(paths::folder(from.file.path()), specifier).and_then(|path| engine.file(&path))
        } else {
            // `build.zig` is not run, but a module's root is by custom called after it.
            match engine.providers(root_key(specifier)) {
                [] if matches!(specifier, "std" | "builtin") => return engine.external(Name::new(specifier)),
                &[only] if only != from.file && specifier != "builtin" => Some(only),
                _ => None,
            }
        };
        let Some(file) = file else { return Meaning::UNKNOWN };
        match engine.bindings(file.top(), Name::new("<self>")).only() {
            Some(own) => {
                let instance = engine.value(file, own.value);
                Meaning { ty: engine.type_of(instance), ..engine.file_module(file) }
            }
            _ => engine.file_module(file),
        }
    }

    fn undeclared_member<'a>(
        &self,
        engine: &mut Engine<'a>,
        _from: File<'a>,
        of: Ty<'a>,
        name: Name<'a>,
        want: Want,
    ) -> Option<Meaning<'a>> {
        let field = engine.text(format!(".{}", name.text).into());
        engine.declared_member(of, Name::new(field), want)
    }

    fn publish(&self, path: &str, _facts: Facts<'_>, keys: &mut Vec<Key>) {
        let stem = paths::file_name(paths::without_extension(path));
        let folder = paths::folder(path);
        if matches!(paths::file_name(folder), "" | "src" | "lib") || paths::file_name(folder) == stem {
            keys.extend((stem != "root").then(|| root_key(stem)));
        }
    }
}

fn root_key(module: &str) -> Key {
    keys::key("zig module", &[module])
}
