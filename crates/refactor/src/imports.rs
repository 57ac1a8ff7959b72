//! Taking one name out of an import statement.

use std::ops::Range;

use rutter_model::FileId;

use crate::Context;
use crate::patch::Patch;
use crate::words::{line_at, line_end, line_start, open_bracket};

/// No import is longer.
const MOST_LINES: usize = 2000;

/// An import statement, and its text with the comments blanked.
pub(crate) struct Statement {
    file: FileId,
    pub(crate) span: Range<usize>,
    code: String,
}

impl Statement {
    /// The one that holds the token at `offset`.
    pub(crate) fn around(cx: &Context<'_>, file: FileId, offset: usize) -> Option<Self> {
        let (source, reading, openers) = (cx.source(file), cx.reading(file)?, cx.dialect(file).import_openers);
        let text = source.text.as_str();
        let lines =
            std::iter::successors(Some(line_start(text, offset)), |&at| Some(line_start(text, at.checked_sub(1)?)));
        let mut starts = lines.take(MOST_LINES).map(|at| at + crate::words::indent_at(text, at).len());
        let opens =
            |rest: &str| openers.iter().chain(cx.dialect(file).reexport_openers).any(|opener| rest.starts_with(opener));
        let start = starts.find(|&at| opens(&text[at..]))?;

        let (mut code, mut depth) = (String::new(), 0usize);
        let mut comments = reading.details.comments.iter().skip_while(|it| (it.end as usize) <= start).peekable();
        for (at, c) in text[start..].char_indices().map(|(at, c)| ((start + at) as u32, c)) {
            while comments.next_if(|comment| comment.end <= at).is_some() {}
            if c != '\n' && comments.peek().is_some_and(|comment| comment.contains(at)) {
                code.extend(std::iter::repeat_n(' ', c.len_utf8()));
                continue;
            }
            match c {
                '(' | '{' | '[' => depth += 1,
                ')' | '}' | ']' => depth = depth.checked_sub(1)?,
                '\n' if depth == 0 && !code.ends_with('\\') => break,
                _ => {}
            }
            code.push(c);
            if c == ';' && depth == 0 {
                break;
            }
        }
        code.truncate(code.trim_end().len());
        let span = start..start + code.len();
        span.contains(&offset).then_some(Self { file, span, code })
    }

    /// The item of a list that holds `offset`, with its alias.
    pub(crate) fn item(&self, offset: usize) -> Range<usize> {
        let at = offset - self.span.start;
        let item = self.items(self.list_around(at)).into_iter().find(|item| item.contains(&at)).unwrap_or(at..at);
        self.span.start + item.start..self.span.start + item.end
    }

    pub(crate) fn is_in_brackets(&self, offset: usize) -> bool {
        open_bracket(&self.code[..offset - self.span.start]).is_some()
    }

    /// Takes out the items that hold these offsets, and the statement if that leaves none. True if it went whole.
    pub(crate) fn remove(&self, cx: &Context<'_>, offsets: &[usize], patch: &mut Patch) -> bool {
        let gone: Vec<usize> = offsets.iter().map(|offset| offset - self.span.start).collect();
        let mut cuts = Vec::new();
        let is_empty = self.cut(self.outermost_list(), &gone, &mut cuts);
        let text = &cx.source(self.file).text;
        if is_empty {
            patch.replace(self.file, whole_lines(text, with_attributes(text, self.span.clone())), "");
        } else {
            cuts.into_iter()
                .for_each(|it| patch.replace(self.file, self.span.start + it.start..self.span.start + it.end, ""));
        }
        is_empty
    }

