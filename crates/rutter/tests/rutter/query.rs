//! `graph_query` and `rutter query`. The language itself is tested in its own crate.

use expect_test::expect;
use serde_json::{Value, json};

use crate::support::{Project, finish};

const ENDLESS: &str = "WITH range(1, 9999) AS l UNWIND l AS a UNWIND l AS b UNWIND l AS c RETURN count(*)";

const SHOP: &str = "\
# implements SPEC-001
def checkout(cart):
    charge()
    return cart.total()

def charge():
    pass

class Cart:
    def total(self):
        return 0
";

fn shop() -> Project {
    Project::new(&[
        ("shop.py", SHOP),
        ("docs/SPEC-001.md", "---\nid: SPEC-001\n---\n# Paying\n"),
        ("docs/ADR-001.md", "---\nid: ADR-001\nstatus: accepted\n---\n# Cash\n"),
        (
            "docs/ADR-002.md",
            "---\nid: ADR-002\nstatus: accepted\nsupersedes: ADR-001\nimpacts: SPEC-001\n---\n# Cards\n",
        ),
    ])
}

fn rows(project: &Project, query: &str) -> Value {
    project.call("graph_query", json!({"query": query}))["rows"].clone()
}

#[test]
fn rows_read_as_a_table_that_does_not_hide_possible_calls() {
    let project = shop();
    expect![[r#"
        root: /project
        a.name | b | b.doc | [1.0, 'x']
        checkout | (Function charge shop.py:6) | null | [1.0, "x"]
        CALLS is proven calls only; [:CALLS|MAY_CALL] adds the possible ones
    "#]]
    .assert_eq(&project.run(&["query", "MATCH (a)-[:CALLS]->(b) RETURN a.name, b, b.doc, [1.0, 'x']"]));
    expect![[r#"
        root: /project
        p
        (Function checkout shop.py:2)-[:CALLS]->(Function charge shop.py:6)
        (Function checkout shop.py:2)-[:MAY_CALL]->(Method Cart.total shop.py:10)
    "#]]
    .assert_eq(&project.run(&["query", "MATCH p = ()-[:CALLS|MAY_CALL]->() RETURN p"]));
    expect![[r#"
        root: /project
        e
        no rows
    "#]]
    .assert_eq(&project.run(&["query", "MATCH (e:Enum) RETURN e"]));
}

#[test]
fn no_query_gives_the_schema_and_its_examples_run() {
    let project = shop();
    expect![[r#"
        root: /project
        Files and symbols have name, file, line, endLine, lines, kind, qualifiedName, owner, language, signature, doc, isTest, isPublic.
        Labels
          File 4
          Module 1: a source file, or a module in one
          Class 1
          Function 2: not a method
          Method 1
          Symbol 4: any definition
          Entry 3: a heading or key of a document
          Spec 1: named by its id {title, status, date, inForce}
          Decision 2: as Spec
          none here: Struct, Trait, Interface, Enum, TypeAlias, Constructor, Macro, Variant, Field, Property, Variable, Constant, Key, Table, Prototype, Route, Resource
        Edges
          CALLS 1: caller to callee, proven {line, count}
          MAY_CALL (followed only where named): caller to each candidate of an unproven call {line, count}
          DEFINES 7: File or type to its direct members
          IMPLEMENTS 1: type to Interface, or code to Spec or Decision
          IMPACTS 1: Decision to Spec
          SUPERSEDES 1: newer document to older
          CHANGES_WITH (followed only where named): two Files that recent commits share; give it no direction {count}
          none here: REFERENCES, IMPORTS, TESTS, INHERITS, OVERRIDES, DECLARES, HANDLES, HTTP_CALLS, DEPENDS_ON, MENTIONS
        Examples
          MATCH (c)-[:CALLS]->(f:Function|Method) RETURN f.qualifiedName, f.file, count(c) AS n ORDER BY n DESC LIMIT 10
          MATCH ({name: 'main'})-[:CALLS*1..3]->(f) RETURN DISTINCT f
          MATCH (f:Function) WHERE NOT f.isTest AND NOT EXISTS { (f)<-[:TESTS]-() } RETURN f.name, f.file
          MATCH (c:Class)-[:DEFINES]->(m:Method) WHERE m.name =~ 'get.*' RETURN c.name, collect(m.name)
          MATCH p = shortestPath(({name: 'main'})-[:CALLS*]->({name: 'save'})) RETURN p
    "#]].assert_eq(&project.run(&["query"]));
    let mut server = project.serve(&["--structured"]);
    let schema = server.json("graph_query", json!({}));
    assert!(schema["rows"].as_array().unwrap().contains(&json!(["label", "Function", 2, "not a method"])));
    for example in schema["examples"].as_array().unwrap() {
        server.text("graph_query", json!({"query": example}));
    }
}

#[test]
fn specs_and_decisions_are_nodes() {
    let query = "MATCH (f:Function)-[:IMPLEMENTS]->(s:Spec)<-[:IMPACTS]-(d:Decision)-[:SUPERSEDES]->(old) \
                 RETURN f.name, s.name, s.file, d.title, d.inForce, old.inForce";
    assert_eq!(rows(&shop(), query), json!([["checkout", "SPEC-001", "docs/SPEC-001.md", "Cards", true, false]]));
}

#[test]
fn routes_and_resources_are_nodes() {
    let server = "from flask import Flask\napp = Flask(__name__)\n\n@app.post('/orders')\ndef create():\n    pass\n";
    let project = Project::new(&[
        ("server.py", server),
        ("client.py", "import requests\n\ndef order():\n    requests.post('http://localhost/orders')\n"),
        ("compose.yaml", "services:\n  web:\n    image: web\n    depends_on: [db]\n  db:\n    image: postgres\n"),
    ]);
    let query = "MATCH (c)-[e:HTTP_CALLS]->(r:Route)<-[:HANDLES]-(h) RETURN c.name, e.line, r.method, r.name, h.name";
    assert_eq!(rows(&project, query), json!([["order", 4, "POST", "/orders", "create"]]));
    let query = "MATCH (a:Resource)-[e]->(b:Resource) RETURN a.name, e.relation, b.name, b.kind";
    assert_eq!(rows(&project, query), json!([["web", "depends on", "db", "ComposeService"]]));
}

#[test]
fn files_that_change_together_are_joined() {
    let project = Project::new(&[("alone.py", "")]);
    project.commit_all();
    for version in ["x = 1", "x = 2", "x = 3"] {
        ["a.py", "b.py"].iter().for_each(|path| project.write(path, version));
        project.git("add -A");
        project.git("commit -qm change");
    }
    let query = "MATCH ({name: 'b.py'})-[e:CHANGES_WITH]-(other) RETURN other.file, e.count";
    assert_eq!(rows(&project, query), json!([["a.py", 3]]));
}

#[test]
fn a_secret_is_masked_before_a_query_can_take_it_apart() {
    let source = format!("def connect(key=\"{}\"):\n    pass\n", ["AKIA", "Q7ZP4WN2LX9RT5VB"].concat());
    let query = "MATCH (f:Function) RETURN f.signature CONTAINS 'Q7ZP', f.signature CONTAINS 'masked'";
    assert_eq!(rows(&Project::new(&[("cloud.py", &source)]), query), json!([[false, true]]));
}

#[test]
fn the_time_limit_is_a_setting_and_its_error_says_what_to_do() {
    let project = shop();
    project.write("../limits.toml", "limits.query_seconds = 0.2");
    let mut command = project.command(&["query", ENDLESS]);
    let error = finish(command.env("RUTTER_CONFIG", project.beside("limits.toml")), "").stderr;
    assert!(error.contains("time limit") && error.contains("add LIMIT"), "{error}");
}

#[test]
fn a_fault_is_shown_in_its_place() {
    let project = shop();
    let mut server = project.serve(&[]);
    let error =
        server.error("graph_query", json!({"query": "MATCH (é:Class)\r\n\tMATCH (é)-->(f:Funtion)\r\nRETURN f"}));
    expect![[r#"
        line 2, column 17: unknown label `Funtion`; nearest: Function
           MATCH (é)-->(f:Funtion)
                          ^"#]]
    .assert_eq(&error);
}

#[test]
fn pages_keep_the_budget_and_together_hold_every_row() {
    let project = shop();
    let mut server = project.serve(&["--structured"]);
    let mut arguments = json!({"query": "UNWIND range(1, 300) AS n RETURN n, null", "token_budget": 300});
    let mut rows = Vec::new();
    while rows.is_empty() || !arguments["cursor"].is_null() {
        let page = server.json("graph_query", arguments.clone());
        assert!(page["total"] == 300 && page["rows"].as_array().unwrap().len() < 150);
        rows.extend(page["rows"].as_array().unwrap().clone());
        arguments["cursor"] = page["cursor"].clone();
    }
    assert_eq!(rows, (1..=300).map(|n| json!([n, null])).collect::<Vec<_>>());

    let text = server.text("graph_query", json!({"query": "RETURN range(1, 5000), 'end'", "token_budget": 300}));
    assert!(text.contains("[1, 2, 3, ") && text.ends_with(" more] | end"), "{text}");
}

#[test]
fn other_calls_are_served_beside_an_endless_query_and_see_edits() {
    let project = shop();
    let mut server = project.serve(&["--structured"]);
    let count = json!({"query": "MATCH (f:Function) RETURN count(f)"});
    assert_eq!(server.json("graph_query", count.clone())["rows"], json!([[2]]));
    let id = server.send("tools/call", json!({"name": "graph_query", "arguments": {"query": ENDLESS}}));
    project.write("more.py", "def refund():\n    pass\n");
    assert_eq!(server.json("graph_query", count)["rows"], json!([[3]]));
    server.notify("notifications/cancelled", json!({"requestId": id}));
    server.close();
}

#[test]
fn a_name_with_no_label_finds_files_as_they_come_and_go() {
    let project = Project::new(&[("a/pay", "text"), ("b/pay", "text"), ("pay.py", "def pay(): pass\n")]);
    let mut server = project.serve(&["--structured"]);
    let query = json!({"query": "MATCH (n {name: 'pay'}) RETURN n.file ORDER BY n.file"});
    assert_eq!(server.json("graph_query", query.clone())["rows"], json!([["a/pay"], ["b/pay"], ["pay.py"]]));
    std::fs::rename(project.root().join("a"), project.root().join("c")).unwrap();
    assert_eq!(server.json("graph_query", query)["rows"], json!([["b/pay"], ["c/pay"], ["pay.py"]]));
}
