//! Leiden communities (Traag, Waltman and van Eck, 2019), by modularity and with greedy refinement.

use std::collections::{BTreeMap, VecDeque};

use fastrand::Rng;

use super::network::{Network, groups};

const SEED: u64 = 1;
/// A smaller gain is rounding, and moving for it might never end.
const LEAST_GAIN: f32 = 1e-4;

/// A label for each node.
pub(super) fn partition(network: &Network) -> Vec<usize> {
    let mut random = Rng::with_seed(SEED);
    let mut level = network.clone();
    let mut labels: Vec<usize> = (0..level.len()).collect();
    // For each original node, the node of this level that holds it.
    let mut holder = labels.clone();
    loop {
        move_nodes(&level, &mut labels, &mut random);
        let parts = groups(&refine(&level, &labels, &mut random));
        if parts.len() == level.len() {
            return holder.into_iter().map(|node| labels[node]).collect();
        }
        let mut part_of = vec![0; level.len()];
        parts.iter().enumerate().for_each(|(part, nodes)| nodes.iter().for_each(|&node| part_of[node] = part));
        // Each community goes on under the number of its first part.
        let mut renamed = BTreeMap::new();
        labels =
            parts.iter().enumerate().map(|(part, nodes)| *renamed.entry(labels[nodes[0]]).or_insert(part)).collect();
        holder.iter_mut().for_each(|node| *node = part_of[*node]);
        level = level.mapped(parts.len(), |node| Some(part_of[node]));
    }
}

fn shuffled(count: usize, random: &mut Rng) -> Vec<usize> {
    let mut nodes: Vec<usize> = (0..count).collect();
    random.shuffle(&mut nodes);
    nodes
}

fn volumes(network: &Network, labels: &[usize]) -> Vec<f32> {
    let mut volumes = vec![0.0; network.len()];
    labels.iter().enumerate().for_each(|(node, &label)| volumes[label] += network.degree(node));
    volumes
}

/// The weight from `node` to each group of its other neighbours that `label` names.
fn ties(network: &Network, node: usize, label: impl Fn(usize) -> Option<usize>) -> BTreeMap<usize, f32> {
    let mut ties = BTreeMap::new();
    for &(other, weight) in network.row(node).iter().filter(|&&(other, _)| other != node) {
        label(other).into_iter().for_each(|label| *ties.entry(label).or_default() += weight);
    }
    ties
}

/// Moves each node to the community where it gains most, and looks again only at the neighbours of one that moved.
fn move_nodes(network: &Network, labels: &mut [usize], random: &mut Rng) {
    let (total, mut volumes) = (network.volume(), volumes(network, labels));
    let mut queue = VecDeque::from(shuffled(network.len(), random));
    let mut is_queued = vec![true; network.len()];
    while let Some(node) = queue.pop_front() {
        is_queued[node] = false;
        let (own, degree) = (labels[node], network.degree(node));
        volumes[own] -= degree;
        let ties = ties(network, node, |other| Some(labels[other]));
        let gain = |label: usize| ties.get(&label).unwrap_or(&0.0) - degree * volumes[label] / total;
        let better = ties.keys().copied().filter(|&label| gain(label) > gain(own) + LEAST_GAIN);
        let best = better.max_by(|&a, &b| gain(a).total_cmp(&gain(b))).unwrap_or(own);
        volumes[best] += degree;
        labels[node] = best;
        for &(other, _) in network.row(node).iter().filter(|it| best != own && labels[it.0] != best) {
            if !std::mem::replace(&mut is_queued[other], true) {
                queue.push_back(other);
            }
        }
    }
}

/// Builds each community up again from single nodes, joining only what is well connected to the rest of it.
fn refine(network: &Network, labels: &[usize], random: &mut Rng) -> Vec<usize> {
    let (total, wholes) = (network.volume(), volumes(network, labels));
    let mut parts: Vec<usize> = (0..network.len()).collect();
    let mut volumes = volumes(network, &parts);
    let mut is_alone = vec![true; network.len()];
    // For each part, its weight to the rest of its community.
    let to_own = |node: usize| ties(network, node, |other| (labels[other] == labels[node]).then_some(0));
    let mut outward: Vec<f32> = (0..network.len()).map(|node| to_own(node).values().sum()).collect();
    for node in shuffled(network.len(), random) {
        let (whole, degree) = (wholes[labels[node]], network.degree(node));
        let is_well_connected = |part: usize| outward[part] >= volumes[part] * (whole - volumes[part]) / total;
        if !is_alone[node] || !is_well_connected(node) {
            continue;
        }
        let ties = ties(network, node, |other| (labels[other] == labels[node]).then(|| parts[other]));
        let gain = |&(part, tie): &(usize, f32)| tie - degree * volumes[part] / total;
        let open = ties.into_iter().filter(|it| is_well_connected(it.0) && gain(it) >= 0.0);
        if let Some((part, tie)) = open.max_by(|a, b| gain(a).total_cmp(&gain(b))) {
            (parts[node], is_alone[node], is_alone[part]) = (part, false, false);
            volumes[part] += degree;
            outward[part] += outward[node] - 2.0 * tie;
        }
    }
    parts
}
