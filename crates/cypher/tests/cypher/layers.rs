//! Nodes and edges that are handed in.

use rutter_cypher::{EdgeType, Extras, Label, Layer, Limits, Query};
use serde_json::json;

use crate::SHOP;

const ROUTES: Layer =
    Layer { labels: &[Label::new("Route", "")], edge_types: &[EdgeType::new("HANDLES", "")], properties: &["method"] };
const HISTORY: Layer = Layer { labels: &[], edge_types: &[EdgeType::weak("CHANGES_WITH", "")], properties: &[] };

#[test]
fn a_layer_is_touched_only_by_a_query_that_can_reach_it() {
    for (pattern, touched) in [
        ("(f:Function)", [false, false]),
        ("(a {name: 'x'})-[:CALLS*1..2]->(b)", [false, false]),
        ("(f:Function) MATCH (f)", [false, false]),
        ("(r:Route)", [true, false]),
        ("(n)", [true, false]),
        ("(n:!Function)", [true, false]),
        ("(a)-[:CALLS*0..1]->(b)", [true, false]),
        ("(f:Function)-->()", [true, false]),
        ("(f:Function) WHERE (f)-[:HANDLES]->()", [true, false]),
        ("(a)-[:CHANGES_WITH]-(b)", [false, true]),
    ] {
        let query = Query::parse(&format!("MATCH {pattern} RETURN 1"), &[&ROUTES, &HISTORY]).unwrap();
        assert_eq!([query.touches(&ROUTES), query.touches(&HISTORY)], touched, "{pattern}");
    }
}

#[test]
fn extra_nodes_and_edges_join_the_code() {
    let mut extras = Extras::default();
    let route =
        extras.add_node("Route", json!({"name": "/pay", "method": "POST", "file": "shop/orders.py", "line": 4}));
    extras.add_edge(SHOP.definitions("checkout")[0], "HANDLES", route, json!({"line": 4}));
    let text =
        "MATCH p = (r {name: '/pay'})<-[h:HANDLES]-()<-[:CALLS]-({name: 'main'}) RETURN r.method, h.line, r.doc, p";
    let query = Query::parse(text, &[&ROUTES]).unwrap();
    let table = query.run(&SHOP, &extras, Limits::default()).unwrap();
    let path = "(Route /pay shop/orders.py:4)<-[:HANDLES]-(Function checkout shop/orders.py:5)\
                <-[:CALLS]-(Function main shop/orders.py:23)";
    assert_eq!((table.row_count(), table.text(0, 1000)), (1, ["POST", "4", "null", path].map(String::from).into()));
}
