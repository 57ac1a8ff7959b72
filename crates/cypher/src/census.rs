//! What a graph holds, for whoever is about to query it.

use rutter_graph::View;

use crate::graph::{Field, Graph};
use crate::limits::Meter;
use crate::syntax::Direction;
use crate::vocabulary::{LabelTest, Vocabulary};
use crate::{Extras, Layer, Limits, Result};

#[derive(Debug)]
#[non_exhaustive]
pub struct Census {
    pub labels: Vec<Count>,
    pub edge_types: Vec<Count>,
    /// Those of files and symbols.
    pub properties: Vec<&'static str>,
}

#[derive(Debug)]
#[non_exhaustive]
pub struct Count {
    pub name: &'static str,
    pub about: &'static str,
    /// None for a weak edge type, whose edges may be too many, or too slow, to list.
    pub count: Option<usize>,
}

impl Census {
    pub fn of(view: &View, layers: &[&Layer], extras: &Extras, limits: Limits<'_>) -> Result<Self> {
        let (vocabulary, meter) = (Vocabulary::new(layers), Meter::new(limits));
        let (graph, strong) = (Graph::new(view, extras, &vocabulary), vocabulary.strong_edge_types());
        let (mut nodes, mut edges) = (vec![0; vocabulary.labels.len()], vec![0; vocabulary.edge_types.len()]);
        for node in graph.scan(&LabelTest::any()) {
            meter.work(1)?;
            graph.labels(node).places().for_each(|place| nodes[usize::from(place)] += 1);
            graph.one_way(node, Direction::In, strong).iter().for_each(|edge| edges[usize::from(edge.kind)] += 1);
        }
        let labels = vocabulary.labels.iter().zip(nodes);
        let edge_types = vocabulary.edge_types.iter().zip(edges);
        Ok(Self {
            labels: labels.map(|(it, count)| Count { name: it.name, about: it.about, count: Some(count) }).collect(),
            edge_types: edge_types
                .map(|(it, count)| Count { name: it.name, about: it.about, count: (!it.is_weak).then_some(count) })
                .collect(),
            properties: Field::ALL.iter().map(|&(name, _)| name).collect(),
        })
    }
}
