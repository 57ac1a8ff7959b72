//! One text that its language's walk has read in detail, with what the resolver calls its names.

use std::cell::OnceCell;
use std::ops::Range;

use rustc_hash::FxHashMap;
use rutter_model::{
    BindingFlags, Def, DefFlags, Details, Expr, ExprId, Facts, Name, RefId, Role, ScopeId, ScopeKind, Span,
};
use rutter_resolve::{Names, Standalone};
use rutter_syntax::Language;

use super::expression::Expression;
use super::settings::Setting;
use super::spans::Spans;
use super::variables::Variables;
use crate::languages::LanguageRules;

pub(crate) struct Code<'a> {
    pub(crate) language: &'static Language,
    pub(crate) rules: &'static LanguageRules,
    pub(crate) text: &'a str,
    pub(super) facts: Facts<'a>,
    pub(super) details: &'a Details,
    /// For a fragment, the file that it is meant for.
    host: Option<Facts<'a>>,
    names: &'a dyn Names,
    /// The reference of each call that the text spells. The others stand for operators.
    pub(super) calls: FxHashMap<ExprId, RefId>,
    /// In the order in which their values start.
    pub(crate) settings: Vec<Setting<'a>>,
    pub(super) variables: OnceCell<Variables>,
    definitions: OnceCell<Spans<Def>>,
}

impl Code<'_> {
    /// Reads `text`, which sees the imports of `host`, and lends it to `work`.
    pub(super) fn read<T>(
        language: &'static Language,
        rules: &'static LanguageRules,
        text: &str,
        host: Option<Facts<'_>>,
        work: impl FnOnce(&Code<'_>) -> T,
    ) -> T {
        let detailed = rutter_syntax::extract_detailed(language, text);
        let (facts, details) = (detailed.facts.facts(), &detailed.details);
        let references = (0..).map(RefId).zip(facts.refs());
        let calls = references.filter(|(_, row)| row.role() == Role::Call).map(|(id, row)| (row.expr, id)).collect();
        let prelude = rutter_syntax::prelude(facts.family());
        Standalone { facts, host: host.map(|host| (host, scope_of_imports(host))), prelude }.with_names(|names| {
            let settings = super::settings::find(facts, details);
            let (variables, definitions) = Default::default();
            work(&Code { language, rules, text, facts, details, host, names, calls, settings, variables, definitions })
        })
    }
}

impl<'a> Code<'a> {
    pub(crate) fn expression(&'a self, id: ExprId) -> Expression<'a> {
        Expression { code: self, id }
    }

    /// The qualified paths that an expression, or a call's callee, may have.
    pub(crate) fn paths(&self, id: ExprId) -> Vec<String> {
        self.names.paths(id)
    }

    /// Whether a bare name may stand for something of another name, as an import or a variable does.
    pub(crate) fn may_be_alias(&self, name: &str) -> bool {
        let name = Name::new(name);
        let renames = |facts: Facts<'_>| facts.bindings_of(name).iter().any(|row| row.value != ExprId::NONE);
        renames(self.facts) || self.host.is_some_and(renames)
    }

    /// Whether the file imports this module under its own name.
    pub(crate) fn imports(&self, module: &str) -> bool {
        [self.facts].into_iter().chain(self.host).any(|facts| {
            let is_module =
                |id| matches!(facts.expr(id), Expr::Module { specifier, .. } if facts.str(specifier) == module);
            facts.bindings_of(Name::new(module)).iter().any(|row| is_module(row.value))
        })
    }

    pub(crate) fn is_comment(&self, offset: usize) -> bool {
        covers(&self.details.comments, offset)
    }

    pub(crate) fn is_string(&self, offset: usize) -> bool {
        covers(&self.details.strings, offset)
    }

    pub(super) fn is_test(&self, offset: usize) -> bool {
        self.definitions_around(offset).any(|def| def.flags.contains(DefFlags::TEST))
    }

    fn definitions_around(&self, offset: usize) -> impl Iterator<Item = Def> {
        let all = || Spans::new(self.facts.defs().iter().map(|def| (def.start as usize..def.end as usize, def)));
        self.definitions.get_or_init(all).around(offset)
    }

    /// Where the outermost function around an offset stands.
    pub(super) fn function_around(&self, offset: usize) -> Option<Range<usize>> {
        let outermost = self.definitions_around(offset).filter(|def| def.kind().is_callable()).last()?;
        Some(outermost.start as usize..outermost.end as usize)
    }

    /// The text of the outermost function around an offset, or none. Of a vast one, the part that is near.
    pub(crate) fn function_text(&self, offset: usize) -> &'a str {
        const REACH: usize = 16 << 10;
        let (from, until) =
            (self.text.ceil_char_boundary(offset.saturating_sub(REACH)), self.text.floor_char_boundary(offset + REACH));
        let near = self.function_around(offset).map(|bytes| bytes.start.max(from)..bytes.end.min(until));
        near.and_then(|bytes| self.text.get(bytes)).unwrap_or_default()
    }
}

/// Whether one of `spans`, which are in order and apart, holds the offset.
fn covers(spans: &[Span], offset: usize) -> bool {
    spans
        .get(spans.partition_point(|span| span.end as usize <= offset))
        .is_some_and(|span| span.start as usize <= offset)
}

/// The innermost scope of a file, short of its types and functions, that has an import.
fn scope_of_imports(facts: Facts<'_>) -> ScopeId {
    let scopes = facts.bindings().iter().filter(|row| row.flags.contains(BindingFlags::ALIAS)).map(|row| row.scope);
    scopes.filter(|&scope| facts.scope(scope).kind() == ScopeKind::Namespace).min().unwrap_or(ScopeId::FILE)
}
