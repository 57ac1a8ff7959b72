//! Which versions a Maven or Gradle build depends on, by its own files and by the POMs that it has fetched.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use roxmltree::{Document, Node};
use rutter_resolve::paths;

use crate::Package;
use crate::disk::Disk;
use crate::memo::Memo;

const MOST_DEPENDENCIES: usize = 1000;
/// Parents and imports may lead round in a circle.
const MOST_NESTED: usize = 12;
const GRADLE_FILES: [&str; 4] = ["gradle.lockfile", "build.gradle", "build.gradle.kts", "gradle/libs.versions.toml"];

pub(super) struct Repositories {
    maven: Option<String>,
    gradle: Option<String>,
    poms: Memo<(Package, usize), Arc<Pom>>,
}

/// With what it has from its parents and imports.
#[derive(Clone, Default)]
struct Pom {
    properties: BTreeMap<String, String>,
    /// The versions of dependencies that give none.
    managed: BTreeMap<String, String>,
    dependencies: Vec<Dependency>,
}

#[derive(Clone)]
struct Dependency {
    package: Package,
    /// Those who depend on its user get it too.
    is_passed_on: bool,
}

impl Repositories {
    pub(super) fn find(disk: &Disk<'_>, home: &str) -> Self {
        let user = std::env::home_dir();
        let gradle = disk.variable("GRADLE_USER_HOME").or_else(|| Some(user.as_ref()?.join(".gradle")));
        Self {
            maven: user.and_then(|user| disk.outside(home, &user.join(".m2/repository"))),
            gradle: gradle.and_then(|gradle| disk.outside(home, &gradle.join("caches/modules-2/files-2.1"))),
            poms: Memo::default(),
        }
    }

    /// The file of an artifact that has this ending.
    pub(super) fn file(&self, disk: &Disk<'_>, Package { name, version }: &Package, ending: &str) -> Option<String> {
        let (group, artifact) = name.split_once(':')?;
        let (file, is_awaited) = (format!("{artifact}-{version}{ending}"), ending != ".pom");
        let in_maven =
            self.maven.iter().map(|top| format!("{top}/{}/{artifact}/{version}/{file}", group.replace('.', "/")));
        let in_gradle = self.gradle.iter().flat_map(|top| {
            let folder = format!("{top}/{group}/{artifact}/{version}");
            let hashes = if is_awaited { disk.watch_names(&folder) } else { disk.list(&folder) };
            hashes.keys().map(|hash| format!("{folder}/{hash}/{file}")).collect::<Vec<_>>()
        });
        in_maven
            .filter(|path| !is_awaited || disk.watch_presence(path))
            .chain(in_gradle)
            .find(|path| disk.is_file(path))
    }

    /// Those of the build in `home`, and theirs. The nearest version of each counts, as for Maven.
    pub(super) fn dependencies(&self, disk: &Disk<'_>, home: &str) -> Vec<Package> {
        if self.maven.is_none() && self.gradle.is_none() {
            return Vec::new();
        }
        let mut own = self.own_pom(disk, &disk.project(home), 0).unwrap_or_default();
        self.add_gradle(disk, home, &mut own);
        let mut pending: VecDeque<Package> = own.dependencies.iter().map(|it| own.settled(&it.package)).collect();
        let mut found = Vec::<Package>::new();
        while let Some(package) = pending.pop_front().filter(|_| found.len() < MOST_DEPENDENCIES) {
            if package.version.is_empty() || found.iter().any(|it| it.name == package.name) {
                continue;
            }
            let pom = self.fetched(disk, &package, 0);
            for Dependency { package, .. } in pom.dependencies.iter().filter(|it| it.is_passed_on) {
                let package = pom.settled(package);
                let version = own.managed.get(&package.name).map_or(package.version, |it| own.filled(it));
                pending.push_back(Package { version, ..package });
            }
            found.push(package);
        }
        found
    }

    fn own_pom(&self, disk: &Disk<'_>, folder: &str, depth: usize) -> Option<Pom> {
        let path = Some(format!("{folder}/pom.xml")).filter(|path| depth < MOST_NESTED && disk.is_file(path))?;
        let beside = |parent: Node<'_, '_>| {
            let folder = paths::join(folder, text(parent, "relativePath").unwrap_or("..").trim_end_matches("pom.xml"))?;
            self.own_pom(disk, &folder, depth + 1)
                .filter(|it| it.properties.get("project.artifactId").map(String::as_str) == text(parent, "artifactId"))
        };
        self.pom(disk, &disk.read_manifest(&path).ok()?, depth, &beside)
    }

    fn fetched(&self, disk: &Disk<'_>, package: &Package, depth: usize) -> Arc<Pom> {
        let read = || {
            let path = self.file(disk, package, ".pom").filter(|_| depth < MOST_NESTED)?;
            self.pom(disk, &disk.read(&path).ok()?, depth, &|_| None)
        };
        self.poms.get((package.clone(), depth), || read().unwrap_or_default().into())
    }

