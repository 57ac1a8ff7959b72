//! The versions that `Cargo.lock` names, in `vendor` or among the sources that Cargo has fetched.

use std::sync::Arc;

use rutter_model::LanguageId;
use rutter_resolve::{INSTALLED, paths};
use toml::{Table, Value};

use super::{Glance, Store, words};
use crate::Package;
use crate::disk::Disk;
use crate::memo::Memo;

const STANDARD: [&str; 5] = ["alloc", "core", "proc_macro", "std", "test"];
const DEPENDENCIES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

#[derive(Default)]
pub(super) struct Cargo {
    workspaces: Memo<String, Option<Arc<Workspace>>>,
    manifests: Memo<String, Arc<Value>>,
    libraries: Memo<(String, String), Option<String>>,
    implementations: Memo<String, Glance>,
}

struct Workspace {
    home: String,
    locked: Vec<Locked>,
    /// The folders in which each crate has one of its own.
    sources: Vec<String>,
    checkouts: Option<String>,
}

struct Locked {
    package: Package,
    /// Empty for one of the project's.
    source: String,
    /// A name, and then a version if there are several.
    dependencies: Vec<String>,
}

impl Store for Cargo {
    fn family(&self) -> LanguageId {
        LanguageId::Rust
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["Cargo.toml"]
    }

    fn serves(&self, disk: &Disk<'_>, from: &str) -> bool {
        self.workspace(disk, from).is_some()
    }

    /// The root of a crate. `crate` is that of `from` itself.
    fn module(&self, disk: &Disk<'_>, from: &str, specifier: &str) -> Option<String> {
        let own = match from.starts_with(INSTALLED) {
            true => crate_folder(disk, from)?.to_owned(),
            false => disk.project(disk.homes(from).first()?),
        };
        let found =
            || if specifier == "crate" { Some(own.clone()) } else { self.dependency(disk, from, &own, specifier) };
        self.libraries.get((own.clone(), specifier.into()), || {
            let folder = (!STANDARD.contains(&specifier)).then(found)??;
            let manifest = self.manifest(disk, &folder);
            let root = paths::join(&folder, text(&manifest, "lib", "path").unwrap_or("src/lib.rs"))?;
            if !disk.is_file(&root) {
                disk.damaged(&self.described(disk, &folder), &root, format!("{} is missing", disk.shown(&root)));
            } else if !from.starts_with(INSTALLED) {
                disk.watch(&root);
            }
            Some(root)
        })
    }

    fn package(&self, disk: &Disk<'_>, path: &str) -> Option<Package> {
        let workspace = self.workspace(disk, path).filter(|_| path.ends_with(".rs"))?;
        workspace.sources.iter().chain(&workspace.checkouts).find(|source| path.starts_with(&format!("{source}/")))?;
        Some(self.described(disk, crate_folder(disk, path)?))
    }

    fn module_name(&self, _disk: &Disk<'_>, _path: &str, package: &Package) -> String {
        package.name.replace('-', "_")
    }

    fn extending(&self, disk: &Disk<'_>, path: &str, name: &str) -> Vec<String> {
        let Some(root) = self.module(disk, path, "crate") else { return Vec::new() };
        let is_entered = |name: &str| !["benches", "examples", "target", "tests"].contains(&name);
        let glance = || Glance::at(disk, disk.files_below(paths::folder(&root), ".rs", is_entered), implemented);
        self.implementations.get(root.clone(), glance).files(name)
    }
}

impl Cargo {
    fn workspace(&self, disk: &Disk<'_>, from: &str) -> Option<Arc<Workspace>> {
        let homes = disk.homes(from).into_iter().filter(|_| disk.has_manifests());
        homes
            .into_iter()
            .find_map(|home| self.workspaces.get(home.into(), || Workspace::find(disk, home).map(Arc::new)))
    }

