//! Routers that are built by chains of calls and handed from function to function, as in Go, Rust and C#.

use rutter_model::Expr;

use crate::announce::Announcements;
use crate::reader::{Call, Reader, Term, matches_any};
use crate::routing::{OwnPrefix, Prefix, Router};

const LONGEST_CHAIN: usize = 512;

/// What the calls of one framework do to a router. Any other method of it gives the same router back.
pub(crate) struct Chains {
    /// The qualified paths of its functions and methods.
    pub(crate) paths: &'static [&'static str],
    /// Those of the types of its routers.
    pub(crate) types: &'static [&'static str],
    /// Each makes a router, under the prefix that it may be given.
    pub(crate) makers: &'static [&'static str],
    /// Each gives a router under a prefix of its receiver, or hands one to its closure. Further arguments are guards.
    pub(crate) groups: &'static [&'static str],
    /// Each gives a router whose routes have its arguments as guards.
    pub(crate) guards: &'static [&'static str],
}

impl Chains {
    /// The calls by these names that are the framework's.
    pub(crate) fn calls<'a>(&self, reader: &mut Reader<'_, 'a>, names: &[&str]) -> Vec<Call<'a>> {
        let mut calls = reader.calls(names);
        calls.retain(|call| reader.is(call.term, self.paths));
        calls
    }

    /// The router that a term starts from, and the prefix that the way from there adds.
    pub(crate) fn place<'a>(&self, reader: &mut Reader<'_, 'a>, mut term: Term<'a>) -> (Router, Prefix) {
        let mut prefix = Prefix::default();
        for _ in 0..LONGEST_CHAIN {
            let made = match parameter_of(reader, term) {
                Some(Taker::Function(router)) => return (router, prefix),
                Some(Taker::Closure(call)) => call,
                None => reader.follow(term),
            };
            if !matches!(made.expr(), Expr::Call { .. } | Expr::New { .. }) {
                break;
            }
            if let Some(function) = reader.target(made).filter(|_| !self.groups.contains(&made.name())) {
                return (Router::of(function), prefix);
            }
            let (name, arguments) = (made.name(), made.positional());
            let has_path = (self.makers.contains(&name) || self.groups.contains(&name))
                && arguments.first().is_some_and(|first| !matches!(first.expr(), Expr::Function(_)));
            let path = if has_path { reader.template(arguments[0]) } else { String::new() };
            let takes_guards = self.groups.contains(&name) || self.guards.contains(&name);
            let guards = if takes_guards { names(&arguments[has_path.into()..]) } else { Vec::new() };
            match made.receiver().filter(|_| !self.makers.contains(&name)) {
                Some(receiver) => (term, prefix) = (receiver, Prefix { path, guards }.join(&prefix)),
                // A maker's first argument is as often a setting.
                None if path.starts_with('/') => {
                    return (Router::held_by(reader, made), Prefix::new(path).join(&prefix));
                }
                None => return (Router::held_by(reader, made), prefix),
            }
        }
        (Router::held_by(reader, term), prefix)
    }

    /// Puts the router that `child` starts from under `path` of `parent`.
    pub(crate) fn mount<'a>(
        &self,
        reader: &mut Reader<'_, 'a>,
        out: &mut Announcements,
        parent: Term<'a>,
        path: &str,
        child: Term<'a>,
    ) {
        let ((parent, prefix), (child, _)) = (self.place(reader, parent), self.place(reader, child));
        out.mount(&child, &parent, prefix.join(&Prefix::new(path)), OwnPrefix::Kept);
    }

    /// A function of the project stands for the router that it is given, or that it makes and does not mount.
    /// It must come after the framework's own mounts.
    pub(crate) fn announce_functions(&self, reader: &mut Reader<'_, '_>, out: &mut Announcements) {
        for call in self.calls(reader, self.makers) {
            let (function, made) = (reader.own(call.site.within), Router::held_by(reader, call.term));
            if function.row().is_some_and(|def| def.kind().is_callable()) && !out.has_mount(&made) {
                out.mount(&made, &Router::of(function), Prefix::default(), OwnPrefix::Kept);
            }
        }
        for call in reader.every_call() {
            let Some(function) =
                reader.target(call.term).filter(|it| it.row().is_some_and(|def| def.kind().is_callable()))
            else {
                continue;
            };
            let mut given = call.term.receiver().into_iter().chain(call.term.positional());
            if let Some(router) = given.find(|&argument| self.is_router(reader, argument)) {
                let (parent, prefix) = self.place(reader, router);
                out.mount(&Router::of(function), &parent, prefix, OwnPrefix::Kept);
            }
        }
    }

    /// Whether a term is made by a chain of the framework's, or is a parameter with one of its routers' types.
    pub(crate) fn is_router<'a>(&self, reader: &mut Reader<'_, 'a>, term: Term<'a>) -> bool {
        let mut chain = Vec::new();
        let mut next = Some(term);
        while let Some(link) = next.filter(|_| chain.len() < LONGEST_CHAIN).map(|link| reader.follow(link)) {
            chain.push(link);
            next = link.receiver().filter(|_| matches!(link.expr(), Expr::Call { .. }));
        }
        let is_made = |link: &Term<'a>| self.makers.contains(&link.name()) || self.groups.contains(&link.name());
        chain.into_iter().filter(is_made).any(|link| reader.is(link, self.paths))
            || reader.types(term.file, term.id).first().is_some_and(|ty| matches_any(&ty.path, self.types))
    }
}

enum Taker<'a> {
    Function(Router),
    /// The call that the closure is given to.
    Closure(Term<'a>),
}

/// What has `term` as a parameter, if anything in the home file does.
fn parameter_of<'a>(reader: &Reader<'_, 'a>, term: Term<'a>) -> Option<Taker<'a>> {
    let home = Some(reader.home()).filter(|&home| home == term.file)?;
    let Expr::Name { name, scope, .. } = term.expr() else { return None };
    let binds = |&scope: &_| home.bindings_named(name).iter().any(|row| row.scope == scope);
    let function = home.scope(home.scope_chain(scope).find(binds)?);
    home.params(function).iter().find(|param| param.name == name)?;
    Some(match function.def.get() {
        Some(def) => Taker::Function(Router::of(reader.own(def))),
        None => Taker::Closure(term.at(function.subject)),
    })
}

/// The names of guards, which are functions or calls that make one.
pub(crate) fn names(guards: &[Term<'_>]) -> Vec<String> {
    guards.iter().map(|guard| guard.name()).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}
