//! The versions that `go.mod` names, in `vendor` or in the module cache.

use std::sync::Arc;

use rutter_model::LanguageId;
use rutter_resolve::{INSTALLED, paths};

use super::{Glance, Store, words};
use crate::Package;
use crate::disk::Disk;
use crate::memo::Memo;

#[derive(Default)]
pub(super) struct Go {
    builds: Memo<String, Option<Arc<[Module]>>>,
    packages: Memo<(String, String), Option<String>>,
    glances: Memo<String, Glance>,
}

/// A module that the project's own requires.
struct Module {
    package: Package,
    folder: String,
}

impl Store for Go {
    fn family(&self) -> LanguageId {
        LanguageId::Go
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["go.mod"]
    }

    fn serves(&self, disk: &Disk<'_>, from: &str) -> bool {
        self.modules(disk, from).is_some()
    }

    /// The folder of a package.
    fn module(&self, disk: &Disk<'_>, from: &str, specifier: &str) -> Option<String> {
        let modules = self.modules(disk, from)?;
        self.packages.get(((*disk.homes(from).first()?).into(), specifier.into()), || {
            let mut candidates = modules.iter().filter_map(|it| Some((it, below(specifier, &it.package.name)?)));
            let first = candidates.clone().next()?;
            let has_code = |folder: &String| disk.list(folder).keys().any(|name| name.ends_with(".go"));
            let found = candidates.find_map(|(module, rest)| paths::join(&module.folder, rest).filter(has_code));
            match &found {
                Some(folder) => disk.watch(folder),
                None if !from.starts_with(INSTALLED) => {
                    let folder = paths::join(&first.0.folder, first.1)?;
                    disk.damaged(&first.0.package, &folder, format!("{} is missing", disk.shown(&folder)));
                }
                None => {}
            }
            found
        })
    }

    fn package(&self, disk: &Disk<'_>, path: &str) -> Option<Package> {
        let modules = self.modules(disk, path).filter(|_| path.ends_with(".go") || disk.is_folder(path))?;
        modules.iter().find(|it| below(path, &it.folder).is_some()).map(|it| it.package.clone())
    }

    fn module_name(&self, disk: &Disk<'_>, path: &str, package: &Package) -> String {
        let modules = self.modules(disk, path).unwrap_or_default();
        let rest = modules.iter().find_map(|it| below(paths::folder(path), &it.folder));
        format!("{}{}", package.name, rest.unwrap_or_default())
    }

    /// A package's namespace is its folder, after a slash.
    fn declaring(&self, disk: &Disk<'_>, _from: &str, namespace: &str, name: &str) -> Vec<String> {
        let folder = namespace.strip_prefix('/').filter(|folder| folder.starts_with(INSTALLED));
        folder.map(|folder| self.glance(disk, folder).files(name)).unwrap_or_default()
    }

    fn extending(&self, disk: &Disk<'_>, path: &str, name: &str) -> Vec<String> {
        self.glance(disk, paths::folder(path)).files(&format!("({name})"))
    }
}

impl Go {
    /// Those of the module that holds `from`, the longest name first.
    fn modules(&self, disk: &Disk<'_>, from: &str) -> Option<Arc<[Module]>> {
        let home = *disk.homes(from).first().filter(|_| disk.has_manifests())?;
        self.builds.get(home.into(), || {
            let [manifest, vendor] = ["go.mod", "vendor"].map(|name| format!("{}/{name}", disk.project(home)));
            let is_vendored = disk.watch_presence(&format!("{vendor}/modules.txt"));
            let source = if is_vendored { vendor } else { disk.outside(home, &module_cache(disk)?)? };
            if is_vendored {
                disk.watch(&format!("{source}/modules.txt"));
            }
            let module = |(name, Package { name: real, version }): (String, Package)| Module {
                folder: if is_vendored {
                    format!("{source}/{name}")
                } else {
                    format!("{source}/{}", escaped(&format!("{real}@{version}")))
                },
                package: Package { name, version },
            };
            let mut modules: Vec<Module> =
                required(&disk.read_manifest(&manifest).ok()?).into_iter().map(module).collect();
            modules.sort_by_key(|it| std::cmp::Reverse(it.package.name.len()));
            Some(modules.into())
        })
    }

