//! Mending a half-written text in place, so that each fault stays within its statement.
//!
//! Ruff's parser recovers well within a line, but an open bracket or a wrong indentation makes it lose the blocks after
//! it. So brackets are closed where their statement ends, and every statement is indented anew, by one space for each
//! block, which also makes the room for those brackets. Every token keeps its offset.

use std::ops::Range;

use rutter_model::{Fault, GapKind, Span};

use super::height::{MAX_HEIGHT, height};
use super::lines::{Line, Lines, word};

const BLOCK_WORDS: [&[u8]; 12] =
    [b"async", b"class", b"def", b"elif", b"else", b"except", b"finally", b"for", b"if", b"try", b"while", b"with"];

/// The mended text, and what was wrong with it, in order.
pub(super) fn mend(text: &str) -> (String, Vec<Fault>) {
    let mut lines = Lines::of(text);
    let statements = statements(&lines);
    let depths = depths(&mut lines, &statements);
    let mut previous: Option<(&Statement, usize)> = None;
    for (statement, &depth) in statements.iter().zip(&depths) {
        let start = statement.code.start;
        let blank_from = previous.and_then(|(before, _)| complete(&mut lines, before, start, depth));
        indent(&mut lines.code, statement, blank_from.unwrap_or(statement.line_start), depth, previous);
        previous = Some((statement, depth));
    }
    if let Some(last) = statements.last() {
        complete(&mut lines, last, text.len(), 0);
    }
    statements.iter().for_each(|statement| cut_if_too_high(&mut lines, statement));

    let Lines { code, mut faults, .. } = lines;
    faults.sort_by_key(|fault| fault.span.start);
    // Only whole characters are overwritten.
    (String::from_utf8(code).unwrap_or_default(), first_of_each(faults, &statements))
}

/// A logical line: a simple statement, or the header of a block.
struct Statement {
    line_start: usize,
    code: Range<usize>,
    indent: Indent,
    is_header: bool,
    /// The brackets in it that are never closed.
    open: Vec<usize>,
}

impl Statement {
    fn is_whole(&self) -> bool {
        self.open.is_empty()
    }
}

/// Python asks that blocks are the same whether a tab is eight columns wide or one.
#[derive(Clone, Copy, Default, PartialEq)]
struct Indent {
    columns: usize,
    bytes: usize,
}

impl Indent {
    fn of(code: &[u8], line: &Line) -> Self {
        code[line.start..line.code.start].iter().fold(Self::default(), |so_far, byte| match byte {
            b'\t' => Self { columns: so_far.columns / 8 * 8 + 8, bytes: so_far.bytes + 1 },
            b'\x0C' => Self::default(),
            _ => Self { columns: so_far.columns + 1, bytes: so_far.bytes + 1 },
        })
    }
}

fn statements(scanned: &Lines) -> Vec<Statement> {
    let Lines { code, lines, brackets, .. } = scanned;
    let mut statements: Vec<Statement> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let (indent, text) = (Indent::of(code, line), &code[line.code.clone()]);
        let goes_on = |last: &&mut Statement| {
            let may_go_on = !last.is_whole() && indent.columns > last.indent.columns;
            let is_before_block = last.is_header && code[last.code.end - 1] == b':';
            line.inside.is_some_and(|bracket| brackets[bracket].is_closed || may_go_on && !is_before_block)
        };
        if statements.last_mut().filter(goes_on).is_none() {
            let is_header = BLOCK_WORDS.contains(&word(text));
            let code = line.code.clone();
            statements.push(Statement { line_start: line.start, code, indent, is_header, open: Vec::new() });
        }
        let Some(statement) = statements.last_mut() else { continue };
        let opened = line.first_bracket..lines.get(index + 1).map_or(brackets.len(), |next| next.first_bracket);
        statement.open.extend(opened.filter(|&bracket| !brackets[bracket].is_closed));
        statement.code.end = line.code.end;
    }
    for statement in &mut statements {
        statement.is_header |= code[statement.code.end - 1] == b':';
    }
    statements
}

