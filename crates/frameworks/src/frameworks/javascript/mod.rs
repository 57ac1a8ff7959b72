//! The frameworks of JavaScript and TypeScript, and what they all need.

pub(super) mod angular;
pub(super) mod bullmq;
pub(super) mod express;
pub(super) mod fastify;
pub(super) mod file_routes;
pub(super) mod injection;
pub(super) mod libraries;
pub(super) mod nest;
pub(super) mod prisma;
pub(super) mod query_builders;
pub(super) mod requests;
pub(super) mod tiptap;

use rutter_model::{CompoundKind, Decorator, DefId, Expr, Kind, ScopeId};
use rutter_resolve::{File, Symbol};

use crate::announce::Address;
use crate::conventions::is_test;
use crate::reader::{Reader, Term, matches_any};
use crate::routing::{Handler, Router};

/// Lists, wrappers and routers that nest deeper than this go round in a circle.
const MOST_DEPTH: usize = 6;

fn is_script(path: &str) -> bool {
    const ENDINGS: [&str; 11] = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte", "astro"];
    path.rsplit_once('.').is_some_and(|(_, ending)| ENDINGS.contains(&ending))
}

/// The `package.json` files above the home file, the nearest first.
pub(super) fn manifests<'a>(reader: &mut Reader<'_, 'a>) -> Vec<File<'a>> {
    let path = reader.home().path();
    let folders = path.rmatch_indices('/').map(|(at, _)| &path[..=at]).chain([""]);
    folders.filter_map(|folder| reader.file(&format!("{folder}package.json"))).collect()
}

fn depends_on(reader: &mut Reader<'_, '_>, package: &str) -> bool {
    manifests(reader).into_iter().any(|manifest| reader.settings(manifest, "dependencies").contains(&package))
}

fn is_call(term: Term<'_>) -> bool {
    matches!(term.expr(), Expr::Call { .. } | Expr::New { .. })
}

/// Whether a value goes by one of these paths, or is declared with such a type.
fn is_a<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>, paths: &[&str]) -> bool {
    reader.is(term, paths) || reader.types(term.file, term.id).first().is_some_and(|ty| matches_any(&ty.path, paths))
}

/// `router` in `router.use(a).get(b)`, where each call has one of these names.
fn start_of_chain<'a>(mut term: Term<'a>, is_link: impl Fn(&str) -> bool) -> Term<'a> {
    while let Some(receiver) = term.receiver().filter(|_| is_call(term) && is_link(term.name())) {
        term = receiver;
    }
    term
}

/// The function and position of the parameter that a term names.
fn parameter(term: Term<'_>) -> Option<(ScopeId, usize)> {
    let (Expr::Name { name, scope, .. }, file) = (term.expr(), term.file) else { return None };
    let rows = file.bindings_named(name);
    let owner = file.scope_chain(scope).find(|&scope| rows.iter().any(|row| row.scope == scope))?;
    Some((owner, file.params(file.scope(owner)).iter().position(|param| param.name == name)?))
}

/// The routes that a function adds to what it is given, or to what it gives.
fn router_of_function(framework: &str, function: Symbol<'_>) -> Router {
    Router::named(&format!("{framework} {}", Address::from(function)))
}

/// The same by its scope. Only the file of a closure can name it.
fn router_of_scope(framework: &str, file: File<'_>, scope: ScopeId) -> Router {
    match file.scope(scope).def.get() {
        Some(def) => router_of_function(framework, Symbol { file, def }),
        None => Router::named(&format!("{framework} {}@{}", file.path(), scope.0)),
    }
}

fn function<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Option<Symbol<'a>> {
    reader.target(term).filter(|symbol| symbol.row().is_some_and(|def| def.kind().is_callable()))
}

/// The items of a list, with those of the lists that are in it or spread into it.
fn flattened<'a>(reader: &mut Reader<'_, 'a>, terms: Vec<Term<'a>>, depth: usize) -> Vec<Term<'a>> {
    let mut items = Vec::new();
    for term in terms {
        let term = if let Expr::Spread(all) = term.expr() { term.at(all) } else { term };
        match reader.follow(term).parts(CompoundKind::List) {
            Some(parts) if depth < MOST_DEPTH => items.extend(flattened(reader, parts, depth + 1)),
            _ => items.push(term),
        }
    }
    items
}

fn entry<'a>(reader: &mut Reader<'_, 'a>, map: Term<'a>, key: &str) -> Option<Term<'a>> {
    reader.entries(map).into_iter().find(|entry| entry.0 == key).map(|entry| entry.1)
}

/// The items of an entry that is a list.
fn listed<'a>(reader: &mut Reader<'_, 'a>, map: Term<'a>, key: &str) -> Vec<Term<'a>> {
    let list = entry(reader, map, key);
    flattened(reader, Vec::from_iter(list), 0)
}

/// What serves a route, through `wrap(handler)` and `handler.bind(this)`.
fn handler<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Handler {
    let unwrap = |it: &Term<'a>| match it.name() {
        "bind" if is_call(*it) => it.receiver(),
        _ => it.arguments().pop(),
    };
    let inner = std::iter::successors(Some(term), unwrap).last().unwrap_or(term);
    match inner.expr() {
        Expr::Function(scope) if inner.file == reader.home() && inner.file.scope(scope).def != DefId::NONE => {
            reader.own(inner.file.scope(scope).def).into()
        }
        // What a factory is given is no handler, unless it is a function.
        Expr::Function(_) => Handler::of(reader, inner),
        _ if is_call(term) && function(reader, inner).is_none() => Handler::of(reader, term),
        _ => Handler::of(reader, inner),
    }
}

/// A guard as a route shows it, with the words that it is given: `requireRole(admin)`.
fn guard<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Option<String> {
    let word = |it: Term<'a>| match it.expr() {
        Expr::Name { .. } | Expr::Member { .. } => Some(it.name()),
        _ => it.file.string(it.id).filter(|text| !text.contains(',')),
    };
    let words = Vec::from_iter(flattened(reader, term.arguments(), 0).into_iter().filter_map(word)).join(" ");
    let name = Some(term.name()).filter(|name| !name.is_empty())?;
    Some(if words.is_empty() { name.to_owned() } else { format!("{name}({words})") })
}

/// The argument of the decorator, with one of these paths, that stands on a field or on the parameter that declares it.
fn injected_by<'a>(reader: &mut Reader<'_, 'a>, field: Symbol<'a>, paths: &[&str]) -> Option<Term<'a>> {
    let (file, owner) = (field.file, field.row()?.parent);
    let is_on_it = |row: &Decorator| match row.param {
        Decorator::ON_DEF => row.def == field.def,
        index => {
            let def = file.def(row.def);
            let param = def.scope.get().and_then(|scope| file.params(file.scope(scope)).get(index as usize));
            def.kind() == Kind::Constructor
                && def.parent == owner
                && param.is_some_and(|param| file.str(param.name) == field.name().text)
        }
    };
    let rows = if file == reader.home() { file.decorators() } else { reader.decorators(field) };
    let mut decorators = rows.iter().filter(is_on_it).map(|row| Term { file, id: row.expr });
    decorators.find(|&decorator| reader.is(decorator, paths))?.arguments().first().copied()
}
