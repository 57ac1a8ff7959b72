//! Pairs up the brackets, quotes and tags of text that the parser refuses, and says how to close what is left open.
//!
//! A parser notices a missing `}` only at the end of the file. The indentation shows where it belongs.

mod brackets;
mod elements;

use rutter_model::{Fault, GapKind, Span};

use super::lexemes::{self, End};
use super::offsets::Patch;
use crate::builder::MAX_DEPTH;

/// A closing bracket that matches none of so many open ones closes nothing.
const MOST_SKIPPED: usize = 8;

const TOO_DEEP: (GapKind, &str) = (GapKind::TooDeep, "too many levels");

/// Room before a bracket that is put in, for what else may be missing there.
const ROOM: &str = "   ";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    /// A name, a keyword or a number.
    Word,
    Literal,
    Mark,
    /// A bracket, the head of a template, or the start of an element.
    Open,
    Close,
}

#[derive(Clone, Copy)]
pub(super) struct Token {
    pub(super) span: Span,
    pub(super) class: Class,
    /// The indentation of its line, if it is the first there.
    pub(super) indent: Option<u32>,
}

#[derive(Default)]
pub(super) struct Scan {
    pub(super) tokens: Vec<Token>,
    /// In order. With them the text's brackets pair up.
    pub(super) patches: Vec<Patch>,
    /// What each `${…}` holds, in the order of their ends.
    pub(super) holes: Vec<Span>,
    /// How many more braces open than close.
    missing_braces: isize,
    pub(super) lacks_end_tag: bool,
}

impl Scan {
    pub(super) fn of(text: &str) -> Self {
        Scanner::new(text, 0, false).run()
    }

    /// Believes the indentation, but only about what a count shows to be missing, since valid code may have any.
    pub(super) fn by_layout(text: &str) -> Self {
        match Self::of(text) {
            scan if scan.missing_braces == 0 && !scan.lacks_end_tag => scan,
            scan => Scanner::new(text, scan.missing_braces, scan.lacks_end_tag).run(),
        }
    }

    pub(super) fn has(&self, kind: GapKind) -> bool {
        self.patches.iter().filter_map(|patch| patch.fault.as_ref()).any(|fault| fault.kind == kind)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Nest<'t> {
    Round,
    Square,
    Curly,
    /// A template's `${`.
    Hole,
    /// An opening tag before its `>`.
    Tag(&'t str),
    Element(&'t str),
}

struct Frame<'t> {
    nest: Nest<'t>,
    opener: Span,
    /// That of the line on which its statement starts.
    indent: u32,
    /// Its first row in [`Scanner::lines`].
    first_line: usize,
    /// The token before it.
    after: &'t str,
    /// The first place that cannot be inside it.
    limit: Option<u32>,
    holds_function: bool,
    /// The `<` that may still be open in it.
    angles: usize,
}

struct Scanner<'t> {
    text: &'t str,
    at: usize,
    scan: Scan,
    /// The first stands for the file.
    frames: Vec<Frame<'t>>,
    /// For each line that starts directly in an open bracket, its indentation and the end of the token before it.
    lines: Vec<(u32, u32)>,
    /// Of the next token, if it is the first on its line.
    line_indent: Option<u32>,
    statement_indent: u32,
    expects_operand: bool,
    /// The bracket in which the latest conflict started.
    conflict_within: Span,
    last_comment_end: usize,
    /// What an earlier scan found, as far as it is not yet accounted for.
    missing_braces: isize,
    lacks_end_tag: bool,
}

impl<'t> Scanner<'t> {
    fn new(text: &'t str, missing_braces: isize, lacks_end_tag: bool) -> Self {
        let (scan, frames, lines) = Default::default();
        let mut scanner = Self {
            text,
            at: if text.starts_with("#!") { lexemes::line_end(text, 0) } else { 0 },
            scan,
            frames,
            lines,
            line_indent: Some(0),
            statement_indent: 0,
            expects_operand: true,
            conflict_within: Span::default(),
            last_comment_end: text.rfind("*/").map_or(0, |at| at + 2),
            missing_braces,
            lacks_end_tag,
        };
        scanner.push_frame(Nest::Curly, Span::default());
        scanner
    }

