//! Bash and PowerShell, where one script loads another by a path that is put together at run time.

use rutter_model::{Facts, Key, Name, ScopeId};

use crate::engine::Engine;
use crate::rules::{Rules, Traits};
use crate::ty::{File, Meaning, Place, Want};
use crate::{keys, paths};

pub(super) struct Bash;

impl Rules for Bash {
    fn traits(&self) -> &Traits {
        &Traits { dynamic: true, ..Traits::DEFAULT }
    }

    fn module<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, specifier: &'a str) -> Meaning<'a> {
        script(engine, from.file, specifier).map_or(Meaning::UNKNOWN, |file| engine.file_module(file))
    }

    /// Whichever script sources this one may have defined it.
    fn unbound<'a>(&self, _engine: &mut Engine<'a>, _from: Place<'a>, _name: Name<'a>, _want: Want) -> Meaning<'a> {
        Meaning::UNKNOWN
    }

    fn publish(&self, path: &str, facts: Facts<'_>, keys: &mut Vec<Key>) {
        keys.push(name_key(facts.family(), path));
    }
}

pub(super) struct PowerShell;

impl Rules for PowerShell {
    fn traits(&self) -> &Traits {
        &Traits { dynamic: true, ..Traits::DEFAULT }
    }

    fn module<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, specifier: &'a str) -> Meaning<'a> {
        let path = specifier.replace('\\', "/");
        let module = format!("{}.psm1", path.trim_end_matches(".psd1"));
        let file = script(engine, from.file, &path).or_else(|| script(engine, from.file, &module));
        file.map_or(Meaning::UNKNOWN, |file| engine.file_module(file))
    }

    /// A module commonly loads every script in its folder, so that they all see each other.
    fn unbound<'a>(&self, engine: &mut Engine<'a>, from: Place<'a>, name: Name<'a>, want: Want) -> Meaning<'a> {
        let files = engine.providers(definition_key(name.text));
        if files.is_empty() && !name.text.starts_with('$') {
            return engine.external(name);
        }
        let own = module_folder(engine, from.file);
        let siblings: Vec<_> =
            files.iter().filter(|&&file| own.is_some() && module_folder(engine, file) == own).collect();
        match siblings[..] {
            [only] => engine.module_member(only.top(), name, want).unwrap_or(Meaning::UNKNOWN),
            _ => Meaning::UNKNOWN,
        }
    }

    fn publish(&self, path: &str, facts: Facts<'_>, keys: &mut Vec<Key>) {
        keys.push(name_key(facts.family(), path));
        keys.extend(path.ends_with(".psm1").then(|| module_key(paths::folder(path))));
        let defined = facts.bindings().iter().filter(|row| row.scope == ScopeId::FILE && row.def.get().is_some());
        keys.extend(defined.map(|row| facts.str(row.name)).filter(|name| !name.starts_with('$')).map(definition_key));
    }
}

pub(super) fn name_key(family: &str, path: &str) -> Key {
    keys::key("script name", &[family, &paths::file_name(path).to_lowercase()])
}

fn module_key(folder: &str) -> Key {
    keys::key("powershell module", &[folder])
}

fn definition_key(name: &str) -> Key {
    keys::key("powershell definition", &[name])
}

fn module_folder<'a>(engine: &mut Engine<'a>, file: File<'a>) -> Option<&'a str> {
    paths::folders(file.path()).find(|folder| engine.is_published(module_key(folder)))
}

/// The script whose path ends with what follows the last variable or command in `written`.
pub(super) fn script<'a>(engine: &mut Engine<'a>, from: File<'a>, written: &str) -> Option<File<'a>> {
    let is_computed = |part: &&str| part.contains(['$', ')', '}', '`', '~']);
    let mut parts: Vec<&str> = written.rsplit('/').take_while(|part| !is_computed(part)).collect();
    parts.reverse();
    let tail = parts.join("/").replace(['"', '\''], "");
    let files = engine.providers(name_key(from.family(), &tail));
    // It starts from the script's own folder, or from one above that it is run in.
    let near = paths::folders(from.path())
        .filter(|_| !written.starts_with('/'))
        .filter_map(|folder| paths::join(folder, &tail));
    let ending = format!("/{}", tail.trim_start_matches(['.', '/'])).to_lowercase();
    let anywhere = || {
        let mut ending_so = files.iter().filter(|file| **file != from && file.path().to_lowercase().ends_with(&ending));
        ending_so.next().filter(|_| ending_so.next().is_none())
    };
    near.into_iter()
        .find_map(|path| files.iter().find(|file| file.path().eq_ignore_ascii_case(&path)))
        .or_else(anywhere)
        .copied()
}
