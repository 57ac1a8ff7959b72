//! The lines that belong with one line.

use rutter_model::{DefId, Facts};
use rutter_workspace::text::{Lines, Source};

/// A longer comment is not shown with what it stands above.
pub const MOST_COMMENT_LINES: u32 = 20;
/// A line is not shown with its whole definition if that has more lines than this.
pub const LONGEST_BLOCK: u32 = 120;

/// The innermost definition around `line` that is a function, or more than that line.
pub fn definition_around(facts: Facts<'_>, line: u32) -> Option<DefId> {
    let lines = |id: &DefId| Lines::of(facts.def(*id));
    let around = facts.def_ids().filter(|id| lines(id).contains(line));
    around.filter(|id| lines(id).len() > 1 || facts.def(*id).kind().is_callable()).min_by_key(|id| lines(id).len())
}

/// The definition around `line`. If there is none of at most `most` lines, what indentation sets apart, or a few lines.
pub fn block_around(facts: Facts<'_>, source: &Source, line: u32, most: u32) -> Lines {
    const FALLBACK_CONTEXT: u32 = 3;
    let defined = definition_around(facts, line).map(|id| with_comment(source, Lines::of(facts.def(id))));
    let fits = |lines: &Lines| lines.len() <= most;
    let near = || source.window(line, FALLBACK_CONTEXT, FALLBACK_CONTEXT);
    defined.filter(fits).or_else(|| Some(indented_block(source, line)).filter(fits)).unwrap_or_else(near)
}

/// With the comment right above them, unless that is long.
pub fn with_comment(source: &Source, lines: Lines) -> Lines {
    Lines(comment_start(source, lines.0, MOST_COMMENT_LINES), lines.1)
}

/// The first line of the comment right above `first` or, if that is longer than `most`, `first` itself.
pub fn comment_start(source: &Source, first: u32, most: u32) -> u32 {
    let is_comment = |&line: &u32| {
        let text = source.line(line).trim_start();
        text == "#" || ["//", "/*", "* ", "*/", "# ", "--"].iter().any(|mark| text.starts_with(mark)) || text == "*"
    };
    let length = (1..first).rev().take_while(is_comment).take(most as usize + 1).count() as u32;
    first - if length > most { 0 } else { length }
}

/// The block that `line` opens or else the one that it is in, with the line that closes it.
fn indented_block(source: &Source, line: u32) -> Lines {
    let indent = |line: u32| source.line(line).find(|c: char| !c.is_whitespace()).map(|indent| (line, indent));
    let below = |line: u32| (line + 1..=source.line_count()).filter_map(indent);
    let own = indent(line).map_or(0, |(_, own)| own);
    let opens = below(line).next().is_some_and(|(_, next)| next > own);
    let outer = || (1..line).rev().filter_map(indent).find(|&(_, outer)| outer < own);
    let (head, depth) = if opens || own == 0 { None } else { outer() }.unwrap_or((line, own));
    let last = below(head).take_while(|&(_, inner)| inner > depth).last().map_or(head, |(last, _)| last);
    let is_closing = |&(next, indent): &(u32, usize)| {
        let text = source.line(next).trim_start();
        last > head
            && indent == depth
            && ["}", ")", "]", "</", "end", "{{ end", "{% end"].iter().any(|it| text.starts_with(it))
    };
    Lines(head, below(last).next().filter(is_closing).map_or(last, |(closing, _)| closing))
}