/// How many blocks each statement is in.
fn depths(lines: &mut Lines, statements: &[Statement]) -> Vec<usize> {
    // The indentations that are in use, each with its depth. After a fault several have the same.
    let mut levels = vec![(Indent::default(), 0)];
    let (mut depths, mut follows_fault) = (Vec::with_capacity(statements.len()), false);
    for (index, statement) in statements.iter().enumerate() {
        let previous = index.checked_sub(1).map(|previous| &statements[previous]);
        let indent = intended_indent(previous, statement, &statements[index + 1..]);
        let kept = levels.partition_point(|(level, _)| level.columns <= indent.columns);
        let ((outer, outer_depth), inner) = (levels[kept - 1], levels.get(kept).copied());
        let (depth, fault) = match inner {
            _ if outer == indent => (outer_depth, None),
            _ if outer.columns == indent.columns => (outer_depth, Some(MIXED)),
            Some((inner, inner_depth)) => {
                let (above, below) = (indent.columns - outer.columns, inner.columns - indent.columns);
                let is_outer = above < below || above == below && statement.is_header;
                (if is_outer { outer_depth } else { inner_depth }, Some(UNMATCHED))
            }
            None if previous.is_some_and(|previous| previous.is_header) => {
                (outer_depth + 1, (indent.bytes <= outer.bytes).then_some(MIXED))
            }
            None => (outer_depth, Some("unexpected indentation")),
        };
        levels.truncate(kept);
        levels.extend((outer.columns < indent.columns).then_some((indent, depth)));
        let fault = fault.or((indent != statement.indent).then_some(UNMATCHED));
        if let Some(cause) = fault.filter(|_| !follows_fault) {
            lines.fault(statement.code.clone(), cause);
        }
        follows_fault = fault.is_some();
        depths.push(depth);
    }
    depths
}

const MIXED: &str = "tabs and spaces are mixed in the indentation";
const UNMATCHED: &str = "the indentation matches no block around it";

/// One line that has slipped out of a block which goes on after it is still a part of that block.
fn intended_indent(previous: Option<&Statement>, own: &Statement, following: &[Statement]) -> Indent {
    let (Some(previous), Some(next)) = (previous, following.first()) else { return own.indent };
    let is_deeper = |other: &Statement| other.indent.columns > own.indent.columns;
    let was_in_block = previous.indent.columns >= next.indent.columns || previous.is_header;
    let has_slipped = !own.is_header && own.is_whole() && is_deeper(next) && was_in_block;
    let is_first = previous.is_header && previous.indent.columns < own.indent.columns;
    if has_slipped && !is_first && following.get(1).is_none_or(is_deeper) { next.indent } else { own.indent }
}

/// Gives a statement `depth` spaces, for which there is room from the offset `from` on.
fn indent(code: &mut [u8], own: &Statement, from: usize, depth: usize, previous: Option<(&Statement, usize)>) {
    let Range { start, end } = own.code;
    let is_cramped = start - from < depth && !own.is_header && own.is_whole();
    match previous {
        // It goes on the line before.
        Some((before, same)) if is_cramped && same == depth && !before.is_header && before.is_whole() => {
            code[before.code.end..start].fill(b' ');
            code[before.code.end] = b';';
        }
        // Where it stands it would end every block, so a plain value takes its place.
        _ if is_cramped && own.indent.columns < depth && from + depth < end => {
            code[from..end].fill(b'\n');
            code[end - 1 - depth..end].fill(b' ');
            code[end - 1] = b'0';
        }
        _ => {
            code[from..start].fill(b'\n');
            code[start - depth.min(start - from)..start].fill(b' ');
        }
    }
}

