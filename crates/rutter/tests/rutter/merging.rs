//! With several roots, what holds for one root never stands for all.

use serde_json::{Value, json};

use crate::support::{Client, Project, column};

const PAY: &str = "\"\"\"Payments.\"\"\"\ndef pay(amount):\n    return amount\n";
const SHOP: &str =
    "from billing.pay import pay\ndef checkout():\n    return pay(1)\ndef refund():\n    return pay(-1)\n";
const DECISION: &str = "---\nid: ADR-001\nstatus: accepted\n---\n# Pay in cents\n";

/// Two repositories. `quiet` comes first and has little to say; `busy` has callers, a decision and a syntax error.
struct Pair {
    project: Project,
    client: Client,
    roots: [String; 2],
}

impl Pair {
    fn new() -> Self {
        let project = Project::new(&[
            ("../quiet/billing/pay.py", "def pay(amount):\n    return amount\n"),
            ("../busy/billing/pay.py", PAY),
            ("../busy/store/shop.py", SHOP),
            ("../busy/store/torn.py", "def whole():\n    pass\n\ndef torn(:\n"),
            ("../busy/docs/adr/ADR-001.md", DECISION),
        ]);
        for root in ["quiet", "busy"] {
            for words in ["init -q", "add .", "commit -qm first"] {
                project.git(&format!("-C ../{root} {words}"));
            }
        }
        let client = project.serve(&["--structured", "../quiet", "../busy"]);
        let roots = ["quiet", "busy"].map(|root| project.beside(root).display().to_string());
        Self { project, client, roots }
    }

    /// The result of both roots, once it is seen to hold all that each says alone.
    fn merged(&mut self, tool: &str, arguments: Value) -> Value {
        let both = self.client.json(tool, arguments.clone());
        let alone = self.roots.clone().map(|root| {
            let mut arguments = arguments.clone();
            arguments["root"] = root.as_str().into();
            (root, self.client.json(tool, arguments))
        });
        if both["summary"].is_string() {
            let lines = alone.each_ref().map(|(root, it)| format!("{root}: {}", it["summary"].as_str().unwrap()));
            assert_eq!(both["summary"], lines.join("\n"), "{tool} {arguments}");
        }
        for (key, value) in both.as_object().unwrap() {
            let each = alone.iter().map(|(root, result)| (root, &result[key]));
            if let Some(count) = value.as_u64() {
                assert_eq!(count, each.filter_map(|(_, it)| it.as_u64()).sum::<u64>(), "{key} of {tool} {arguments}");
            } else if value[0].is_object() {
                let owners = each.flat_map(|(root, rows)| vec![root.clone(); rows.as_array().unwrap().len()]);
                assert_eq!(column(value, "root"), Vec::from_iter(owners), "{key} of {tool} {arguments}");
            }
        }
        both
    }
}

#[test]
fn one_roots_all_clear_does_not_head_anothers_broken_uses() {
    let mut pair = Pair::new();
    pair.project.write("../quiet/billing/pay.py", "def pay(amount):\n    return amount + 0\n");
    pair.project.write("../busy/billing/pay.py", PAY.replace("pay(amount)", "pay(amount, currency)"));
    let both = pair.merged("code_changes", json!({}));
    let summary: Vec<&str> = both["summary"].as_str().unwrap().lines().collect();
    assert!(summary[0].contains("no proven use is broken") && summary[1].contains("2 uses broken"), "{summary:?}");
    assert_eq!(column(&both["broken"], "line"), ["3", "5"]);
    assert_eq!(both["since"], Value::Null, "each root has a commit of its own");
}

#[test]
fn a_root_that_fails_is_named_and_so_is_the_one_that_answers() {
    let mut pair = Pair::new();
    pair.project.git("-C ../quiet branch release");
    let both = pair.client.json("code_changes", json!({"base": "release"}));
    assert!(both["summary"].as_str().unwrap().starts_with(&format!("{}: No changes", pair.roots[0])), "{both}");
    assert!(both["notices"][0].as_str().unwrap().starts_with(&format!("in {}: ", pair.roots[1])), "{both}");
}

#[test]
fn each_row_of_a_trace_points_at_the_symbol_of_its_own_root() {
    let mut pair = Pair::new();
    let both = pair.merged("code_trace", json!({"symbol": "pay"}));
    assert_eq!(column(&both["symbols"], "root"), pair.roots);
    assert_eq!(column(&both["results"], "subject"), ["1", "1"]);
    let both = pair.merged("code_trace", json!({"symbol": "pay", "view": "history"}));
    assert_eq!(both["origin"]["root"], pair.roots[0]);
}

