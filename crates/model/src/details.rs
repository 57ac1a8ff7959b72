//! What the detailed mode of a walk gives beside the facts. It is made on demand, and never stored.

use crate::{DefId, ExprId, FactsBuf, GapKind, RefId, ScopeId, Span};

/// A file read in detail. Its facts keep every expression, literal and assignment.
pub struct Detailed {
    pub facts: FactsBuf,
    pub details: Details,
}

/// Each list of spans is in the order of the text.
#[derive(Default)]
pub struct Details {
    /// For each expression.
    pub expr_spans: Vec<Span>,
    /// For each reference, its token.
    pub ref_spans: Vec<Span>,
    /// For each definition.
    pub contracts: Vec<Contract>,
    /// The parameters that have a type or a default, by scope and index.
    pub params: Vec<WrittenParam>,
    /// Each value that a function returns, with that function's scope.
    pub returns: Vec<(ScopeId, ExprId)>,
    pub words: Vec<Word>,
    pub comments: Vec<Span>,
    /// The outermost string literals and here-documents, with their quotes.
    pub strings: Vec<Span>,
    pub faults: Vec<Fault>,
}

impl Details {
    pub fn span(&self, id: ExprId) -> Span {
        self.expr_spans.get(id.index()).copied().unwrap_or_default()
    }

    pub fn ref_span(&self, id: RefId) -> Span {
        self.ref_spans[id.index()]
    }

    pub fn contract(&self, id: DefId) -> &Contract {
        &self.contracts[id.index()]
    }

    pub fn param(&self, scope: ScopeId, index: usize) -> Option<&WrittenParam> {
        let found = self.params.binary_search_by_key(&(scope, index), |param| (param.scope, param.index));
        found.ok().map(|at| &self.params[at])
    }
}

/// A piece of source, such as a type.
#[derive(Clone, Copy, Debug)]
pub struct Written {
    pub span: Span,
    /// Of its tokens, so blind to layout and comments.
    pub hash: u32,
}

/// What a definition promises, as it is written.
#[derive(Clone, Debug)]
pub struct Contract {
    pub name: Span,
    /// All that stands before its body, but for its decorators.
    pub header: Written,
    /// A function's result, a variable's type or an alias's target.
    pub ty: Option<Written>,
}

#[derive(Clone, Debug)]
pub struct WrittenParam {
    pub scope: ScopeId,
    pub index: usize,
    pub ty: Option<Written>,
    pub default: Option<Written>,
}

/// A name in the code that is neither a definition's nor a reference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Word {
    pub span: Span,
    pub kind: WordKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WordKind {
    /// Where a local, a parameter, a type parameter or an import's alias is bound.
    Binding,
    /// A use of a local or a parameter, with its [`Expr::Name`](crate::Expr::Name).
    Local(ExprId),
    /// The name of a named argument, with its [`Expr::Named`](crate::Expr::Named).
    Argument(ExprId),
}

/// Text that gave no syntax.
#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: GapKind,
    pub span: Span,
    pub cause: String,
}