/// Writes the brackets that a statement lacks, before the code at the offset `next`, which needs `depth` bytes for its
/// indentation. If it does, it gives the offset of the line after them, from which all is blank up to there.
fn complete(lines: &mut Lines, statement: &Statement, next: usize, depth: usize) -> Option<usize> {
    let Range { start, end } = statement.code;
    let (at, missing) = match (name_without_parameters(&lines.code[start..end]), &statement.open[..]) {
        (Some(length), _) => {
            lines.fault(start..end, "a function has no parameters in parentheses");
            (start + length, b"()".to_vec())
        }
        (None, []) => return None,
        (None, open @ [.., innermost]) => {
            lines.never_closed(lines.brackets[*innermost].at..end);
            let arrow = memchr::memmem::rfind(&lines.code[start..end], b" -> ").map(|arrow| start + arrow);
            let arrow = arrow.filter(|&arrow| statement.is_header && lines.brackets[*innermost].at < arrow);
            let at = arrow.unwrap_or(end - usize::from(lines.code[end - 1] == b':'));
            (at, open.iter().rev().map(|&bracket| lines.brackets[bracket].closer).collect())
        }
    };
    let (written, is_last) = (at..at + missing.len(), next == lines.code.len());
    if written.end + usize::from(!is_last) + depth > next || !lines.code[written.clone()].is_ascii() {
        // At the end of the text the parser closes them by itself.
        statement.open.iter().filter(|_| !is_last).for_each(|&bracket| lines.code[lines.brackets[bracket].at] = b' ');
        return None;
    }
    lines.code[written.clone()].copy_from_slice(&missing);
    lines.code[written.end..next].fill(b'\n');
    Some(written.end + 1)
}

/// Where the name ends in a function's header that has no bracket after it.
fn name_without_parameters(header: &[u8]) -> Option<usize> {
    let name = header.strip_prefix(b"async ").unwrap_or(header).strip_prefix(b"def ")?.trim_ascii_start();
    let rest = &name[word(name).len()..];
    (!matches!(rest.trim_ascii_start(), [b'(' | b'[' | b'\\', ..])).then_some(header.len() - rest.len())
}

/// Keeps only what a statement defines, if it is nested too deeply.
fn cut_if_too_high(lines: &mut Lines, statement: &Statement) {
    const MOST_KEPT: usize = 100;
    let code = &mut lines.code[statement.code.clone()];
    if code.len() < MOST_KEPT || str::from_utf8(code).is_ok_and(|code| height(code).is_some()) {
        return;
    }
    let head = &code[..MOST_KEPT - 8];
    let plain = head.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b" _".contains(byte)).count();
    let (kept, ending) = match (word(head), head.get(plain)) {
        (b"def" | b"class" | b"async", Some(b'(' | b'[')) => (plain, "():"),
        _ if statement.is_header => (0, "if 0:"),
        (_, Some(b'=' | b':')) => (plain, "=0"),
        _ => (0, "0"),
    };
    code[kept..].fill(b' ');
    code[kept..kept + ending.len()].copy_from_slice(ending.as_bytes());
    let span = Span::new(statement.code.start as u32, statement.code.end as u32);
    let cause = format!("more than {MAX_HEIGHT} operators or Python's 200 brackets");
    lines.faults.push(Fault { kind: GapKind::TooDeep, span, cause });
}

/// One fault for each statement, which covers the rest of it, since the others there follow from the first.
fn first_of_each(faults: Vec<Fault>, statements: &[Statement]) -> Vec<Fault> {
    let mut kept: Vec<Fault> = Vec::new();
    let mut last_owner = None;
    for mut fault in faults {
        let start = fault.span.start as usize;
        let index = statements.partition_point(|statement| statement.code.end < start);
        let owner = statements.get(index).filter(|statement| statement.line_start <= start);
        let is_cause = |fault: &Fault| fault.cause.contains("string");
        fault.span.end = fault.span.end.max(owner.map_or(0, |owner| owner.code.end as u32));
        match kept.last_mut().filter(|_| owner.is_some() && last_owner == Some(index)) {
            // A string that is left open swallows the closers after it.
            Some(first) if is_cause(&fault) && !is_cause(first) => first.cause = fault.cause,
            Some(_) => {}
            None => kept.push(fault),
        }
        last_owner = owner.map(|_| index);
    }
    kept
}