    fn glance(&self, disk: &Disk<'_>, folder: &str) -> Glance {
        self.glances.get(folder.into(), || {
            let files = disk.files_below(folder, ".go", |_| false).into_iter();
            Glance::at(disk, files.filter(|path| !path.ends_with("_test.go")), declared)
        })
    }
}

/// What follows `folder` in `path`, if that is it or lies below it.
fn below<'p>(path: &'p str, folder: &str) -> Option<&'p str> {
    path.strip_prefix(folder).filter(|rest| rest.is_empty() || rest.starts_with('/'))
}

fn module_cache(disk: &Disk<'_>) -> Option<std::path::PathBuf> {
    let go_path = || disk.variable("GOPATH").or_else(|| Some(std::env::home_dir()?.join("go")));
    disk.variable("GOMODCACHE").or_else(|| Some(go_path()?.join("pkg/mod")))
}

/// As the cache spells it, for file systems that ignore case.
fn escaped(path: &str) -> String {
    path.chars()
        .flat_map(|it| [it.is_ascii_uppercase().then_some('!'), Some(it.to_ascii_lowercase())])
        .flatten()
        .collect()
}

/// Each module by the path that imports it, with the module and version that stand for it.
fn required(manifest: &str) -> Vec<(String, Package)> {
    let (mut modules, mut replacements, mut block) = (Vec::new(), Vec::new(), "");
    for line in manifest.lines() {
        let code = line.split("//").next().unwrap_or(line);
        let words: Vec<&str> = code.split_whitespace().map(|word| word.trim_matches('"')).collect();
        let (verb, rest) = match words[..] {
            [verb, "("] | [verb @ ")"] => {
                block = verb.trim_matches(')');
                continue;
            }
            [verb, ref rest @ ..] if block.is_empty() => (verb, rest),
            ref rest => (block, rest),
        };
        let package = |name: &str, version: &str| Package { name: name.into(), version: version.into() };
        match (verb, rest) {
            ("require", &[name, version]) => modules.push((name.to_owned(), package(name, version))),
            ("replace", &[old, .., "=>", name, version]) => {
                replacements.push((old.to_owned(), Some(package(name, version))))
            }
            // A folder, which is the project's or another root's.
            ("replace", &[old, .., "=>", _]) => replacements.push((old.to_owned(), None)),
            _ => {}
        }
    }
    let replaced = |(name, package): (String, Package)| {
        let package = replacements.iter().find(|it| it.0 == name).map_or(Some(package), |it| it.1.clone())?;
        Some((name, package))
    };
    modules.into_iter().filter_map(replaced).collect()
}

/// The names that a file may declare, `(T)` for each type that it gives a method, and its package clause.
fn declared(text: &str) -> Vec<String> {
    let (mut names, mut is_in_group) = (Vec::new(), false);
    let listed = |text: &str| {
        let names = text.split('=').next().unwrap_or(text).split(',');
        names.filter_map(|name| words(name).next()).map(str::to_owned).collect::<Vec<_>>()
    };
    for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
        let (keyword, rest) = line.split_at(line.find([' ', '(', '\t']).unwrap_or(line.len()));
        match (keyword, rest.trim_start().strip_prefix('(')) {
            ("package", _) => names.extend(words(rest).next().map(|name| format!("package {name}"))),
            ("func", Some(receiver)) => {
                let subject = words(receiver.split([')', '[']).next().unwrap_or(receiver)).last();
                names.extend(subject.map(|name| format!("({name})")));
            }
            ("func", None) => names.extend(words(rest).next().map(str::to_owned)),
            ("const" | "type" | "var", group) => {
                is_in_group = group.is_some();
                names.extend(listed(rest));
            }
            (")", _) => is_in_group = false,
            _ if is_in_group => names.extend(listed(line)),
            _ => {}
        }
    }
    names
}
