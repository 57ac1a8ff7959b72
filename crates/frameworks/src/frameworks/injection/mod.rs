//! Containers that wire classes by their types: Dagger and Hilt, Spring's, and that of .NET.
//!
//! Whatever asks for a type runs the function that provides it, and a call on an injected interface reaches the one class
//! that is registered for that.

pub(super) mod dagger;
pub(super) mod dotnet;
pub(super) mod spring;

use rutter_model::{DefFlags, DefId, Expr, ExprId, Kind, Param, Role};
use rutter_resolve::Symbol;

use crate::announce::{Address, Announcement, Announcements};
use crate::reader::{Reader, Site, Term};
use crate::writer::Writer;

/// Tests register stand-ins, which the application never gets.
fn is_test(path: &str) -> bool {
    let is_test = |part: &str| {
        let part = part.to_ascii_lowercase();
        part.starts_with("test")
            || ["test", "tests", "testing"].iter().any(|end| part.ends_with(end) && part != "latest")
    };
    path.split('/').rev().skip(1).any(is_test)
}

fn own_type<'a>(reader: &mut Reader<'_, 'a>, term: Term<'a>) -> Option<Symbol<'a>> {
    reader.types(term.file, term.id).first()?.symbol
}

fn registration_topic(service: Symbol<'_>) -> String {
    format!("registered for {}", Address::from(service))
}

fn register(out: &mut Announcements, service: Symbol<'_>, class: Symbol<'_>) {
    if service != class {
        out.add(&registration_topic(service), Announcement::of(class));
    }
}

/// Adds the calls of registered classes, in the classes of the home file that the container makes.
fn add_calls<'a>(writer: &mut Writer<'_, 'a>, is_made: impl Fn(&mut Reader<'_, 'a>, Symbol<'a>) -> bool) {
    let home = writer.home();
    for call in if is_test(home.path()) { Vec::new() } else { writer.every_call() } {
        let class = home.def_chain(call.site.within).find(|&id| home.def(id).kind() == Kind::Class);
        let (Some(class), Some(receiver)) = (class, call.term.receiver()) else { continue };
        let Some(service) = injected_type(writer, class, receiver) else { continue };
        let mut classes =
            Vec::from_iter(writer.announced(&registration_topic(service)).into_iter().filter_map(|it| it.symbol));
        classes.dedup();
        let (Some(registered), [], Expr::Call { args, .. }) = (classes.pop(), &classes[..], call.term.expr()) else {
            continue;
        };
        let is_its_own = writer.target(call.term).is_some_and(|method| !method.has(DefFlags::EXTENSION));
        if is_its_own && is_made(writer, Symbol { file: home, def: class }) {
            let registered = writer.link(registered);
            let instance = writer.instance(registered);
            let callee = writer.member_of(instance, call.name);
            let method = writer.expr(Expr::Call { callee, args });
            writer.refer(call.site, Role::Call, call.name, method);
        }
    }
}

/// The type of a field or a parameter that `class` is given from outside.
fn injected_type<'a>(reader: &mut Reader<'_, 'a>, class: DefId, receiver: Term<'a>) -> Option<Symbol<'a>> {
    let home = reader.home();
    let name = match receiver.expr() {
        Expr::Name { name, .. } => name,
        Expr::Member { base, name } if matches!(home.expr(base), Expr::This(_)) => name,
        _ => return None,
    };
    let own = home.def(class).scope;
    let binding = home.bindings_named(name).iter().find(|row| row.scope == own)?;
    let is_local = |scope| scope != own && home.bindings_named(name).iter().any(|row| row.scope == scope);
    let is_hidden = matches!(receiver.expr(), Expr::Name { scope, .. } if home.scope_chain(scope).any(is_local));
    let field = home.defs().get(binding.def.index());
    if is_hidden || field.is_some_and(|def| home.str(def.signature).contains("new ")) {
        return None;
    }
    let is_abstract =
        |ty: &Symbol<'a>| ty.row().is_some_and(|def| def.kind() == Kind::Interface) || ty.has(DefFlags::ABSTRACT);
    let service = own_type(reader, receiver).filter(is_abstract)?;
    let is_constructor = |id: &DefId| home.def(*id).parent == class && home.def(*id).kind() == Kind::Constructor;
    let constructors = home.def_ids().filter(is_constructor).chain([class]);
    let mut params = constructors.flat_map(|id| home.params(home.scope(home.def(id).scope)));
    // Lombok writes the constructor for a final field.
    let is_marked = field.is_some_and(|def| def.flags.contains(DefFlags::DECORATED))
        || home.decorators_of(class).iter().any(|row| receiver.at(row.expr).name().ends_with("ArgsConstructor"));
    (is_marked || params.any(|param| own_type(reader, receiver.at(param.value)) == Some(service))).then_some(service)
}

/// A parameter or a field for which a container finds a value.
struct Need<'a> {
    /// A value of its declared type.
    value: Term<'a>,
    annotations: Vec<Term<'a>>,
    within: DefId,
}

impl<'a> Need<'a> {
    /// That of a field, or those of a function or of a class's primary constructor.
    fn of(reader: &mut Reader<'_, 'a>, asker: Symbol<'a>) -> Vec<Self> {
        if let Some(value) = reader.value_of(asker) {
            return vec![Self { value: reader.term(value), annotations: reader.annotations(asker), within: asker.def }];
        }
        let (params, decorators) = (reader.params(asker), reader.decorators(asker));
        let need = |param: Param| {
            let own = decorators.iter().filter(|row| row.param == param.index);
            let annotations = own.map(|row| reader.term(row.expr)).collect();
            Self { value: reader.term(param.value), annotations, within: asker.def }
        };
        params.iter().map(need).collect()
    }

    /// The line where its type is written.
    fn site(&self) -> Site {
        let (home, written) = (self.value.file, head(written_type(self.value)).id);
        let reference = home.refs().iter().find(|it| it.expr == written);
        let (line, column) = reference.map_or((home.def(self.within).line, 0), |it| (it.line, it.column));
        Site { line, column, within: self.within }
    }
}

/// The type of a value as it is written, without the wrappers that only put off its making.
fn written_type(value: Term<'_>) -> Term<'_> {
    let Expr::Of(ty) = value.expr() else { return value };
    let (mut ty, file) = (value.at(ty), value.file);
    while let (Expr::Apply { args, .. }, "Lazy" | "Provider" | "ObjectProvider") = (ty.expr(), head(ty).name()) {
        ty = ty.at(file.list(args).first().unwrap_or(ExprId::NONE));
    }
    ty
}

fn head(ty: Term<'_>) -> Term<'_> {
    if let Expr::Apply { base, .. } = ty.expr() { ty.at(base) } else { ty }
}

/// What tells the type of a value from any other, if it is known.
fn type_key<'a>(reader: &mut Reader<'_, 'a>, value: Term<'a>) -> Option<String> {
    let ty = written_type(value);
    let own = reader.types(ty.file, head(ty).id).into_iter().next()?;
    let mut key = own.symbol.map(|symbol| Address::from(symbol).to_string()).unwrap_or(own.path);
    if let Expr::Apply { args, .. } = ty.expr() {
        key.extend(ty.file.list(args).iter().flat_map(|argument| [" ", ty.at(argument).name()]));
    }
    Some(key).filter(|key| !key.is_empty())
}
