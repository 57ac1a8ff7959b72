//! The `query` argument.

use std::borrow::Cow;
use std::path::MAIN_SEPARATOR;

use rutter_workspace::{Call, Error, Result};

/// More than any question or pattern needs, and little enough that none takes long.
const LONGEST: usize = 20_000;

pub fn check(query: &str) -> Result<()> {
    if query.len() > LONGEST {
        return Err(Error::usage(format!(
            "argument `query` has {} bytes; shorten it to at most {LONGEST}",
            query.len()
        )));
    }
    Ok(())
}

/// Agents often hold absolute paths, and so does a pasted stack trace.
pub fn with_relative_paths<'a>(call: &Call<'_>, query: &'a str) -> Cow<'a, str> {
    let root = format!("{}{MAIN_SEPARATOR}", call.project().name());
    if query.contains(&root) { query.replace(&root, "").into() } else { query.into() }
}
