//! The C# that a Razor file stands for: its own code, in a frame that makes a class of it.
//!
//! Markup becomes the bodies of methods, and each component an object that is made. `z` is any name that the frame needs.

use std::ops::Range;

use crate::tree::Squeezed;

const MARKUP_START: &str = "void z(){";
/// Code and markup that lie within each other deeper than this are read as text.
const MAX_DEPTH: usize = 100;

const STATEMENTS: &[&str] = &["if", "for", "foreach", "while", "do", "switch", "try", "lock", "using"];
const VOID_ELEMENTS: &[&str] =
    &["area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"];

pub(super) fn to_csharp(text: &str) -> Squeezed {
    let bytes = text.as_bytes();
    let mut page = Page { text, bytes, at: 0, kept: 0, depth: 0, out: Squeezed::for_text(bytes) };
    page.add("class z{");
    page.add(MARKUP_START);
    page.markup(Until::End);
    page.kept = bytes.len();
    page.add("}}");
    page.out
}

struct Page<'t> {
    text: &'t str,
    bytes: &'t [u8],
    at: usize,
    /// The end of what was last copied.
    kept: usize,
    depth: usize,
    out: Squeezed,
}

#[derive(Clone, Copy, PartialEq)]
enum Until<'t> {
    End,
    LineEnd,
    Closing(&'t str),
}

/// What stands before and after an expression.
type Frame = (&'static str, &'static str);
const STATEMENT: Frame = ("z=(", ");");
const FURTHER_ENTRY: Frame = (",z=(", ")");

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

impl<'t> Page<'t> {
    fn add(&mut self, code: &str) {
        [" ", code, " "].concat().bytes().for_each(|byte| self.out.stand_in(byte, self.kept));
    }

    /// Copies the next bytes. It must follow [`Self::add`] unless it goes on from the last copy.
    fn copy(&mut self, length: usize) {
        let end = (self.at + length).min(self.bytes.len());
        self.out.keep(self.bytes, self.at..end);
        (self.at, self.kept) = (end, end);
    }

    fn peek(&self, ahead: usize) -> u8 {
        self.bytes.get(self.at + ahead).copied().unwrap_or(0)
    }

