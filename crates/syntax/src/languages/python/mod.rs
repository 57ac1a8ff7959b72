//! Python, on Ruff's parser. Blocks are not scopes, so every binding is an assignment that may outlive its block.

mod assignments;
mod conventions;
mod definitions;
mod expressions;
mod narrowing;
mod parse;
mod patterns;
mod protocols;
mod statements;
mod strings;
mod tokens;
mod types;

pub(super) use parse::mask_magics;
use ruff_python_ast::{Expr, Identifier, Stmt};
use ruff_text_size::{Ranged, TextRange};
use rutter_model::Span;

use crate::builder::{Builder, Input, Output, Source, Spanned};
use crate::{Language, Level, Lexicon};

pub(super) static PYTHON: Language = Language::native("python", read)
    .level(Level::Types)
    .conventions(&conventions::CONVENTIONS)
    .lexicon(Lexicon::HASH_COMMENTS)
    .extensions(&[".py", ".pyi", ".pyw"])
    .interpreters(&["python", "pypy", "uv"])
    .prelude(include_str!("prelude.stub"));

fn read(input: Input<'_>) -> Output {
    parse::with_module(input.text, |module| {
        let mut source = Source::new(input.text, input.file);
        for fault in module.faults {
            source.fault(fault.kind, fault.span, fault.cause);
        }
        let tokens = tokens::read(module.code, module.tokens, &mut source, input.is_detailed);
        Builder::run(input, &source, &tokens, |b| {
            b.file_doc(strings::docstring(b, module.body));
            statements::statements(b, module.body);
        })
    })
}

macro_rules! spanned {
    ($($node:ty),*) => {$(
        impl Spanned for $node {
            fn span(&self) -> Span {
                let range = Ranged::range(self);
                Span::new(range.start().into(), range.end().into())
            }
        }
    )*};
}

spanned!(TextRange, &Expr, &Identifier, &Stmt);

impl Spanned for &[Stmt] {
    fn span(&self) -> Span {
        Span::new(self.first().span().start, self.last().span().end)
    }
}

fn start(node: impl Ranged) -> u32 {
    node.start().into()
}

fn end(node: impl Ranged) -> u32 {
    node.end().into()
}
