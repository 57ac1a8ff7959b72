//! Specs and decisions as nodes.

use rustc_hash::FxHashMap;
use rutter_cypher::{EdgeType, Extras, Label, Layer, Node};
use rutter_graph::{FileKind, View};
use rutter_knowledge::{Doc, Kind, Reach, Relation, Standing};
use rutter_memory::Target;
use rutter_workspace::{Call, Result};
use serde_json::{Value, json};

use crate::knowledge::Knowledge;

pub(super) const LAYER: Layer = Layer {
    labels: &[Label::new("Spec", "named by its id {title, status, date, inForce}"), Label::new("Decision", "as Spec")],
    edge_types: &[
        EdgeType::new("IMPLEMENTS", ""),
        EdgeType::new("IMPACTS", "Decision to Spec"),
        EdgeType::new("SUPERSEDES", "newer document to older"),
        EdgeType::new("DEPENDS_ON", "document to document, or Resource to Resource or File {relation}"),
        EdgeType::new("MENTIONS", "any other link between documents"),
    ],
    properties: &["id", "title", "status", "date", "inForce"],
};

pub(super) fn load(call: &Call<'_>, view: &View, extras: &mut Extras) -> Result<()> {
    let knowledge = Knowledge::open(call, view)?;
    let library = knowledge.library(Reach::Governing);
    let mut nodes: FxHashMap<Doc, Node> = FxHashMap::default();
    for doc in library.docs() {
        let document = &library[doc];
        let Some(id) = document.id.as_ref().map(ToString::to_string) else { continue };
        let properties = json!({
            "name": id,
            "id": id,
            "file": document.path,
            "line": document.path.as_ref().map(|_| 1),
            "title": document.title,
            "status": document.status,
            "date": document.date,
            "inForce": library.standing(doc) == Standing::InForce,
        });
        nodes.insert(doc, extras.add_node(if document.kind == Kind::Spec { "Spec" } else { "Decision" }, properties));
    }
    for link in library.docs().flat_map(|doc| library.links(doc).iter().filter(move |link| link.from == doc)) {
        if let Some((&from, &to)) = nodes.get(&link.from).zip(nodes.get(&link.to)) {
            extras.add_edge(from, edge_type_of(link.relation), to, Value::Null);
        }
    }
    let mut bindings: Vec<(Node, Node)> = Vec::new();
    for binding in library.bindings(|doc| nodes.contains_key(&doc)) {
        match binding.target {
            Target::Code(symbol) => bindings.push((symbol.into(), nodes[&binding.doc])),
            Target::Folder(folder) => {
                let files = view.files_with_prefix(&format!("{folder}/"));
                let code = files.filter(|&file| view.kind(file) == FileKind::Source);
                bindings.extend(code.map(|file| (file.into(), nodes[&binding.doc])));
            }
        }
    }
    bindings.sort_unstable();
    bindings.dedup();
    bindings.into_iter().for_each(|(code, document)| extras.add_edge(code, "IMPLEMENTS", document, Value::Null));
    Ok(())
}

fn edge_type_of(relation: Relation) -> &'static str {
    match relation {
        Relation::Supersedes => "SUPERSEDES",
        Relation::Impacts => "IMPACTS",
        Relation::Implements => "IMPLEMENTS",
        Relation::DependsOn => "DEPENDS_ON",
        Relation::Related | Relation::LinkedTo | Relation::Mentions => "MENTIONS",
    }
}
