//! The tokens that give code its shape: those that Black and its like leave alone, each in one spelling.

use ruff_python_ast::token::{Token, TokenKind as T};
use ruff_text_size::Ranged;
use rutter_model::Span;

use crate::builder::{Source, Spanned, Tokens};

/// Stands for the comma that makes a tuple of one item.
const SINGLE: &str = "<single>";

/// Also notes the comments in `source`.
pub(super) fn read(code: &str, all: &[Token], source: &mut Source<'_>, keeps_strings: bool) -> Tokens {
    let mut shape = Shape::new(all.len());
    let (mut open_strings, mut outermost) = (0u32, 0);
    for (index, token) in all.iter().enumerate() {
        let (kind, span) = (token.kind(), token.range().span());
        match kind {
            T::Comment => source.comments.push(span.start..span.end),
            T::NonLogicalNewline | T::Indent => {}
            _ => shape.add(kind, span.start, span.of(code), &all[index + 1..]),
        }
        if keeps_strings {
            outermost = if open_strings == 0 { span.start } else { outermost };
            open_strings += u32::from(matches!(kind, T::String | T::FStringStart | T::TStringStart));
            if matches!(kind, T::String | T::FStringEnd | T::TStringEnd) {
                open_strings = open_strings.saturating_sub(1);
                shape.tokens.strings.extend((open_strings == 0).then_some(Span::new(outermost, span.end)));
            }
        }
    }
    shape.tokens
}

struct Shape {
    tokens: Tokens,
    /// How many tokens have been kept.
    count: u32,
    /// The brackets that are open.
    groups: Vec<Group>,
    /// The last token, other than a parenthesis that opens a group.
    previous: T,
    /// The first token of the statement.
    head: T,
    /// Where the last statement ended.
    line_end: u32,
    /// The commas outside brackets since the last `=`, `in` or statement, and where the last of them is.
    bare_commas: (u32, u32),
}

struct Group {
    /// Parentheses that are not those of a call or of parameters.
    only_groups: bool,
    /// The token before it.
    after: T,
    /// How many tokens had been kept before it.
    first: u32,
    commas: u32,
    has_operator: bool,
}

impl Shape {
    fn new(capacity: usize) -> Self {
        let tokens = Tokens::with_capacity(capacity * 3 / 4);
        Self {
            tokens,
            count: 0,
            groups: Vec::new(),
            previous: T::Newline,
            head: T::Newline,
            line_end: 0,
            bare_commas: (0, 0),
        }
    }

    fn keep(&mut self, at: u32, text: &str) {
        self.tokens.push(at, text);
        self.count += 1;
    }

    fn add(&mut self, kind: T, at: u32, text: &str, following: &[Token]) {
        if self.previous == T::Newline {
            self.head = kind;
        }
        if matches!(kind, T::Newline | T::Semi | T::Equal | T::In)
            && self.groups.is_empty()
            && let ((1, comma), T::Comma) = (std::mem::take(&mut self.bare_commas), self.previous)
        {
            self.keep(comma, SINGLE);
        }
        match kind {
            T::Name => self.keep(at, text),
            // A block's end belongs to no definition that starts after it, nor to one that it is the end of.
            T::Dedent => return self.keep(self.line_end, "<end>"),
            T::Newline => {
                self.line_end = at;
                self.groups.clear();
                if opens_block(self.head) && self.previous != T::Colon {
                    self.keep(at, "<end>");
                }
            }
            T::Semi => {}
            T::Comma => match self.groups.last_mut() {
                Some(group) => group.commas += 1,
                None => self.bare_commas = (self.bare_commas.0 + 1, at),
            },
            T::Lpar | T::Lsqb | T::Lbrace => {
                let lists_bases = self.head == T::Class && self.groups.is_empty();
                let only_groups = kind == T::Lpar && (lists_bases || !ends_operand(self.previous));
                let (after, first) = (if lists_bases { T::Class } else { self.previous }, self.count);
                self.groups.push(Group { only_groups, after, first, commas: 0, has_operator: false });
                if only_groups {
                    return;
                }
                self.keep(at, text);
            }
            T::Rpar | T::Rsqb | T::Rbrace => match self.groups.pop().filter(|group| group.only_groups) {
                Some(group) => self.close(&group, at, following),
                None => self.keep(at, text),
            },
            T::String | T::FStringStart | T::TStringStart => self.string(at, text),
            T::FStringMiddle | T::TStringMiddle => self.content(at, text),
            T::FStringEnd | T::TStringEnd => self.keep(at, "\""),
            T::Int | T::Float | T::Complex => self.number(kind, at, text),
            _ => {
                if let Some(group) = self.groups.last_mut() {
                    group.has_operator |= is_operator(kind) || matches!(kind, T::If | T::Lambda | T::In);
                }
                self.keep(at, text);
            }
        }
        self.previous = kind;
    }

