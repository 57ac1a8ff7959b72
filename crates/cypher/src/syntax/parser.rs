//! The parser's place among the tokens, and its limits.

use super::lexer::{Kind, Token};
use super::{Expr, Offset, Op, Variable};
use crate::vocabulary::Vocabulary;
use crate::{Error, Result};

/// Parsing recurses through every rule of the grammar for each pair of brackets.
const DEEPEST: usize = 32;
/// Binding and evaluating recurse once for each level of a tree, which each `+` of a chain makes taller.
const TALLEST: usize = 64;
/// Running recurses once for each clause and each node of a pattern.
const MOST_STEPS: usize = 200;

pub(super) struct Parser<'a> {
    query: &'a str,
    pub(super) vocabulary: &'a Vocabulary,
    tokens: Vec<Token<'a>>,
    next: usize,
    depth: usize,
    steps: usize,
    /// The greatest height of an expression so far in the current subquery.
    tallest: usize,
    /// How many comprehensions around this place still wait for their `|`.
    pub(super) awaited_bars: usize,
}

impl<'a> Parser<'a> {
    pub(super) fn new(query: &'a str, vocabulary: &'a Vocabulary) -> Result<Self> {
        let tokens = super::lexer::tokens(query)?;
        Ok(Self { query, vocabulary, tokens, next: 0, depth: 0, steps: 0, tallest: 0, awaited_bars: 0 })
    }

    pub(super) fn peek(&self, ahead: usize) -> &Token<'a> {
        &self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    pub(super) fn at(&self) -> Offset {
        self.peek(0).at
    }

    pub(super) fn advance(&mut self) {
        self.next += 1;
    }

    /// Whether these keywords and symbols come after the next `ahead` tokens.
    pub(super) fn sees_at(&self, ahead: usize, texts: &[&str]) -> bool {
        (ahead..).zip(texts).all(|(ahead, text)| self.peek(ahead).text.eq_ignore_ascii_case(text))
    }

    pub(super) fn sees(&self, text: &str) -> bool {
        self.sees_at(0, &[text])
    }

    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.sees(text);
        self.next += usize::from(found);
        found
    }

    pub(super) fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    /// Takes the next token if it is in the table.
    pub(super) fn eat_one_of<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        table.iter().find(|(text, _)| self.eat(text)).map(|&(_, meaning)| meaning)
    }

    pub(super) fn expected(&self, what: &str) -> Error {
        let token = self.peek(0);
        let found = match token.kind {
            Kind::End => "the end of the query".to_owned(),
            Kind::Text(_) => "a string".to_owned(),
            _ => format!("`{}`", token.text.chars().take(40).collect::<String>()),
        };
        Error::at(token.at, format!("expected {what}, but found {found}"))
    }

    pub(super) fn name_at(&self, ahead: usize) -> Option<&str> {
        match self.peek(ahead) {
            Token { kind: Kind::Word, text, .. } => Some(text),
            Token { kind: Kind::Quoted(name), .. } => Some(name),
            _ => None,
        }
    }

    pub(super) fn name(&mut self, what: &str) -> Result<String> {
        let name = self.name_at(0).ok_or_else(|| self.expected(what))?.to_owned();
        self.advance();
        Ok(name)
    }

    pub(super) fn variable(&mut self) -> Result<Variable> {
        let at = self.at();
        Ok(Variable::new(self.name("a variable")?, at))
    }

    /// The query from `start` to the end of the last token taken.
    pub(super) fn text_since(&self, start: Offset) -> &'a str {
        let last = &self.tokens[self.next - 1];
        &self.query[start.0..last.at.0 + last.text.len()]
    }

    /// One or more, with commas between them.
    pub(super) fn separated<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(",") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number, with commas between them, and then `close`.
    pub(super) fn until<T>(&mut self, close: &str, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let items = if self.sees(close) { Vec::new() } else { self.separated(item)? };
        if self.eat(close) { Ok(items) } else { Err(self.expected(&format!("`,` or `{close}`"))) }
    }

    /// Every cycle of the grammar passes through here.
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == DEEPEST {
            return Err(too_deep(self.at(), DEEPEST));
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    pub(super) fn count_step(&mut self) -> Result<()> {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            let message = format!("the query has more than {MOST_STEPS} clauses and nodes; split it up");
            return Err(Error::at(self.at(), message));
        }
        Ok(())
    }

    pub(super) fn node(&mut self, op: Op, args: Vec<Expr>, at: Offset) -> Result<Expr> {
        let below = args.iter().map(|arg| arg.height).max().unwrap_or(0);
        self.above(below, Expr { op, args, at, height: 0 })
    }

    /// An expression that holds others in its operator, as a subquery does.
    pub(super) fn enclosing(&mut self, at: Offset, parse: impl FnOnce(&mut Self) -> Result<Op>) -> Result<Expr> {
        let outside = std::mem::take(&mut self.tallest);
        let op = parse(self)?;
        let below = std::mem::replace(&mut self.tallest, outside);
        self.above(below, Expr::leaf(op, at))
    }

    fn above(&mut self, below: usize, expr: Expr) -> Result<Expr> {
        if below >= TALLEST {
            return Err(too_deep(expr.at, TALLEST));
        }
        self.tallest = self.tallest.max(below + 1);
        Ok(Expr { height: below + 1, ..expr })
    }
}

fn too_deep(at: Offset, limit: usize) -> Error {
    Error::at(at, format!("this expression is more than {limit} levels deep; name its parts with WITH"))
}