    fn rest(&self) -> &'t [u8] {
        &self.bytes[self.at.min(self.bytes.len())..]
    }

    fn length_while(&self, ahead: usize, goes_on: impl Fn(u8) -> bool) -> usize {
        self.rest().iter().skip(ahead).take_while(|&&byte| goes_on(byte)).count()
    }

    /// How far it is to just after the next `end` that starts at least `ahead` bytes on, or else to the end of the text.
    fn length_through(&self, ahead: usize, end: &str) -> usize {
        let found = self.rest().get(ahead..).and_then(|rest| memchr::memmem::find(rest, end.as_bytes()));
        found.map_or(self.rest().len(), |at| ahead + at + end.len())
    }

    fn slice(&self, range: Range<usize>) -> &'t str {
        self.text.get(range).unwrap_or_default()
    }

    fn word(&self, ahead: usize) -> &'t str {
        self.slice(self.at + ahead..self.at + ahead + self.length_while(ahead, is_in_word))
    }

    fn blanks(&self, ahead: usize) -> usize {
        self.length_while(ahead, |byte| byte.is_ascii_whitespace())
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self)) {
        self.depth += 1;
        if self.depth <= MAX_DEPTH {
            read(self);
        } else {
            self.at += 1;
        }
        self.depth -= 1;
    }

    fn markup(&mut self, until: Until<'t>) {
        let is_raw = matches!(until, Until::Closing("script" | "style"));
        let mut open = 0_usize;
        while self.at < self.bytes.len() {
            match self.peek(0) {
                b'\n' if until == Until::LineEnd => return,
                b'@' => self.transition(until == Until::End),
                b'<' if self.peek(1) == b'/' => {
                    self.at += "</".len();
                    if until == Until::Closing(self.tag_name(0)) {
                        let Some(fewer) = open.checked_sub(1) else { return self.at += self.length_through(0, ">") };
                        open = fewer;
                    }
                }
                b'<' if self.peek(1).is_ascii_alphabetic() && !is_raw => match self.tag() {
                    Some(name @ ("script" | "style")) => self.nested(|page| page.markup(Until::Closing(name))),
                    Some(name) => open += usize::from(until == Until::Closing(name)),
                    None => {}
                },
                _ => self.at += 1,
            }
        }
    }

    fn tag_name(&self, ahead: usize) -> &'t str {
        let length = self.length_while(ahead, |byte| is_in_word(byte) || b"-.:".contains(&byte));
        self.slice(self.at + ahead..self.at + ahead + length)
    }

    /// An element that stands in code.
    fn element(&mut self) {
        if self.rest().starts_with(b"<!--") {
            self.at += self.length_through(0, "-->");
        } else if let Some(name) = self.tag() {
            self.markup(Until::Closing(name));
        }
    }

    /// Reads an opening tag, and gives its name if content follows.
    fn tag(&mut self) -> Option<&'t str> {
        self.at += "<".len();
        let name = self.tag_name(0);
        let is_component = name.starts_with(char::is_uppercase) && !name.contains(['-', ':']);
        self.add(if is_component { "z=new" } else { "z=" });
        if is_component || name == "partial" {
            self.copy(name.len());
        } else {
            self.at += name.len();
            self.add("z");
        }
        self.add(if is_component { "{z=z" } else { "(z" });
        while self.at < self.bytes.len() && !b"<>".contains(&self.peek(0)) {
            self.attribute(name, is_component);
        }
        self.add(if is_component { "};" } else { ");" });
        let is_closed = self.bytes[..self.at.min(self.bytes.len())].ends_with(b"/") || VOID_ELEMENTS.contains(&name);
        self.at += usize::from(self.peek(0) == b'>');
        (!is_closed).then_some(name)
    }

    fn attribute(&mut self, tag: &str, is_component: bool) {
        let is_directive = self.peek(0) == b'@';
        let name = self.tag_name(is_directive.into());
        let length = usize::from(is_directive) + name.len();
        let equals = length + self.blanks(length);
        if name.is_empty() || self.peek(equals) != b'=' {
            return match is_directive && !name.contains([':', '-']) {
                true => self.inline(FURTHER_ENTRY),
                false => self.at += length.max(1),
            };
        }
        let start = self.at + equals + 1 + self.blanks(equals + 1);
        let parameter = if is_directive { name.strip_prefix("bind-").unwrap_or_default() } else { name };
        let is_parameter = is_component
            && parameter.starts_with(char::is_uppercase)
            && parameter.bytes().all(is_in_word)
            && parameter != "Context";
        self.add(",");
        if is_parameter {
            self.at += length - parameter.len();
            self.copy(parameter.len());
        }
        self.add(if is_parameter { "=" } else { "z=" });
        self.at = start;
        let quote = Some(self.peek(0)).filter(|byte| b"\"'".contains(byte));
        let ends = |byte: u8| quote.map_or(byte.is_ascii_whitespace() || byte == b'>', |quote| byte == quote);
        self.at += usize::from(quote.is_some());
        let value = self.slice(self.at..self.at + self.length_while(0, |byte| !ends(byte)));
        let is_path = !value.is_empty() && value.bytes().all(|byte| is_in_word(byte) || byte == b'.');
        let is_code = match name {
            _ if quote.is_none() || value.trim().is_empty() || value.starts_with('@') => false,
            _ if is_directive => !matches!(name.rsplit(':').next(), Some("formname" | "event" | "format")),
            "model" => tag == "partial",
            _ => is_parameter && looks_like_code(name, value),
        };
        match name {
            "Context" if is_component && is_path => self.between("z is var", value.len(), ""),
            "asp-for" | "asp-validation-for" if is_path => self.between("z.", value.len(), ""),
            "name" if tag == "partial" && quote == Some(b'"') && !value.contains('@') => {
                self.at -= 1;
                return self.between("z,", value.len() + 2, "");
            }
            _ if is_code => {
                self.add("(");
                self.code(quote);
                self.add(")");
            }
            _ if self.peek(0) == b'@' && (self.peek(1) == b'(' || is_in_word(self.peek(1))) => self.inline(("(", ")")),
            _ => self.add("z"),
        }
        while self.at < self.bytes.len() && !ends(self.peek(0)) {
            if self.peek(0) == b'@' { self.inline(FURTHER_ENTRY) } else { self.at += 1 }
        }
        self.at += usize::from(quote.is_some());
    }

    fn between(&mut self, before: &str, length: usize, after: &str) {
        self.add(before);
        self.copy(length);
        self.add(after);
    }

    /// What starts with an `@` in markup.
    fn transition(&mut self, is_outermost: bool) {
        let word = self.word(1);
        let next = self.peek(1 + word.len() + self.blanks(1 + word.len()));
        if self.peek(1) == b'{' {
            self.at += "@{".len();
            self.add("");
            self.code(None);
            self.at += "}".len();
        } else if self.follows_word() || is_outermost && !(word == "using" && next == b'(') && self.directive(word) {
            self.at += usize::from(self.follows_word());
        } else if STATEMENTS.contains(&word) {
            self.at += "@".len();
            self.statement();
        } else {
            self.inline(STATEMENT);
        }
    }

    /// As the `@` of a mail address does.
    fn follows_word(&self) -> bool {
        let previous = self.at.checked_sub(1).and_then(|at| self.bytes.get(at));
        self.peek(0) == b'@' && previous.is_some_and(u8::is_ascii_alphanumeric) && is_in_word(self.peek(1))
    }

    /// Reads the directive that starts here, if one does.
    fn directive(&mut self, word: &str) -> bool {
        let keyword = "@".len() + word.len();
        let gap = self.length_while(keyword, |byte| byte == b' ' || byte == b'\t');
        if matches!(word, "code" | "functions") && self.peek(keyword + self.blanks(keyword)) == b'{' {
            self.at += keyword + self.blanks(keyword) + "{".len();
            self.add("}");
            self.code(None);
            self.at += "}".len();
            self.add(MARKUP_START);
            return true;
        }
        if gap == 0 && (word != "page" || !matches!(self.peek(keyword), b'\r' | b'\n' | 0)) {
            return false;
        }
        let start = self.at + keyword + gap;
        let line = self.slice(start..start + self.length_while(keyword + gap, |byte| byte != b'\n'));
        let line = line.split("@*").next().unwrap_or(line).trim_end().trim_end_matches(';');
        let (before, after) = match word {
            "inject" => ("]", ";"),
            "page" if line.is_empty() => ("]z z", ";"),
            "page" => ("]z z=", ";"),
            "attribute" => ("]", "z z;"),
            "using" if line.contains('=') => ("]z", "=("),
            "using" | "model" | "inherits" | "implements" | "layout" | "namespace" | "typeparam" => ("]", "z;"),
            "section" => {
                self.at = start;
                return true;
            }
            "addTagHelper" | "removeTagHelper" | "tagHelperPrefix" | "preservewhitespace" | "rendermode" => {
                self.at = start + line.len();
                return true;
            }
            _ => return false,
        };
        self.kept = self.at;
        self.between("}[", keyword, before);
        self.at = start;
        let head = if word == "typeparam" { self.word(0) } else { line };
        match line.split_once('=').filter(|_| word == "using") {
            Some((alias, target)) => {
                self.between("", alias.len(), after);
                self.at += "=".len();
                self.between("", target.len(), ")null;");
            }
            None => self.between("", head.len(), after),
        }
        self.at = start + line.len();
        self.add(MARKUP_START);
        true
    }

    /// An expression or a comment that starts with an `@`.
    fn inline(&mut self, (before, after): Frame) {
        match self.peek(1) {
            b'*' => return self.comment(),
            b'@' => return self.at += "@@".len(),
            _ if self.follows_word() => return self.at += 1,
            next if next == b'(' || is_in_word(next) && !next.is_ascii_digit() => self.at += "@".len(),
            _ => return self.at += 1,
        }
        self.add(before);
        if self.peek(0) == b'(' {
            self.brackets();
            return self.add(after);
        }
        if self.word(0) == "await" {
            self.copy("await".len() + self.blanks("await".len()));
        }
        self.copy(self.word(0).len());
        loop {
            let mark = usize::from(b"?!".contains(&self.peek(0)));
            match self.peek(mark) {
                b'.' if self.word(mark + 1).starts_with(|first: char| first.is_alphabetic() || first == '_') => {
                    self.copy(mark + 1 + self.word(mark + 1).len());
                }
                b'(' | b'[' => {
                    self.copy(mark);
                    self.brackets();
                }
                _ => return self.add(after),
            }
        }
    }

    fn comment(&mut self) {
        let end = self.at + self.length_through("@*".len(), "*@");
        self.add("");
        b"/**/".iter().for_each(|&byte| self.out.stand_in(byte, self.at));
        (self.at, self.kept) = (end, end);
        self.add("");
    }

    /// From a keyword to the end of its last block.
    fn statement(&mut self) {
        self.add("");
        let is_do = self.word(0) == "do";
        loop {
            let mut keyword = "";
            while !b"{;<@\0".contains(&self.peek(0)) {
                match self.word(0) {
                    _ if self.peek(0) == b'(' => self.brackets(),
                    "" => self.copy(1),
                    word => {
                        keyword = word;
                        self.copy(word.len());
                    }
                }
            }
            if self.peek(0) != b'{' || is_do && keyword == "while" {
                return self.add(";");
            }
            self.brackets();
            let next = self.word(self.blanks(0));
            if !(matches!(next, "else" | "catch" | "finally") || is_do && next == "while") {
                return;
            }
        }
    }

    fn brackets(&mut self) {
        self.copy(1);
        self.code(None);
        self.copy(1);
    }

    /// Copies C# up to a bracket that it did not open, or up to the quote that ends an attribute.
    fn code(&mut self, quote: Option<u8>) {
        self.nested(|page| {
            // Markup may stand wherever a statement may.
            let (mut open, mut last) = (0_usize, page.bytes[..page.at.min(page.bytes.len())].last().copied());
            while let Some(&byte) = page.rest().first() {
                let (starts_statement, next) = (last.is_some_and(|it| b"{};:".contains(&it)), page.peek(1));
                match byte {
                    _ if Some(byte) == quote && open == 0 => return,
                    b')' | b']' | b'}' if open == 0 => return,
                    b'/' if next == b'/' || next == b'*' => {
                        page.copy(page.length_through(2, if next == b'/' { "\n" } else { "*/" }));
                        continue;
                    }
                    b'@' if next == b'*' => {
                        page.comment();
                        continue;
                    }
                    b'<' if starts_statement && (next.is_ascii_alphabetic() || next == b'!') => {
                        page.element();
                        page.add("");
                        continue;
                    }
                    b'@' if next == b'<' => {
                        page.at += "@".len();
                        page.add("z=>{");
                        page.element();
                        page.add("}");
                    }
                    b'@' if starts_statement && !page.is_verbatim() => {
                        if next == b':' {
                            page.at += "@:".len();
                            page.markup(Until::LineEnd);
                        } else {
                            page.transition(false);
                        }
                        page.add("");
                        continue;
                    }
                    b'"' | b'\'' => page.copy(page.string_length()),
                    _ => {
                        open = open + usize::from(b"([{".contains(&byte)) - usize::from(b")]}".contains(&byte));
                        page.copy(1);
                    }
                }
                last = if byte.is_ascii_whitespace() { last } else { Some(byte) };
            }
        });
    }

    /// Whether the `@` here is C#'s own, as in `@"a"` and in `new { @class = "b" }`.
    fn is_verbatim(&self) -> bool {
        let name = "@".len() + self.word(1).len();
        b"\"$".contains(&self.peek(1)) || name > 1 && self.peek(name + self.blanks(name)) == b'='
    }

    /// That of the string or the character which starts here.
    fn string_length(&self) -> usize {
        let (before, quote) = (&self.bytes[..self.at], self.peek(0));
        if self.rest().starts_with(b"\"\"\"") && !before.ends_with(b"@") {
            return self.length_through(3, "\"\"\"");
        }
        let is_verbatim = before.ends_with(b"@") || before.ends_with(b"@$");
        let mut length = 1;
        while length < self.rest().len() {
            match self.peek(length) {
                b'\\' if !is_verbatim => length += 2,
                b'"' if is_verbatim && self.peek(length + 1) == b'"' => length += 2,
                byte if byte == quote || byte == b'\n' && !is_verbatim => break,
                _ => length += 1,
            }
        }
        length + 1
    }
}

/// A component takes an attribute's value as code unless its parameter is a string, which this file does not say.
/// A capitalised word is as often a title, so it counts only for a callback.
fn looks_like_code(name: &str, value: &str) -> bool {
    let head = value.trim_start_matches('!');
    let (path, rest) =
        head.split_at(head.bytes().take_while(|&byte| is_in_word(byte) || b".?".contains(&byte)).count());
    let is_callback = name.starts_with("On") || name.ends_with("Changed") || name.ends_with("Callback");
    let is_member = path.contains('.') || !path.starts_with(char::is_uppercase) || is_callback;
    let is_path = path.starts_with(|first: char| first.is_alphabetic() || first == '_') && !path.ends_with(['.', '?']);
    let is_lambda = value.split_once("=>").is_some_and(|(before, _)| before.split_whitespace().count() <= 5);
    is_lambda || is_path && (rest.is_empty() && is_member || rest.starts_with('('))
}
