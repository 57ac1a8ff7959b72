//! Which bracket closes which, and where one that is missing belongs.

use rutter_model::{GapKind, Span};

use super::{Class, Frame, MOST_SKIPPED, Nest, Patch, ROOM, Scanner, TOO_DEEP, fault};
use crate::builder::MAX_DEPTH;

/// A block's end is looked for among so many of its own lines, so that many stray brackets in it stay cheap.
const MOST_LINES: usize = 2048;

impl<'t> Scanner<'t> {
    pub(super) fn open(&mut self, nest: Nest<'t>, end: usize) {
        let (opener, after) = (self.until(end), self.previous());
        self.take(end, Class::Open);
        self.push_frame(nest, opener);
        self.top_mut().after = after;
    }

    /// At a closing bracket. It may close another one first, and leave this one to be met again.
    pub(super) fn close(&mut self, nest: Nest<'t>) {
        let fits = |frame: &Frame<'_>| frame.nest == nest || nest == Nest::Curly && frame.nest == Nest::Hole;
        let skipped = self.frames[1..].iter().rev().take(MOST_SKIPPED).position(fits);
        let (top, is_brace) = (self.top(), nest == Nest::Curly);
        let indent = self.line_indent.unwrap_or(top.indent);
        let is_surplus = match skipped {
            None => true,
            Some(0) => {
                is_brace
                    && self.missing_braces < 0
                    && indent > top.indent
                    && !self.rest()[1..].starts_with([')', ',', ']'])
// Formatters indent these to their bracket.
&& !matches!(top.after, "|" | "&" | "?" | ":")
            }
            // A block is left only where the layout shows it.
            Some(_) => top.nest == Nest::Curly && self.lines.len() > top.first_line && self.outdent(top).is_none(),
        };
        let is_outer = is_brace && self.missing_braces > 0 && indent < top.indent && self.frames.len() > 2;
        if !is_surplus && (skipped != Some(0) || is_outer) {
            return self.abandon();
        }
        if top.nest == Nest::Hole && !is_surplus {
            let opener = top.opener;
            if self.previous_end() == opener.end {
                self.insert(opener.end, "0".to_owned(), Some(fault(GapKind::Unexpected, opener, "`${}` is empty")));
            }
            self.scan.holes.push(Span::new(opener.end, self.at as u32));
            self.pop_frame(self.at);
            return self.template(Class::Mark, Class::Close);
        }
        self.scan.missing_braces -= isize::from(is_brace);
        if is_surplus {
            self.missing_braces += isize::from(is_brace && self.missing_braces < 0);
            let cause = format!("`{}` closes nothing", &self.rest()[..1]);
            match self.unopened_block().filter(|_| is_brace) {
                Some(start) => {
                    self.insert(
                        start,
                        " {".to_owned(),
                        Some(fault(GapKind::Unexpected, self.until(self.at + 1), &cause)),
                    );
                    self.take(self.at + 1, Class::Close);
                }
                None => self.drop_until(self.at + 1, Some((GapKind::Unexpected, &cause))),
            }
        } else {
            self.pop_frame(self.at + 1);
        }
    }

    /// Where the `{` belongs for a `}` that starts this line: after the head above the lines that are indented further.
    fn unopened_block(&self) -> Option<u32> {
        let indent = self.line_indent?;
        let lines = self.lines[self.top().first_line..].iter().rev().take(MOST_LINES);
        let &(_, head_end) = lines.take_while(|(other, _)| *other > indent).last()?;
        (!self.text[..head_end as usize].ends_with([';', ',', '{', '}'])).then_some(head_end)
    }

    /// The end of the last token before a line that is indented no further than `frame` starts.
    pub(super) fn outdent(&self, frame: &Frame<'_>) -> Option<u32> {
        let lines = self.lines[frame.first_line..].iter().take(MOST_LINES).copied();
        let mut lines = lines.chain(self.line_indent.map(|indent| (indent, self.previous_end())));
        lines.find(|&(indent, _)| indent <= frame.indent).map(|(_, before)| before)
    }

    /// Closes the innermost bracket, which the text does not.
    pub(super) fn abandon(&mut self) {
        let top = self.top();
        let at = self.outdent(top).into_iter().chain(top.limit).min().unwrap_or(self.previous_end());
        let at = at - u32::from(self.text[..at as usize].ends_with(','));
        let (opener, nest) = (top.opener, top.nest);
        let (closer, what) = match nest {
            Nest::Round => (")".to_owned(), "`(`"),
            Nest::Square => ("]".to_owned(), "`[`"),
            Nest::Curly => ("}".to_owned(), "`{`"),
            Nest::Hole => ("}`".to_owned(), "`${`"),
            Nest::Tag(_) => ("/>".to_owned(), "a tag"),
            Nest::Element(name) => (format!("</{name}>"), "an element"),
        };
        self.missing_braces -= isize::from(nest == Nest::Curly && self.missing_braces > 0);
        self.scan.lacks_end_tag |= matches!(nest, Nest::Element(_));
        self.expects_operand = false;
        if self.leave_frame(at) {
            // Where a text is cut off, the innermost bracket speaks for all.
            let repeats = self.scan.patches.last().is_some_and(|last| last.span.end == at);
            let fault = (!repeats).then(|| fault(GapKind::Unexpected, opener, &format!("{what} is never closed")));
            self.insert(at, format!("{ROOM}{closer}"), fault);
        }
    }

    pub(super) fn push_frame(&mut self, nest: Nest<'t>, opener: Span) {
        let (indent, first_line) = (self.statement_indent, self.lines.len());
        let (after, limit, holds_function, angles) = Default::default();
        self.frames.push(Frame { nest, opener, indent, first_line, after, limit, holds_function, angles });
        self.expects_operand = true;
    }

    /// Ends the innermost bracket with the token that reaches to `end`, if that is any.
    pub(super) fn pop_frame(&mut self, end: usize) {
        let (start, &Frame { nest, indent, first_line, after, .. }) = (self.at, self.top());
        if start < end {
            self.take(end, Class::Close);
        }
        self.lines.truncate(first_line);
        self.statement_indent = self.statement_indent.min(indent);
        self.expects_operand = nest == Nest::Curly || matches!(after, "if" | "for" | "while");
        self.leave_frame(start as u32);
    }

    /// Blanks the contents, up to `end`, of a bracket that lies too deep. False if it lies within such a one.
    fn leave_frame(&mut self, end: u32) -> bool {
        let Some(frame) = self.frames.pop().filter(|_| self.frames.len() <= MAX_DEPTH) else { return false };
        if self.frames.len() == MAX_DEPTH {
            let span = Span::new(frame.opener.end, end);
            let insertion = if matches!(frame.nest, Nest::Element(_)) { ">" } else { ROOM }.to_owned();
            self.scan.patches.push(Patch { span, insertion, fault: Some(fault(TOO_DEEP.0, span, TOO_DEEP.1)) });
        }
        true
    }
}
