//! Long lists, a page at a time.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Call, Error, Result};
use crate::text::{Budget, Text, say};

impl Call<'_> {
    pub(crate) fn is_first_page(&self) -> bool {
        self.cursor.skip == 0
    }

    /// How many rows the cursor skips.
    pub(crate) fn page_start(&self) -> usize {
        self.cursor.skip
    }

    /// The cursor that continues a list at row `skip`.
    pub(crate) fn cursor_at(&self, skip: usize) -> String {
        Cursor { skip, ..self.cursor }.to_string()
    }

    /// The rows of a list of `total` from the cursor on, as many as `limit` and the budget allow but at least one.
    ///
    /// `render` is the function that will show a row, given the one before it.
    pub(crate) fn page<R>(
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
pub(crate) struct Page {
    /// The length of the whole list.
    pub(crate) total: usize,
    /// Present if the list goes on.
    pub(crate) cursor: Option<String>,
    #[serde(skip)]
    start: usize,
    #[serde(skip)]
    end: usize,
}

impl Page {
    /// For a list that is never cut.
    pub(crate) fn whole(total: usize) -> Self {
        Self { total, cursor: None, start: 0, end: total }
    }

    pub(crate) fn render(&self, text: &mut Text) {
        match &self.cursor {
            Some(cursor) => {
                say!(text, "[{}-{} of {}; for more, cursor=\"{cursor}\"]", self.start + 1, self.end, self.total)
            }
            None if self.start == self.total && self.total > 0 => say!(text, "[the list ends at {}]", self.total),
            None => {}
        }
    }
}

/// A place in a list: how many rows to skip and, with several roots, in which.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    pub(super) root: usize,
    pub(super) skip: usize,
}

impl Cursor {
    pub(super) fn foreign() -> Error {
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
