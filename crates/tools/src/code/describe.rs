//! The short forms in which answers speak of symbols.

use std::borrow::Cow;
use std::fmt;

use crate::text::shorten;

/// A range of lines, both included: `12-20`, or `12`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Lines(pub(crate) u32, pub(crate) u32);

impl Lines {
    pub(crate) fn len(self) -> u32 {
        (self.1 + 1).saturating_sub(self.0)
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

pub(crate) fn first_sentence(doc: &str) -> Cow<'_, str> {
    let ends_sentence = |&(at, _): &(usize, &str)| doc[at + 2..].starts_with(char::is_uppercase);
    shorten(doc.match_indices(". ").find(ends_sentence).map_or(doc, |(at, _)| &doc[..=at]), 120)
}
