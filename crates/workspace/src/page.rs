//! Long lists, a page at a time.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::Serialize;

use crate::text::{Budget, Text, say};
use crate::{Call, Error, Merge, Parts, Result};

impl Call<'_> {
    pub fn is_first_page(&self) -> bool {
        self.cursor.skip == 0
    }

    /// How many rows the cursor skips.
    pub fn page_start(&self) -> usize {
        self.cursor.skip
    }

    /// The cursor that continues a list at row `skip`.
    pub fn cursor_at(&self, skip: usize) -> String {
        Cursor { skip, ..self.cursor }.to_string()
    }

    /// The rows of a list of `total` from the cursor on, as many as `limit` and the budget allow but at least one.
    ///
    /// `render` is the function that will show a row, given the one before it.
    pub fn page<R>(
        &self,
        budget: &mut Budget,
        total: usize,
        limit: usize,
        mut row: impl FnMut(usize) -> R,
        render: impl Fn(&mut Text, &R, Option<&R>),
    ) -> (Vec<R>, Page) {
        let start = self.cursor.skip.min(total);
        let page_to = |end| {
            let cursor = (end < total).then(|| self.cursor_at(end));
            Page { total, cursor, start, end }
        };
        budget.spend(|text| page_to(total.saturating_sub(1)).render(text));
        let mut rows: Vec<R> = Vec::new();
        for index in (start..total).take(limit) {
            let next = row(index);
            if !budget.try_spend(|text| render(text, &next, rows.last())) && !rows.is_empty() {
                break;
            }
            rows.push(next);
        }
        let page = page_to(start + rows.len());
        (rows, page)
    }
}

/// Where a list was cut. Flatten it into the result.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Page {
    /// The length of the whole list.
    pub total: usize,
    /// Present if the list goes on.
    pub cursor: Option<String>,
    #[serde(skip)]
    start: usize,
    #[serde(skip)]
    end: usize,
}

impl Page {
    /// For a list that is never cut.
    pub fn whole(total: usize) -> Self {
        Self { total, cursor: None, start: 0, end: total }
    }

    pub fn render(&self, text: &mut Text) {
        match &self.cursor {
            Some(cursor) => {
                say!(text, "[{}-{} of {}; for more, cursor=\"{cursor}\"]", self.start + 1, self.end, self.total)
            }
            None if self.start == self.total && self.total > 0 => say!(text, "[the list ends at {}]", self.total),
            None => {}
        }
    }
}

/// Its cursor continues the list of every root that has more.
impl Merge for Page {
    fn merge(parts: Parts<'_, Self>) -> Self {
        let cursors: Vec<&str> = parts.iter().filter_map(|(_, page)| page.cursor.as_deref()).collect();
        let cursor = (!cursors.is_empty()).then(|| cursors.join(","));
        Self { total: parts.iter().map(|(_, page)| page.total).sum(), cursor, ..Self::default() }
    }
}

/// A place in a list: how many rows to skip and, with several roots, in which.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cursor {
    pub(crate) root: usize,
    pub(crate) skip: usize,
}

impl Cursor {
    /// One for each root that is to go on, in the order of the roots.
    pub(crate) fn parse_list(text: &str) -> Result<Vec<Self>> {
        let cursors: Vec<Self> = text.split(',').map(str::parse).collect::<Result<_>>()?;
        cursors.is_sorted_by(|a, b| a.root < b.root).then_some(cursors).ok_or_else(Self::foreign)
    }

    pub(crate) fn foreign() -> Error {
        Error::usage("argument `cursor` is not one that this tool gave; leave it out to start from the top")
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.root == 0 { write!(f, "{}", self.skip) } else { write!(f, "{}@{}", self.skip, self.root) }
    }
}

impl FromStr for Cursor {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim_matches([' ', '"']);
        let (skip, root) = text.split_once('@').unwrap_or((text, "0"));
        skip.parse().ok().zip(root.parse().ok()).map(|(skip, root)| Self { root, skip }).ok_or_else(Self::foreign)
    }
}
