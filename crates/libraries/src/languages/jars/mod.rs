//! Source jars: those in the project's `lib` or `libs`, and those of its dependencies that Maven or Gradle has fetched.
//!
//! A file in one has the path of the jar, `!/`, and its own.

mod archive;
mod builds;

use std::sync::Arc;

use rutter_model::LanguageId;
use rutter_repo::Reason;
use rutter_resolve::paths;

use self::archive::{Archive, namespace_of};
use self::builds::Repositories;
use super::{Store, words};
use crate::Package;
use crate::disk::Disk;
use crate::memo::Memo;

const ENDING: &str = "-sources.jar";

#[derive(Default)]
pub(super) struct Jars {
    repositories: Memo<String, Arc<Repositories>>,
    jars: Memo<String, Arc<[Jar]>>,
    for_namespace: Memo<(String, String), Vec<String>>,
    archives: Memo<String, Option<Arc<Archive>>>,
}

struct Jar {
    path: String,
    /// `group:artifact`, or without a group the name of its file.
    package: Package,
}

impl Store for Jars {
    fn family(&self) -> LanguageId {
        LanguageId::Java
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["pom.xml", "build.gradle", "build.gradle.kts"]
    }

    fn serves(&self, disk: &Disk<'_>, from: &str) -> bool {
        disk.homes(from).first().is_some_and(|home| !self.jars(disk, home).is_empty())
    }

    /// The folder of a package.
    fn module(&self, disk: &Disk<'_>, from: &str, specifier: &str) -> Option<String> {
        let file = self.files(disk, from, specifier).into_iter().next()?;
        Some(paths::folder(&file).into())
    }

    fn package(&self, disk: &Disk<'_>, path: &str) -> Option<Package> {
        let (jar, jars) = (path.split_once("!/")?.0, self.jars(disk, disk.homes(path).first()?));
        jars.iter().find(|it| it.path == jar).map(|it| it.package.clone())
    }

    fn module_name(&self, _disk: &Disk<'_>, path: &str, _package: &Package) -> String {
        namespace_of(path.split_once("!/").map_or(path, |(_, inner)| inner))
    }

    /// A file of Java is named after its type. One of Kotlin or Scala may declare anything.
    fn declaring(&self, disk: &Disk<'_>, from: &str, namespace: &str, name: &str) -> Vec<String> {
        let mut files = self.files(disk, from, namespace);
        let is_named = |path: &String| paths::file_name(paths::without_extension(path)) == name;
        if let Some(file) = files.iter().find(|path| is_named(path)) {
            return vec![file.clone()];
        }
        let declares = |text: String| {
            text.lines()
                .filter(|it| it.starts_with(char::is_alphabetic) && !it.starts_with("import "))
                .flat_map(words)
                .any(|it| it == name)
        };
        files.retain(|path| name.is_empty() || !path.ends_with(".java") && self.read(disk, path).is_ok_and(declares));
        files
    }

    fn has_namespace(&self, disk: &Disk<'_>, from: &str, namespace: &str) -> bool {
        !self.files(disk, from, namespace).is_empty()
    }

    fn is_file(&self, disk: &Disk<'_>, path: &str) -> bool {
        let Some((jar, inner)) = path.split_once("!/") else { return false };
        self.archive(disk, jar).is_some_and(|it| it.has(inner))
    }

    fn read(&self, disk: &Disk<'_>, path: &str) -> Result<String, Reason> {
        let (jar, inner) = path.split_once("!/").ok_or(Reason::Missing)?;
        rutter_repo::decode(self.archive(disk, jar).ok_or(Reason::Missing)?.read(inner)?)
    }
}

impl Jars {
    fn jars(&self, disk: &Disk<'_>, home: &str) -> Arc<[Jar]> {
        self.jars.get(home.into(), || {
            let folders = ["lib", "libs"].map(|name| format!("{}/{name}", disk.project(home)));
            let mut jars = Vec::new();
            for folder in folders.iter().filter(|folder| disk.watch_presence(folder)) {
                let listing = disk.watch_names(folder);
                for stem in listing.keys().filter_map(|name| name.strip_suffix(ENDING)) {
                    let version = stem
                        .match_indices('-')
                        .find(|&(at, _)| stem[at + 1..].starts_with(|it: char| it.is_ascii_digit()));
                    let (name, version) = version.map_or((stem, ""), |(at, _)| (&stem[..at], &stem[at + 1..]));
                    jars.push(Jar {
                        path: format!("{folder}/{stem}{ENDING}"),
                        package: Package { name: name.into(), version: version.into() },
                    });
                }
            }
            if disk.has_manifests() {
                let repositories = self.repositories.get(home.into(), || Repositories::find(disk, home).into());
                let fetched =
                    |package: Package| Some(Jar { path: repositories.file(disk, &package, ENDING)?, package });
                jars.extend(repositories.dependencies(disk, home).into_iter().filter_map(fetched));
            }
            jars.into()
        })
    }

    /// The source files of a package. Only the jars whose coordinates resemble its name are opened.
    fn files(&self, disk: &Disk<'_>, from: &str, namespace: &str) -> Vec<String> {
        const COMMON: [&str; 5] = ["com", "io", "java", "net", "org"];
        let Some(&home) = disk.homes(from).first().filter(|_| !namespace.is_empty() && !namespace.starts_with("java."))
        else {
            return Vec::new();
        };
        self.for_namespace.get((home.into(), namespace.into()), || {
            let telling: Vec<&str> = words(namespace).filter(|word| !COMMON.contains(word)).take(3).collect();
            let resembles = |jar: &&Jar| {
                !jar.package.name.contains(':') || words(&jar.package.name).any(|it| telling.contains(&it))
            };
            let in_jar = |jar: &Jar| {
                let files = self.archive(disk, &jar.path).map(|it| it.files(namespace)).unwrap_or_default();
                files.into_iter().map(|inner| format!("{}!/{inner}", jar.path)).collect::<Vec<_>>()
            };
            self.jars(disk, home).iter().filter(resembles).flat_map(in_jar).collect()
        })
    }

    fn archive(&self, disk: &Disk<'_>, jar: &str) -> Option<Arc<Archive>> {
        self.archives.get(jar.into(), || {
            disk.watch(jar);
            let archive = Archive::open(disk.open(jar).ok()?);
            if archive.is_err() {
                disk.damaged(
                    &self.package(disk, &format!("{jar}!/"))?,
                    jar,
                    format!("{} is no whole jar", disk.shown(jar)),
                );
            }
            archive.ok().map(Arc::new)
        })
    }
}
