//! Tokens that never stand side by side.

use super::tokens::{Class, Token, Tokens};
use super::{Operators, Signs, SyntaxError};

/// One at most on each line, in order.
pub(super) fn impossible(tokens: &Tokens<'_>) -> Vec<SyntaxError> {
    let signs = tokens.language.error_signs;
    let mut found: Vec<SyntaxError> = Vec::new();
    // The brackets that are open, each with whether it holds the arguments of a macro, which may be any tokens.
    let mut open: Vec<(&str, bool)> = Vec::new();
    for (at, token) in tokens.all.iter().enumerate().filter(|_| !tokens.is_astray) {
        let before = at.checked_sub(1).map(|at| &tokens.all[at]);
        let is_in_macro = open.last().is_some_and(|bracket| bracket.1);
        match (token.class, token.text) {
            (Class::Mark, "(" | "[" | "{") => {
                let is_macro = |name: &Token<'_>| (signs.is_macro)(tokens, name);
                open.push((token.text, is_in_macro || before.is_some_and(is_macro)));
            }
            (Class::Mark, ")" | "]" | "}") => _ = open.pop(),
            _ => {}
        }
        let after = tokens.all.get(at + 1);
        let between = &tokens.text[token.end..after.map_or(tokens.text.len(), |after| after.start)];
        // What a repair has blanked, and what a grammar hides, is in no token.
        if !token.is_near_fault || is_in_macro || !between.trim().is_empty() {
            continue;
        }
        let within = open.last().map(|bracket| bracket.0);
        let place =
            Place { signs, tokens, before, token, after, within, ends_line: between.contains('\n') || after.is_none() };
        let cause = (place.missing_operand()).or_else(|| place.missing_name()).or_else(|| place.missing_operator());
        let is_new_line = |last: &SyntaxError| tokens.text[last.offset..token.start].contains('\n');
        if let Some(cause) = cause.filter(|_| found.last().is_none_or(is_new_line)) {
            found.push(SyntaxError::certain(token.start, cause));
        }
    }
    found
}

struct Place<'a, 't> {
    signs: &'a Signs,
    tokens: &'a Tokens<'t>,
    before: Option<&'a Token<'t>>,
    token: &'a Token<'t>,
    after: Option<&'a Token<'t>>,
    /// The innermost open bracket.
    within: Option<&'t str>,
    ends_line: bool,
}

impl Place<'_, '_> {
    /// Empty at the end of the text.
    fn next(&self) -> &str {
        self.after.map_or("", |after| after.text)
    }

    fn missing_operand(&self) -> Option<String> {
        let (signs, tokens, operator) = (self.signs, self.tokens, self.token.text);
        let before = self.before.filter(|_| self.token.class == Class::Mark)?;
        let is_binary = match operator {
            "=" if signs.operators == Operators::Assignment => before.end < self.token.start,
            _ if signs.trailing_operators.contains(&operator) => self.next() == ";" || self.next() == "}",
            "=" | ":=" | "==" | "!=" | "===" | "+=" | "-=" | "+" | "-" | "/" | "%" | "." => {
                matches!(signs.operators, Operators::Arithmetic | Operators::All)
            }
            "&&" | "||" => signs.operators == Operators::All,
            "," => return self.missing_item(),
            _ => false,
        };
        let has_left = before.class != Class::Mark && before.text != "operator" || [")", "]"].contains(&before.text);
        let lacks_right = ["", ";", ",", ")", "]", "}", "=", "=="].contains(&self.next())
            // An import may end in `.*`.
            || signs.non_operands.contains(&self.next()) && (self.next() != "*" || ["+", "-", "/"].contains(&operator));
        // A grammar that is lost may split `==` or `=>` in two.
        let is_operator = |c: char| "=!<>+-*/%&|.:?".contains(c);
        let is_whole = !tokens.text[..self.token.start].ends_with(is_operator)
            && !tokens.text[self.token.end..].starts_with(is_operator);
        (is_binary && is_whole && has_left && lacks_right).then(|| format!("`{operator}` lacks what must follow it"))
    }

    fn missing_item(&self) -> Option<String> {
        let is_first = self.before.is_some_and(|before| ["(", "{"].contains(&before.text));
        (self.signs.forbids_empty_items && (self.next() == "," || is_first && self.next() != "}"))
            .then(|| "a `,` separates nothing".to_owned())
    }

    fn missing_name(&self) -> Option<String> {
        let word = self.token.text;
        let starts_statement = self.before.is_none_or(|before| {
            [";", "{", "}"].contains(&before.text)
                || before.text != "." && self.tokens.text[before.end..self.token.start].contains('\n')
        });
        // A parameter may have a default and no name.
        let lacks_name = self.signs.declarers.contains(&word) && self.next() == "=" && self.within != Some("(");
        (starts_statement && lacks_name).then(|| format!("`{word}` lacks a name"))
    }

    fn missing_operator(&self) -> Option<String> {
        let is_number = |token: &Token<'_>| token.text.starts_with(|c: char| c.is_ascii_digit());
        let after = self.after.filter(|after| !self.ends_line && after.start > self.token.end)?;
        (self.signs.operators == Operators::All && is_number(self.token) && is_number(after))
            .then(|| "two values have no operator between them".to_owned())
    }
}
