//! The marked block in AGENTS.md and its like.

use std::ops::Range;

use super::Edited;

const START: &str = "<!-- rutter:start -->";
const END: &str = "<!-- rutter:end -->";
const ADVICE: &str = "\
## Rutter

This project has the Rutter MCP server, whose index sees every saved edit.

- Begin with `session_start`. Keep decisions and pitfalls with `memory_store`.
- Before you grep or read files, ask `code_explore`, with names or a plain question.
- Before you change or delete a symbol, ask `code_trace` for its callers.
- After editing, call `code_changes` for the callers that you broke and the tests to run.";

pub(super) fn with_block(text: &str) -> Edited {
    let block = format!("{START}\n{ADVICE}\n{END}\n");
    Ok(match find_block(text)? {
        Some(old) => [&text[..old.start], &block, &text[old.end..]].concat(),
        None if text.is_empty() => block,
        None if text.ends_with('\n') => format!("{text}\n{block}"),
        None => format!("{text}\n\n{block}"),
    })
}

pub(super) fn without_block(text: &str) -> Edited {
    let Some(block) = find_block(text)? else { return Ok(text.into()) };
    let (before, after) = (&text[..block.start], &text[block.end..]);
    let is_spaced = before.ends_with("\n\n") && (after.is_empty() || after.starts_with('\n'));
    Ok([&before[..before.len() - usize::from(is_spaced)], after].concat())
}

/// A marker counts only on a line of its own, so that prose can speak of it.
fn find_block(text: &str) -> Result<Option<Range<usize>>, String> {
    let mut markers = Vec::new();
    let mut at = 0;
    for line in text.split_inclusive('\n') {
        if [START, END].contains(&line.trim()) {
            markers.push((line.trim(), at..at + line.len()));
        }
        at += line.len();
    }
    match &markers[..] {
        [] => Ok(None),
        [(START, first), (END, last)] => Ok(Some(first.start..last.end)),
        _ => Err(format!("it must have one `{START}` and then one `{END}`, or neither")),
    }
}
