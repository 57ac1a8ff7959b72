//! The expressions in a macro's arguments, which the grammar leaves as bare tokens.
//!
//! Any tokens are accepted. What reads as a path, a field, a call or a closure is recorded, and the rest skipped.

use rutter_model::{CompoundKind, ExprId, ParamFlags};

use super::expressions::{self, AWAIT};
use super::{imports, macros, templates};
use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

/// The values of a bracketed group, one for each part between commas.
pub(super) fn read<'t>(b: &mut Builder<'t>, group: Node<'t>) -> Exprs {
    parts(b, group, None, UNKNOWN)
}

/// The same for a macro's own group. The first string from the position `template` on may capture variables.
pub(super) fn arguments<'t>(b: &mut Builder<'t>, group: Node<'t>, template: Option<usize>) -> Exprs {
    parts(b, group, template, UNKNOWN)
}

fn parts<'t>(b: &mut Builder<'t>, group: Node<'t>, mut template: Option<usize>, instance: ExprId) -> Exprs {
    let tokens: Vec<_> = group.tokens().collect();
    let inside = tokens.get(1..tokens.len().saturating_sub(1)).unwrap_or_default();
    let mut reader = Reader { tokens: inside, absent: group.absent(), end: group.start(), in_closure: false, instance };
    let mut values = Exprs::new();
    b.block(group, |b| {
        while !reader.tokens.is_empty() {
            let (first, second) = (reader.peek(0), reader.peek(1));
            let is_string = first.kind().ends_with("string_literal") && matches!(second.text(), "" | ",");
            values.push(if template.take_if(|&mut at| is_string && at <= values.len()).is_some() {
                b.spanned(reader.next(), |b| templates::read(b, first, group))
            } else if first.is("identifier") && second.text() == "=" && bracket(group) == '(' {
                b.spanned_from(first.start(), |b| {
                    let value = reader.part(b);
                    (b.named_argument(first.text(), value), reader.end)
                })
            } else {
                reader.part(b)
            });
            reader.next();
        }
    });
    values
}

struct Reader<'r, 't> {
    tokens: &'r [Node<'t>],
    absent: Node<'t>,
    /// Where the last token that was taken ends.
    end: u32,
    in_closure: bool,
    /// A value of the struct whose fields these tokens give, if they do.
    instance: ExprId,
}

