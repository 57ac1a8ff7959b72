//! A project held in memory.

use std::collections::HashMap;

use rutter_model::{DefRef, Facts, FactsBuf, FileId, Key, Outcome, Resolution};
use rutter_resolve::Project;

pub(crate) struct Files {
    files: Vec<(String, FactsBuf)>,
    by_path: HashMap<String, FileId>,
    providers: HashMap<Key, Vec<FileId>>,
}

fn extract(path: &str, text: &str) -> FactsBuf {
    let language = rutter_syntax::detect(path, text).unwrap_or_else(|| panic!("{path} is in no known language"));
    rutter_syntax::extract(language, text)
}

impl Files {
    pub(crate) fn new(sources: impl IntoIterator<Item = (String, String)>) -> Self {
        Self::of(sources.into_iter().map(|(path, text)| (path.clone(), extract(&path, &text))).collect())
    }

    /// The same project, read in the detailed mode.
    pub(crate) fn detailed(sources: &[(String, String)]) -> Self {
        let read = |path, text| rutter_syntax::extract_detailed(rutter_syntax::detect(path, text).unwrap(), text).facts;
        Self::of(sources.iter().map(|(path, text)| (path.clone(), read(path, text))).collect())
    }

    fn of(files: Vec<(String, FactsBuf)>) -> Self {
        let (mut by_path, mut providers) = (HashMap::new(), HashMap::<Key, Vec<FileId>>::new());
        for (id, (path, buf)) in (0..).map(FileId).zip(&files) {
            by_path.insert(path.clone(), id);
            for key in rutter_resolve::published(path, buf.facts()) {
                providers.entry(key).or_default().push(id);
            }
        }
        Self { files, by_path, providers }
    }

    /// The same project with one file rewritten.
    pub(crate) fn with(&self, file: FileId, text: &str) -> Self {
        let mut files = self.files.clone();
        files[file.index()].1 = extract(self.get(file).0, text);
        Self::of(files)
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    pub(crate) fn get(&self, file: FileId) -> (&str, Facts<'_>) {
        let (path, buf) = &self.files[file.index()];
        (path, buf.facts())
    }

    /// A resolution with each target as the k-th definition of its name, which is what outlasts an edit.
    pub(crate) fn edges(&self, resolution: &Resolution) -> Vec<String> {
        let name = |target: &DefRef| {
            let (path, facts) = self.get(target.file);
            let Some(def) = facts.defs().get(target.def.index()) else { return path.to_owned() };
            let earlier = facts.defs().slice(..target.def.index()).iter().filter(|other| other.name == def.name);
            format!("{path}#{}/{}", facts.str(def.name), earlier.count())
        };
        let outcome = |outcome: &Outcome| match outcome {
            Outcome::Resolved(target, evidence) => format!("{} by {evidence:?}", name(target)),
            Outcome::OneOf(targets) => targets.iter().map(name).collect::<Vec<_>>().join(" or "),
            Outcome::External(path) => format!("external {}", resolution.path(*path)),
            other => format!("{other:?}"),
        };
        let mut relations: Vec<_> = resolution
            .relations
            .iter()
            .map(|each| format!("{} {:?} {}", name(&each.from), each.kind, name(&each.to)))
            .collect();
        relations.sort();
        resolution.outcomes.iter().map(outcome).chain(relations).collect()
    }
}

impl Project for Files {
    fn file_bound(&self) -> usize {
        self.files.len()
    }

    fn file(&self, path: &str) -> Option<FileId> {
        self.by_path.get(path).copied()
    }

    fn path(&self, file: FileId) -> &str {
        self.get(file).0
    }

    fn facts(&self, file: FileId) -> Facts<'_> {
        self.get(file).1
    }

    fn providers(&self, key: Key) -> Vec<FileId> {
        self.providers.get(&key).cloned().unwrap_or_default()
    }

    fn prelude(&self, family: &str) -> Option<Facts<'_>> {
        rutter_syntax::prelude(family)
    }
}
