//! The marked block in AGENTS.md and its like.

use std::fs;
use std::ops::Range;
use std::path::Path;

use super::Edited;
use super::hosts::{AGENTS, CLAUDE, HOSTS, Host};

const START: &str = "<!-- rutter:start -->";
const END: &str = "<!-- rutter:end -->";
const ADVICE: &str = "\
## Rutter

This project has the Rutter MCP server, whose index sees every saved edit.

- Begin with `session_start`. Keep decisions and pitfalls with `memory_store`.
- Before you grep or read files, ask `code_explore`, with names or a plain question.
- Before you change or delete a symbol, ask `code_trace` for its callers.
- After editing, call `code_changes` for the callers that you broke and the tests to run.";

/// The file that the host reads now, since a new one could hide it.
pub(super) fn file_for(host: &Host, root: &Path, remove: bool) -> &'static str {
    let is_it = |name: &&str| match remove {
        true => read(root, name).contains(START),
        false => root.join(name).is_file(),
    };
    let is_inherited = || root.ancestors().any(|folder| folder.join(AGENTS).is_file());
    let prefers_its_own = !host.instructions.contains(&AGENTS) || host.name == CLAUDE && !is_inherited();
    host.instructions.iter().copied().find(is_it).unwrap_or(if prefers_its_own { host.instructions[0] } else { AGENTS })
}

/// The project's own instructions that some host would stop reading if it had the file `name`.
pub(super) fn hidden_by(name: &str, root: &Path) -> Vec<&'static str> {
    let has_own_text = |name: &&str| without_block(&read(root, name)).is_ok_and(|text| !text.trim().is_empty());
    let later = |host: &Host| host.instructions.iter().copied().skip_while(|it| *it != name).skip(1).find(has_own_text);
    let mut hidden: Vec<&str> = HOSTS.iter().filter_map(later).collect();
    hidden.sort_unstable();
    hidden.dedup();
    hidden
}

fn read(root: &Path, name: &str) -> String {
    let path = root.join(name);
    path.is_file().then(|| fs::read_to_string(path).ok()).flatten().unwrap_or_default()
}

/// A file that exists only for the block sends its readers on to those that it hides. With `@`, most hosts include them.
pub(super) fn with_block(text: &str, hidden: &[&str]) -> Edited {
    let is_ours = without_block(text)?.trim().is_empty();
    let pointers = hidden.iter().map(|name| format!("Read and follow this project's own instructions, in @{name}\n\n"));
    let pointers: String = pointers.filter(|pointer| is_ours || text.contains(pointer)).collect();
    let block = format!("{START}\n{pointers}{ADVICE}\n{END}\n");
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
