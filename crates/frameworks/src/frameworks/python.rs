//! What Python's frameworks share: reading classes, decorators and lists, and giving types to what has none.

use rustc_hash::FxHashMap;
use rutter_model::{CompoundKind, DefId, Expr, ExprId, Kind, LiteralKind, Param, ParamFlags, ScopeId, Str};
use rutter_resolve::Symbol;

use crate::reader::{Reader, Site, Term, matches_any};
use crate::writer::Writer;

/// How many wrappers, sums and functions a value is followed through.
pub(super) const MOST_STEPS: usize = 12;

/// A class with all that it inherits.
pub(super) struct Class<'a> {
    pub(super) symbol: Symbol<'a>,
    /// Itself and its supertypes in the project, the nearest first.
    pub(super) own: Vec<Symbol<'a>>,
    /// The paths of its other supertypes. That of an unknown one is empty.
    pub(super) libraries: Vec<String>,
}

impl<'a> Class<'a> {
    pub(super) fn of(reader: &mut Reader<'_, 'a>, symbol: Symbol<'a>) -> Self {
        let mut class = Self { symbol, own: Vec::new(), libraries: Vec::new() };
        for ancestor in reader.ancestors(symbol) {
            match ancestor.symbol {
                Some(own) => class.own.push(own),
                None => class.libraries.push(ancestor.path),
            }
        }
        class
    }

    /// The class of the project that a term names.
    pub(super) fn named(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Option<Self> {
        class_named(reader, term).map(|symbol| Self::of(reader, symbol))
    }

    /// Those that the home file defines.
    pub(super) fn all(reader: &mut Reader<'_, 'a>) -> Vec<Self> {
        let home = reader.home();
        let classes = home.def_ids().filter(|&id| home.def(id).kind() == Kind::Class);
        classes.map(|def| Self::of(reader, Symbol { file: home, def })).collect()
    }

    pub(super) fn inherits(&self, patterns: &[&str]) -> bool {
        self.libraries.iter().any(|path| matches_any(path, patterns))
    }

    /// Its own and those that it inherits and does not override, the nearest first.
    pub(super) fn members(&self, reader: &mut Reader<'_, 'a>) -> Vec<Symbol<'a>> {
        let mut owners = FxHashMap::default();
        let mut members = Vec::new();
        for &owner in &self.own {
            let own = reader.members(owner).into_iter();
            members.extend(own.filter(|member| *owners.entry(member.name().text).or_insert(owner) == owner));
        }
        members.dedup();
        members
    }
}

pub(super) fn class_named<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Option<Symbol<'a>> {
    let term = reader.follow(term);
    reader.target(term).filter(|symbol| !is_call(term) && symbol.row().is_some_and(|def| def.kind() == Kind::Class))
}

pub(super) fn is_call(term: Term<'_>) -> bool {
    matches!(term.expr(), Expr::Call { .. })
}

pub(super) fn is_function(symbol: Symbol<'_>) -> bool {
    symbol.row().is_some_and(|def| def.kind().is_callable())
}

pub(super) fn scope_of(symbol: Symbol<'_>) -> ScopeId {
    symbol.row().map_or(ScopeId::FILE, |def| def.scope)
}

/// The line of a definition of the home file, within it.
pub(super) fn site_of(symbol: Symbol<'_>) -> Site {
    Site { line: symbol.row().map_or(1, |def| def.line), column: 0, within: symbol.def }
}

/// The class that a method or a field is written in.
pub(super) fn owner_of(symbol: Symbol<'_>) -> Option<Symbol<'_>> {
    let owner = Symbol { def: symbol.row()?.parent, ..symbol };
    owner.row().filter(|def| def.kind() == Kind::Class).map(|_| owner)
}

pub(super) fn value<'a>(reader: &mut Reader<'_, 'a>, symbol: Symbol<'a>) -> Option<Term<'a>> {
    reader.value_of(symbol).map(|id| Term { file: symbol.file, id })
}

/// The value of a variable of a class or a module.
pub(super) fn attribute<'a>(reader: &mut Reader<'_, 'a>, owner: Symbol<'a>, name: &str) -> Option<Term<'a>> {
    reader.member(owner, name).and_then(|member| value(reader, member))
}

pub(super) fn string_attribute<'a>(reader: &mut Reader<'_, 'a>, owner: Symbol<'a>, name: &str) -> Option<String> {
    attribute(reader, owner, name).and_then(|value| reader.string(value))
}

/// An argument that is given by its name. An entry of a dictionary is none.
pub(super) fn keyword<'a>(call: Term<'a>, name: &str) -> Option<Term<'a>> {
    keywords(call).into_iter().find(|(own, _)| *own == name).map(|(_, value)| value)
}

pub(super) fn keywords(call: Term<'_>) -> Vec<(&str, Term<'_>)> {
    let mut found = Vec::new();
    for argument in call.arguments() {
        if let Expr::Named { name, value } = argument.expr() {
            found.push((call.file.str(name), call.at(value)));
        }
    }
    found
}

pub(super) fn string_keyword<'a>(reader: &mut Reader<'_, 'a>, call: Term<'a>, name: &str) -> Option<String> {
    keyword(call, name).and_then(|value| reader.string(value))
}

pub(super) fn string_argument<'a>(
    reader: &mut Reader<'_, 'a>,
    call: Term<'a>,
    at: usize,
    name: &str,
) -> Option<String> {
    reader.argument(call, at, name).and_then(|value| reader.string(value))
}

pub(super) fn flag(term: Option<Term<'_>>) -> Option<bool> {
    term?.literal().filter(|(kind, _)| *kind == LiteralKind::Bool).map(|(_, text)| text == "True")
}

