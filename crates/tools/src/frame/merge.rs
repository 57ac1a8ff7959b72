//! One answer from those of several roots, so that no tool need know that there can be more than one.

use serde_json::Value;

use super::{Answer, Object};

pub(super) fn merge(answers: Vec<Answer>, failures: Vec<String>) -> Answer {
    let sections = answers.iter().map(|answer| answer.text.as_str()).chain(failures.iter().map(String::as_str));
    let text = sections.collect::<Vec<_>>().join("\n");
    let passed = answers.iter().all(|answer| answer.passed);
    let mut json = answers.into_iter().filter_map(|answer| answer.json).map(name_root_in_rows).reduce(add);
    if let Some(Value::Array(notices)) = json.as_mut().and_then(|json| json.get_mut("notices")) {
        notices.extend(failures.into_iter().map(Value::from));
    }
    Answer { text, json, passed }
}

fn name_root_in_rows(mut result: Object) -> Object {
    let root = result.get("root").cloned().unwrap_or_default();
    for row in result.values_mut().filter_map(Value::as_array_mut).flatten().filter_map(Value::as_object_mut) {
        row.entry("root").or_insert_with(|| root.clone());
    }
    // A table's rows have no keys, so it gains a column.
    if let Some(Value::Array(columns)) = result.get_mut("columns") {
        columns.push("root".into());
        let rows = result.get_mut("rows").and_then(Value::as_array_mut).into_iter().flatten();
        rows.filter_map(Value::as_array_mut).for_each(|row| row.push(root.clone()));
    }
    result
}

/// Lists join, counts add up, and of anything else the first root's stands.
fn add(mut sum: Object, next: Object) -> Object {
    for (key, value) in next {
        match (sum.get_mut(&key), value) {
            (None, value) => drop(sum.insert(key, value)),
            (Some(_), _) if key == "columns" => {}
            (Some(Value::Array(rows)), Value::Array(more)) => rows.extend(more),
            (Some(Value::Bool(all)), Value::Bool(this)) if key == "complete" || key == "valid" => *all &= this,
            (Some(Value::Bool(any)), Value::Bool(this)) if key == "possiblyIncomplete" => *any |= this,
            (Some(Value::Object(health)), Value::Object(more)) if key == "indexHealth" => {
                *health = add(std::mem::take(health), more);
            }
            (Some(count), more) => {
                if let Some((a, b)) = count.as_u64().zip(more.as_u64()) {
                    *count = (a + b).into();
                }
            }
        }
    }
    sum
}
