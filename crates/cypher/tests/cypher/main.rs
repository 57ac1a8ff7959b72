//! Queries on the index of the project in `tests/shop`.

#![allow(clippy::disallowed_methods, reason = "the cases are read when the tests run")]

mod cases;
mod graph;
mod layers;
mod limits;

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use rutter_cypher::{Error, Extras, Limits, Query};
use rutter_graph::View;
use rutter_index::{Index, Options, Wait};
use rutter_repo::Root;
use serde_json::Value;

static SHOP: LazyLock<View> = LazyLock::new(|| {
    let data = tempfile::tempdir().unwrap();
    let options = Options { data_dir: Some(data.path().into()), ..Options::default() };
    Index::new(Arc::new(Root::open(&in_tests("shop")).unwrap()), options).view(&Wait::FOREVER).unwrap()
});

fn in_tests(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(path)
}

fn run_within(query: &str, limits: Limits<'_>) -> Result<Vec<Value>, Error> {
    let (query, extras) = (Query::parse(query, &[])?, Extras::default());
    let table = query.run(&SHOP, &extras, limits)?;
    Ok((0..table.row_count()).map(|row| table.json(row).into()).collect())
}

fn run(query: &str) -> Result<Vec<Value>, Error> {
    run_within(query, Limits::default())
}

/// In an order that does not depend on the plan.
fn sorted_rows(query: &str) -> Vec<String> {
    let mut rows: Vec<String> = run(query).unwrap().iter().map(Value::to_string).collect();
    rows.sort();
    rows
}
