//! Ruby: constants are global, and `require` names a file but brings in no names of its own.

use rutter_model::{Facts, Key, Name, ScopeKind};

use crate::engine::{Bound, Engine};
use crate::rules::{Rules, Traits};
use crate::ty::{File, Meaning, Place, Ty, Want};
use crate::{keys, paths};

pub(super) struct Ruby;

impl Rules for Ruby {
    fn traits(&self) -> &Traits {
        &Traits {
            implicit_this: true,
            dynamic: true,
            companions: true,
            separate_statics: true,
            deref: "__target__",
            fallbacks: &[("!=", "=="), ("<", "<=>"), ("<=", "<=>"), (">", "<=>"), (">=", "<=>")],
            ..Traits::DEFAULT
        }
    }

    fn module<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, specifier: &'a str) -> Meaning<'a> {
        let wanted = format!("{}.rb", specifier.trim_end_matches(".rb"));
        if specifier.starts_with('.') {
            let file = engine.join(paths::folder(from.file.path()), &wanted).and_then(|path| engine.file(&path));
            return file.map_or(Meaning::UNKNOWN, |file| engine.file_module(file));
        }
        // The load path holds the folders that are conventionally on it.
        let is_on_load_path = |file: &&File<'a>| {
            let root = rutter_model::roots::within_root(file.path())
                .strip_suffix(&wanted)
                .filter(|root| root.is_empty() || root.ends_with('/'));
            root.is_some_and(|root| {
                matches!(paths::file_name(root.trim_end_matches('/')), "" | "lib" | "test" | "spec")
            })
        };
        let files = engine.providers(file_key(&wanted)).iter().filter(is_on_load_path);
        match files
            .filter(|&&file| file != from.file)
            .max_by_key(|file| paths::shared_depth(from.file.path(), file.path()))
        {
            Some(&file) => engine.file_module(file),
            None => engine.external(Name::new(specifier)),
        }
    }

    fn installed<'a>(&self, engine: &mut Engine<'a>, path: &'a str, specifier: &'a str) -> Option<Meaning<'a>> {
        let file = engine.file(path)?;
        engine.namespace_member(file, "", Name::new(specifier), Want::Value).or(Some(engine.file_module(file)))
    }

    /// A method that is defined at the top level is one of every object's own, and the project may reopen a class of the prelude.
    fn undeclared_member<'a>(
        &self,
        engine: &mut Engine<'a>,
        from: File<'a>,
        of: Ty<'a>,
        name: Name<'a>,
        want: Want,
    ) -> Option<Meaning<'a>> {
        if let Some(class) = if let Ty::Type(instance) = of { instance.builtin() } else { of.builtin() } {
            let reopened = engine.namespace_member(from, "", Name::new(class), Want::Value)?.ty;
            let receiver = if matches!(of, Ty::Type(_)) { reopened } else { reopened.instantiated() };
            return engine.declared_member(receiver, name, want);
        }
        if let Ty::Type(&Ty::Instance(owner, _)) = of
            && let Some(found) = installed_constant(engine, owner, name, want)
        {
            return Some(found);
        }
        let is_self = matches!(of, Ty::Param(..) | Ty::Type(Ty::Param(..)));
        if is_self && want == Want::Call { engine.namespace_member(from, "", name, want) } else { None }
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
            .filter(|place| place.kind() == ScopeKind::Type)
            .find_map(|owner| installed_constant(engine, owner, name, want))
    }

    fn unbound<'a>(&self, engine: &mut Engine<'a>, _from: Place<'a>, name: Name<'a>, _want: Want) -> Meaning<'a> {
        // A block may be run with any object as `self`.
        if name.text.starts_with(char::is_uppercase) { engine.external(name) } else { Meaning::UNKNOWN }
    }

    fn visible<'a>(&self, _engine: &mut Engine<'a>, from: File<'a>, candidates: &mut Vec<Bound<'a>>) {
        if candidates.iter().any(|bound| bound.file == from && bound.is_function()) {
            candidates.retain(|bound| bound.file == from);
        }
        // Of the files that open a class, the one that is named after it stands for them all.
        candidates.sort_by_cached_key(|bound| {
            let stem = paths::file_name(paths::without_extension(bound.file.path())).replace('_', "");
            !stem.eq_ignore_ascii_case(bound.file.str(bound.row.name))
        });
    }

    fn publish(&self, path: &str, _facts: Facts<'_>, keys: &mut Vec<Key>) {
        keys.push(file_key(path));
    }
}

/// A class or a module that another file of a gem puts into `owner`. Nearly every file of a gem opens its outermost module,
/// so those that do no more are not among its parts.
fn installed_constant<'a>(
    engine: &mut Engine<'a>,
    owner: Place<'a>,
    name: Name<'a>,
    want: Want,
) -> Option<Meaning<'a>> {
    let top = owner.chain().filter(|it| owner.file.is_installed() && it.kind() == ScopeKind::Type).last()?.symbol()?;
    let top = top.file.qualified_name(top.def);
    let namespace = format!("{} {}", top.split('.').next()?, owner.name().text);
    let file = *engine.declaring(owner.file, &namespace, name.text).first()?;
    let row = file.bindings_of(name).iter().find(|row| row.def.get().is_some())?;
    engine.meaning_of(&mut [Bound::new(file, row)][..].into(), want, None)
}

fn file_key(path: &str) -> Key {
    keys::key("ruby file", &[paths::file_name(path)])
}
