//! Divides a graph as `code_architecture` divides calls, so that `bench/architecture.py leiden` can compare the result.
//!
//! It reads an edge a line, as two numbers from 0, and prints each node's community.

#[path = "../src/clusters/leiden.rs"]
mod leiden;
#[path = "../src/clusters/network.rs"]
#[expect(dead_code, reason = "the rest serves spectral clustering")]
mod network;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let text = std::io::read_to_string(std::io::stdin())?;
    let ends: Vec<usize> = text.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    let count = ends.iter().max().map_or(0, |last| last + 1);
    let network = network::Network::new(count, ends.as_chunks().0.iter().map(|&[a, b]| (a, b, 1.0)));
    leiden::partition(&network).iter().for_each(|label| println!("{label}"));
    Ok(())
}
