//! The short forms in which answers speak of symbols.

use std::borrow::Cow;
use std::fmt;

use rutter_model::Def;

use crate::text::shorten;

/// A range of lines, both included: `12-20`, or `12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Lines(pub(crate) u32, pub(crate) u32);

impl Lines {
    pub(crate) fn of(def: Def) -> Self {
        Self(def.start_line, def.end_line)
    }

    pub(crate) fn len(self) -> u32 {
        self.1.saturating_add(1).saturating_sub(self.0)
    }

    pub(crate) fn contains(self, line: u32) -> bool {
        (self.0..=self.1).contains(&line)
    }
}

impl fmt::Display for Lines {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == self.1 { write!(f, "{}", self.0) } else { write!(f, "{}-{}", self.0, self.1) }
    }
}

/// In order, and as one where at most `gap` lines lie between.
pub(crate) fn joined(mut ranges: Vec<Lines>, gap: u32) -> Vec<Lines> {
    ranges.retain(|lines| lines.len() > 0);
    ranges.sort_unstable();
    ranges.dedup_by(|next, kept| {
        let joins = next.0 <= kept.1.saturating_add(gap + 1);
        kept.1 = if joins { kept.1.max(next.1) } else { kept.1 };
        joins
    });
    ranges
}

pub(crate) fn first_sentence(doc: &str) -> Cow<'_, str> {
    let ends_sentence = |&(at, _): &(usize, &str)| doc[at + 2..].starts_with(char::is_uppercase);
    shorten(doc.match_indices(". ").find(ends_sentence).map_or(doc, |(at, _)| &doc[..=at]), 120)
}
