//! What the grammar misreads without a fault, so that no repair would be tried.

use std::borrow::Cow;

pub(super) fn mask(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    // After another annotation, `annotation class Name` is read as an infix call.
    for (at, _) in text.match_indices("annotation class ") {
        masked.to_mut().replace_range(at..at + "annotation".len(), "          ");
    }
    // `make<Cart>(x)` is read as two comparisons and `make<*   >(x)` as a call. The walk takes the names from the text.
    for open in memchr::memchr_iter(b'<', text.as_bytes()) {
        let Some(names) = ambiguous_arguments(text, open) else { continue };
        let stars: Vec<_> = names.split(',').map(star).collect();
        masked.to_mut().replace_range(open + 1..open + 1 + names.len(), &stars.join(","));
    }
    masked
}

pub(super) fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '.'
}

/// The plain type names after the `<` at `open`, if they follow a name and precede `(` or `{`.
fn ambiguous_arguments(text: &str, open: usize) -> Option<&str> {
    let (before, rest) = (&text[..open], &text[open + 1..]);
    let (names, after) = rest.split_at(rest.find(|c| !is_in_name(c) && c != ',' && c != ' ')?);
    let is_called = after.starts_with(">(") || after.starts_with("> {") || after.starts_with(">{");
    let is_type = |name: &str| {
        !name.trim().contains(' ')
            && name.trim().rsplit('.').next().is_some_and(|last| last.starts_with(char::is_uppercase))
    };
    if !is_called || !names.split(',').all(is_type) {
        return None;
    }
    let keyword = before.trim_end_matches(is_in_name);
    let is_declared = ["class", "interface"].iter().any(|word| keyword.trim_end().ends_with(word));
    (keyword.len() < before.len() && !is_declared && &before[keyword.len()..] != "fun").then_some(names)
}

fn star(name: &str) -> String {
    let indent = name.len() - name.trim_start().len();
    format!("{:indent$}{:<width$}", "", "*", width = name.len() - indent)
}
