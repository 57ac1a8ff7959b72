//! `node_modules`, as npm, pnpm, Yarn and Bun lay it out. Declarations go before code, as for TypeScript.

use std::sync::Arc;

use rutter_model::LanguageId;
use rutter_resolve::{INSTALLED, paths};
use serde_json::Value;

use super::{Glance, Store, words};
use crate::Package;
use crate::disk::Disk;
use crate::memo::Memo;

const MODULES: &str = "node_modules";
/// Each package manager writes one of these when it has finished.
const RECEIPTS: [&str; 4] = [".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"];

const TYPED: &[&str] = &[".d.ts", ".d.mts", ".d.cts", ".ts", ".tsx", ".mts", ".cts"];
const PLAIN: &[&str] = &[".js", ".mjs", ".cjs", ".jsx"];
const CONDITIONS: [&str; 7] = ["types", "typings", "import", "require", "node", "module", "default"];

#[derive(Default)]
pub(super) struct Npm {
    has_modules: Memo<String, bool>,
    manifests: Memo<String, Arc<Value>>,
    modules: Memo<(String, String), Option<String>>,
    globals: Memo<String, Glance>,
    parts: Memo<String, Glance>,
}

impl Store for Npm {
    fn family(&self) -> LanguageId {
        LanguageId::JavaScript
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["package.json"]
    }

    fn serves(&self, disk: &Disk<'_>, from: &str) -> bool {
        !self.folders(disk, from).is_empty()
    }

    fn module(&self, disk: &Disk<'_>, from: &str, specifier: &str) -> Option<String> {
        let place = if from.starts_with(INSTALLED) { paths::folder(from) } else { *disk.homes(from).first()? };
        self.modules.get((place.into(), specifier.into()), || match specifier.chars().next()? {
            '.' | '#' if !from.starts_with(INSTALLED) => None,
            '.' => self.relative(disk, from, specifier),
            '#' => {
                let folder = package_folder(from)?;
                let targets = mapped(&self.manifest(disk, folder)["imports"], specifier);
                [TYPED, PLAIN].iter().find_map(|endings| self.first_of(disk, folder, &targets, endings))
            }
            _ => self.named(disk, from, specifier),
        })
    }

    fn package(&self, disk: &Disk<'_>, path: &str) -> Option<Package> {
        TYPED.iter().chain(PLAIN).find(|ending| path.ends_with(*ending))?;
        Some(self.described(disk, package_folder(path)?))
    }

    fn module_name(&self, _disk: &Disk<'_>, _path: &str, package: &Package) -> String {
        match package.name.strip_prefix("@types/") {
            Some(name) => name.split_once("__").map_or(name.to_owned(), |(scope, name)| format!("@{scope}/{name}")),
            None => package.name.clone(),
        }
    }

    /// The packages under `@types` declare their globals for every file. A module's parts lie in one folder.
    fn declaring(&self, disk: &Disk<'_>, from: &str, namespace: &str, name: &str) -> Vec<String> {
        if !namespace.is_empty() && from.starts_with(INSTALLED) {
            let files = || disk.files_below(paths::folder(from), ".d.ts", |_| false);
            let glance = || Glance::at(disk, files(), |text| declared_names(text, true));
            return self.parts.get(paths::folder(from).into(), glance).files(name);
        }
        if !namespace.is_empty() || name.is_empty() {
            return Vec::new();
        }
        let glance = |modules: String| {
            let types = format!("{modules}/@types");
            self.globals.get(types.clone(), || {
                disk.watch(&types);
                let packages = disk.list(&types);
                let folders = packages.keys().filter_map(|name| disk.without_links(&format!("{types}/{name}")));
                let files = folders.flat_map(|folder| match paths::file_name(&folder) {
                    "node" => disk.files_below(&folder, ".d.ts", |_| false),
                    _ => vec![format!("{folder}/index.d.ts")],
                });
                Glance::at(disk, files, |text| declared_names(text, text.contains("global {")))
            })
        };
        self.folders(disk, from).into_iter().flat_map(|modules| glance(modules).files(name)).collect()
    }
}

impl Npm {
    /// Each `node_modules` that `from` sees, the nearest first.
    fn folders(&self, disk: &Disk<'_>, from: &str) -> Vec<String> {
        if from.starts_with(INSTALLED) {
            let folders = paths::folders(from).filter(|it| !it.is_empty()).map(|folder| format!("{folder}/{MODULES}"));
            return folders.filter(|folder| disk.is_folder(folder)).collect();
        }
        let folders = disk
            .homes(from)
            .into_iter()
            .filter_map(|home| paths::join(&disk.project(""), &format!("{home}/{MODULES}")));
        let is_there = |folder: &String| {
            self.has_modules.get(folder.clone(), || {
                let receipts = RECEIPTS.iter().map(|name| format!("{folder}/{name}"));
                let is_there = disk.watch_presence(folder);
                receipts.filter(|path| is_there && disk.is_file(path)).for_each(|path| disk.watch(&path));
                is_there
            })
        };
        folders.filter(is_there).collect()
    }

