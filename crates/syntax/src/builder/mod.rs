//! What a language's walk calls to record facts. It keeps track of the scope, block and definition
//! that the walk is in, so that a language says only what its syntax means. It knows no parser: it takes spans.

mod define;
mod depth;
mod describe;
mod details;
mod exprs;
mod implicit;
mod names;
mod scopes;
mod shared;
mod source;
mod tokens;
mod values;

pub(crate) use define::Decl;
pub(crate) use depth::MAX_DEPTH;
pub(crate) use details::Parts;
use details::Recorder;
use names::Known;
pub(crate) use names::{Extent, settings};
use rustc_hash::FxHashMap;
use rutter_model::{
    DefId, Details, Expr, ExprId, Gap, Ref, Role, ScopeId, ScopeKind, Str, Tables, Value, Word, WordKind,
};
use scopes::Frame;
pub(crate) use scopes::PRELUDE;
pub(crate) use shared::Entry;
use smallvec::SmallVec;
pub(crate) use source::{Source, Spanned};
pub(crate) use tokens::Tokens;

use crate::embedded::Embedded;

pub(crate) const UNKNOWN: ExprId = ExprId::NONE;

/// A file of more tokens than this is mostly data, which gives few facts.
const MOST_RESERVED: usize = 50_000;

pub(crate) type Exprs = SmallVec<[ExprId; 4]>;

/// What a walk is asked to read.
#[derive(Clone, Copy)]
pub(crate) struct Input<'t> {
    pub(crate) language: &'static str,
    pub(crate) text: &'t str,
    /// The file that `text` was taken out of, which has the same offsets, or else `text` itself.
    pub(crate) file: &'t str,
    /// What else that file says.
    pub(crate) embedded: Option<&'t Embedded>,
    pub(crate) is_detailed: bool,
}

/// What a walk found.
#[derive(Default)]
pub(crate) struct Output {
    pub(crate) tables: Tables,
    pub(crate) details: Option<Details>,
    /// Empty but in the detailed mode.
    pub(crate) parts: Parts,
}

pub(crate) struct Builder<'t> {
    source: &'t Source<'t>,
    tokens: &'t Tokens,
    language: &'static str,
    tables: Tables,
    details: Option<Box<Recorder>>,
    strings: FxHashMap<&'t str, Str>,
    /// A value of each of the prelude's types, made once.
    literals: FxHashMap<&'static str, ExprId>,
    null: ExprId,
    /// Each literal with what it is like, made once.
    scalars: FxHashMap<(Value, ExprId), ExprId>,
    /// The expression that each reference was made with, in rising order.
    named: Vec<ExprId>,
    implicit: Vec<implicit::Implicit<'t>>,
    bound: FxHashMap<(ScopeId, Str), Known>,
    frame: Frame,
    within: DefId,
    pub(crate) is_in_decorator: bool,
    is_in_classes: bool,
    statements: Vec<shared::Statement>,
    depth: usize,
    /// From the first piece of syntax that lay too deep to the last.
    too_deep: Option<rutter_model::Span>,
}

impl<'t> Builder<'t> {
    /// Lets `walk` go through the syntax that a parser made of `input`.
    pub(crate) fn run(
        input: Input<'_>,
        source: &'t Source<'t>,
        tokens: &'t Tokens,
        walk: impl FnOnce(&mut Self),
    ) -> Output {
        let count = tokens.count().min(MOST_RESERVED);
        let mut builder = Self {
            source,
            tokens,
            language: input.language,
            tables: Tables::for_tokens(count),
            details: input.is_detailed.then(Box::default),
            strings: FxHashMap::with_capacity_and_hasher(count / 10, Default::default()),
            literals: FxHashMap::default(),
            null: UNKNOWN,
            scalars: FxHashMap::with_capacity_and_hasher(count / 32, Default::default()),
            named: Vec::with_capacity(count / 3),
            implicit: Vec::new(),
            bound: FxHashMap::with_capacity_and_hasher(count / 20, Default::default()),
            frame: Frame::new(ScopeId::FILE),
            within: DefId::NONE,
            is_in_decorator: false,
            is_in_classes: false,
            statements: Vec::new(),
            depth: 0,
            too_deep: None,
        };
        builder.file_doc(describe::opening_comment(source, tokens));
        walk(&mut builder);
        input.embedded.inspect(|embedded| embedded.record(&mut builder, input.file));
        builder.read_statements();
        builder.keep_implicit_calls();
        builder.drop_local_refs();
        let faults = builder.faults();
        for fault in &faults {
            let (start, end) = (source.position(fault.span.start).0, source.last_line(fault.span));
            let cause = builder.tables.add_str(&fault.cause);
            builder.tables.gaps.push(Gap::new(fault.kind, start, end, cause));
        }
        let parts = builder.details.as_mut().map(|it| std::mem::take(&mut it.parts)).unwrap_or_default();
        let details = builder.finish_details().map(|details| Details { faults, ..details });
        if details.is_none() {
            builder.tables.drop_unused_exprs();
        }
        Output { tables: builder.tables, details, parts }
    }

    /// For a walk that serves several languages.
    pub(crate) fn language(&self) -> &'static str {
        self.language
    }

    /// The text that stands there.
    pub(crate) fn source(&self, at: impl Spanned) -> &'t str {
        self.source.slice(at)
    }

    pub(crate) fn file_doc(&mut self, comment: &str) {
        if !comment.is_empty() {
            self.tables.doc = self.tables.add_str(&crate::text::summary(comment));
        }
    }

    pub(crate) fn str(&mut self, text: &'t str) -> Str {
        *self.strings.entry(text).or_insert_with(|| self.tables.add_str(text))
    }

    /// A string that the source does not spell in one piece. Not for the name of a binding.
    pub(crate) fn string(&mut self, text: &str) -> Str {
        self.strings.get(text).copied().unwrap_or_else(|| self.tables.add_str(text))
    }

    /// A name that the source does not spell in one piece.
    pub(crate) fn compose(&self, parts: &[&str]) -> &'t str {
        self.source.arena.alloc_str(&parts.concat())
    }

    /// The comment that ends on the line above.
    pub(crate) fn comment_above(&self, at: impl Spanned) -> &'t str {
        describe::comment_above(self.source, at.span().start)
    }

    /// Most names are parameters and locals, whose uses are no edges.
    fn drop_local_refs(&mut self) {
        let (mut refs, mut recorder) = (std::mem::take(&mut self.tables.refs), self.details.take());
        if let Some(Recorder { details, .. }) = recorder.as_deref_mut() {
            for (reference, span) in refs.iter().zip(std::mem::take(&mut details.ref_spans)) {
                match self.is_local(reference) {
                    true => details.words.push(Word { span, kind: WordKind::Local(reference.expr) }),
                    false => details.ref_spans.push(span),
                }
            }
        }
        refs.retain(|reference| !self.is_local(reference));
        (self.tables.refs, self.details) = (refs, recorder);
    }

    fn is_local(&self, reference: &Ref) -> bool {
        let Expr::Name { name, scope, at } = self.tables.expr(reference.expr) else { return false };
        let mut functions = self.enclosing(scope).take_while(|&id| self.kind_of(id) == ScopeKind::Function);
        reference.role() != Role::Import
            && functions.find_map(|id| self.bound.get(&(id, name))).is_some_and(|known| known.is_local_at(at))
    }
}
