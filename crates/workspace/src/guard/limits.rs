//! The sizes of a request and of a result. Each limit is far above real use.

use serde_json::Value;

use super::audit::CONTENT;
use crate::{Answer, Error, Object, Result};

/// Below the 16 MiB at which a transport drops a message without saying why.
const REQUEST_BYTES: usize = 12 << 20;
const RESULT_BYTES: usize = 64 << 20;
/// For a name, a path or a sentence.
const TEXT_BYTES: usize = 64 << 10;

pub(crate) fn check_request(arguments: &Object) -> Result<()> {
    match size_of_object(arguments) {
        ..=REQUEST_BYTES => Ok(()),
        size => Err(Error::usage(format!(
            "the arguments have {size} bytes, over the request size limit of {} MiB; split the call",
            REQUEST_BYTES >> 20
        ))),
    }
}

/// `name` is the argument's whole name, such as `edits[0].path`. The text of a file or a note has limits of its own.
pub(crate) fn check_text(name: &str, text: &str) -> Result<()> {
    if text.len() <= TEXT_BYTES || name.split(['.', '[']).any(|part| part == "query" || CONTENT.contains(&part)) {
        return Ok(());
    }
    Err(Error::usage(format!("argument `{name}` has {} bytes, over the limit of {TEXT_BYTES}; shorten it", text.len())))
}

pub(crate) fn check_result(answer: &Answer) -> Result<()> {
    match answer.text.len() + answer.json.as_ref().map_or(0, size_of_object) {
        ..=RESULT_BYTES => Ok(()),
        size => Err(Error::failed(format!(
            "the answer has {size} bytes, over the result size limit of {} MiB; narrow the question, or lower `token_budget`",
            RESULT_BYTES >> 20
        ))),
    }
}

fn size_of_object(object: &Object) -> usize {
    object.iter().map(|(key, value)| key.len() + size_of_value(value)).sum()
}

/// Near its length as JSON. The parser has bounded its depth.
fn size_of_value(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len() + 2,
        Value::Array(items) => 2 + items.iter().map(size_of_value).sum::<usize>(),
        Value::Object(fields) => 2 + size_of_object(fields),
        Value::Null | Value::Bool(_) | Value::Number(_) => 4,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_result_over_the_limit_is_refused_by_name() {
        let answer = |bytes| Answer { text: "x".repeat(bytes), json: None, passed: true };
        assert!(check_result(&answer(RESULT_BYTES)).is_ok());
        assert!(check_result(&answer(RESULT_BYTES + 1)).unwrap_err().to_string().contains("result size limit"));
    }
}
