//! The lines in which two texts differ, as git would show them.

use git2::{DiffOptions, Patch};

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

/// `context` is the number of unchanged lines kept on each side.
pub fn hunks(old: &str, new: &str, context: u32) -> Vec<Hunk> {
    let mut options = DiffOptions::new();
    options.context_lines(context).force_text(true).indent_heuristic(true);
    let Ok(patch) = Patch::from_buffers(old.as_bytes(), None, new.as_bytes(), None, Some(&mut options)) else {
        return Vec::new();
    };
    let hunk = |index| {
        let (header, length) = patch.hunk(index).ok()?;
        let lines = (0..length).filter_map(|line| patch.line_in_hunk(index, line).ok());
        let lines = lines.filter(|line| matches!(line.origin(), '+' | '-' | ' '));
        let marked = |line: git2::DiffLine<'_>| {
            format!("{}{}", line.origin(), String::from_utf8_lossy(line.content()).trim_end_matches('\n'))
        };
        Some(Hunk {
            old_start: header.old_start(),
            old_lines: header.old_lines(),
            new_start: header.new_start(),
            new_lines: header.new_lines(),
            lines: lines.map(marked).collect(),
        })
    };
    (0..patch.num_hunks()).filter_map(hunk).collect()
}