    fn manifest(&self, disk: &Disk<'_>, folder: &str) -> Arc<Value> {
        let read = || disk.read_manifest(&format!("{folder}/Cargo.toml")).ok()?.parse::<Table>().ok();
        self.manifests.get(folder.into(), || Value::Table(read().unwrap_or_default()).into())
    }

    fn described(&self, disk: &Disk<'_>, folder: &str) -> Package {
        let manifest = self.manifest(disk, folder);
        let name = text(&manifest, "package", "name").unwrap_or(paths::file_name(folder));
        Package { name: name.into(), version: text(&manifest, "package", "version").unwrap_or_default().into() }
    }

    /// The folder of the crate that code of the one in `own` calls `name`.
    fn dependency(&self, disk: &Disk<'_>, from: &str, own: &str, name: &str) -> Option<String> {
        let (workspace, user) = (self.workspace(disk, from)?, self.described(disk, own));
        let manifests = [self.manifest(disk, own), self.manifest(disk, &disk.project(&workspace.home))];
        let wanted = manifests.iter().find_map(|manifest| renamed(manifest, name)).unwrap_or(name);
        let is_user = |it: &&Locked| it.package == user || it.source.is_empty() && it.package.name == user.name;
        let Some(user) = workspace.locked.iter().find(is_user) else {
            // With no lock, a folder of that name is all that there is to go by.
            let folders = [wanted.to_owned(), wanted.replace('_', "-")]
                .map(|name| format!("{}/vendor/{name}", disk.project(&workspace.home)));
            return folders.into_iter().find(|folder| disk.is_folder(folder));
        };
        let mut dependencies: Vec<&Locked> = user.dependencies.iter().filter_map(|it| workspace.entry(it)).collect();
        dependencies.retain(|it| !it.source.is_empty());
        // A library may drop a dash or an affix from its package's name.
        let letters = |name: &str| name.replace(['-', '_'], "").to_lowercase();
        dependencies.retain(|it| letters(&it.package.name).contains(&letters(wanted)));
        dependencies.sort_by_key(|it| letters(&it.package.name) != letters(wanted));
        dependencies.into_iter().find_map(|locked| {
            let (folder, is_named) =
                (self.folder(disk, &workspace, locked), letters(&locked.package.name) == letters(wanted));
            if folder.is_none() && is_named && !from.starts_with(INSTALLED) && !disk.was_withheld() {
                disk.damaged(&locked.package, &workspace.sources[0], "its source is not fetched".into());
            }
            folder.filter(|folder| is_named || text(&self.manifest(disk, folder), "lib", "name") == Some(name))
        })
    }

    fn folder(
        &self,
        disk: &Disk<'_>,
        workspace: &Workspace,
        Locked { package, source, .. }: &Locked,
    ) -> Option<String> {
        let Package { name, version } = package;
        let mut folders = workspace
            .sources
            .iter()
            .flat_map(|source| [format!("{source}/{name}-{version}"), format!("{source}/{name}")]);
        let is_it = |folder: &String| {
            disk.is_folder(folder) && (folder.ends_with(version) || self.described(disk, folder) == *package)
        };
        folders.find(is_it).or_else(|| {
            workspace.sources.iter().for_each(|source| _ = disk.watch_presence(&format!("{source}/{name}-{version}")));
            let (checkouts, commit) = (workspace.checkouts.as_ref()?, source.rsplit_once('#')?.1.get(..7)?);
            let repositories = disk.list(checkouts);
            let checkout =
                repositories.keys().map(|it| format!("{checkouts}/{it}/{commit}")).find(|it| disk.is_folder(it))?;
            let manifests =
                disk.files_below(&checkout, "Cargo.toml", |name| !["src", "target", ".git"].contains(&name));
            manifests
                .iter()
                .map(|path| paths::folder(path).to_owned())
                .find(|it| self.described(disk, it).name == *name)
        })
    }
}

