//! A virtual or conda environment: one in the project, or else the one that is active. Stubs go before code.

use std::sync::Arc;

use rutter_model::LanguageId;
use rutter_resolve::{INSTALLED, paths};

use super::Store;
use crate::Package;
use crate::disk::Disk;
use crate::memo::Memo;

const SITE: &str = "site-packages";
const ENDINGS: [&str; 4] = ["/__init__.pyi", ".pyi", "/__init__.py", ".py"];

/// What these pass on is the language's own, and is known as that.
const BACKPORTS: [&str; 4] = ["dataclasses", "enum", "typing", "typing_extensions"];

#[derive(Default)]
pub(super) struct Python {
    sites: Memo<String, Option<String>>,
    modules: Memo<(String, String), Option<String>>,
    owners: Memo<String, Package>,
    records: Memo<String, Arc<str>>,
}

impl Store for Python {
    fn family(&self) -> LanguageId {
        LanguageId::Python
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["pyproject.toml", "setup.py", "requirements.txt", "Pipfile", "manage.py"]
    }

    fn serves(&self, disk: &Disk<'_>, from: &str) -> bool {
        self.site(disk, from).is_some()
    }

    /// The path of the module without its ending.
    fn module(&self, disk: &Disk<'_>, from: &str, specifier: &str) -> Option<String> {
        let site = self.site(disk, from)?;
        self.modules.get((site.clone(), specifier.into()), || {
            let path = specifier.replace('.', "/");
            let (top, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
            if top.is_empty() || BACKPORTS.contains(&top) {
                return None;
            }
            let stems = [format!("{site}/{top}-stubs{rest}"), format!("{site}/{path}")];
            let file =
                |stem: &String| ENDINGS.iter().map(|ending| format!("{stem}{ending}")).find(|it| disk.is_file(it));
            if let Some((stem, file)) = stems.iter().find_map(|stem| Some((stem, file(stem)?))) {
                // An installer renames a folder in the site, but a person may change a package in place.
                file_of_top(disk, &site, &file).iter().for_each(|entry| disk.watch(entry));
                return Some(stem.clone());
            }
            self.check(disk, &site, top);
            stems.into_iter().find(|stem| disk.is_folder(stem))
        })
    }

    fn package(&self, disk: &Disk<'_>, path: &str) -> Option<Package> {
        let (site, inner) = split(path)?;
        paths::file_name(inner)
            .split_once('.')
            .is_none_or(|(_, ending)| matches!(ending, "py" | "pyi"))
            .then_some(())?;
        // The folder of a namespace is shared by several distributions.
        let is_package = |folder: &&str| ENDINGS.iter().any(|ending| disk.is_file(&format!("{site}/{folder}{ending}")));
        let mut folders = inner.match_indices('/').map(|(at, _)| &inner[..at]);
        let top = folders.find(is_package).unwrap_or(inner.split('.').next()?);
        Some(self.owners.get(format!("{site}/{top}"), || self.owner(disk, site, top)))
    }

    fn module_name(&self, _disk: &Disk<'_>, path: &str, _package: &Package) -> String {
        let stem = paths::without_extension(split(path).map_or(path, |(_, inner)| inner));
        stem.trim_end_matches("/__init__").replacen("-stubs", "", 1).replace('/', ".")
    }
}

impl Python {
    fn site(&self, disk: &Disk<'_>, from: &str) -> Option<String> {
        if from.starts_with(INSTALLED) {
            return split(from).map(|(site, _)| site.to_owned());
        }
        disk.homes(from).into_iter().find_map(|home| {
            self.sites.get(home.into(), || {
                let mut names = disk.environments(home);
                names.sort_by_key(|name| (name != ".venv", name != "venv"));
                let own = names.iter().find_map(|name| site_in(disk, &format!("{}/{name}", disk.project(home))));
                let active = |name: &&str| site_in(disk, &disk.outside(home, &disk.variable(name)?)?);
                own.or_else(|| ["VIRTUAL_ENV", "CONDA_PREFIX"].iter().filter(|_| home.is_empty()).find_map(active))
            })
        })
    }

    /// The distribution that brought the module `top`.
    fn owner(&self, disk: &Disk<'_>, site: &str, top: &str) -> Package {
        let mut all = distributions(disk, site);
        all.sort_by_key(|(_, package)| !is_same_name(&package.name, top));
        let lists = |(folder, package): &(String, Package)| {
            is_same_name(&package.name, top) || {
                let read = || {
                    disk.read(&format!("{folder}/RECORD")).or_else(|_| disk.read(&format!("{folder}/top_level.txt")))
                };
                let record = self.records.get(folder.clone(), || read().unwrap_or_default().into());
                record.lines().any(|line| {
                    line.strip_prefix(top).is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '.']))
                })
            }
        };
        all.into_iter().find(lists).map_or(Package { name: top.replace('/', "."), version: String::new() }, |it| it.1)
    }

    /// Notes a distribution whose record of itself is there, and its module is not.
    fn check(&self, disk: &Disk<'_>, site: &str, top: &str) {
        let has_file = |(name, is_folder): (&String, &bool)| match is_folder {
            true => name == top && !disk.list(&format!("{site}/{top}")).keys().all(|name| name == "__pycache__"),
            // One that is compiled, or is installed to be edited elsewhere.
            false => name.split(['.', '-']).any(|part| is_same_name(part.trim_start_matches('_'), top)),
        };
        let named = distributions(disk, site).into_iter().find(|(_, package)| is_same_name(&package.name, top));
        if let Some((_, package)) = named.filter(|_| !disk.list(site).iter().any(has_file)) {
            let folder = format!("{site}/{top}");
            disk.damaged(&package, &folder, format!("{} is missing", disk.shown(&folder)));
        }
    }
}

/// The site that holds a path, and the path within it.
fn split(path: &str) -> Option<(&str, &str)> {
    let end = path.find("/site-packages/")? + 1 + SITE.len();
    Some((&path[..end], &path[end + 1..]))
}

/// The file of the outermost package around `file`.
fn file_of_top(disk: &Disk<'_>, site: &str, file: &str) -> Option<String> {
    let top = file[site.len() + 1..].split(['/', '.']).next()?;
    ENDINGS.iter().map(|ending| format!("{site}/{top}{ending}")).find(|path| disk.is_file(path))
}

fn site_in(disk: &Disk<'_>, environment: &str) -> Option<String> {
    let lib = format!("{environment}/lib");
    disk.watch(&lib);
    let versions = disk.list(&lib);
    let versions =
        versions.keys().rev().filter(|name| name.starts_with("py")).map(|name| format!("{lib}/{name}/{SITE}"));
    let site = versions.chain([format!("{environment}/Lib/{SITE}")]).find(|site| disk.watch_presence(site))?;
    disk.watch(&site);
    Some(site)
}

/// Each with the folder that describes it.
fn distributions(disk: &Disk<'_>, site: &str) -> Vec<(String, Package)> {
    let described = |folder: &String| {
        let mut parts = folder.strip_suffix(".dist-info").or(folder.strip_suffix(".egg-info"))?.split('-');
        let package =
            Package { name: parts.next()?.replace('_', "-"), version: parts.next().unwrap_or_default().into() };
        Some((format!("{site}/{folder}"), package))
    };
    disk.list(site).keys().filter_map(described).collect()
}

fn is_same_name(a: &str, b: &str) -> bool {
    let plain = |it: u8| if it.is_ascii_alphanumeric() { it.to_ascii_lowercase() } else { b'-' };
    a.bytes().map(plain).eq(b.bytes().map(plain))
}