    /// A formatter adds and removes parentheses only where they mean nothing. Others are kept, by how much they hold.
    fn close(&mut self, group: &Group, at: u32, following: &[Token]) {
        let mut following = following.iter().map(Token::kind).filter(|kind| !kind.is_trivia());
        let next = following.next().unwrap_or(T::Newline);
        let has_next_item = next == T::Comma && !matches!(following.next(), Some(T::Rpar | T::Rsqb | T::Rbrace));
        let is_operand = is_operator(group.after) || is_operator(next) || matches!(next, T::Dot | T::Lpar | T::Lsqb);
        let is_item = matches!(group.after, T::Comma | T::Lpar | T::Lsqb | T::Lbrace) || has_next_item;
        let is_tuple = group.commas > 0 || self.count == group.first;
        match group.after {
            T::Class | T::Import | T::With | T::Del => {}
            _ if group.commas == 1 && self.previous == T::Comma => self.keep(at, SINGLE),
            _ if is_tuple && (is_operand || is_item) || is_operand && group.has_operator => {
                self.keep(at, &format!("){}", self.count - group.first));
            }
            _ => {}
        }
    }

    fn string(&mut self, at: u32, text: &str) {
        let (prefix, quoted) = text.split_at(text.find(['"', '\'']).unwrap_or(0));
        for (letter, mark) in [(b'b', "<b>"), (b'f', "<f>"), (b'r', "<r>"), (b't', "<t>")] {
            if prefix.bytes().any(|byte| byte.eq_ignore_ascii_case(&letter)) {
                self.keep(at, mark);
            }
        }
        let is_docstring = self.groups.is_empty() && matches!(self.previous, T::Newline | T::Colon);
        self.content(at, if is_docstring { quoted.trim_matches(['"', '\'']).trim() } else { quoted });
    }

    fn content(&mut self, at: u32, text: &str) {
        match text.contains('\\') {
            true => self.tokens.push_string(at, &with_plain_escapes(text)),
            false => self.tokens.push_string(at, text),
        }
        self.count += 1;
    }

    fn number(&mut self, kind: T, at: u32, text: &str) {
        if text.bytes().all(|byte| byte.is_ascii_digit()) {
            return self.keep(at, text);
        }
        let value = text.trim_end_matches(['j', 'J']).replace('_', "").parse::<f64>().ok().filter(|_| kind != T::Int);
        let unit = if kind == T::Complex { "j" } else { "" };
        self.keep(at, &value.map_or_else(|| text.to_ascii_lowercase(), |value| format!("{value:e}{unit}")));
    }
}

/// A change of quotes changes which of them are escaped, and a character's number may be in either case.
fn with_plain_escapes(text: &str) -> String {
    let mut pieces = text.split('\\');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        plain.extend((!piece.starts_with(['"', '\''])).then_some('\\'));
        let digits = match piece.as_bytes().first() {
            Some(b'x') => 2,
            Some(b'u') => 4,
            Some(b'U') => 8,
            _ => 0,
        };
        let number = plain.len() + 1..plain.len() + 1 + digits;
        plain.push_str(piece);
        plain.get_mut(number).into_iter().for_each(str::make_ascii_lowercase);
    }
    plain
}

fn opens_block(head: T) -> bool {
    use T::{Async, Case, Class, Def, Elif, Else, Except, Finally, For, If, Try, While, With};
    matches!(head, Async | Case | Class | Def | Elif | Else | Except | Finally | For | If | Try | While | With)
}

fn ends_operand(kind: T) -> bool {
    matches!(kind, T::Name | T::Rpar | T::Rsqb | T::Rbrace | T::String | T::FStringEnd)
}

fn is_operator(kind: T) -> bool {
    matches!(kind, T::Plus | T::Minus | T::Star | T::Slash | T::DoubleSlash | T::Percent | T::DoubleStar | T::At)
        || matches!(kind, T::Vbar | T::Amper | T::CircumFlex | T::Tilde | T::LeftShift | T::RightShift)
        || matches!(kind, T::Less | T::Greater | T::LessEqual | T::GreaterEqual | T::EqEqual | T::NotEqual)
        || matches!(kind, T::And | T::Or | T::Not | T::Is | T::Await)
}
