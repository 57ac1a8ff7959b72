//! Running Ruff's parser: on a stack that is deep enough and, if it refuses a text, again on a mended copy.

mod height;
mod lines;
mod magics;
mod recovery;

pub(in crate::languages) use magics::mask_magics;
use ruff_python_ast::token::Token;
use ruff_python_ast::{Expr, ModModule, PythonVersion, Stmt, StringLiteral};
use ruff_python_parser::{Mode, ParseError, ParseOptions, Parsed};
use rutter_model::{Fault, GapKind, Span};

use self::height::{height, height_of_tokens};
use crate::builder::Spanned;

/// What parsing, walking or dropping one level of a tree may take, in a debug build.
const STACK_PER_LEVEL: usize = 12 * 1024;

#[derive(Default)]
pub(super) struct Module<'m> {
    /// What was parsed, which has the offsets of the text.
    pub(super) code: &'m str,
    pub(super) body: &'m [Stmt],
    pub(super) tokens: &'m [Token],
    /// In the order of the text.
    pub(super) faults: Vec<Fault>,
}

pub(super) fn with_module<T>(text: &str, read: impl Fn(Module<'_>) -> T) -> T {
    let sound = with_tree(text, |parsed| {
        let module = Module { code: text, body: parsed.suite(), tokens: parsed.tokens(), faults: Vec::new() };
        parsed.has_valid_syntax().then(|| read(module))
    });
    if let Some(result) = sound.flatten() {
        return result;
    }
    let (code, mut faults) = recovery::mend(text);
    let mended = with_tree(&code, |parsed| {
        let faults = merged(&code, &faults, parsed.errors());
        read(Module { code: &code, body: parsed.suite(), tokens: parsed.tokens(), faults })
    });
    mended.unwrap_or_else(|| {
        let (span, cause) = (Span::new(0, text.len() as u32), "its strings and brackets do not end".to_owned());
        faults.insert(0, Fault { kind: GapKind::Unparsed, span, cause });
        read(Module { faults, ..Module::default() })
    })
}

/// Reads what a string of `text` holds, if that is an expression.
pub(super) fn with_annotation<T>(text: &str, string: &StringLiteral, read: impl FnOnce(&Expr) -> T) -> Option<T> {
    // The offsets may be those of a mended copy.
    let content = text.get(string.content_range().span().range())?;
    on_stack(height(content)?, || {
        ruff_python_parser::parse_string_annotation(text, string).ok().map(|parsed| read(parsed.expr()))
    })
}

/// None if the tree would be too high.
fn with_tree<T>(code: &str, read: impl FnOnce(&Parsed<ModModule>) -> T) -> Option<T> {
    let expected = height(code)?;
    on_stack(expected, || {
        let options = ParseOptions::from(Mode::Module).with_target_version(PythonVersion::latest());
        let parsed = ruff_python_parser::parse_unchecked(code, options).try_into_module()?;
        if parsed.has_valid_syntax() {
            return Some(read(&parsed));
        }
        // After an error the parser may cut the text into other tokens than the lexer alone does.
        match height_of_tokens(parsed.tokens().iter().map(Token::kind)) {
            Some(actual) => Some(on_stack(actual, move || read(&{ parsed }))),
            None => {
                const STACK_PER_DROPPED_BYTE: usize = 256;
                stacker::grow(code.len() * STACK_PER_DROPPED_BYTE, move || drop(parsed));
                None
            }
        }
    })
}

fn on_stack<T>(height: usize, run: impl FnOnce() -> T) -> T {
    let stack = (height + 16) * STACK_PER_LEVEL;
    stacker::maybe_grow(stack, stack, run)
}

/// What was mended, and the parser's first error on each other line.
fn merged(code: &str, mended: &[Fault], errors: &[ParseError]) -> Vec<Fault> {
    let mut refused: Vec<Fault> = errors.iter().map(|error| refusal(code, error)).collect();
    refused.sort_by_key(|fault| fault.span.start);
    let mut line_end = 0;
    refused.retain(|Fault { span, .. }| {
        let before = &mended[..mended.partition_point(|known| known.span.start <= span.start)];
        // A mended statement ends in the brackets that it was given.
        let has_ended =
            |known: &Fault| !Span::new(known.span.end, span.start).of(code).bytes().all(|it| b"()]}".contains(&it));
        let is_new = line_end <= span.start && before.last().is_none_or(has_ended);
        if is_new {
            let rest = code.as_bytes().get(span.start as usize..).unwrap_or_default();
            line_end = span.start + memchr::memchr(b'\n', rest).unwrap_or(rest.len()) as u32 + 1;
        }
        is_new
    });
    refused.extend_from_slice(mended);
    refused.sort_by_key(|fault| fault.span.start);
    refused
}

fn refusal(code: &str, error: &ParseError) -> Fault {
    let (mut cause, span) = (error.error.to_string(), error.location.span());
    cause.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    // What is missing at the end of a line is not the fault of the next one.
    if span.of(code).trim().is_empty() && !cause.contains("indentation") || cause.contains("an indented block") {
        let end = Span::new(0, span.start).of(code).trim_end().len() as u32;
        return Fault { kind: GapKind::Missing, span: Span::new(end, end), cause };
    }
    Fault { kind: GapKind::Unexpected, span, cause }
}