    fn run(mut self) -> Scan {
        while self.skip_blanks() {
            if let Some(end) = lexemes::conflict_marker(self.text, self.at) {
                self.conflict_marker(end);
                continue;
            }
            match self.top().nest {
                Nest::Tag(name) => self.in_tag(name),
                Nest::Element(_) => self.in_element(),
                _ => self.in_code(),
            }
        }
        while self.frames.len() > 1 {
            self.abandon();
        }
        self.insert(self.text.len() as u32, format!("\n{ROOM}"), None);
        self.scan.patches.sort_by_key(|patch| patch.span.start);
        self.scan
    }

    /// False at the end of the text.
    fn skip_blanks(&mut self) -> bool {
        let rest = self.rest().trim_start_matches(lexemes::is_blank);
        let blanks = &self.rest()[..self.rest().len() - rest.len()];
        if let Some((_, indent)) = blanks.rsplit_once('\n') {
            self.line_indent = Some(indent.bytes().map(|byte| if byte == b'\t' { 4 } else { 1 }).sum());
        }
        self.at += blanks.len();
        !rest.is_empty()
    }

    /// Both sides of a conflict are read, unless they open or close the same brackets.
    fn conflict_marker(&mut self, end: usize) {
        if self.rest().starts_with('<') {
            self.conflict_within = self.top().opener;
            return self.drop_until(end, Some((GapKind::Unexpected, "a merge conflict is not resolved")));
        }
        let is_whole = self.rest().starts_with('>') || self.conflict_within == self.top().opener;
        let theirs = (!is_whole).then(|| lexemes::rest_of_conflict(self.text, end)).flatten();
        self.drop_until(theirs.unwrap_or(end), None);
    }

    fn in_code(&mut self) {
        let (text, at, rest) = (self.text, self.at, self.rest());
        if let Some(end) = rest.starts_with(['{', '<']).then(|| lexemes::template_tag(text, at)).flatten() {
            return self.drop_until(end, Some((GapKind::Unparsed, "a template's tag")));
        }
        match rest.as_bytes()[0] {
            b'/' if self.skip_comment() => {}
            b'/' if self.expects_operand
                && let Some(end) = lexemes::regex(text, at) =>
            {
                self.operand(end, Class::Literal);
            }
            b'"' | b'\'' => self.quoted(lexemes::string(text, at)),
            b'`' => self.template(Class::Open, Class::Literal),
            b'(' => self.open(Nest::Round, at + 1),
            b'[' => self.open(Nest::Square, at + 1),
            b'{' => self.open_brace(),
            b')' => self.close(Nest::Round),
            b']' => self.close(Nest::Square),
            b'}' => self.close(Nest::Curly),
            b'<' if self.expects_operand && lexemes::opens_element(text, at) => self.open_tag(),
            _ if rest.starts_with(lexemes::is_in_word) => self.word(),
            _ => self.mark(),
        }
    }

    fn skip_comment(&mut self) -> bool {
        if self.rest().starts_with("//") {
            self.at = lexemes::line_end(self.text, self.at);
        } else if self.rest().starts_with("/*") {
            match lexemes::block_comment(self.text, self.at, self.last_comment_end) {
                Ok(end) => self.at = end,
                Err(end) => self.drop_until(end, Some((GapKind::Unexpected, "a comment is never closed"))),
            }
        } else {
            return false;
        }
        true
    }

    fn word(&mut self) {
        const BEFORE_OPERAND: [&str; 13] = [
            "await",
            "case",
            "default",
            "delete",
            "do",
            "else",
            "in",
            "instanceof",
            "of",
            "return",
            "throw",
            "typeof",
            "yield",
        ];
        let end = lexemes::word(self.text, self.at);
        let (word, is_member) = (&self.text[self.at..end], self.previous().ends_with('.'));
        self.top_mut().holds_function |= matches!(word, "function" | "class");
        // `import { a from "a"`
        if word == "from" && self.text[end..].trim_start().starts_with(['"', '\'']) {
            let before = self.previous_end();
            self.top_mut().limit.get_or_insert(before);
        }
        self.operand(end, Class::Word);
        self.expects_operand = !is_member && BEFORE_OPERAND.contains(&word);
    }