/// The parameters that a caller fills.
pub(super) fn parameters<'a>(reader: &mut Reader<'_, 'a>, function: Symbol<'a>) -> Vec<Param> {
    let implied = ParamFlags::RECEIVER | ParamFlags::VARIADIC | ParamFlags::KEYWORDS;
    reader.params(function).iter().filter(|param| !param.flags.intersects(implied)).collect()
}

/// What stands in a list, a sum of lists or the arms of a conditional, as it is written right here.
pub(super) fn pieces(term: Term<'_>) -> Option<Vec<Term<'_>>> {
    let kinds = [CompoundKind::List, CompoundKind::Joined, CompoundKind::Either, CompoundKind::Cast];
    kinds.into_iter().find_map(|kind| term.parts(kind)).or_else(|| match term.expr() {
        Expr::Spread(inner) => Some(vec![term.at(inner)]),
        Expr::Union(arms) => Some(term.file.list(arms).iter().map(|id| term.at(id)).collect()),
        Expr::Call { .. } if term.name() == "__add__" => {
            Some(term.receiver().into_iter().chain(term.arguments()).collect())
        }
        _ => None,
    })
}

/// All the [`pieces`] of a term, through variables.
pub(super) fn listed<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Vec<Term<'a>> {
    const MOST_PIECES: usize = 256;
    let (mut items, mut pending) = (Vec::new(), vec![term]);
    for _ in 0..MOST_PIECES {
        let Some(next) = pending.pop() else { break };
        match pieces(reader.follow(next)) {
            Some(parts) => pending.extend(parts.into_iter().rev()),
            None => items.push(next),
        }
    }
    items
}

/// The call that makes a value, the name of its type, or the parameter that holds it. `with` and `yield` change nothing.
pub(super) fn source<'a>(reader: &mut Reader<'_, 'a>, mut term: Term<'a>) -> Term<'a> {
    for _ in 0..MOST_STEPS {
        term = reader.follow(term);
        let inner = match term.expr() {
            Expr::Of(inner) | Expr::TypeOf(inner) => Some(term.at(inner)),
            Expr::Apply { base, args } if is_wrapper(term.at(base)) => {
                term.file.list(args).first().map(|id| term.at(id))
            }
            Expr::Apply { base, .. } => Some(term.at(base)),
            Expr::Call { .. } if matches!(term.name(), "__enter__" | "__aenter__") => term.receiver(),
            _ => None,
        };
        let Some(inner) = inner else { break };
        term = inner;
    }
    term
}

fn is_wrapper(ty: Term<'_>) -> bool {
    let name = if let Expr::Builtin(name) = ty.expr() { ty.file.str(name) } else { ty.name() };
    ["Iterator", "Iterable", "Generator", "ContextManager"].iter().any(|ending| name.ends_with(ending))
}

/// How a decorator, a permission or a dependency is shown among a route's guards.
pub(super) fn guard(term: Term<'_>) -> String {
    let operator = [("__or__", "|"), ("__and__", "&")].into_iter().find(|(name, _)| *name == term.name());
    let first = term.positional().first().copied();
    match (operator, term.receiver(), first) {
        (Some((_, sign)), Some(left), Some(right)) => format!("{} {sign} {}", guard(left), guard(right)),
        _ => match first.and_then(|first| first.file.string(first.id)).filter(|text| !text.contains([',', ']'])) {
            Some(text) => format!("{}({text})", term.name()),
            None => term.name().to_owned(),
        },
    }
}

/// Gives a class of the home file a stub as its last supertype.
pub(super) fn extend(writer: &mut Writer<'_, '_>, class: Symbol<'_>, stub: ExprId) {
    // A type that stands twice in a lineage has the later place and the earlier arguments. So these win over a parent's.
    let (scope, tables) = (scope_of(class).index(), writer.tables());
    let supers = [&[stub], tables.list(tables.scopes[scope].supers), &[stub]].concat();
    tables.scopes[scope].supers = tables.add_list(&supers);
}

/// Gives `value` to the first binding of a name in a scope of the home file: a parameter, or an import.
pub(super) fn rebind(writer: &mut Writer<'_, '_>, scope: ScopeId, name: Str, value: ExprId) {
    let rows = writer.home().bindings();
    let index = rows.partition_point(|row| (row.name, row.scope) < (name, scope));
    if rows.get(index).is_some_and(|row| (row.name, row.scope) == (name, scope)) {
        writer.tables().bindings[index].value = value;
    }
}

/// `callee()`
pub(super) fn result_of(writer: &mut Writer<'_, '_>, callee: ExprId) -> ExprId {
    writer.expr(Expr::Call { callee, args: Default::default() })
}

/// What a function returns or, if it is a generator, yields.
pub(super) fn product_of<'a>(writer: &mut Writer<'_, 'a>, function: Symbol<'a>) -> ExprId {
    let callee = writer.link(function);
    let (base, method) = (result_of(writer, callee), writer.str("__next__"));
    let declared = Term { file: function.file, id: writer.result(function) };
    match declared.expr() {
        Expr::Of(ty) if declared.at(ty).name().ends_with("Iterable") => writer.expr(Expr::Element(base)),
        _ => writer.expr(Expr::Unwrap { base, method }),
    }
}

/// What `package.module.name` means.
pub(super) fn dotted<'a>(reader: &mut Reader<'_, 'a>, path: &str) -> Option<Symbol<'a>> {
    let is_name = |part: &str| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_');
    let (module, name) = path.rsplit_once('.').filter(|_| path.split('.').all(is_name))?;
    let module = reader.module(module)?;
    reader.member(module, name).filter(|symbol| symbol.def != DefId::NONE)
}
