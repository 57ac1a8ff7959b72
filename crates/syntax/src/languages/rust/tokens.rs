//! The expressions in a macro's arguments, which the grammar leaves as bare tokens.
//!
//! Any tokens are accepted. What reads as a path, a field, a call or a closure is recorded, and the rest skipped.

use rutter_model::{ExprId, ParamFlags};

use super::expressions::{self, AWAIT};
use super::{imports, macros};
use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

/// The values of a bracketed group, one for each part between commas.
pub(super) fn read<'t>(b: &mut Builder<'t>, group: Node<'t>) -> Exprs {
    let tokens: Vec<_> = group.tokens().collect();
    let inside = tokens.get(1..tokens.len().saturating_sub(1)).unwrap_or_default();
    let mut reader = Reader { tokens: inside, absent: group.absent(), in_closure: false };
    let mut values = Exprs::new();
    b.block(group, |b| {
        while !reader.tokens.is_empty() {
            values.push(reader.part(b));
            reader.next();
        }
    });
    values
}

struct Reader<'r, 't> {
    tokens: &'r [Node<'t>],
    absent: Node<'t>,
    in_closure: bool,
}

impl<'t> Reader<'_, 't> {
    fn peek(&self, ahead: usize) -> Node<'t> {
        self.tokens.get(ahead).copied().unwrap_or(self.absent)
    }

    fn next(&mut self) -> Node<'t> {
        self.tokens.split_off_first().copied().unwrap_or(self.absent)
    }

    /// Reads up to a separator, and gives the value if that was a single operand.
    fn part(&mut self, b: &mut Builder<'t>) -> ExprId {
        let mut value = None;
        let mut after_operand = false;
        while !matches!(self.peek(0).text(), "" | "," | ";") {
            let operand = self.operand(b, after_operand);
            after_operand = operand.is_some();
            if let Some(operand) = operand {
                value = Some(if value.is_none() { self.postfix(b, operand) } else { self.discard(b, operand) });
            }
        }
        value.unwrap_or(UNKNOWN)
    }

    fn discard(&mut self, b: &mut Builder<'t>, operand: ExprId) -> ExprId {
        self.postfix(b, operand);
        UNKNOWN
    }

    /// Takes at least one token, and gives a value if an operand starts there.
    fn operand(&mut self, b: &mut Builder<'t>, after_operand: bool) -> Option<ExprId> {
        let token = self.next();
        let following = self.peek(0);
        Some(match token.text() {
            "|" | "||" if !after_operand && !self.in_closure => self.closure(b, token),
            "let" | "for" => return self.variables(b),
            // These define the next name, or make it a lifetime or an attribute.
            "fn" | "struct" | "enum" | "mod" | "trait" | "type" | "'" | "#" => {
                self.next();
                return None;
            }
            "self" if following.text() != "::" => b.this(),
            "else" | "in" | "move" | "ref" | "dyn" => return None,
            _ if token.is("token_repetition") || token.is("token_tree") => {
                match (&read(b, token)[..], bracket(token)) {
                    (&[only], '(') => only,
                    (items, '(') => b.tuple(items),
                    (&[first, ..], '[') => b.container("Slice", &[first]),
                    _ => UNKNOWN,
                }
            }
            _ if is_macro_call(token, following, self.peek(1)) => self.macro_call(b, None, token),
            // A field's or an argument's name.
            _ if token.is("identifier") && matches!(following.text(), ":" | "=") => return None,
            _ if is_name(token) => imports::segment(b, None, token),
            _ if token.is_named() && !token.is("mutable_specifier") => expressions::literal(b, token),
            _ => return None,
        })
    }

    fn postfix(&mut self, b: &mut Builder<'t>, mut value: ExprId) -> ExprId {
        loop {
            let (token, following) = (self.peek(0), self.peek(1));
            value = match (token.text(), bracket(token)) {
                ("::", _) if following.text() == "<" => {
                    self.skip_type_arguments(b);
                    continue;
                }
                ("::", _) if is_macro_call(following, self.peek(2), self.peek(3)) => {
                    self.tokens = &self.tokens[2..];
                    value = self.macro_call(b, Some(value), following);
                    continue;
                }
                ("::" | ".", _)
                    if following.text() == "await" || is_name(following) || following.is("integer_literal") =>
                {
                    self.next();
                    match (token.text(), following.text()) {
                        ("::", _) => imports::segment(b, Some(value), following),
                        (_, "await") => b.implied_call(value, AWAIT, &[]),
                        _ => expressions::field(b, value, following),
                    }
                }
                ("?", _) => b.implied_call(value, "unwrap", &[]),
                (_, '(') => {
                    let args = read(b, token);
                    b.call(value, &args)
                }
                (_, '[') => {
                    let args = read(b, token);
                    let is_range = token.tokens().any(|inner| inner.text().starts_with(".."));
                    if is_range { value } else { b.implied_call(value, "index", &args) }
                }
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
