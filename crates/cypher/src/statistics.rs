//! What a graph holds, for whoever is about to query it.

use std::time::Instant;

use rutter_graph::View;

use crate::graph::{Field, Graph};
use crate::limits::Meter;
use crate::syntax::Direction;
use crate::vocabulary::{LabelTest, Vocabulary};
use crate::{EdgeType, Extras, Label, Layer, Limits, Result};

/// Counting edges may take one part in this many of the time limit. The schema is of use without their counts.
const SHARE_OF_TIME: u32 = 6;

#[derive(Debug)]
#[non_exhaustive]
pub struct Statistics {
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
    /// An edge type that only a pattern that names it follows.
    pub is_weak: bool,
    /// None for a weak edge type, and for every type if counting would take too long.
    pub count: Option<usize>,
}

impl Statistics {
    pub fn of(view: &View, layers: &[&Layer], extras: &Extras, limits: Limits<'_>) -> Result<Self> {
        let (vocabulary, meter, started) = (Vocabulary::new(layers), Meter::new(limits), Instant::now());
        let (graph, strong) = (Graph::new(view, extras, &vocabulary), vocabulary.strong_edge_types());
        let (mut nodes, mut edges) = (vec![0; vocabulary.labels.len()], Some(vec![0; vocabulary.edge_types.len()]));
        for node in graph.scan(&LabelTest::any()) {
            meter.work(1)?;
            graph.labels(node).places().for_each(|place| nodes[usize::from(place)] += 1);
            edges = edges.filter(|_| started.elapsed() < limits.time / SHARE_OF_TIME);
            if let Some(counts) = &mut edges {
                graph.one_way(node, Direction::In, strong).iter().for_each(|edge| counts[usize::from(edge.kind)] += 1);
            }
        }
        let label = |(&Label { name, about }, count)| Count { name, about, is_weak: false, count: Some(count) };
        let edge_type = |(place, &EdgeType { name, about, is_weak }): (usize, _)| Count {
            name,
            about,
            is_weak,
            count: edges.as_ref().filter(|_| !is_weak).map(|counts| counts[place]),
        };
        Ok(Self {
            labels: vocabulary.labels.iter().zip(nodes).map(label).collect(),
            edge_types: vocabulary.edge_types.iter().enumerate().map(edge_type).collect(),
            properties: Field::ALL.iter().map(|&(name, _)| name).collect(),
        })
    }
}
