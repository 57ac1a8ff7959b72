use super::network::{Network, groups};
use super::{leiden, spectral};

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
