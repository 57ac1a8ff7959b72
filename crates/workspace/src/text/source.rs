//! A file's text, by line.

use super::Lines;

/// Lines count from 1, and one that the file does not have is empty.
pub struct Source {
    text: String,
    /// The offset after each line's end.
    ends: Vec<u32>,
}

impl Source {
    pub fn new(text: String) -> Self {
        let mut ends: Vec<u32> = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32 + 1).collect();
        if !text.is_empty() && !text.ends_with('\n') {
            ends.push(text.len() as u32);
        }
        Self { text, ends }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn line_count(&self) -> u32 {
        self.ends.len() as u32
    }

    /// `line` with so many above and below it, as far as the file has them.
    pub fn window(&self, line: u32, above: u32, below: u32) -> Lines {
        Lines(line.saturating_sub(above).max(1), line.saturating_add(below).min(self.line_count()))
    }

    pub fn line(&self, number: u32) -> &str {
        self.lines(number, number).trim_end_matches('\n')
    }

    /// From `first` to `last`, both included, with their line ends.
    pub fn lines(&self, first: u32, last: u32) -> &str {
        let end_of = |line: u32| self.ends[..self.ends.len().min(line as usize)].last().map_or(0, |&end| end as usize);
        self.text.get(end_of(first.saturating_sub(1))..end_of(last)).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_count_from_one_and_stop_at_the_end() {
        let source = Source::new("a\n\nc".into());
        assert_eq!([0, 1, 2, 3, 4].map(|number| source.line(number)), ["", "a", "", "c", ""]);
        assert_eq!((source.lines(2, 9), source.lines(3, 1)), ("\nc", ""));
    }
}
