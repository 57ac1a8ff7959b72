//! An answer must not depend on the plan.

use std::time::Duration;

use rutter_cypher::{Extras, Limits, Statistics};

use crate::{SHOP, run, sorted_rows};

#[test]
fn every_edge_is_the_same_from_both_ends_and_in_the_census() {
    for edge_type in Statistics::of(&SHOP, &[], &Extras::default(), Limits::default()).unwrap().edge_types {
        let name = edge_type.name;
        let outgoing = sorted_rows(&format!("MATCH (a) MATCH (a)-[e:{name}]->() RETURN e"));
        assert!(!outgoing.is_empty(), "the shop has no {name}");
        assert_eq!(outgoing, sorted_rows(&format!("MATCH (b) MATCH ()-[e:{name}]->(b) RETURN e")));
        assert_eq!(edge_type.count, (name != "MAY_CALL").then_some(outgoing.len()));
    }
}

#[test]
fn a_census_that_has_no_time_for_the_edges_still_counts_the_nodes() {
    let statistics =
        Statistics::of(&SHOP, &[], &Extras::default(), Limits { time: Duration::ZERO, ..Limits::default() }).unwrap();
    assert!(statistics.edge_types.iter().all(|it| it.count.is_none()));
    assert_eq!(statistics.labels.iter().find(|it| it.name == "Class").unwrap().count, Some(6));
}

#[test]
fn an_index_finds_what_a_scan_finds() {
    for property in ["name", "qualifiedName", "file"] {
        for test in ["= text", "IN [text, 7, null]", "STARTS WITH left(text, 2)"] {
            let texts = format!("MATCH (any) WITH DISTINCT any.{property} AS text MATCH (n)");
            let indexed = sorted_rows(&format!("{texts} WHERE n.{property} {test} RETURN text, n"));
            assert!(!indexed.is_empty());
            assert_eq!(indexed, sorted_rows(&format!("{texts} WHERE '' + n.{property} {test} RETURN text, n")));
        }
    }
}

#[test]
fn visiting_each_node_once_reaches_what_every_path_reaches() {
    for lengths in ["*", "*0..", "*..2", "*0..1", "*0"] {
        for (left, right) in [("-", "->"), ("<-", "-")] {
            let query = |name| format!("MATCH (a){left}[{name}:CALLS|DEFINES{lengths}]{right}(b) RETURN DISTINCT a, b");
            assert!(run(&format!("EXPLAIN {}", query(""))).unwrap()[1].to_string().contains("each node once"));
            assert_eq!(sorted_rows(&query("")), sorted_rows(&query("read")));
        }
    }
}

#[test]
fn a_shortest_path_is_the_shortest_of_all_paths() {
    assert_eq!(
        sorted_rows("MATCH p = shortestPath((a)-[:CALLS*]->(b)) RETURN a, b, length(p)"),
        sorted_rows("MATCH p = (a)-[:CALLS*]->(b) RETURN a, b, min(length(p))"),
    );
}
