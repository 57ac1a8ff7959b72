//! `path:12` and `path:12-40` in a query.

use rutter_graph::View;
use rutter_model::{DefId, FileId};
use rutter_workspace::text::Lines;
use rutter_workspace::{Call, Error, Result};

/// Far more than a budget has room for.
const MOST_PLACES: usize = 200;
const MOST_PROBLEMS_IN_PROSE: usize = 3;
/// The most blanks that a path may hold.
const MOST_BLANKS: usize = 8;

/// Lines of a file, as they were asked for: the file may be shorter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: FileId,
    pub lines: Lines,
    /// One line was given and no range, so what is around it is meant too.
    pub is_point: bool,
}

#[derive(Default)]
pub struct Places {
    pub found: Vec<Place>,
    /// Why those that name a real file cannot be given.
    pub problems: Vec<String>,
    /// The query without either.
    pub rest: String,
}

impl Places {
    /// It takes `a.py:1-9,20-29`, `a.py:20-`, `a.py:-20` for its last lines, `a.py:12:5` and `a.py#L1-L9`. What names no file stays in the rest.
    pub fn in_query(call: &Call<'_>, view: &View, query: &str) -> Result<Self> {
        let (mut places, mut taken) = (Self::default(), 0);
        for (at, mark) in query.match_indices([':', '#']) {
            let after = &query[at + 1..];
            if at < taken || mark == "#" && !after.starts_with('L') {
                continue;
            }
            let is_tail = mark == ":" && after.starts_with('-');
            let Some((mut ranges, len)) = ranges(&after[usize::from(is_tail)..]) else { continue };
            let first = if is_tail { 1 } else { ranges[0].0.0 };
            let Some((start, file)) = file_before(call, view, &query[taken..at], first) else { continue };
            if let (true, &Ok(file)) = (is_tail, &file) {
                ranges[0] = (Lines(view.info(file).lines.saturating_sub(ranges[0].0.0) + 1, u32::MAX), false);
            }
            places.rest += &query[taken..taken + start];
            places.rest.push(' ');
            taken = at + 1 + usize::from(is_tail) + len;
            match file {
                Ok(file) => ranges
                    .into_iter()
                    .for_each(|(lines, is_point)| places.add(call, view, Place { file, lines, is_point })),
                Err(problem) => places.problems.push(problem),
            }
        }
        places.rest += &query[taken..];
        if places.are_all() && places.found.len() + places.problems.len() > MOST_PLACES {
            return Err(Error::usage(format!("argument `query` names over {MOST_PLACES} ranges; ask for fewer")));
        }
        // A pasted log names many places, and may be of another version of the code.
        if !places.are_all() {
            places.found.truncate(MOST_PLACES);
            places.problems.truncate(MOST_PROBLEMS_IN_PROSE);
        }
        Ok(places)
    }

    fn add(&mut self, call: &Call<'_>, view: &View, place: Place) {
        let info = view.info(place.file);
        if let Some(reason) = info.skip_reason().filter(|_| call.text(view, place.file).is_none()) {
            self.problems.push(format!("{} has no lines to give: it is {reason}", info.path));
        } else if place.lines.1 < place.lines.0 {
            let Lines(first, last) = place.lines;
            self.problems
                .push(format!("{}:{first}-{last} ends before it starts; give the first and the last line", info.path));
        } else if place.lines.0 > info.lines && info.skip_reason().is_none() {
            self.problems.push(format!("{} has no line {}: it ends at {}", info.path, place.lines.0, info.lines));
        } else if !self.found.contains(&place) {
            self.found.push(place);
        }
    }

    /// Whether the query has nothing else.
    pub fn are_all(&self) -> bool {
        self.found.len() + self.problems.len() > 0 && !self.rest.contains(char::is_alphanumeric)
    }
}

/// The ranges that `text` starts with, each with whether it is a point, and the length of them all.
fn ranges(text: &str) -> Option<(Vec<(Lines, bool)>, usize)> {
    let (first, mut rest) = range(text)?;
    let mut found = vec![first];
    while let Some((next, after)) = rest.strip_prefix(',').and_then(|more| range(more.trim_start_matches(' '))) {
        found.push(next);
        rest = after;
    }
    Some((found, text.len() - rest.len()))
}

fn range(text: &str) -> Option<((Lines, bool), &str)> {
    let (first, rest) = number(text)?;
    let first = first.max(1);
    let (found, rest) = match rest.strip_prefix(['-', '–']).or_else(|| rest.strip_prefix("..")) {
        Some(rest) => {
            let (last, rest) = number(rest).unwrap_or((u32::MAX, rest));
            ((Lines(first, last), false), rest)
        }
        None => {
            ((Lines(first, first), true), rest.strip_prefix(':').and_then(number).map_or(rest, |(_column, rest)| rest))
        }
    };
    // `2fa/setup.py` is no line, and nor is the `404` of `404.html`.
    let goes_on = rest.trim_start_matches(['.', '/', '_']).starts_with(char::is_alphanumeric);
    (!goes_on).then_some((found, rest))
}

fn number(text: &str) -> Option<(u32, &str)> {
    let text = text.strip_prefix('L').unwrap_or(text);
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    (!digits.is_empty()).then(|| (digits.parse().unwrap_or(u32::MAX), rest))
}

/// The file whose path `text` ends in, and where that starts. Of several, one that has `line`.
fn file_before(call: &Call<'_>, view: &View, text: &str, line: u32) -> Option<(usize, Result<FileId, String>)> {
    let is_gap = |c: char| c.is_whitespace() || ",;(<\"'`=".contains(c);
    let starts = text.rmatch_indices(is_gap).map(|(at, gap)| at + gap.len()).chain([0]).take(MOST_BLANKS);
    let real = |typed: &str| {
        let followed = call.followed(view, typed);
        call.project().root().relative(followed.as_deref().unwrap_or(typed)).ok()
    };
    let paths: Vec<_> = starts.filter_map(|start| Some((start, real(&text[start..])?))).collect();
    let exact = paths.iter().rev().find_map(|(start, path)| Some((*start, view.file(path.as_str())?)));
    let by_ending = || {
        let (start, path) = paths.first().filter(|(_, path)| !path.is_root())?;
        if let Some(excluded) = call.project().root().stamp(path).and_then(|_| call.not_indexed(path)) {
            return Some((*start, Err(excluded.to_string())));
        }
        let files = rutter_search::named(view, path.as_str()).into_iter().filter(|found| found.def == DefId::NONE);
        let files: Vec<FileId> = files.map(|found| found.file).collect();
        let long_enough: Vec<FileId> = files.iter().copied().filter(|&file| view.info(file).lines >= line).collect();
        match long_enough[..] {
            [] => Some((*start, Ok(*files.first()?))),
            [only] => Some((*start, Ok(only))),
            _ => {
                let paths = rutter_workspace::text::some(long_enough.iter().map(|&file| view.path(file)), 6);
                Some((*start, Err(format!("{path} may be any of {paths}; give more of its path"))))
            }
        }
    };
    exact.map(|(start, file)| (start, Ok(file))).or_else(by_ending)
}
