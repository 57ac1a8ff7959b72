//! The versions that `Gemfile.lock` names, in `vendor/bundle` or where Ruby and its version managers install gems.

use std::path::PathBuf;
use std::sync::Arc;

use rutter_model::LanguageId;
use rutter_resolve::{INSTALLED, paths};

use super::{Glance, Store, words};
use crate::Package;
use crate::disk::Disk;
use crate::memo::Memo;

/// Each has a folder for every version of Ruby, and that has `gems` at the end of the second path.
const HOMES: [(&str, &str); 12] = [
    ("~/.gem/ruby", "gems"),
    ("~/.local/share/gem/ruby", "gems"),
    ("~/.rvm/gems", "gems"),
    ("~/.rbenv/versions", "lib/ruby/gems/*/gems"),
    ("~/.rubies", "lib/ruby/gems/*/gems"),
    ("~/.asdf/installs/ruby", "lib/ruby/gems/*/gems"),
    ("~/.local/share/mise/installs/ruby", "lib/ruby/gems/*/gems"),
    ("/var/lib/gems", "gems"),
    ("/usr/lib/ruby/gems", "gems"),
    ("/usr/local/lib/ruby/gems", "gems"),
    ("/usr/share/rubygems-integration", "gems"),
    ("/opt/homebrew/lib/ruby/gems", "gems"),
];

#[derive(Default)]
pub(super) struct Gems {
    bundles: Memo<String, Option<Arc<[Gem]>>>,
    glances: Memo<String, Glance>,
}

struct Gem {
    package: Package,
    lib: String,
    /// The names in `lib`, as the constants that they stand for would be without their capitals.
    constants: Vec<String>,
}

impl Store for Gems {
    fn family(&self) -> LanguageId {
        LanguageId::Ruby
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["Gemfile"]
    }

    fn serves(&self, disk: &Disk<'_>, from: &str) -> bool {
        self.bundle(disk, from).is_some()
    }

    /// The file that `require` would load, or the one that defines a constant.
    fn module(&self, disk: &Disk<'_>, from: &str, specifier: &str) -> Option<String> {
        if specifier.starts_with(char::is_uppercase) {
            return self.declaring(disk, from, "", specifier).into_iter().next();
        }
        let names = [specifier.trim_end_matches(".rb").to_owned(), specifier.replace('-', "/")];
        let bundle = self.bundle(disk, from)?;
        let mut files =
            bundle.iter().flat_map(|gem| names.iter().filter_map(|name| paths::join(&gem.lib, &format!("{name}.rb"))));
        files.find(|path| disk.is_file(path))
    }

    fn package(&self, disk: &Disk<'_>, path: &str) -> Option<Package> {
        let bundle = self.bundle(disk, path).filter(|_| path.ends_with(".rb"))?;
        holding(&bundle, path).map(|gem| gem.package.clone())
    }

    fn module_name(&self, _disk: &Disk<'_>, _path: &str, package: &Package) -> String {
        package.name.clone()
    }

    /// The namespace of a constant within others is the outermost of those and the innermost, with a space between.
    fn declaring(&self, disk: &Disk<'_>, from: &str, namespace: &str, name: &str) -> Vec<String> {
        let Some(bundle) = self.bundle(disk, from).filter(|_| name.starts_with(char::is_uppercase)) else {
            return Vec::new();
        };
        let (top, owner) = namespace.split_once(' ').unwrap_or((name, ""));
        let gems = bundle
            .iter()
            .filter(|gem| gem.constants.contains(&letters(top)) || from.starts_with(&gem.lib) && !owner.is_empty());
        let files: Vec<String> =
            gems.flat_map(|gem| self.glance(disk, gem).files(&format!("{owner}::{name}"))).collect();
        // One part of a module leads to the others.
        let is_named_after =
            |path: &&String| letters(paths::file_name(paths::without_extension(path))) == letters(name);
        files.iter().find(is_named_after).or(files.first()).cloned().into_iter().collect()
    }

    fn extending(&self, disk: &Disk<'_>, path: &str, name: &str) -> Vec<String> {
        let bundle = self.bundle(disk, path).unwrap_or_default();
        holding(&bundle, path).map(|gem| self.glance(disk, gem).files(name)).unwrap_or_default()
    }
}

