//! What a project deploys: Dockerfiles, Compose services, and Kubernetes and Kustomize resources.
//!
//! Only names, images and paths are kept. No variable, label or datum leaves this module, so no secret can.

mod formats;
mod yaml;

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use rutter_graph::{FileKind, PerFile, View};
use rutter_model::FileId;

use crate::reader::{Reader, reading};
use crate::split_path;

#[derive(Clone, Debug)]
pub struct Resource {
    /// `Dockerfile`, `ComposeService`, `Kustomization`, or a Kubernetes kind.
    pub kind: String,
    pub name: String,
    pub file: FileId,
    pub line: u32,
    /// Those that it runs or is built from.
    pub images: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Target {
    Resource(usize),
    File(FileId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Reference {
    /// A place in the list of resources.
    pub from: usize,
    /// Such as `builds`, `depends on` or `selects`.
    pub relation: &'static str,
    pub to: Target,
}

#[derive(Default)]
pub struct Infrastructure {
    /// In the order of their places.
    pub resources: Vec<Resource>,
    pub references: Vec<Reference>,
    /// Files that seem to hold resources and are not YAML to their end, such as templates.
    pub unreadable: Vec<FileId>,
}

/// A resource, with its references as they are written.
struct Declared {
    resource: Resource,
    namespace: Option<String>,
    /// Those of the pods that it runs.
    labels: Labels,
    wants: Vec<(&'static str, Selector)>,
}

type Labels = BTreeSet<(String, String)>;

enum Selector {
    /// A kind and a name.
    Named(String, String),
    Labelled(Labels),
    /// A file from the root, or a folder with a kustomization. It stands for the resources in it, if it has any.
    Path(String),
}

/// What each file declares, and whether it could be read to its end. It outlasts edits.
#[derive(Default)]
pub struct Inventory(PerFile<(Vec<Declared>, bool)>);

impl Inventory {
    pub fn infrastructure(&mut self, view: &View, read: Reader<'_>) -> Infrastructure {
        reading(&mut self.0, view, read, |known, read| {
            let declare = |file| {
                let path = view.path(file);
                let is_wanted =
                    formats::may_declare(path) && view.kind(file) != FileKind::Skipped && !view.is_test(file);
                is_wanted.then(|| formats::declarations(file, path, &read(file).unwrap_or_default()))
            };
            let mut files = Vec::from_iter(known.get(view, || view.files().collect(), declare));
            files.sort_by(|a, b| view.path_order(*a.0, *b.0));
            let declared: Vec<&Declared> = files.iter().flat_map(|(_, (declared, _))| declared).collect();
            Infrastructure {
                resources: declared.iter().map(|it| it.resource.clone()).collect(),
                references: link(view, &declared),
                unreadable: files.iter().filter(|(_, (_, is_whole))| !is_whole).map(|&(&file, _)| file).collect(),
            }
        })
    }
}

fn link(view: &View, all: &[&Declared]) -> Vec<Reference> {
    let mut named: FxHashMap<(&str, &str), Vec<usize>> = FxHashMap::default();
    let mut in_file: FxHashMap<FileId, Vec<usize>> = FxHashMap::default();
    for (at, Declared { resource, .. }) in all.iter().enumerate() {
        named.entry((&resource.kind, &resource.name)).or_default().push(at);
        in_file.entry(resource.file).or_default().push(at);
    }
    let at_path = |path: &str| {
        let paths = ["", "/kustomization.yaml", "/kustomization.yml"].map(|ending| format!("{path}{ending}"));
        let Some(file) = paths.iter().find_map(|path| view.file(path.trim_start_matches('/'))) else {
            return Vec::new();
        };
        in_file.get(&file).map_or(vec![Target::File(file)], |it| it.iter().copied().map(Target::Resource).collect())
    };
    let mut references = BTreeSet::new();
    for (from, own) in all.iter().enumerate() {
        for (relation, want) in &own.wants {
            let targets = match want {
                Selector::Path(path) => at_path(path),
                Selector::Named(kind, name) => {
                    nearest(view, all, own, named.get(&(kind, name)).cloned().unwrap_or_default())
                }
                Selector::Labelled(labels) => {
                    nearest(view, all, own, (0..all.len()).filter(|&at| labels.is_subset(&all[at].labels)).collect())
                }
            };
            let others = targets.into_iter().filter(|&to| to != Target::Resource(from));
            references.extend(others.map(|to| Reference { from, relation, to }));
        }
    }
    references.into_iter().collect()
}

/// Each environment has its own copy of a resource, so those in the nearest folder are meant.
fn nearest(view: &View, all: &[&Declared], own: &Declared, mut found: Vec<usize>) -> Vec<Target> {
    found.retain(|&at| own.namespace.as_ref().zip(all[at].namespace.as_ref()).is_none_or(|(a, b)| a == b));
    let folders = |it: &Declared| split_path(view.path(it.resource.file)).0.split('/');
    let nearness = |at: usize| {
        let shared = folders(own).zip(folders(all[at])).take_while(|(a, b)| a == b).count();
        (shared, all[at].resource.file == own.resource.file)
    };
    let best = found.iter().map(|&at| nearness(at)).max();
    found.into_iter().filter(|&at| Some(nearness(at)) == best).map(Target::Resource).collect()
}
