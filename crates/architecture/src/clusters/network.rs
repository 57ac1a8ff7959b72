//! A sparse undirected graph with weights.

use rustc_hash::FxHashMap;
use rutter_graph::Stop;

#[derive(Clone)]
pub(super) struct Network {
    /// Each edge stands at both its ends, so a loop stands twice at one.
    rows: Vec<Vec<(usize, f32)>>,
    degrees: Vec<f32>,
    stop: Stop,
}

impl Network {
    /// The weights of repeated edges add up.
    pub(super) fn new(count: usize, edges: impl IntoIterator<Item = (usize, usize, f32)>) -> Self {
        let mut rows = vec![Vec::new(); count];
        for (a, b, weight) in edges {
            rows[a].push((b, weight));
            rows[b].push((a, weight));
        }
        for row in &mut rows {
            row.sort_by_key(|&(other, _)| other);
            *row = row.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.iter().map(|it| it.1).sum())).collect();
        }
        let degrees = rows.iter().map(|row| row.iter().map(|&(_, weight)| weight).sum()).collect();
        Self { rows, degrees, stop: Stop::default() }
    }

    /// Reading it, or a graph made from it, unwinds once `stop` is raised, as reading a view does.
    pub(super) fn until(self, stop: &Stop) -> Self {
        Self { stop: stop.clone(), ..self }
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn row(&self, node: usize) -> &[(usize, f32)] {
        self.stop.check();
        &self.rows[node]
    }

    pub(super) fn degree(&self, node: usize) -> f32 {
        self.degrees[node]
    }

    /// The sum of all degrees.
    pub(super) fn volume(&self) -> f32 {
        self.degrees.iter().sum::<f32>().max(f32::MIN_POSITIVE)
    }

    /// The graph in which each node is replaced by its image, or left out if it has none.
    pub(super) fn mapped(&self, count: usize, image: impl Fn(usize) -> Option<usize>) -> Self {
        let halves = (0..self.len()).filter_map(|node| Some((image(node)?, self.row(node)))).flat_map(|(own, row)| {
            let image = &image;
            row.iter().filter_map(move |&(other, weight)| Some((own, image(other)?, weight / 2.0)))
        });
        Self::new(count, halves).until(&self.stop)
    }

    /// The part among `members`, which are numbered by their places.
    pub(super) fn among(&self, members: &[usize]) -> Self {
        let places: FxHashMap<usize, usize> = members.iter().copied().zip(0..).collect();
        self.mapped(members.len(), |node| places.get(&node).copied())
    }

    /// How much more weight lies within the groups than chance would put there. Labels are below the count of nodes.
    pub(super) fn modularity(&self, labels: &[usize]) -> f32 {
        let (mut within, mut volumes) = (0.0, vec![0.0; self.len()]);
        for (node, &label) in labels.iter().enumerate() {
            volumes[label] += self.degree(node);
            within += self.row(node).iter().filter(|it| labels[it.0] == label).map(|it| it.1).sum::<f32>();
        }
        let volume = self.volume();
        within / volume - volumes.iter().map(|own: &f32| (own / volume).powi(2)).sum::<f32>()
    }
}

/// The nodes of each label that has any.
pub(super) fn groups(labels: &[usize]) -> Vec<Vec<usize>> {
    let mut groups = vec![Vec::new(); labels.len()];
    labels.iter().enumerate().for_each(|(node, &label)| groups[label].push(node));
    groups.retain(|group| !group.is_empty());
    groups.sort();
    groups
}

#[cfg(test)]
mod tests {
    use super::super::{leiden, spectral};
    use super::*;

    /// Groups of 20 in which a third of the pairs are joined, with one pair in 60 joined across groups.
    fn planted(count: usize) -> Network {
        let mut random = fastrand::Rng::with_seed(11);
        let pairs = (0..20 * count).flat_map(|a| (0..a).map(move |b| (a, b, 1.0)));
        Network::new(20 * count, pairs.filter(|(a, b, _)| random.u32(..60) < if a / 20 == b / 20 { 24 } else { 1 }))
    }

    #[test]
    fn both_methods_recover_planted_groups() {
        let network = planted(6);
        let expected: Vec<Vec<usize>> = (0..6).map(|group| (20 * group..20 * group + 20).collect()).collect();
        assert_eq!(groups(&leiden::partition(&network)), expected);
        assert_eq!(groups(&spectral::partition(&network, 10)), expected);
    }

    #[test]
    fn two_joined_triangles_have_the_modularity_that_the_formula_gives() {
        let edges = [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (4, 5), (3, 5)].map(|(a, b)| (a, b, 1.0));
        let network = Network::new(6, edges);
        assert!((network.modularity(&leiden::partition(&network)) - 5.0 / 14.0).abs() < 1e-6);
    }

    #[test]
    fn graphs_with_no_edge_or_no_node_are_no_trouble() {
        for count in 0..4 {
            assert_eq!(leiden::partition(&Network::new(count, [])).len(), count);
            assert_eq!(spectral::partition(&Network::new(count, []), 3).len(), count);
        }
    }
}
