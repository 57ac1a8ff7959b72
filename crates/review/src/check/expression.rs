//! An expression as the rules see it: how its value is written, whatever its type.

use std::ops::Range;

use rutter_model::{CompoundKind, Expr, ExprId, LiteralKind, Param, Rows, Span, Str, Value};

use super::code::Code;
use super::settings;

#[derive(Clone, Copy)]
pub(crate) struct Expression<'a> {
    pub(super) code: &'a Code<'a>,
    pub(crate) id: ExprId,
}

pub(crate) enum ExpressionKind<'a> {
    /// A variable, constant, type or module, without a leading `$`.
    Name(&'a str),
    /// A string with nothing put into it, without its quotes and with its escapes as written.
    String(&'a str),
    /// A number, a truth value, a symbol or null.
    Literal(&'a str),
    /// A member, or an element whose key is a string, by that name.
    Member(&'a str),
    Call(Call<'a>),
    /// A named argument or an entry of a map, with its name and value.
    Named(&'a str, Expression<'a>),
    /// Interpolation or concatenation.
    Joined(Vec<Expression<'a>>),
    /// A template, and the values for its placeholders.
    Formatted(Expression<'a>, Vec<Expression<'a>>),
    List(Vec<Expression<'a>>),
    Map(Vec<Expression<'a>>),
    /// One of these, by some condition.
    Either(Vec<Expression<'a>>),
    Other,
}

/// A call, a command, the making of an object, or a keyword that acts as one: `echo`, `debugger`, `` ` ``.
pub(crate) struct Call<'a> {
    pub(crate) receiver: Option<Expression<'a>>,
    pub(crate) name: &'a str,
    /// Where its name starts.
    pub(crate) at: usize,
    pub(crate) arguments: Vec<Expression<'a>>,
}

impl<'a> Expression<'a> {
    pub(crate) fn bytes(self) -> Range<usize> {
        self.span().range()
    }

    pub(crate) fn text(self) -> &'a str {
        self.span().of(self.code.text)
    }

    /// Whether it is written as one of `words`, whatever its case, quotes and sigils.
    pub(crate) fn is_word(self, words: &[&str]) -> bool {
        let word = self.word();
        words.iter().any(|wanted| wanted.eq_ignore_ascii_case(word))
    }

    /// Its text without quotes and sigils.
    pub(crate) fn word(self) -> &'a str {
        let written = match self.code.facts.value(self.inner().id) {
            Some(Value::Literal(_, text)) => self.code.facts.str(text),
            _ => self.text(),
        };
        written.trim_matches(['"', '\'', '$', ':', ' '])
    }

    /// Whether it is an argument that stands for any number of them.
    pub(crate) fn is_spread(self) -> bool {
        matches!(self.code.facts.expr(self.id), Expr::Spread(_))
    }

    /// What it is, seen through casts, `await` and the like.
    pub(crate) fn kind(self) -> ExpressionKind<'a> {
        let (this, facts) = (self.inner(), self.code.facts);
        let each = |parts: Rows<'a, ExprId>| parts.iter().map(|part| self.code.expression(part)).collect::<Vec<_>>();
        match facts.value(this.id) {
            Some(Value::Literal(LiteralKind::String, text)) => ExpressionKind::String(facts.str(text)),
            Some(Value::Literal(LiteralKind::Regex, _)) => ExpressionKind::Other,
            Some(Value::Literal(_, text)) => ExpressionKind::Literal(facts.str(text)),
            Some(Value::Compound(kind, parts)) => match (kind, facts.list(parts)) {
                (CompoundKind::Joined, parts) => ExpressionKind::Joined(this.pieces(parts)),
                (CompoundKind::List, parts) => ExpressionKind::List(each(parts)),
                (CompoundKind::Map, parts) => ExpressionKind::Map(each(parts)),
                (CompoundKind::Either, parts) => ExpressionKind::Either(each(parts)),
                (CompoundKind::Formatted, parts) if !parts.is_empty() => {
                    ExpressionKind::Formatted(self.code.expression(parts.at(0)), each(parts.slice(1..)))
                }
                (CompoundKind::Entry, parts) if parts.len() == 2 => {
                    let name = settings::key_name(facts, parts.at(0)).unwrap_or_default();
                    ExpressionKind::Named(name, self.code.expression(parts.at(1)))
                }
                _ => ExpressionKind::Other,
            },
            None => this.plain_kind(),
        }
    }

    /// The call that it is, if the text spells one.
    pub(crate) fn call(self) -> Option<Call<'a>> {
        let (code, id) = (self.code, self.inner().id);
        let (Expr::Call { mut callee, args } | Expr::New { ty: mut callee, args }) = code.facts.expr(id) else {
            return None;
        };
        while let Expr::Apply { base, .. } = code.facts.expr(callee) {
            callee = base;
        }
        let (name, token) = match (code.calls.get(&id), code.facts.expr(callee)) {
            _ if code.facts.value(id).is_some() => return None,
            (Some(&reference), _) => (code.facts.reference(reference).name, code.details.ref_span(reference)),
            (None, Expr::Builtin(keyword)) => (keyword, code.details.span(id)),
            (None, _) => return None,
        };
        // One that the text does not spell stands where the whole call does.
        let receiver = code.expression(callee).owner().filter(|owner| !owner.span().contains(token.start));
        let arguments = code.facts.list(args).iter().map(|argument| code.expression(argument)).collect();
        Some(Call { receiver, name: code.facts.str(name), at: token.start as usize, arguments })
    }

    /// What it is a member or an element of.
    pub(super) fn owner(self) -> Option<Self> {
        match self.code.facts.expr(self.id) {
            Expr::Member { base, .. } | Expr::Path { base, .. } | Expr::Index { base, .. } => {
                Some(self.code.expression(base))
            }
            _ => None,
        }
    }

    /// The same expression without the syntax around it that adds nothing to its value.
    pub(super) fn inner(self) -> Self {
        std::iter::successors(Some(self), |outer| Some(self.code.expression(outer.operand()?))).last().unwrap_or(self)
    }

    fn operand(self) -> Option<ExprId> {
        let facts = self.code.facts;
        match (facts.value(self.id), facts.expr(self.id)) {
            (Some(Value::Compound(CompoundKind::Cast, parts)), _) => facts.list(parts).only(),
            (Some(Value::Compound(CompoundKind::Other, parts)), _) => {
                let is_all = |only: &ExprId| self.code.expression(*only).text() == without_parentheses(self.text());
                facts.list(parts).only().filter(is_all)
            }
            (Some(_), _) => None,
            (None, Expr::Spread(value) | Expr::Apply { base: value, .. }) => value.get(),
            (None, Expr::Named { name, value }) if facts.str(name) == Param::TRAILING => Some(value),
            (None, _) => None,
        }
    }

    fn span(self) -> Span {
        self.code.details.span(self.id)
    }

    /// A long chain of `+` is one list, since whoever reads it goes only so deep.
    fn pieces(self, mut parts: Rows<'a, ExprId>) -> Vec<Self> {
        let mut pieces = Vec::new();
        while let Some(inner) = parts.first().filter(|&first| self.is_link(first)) {
            pieces.extend(parts.slice(1..).iter().rev());
            parts = self.code.facts.parts(inner, CompoundKind::Joined).unwrap_or_default();
        }
        parts.iter().chain(pieces.into_iter().rev()).map(|piece| self.code.expression(piece)).collect()
    }

    /// Whether the first part of a joined value is itself one, and starts where that does.
    fn is_link(self, first: ExprId) -> bool {
        self.code.facts.parts(first, CompoundKind::Joined).is_some()
            && self.code.details.span(first).start == self.span().start
    }

    fn plain_kind(self) -> ExpressionKind<'a> {
        let facts = self.code.facts;
        let bare = |name: Str| facts.str(name).trim_start_matches('$');
        match facts.expr(self.id) {
            Expr::Name { name, .. } => ExpressionKind::Name(bare(name)),
            Expr::Member { name, .. } | Expr::Path { name, .. } => ExpressionKind::Member(bare(name)),
            Expr::Index { args, .. } => {
                let key = facts.list(args).only().and_then(|key| facts.string(key));
                key.map_or(ExpressionKind::Other, ExpressionKind::Member)
            }
            Expr::Named { name, value } => ExpressionKind::Named(facts.str(name), self.code.expression(value)),
            _ => match self.call() {
                // Where a call needs no parentheses, a bare name reads as a variable does.
                Some(call) if call.name == self.text() => ExpressionKind::Name(call.name),
                call => call.map_or(ExpressionKind::Other, ExpressionKind::Call),
            },
        }
    }
}

fn without_parentheses(text: &str) -> &str {
    text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).map_or(text, str::trim)
}
