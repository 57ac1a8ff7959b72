//! The lines in which two texts differ, as git would show them.

use std::fmt;
use std::ops::Range;

use gix::diff::blob::{Algorithm, InternedInput, Token, diff_with_slider_heuristics};

/// A run of changed lines with the lines around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old_start: u32,
    pub old_lines: u32,
    pub new_start: u32,
    pub new_lines: u32,
    /// Each after its mark, which is `+`, `-` or a space, and without its line end.
    pub lines: Vec<String>,
}

impl Hunk {
    /// How many of its lines have this mark.
    pub fn count(&self, mark: char) -> usize {
        self.lines.iter().filter(|line| line.starts_with(mark)).count()
    }
}

/// As a unified diff has it.
impl fmt::Display for Hunk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let side = |start: u32, lines: u32| if lines == 1 { start.to_string() } else { format!("{start},{lines}") };
        writeln!(f, "@@ -{} +{} @@", side(self.old_start, self.old_lines), side(self.new_start, self.new_lines))?;
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

/// `context` is the number of unchanged lines kept on each side.
pub fn hunks(old: &str, new: &str, context: u32) -> Vec<Hunk> {
    let input = InternedInput::new(old, new);
    let edits: Vec<_> = diff_with_slider_heuristics(Algorithm::Myers, &input).hunks().collect();
    let marked = |mark: char, side: &[Token], range: Range<u32>| {
        let lines = side[range.start as usize..range.end as usize].iter().map(|&token| input.interner[token]);
        lines.map(|line| format!("{mark}{}", line.trim_end_matches('\n'))).collect::<Vec<_>>()
    };
    let groups = edits.chunk_by(|a, b| b.before.start - a.before.end <= context.saturating_mul(2));
    let hunk = |group: &[gix::diff::blob::Hunk]| {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let (above, below) =
            (context.min(first.before.start), context.min(input.before.len() as u32 - last.before.end));
        let old = first.before.start - above..last.before.end + below;
        let new = first.after.start - above..last.after.end + below;
        let (mut lines, mut next) = (Vec::new(), old.start);
        for edit in group {
            lines.extend(marked(' ', &input.before, next..edit.before.start));
            lines.extend(marked('-', &input.before, edit.before.clone()));
            lines.extend(marked('+', &input.after, edit.after.clone()));
            next = edit.before.end;
        }
        lines.extend(marked(' ', &input.before, next..old.end));
        // As in git, a side with no lines is numbered by the line before it.
        let start = |side: &Range<u32>| side.start + u32::from(!side.is_empty());
        Hunk {
            old_start: start(&old),
            old_lines: old.len() as u32,
            new_start: start(&new),
            new_lines: new.len() as u32,
            lines,
        }
    };
    groups.map(hunk).collect()
}
