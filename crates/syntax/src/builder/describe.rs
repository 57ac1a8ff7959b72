//! What is kept of a definition's text: its signature, its documentation and a hash of its tokens.

use std::ops::Range;

use rutter_model::Kind;

use crate::text;
use crate::tree::{Node, Tree};

/// The text of `node` up to `end` on one line, without comments or leading annotations.
pub(super) fn signature(tree: &Tree<'_>, node: Node<'_>, end: u32, kind: Kind) -> String {
    let mut at = node.start();
    for part in node.descendants().skip(1).take_while(|part| part.start() < end) {
        if part.start() >= at && ["annotation", "decorator", "attribute_list"].iter().any(|k| part.kind().ends_with(k))
        {
            at = part.end();
        } else if part.start() >= at && part.is_leaf() {
            break;
        }
    }
    let mut header = String::new();
    let first = tree.comments.partition_point(|comment| comment.start < at);
    for comment in tree.comments[first..].iter().take_while(|comment| comment.end <= end) {
        header.push_str(tree.slice(at..comment.start));
        at = comment.end;
    }
    let rest = tree.slice(at..end.max(at));
    header.push_str(&rest[..rest.floor_char_boundary(2048)]);
    match header.trim().split_once('\n') {
        // A variable's value can be a whole table.
        Some((first, _)) if kind.is_data() && end == node.end() => text::signature(&format!("{first} …")),
        _ => text::signature(&header),
    }
}

/// The run of comments that ends on the line above the offset `start`.
pub(super) fn comment_above<'t>(tree: &Tree<'t>, start: u32) -> &'t str {
    let before = &tree.comments[..tree.comments.partition_point(|comment| comment.end <= start)];
    let mut run = start..start;
    for comment in before.iter().rev() {
        let (line, column) = tree.position(comment.start);
        let adjacent = tree.last_line(comment.clone()) + 1 >= tree.position(run.start).0;
        // Keywords such as `export const` may stand between, but nothing that ends or opens a statement.
        let separated = || tree.slice(comment.end..run.start).contains(['{', '}', '(', ';', ',', ':']);
        let trails_code = || !tree.slice(comment.start - column..comment.start).trim().is_empty();
        if !adjacent || separated() || trails_code() || (line == 1 && tree.text.starts_with("#!")) {
            break;
        }
        run = comment.start..if run.is_empty() { comment.end } else { run.end };
    }
    tree.slice(run)
}

/// The first run of comments at the top of a file that says more than who owns it and how it is encoded.
pub(super) fn opening_comment<'t>(tree: &Tree<'t>) -> &'t str {
    let is_code = |node: &Node<'_>| node.is_leaf() && !node.text().starts_with("#!") && !node.text().starts_with("<?");
    let code = tree.root().descendants().skip(1).find(is_code).map_or(u32::MAX, Node::start);
    let mut runs: Vec<Range<u32>> = Vec::new();
    for comment in tree.comments.iter().take_while(|comment| comment.end <= code) {
        match runs.last_mut() {
            _ if tree.slice(comment.clone()).starts_with("#!") => {}
            Some(run) if tree.position(comment.start).0 <= tree.last_line(run.clone()) + 1 => run.end = comment.end,
            _ => runs.push(comment.clone()),
        }
    }
    let is_boilerplate = |comment: &str| {
        let comment = comment.to_ascii_lowercase();
        ["copyright", "license", "coding:", "frozen_string_literal", "eslint"].iter().any(|word| comment.contains(word))
    };
    runs.into_iter().map(|run| tree.slice(run)).find(|comment| !is_boilerplate(comment)).unwrap_or_default()
}

/// A hash of what a formatter leaves alone, apart from the definition's own name. Users' notes store it,
/// so it must be the same on every platform and in every release.
pub(super) fn shape(node: Node<'_>, name: &str) -> u32 {
    let mut tokens = Vec::new();
    let mut hashed_to = 0;
    for part in node.descendants() {
        let (kind, text) = (part.kind(), part.text());
        if part.start() < hashed_to {
            continue;
        }
        if part.is_leaf() {
            let is_grouping = matches!(text, "(" | ")") && part.parent().kind().starts_with("parenthesized");
            if text != name && !matches!(text, "," | ";" | "\n") && !is_grouping {
                tokens.extend(text.bytes().chain([0]));
            }
        } else if text.ends_with(['"', '\'', '`']) && (kind.ends_with("string") || kind.ends_with("_literal")) {
            // Some grammars give a string's content no node. Formatters change its quotes, and re-indent docstrings.
            text.trim_matches(['"', '\'']).lines().for_each(|line| tokens.extend(line.trim().bytes().chain([0])));
            hashed_to = part.end();
        } else if kind == "block" {
            // Where blocks are made by indentation, no token says where one ends.
            tokens.push(part.children().count() as u8);
        }
    }
    xxhash_rust::xxh3::xxh3_64(&tokens) as u32
}
