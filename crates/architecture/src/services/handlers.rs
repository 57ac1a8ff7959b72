//! The function that an argument names as a handler, and the router that one names as a child.

use std::ops::RangeInclusive;

use rutter_model::{DefId, DefRef, FileId};

use super::code::{Code, Span};
use super::lookup::Lookup;
use super::mounts::Router;
use crate::tokens::TokenKind;
use crate::{split_path, stem};

#[derive(Clone, Default)]
pub(super) struct Handler {
    pub(super) symbol: Option<DefRef>,
    pub(super) inline: Option<RangeInclusive<u32>>,
}

impl From<Option<DefRef>> for Handler {
    fn from(symbol: Option<DefRef>) -> Self {
        Self { symbol, inline: None }
    }
}

impl Code<'_> {
    pub(super) fn handler(&self, span: Span) -> Handler {
        if let Some(symbol) = self.spelled_handler(span.clone()) {
            return Some(symbol).into();
        }
        if span.clone().any(|at| self.is(at, &["=>", "|", "||", "func", "function", "lambda", "fn"])) {
            return Handler {
                symbol: None,
                inline: Some(self.tokens[span.start].line..=self.tokens[span.end - 1].line),
            };
        }
        let runs = |target: &DefRef| {
            let kind = target.def.get().map(|_| self.view.def(*target).kind());
            kind.is_some_and(|kind| kind.is_callable() || kind.is_type())
        };
        // A wrapper stands before what it wraps, but a view's class before its options.
        let end = span.clone().find(|&at| self.is(at, &["as_view"])).unwrap_or(span.end);
        let targets = || (span.start..end).rev().filter_map(|at| self.target(at));
        // `const list = wrap(..)` is a variable, and a handler all the same.
        let last = || self.target(span.end - 1).filter(|target| target.def != DefId::NONE);
        targets().find(runs).or_else(last).into()
    }

    /// `'orders#show'`, `'OrderController@show'` or `[OrderController::class, 'show']`.
    fn spelled_handler(&self, span: Span) -> Option<DefRef> {
        let text = self.tokens[span.clone()].iter().rfind(|token| token.sort == TokenKind::Text)?.text;
        let class = || span.clone().find(|&at| self.is(at + 1, &["::"])).and_then(|at| self.word(at));
        let (owner, action) = text.split_once(['#', '@']).or_else(|| Some((class()?, text)))?;
        self.action_of(owner, action)
    }

    /// The router that the variable at `at` holds.
    pub(super) fn variable(&self, at: usize) -> Router {
        let name = self.tokens[at].text;
        match self.target(at) {
            Some(target) if target.def == DefId::NONE => Router::Symbol(target),
            Some(target) if self.view.def(target).kind().is_callable() => Router::Symbol(target),
            Some(target) if target.file != self.file => {
                Router::Variable(DefRef { def: DefId::NONE, ..target }, self.view.name(target).into())
            }
            _ => {
                let is_shared = |def: rutter_model::Def| def.parent == DefId::NONE && self.facts.str(def.name) == name;
                let is_shared = self.follows(at, &["."]) || self.facts.defs().iter().any(is_shared);
                let owner = if is_shared { DefRef { file: self.file, def: DefId::NONE } } else { self.function_at(at) };
                Router::Variable(owner, name.into())
            }
        }
    }

    /// The router in `users.router`, `users::routes(db)`, `require("./users")` or `include("users.urls")`.
    pub(super) fn child(&self, mut span: Span) -> Option<Router> {
        if self.is(span.start, &["require", "include", "import"]) {
            span = self.call(span.start)?.args.first()?.clone();
            span.start += usize::from(self.is(span.start, &["("]) && span.len() > 1);
            if self.tokens[span.start].sort == TokenKind::Text {
                let file = self.module(self.tokens[span.start].text)?;
                return Some(Router::Symbol(DefRef { file, def: DefId::NONE }));
            }
        }
        let names = span.clone().take_while(|&at| self.word(at).is_some() || self.is(at, &[".", "::"]));
        let proven = names.filter(|&at| self.target(at).is_some()).last();
        self.word(span.start).map(|_| self.variable(proven.unwrap_or(span.start)))
    }

    /// The file that `./users` or `shop.urls` means.
    fn module(&self, specifier: &str) -> Option<FileId> {
        let own = self.view.path(self.file);
        let wanted = match specifier.starts_with('.') {
            true => crate::join_paths(split_path(own).0, specifier),
            false => format!("/{}", specifier.replace('.', "/")),
        };
        let files = self.view.files().filter(|&file| is_module(self.view.path(file), &wanted));
        let shared = |file: FileId| self.view.path(file).bytes().zip(own.bytes()).take_while(|(a, b)| a == b).count();
        let found = files.max_by_key(|&file| (self.view.kind(file).has_facts(), shared(file)));
        self.lookups.borrow_mut().push(Lookup::Module(wanted, found));
        found
    }

    /// The method `action` of the controller that is called `owner`, as in `admin/line_items` or `OrderController`.
    pub(super) fn action_of(&self, owner: &str, action: &str) -> Option<DefRef> {
        let view = self.view;
        let plain = |name: &str| name.replace('_', "").to_lowercase().trim_end_matches("controller").to_owned();
        let (folder, class) = owner.rsplit_once(['/', '\\']).unwrap_or(("", owner));
        let mut found = view.definitions(action);
        found.retain(|it| !view.is_test(it.file) && plain(view.facts(it.file).owner_name(it.def)) == plain(class));
        let is_elsewhere = |it: &DefRef| !split_path(view.path(it.file)).0.ends_with(folder);
        let found = found.into_iter().min_by_key(|it| (is_elsewhere(it), view.path(it.file).len()));
        self.lookups.borrow_mut().push(Lookup::Action(action.into(), found));
        found
    }
}

/// Whether the file at `path` is the module whose path ends in `wanted`, which starts with a slash.
pub(super) fn is_module(path: &str, wanted: &str) -> bool {
    let inner = wanted.strip_prefix('/').unwrap_or(wanted);
    let ends = |path: &str| path == inner || path.ends_with(wanted);
    ends(path)
        || path.rsplit_once('.').is_some_and(|(bare, _)| ends(bare))
        || ends(split_path(path).0) && matches!(stem(path), "index" | "__init__")
}
