//! What a caller types.

use std::sync::LazyLock;
use std::time::Duration;

use rutter_cypher::{Extras, Limits, Query};
use rutter_graph::View;
use serde_json::{Value, json};

use crate::shop::{self, Shop};
use crate::{Target, seeds};

pub const CYPHER: Target = Target { run: cypher, seeds: cypher_seeds };

fn cypher(input: &[u8]) -> bool {
    static VIEW: LazyLock<View> = LazyLock::new(|| Shop::new().view());
    let Ok(query) = Query::parse(&String::from_utf8_lossy(input), &[]) else { return false };
    let limits = Limits { time: Duration::from_millis(20), memory: 8 << 20, ..Limits::default() };
    let extras = Extras::default();
    let Ok(table) = query.run(&VIEW, &extras, limits) else { return false };
    (0..table.row_count().min(20)).for_each(|row| drop(table.json(row)));
    true
}

fn cypher_seeds() -> Vec<Vec<u8>> {
    let cases = seeds::texts_in("crates/cypher/tests/cases").concat();
    cases.lines().filter(|line| line.starts_with(char::is_uppercase)).map(Into::into).collect()
}

/// One byte that picks from [`SLOTS`], and the text for it: words, names, patterns, globs and dates.
pub const QUESTION: Target = Target { run: question, seeds: question_seeds };

type Arguments = fn(&str) -> Value;

const SLOTS: &[(&str, Arguments)] = &[
    ("code_explore", |text| json!({"query": text})),
    ("code_search", |text| json!({"query": text})),
    ("code_search", |text| json!({"query": text, "mode": "symbol"})),
    ("code_search", |text| json!({"query": text, "mode": "regex"})),
    ("code_search", |text| json!({"query": text, "mode": "word", "ignore_case": true})),
    ("code_search", |text| json!({"query": text, "mode": "keyword"})),
    ("code_trace", |text| json!({"symbol": text})),
    ("code_outline", |text| json!({"path": text})),
    ("memory_retrieve", |text| json!({"query": text})),
    ("knowledge_query", |text| json!({"target": text})),
    ("knowledge_query", |text| json!({"target": text, "view": "decision"})),
];

fn question(input: &[u8]) -> bool {
    static SHOP: LazyLock<Shop> = LazyLock::new(|| {
        let shop = Shop::new();
        shop.call("memory_store", json!({"content": "Since March `Cart.total` rounds once, at the end of an order"}));
        shop
    });
    let Some((&slot, text)) = input.split_first() else { return false };
    let (tool, arguments) = SLOTS[usize::from(slot) % SLOTS.len()];
    SHOP.try_call(tool, arguments(&String::from_utf8_lossy(text))).is_some()
}

fn question_seeds() -> Vec<Vec<u8>> {
    let texts = seeds::lines(include_str!("../../seeds/questions.txt"));
    (0..SLOTS.len() as u8).flat_map(|slot| texts.iter().map(move |text| [&[slot], &text[..]].concat())).collect()
}

/// A tool's name, a space and its arguments. Traces come this way.
pub const CALL: Target = Target { run: call, seeds: || seeds::lines(include_str!("../../seeds/calls.txt")) };

fn call(input: &[u8]) -> bool {
    static SHOP: LazyLock<Shop> = shop::lazily();
    let text = String::from_utf8_lossy(input);
    let Some((tool, arguments)) = text.split_once(' ') else { return false };
    serde_json::from_str(arguments).is_ok_and(|arguments| SHOP.try_call(tool, arguments).is_some())
}
