//! String literals, and what is put into them.

use super::{Part, Shape, Term};
use crate::tree::Node;

const QUOTES: [char; 3] = ['"', '\'', '`'];

pub(super) fn is_string(node: Node<'_>) -> bool {
    let kind = node.kind();
    kind.ends_with("string_literal")
        || kind.ends_with("string_characters")
        || matches!(
            kind,
            "string"
                | "template_string"
                | "encapsed_string"
                | "interpolated_string_expression"
                | "raw_string"
                | "multiline_string"
                | "ansi_c_string"
                | "heredoc_body"
                | "nowdoc_body"
                | "nowdoc_string"
                | "sigil"
                | "charlist"
                | "string_content"
                | "bare_string"
        )
}

pub(super) fn read(node: Node<'_>) -> Shape<'_> {
    // Any other interpolator, such as `sql`, is given the values apart from the text.
    if !matches!(node.field("interpolator").text(), "" | "s" | "f" | "raw") {
        return Shape::Other;
    }
    let node = node.child("interpolated_string").or(node);
    let whole = node.text();
    let is_quoted = whole.ends_with(QUOTES) && !node.kind().ends_with("_body") && !node.is("string_content");
    let opening = whole.find(QUOTES).filter(|_| is_quoted).map_or(0, |at| {
        let tripled = whole[at..].starts_with("\"\"\"") || whole[at..].starts_with("'''");
        at + if tripled { 3 } else { 1 }
    });
    let closing = whole[..opening].chars().filter(|c| QUOTES.contains(c)).count();
    let slice = |from: usize, to: usize| whole.get(from..to).unwrap_or_default();

    let (mut parts, mut copied) = (Vec::new(), opening);
    for child in node.children() {
        let (start, mut end) = ((child.start() - node.start()) as usize, (child.end() - node.start()) as usize);
        let part = if is_hole(child) {
            Part::Term(Term(child))
        } else if let Some(name) = name_after_dollar(child, slice(end, whole.len())) {
            end += name.len();
            Part::Name(name)
        } else {
            continue;
        };
        parts.extend([Part::Text(slice(copied, start)), part]);
        copied = end;
    }
    let rest = slice(copied, whole.len().saturating_sub(closing));
    if parts.is_empty() {
        return Shape::Text(rest);
    }
    parts.push(Part::Text(rest));
    Shape::Joined(parts)
}

fn is_hole(node: Node<'_>) -> bool {
    let kind = node.kind();
    kind.ends_with("_expression")
        || kind.ends_with("_substitution")
        || matches!(
            kind,
            "interpolation" | "simple_expansion" | "expansion" | "variable" | "variable_name" | "dynamic_variable_name"
        )
}

/// Kotlin's grammar reads `$name` as two pieces of text.
fn name_after_dollar<'t>(node: Node<'t>, rest: &'t str) -> Option<&'t str> {
    let name = rest.split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    (node.text() == "$" && name.starts_with(|c: char| !c.is_ascii_digit())).then_some(name)
}
