//! Ranges of lines.

use std::fmt;

use rutter_model::Def;

/// A range of lines, both included: `12-20`, or `12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lines(pub u32, pub u32);

impl Lines {
    pub fn of(def: Def) -> Self {
        Self(def.start_line, def.end_line)
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn len(self) -> u32 {
        self.1.saturating_add(1).saturating_sub(self.0)
    }

    pub fn contains(self, line: u32) -> bool {
        (self.0..=self.1).contains(&line)
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == self.1 { write!(f, "{}", self.0) } else { write!(f, "{}-{}", self.0, self.1) }
    }
}

/// In order, and as one where at most `gap` lines lie between.
pub fn joined(mut ranges: Vec<Lines>, gap: u32) -> Vec<Lines> {
    ranges.retain(|lines| !lines.is_empty());
    ranges.sort_unstable();
    ranges.dedup_by(|next, kept| {
        let joins = next.0 <= kept.1.saturating_add(gap + 1);
        kept.1 = if joins { kept.1.max(next.1) } else { kept.1 };
        joins
    });
    ranges
}