#[test]
fn a_search_and_an_exploration_say_in_which_root_nothing_matches() {
    let mut pair = Pair::new();
    let found = pair.merged("code_search", json!({"query": "refund", "mode": "word"}));
    assert_eq!(column(&found["results"], "root"), [pair.roots[1].clone()]);
    let explored = pair.merged("code_explore", json!({"query": "where do the refunds happen"}));
    assert!(explored["notes"][0].as_str().unwrap().starts_with(&format!("{}: ", pair.roots[0])), "{explored}");
    assert_eq!(explored["roots"], json!(pair.roots));
}

#[test]
fn an_outline_says_whose_comment_it_gives() {
    let mut pair = Pair::new();
    pair.merged("code_outline", json!({}));
    let both = pair.merged("code_outline", json!({"path": "billing/pay.py"}));
    assert_eq!(both["doc"], format!("{}: Payments.", pair.roots[1]));
}

#[test]
fn architecture_has_a_summary_for_each_root_and_one_drawing() {
    let mut pair = Pair::new();
    for view in ["overview", "cycles", "dead_code", "routes"] {
        pair.merged("code_architecture", json!({"view": view}));
    }
    let both = pair.merged("code_architecture", json!({"view": "modules", "mermaid": true}));
    let drawing = both["mermaid"].as_str().unwrap();
    let count = |text: &str| drawing.matches(text).count();
    assert_eq!([count("graph TD"), count("subgraph"), count(" r0m0["), count("| r1m")], [1, 2, 1, 1], "{drawing}");
}

#[test]
fn a_table_gains_a_column_for_the_root() {
    let mut pair = Pair::new();
    let both = pair.merged("graph_query", json!({"query": "MATCH (f:Function {name: 'pay'}) RETURN f.line AS line"}));
    assert_eq!(both["columns"], json!(["line", "root"]));
    assert_eq!(both["rows"], json!([[1, pair.roots[0]], [2, pair.roots[1]]]));
    assert_ne!(pair.merged("graph_query", json!({}))["examples"], json!([]));
}

#[test]
fn knowledge_of_the_second_root_is_not_headed_by_the_firsts_none() {
    let mut pair = Pair::new();
    let both = pair.merged("knowledge_query", json!({"view": "search", "target": "cents"}));
    assert_eq!(column(&both["results"], "root"), [pair.roots[1].clone()]);
}

#[test]
fn a_status_flag_holds_only_if_it_does_for_every_root() {
    let mut pair = Pair::new();
    let both = pair.merged("index_status", json!({"view": "blindspots"}));
    assert_eq!(column(&both["blindspots"], "file"), ["store/torn.py"]);
    let both = pair.client.json("index_status", json!({}));
    assert_eq!([&both["files"], &both["partlyParsedFiles"]], [4, 1]);
    pair.client.json("index_update", json!({"action": "delete", "root": "busy"}));
    assert_eq!(pair.client.json("index_status", json!({"view": "validate"}))["stored"], false);
}

#[test]
fn a_file_that_did_not_parse_names_its_root() {
    let mut pair = Pair::new();
    let health = pair.client.json("code_trace", json!({"symbol": "whole"}))["indexHealth"].take();
    assert_eq!(column(&health["files"], "root"), [pair.roots[1].clone()]);
}

#[test]
fn the_cursor_continues_every_root() {
    let mut pair = Pair::new();
    pair.project.write("../quiet/store/shop.py", SHOP.replace("refund", "tip") + "def last():\n    pay(0)\n");
    let (mut names, mut cursor) = (Vec::new(), Value::Null);
    for _ in 0..3 {
        let mut page = pair.client.json("code_trace", json!({"symbol": "pay", "limit": 1, "cursor": cursor}));
        names.extend(column(&page["results"], "name"));
        cursor = page["cursor"].take();
    }
    assert_eq!((names.join(" ").as_str(), cursor), ("checkout checkout tip refund last", Value::Null));
    for cursor in ["1,1", "1@1,1", "1@2", "1,"] {
        let error = pair.client.error("code_trace", json!({"symbol": "pay", "cursor": cursor}));
        assert!(error.contains("is not one that this tool gave"), "{error}");
    }
}