    /// True if nothing is left of `list`, which is then for its owner to cut.
    fn cut(&self, list: Range<usize>, gone: &[usize], cuts: &mut Vec<Range<usize>>) -> bool {
        let items = self.items(list.clone());
        let mut is_gone = |item: &Range<usize>| match self.code[item.clone()].find(['{', '(']) {
            _ if !gone.iter().any(|at| item.contains(at)) => false,
            Some(open) if gone.iter().all(|&at| !(item.start..item.start + open).contains(&at)) => {
                self.cut(self.inside(item.start + open), gone, cuts)
            }
            _ => true,
        };
        let goes: Vec<bool> = items.iter().map(&mut is_gone).collect();
        let Some(last_kept) = goes.iter().rposition(|goes| !goes) else { return true };
        let (kept, before) = (&items[last_kept], &self.code[..list.start]);
        // In a path, one name needs no braces.
        if before.ends_with("::{")
            && goes.iter().filter(|goes| !**goes).count() == 1
            && !self.code[kept.clone()].starts_with("self")
        {
            cuts.extend([list.start - 1..kept.start, kept.end..list.end + 1]);
            return false;
        }
        for (at, item) in items.iter().enumerate().filter(|(at, _)| goes[*at]) {
            let lines = line_start(&self.code, item.start)..line_end(&self.code, item.end);
            let has_its_lines = self.code[lines.clone()].trim().trim_end_matches(',') == &self.code[item.clone()];
            cuts.push(match items.get(at + 1) {
                _ if has_its_lines && lines.end < self.code.len() => lines,
                Some(next) if at < last_kept => item.start..next.start,
                _ => items[at - 1].end..item.end,
            });
        }
        false
    }

    /// What stands between the keyword and the module or the end.
    fn outermost_list(&self) -> Range<usize> {
        let word =
            |word| crate::words::find(&self.code, word).find(|it| open_bracket(&self.code[..it.start]).is_none());
        let start = ["import", "export", "use", "using", "const", "let", "var"]
            .into_iter()
            .find_map(word)
            .map_or(0, |it| it.end);
        let end = word("from").map(|it| it.start).filter(|&end| end > start);
        start..end.unwrap_or(self.code.trim_end_matches(';').len())
    }

    fn list_around(&self, at: usize) -> Range<usize> {
        open_bracket(&self.code[..at]).map_or_else(|| self.outermost_list(), |open| self.inside(open))
    }

    fn inside(&self, open: usize) -> Range<usize> {
        let mut depth = 0;
        let closes = |byte: u8| {
            depth += i32::from(b"({[".contains(&byte)) - i32::from(b")}]".contains(&byte));
            depth == 0
        };
        open + 1..self.code[open..].bytes().position(closes).map_or(self.code.len(), |at| open + at)
    }

    /// Commas part them or, where there are none, lines.
    fn items(&self, list: Range<usize>) -> Vec<Range<usize>> {
        let separator = if self.code[list.clone()].contains(',') { b',' } else { b'\n' };
        let (mut items, mut start, mut depth) = (Vec::new(), list.start, 0);
        for (at, byte) in (list.start..).zip(self.code[list].bytes().chain([separator])) {
            depth += i32::from(b"({[".contains(&byte)) - i32::from(b")}]".contains(&byte));
            if byte == separator && depth == 0 {
                let is_blank = |c: char| c.is_whitespace() || c == '\\';
                let item = self.code[start..at].trim_end_matches(is_blank);
                items.push(start + item.len() - item.trim_start_matches(is_blank).len()..start + item.len());
                start = at + 1;
            }
        }
        items.retain(|item| !item.is_empty());
        items
    }
}

/// With the attributes on the lines above.
pub(crate) fn with_attributes(text: &str, mut span: Range<usize>) -> Range<usize> {
    while let Some(above) = line_start(text, span.start).checked_sub(1) {
        let line = line_at(text, above).trim();
        if !(line.starts_with("#[") && line.ends_with(']')) {
            break;
        }
        span.start = line_start(text, above) + crate::words::indent_at(text, above).len();
    }
    span
}

/// With its lines if it has them to itself, and then with one of the two gaps that would meet.
pub(crate) fn whole_lines(text: &str, span: Range<usize>) -> Range<usize> {
    let (start, end) = (line_start(text, span.start), line_end(text, span.end.max(span.start + 1) - 1));
    let rest = text[span.end.min(end)..end].trim();
    if !text[start..span.start].trim().is_empty() || !(rest.is_empty() || rest.starts_with(['#', '/'])) {
        return span;
    }
    let gap_above =
        text[..start].trim_end().len().checked_sub(1).map_or(0, |last| line_end(text, text.floor_char_boundary(last)));
    let next = text.len() - text[end..].trim_start().len();
    let gap_below = if next == text.len() { next } else { line_start(text, next).max(end) };
    let is_first = start == 0 || text[..start].trim_end().ends_with(['{', '(', ':']);
    let is_last = next == text.len() || text[next..].starts_with(['}', ')']);
    match (start - gap_above.min(start), gap_below - end) {
        _ if is_first => start..gap_below,
        (above, below) if is_last || above <= below => gap_above.min(start)..end,
        _ => start..gap_below,
    }
}
