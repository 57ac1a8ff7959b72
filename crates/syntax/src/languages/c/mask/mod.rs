//! Rewrites, in place, the uses of macros that the grammar cannot read. No macro is expanded: each is
//! told by where it stands and how it is spelled. Only the parser sees the result, so even a line end
//! may be overwritten.

mod arguments;
mod declarations;
mod directives;
mod invocations;
mod rarities;

use std::borrow::Cow;

use super::tokens::{Class, Token, Word, classify, looks_like_macro, tokens};

/// What the innermost braces hold.
#[derive(Clone, Copy, PartialEq)]
enum Context<'t> {
    File,
    /// The members of the type with this name.
    Record(&'t str),
    Statements,
    /// Enumerators or initial values.
    List,
}

struct Level<'t> {
    context: Context<'t>,
    /// For each open parenthesis, whether it holds the arguments of a call.
    parentheses: Vec<bool>,
    /// What a brace would open, by what the statement has said so far.
    announced: Option<Context<'t>>,
    /// The token at which the current statement starts.
    statement: usize,
}

struct Mask<'t> {
    cpp: bool,
    out: Vec<u8>,
    tokens: Vec<Token<'t>>,
    /// For each `(`, its `)`.
    partners: Vec<u32>,
    level: Level<'t>,
    outer: Vec<Level<'t>>,
    /// The brace that last closed a type's body.
    record_end: Option<usize>,
}

pub(super) fn mask(text: &str, cpp: bool) -> Cow<'_, str> {
    let mut out = text.as_bytes().to_vec();
    let tokens = directives::mask(&tokens(text, 0, true), &mut out);
    let level = Level { context: Context::File, parentheses: Vec::new(), announced: None, statement: 0 };
    let mut mask = Mask { cpp, out, partners: partners(&tokens), tokens, level, outer: Vec::new(), record_end: None };
    let mut at = 0;
    while at < mask.tokens.len() {
        at = if mask.tokens[at].is_word() {
            mask.word(at)
        } else {
            mask.argument_mark(at).or_else(|| mask.rarity(at)).unwrap_or_else(|| mask.mark(at))
        };
    }
    String::from_utf8(mask.out).map_or(Cow::Borrowed(text), Cow::Owned)
}

fn partners(tokens: &[Token<'_>]) -> Vec<u32> {
    let (mut partners, mut open) = (vec![0; tokens.len()], Vec::new());
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            "(" => open.push(index),
            ")" => open.pop().into_iter().for_each(|opening| partners[opening] = index as u32),
            _ => {}
        }
    }
    partners
}

