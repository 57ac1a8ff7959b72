//! JavaScript and TypeScript, which oxc parses and one walk reads.

mod assignments;
mod classes;
mod conventions;
mod expressions;
mod functions;
mod jsdoc;
mod jsx;
mod manifests;
mod modules;
mod objects;
mod parse;
mod signatures;
mod statements;
mod types;
mod variables;

use std::cell::Cell;

pub(super) use manifests::{PACKAGE, TSCONFIG};
use oxc_allocator::Allocator;
use oxc_span::SourceType;
use rutter_model::{ExprId, Span};

use crate::builder::{Builder, Input, Output, Source, UNKNOWN};
use crate::{Language, Level};

const FAMILY: &str = "javascript";

pub(super) static TYPESCRIPT: Language = Language::native("typescript", read)
    .level(Level::Types)
    .family(FAMILY)
    .extensions(&[".ts", ".mts", ".cts"])
    .interpreters(&["deno", "ts-node", "tsx"])
    .aliases(&["ts"])
    .conventions(&conventions::CONVENTIONS)
    .prelude(include_str!("prelude.stub"));

pub(super) static TSX: Language =
    Language::native("tsx", read).level(Level::Types).family(FAMILY).extensions(&[".tsx"]);

pub(super) static JAVASCRIPT: Language = Language::native(FAMILY, read)
    .level(Level::Types)
    .extensions(&[".js", ".mjs", ".cjs", ".jsx"])
    .aliases(&["js", "jsx"])
    .interpreters(&["bun", "node", "nodejs"]);

fn dialect(language: &str) -> SourceType {
    match language {
        "typescript" => SourceType::ts(),
        "tsx" => SourceType::tsx(),
        _ => SourceType::unambiguous().with_jsx(true),
    }
}

/// Whether `text` is sound code in one of the three languages.
pub(super) fn accepts(language: &Language, text: &str) -> bool {
    parse::accepts(text, dialect(language.name))
}

fn read(input: Input<'_>) -> Output {
    let (allocator, dialect) = (Allocator::new(), dialect(input.language));
    let mut parsed = parse::parse(&allocator, input.text, dialect);
    let (faults, program) = (std::mem::take(&mut parsed.faults), &parsed.tree.program);
    let walk = Walk {
        text: input.text,
        offsets: &parsed.offsets,
        is_typed: dialect.is_typescript(),
        is_ambient: Cell::new(false),
        this: Cell::new(This::Instance),
    };
    let mut source = Source::new(input.text, input.file);
    source.faults = faults;
    let comments = program.comments.iter().map(|comment| walk.at(comment.span));
    source.comments = comments.map(|comment| comment.start..comment.end).collect();
    let tokens = parse::tokens(&parsed, input.text, input.is_detailed);
    Builder::run(input, &source, &tokens, |b| walk.statements(b, &program.body))
}

/// What the walk knows of the syntax around it, beyond what the builder does.
struct Walk<'t> {
    text: &'t str,
    offsets: &'t parse::Offsets,
    is_typed: bool,
    /// Inside a `declare` block, all of whose declarations are exported.
    is_ambient: Cell<bool>,
    this: Cell<This>,
}

/// What gives `this` its meaning.
#[derive(Clone, Copy, PartialEq)]
enum This {
    /// A class or an object.
    Instance,
    /// A method of a class that does not declare its fields, so that assigning to `this` does.
    OpenInstance,
    /// A `function`, which binds it like a variable.
    Variable,
    /// A `function` that is a class in the style that came before `class`.
    Constructed,
}

impl<'t> Walk<'t> {
    /// Where a node stands in the file, which may have been mended before it was parsed.
    #[inline]
    fn at(&self, span: oxc_span::Span) -> Span {
        self.offsets.origin(Span::new(span.start, span.end))
    }

    fn text(&self, span: oxc_span::Span) -> &'t str {
        self.at(span).of(self.text)
    }

    /// What stands between the quotes of a string.
    fn content(&self, string: oxc_span::Span) -> Span {
        self.at(oxc_span::Span::new(string.start + 1, string.end.saturating_sub(1).max(string.start + 1)))
    }

    /// Walks an expression or a statement, one level further down.
    fn piece(
        &self,
        b: &mut Builder<'t>,
        span: oxc_span::Span,
        walk: impl FnOnce(&mut Builder<'t>) -> ExprId,
    ) -> ExprId {
        let span = self.at(span);
        b.spanned(span, |b| b.nested(span, walk).unwrap_or(UNKNOWN))
    }
}

/// Runs `walk` with another `value` in a part of the [`Walk`].
fn with<V: Copy, T>(cell: &Cell<V>, value: V, walk: impl FnOnce() -> T) -> T {
    let outer = cell.replace(value);
    let result = walk();
    cell.set(outer);
    result
}
