//! The folders that a project divides into, and the layers that they form.

use std::collections::BTreeMap;

use rutter_graph::View;
use rutter_model::FileId;
use rutter_syntax::conventions;

use crate::{Edge, FileGraph, order, split_path, stem};

/// A folder with more than this share of the lines is no part of the project but most of it, and is opened.
const LARGEST_FOLDER: f64 = 0.4;
/// Where the files that lie directly in a folder are more than this, each is a module.
const LARGEST_REMAINDER: f64 = 0.6;

pub struct Module {
    /// A folder, a file, or `folder/*` for the files that lie directly in one.
    pub name: String,
    pub files: Vec<FileId>,
    pub lines: u64,
    /// What its front file says of itself.
    pub doc: String,
    /// 0 for a module that rests on no other, leaving aside the edges that close cycles.
    pub layer: u32,
}

pub struct Modules {
    /// In the order of their names.
    pub modules: Vec<Module>,
    /// The strongest first.
    pub edges: Vec<Edge>,
}

impl Modules {
    pub fn new(view: &View, graph: &FileGraph) -> Self {
        let mut groups: Vec<(String, Vec<usize>)> = divide(view, graph);
        groups.sort();
        let mut module_of = vec![None; graph.files.len()];
        for (module, (_, members)) in groups.iter().enumerate() {
            members.iter().for_each(|&member| module_of[member] = Some(module));
        }
        let edges = graph.edges_between(&module_of);

        let layers = layers(groups.len(), &edges);
        let module = |((name, members), layer): ((String, Vec<usize>), u32)| {
            let files: Vec<FileId> = members.into_iter().map(|member| graph.files[member]).collect();
            let lines = files.iter().map(|&file| u64::from(view.info(file).lines)).sum();
            Module { doc: front_doc(view, &files).to_owned(), name, files, lines, layer }
        };
        Self { modules: groups.into_iter().zip(layers).map(module).collect(), edges }
    }
}

fn divide(view: &View, graph: &FileGraph) -> Vec<(String, Vec<usize>)> {
    let path = |member: usize| view.path(graph.files[member]);
    let lines = |members: &[usize]| members.iter().map(|&it| f64::from(view.info(graph.files[it]).lines)).sum::<f64>();
    let all: Vec<usize> = (0..graph.files.len()).collect();
    let total = lines(&all);
    // Each open folder is the length of its path, with the slash, and its files.
    let (mut open, mut groups) = (vec![(0, all)], Vec::new());
    while let Some((depth, members)) = open.pop() {
        let mut children: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        let mut loose = Vec::new();
        for member in members {
            match path(member)[depth..].find('/') {
                Some(slash) => children.entry(&path(member)[..depth + slash]).or_default().push(member),
                None => loose.push(member),
            }
        }
        if lines(&loose) > LARGEST_REMAINDER * total {
            groups.extend(loose.into_iter().map(|member| (path(member).to_owned(), vec![member])));
        } else if let Some(&first) = loose.first() {
            let name = match path(first) {
                only if loose.len() == 1 => only.to_owned(),
                any if children.is_empty() => split_path(any).0.to_owned(),
                any => format!("{}*", &any[..depth]),
            };
            groups.push((name, loose));
        }
        for (folder, members) in children {
            if lines(&members) > LARGEST_FOLDER * total {
                open.push((folder.len() + 1, members));
            } else {
                groups.push((folder.to_owned(), members));
            }
        }
    }
    groups
}

/// A stray reference would put each module on a layer of its own, so only a real share of its references counts.
fn layers(count: usize, edges: &[Edge]) -> Vec<u32> {
    let mut outflow = vec![0; count];
    edges.iter().for_each(|edge| outflow[edge.from] += edge.count);
    let open = edges.iter().zip(order::closing(count, edges)).filter(|(_, closes)| !closes).map(|(edge, _)| *edge);
    order::heights(count, &Vec::from_iter(open.filter(|edge| 20 * edge.count >= outflow[edge.from])))
}

fn front_doc<'a>(view: &'a View, files: &[FileId]) -> &'a str {
    // A build script beside `src` must not hide the front file in it.
    let depth = |file: FileId| view.path(file).split('/').filter(|&part| part != "src").count();
    let top = files.iter().map(|&file| depth(file)).min();
    let is_index = |stem: &str| stem == "main" || conventions().any(|language| language.index_stems.contains(&stem));
    let is_front = |file: FileId| files.len() == 1 || Some(depth(file)) == top && is_index(stem(view.path(file)));
    let mut docs = files.iter().filter(|&&file| is_front(file)).map(|&file| view.facts(file).doc());
    docs.find(|doc| !doc.is_empty() && !doc.to_lowercase().contains("copyright")).unwrap_or_default()
}