    /// Null if there is none that can be read.
    fn manifest(&self, disk: &Disk<'_>, folder: &str) -> Arc<Value> {
        self.manifests.get(folder.into(), || {
            let path = format!("{folder}/package.json");
            let text = disk.read_manifest(&path).map_err(|reason| reason.to_string());
            let json = text.and_then(|text| serde_json::from_str(&text).map_err(|_| "not valid JSON".to_owned()));
            Arc::new(json.unwrap_or_else(|problem| {
                let package = Package { name: folder_name(folder).into(), version: String::new() };
                disk.damaged(&package, &path, format!("{} is {problem}", disk.shown(&path)));
                Value::Null
            }))
        })
    }

    fn described(&self, disk: &Disk<'_>, folder: &str) -> Package {
        let version = self.manifest(disk, folder)["version"].as_str().unwrap_or_default().into();
        Package { name: folder_name(folder).into(), version }
    }

    fn relative(&self, disk: &Disk<'_>, from: &str, specifier: &str) -> Option<String> {
        let (folder, path) = (package_folder(from)?, paths::join(paths::folder(from), specifier)?);
        let found = [TYPED, PLAIN].iter().find_map(|endings| self.file(disk, &path, endings));
        // Code may ask for what is there on some systems only, and for files that are no code.
        if found.is_none() && from.contains(".d.") && !disk.is_file(&path) {
            let problem = format!("{} is missing", disk.shown(&path));
            disk.damaged(&self.described(disk, folder), paths::folder(&path), problem);
        }
        found
    }

    fn named(&self, disk: &Disk<'_>, from: &str, specifier: &str) -> Option<String> {
        let slash = specifier.match_indices('/').nth(usize::from(specifier.starts_with('@')));
        let (name, rest) = specifier.split_at(slash.map_or(specifier.len(), |(at, _)| at));
        let types = format!("@types/{}", name.trim_start_matches('@').replace('/', "__"));
        let all = self.folders(disk, from);
        let find = |modules: &String, name: &str| {
            let folder = format!("{modules}/{name}");
            let is_there =
                if from.starts_with(INSTALLED) { disk.is_folder(&folder) } else { disk.watch_presence(&folder) };
            // A link to one of the project's own packages is no library.
            let real = is_there.then(|| disk.without_links(&folder))?.filter(|real| package_folder(real).is_some())?;
            // An upgrade may lead the link elsewhere, and leave the old version where it was.
            if real != folder {
                disk.watch(&folder);
            }
            Some(real)
        };
        let entry = |modules, name, endings| self.entry(disk, &find(modules, name)?, rest, endings);
        let of_node = |modules: &String| {
            let name = specifier.strip_prefix("node:").unwrap_or(specifier);
            let is_module = !name.contains('.') && name != "index";
            Some(format!("{}/{name}.d.ts", find(modules, "@types/node")?))
                .filter(|path| is_module && disk.is_file(path))
        };
        let found =
            all.iter().find_map(|modules| entry(modules, name, TYPED).or_else(|| entry(modules, &types, TYPED)));
        let found = found.or_else(|| all.iter().find_map(of_node));
        let found = found.or_else(|| all.iter().find_map(|modules| entry(modules, name, PLAIN)));
        match &found {
            Some(file) if !from.starts_with(INSTALLED) => disk.watch(file),
            Some(_) => {}
            None => all.iter().find_map(|modules| find(modules, name)).iter().for_each(|it| self.check(disk, it, rest)),
        }
        found
    }

    /// Notes a package that lacks the code which its manifest promises.
    fn check(&self, disk: &Disk<'_>, folder: &str, rest: &str) {
        disk.watch(folder);
        let targets = targets(&self.manifest(disk, folder), rest);
        let promised = targets.iter().find(|target| TYPED.iter().chain(PLAIN).any(|ending| target.ends_with(ending)));
        if let Some(path) = promised.and_then(|target| paths::join(folder, target)) {
            disk.damaged(&self.described(disk, folder), &path, format!("{} is missing", disk.shown(&path)));
        }
    }

    fn entry(&self, disk: &Disk<'_>, folder: &str, rest: &str, endings: &[&str]) -> Option<String> {
        let manifest = self.manifest(disk, folder);
        let found = self.first_of(disk, folder, &targets(&manifest, rest), endings)?;
        // Its code still says something, but not what it was meant to.
        if endings == PLAIN && rest.is_empty() && (manifest["types"].is_string() || manifest["typings"].is_string()) {
            self.check(disk, folder, rest);
        }
        Some(found)
    }

    fn first_of(&self, disk: &Disk<'_>, folder: &str, targets: &[String], endings: &[&str]) -> Option<String> {
        targets.iter().find_map(|target| self.file(disk, &paths::join(folder, target)?, endings))
    }