impl Gems {
    fn bundle(&self, disk: &Disk<'_>, from: &str) -> Option<Arc<[Gem]>> {
        let home = *disk.homes(from).first().filter(|_| from.starts_with(INSTALLED) || disk.has_manifests())?;
        self.bundles.get(home.into(), || {
            let lock = format!("{}/Gemfile.lock", disk.project(home));
            let folders = if disk.watch_presence(&lock) { folders(disk, home) } else { Vec::new() };
            folders.first()?;
            folders.iter().for_each(|folder| disk.watch(folder));
            let gem = |package: Package| {
                let name = format!("{}-{}", package.name, package.version);
                let folder = folders.iter().map(|folder| format!("{folder}/{name}")).find(|it| disk.is_folder(it))?;
                let lib = format!("{folder}/lib");
                if disk.list(&folder).is_empty() {
                    disk.damaged(&package, &folder, format!("{} is empty", disk.shown(&folder)));
                }
                let constants = disk.list(&lib).keys().map(|name| letters(name.trim_end_matches(".rb"))).collect();
                Some(Gem { package, lib, constants })
            };
            let gems: Arc<[Gem]> = locked(&disk.read_manifest(&lock).ok()?).filter_map(gem).collect();
            (!gems.is_empty()).then_some(gems)
        })
    }

    fn glance(&self, disk: &Disk<'_>, gem: &Gem) -> Glance {
        let is_entered = |name: &str| name != "generators" && name != "templates";
        self.glances.get(gem.lib.clone(), || Glance::at(disk, disk.files_below(&gem.lib, ".rb", is_entered), opened))
    }
}

fn holding<'g>(bundle: &'g [Gem], path: &str) -> Option<&'g Gem> {
    bundle.iter().find(|gem| path.strip_prefix(&gem.lib).is_some_and(|rest| rest.starts_with('/')))
}

fn letters(name: &str) -> String {
    name.replace(['_', '-'], "").to_lowercase()
}

/// Those that hold a folder for each gem, the project's own first.
fn folders(disk: &Disk<'_>, home: &str) -> Vec<String> {
    let own = ["vendor/bundle/ruby", ".bundle/ruby"].map(|folder| format!("{}/{folder}", disk.project(home)));
    let own = own.into_iter().filter(|folder| disk.watch_presence(folder)).map(|folder| format!("{folder}/*/gems"));
    let mut folders: Vec<String> = own.flat_map(|pattern| expanded(disk, &pattern)).collect();
    // Bundler takes all of a bundle from its own path.
    if folders.is_empty() {
        folders.extend(disk.variable("GEM_HOME").and_then(|folder| disk.outside(home, &folder.join("gems"))));
        for (top, rest) in HOMES {
            let top =
                top.strip_prefix("~/").map_or(Some(PathBuf::from(top)), |it| Some(std::env::home_dir()?.join(it)));
            let top = top.and_then(|top| disk.outside(home, &top));
            folders.extend(top.into_iter().flat_map(|top| expanded(disk, &format!("{top}/*/{rest}"))));
        }
    }
    folders
}

/// The folders that a path with `*` for some of its parts stands for.
fn expanded(disk: &Disk<'_>, pattern: &str) -> Vec<String> {
    let Some((folder, rest)) = pattern.split_once("/*") else {
        return Vec::from_iter(disk.is_folder(pattern).then(|| pattern.into()));
    };
    disk.watch_names(folder)
        .keys()
        .rev()
        .flat_map(|name| expanded(disk, &format!("{folder}/{}{rest}", name.replace('*', ""))))
        .collect()
}

/// A gem is indented by four spaces, and what it asks for by six. Its version ends in its platform, as its folder does.
fn locked(lock: &str) -> impl Iterator<Item = Package> {
    lock.lines().filter_map(|line| {
        let (name, version) = line.strip_prefix("    ")?.trim_end().strip_suffix(')')?.split_once(" (")?;
        (!name.starts_with(' ')).then(|| Package { name: name.into(), version: version.into() })
    })
}

/// `Owner::Name` for each class or module that a file opens, and its name alone if it gets more there than others of its
/// kind. Indentation says what lies within what.
fn opened(text: &str) -> Vec<String> {
    let (mut found, mut around) = (Vec::new(), Vec::<(usize, &str)>::new());
    for line in text.lines() {
        let (code, indent) = (line.trim(), line.len() - line.trim_start().len());
        if code.is_empty() || code.starts_with('#') {
            continue;
        }
        around.retain(|&(outer, _)| outer < indent);
        let owner = around.last().map_or("", |it| it.1);
        let header = code.strip_prefix("class ").or(code.strip_prefix("module ")).filter(|it| !it.starts_with('<'));
        let names: Vec<&str> =
            header.map(|it| words(it.split([' ', '<', ';']).next().unwrap_or(it)).collect()).unwrap_or_default();
        match names[..] {
            [] if !owner.is_empty() && code != "end" && found.last().is_none_or(|last| last != owner) => {
                found.push(owner.to_owned())
            }
            [] => {}
            [.., name] => {
                found.push(format!("{}::{name}", names.iter().rev().nth(1).unwrap_or(&owner)));
                found.extend(code.contains('<').then(|| name.to_owned()));
                around.push((indent, name));
            }
        }
    }
    found
}
