//! The text of what is to check. There may be hundreds of such lines, and they must not crowd out the rest.

use rustc_hash::FxHashMap;
use rutter_changes::Problem;
use rutter_workspace::text::{Text, say, some};

use super::rows::Row;

/// Up to so many lines are each quoted.
const MOST_QUOTED: usize = 8;
/// So many rows come before the symbols and the tests, and the others after all else.
const FIRST_ROWS: usize = 16;
const LINES_A_ROW: usize = 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ToCheckForm {
    Quoted,
    ByFile,
    /// The same, at the end of the answer.
    Further,
}

/// The rows that come first, and those that come last.
pub(super) fn rows(problems: &[Problem]) -> (Vec<Row>, Vec<Row>) {
    if problems.len() <= MOST_QUOTED {
        return (problems.iter().map(|it| Row::ToCheck(vec![it.clone()], ToCheckForm::Quoted)).collect(), Vec::new());
    }
    let mut reasons = FxHashMap::default();
    let mut place_of = |it: &Problem| {
        let next = reasons.len();
        *reasons.entry((it.symbol.clone(), it.reason.clone())).or_insert(next)
    };
    let mut sorted: Vec<(usize, &Problem)> = problems.iter().map(|it| (place_of(it), it)).collect();
    sorted.sort_by_key(|&(place, _)| place);
    let groups = sorted.chunk_by(|a, b| (a.0, &a.1.file) == (b.0, &b.1.file)).flat_map(|it| it.chunks(LINES_A_ROW));
    let mut groups = groups.map(|group| group.iter().map(|&(_, it)| it.clone()).collect());
    let first = groups.by_ref().take(FIRST_ROWS).map(|lines| Row::ToCheck(lines, ToCheckForm::ByFile)).collect();
    (first, groups.map(|lines| Row::ToCheck(lines, ToCheckForm::Further)).collect())
}

impl ToCheckForm {
    pub(super) fn heading(self) -> &'static str {
        if self == Self::Further { "More to check:" } else { "To check:" }
    }

    /// `above` is of the row before, if that is in the same list.
    pub(super) fn render(self, text: &mut Text, lines: &[Problem], above: Option<&Problem>) {
        let Some(first) = lines.first() else { return };
        if self == Self::Quoted {
            return first.render(text);
        }
        if above.is_none_or(|above| (&above.symbol, &above.reason) != (&first.symbol, &first.reason)) {
            say!(text, "{} {}:", first.symbol, first.reason);
        }
        say!(text, "  {}:{}", first.file, some(lines.iter().map(|it| it.line), LINES_A_ROW));
    }
}