    /// The file with one of the `endings` that `path` stands for, by itself or as a folder.
    fn file(&self, disk: &Disk<'_>, path: &str, endings: &[&str]) -> Option<String> {
        let beside = |path: &str| {
            let stem = TYPED.iter().chain(PLAIN).find_map(|ending| path.strip_suffix(ending)).unwrap_or(path);
            let exact = endings.iter().any(|ending| path.ends_with(ending)).then(|| path.to_owned());
            let twin = [(".mjs", ".d.mts"), (".cjs", ".d.cts")]
                .into_iter()
                .find(|it| path.ends_with(it.0) && endings == TYPED);
            let others =
                twin.map(|it| it.1).into_iter().chain(endings.iter().copied()).map(|ending| format!("{stem}{ending}"));
            exact.into_iter().chain(others).find(|path| package_folder(path).is_some() && disk.is_file(path))
        };
        beside(path).or_else(|| {
            disk.is_folder(path).then_some(())?;
            let has_manifest = disk.is_file(&format!("{path}/package.json"));
            let targets = if has_manifest { targets(&self.manifest(disk, path), "") } else { vec!["index".into()] };
            targets.iter().find_map(|target| beside(&paths::join(path, target)?))
        })
    }
}

/// The folder of the innermost package that holds `path`, or is it.
fn package_folder(path: &str) -> Option<&str> {
    let start = path.rfind("/node_modules/")? + MODULES.len() + 2;
    let parts = 1 + usize::from(path[start..].starts_with('@'));
    let end = path[start..].match_indices('/').nth(parts - 1).map_or(path.len(), |(at, _)| start + at);
    (!path[start..].starts_with('.') || path[start..].starts_with(".prisma")).then(|| &path[..end])
}

fn folder_name(folder: &str) -> &str {
    folder.rsplit_once("/node_modules/").map_or(folder, |(_, name)| name)
}

/// The paths in a package that `/rest`, or the package itself, may mean. The likeliest come first.
fn targets(manifest: &Value, rest: &str) -> Vec<String> {
    let exports = &manifest["exports"];
    let has_paths = exports.as_object().is_some_and(|table| table.keys().any(|key| key.starts_with('.')));
    let mut targets = if has_paths { mapped(exports, &format!(".{rest}")) } else { Vec::new() };
    let mut plain = Vec::new();
    if rest.is_empty() {
        add_targets(if has_paths { &Value::Null } else { exports }, "", &mut targets);
        ["types", "typings", "main", "module"].iter().for_each(|key| add_targets(&manifest[key], "", &mut plain));
    }
    plain.push(if rest.is_empty() { "index" } else { &rest[1..] }.to_owned());
    // The other ranges are for older compilers.
    let mut versions = manifest["typesVersions"].as_object().into_iter().flatten();
    if let Some((_, table)) = versions.find(|(range, _)| !range.contains('<')) {
        targets.extend(plain.iter().flat_map(|path| mapped(table, path.trim_start_matches("./"))));
    }
    targets.extend(plain);
    targets
}

/// The targets of the most specific pattern in a table that `key` matches.
fn mapped(table: &Value, key: &str) -> Vec<String> {
    let matching =
        table.as_object().into_iter().flatten().filter_map(|(pattern, value)| match pattern.split_once('*') {
            Some((head, tail)) => Some((head.len(), value, key.strip_prefix(head)?.strip_suffix(tail)?)),
            None => (pattern == key).then_some((usize::MAX, value, "")),
        });
    let mut targets = Vec::new();
    if let Some((_, value, starred)) = matching.max_by_key(|it| it.0) {
        add_targets(value, starred, &mut targets);
    }
    targets
}

fn add_targets(value: &Value, starred: &str, targets: &mut Vec<String>) {
    match value {
        Value::String(target) => targets.push(target.replace('*', starred)),
        Value::Array(each) => each.iter().for_each(|inner| add_targets(inner, starred, targets)),
        Value::Object(_) => CONDITIONS.iter().for_each(|condition| add_targets(&value[condition], starred, targets)),
        _ => {}
    }
}

/// The names that a file may declare at its top level or, `within_blocks`, anywhere.
fn declared_names(text: &str, within_blocks: bool) -> Vec<String> {
    const KEYWORDS: [&str; 9] = ["class", "const", "enum", "function", "interface", "let", "namespace", "type", "var"];
    let declared = |line: &str| {
        let code = Some(if within_blocks { line.trim_start() } else { line })
            .filter(|it| it.starts_with(char::is_alphabetic))?;
        let mut words = words(code).skip_while(|word| ["abstract", "declare", "export"].contains(word));
        words.next().filter(|first| KEYWORDS.contains(first)).and(words.next()).map(str::to_owned)
    };
    text.lines().filter_map(declared).collect()
}
