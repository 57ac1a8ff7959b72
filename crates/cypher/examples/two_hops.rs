//! Times anchored two-hop queries in process, from text to rows: `two_hops ROOT`.

use std::error::Error;
use std::hint::black_box;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use rutter_cypher::{Extras, Limits, Query};
use rutter_graph::View;
use rutter_index::{Index, Options, Wait};
use rutter_repo::Root;

const ANCHORS: &str = "MATCH ()-[:CALLS]->(f:Function)-[:CALLS]->() RETURN DISTINCT f.name";
const TIMED: &[&str] = &[
    "MATCH (f:Function {name: NAME})-[:CALLS]->(g)-[:CALLS]->(h) RETURN g.name, h.name",
    "MATCH (h)-[:CALLS]->(g)-[:CALLS]->(f:Function {name: NAME}) RETURN g.name, h.name",
    "MATCH (h)-[:CALLS]->(g)-[:CALLS]->(f {name: NAME}) RETURN g.name, h.name",
];

fn main() -> Result<(), Box<dyn Error>> {
    let root = std::env::args().nth(1).ok_or("name a project's folder")?;
    let view = open(Path::new(&root))?;
    let (anchors, extras) = (Query::parse(ANCHORS, &[])?, Extras::default());
    let names = anchors.run(&view, &extras, Limits::default())?;
    for template in TIMED {
        let mut times = Vec::new();
        for row in 0..names.row_count() {
            let text = template.replace("NAME", &names.json(row)[0].to_string());
            let started = Instant::now();
            black_box(Query::parse(&text, &[])?.run(&view, &extras, Limits::default())?.row_count());
            times.push(started.elapsed());
        }
        times.sort();
        let at = |percent: usize| times.get(times.len() * percent / 100).copied().unwrap_or_default();
        println!("{template}\n  {} anchors: p50 {:.0?}, p95 {:.0?}, p99 {:.1?}", times.len(), at(50), at(95), at(99));
    }
    Ok(())
}

fn open(root: &Path) -> Result<View, Box<dyn Error>> {
    Ok(Index::new(Arc::new(Root::open(root)?), Options::default()).view(&Wait::FOREVER)?)
}