impl<'t> Reader<'_, 't> {
    fn peek(&self, ahead: usize) -> Node<'t> {
        self.tokens.get(ahead).copied().unwrap_or(self.absent)
    }

    fn next(&mut self) -> Node<'t> {
        let token = self.tokens.split_off_first().copied().unwrap_or(self.absent);
        self.end = self.end.max(token.end());
        token
    }

    /// Reads up to a separator. Its value is like that of its operand, if it has only one.
    fn part(&mut self, b: &mut Builder<'t>) -> ExprId {
        b.spanned_from(self.peek(0).start().max(self.end), |b| {
            let (mut operands, mut after_operand) = (Exprs::new(), false);
            let (mut joins, mut operates) = (0, false);
            while !matches!(self.peek(0).text(), "" | "," | ";") {
                let (token, following) = (self.peek(0), self.peek(1));
                after_operand = match self.operand(b, after_operand) {
                    Some(operand) => {
                        operands.push(self.postfix(b, token.start(), operand));
                        true
                    }
                    None => {
                        joins += usize::from(token.is("+"));
                        operates |= !matches!(token.text(), "+" | "&" | "mut" | "move" | "=") && !following.is("=");
                        false
                    }
                };
            }
            let value = match operands[..] {
                [only] if !operates => only,
                [only] => b.operation(&operands, only),
                _ if !operates && joins + 1 == operands.len() => b.joined(&operands, UNKNOWN),
                _ => b.operation(&operands, UNKNOWN),
            };
            (value, self.end)
        })
    }

    /// Takes at least one token, and gives a value if an operand starts there.
    fn operand(&mut self, b: &mut Builder<'t>, after_operand: bool) -> Option<ExprId> {
        let token = self.next();
        let following = self.peek(0);
        Some(match token.text() {
            "|" | "||" if !after_operand && !self.in_closure => {
                b.spanned_from(token.start(), |b| (self.closure(b, token), self.end))
            }
            "let" | "for" => return self.variables(b),
            // These define the next name, or make it a lifetime or an attribute.
            "fn" | "struct" | "enum" | "mod" | "trait" | "type" | "'" | "#" => {
                self.next();
                return None;
            }
            "self" if following.text() != "::" => b.spanned(token, Builder::this),
            "else" | "in" | "move" | "ref" | "dyn" => return None,
            _ if token.is("token_repetition") || token.is("token_tree") => b.spanned(token, |b| bracketed(b, token)),
            _ if is_macro_call(token, following, self.peek(1)) => {
                b.spanned(token.start()..self.peek(1).end(), |b| self.macro_call(b, None, token))
            }
            // A field's or an argument's name.
            _ if token.is("identifier") && matches!(following.text(), ":" | "=") => {
                if self.instance != UNKNOWN && following.text() == ":" {
                    b.member(self.instance, token);
                }
                return None;
            }
            _ if is_name(token) => b.spanned(token, |b| imports::segment(b, None, token)),
            _ if token.is_named() && !token.is("mutable_specifier") => {
                b.spanned(token, |b| expressions::literal(b, token))
            }
            _ => return None,
        })
    }

    /// What follows the operand `value`, which starts at the offset `start`.
    fn postfix(&mut self, b: &mut Builder<'t>, start: u32, mut value: ExprId) -> ExprId {
        loop {
            let (token, following) = (self.peek(0), self.peek(1));
            let through = |last: Node<'t>| start..last.end();
            value = match (token.text(), bracket(token)) {
                ("::", _) if following.text() == "<" => {
                    self.skip_type_arguments(b);
                    continue;
                }
                ("::", _) if is_macro_call(following, self.peek(2), self.peek(3)) => {
                    self.tokens = &self.tokens[2..];
                    value = b.spanned(through(self.peek(1)), |b| self.macro_call(b, Some(value), following));
                    continue;
                }
                ("::" | ".", _)
                    if following.text() == "await" || is_name(following) || following.is("integer_literal") =>
                {
                    self.next();
                    b.spanned(through(following), |b| match (token.text(), following.text()) {
                        ("::", _) => imports::segment(b, Some(value), following),
                        (_, "await") => expressions::unwrapped(b, value, AWAIT),
                        _ => expressions::field(b, value, following),
                    })
                }
                ("?", _) => b.spanned(through(token), |b| expressions::unwrapped(b, value, "unwrap")),
                (_, '(') => b.spanned(through(token), |b| {
                    let args = read(b, token);
                    b.call(value, &args)
                }),
                (_, '[') => b.spanned(through(token), |b| {
                    let args = read(b, token);
                    expressions::indexed(b, value, &args, token.tokens().any(|inner| inner.text().starts_with("..")))
                }),
                (_, '{') if has_fields(token) => b.spanned(through(token), |b| {
                    let instance = b.of(value);
                    parts(b, token, None, instance);
                    UNKNOWN
                }),
                _ => return value,
            };
            self.next();
        }
    }

    fn macro_call(&mut self, b: &mut Builder<'t>, base: Option<ExprId>, name: Node<'t>) -> ExprId {
        self.next();
        macros::call(b, base, name, self.next())
    }

    fn skip_type_arguments(&mut self, b: &mut Builder<'t>) {
        self.next();
        let mut depth = 0;
        while !self.tokens.is_empty() {
            let token = self.next();
            match token.text() {
                "<" | "<<" => depth += token.text().len() as i32,
                ">" | ">>" => depth -= token.text().len() as i32,
                name if name.starts_with(char::is_uppercase) && name != "Self" => _ = b.type_name(token),
                _ => {}
            }
            if depth <= 0 {
                break;
            }
        }
    }

    /// The names that a `let` or a `for` binds hide functions, though their types are not followed.
    fn variables(&mut self, b: &mut Builder<'t>) -> Option<ExprId> {
        let length = self.tokens.iter().take(16).position(|token| matches!(token.text(), "=" | ":" | "in" | ";"))?;
        let (pattern, rest) = self.tokens.split_at(length);
        self.tokens = rest;
        for name in pattern.iter().flat_map(|part| part.descendants()).filter(|name| is_variable(*name)) {
            b.local(name.text(), UNKNOWN, name.end());
        }
        None
    }

    fn closure(&mut self, b: &mut Builder<'t>, opener: Node<'t>) -> ExprId {
        b.closure(|b| {
            let length = self.tokens.iter().position(|token| token.text() == "|").filter(|_| opener.text() == "|");
            if let Some(length) = length {
                self.tokens[..length].split(|token| token.is(",")).for_each(|written| parameter(b, written));
                self.tokens = &self.tokens[length + 1..];
            }
            // Bars nest without brackets, and so without the limit on the depth of the tree.
            self.in_closure = true;
            let value = self.part(b);
            self.in_closure = false;
            b.returns(value);
        })
    }
}

fn bracketed<'t>(b: &mut Builder<'t>, group: Node<'t>) -> ExprId {
    let items = read(b, group);
    let like = match (&items[..], bracket(group)) {
        (&[only], '(') => return only,
        (items, '(') => b.tuple(items),
        (&[first, ..], '[') => b.container("Slice", &[first]),
        (_, '[') => UNKNOWN,
        _ => return UNKNOWN,
    };
    b.compound(CompoundKind::List, &items, like)
}

/// Whether braces are those of `Name { field: value }`.
fn has_fields(group: Node<'_>) -> bool {
    let is_defined = matches!(group.previous().previous().text(), "struct" | "enum" | "union");
    group.previous().text().starts_with(char::is_uppercase)
        && !is_defined
        && group.tokens().nth(2).is_some_and(|mark| mark.text() == ":")
}

fn parameter<'t>(b: &mut Builder<'t>, written: &[Node<'t>]) {
    let whole = b.unbound_param("", UNKNOWN, ParamFlags::empty());
    for &part in written.iter().take_while(|token| token.text() != ":") {
        for name in part.descendants().filter(|name| is_variable(*name)) {
            b.local(name.text(), if name == part { whole } else { UNKNOWN }, name.end());
        }
    }
}

fn bracket(token: Node<'_>) -> char {
    token.text().chars().next().filter(|_| token.is("token_tree")).unwrap_or_default()
}

fn is_name(token: Node<'_>) -> bool {
    matches!(
        token.kind(),
        "identifier" | "primitive_type" | "metavariable" | "crate" | "self" | "super" | "default" | "union" | "gen"
    )
}

fn is_variable(token: Node<'_>) -> bool {
    token.is("identifier") && token.text().starts_with(char::is_lowercase)
}

fn is_macro_call(name: Node<'_>, mark: Node<'_>, arguments: Node<'_>) -> bool {
    name.is("identifier") && mark.text() == "!" && arguments.is("token_tree")
}
