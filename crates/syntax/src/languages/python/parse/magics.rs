//! What IPython adds to Python: `%magic`, `!shell` and `name?`.

use super::lines::{line_end, past_escape, string_end, word};

/// The magics whose argument is a statement.
const RUN_CODE: [&[u8]; 5] = [b"time", b"timeit", b"prun", b"memit", b"debug"];

/// Their options that take a value.
const VALUED_OPTIONS: &[u8] = b"nrplsTDb";

/// Commands that need no `%` before them.
const AUTOMATIC: [&[u8]; 9] = [b"cat", b"cd", b"conda", b"ls", b"mkdir", b"pip", b"rm", b"run", b"uv"];

/// Overwrites each command in a cell with a plain value, since a block may hold nothing else. The statement that a
/// command such as `%time` runs keeps its offsets.
pub(in crate::languages) fn mask_magics(cell: &mut [u8]) {
    let (mut at, mut depth) = (0, 0u32);
    // Where the line starts, as long as it has had nothing but blanks.
    let (mut line_start, mut is_after_equals) = (Some(0), false);
    while let Some(&byte) = cell.get(at) {
        if depth == 0 && byte != b' ' && (line_start.is_some() || is_after_equals) {
            at = command(cell, at, line_start);
        }
        let Some(&byte) = cell.get(at) else { break };
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        if !matches!(byte, b' ' | b'\t') {
            (line_start, is_after_equals) = ((byte == b'\n').then_some(at + 1), byte == b'=');
        }
        at = match byte {
            b'#' => line_end(cell, at),
            b'\\' => past_escape(cell, at),
            b'"' | b'\'' => string_end(cell, at).unwrap_or_else(|end| end),
            _ => at + 1,
        };
    }
}

/// Overwrites the command at `at`, if there is one, and gives the offset from which there is Python.
fn command(cell: &mut [u8], at: usize, line_start: Option<usize>) -> usize {
    if !matches!(cell[at], b'%' | b'!') && line_start.is_none() {
        return at;
    }
    let end = line_end(cell, at);
    let line = cell[at..end].trim_ascii_end();
    let Some(length) = before_statement(line) else {
        if is_command(line) {
            cell[at..end].fill(b' ');
            cell[at] = b'0';
        }
        return at;
    };
    cell[at..at + length].fill(b' ');
    if let Some(start) = line_start {
        // The line starts later, so that the statement has the indentation of the command.
        cell.copy_within(start..at, start + length);
        cell[start..start + length].fill(b'\n');
    }
    at + length
}

fn is_command(line: &[u8]) -> bool {
    let is_name = |name: &[u8]| name.split(|byte| b".*".contains(byte)).all(|part| word(part) == part);
    let asks_help = line.strip_suffix(b"??").or(line.strip_suffix(b"?")).is_some_and(is_name);
    let (first, rest) = line.split_at(word(line).len());
    let has_argument = matches!(rest, [b' ', next, ..] if next.is_ascii_alphabetic() || b"./~".contains(next))
        || matches!(rest, [b' ', b'-', next, ..] if next.is_ascii_alphabetic() || *next == b'-');
    matches!(line, [b'%' | b'!' | b'?', ..]) || asks_help || AUTOMATIC.contains(&first) && has_argument
}

/// The length of a command such as `%timeit -n 10 `, if a statement follows it.
fn before_statement(line: &[u8]) -> Option<usize> {
    let name = line.strip_prefix(b"%%").or(line.strip_prefix(b"%")).filter(|name| RUN_CODE.contains(&word(name)))?;
    let past_argument = |text: &[u8]| text.iter().position(|&byte| byte == b' ').unwrap_or(text.len());
    let mut rest = name[word(name).len()..].trim_ascii_start();
    while rest.starts_with(b"-") {
        let takes_value = matches!(rest, [_, option, b' ', ..] if VALUED_OPTIONS.contains(option));
        for _ in 0..=usize::from(takes_value) {
            rest = rest[past_argument(rest)..].trim_ascii_start();
        }
    }
    (!rest.is_empty() && !b"?!%#".contains(&rest[0])).then_some(line.len() - rest.len())
}
