//! What a manifest provides and requires, in the same terms for every package manager.

use regex::Regex;
use rutter_graph::View;
use rutter_repo::{RepoPath, Root};

use crate::languages;

/// The manifests whose packages can depend on each other.
pub(crate) struct Ecosystem {
    /// As [`rutter_syntax::Manifest`] calls it, which reads a package's own name.
    pub(crate) names: &'static [&'static str],
    /// Given a file's folder and name.
    pub(crate) is_manifest: fn(&str, &str) -> bool,
    /// Given the same, and its text.
    pub(crate) read: fn(&str, &str, &str) -> Declared,
    /// The one spelling of names that mean the same package.
    pub(crate) spelling: fn(&str) -> String,
    /// What is installed in a folder as a link to its source.
    pub(crate) installed: fn(&Root, &RepoPath) -> Vec<Requirement>,
    /// Whether a root's code shows that it uses a package which no manifest of its own need name.
    pub(crate) is_imported: fn(&View, &str) -> bool,
}

impl Ecosystem {
    pub(crate) const PLAIN: Self = Self {
        names: &[],
        is_manifest: |_, _| false,
        read: |_, _, _| Declared::default(),
        spelling: |name| name.to_owned(),
        installed: |_, _| Vec::new(),
        is_imported: |_, _| false,
    };
}

#[derive(Clone, Default)]
pub(crate) struct Declared {
    pub(crate) provides: Vec<String>,
    /// Under which the root publishes its packages, where a name alone does not identify one.
    pub(crate) groups: Vec<String>,
    pub(crate) requires: Vec<Requirement>,
}

impl FromIterator<Requirement> for Declared {
    fn from_iter<I: IntoIterator<Item = Requirement>>(requires: I) -> Self {
        Self { requires: Vec::from_iter(requires), ..Self::default() }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Requirement {
    /// Empty if only its place is given.
    pub(crate) name: String,
    pub(crate) group: Option<String>,
    /// What the code calls it, if that is not its name.
    pub(crate) alias: Option<String>,
    /// Where it lies: absolute, or from the manifest's folder.
    pub(crate) way: Option<String>,
}

impl Requirement {
    pub(crate) fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub(crate) fn at(way: &str) -> Self {
        Self::default().or_at(Some(way))
    }

    pub(crate) fn or_at(self, way: Option<&str>) -> Self {
        Self { way: way.map(|way| way.replace('\\', "/")), ..self }
    }
}

#[derive(Clone)]
pub(crate) struct Manifest {
    pub(crate) ecosystem: &'static Ecosystem,
    pub(crate) folder: RepoPath,
    pub(crate) declared: Declared,
}

impl Manifest {
    pub(crate) fn ecosystem_of(path: &str) -> Option<&'static Ecosystem> {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        languages::ALL.iter().copied().find(|ecosystem| (ecosystem.is_manifest)(folder, name))
    }

    pub(crate) fn read(root: &Root, path: &str, text: &str) -> Option<Self> {
        let (ecosystem, path) = (Self::ecosystem_of(path)?, RepoPath::new(path).ok()?);
        let folder = path.parent()?;
        // Some packages are named after their folder, which may be the root.
        let place = root.absolute(&folder);
        let folder_name = place.file_name().unwrap_or_default().to_string_lossy();
        let mut declared = (ecosystem.read)(&folder_name, path.name(), text);
        let kinds = rutter_syntax::conventions().flat_map(|language| language.manifests);
        let kind = kinds.into_iter().find(|it| ecosystem.names.contains(&it.ecosystem) && it.matches(path.name()));
        let package = kind.and_then(|kind| (kind.read)(&format!("{folder_name}/{}", path.name()), text));
        declared.provides.extend(package.map(|package| package.name));
        let required = declared.requires.iter_mut().map(|it| &mut it.name);
        declared.provides.iter_mut().chain(required).for_each(|name| *name = (ecosystem.spelling)(name));
        Some(Self { ecosystem, folder, declared })
    }
}

/// The groups of each match, for a manifest that is a program. One that took no part is empty.
pub(crate) fn matches<'t, const N: usize>(pattern: &str, text: &'t str) -> Vec<[&'t str; N]> {
    let groups = |found: regex::Captures<'t>| std::array::from_fn(|at| found.get(at + 1).map_or("", |it| it.as_str()));
    Regex::new(pattern).expect("it is tested").captures_iter(text).map(groups).collect()
}

/// `lib` in `https://host/team/lib.git@v1`.
pub(crate) fn repository_name(url: &str) -> &str {
    let last = url.split('#').next().unwrap_or(url).trim_end_matches('/').rsplit('/').next().unwrap_or(url);
    last.split('@').next().unwrap_or(last).trim_end_matches(".git")
}