    /// `beside` gives a parent that is the project's own.
    fn pom(
        &self,
        disk: &Disk<'_>,
        xml: &str,
        depth: usize,
        beside: &dyn Fn(Node<'_, '_>) -> Option<Pom>,
    ) -> Option<Pom> {
        let document = Document::parse(xml).ok()?;
        let project = document.root_element();
        let parent = child(project, "parent");
        let inherited =
            parent.map(|it| beside(it).unwrap_or_else(|| Pom::clone(&self.fetched(disk, &coordinates(it), depth + 1))));
        let mut pom = inherited.unwrap_or_default();
        for key in ["groupId", "artifactId", "version"] {
            let value = text(project, key).or_else(|| text(parent?, key));
            pom.properties.extend(value.map(|value| (format!("project.{key}"), value.to_owned())));
        }
        let properties = child(project, "properties").into_iter().flat_map(|it| it.children());
        pom.properties
            .extend(properties.filter_map(|it| Some((it.tag_name().name().into(), it.text()?.trim().into()))));
        for node in child(project, "dependencyManagement").into_iter().flat_map(listed) {
            let Package { name, version } = coordinates(node);
            if text(node, "scope") == Some("import") {
                pom.import(&self.fetched(disk, &pom.settled(&Package { name, version }), depth + 1));
            } else {
                pom.managed.insert(pom.filled(&name), version);
            }
        }
        pom.dependencies.extend(listed(project).map(|node| Dependency {
            package: coordinates(node),
            is_passed_on: text(node, "scope").is_none_or(|it| it == "compile")
                && text(node, "optional") != Some("true"),
        }));
        Some(pom)
    }

    /// A build script is a program. What it spells as coordinates is all that can be known without running it.
    fn add_gradle(&self, disk: &Disk<'_>, home: &str, own: &mut Pom) {
        let folders = paths::folders(&format!("{home}/")).map(|folder| disk.project(folder)).collect::<Vec<_>>();
        let files = folders.iter().flat_map(|folder| GRADLE_FILES.map(|name| format!("{folder}/{name}")));
        for path in files.filter(|path| disk.watch_presence(path)) {
            let text = disk.read_manifest(&path).unwrap_or_default();
            let packages = if path.ends_with(".toml") { catalogued(&text) } else { spelled(&text) };
            for package in packages {
                if package.name.ends_with("-bom") || package.name.ends_with("-dependencies") {
                    own.import(&self.fetched(disk, &package, 1));
                }
                own.dependencies.push(Dependency { package, is_passed_on: true });
            }
        }
    }
}

impl Pom {
    fn import(&mut self, other: &Self) {
        for (name, version) in &other.managed {
            self.managed.entry(name.clone()).or_insert_with(|| other.filled(version));
        }
    }

    fn settled(&self, Package { name, version }: &Package) -> Package {
        let name = self.filled(name);
        let version = self.managed.get(&name).filter(|_| version.is_empty()).unwrap_or(version);
        Package { version: self.filled(version), name }
    }

    /// With the values of the properties that it names.
    fn filled(&self, text: &str) -> String {
        let once = |text: &String| {
            let (before, rest) = text.split_once("${")?;
            let (name, after) = rest.split_once('}')?;
            Some(format!("{before}{}{after}", self.properties.get(name).filter(|value| value.len() < 200)?))
        };
        std::iter::successors(Some(text.to_owned()), once).take(MOST_NESTED).last().unwrap_or_default()
    }
}

fn child<'a, 'x>(node: Node<'a, 'x>, name: &str) -> Option<Node<'a, 'x>> {
    node.children().find(|it| it.tag_name().name() == name)
}

fn text<'a>(node: Node<'a, '_>, name: &str) -> Option<&'a str> {
    child(node, name).map(|it| it.text().unwrap_or_default().trim())
}

fn listed<'a, 'x>(holder: Node<'a, 'x>) -> impl Iterator<Item = Node<'a, 'x>> {
    child(holder, "dependencies").into_iter().flat_map(|it| it.children()).filter(Node::is_element)
}

fn coordinates(node: Node<'_, '_>) -> Package {
    let [group, artifact, version] =
        ["groupId", "artifactId", "version"].map(|key| text(node, key).unwrap_or_default());
    Package { name: format!("{group}:{artifact}"), version: version.into() }
}

/// Each `group:artifact:version` in a script or a lock file. Spring Boot's plugin stands for its table of versions.
fn spelled(text: &str) -> Vec<Package> {
    let mut packages = Vec::new();
    for line in text.lines() {
        let pieces: Vec<&str> = line.split(['"', '\'', '=']).collect();
        if let [_, "org.springframework.boot", _, version, ..] = pieces[..] {
            packages.push(Package {
                name: "org.springframework.boot:spring-boot-dependencies".into(),
                version: version.into(),
            });
        }
        packages.extend(pieces.into_iter().filter_map(|piece| in_one(piece, "")));
    }
    packages
}

fn in_one(text: &str, version: &str) -> Option<Package> {
    let mut parts = text.split(':');
    let (group, artifact) = (parts.next().filter(|it| !it.is_empty())?, parts.next().filter(|it| !it.is_empty())?);
    (!text.contains([' ', '/']))
        .then(|| Package { name: format!("{group}:{artifact}"), version: parts.next().unwrap_or(version).into() })
}

fn catalogued(text: &str) -> Vec<Package> {
    let catalogue = text.parse::<toml::Table>().unwrap_or_default();
    let package = |entry: &toml::Value| {
        let field = |key| entry.get(key)?.as_str();
        let shared = || catalogue.get("versions")?.get(entry.get("version")?.get("ref")?.as_str()?)?.as_str();
        let name = entry
            .as_str()
            .or(field("module"))
            .map(str::to_owned)
            .or_else(|| Some(format!("{}:{}", field("group")?, field("name")?)))?;
        in_one(&name, field("version").or_else(shared).unwrap_or_default())
    };
    catalogue
        .get("libraries")
        .and_then(toml::Value::as_table)
        .into_iter()
        .flat_map(toml::Table::values)
        .filter_map(package)
        .collect()
}
