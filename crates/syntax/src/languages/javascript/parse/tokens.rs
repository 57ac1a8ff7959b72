//! The parser's tokens, as the builder wants them.

use oxc_parser::Kind;
use rutter_model::Span;

use super::Parsed;
use crate::builder::Tokens;

pub(in crate::languages::javascript) fn tokens(parsed: &Parsed<'_>, text: &str, is_detailed: bool) -> Tokens {
    let mut tokens = Tokens::with_capacity(parsed.tree.tokens.len());
    // For each open parenthesis, whether it only groups. For each open template, its start.
    let (mut groups, mut templates) = (Vec::new(), Vec::new());
    let (mut before, mut follows_operand) = (Kind::Eof, false);
    for token in &parsed.tree.tokens {
        let (kind, span) = (token.kind(), parsed.offsets.origin(Span::new(token.start(), token.end())));
        let (spelling, mut string) = (span.of(text), None);
        match kind {
            Kind::LParen if !follows_operand => groups.push(true),
            Kind::RParen if groups.pop() == Some(true) => {}
            Kind::Str | Kind::NoSubstitutionTemplate => {
                tokens.push_string(span.start, spelling);
                string = Some(span);
            }
            // A formatter wraps it anew.
            Kind::JSXText => spelling.split_whitespace().for_each(|word| tokens.push(span.start, word)),
            _ => {
                match kind {
                    Kind::LParen => groups.push(false),
                    Kind::TemplateHead => templates.push(span.start),
                    Kind::TemplateTail => string = templates.pop().map(|start| Span::new(start, span.end)),
                    _ => {}
                }
                tokens.push(span.start, spelling);
            }
        }
        tokens.strings.extend(string.filter(|_| is_detailed && templates.is_empty()));
        follows_operand = ends_operand(kind) || matches!(before, Kind::Dot | Kind::QuestionDot);
        before = kind;
    }
    tokens
}

/// Whether a parenthesis after such a token holds arguments or parameters.
fn ends_operand(kind: Kind) -> bool {
    match kind {
        Kind::Async | Kind::Await | Kind::Of | Kind::Yield => false,
        Kind::RParen | Kind::RBrack | Kind::RAngle | Kind::QuestionDot | Kind::PrivateIdentifier => true,
        Kind::This | Kind::Super | Kind::Import => true,
        _ => kind.is_identifier(),
    }
}
