//! Files that another program wrote.

use std::fs;
use std::sync::LazyLock;

use protobuf::Message;
use rutter_index::Wait;
use scip::types::{Document, Occurrence};
use serde_json::json;

use crate::shop::{self, Shop};
use crate::{Target, seeds};

/// What `rutter memory import` reads.
pub const NOTES: Target = Target { run: notes, seeds: note_seeds };

fn notes(input: &[u8]) -> bool {
    static SHOP: LazyLock<Shop> = shop::lazily();
    let import = |bytes: &[u8]| rutter_tools::import_notes(&SHOP.workspace, bytes.into(), false, &());
    if import(input).is_err() {
        return false;
    }
    let exported = rutter_tools::export_notes(&SHOP.workspace, false, &()).unwrap();
    let again = import(exported.as_bytes()).unwrap_or_else(|error| panic!("its own export is refused: {error}"));
    assert!(again.starts_with("0 notes added"), "{again}");
    SHOP.call("memory_retrieve", json!({}));
    SHOP.call("memory_retrieve", json!({"query": "rounding in Cart.total last week"}));
    SHOP.call("code_trace", json!({"symbol": "Cart.total"}));
    // The next input starts with no notes.
    let database = SHOP.call("memory_status", json!({}))["database"].take();
    for suffix in ["", "-wal", "-shm"] {
        let _ = fs::remove_file(format!("{}{suffix}", database.as_str().unwrap()));
    }
    true
}

fn note_seeds() -> Vec<Vec<u8>> {
    let notes = fs::read_to_string(seeds::in_repository("crates/rutter/tests/rutter/memory/format-1.jsonl")).unwrap();
    let loose = r#"{"id": 7, "content": "Refunds wait a day", "confidence": "0.5", "tier": 2, "repeats": 3, "created_at": "2031-05-08"}"#;
    [seeds::lines(&notes), vec![loose.into(), notes.into()]].concat()
}

/// What `rutter index --scip` reads.
pub const SCIP: Target = Target { run: scip, seeds: scip_seeds };

static SHOP: LazyLock<Shop> = shop::lazily();

fn scip(input: &[u8]) -> bool {
    let Ok(report) = SHOP.index.import_scip(&SHOP.put("index.scip", input), &Wait::FOREVER) else { return false };
    assert_eq!(SHOP.view().validate(), []);
    report.files > 0
}

/// For each file, an index in which a name is a symbol.
fn scip_seeds() -> Vec<Vec<u8>> {
    let view = SHOP.view();
    let index = |file| {
        let (path, facts) = (view.path(file), view.facts(file));
        let text = fs::read_to_string(seeds::in_repository("crates/cypher/tests/shop").join(path)).ok()?;
        let occurrence = |name: &str, line: u32, symbol_roles| {
            let start = text.lines().nth(line as usize - 1)?.find(name)?;
            let range = [line as usize - 1, start, start + name.len()].map(|number| number as i32).into();
            Some(Occurrence { symbol: name.into(), range, symbol_roles, ..Occurrence::default() })
        };
        let definitions = facts.defs().iter().filter_map(|def| occurrence(facts.str(def.name), def.line, 1));
        let uses = facts.refs().iter().filter_map(|site| occurrence(facts.str(site.name), site.line, 0));
        let occurrences = definitions.chain(uses).collect();
        let documents = vec![Document { relative_path: path.into(), occurrences, ..Document::default() }];
        scip::types::Index { documents, ..Default::default() }.write_to_bytes().ok()
    };
    view.files().filter_map(index).collect()
}