impl Workspace {
    fn find(disk: &Disk<'_>, home: &str) -> Option<Self> {
        let [lock, vendor] = ["Cargo.lock", "vendor"].map(|name| format!("{}/{name}", disk.project(home)));
        let mut sources = Vec::from_iter(disk.watch_presence(&vendor).then_some(vendor));
        let mut checkouts = None;
        if disk.watch_presence(&lock) {
            let cargo = disk.variable("CARGO_HOME").or_else(|| Some(std::env::home_dir()?.join(".cargo")));
            if let Some(registries) = cargo.as_ref().and_then(|cargo| disk.outside(home, &cargo.join("registry/src"))) {
                disk.watch(&registries);
                sources.extend(disk.list(&registries).keys().map(|name| format!("{registries}/{name}")));
            }
            checkouts = cargo.and_then(|cargo| disk.outside(home, &cargo.join("git/checkouts")));
        } else if !home.is_empty() {
            return None;
        }
        sources.first()?;
        let lock = disk.read_manifest(&lock).unwrap_or_default().parse::<Table>().unwrap_or_default();
        let locked = lock.get("package").and_then(Value::as_array).into_iter().flatten().map(|entry| {
            let text = |key| entry.get(key).and_then(Value::as_str).unwrap_or_default().to_owned();
            let dependencies = entry.get("dependencies").and_then(Value::as_array).into_iter().flatten();
            Locked {
                package: Package { name: text("name"), version: text("version") },
                source: text("source"),
                dependencies: dependencies.filter_map(Value::as_str).map(str::to_owned).collect(),
            }
        });
        Some(Self { home: home.into(), locked: locked.collect(), sources, checkouts })
    }

    fn entry(&self, dependency: &str) -> Option<&Locked> {
        let mut parts = dependency.split(' ');
        let (name, version) = (parts.next()?, parts.next());
        self.locked
            .iter()
            .find(|it| it.package.name == name && version.is_none_or(|version| it.package.version == version))
    }
}

fn text<'v>(manifest: &'v Value, table: &str, key: &str) -> Option<&'v str> {
    manifest.get(table)?.get(key)?.as_str()
}

fn crate_folder<'p>(disk: &Disk<'_>, path: &'p str) -> Option<&'p str> {
    paths::folders(path).find(|folder| disk.is_file(&format!("{folder}/Cargo.toml")))
}

/// The package that a manifest depends on under another `name`.
fn renamed<'v>(manifest: &'v Value, name: &str) -> Option<&'v str> {
    let targets = manifest.get("target").and_then(Value::as_table).into_iter().flat_map(Table::values);
    let holders = [manifest].into_iter().chain(manifest.get("workspace")).chain(targets);
    let lists = holders.flat_map(|holder| DEPENDENCIES.map(|list| holder.get(list)?.as_table()));
    lists.flatten().flatten().find(|(key, _)| key.replace('-', "_") == name)?.1.get("package")?.as_str()
}

/// The words of each `impl`'s header that may name its type.
fn implemented(text: &str) -> Vec<String> {
    const LONGEST_HEADER: usize = 600;
    let mut names = Vec::new();
    for at in memchr::memmem::find_iter(text.as_bytes(), "impl") {
        let before = &text[text[..at].rfind(['\n', '{', '}', ';', ']']).map_or(0, |at| at + 1)..at];
        let rest = &text[at + 4..text.floor_char_boundary(at + LONGEST_HEADER)];
        if matches!(before.trim(), "" | "unsafe") && rest.starts_with([' ', '<', '\n']) {
            let header = rest.split(['{', ';']).next().unwrap_or(rest);
            let header = header.split("where").next().unwrap_or(header);
            // Of a trait's implementation, the trait and its arguments are not the subject.
            let words: Vec<&str> = words(header).collect();
            let start = words.iter().rposition(|word| *word == "for").filter(|_| !header.contains("for<")).unwrap_or(0);
            names.extend(words[start..].iter().map(|&word| word.to_owned()));
        }
    }
    names
}