    fn mark(&mut self) {
        let end = lexemes::mark(self.text, self.at);
        let (mark, top) = (&self.text[self.at..end], self.top_mut());
        match mark {
            "<" | "<<" if top.angles >= MAX_DEPTH => return self.drop_until(end, Some(TOO_DEEP)),
            "<" | "<<" => top.angles += 1,
            ">" => top.angles = top.angles.saturating_sub(1),
            ";" | "&&" | "||" | "=" => top.angles = 0,
            _ => {}
        }
        if mark == ";" && matches!(top.nest, Nest::Round | Nest::Square) && top.after != "for" {
            return self.abandon();
        }
        self.take(end, Class::Mark);
        // These may also stand after an operand.
        self.expects_operand |= !matches!(mark, "!" | "++" | "--");
    }

    fn quoted(&mut self, end: End) {
        if let Err(end) = end {
            let fault = fault(GapKind::Unexpected, self.until(end), "a string is never closed");
            self.insert(end as u32, self.rest()[..1].to_owned(), Some(fault));
        }
        self.operand(end.unwrap_or_else(|end| end), Class::Literal);
    }

    /// A piece of a template, which is of the first class if a hole follows it, and else of the second.
    fn template(&mut self, before_hole: Class, last: Class) {
        match lexemes::template(self.text, self.at) {
            Ok(end) if self.text[..end].ends_with("${") => {
                let opener = Span::new(end as u32 - 2, end as u32);
                self.take(end, before_hole);
                self.push_frame(Nest::Hole, opener);
            }
            Ok(end) => self.operand(end, last),
            Err(end) => {
                let fault = fault(GapKind::Unexpected, self.until(end), "a template is never closed");
                self.insert(end as u32, "`".to_owned(), Some(fault));
                self.operand(end, last);
            }
        }
    }

    fn open_brace(&mut self) {
        // Blocks that lack their ends would else pile up until they lay too deep.
        if self.missing_braces > 0 && self.frames.len() > MAX_DEPTH / 2 && self.outdent(self.top()).is_some() {
            return self.abandon();
        }
        self.scan.missing_braces += 1;
        // `if (a {` and `function f( {`
        let is_spaced = self.previous_end() < self.at as u32 && self.line_indent.is_none();
        let is_block = is_spaced && (!self.expects_operand || matches!(self.previous(), "(" | ">"));
        let (before, top) = (self.previous_end(), self.top_mut());
        if is_block && matches!(top.nest, Nest::Round | Nest::Square) && !top.holds_function {
            top.limit.get_or_insert(before);
        }
        self.open(Nest::Curly, self.at + 1);
    }

    fn operand(&mut self, end: usize, class: Class) {
        self.take(end, class);
        self.expects_operand = false;
    }

    fn take(&mut self, end: usize, class: Class) {
        let indent = self.line_indent.take();
        if let Some(indent) = indent {
            self.lines.push((indent, self.previous_end()));
            self.statement_indent = indent;
        }
        self.scan.tokens.push(Token { span: self.until(end), class, indent });
        self.at = end;
    }

    fn drop_until(&mut self, end: usize, why: Option<(GapKind, &str)>) {
        let span = self.until(end);
        let fault = why.map(|(kind, cause)| fault(kind, span, cause));
        self.scan.patches.push(Patch { span, insertion: String::new(), fault });
        self.at = end;
    }

    fn insert(&mut self, at: u32, insertion: String, fault: Option<Fault>) {
        if self.frames.len() <= MAX_DEPTH {
            self.scan.patches.push(Patch { span: Span::new(at, at), insertion, fault });
        }
    }

    fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    fn until(&self, end: usize) -> Span {
        Span::new(self.at as u32, end as u32)
    }

    fn previous(&self) -> &'t str {
        self.scan.tokens.last().map_or("", |token| token.span.of(self.text))
    }

    fn previous_end(&self) -> u32 {
        self.scan.tokens.last().map_or(0, |token| token.span.end)
    }

    fn top(&self) -> &Frame<'t> {
        &self.frames[self.frames.len() - 1]
    }

    fn top_mut(&mut self) -> &mut Frame<'t> {
        let last = self.frames.len() - 1;
        &mut self.frames[last]
    }
}

fn fault(kind: GapKind, span: Span, cause: &str) -> Fault {
    Fault { kind, span, cause: cause.to_owned() }
}
