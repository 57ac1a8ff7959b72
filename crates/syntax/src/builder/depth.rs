//! The limit on nesting, for a walk over a tree that its parser has not cut off.

use rutter_model::{Fault, GapKind, Span};

use super::{Builder, Spanned};

/// Syntax nested deeper than this is left out, which bounds every recursive walk.
pub(crate) const MAX_DEPTH: usize = 1000;

/// Generous even for a debug build, in which one level of syntax may take several large frames.
const LEAST_STACK: usize = 128 << 10;
const MORE_STACK: usize = 2 << 20;

impl Builder<'_> {
    /// Walks the syntax at `at`, which is one level further down, unless that is too deep.
    #[inline]
    pub(crate) fn nested<T>(&mut self, at: impl Spanned, walk: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth == MAX_DEPTH {
            self.too_deep = Some(covering(self.too_deep.unwrap_or(at.span()), at.span()));
            return None;
        }
        self.depth += 1;
        let result = stacker::maybe_grow(LEAST_STACK, MORE_STACK, || walk(self));
        self.depth -= 1;
        Some(result)
    }

    /// The parser's faults and the walk's, in the order of the text.
    pub(super) fn faults(&self) -> Vec<Fault> {
        let mut faults = self.source.faults.clone();
        let Some(span) = self.too_deep else { return faults };
        match faults.iter_mut().find(|fault| fault.kind == GapKind::TooDeep) {
            Some(fault) => fault.span = covering(fault.span, span),
            None => faults.push(Fault { kind: GapKind::TooDeep, span, cause: format!("more than {MAX_DEPTH} levels") }),
        }
        faults.sort_by_key(|fault| fault.span.start);
        faults
    }
}

fn covering(one: Span, other: Span) -> Span {
    Span::new(one.start.min(other.start), one.end.max(other.end))
}
