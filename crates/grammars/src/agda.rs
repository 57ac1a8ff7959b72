//! Agda, kept within what its grammar's scanner can hold.

use std::borrow::Cow;

/// The scanner crashes at 512 levels of indentation, and each level is in a column of its own.
const MAX_COLUMNS: usize = 400;

pub(crate) fn within_columns(text: &str) -> Cow<'_, str> {
    let mut code = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let (kept, rest) = line.split_at(line.char_indices().nth(MAX_COLUMNS).map_or(line.len(), |(at, _)| at));
        code.push_str(&kept.replace('\t', " "));
        code.extend(rest.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    }
    code.into()
}
