//! Spectral clustering: k-means on the leading eigenvectors of the normalised adjacency matrix.

use fastrand::Rng;

use super::network::Network;

const SEED: u64 = 1;
const ITERATIONS: usize = 80;
const RESTARTS: usize = 3;
const MOST_ROUNDS: usize = 25;
/// Of the mean degree, added to each. Without it every stray pair of files claims an eigenvector.
const REGULARISATION: f32 = 0.3;

/// A label for each node. Of the numbers of parts from half of `most_parts` up, that with the best modularity.
pub(super) fn partition(network: &Network, most_parts: usize) -> Vec<usize> {
    let most_parts = most_parts.min(network.len() / 2);
    let mut random = Rng::with_seed(SEED);
    let basis = eigenvectors(network, most_parts, &mut random);
    let mut best = (0.0, vec![0; network.len()]);
    for parts in (most_parts / 2).max(2)..=most_parts {
        let point = |node| unit(basis[..parts].iter().map(|vector| vector[node]).collect());
        let points: Vec<Vec<f32>> = (0..network.len()).map(point).collect();
        for _ in 0..RESTARTS {
            let labels = k_means(&points, parts, &mut random);
            let modularity = network.modularity(&labels);
            if modularity > best.0 {
                best = (modularity, labels);
            }
        }
    }
    best.1
}

/// By orthogonal iteration, which needs only products with the sparse matrix.
fn eigenvectors(network: &Network, count: usize, random: &mut Rng) -> Vec<Vec<f32>> {
    let extra = REGULARISATION * network.volume() / network.len() as f32;
    let scales: Vec<f32> = (0..network.len()).map(|node| (network.degree(node) + extra).sqrt().recip()).collect();
    let multiply = |vector: &[f32]| -> Vec<f32> {
        let spread = |node| network.row(node).iter().map(|&(at, weight)| weight * scales[at] * vector[at]).sum::<f32>();
        // The shift keeps large negative eigenvalues from leading.
        (0..vector.len()).map(|node| 0.5 * vector[node] + scales[node] * spread(node)).collect()
    };
    let mut basis: Vec<Vec<f32>> = (0..count).map(|_| scales.iter().map(|_| random.f32() - 0.5).collect()).collect();
    for _ in 0..ITERATIONS {
        for at in 0..count {
            let mut next = multiply(&basis[at]);
            for earlier in &basis[..at] {
                let overlap = dot(&next, earlier);
                next.iter_mut().zip(earlier).for_each(|(value, other)| *value -= overlap * other);
            }
            basis[at] = unit(next);
        }
    }
    basis
}

/// On unit vectors, with each first centre drawn by its distance from the earlier ones.
fn k_means(points: &[Vec<f32>], count: usize, random: &mut Rng) -> Vec<usize> {
    let mut centres: Vec<Vec<f32>> = Vec::new();
    let mut distances = vec![2.0f32; points.len()];
    while centres.len() < count {
        let mut left = random.f32() * distances.iter().sum::<f32>();
        let drawn = distances.iter().position(|distance| {
            left -= distance;
            left <= 0.0
        });
        let centre = &points[drawn.unwrap_or(0)];
        distances.iter_mut().zip(points).for_each(|(own, point)| *own = own.min((1.0 - dot(point, centre)).max(0.0)));
        centres.push(centre.clone());
    }
    let mut labels = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let nearest = |point: &Vec<f32>| {
            let cosines = centres.iter().map(|centre| dot(point, centre)).enumerate();
            cosines.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(label, _)| label)
        };
        let next: Vec<usize> = points.iter().map(nearest).collect();
        if next == labels {
            break;
        }
        labels = next;
        centres.iter_mut().for_each(|centre| centre.fill(0.0));
        for (point, &label) in points.iter().zip(&labels) {
            centres[label].iter_mut().zip(point).for_each(|(sum, value)| *sum += value);
        }
        centres = centres.into_iter().map(unit).collect();
    }
    labels
}

pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    // Separate sums, since the compiler may not reorder one long one to use vector instructions.
    let ((a_lanes, a_rest), (b_lanes, b_rest)) = (a.as_chunks::<8>(), b.as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a_lanes.iter().zip(b_lanes) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}

fn unit(mut vector: Vec<f32>) -> Vec<f32> {
    let length = dot(&vector, &vector).sqrt().max(1e-20);
    vector.iter_mut().for_each(|value| *value /= length);
    vector
}