impl<'t> Mask<'t> {
    fn token(&self, at: usize) -> Token<'t> {
        self.tokens.get(at).copied().unwrap_or(Token::EDGE)
    }

    fn text(&self, at: usize) -> &'t str {
        self.token(at).text
    }

    fn kind(&self, at: usize) -> Option<Word> {
        self.token(at).is_word().then(|| classify(self.text(at), self.cpp))
    }

    fn is_name(&self, at: usize) -> bool {
        self.kind(at) == Some(Word::Name)
    }

    fn is_macro(&self, at: usize) -> bool {
        looks_like_macro(self.text(at)) && self.is_name(at)
    }

    /// The token after the word at `at` and its parenthesised arguments, if it has any.
    fn after_arguments(&self, at: usize) -> usize {
        self.partners.get(at + 1).filter(|&&close| close != 0).map_or(at, |&close| close as usize) + 1
    }

    fn blank(&mut self, tokens: std::ops::Range<usize>) {
        for token in &self.tokens[tokens] {
            self.out[token.start..token.end()].fill(b' ');
        }
    }

    /// Writes `mark` in the white space after a token, if there is any.
    fn append(&mut self, token: usize, mark: u8) {
        if let Some(space) = self.out.get_mut(self.tokens[token].end()).filter(|byte| byte.is_ascii_whitespace()) {
            *space = mark;
        }
    }

    /// Makes a run of tokens into one that is a single `byte`, and gives the token after it.
    fn replace(&mut self, tokens: std::ops::Range<usize>, byte: u8) -> usize {
        self.blank(tokens.clone());
        self.out[self.tokens[tokens.start].start] = byte;
        tokens.end
    }

    fn is_in_call(&self) -> bool {
        self.level.parentheses.last() == Some(&true)
    }

    fn holds_declarations(&self) -> bool {
        matches!(self.level.context, Context::File | Context::Record(_))
    }

    /// Deals with what starts at a word, and gives the next token to look at.
    fn word(&mut self, at: usize) -> usize {
        match self.text(at) {
            "namespace" if self.cpp => self.level.announced = Some(Context::File),
            "extern" if self.token(at + 1).class == Class::Literal => {
                self.level.announced = (self.text(at + 2) == "{").then_some(Context::File);
                self.level.statement = at + 2;
                return at + 2;
            }
            "asm" | "__asm" | "__asm__" => return self.assembly(at),
            word if word.starts_with("asm_") && (word.ends_with("_goto") || self.text(at + 1) == "volatile") => {
                return self.assembly(at);
            }
            "template" if self.cpp => return self.template_head(at),
            _ => {}
        }
        if let Some(next) = self.rare_word(at) {
            return next;
        }
        self.statement_macro(at).unwrap_or_else(|| self.declaration(at))
    }

    fn mark(&mut self, at: usize) -> usize {
        let (before, is_top) = (at.wrapping_sub(1), self.level.parentheses.is_empty());
        match self.text(at) {
            "(" => {
                let is_call = !self.holds_declarations() && self.is_name(before);
                self.level.parentheses.push(is_call);
                if is_top && self.level.announced != Some(Context::List) {
                    self.level.announced = None;
                }
            }
            ")" | "]" => {
                let was_call = self.text(at) == ")" && self.level.parentheses.pop() == Some(true);
                if self.level.parentheses.is_empty() && self.holds_declarations() {
                    return self.trailing_attributes(at + 1);
                } else if self.level.parentheses.is_empty() && was_call {
                    self.end_loop_macro(at);
                    self.end_list_macro(at);
                } else if self.text(at) == "]" && self.text(at + 1).starts_with("__") {
                    return self.trailing_attributes(at + 1);
                }
            }
            "=" if is_top => self.level.announced = Some(Context::List),
            "{" => self.open_brace(at),
            "}" => {
                if matches!(self.level.context, Context::Record(_)) {
                    self.record_end = Some(at);
                }
                if let Some(outer) = self.outer.pop() {
                    self.level = outer;
                }
                if self.record_end != Some(at) {
                    self.start_statement(at + 1);
                } else {
                    self.level.announced = None;
                    return self.record_attributes(at + 1);
                }
            }
            ":" if matches!(self.level.context, Context::Record(_)) && self.is_padding(at) => {
                self.blank(self.level.statement..at + 3);
            }
            ";" if self.text(before) == ";" && self.holds_declarations() => {
                self.blank(at..at + 1);
                self.start_statement(at + 1);
            }
            ";" if is_top => self.start_statement(at + 1),
            ":" if matches!(self.text(before), "public" | "private" | "protected") => self.start_statement(at + 1),
            _ => {}
        }
        at + 1
    }

    fn start_statement(&mut self, at: usize) {
        (self.level.statement, self.level.announced) = (at, None);
    }

    fn open_brace(&mut self, at: usize) {
        let before = self.text(at.wrapping_sub(1));
        let is_in_expression = !self.level.parentheses.is_empty() || self.level.context == Context::List;
        let context = match self.level.announced {
            _ if matches!(before, "(" | "const" | "mutable" | "noexcept" | "override") => Context::Statements,
            _ if before == ")" && (self.cpp || self.level.announced.is_none()) => Context::Statements,
            _ if is_in_expression => Context::List,
            announced => announced.unwrap_or(Context::Statements),
        };
        let inner = Level { context, parentheses: Vec::new(), announced: None, statement: at + 1 };
        self.outer.push(std::mem::replace(&mut self.level, inner));
    }

    /// The token after the template arguments that open at `at`.
    fn after_angles(&self, at: usize) -> Option<usize> {
        const LONGEST: usize = 200;
        if !self.cpp || self.text(at) != "<" {
            return None;
        }
        let (mut depth, mut next) = (0, at);
        while next < at + LONGEST {
            match self.text(next) {
                "<" => depth += 1,
                ">" if depth == 1 => return Some(next + 1),
                ">" => depth -= 1,
                "(" => next = self.after_arguments(next - 1).max(next + 1) - 1,
                "" | ";" | "{" | "}" | ")" => return None,
                _ => {}
            }
            next += 1;
        }
        None
    }
}
