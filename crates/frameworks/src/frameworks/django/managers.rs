//! The project's own managers and querysets. Each class gains a type parameter, which a model fills with itself.

use rutter_model::{Binding, BindingFlags, DefId, Expr, ExprId};
use rutter_resolve::Symbol;

use crate::frameworks::python::{self, Class, class_named, is_call, scope_of};
use crate::reader::{Reader, Term};
use crate::writer::Writer;

/// Relations use a model's first manager, which Django keeps under this name.
pub(super) const DEFAULT: &str = "_default_manager";

const MANAGERS: &[&str] = &["django.*Manager"];
const QUERYSETS: &[&str] = &["django.*QuerySet"];
const PARAMETER: &str = "_Model";

pub(super) fn derive<'a>(writer: &mut Writer<'_, 'a>, class: &Class<'a>) {
    // `class Shelf(Manager.from_queryset(Books))`
    let made = if class.libraries.contains(&String::new()) { writer.calls(&["from_queryset"]) } else { Vec::new() };
    let made = made.into_iter().find(|call| call.site.within == class.symbol.def);
    let copied = made.and_then(|call| class_named(writer, *call.term.positional().first()?));
    if copied.is_none() && !class.inherits(MANAGERS) && !class.inherits(QUERYSETS) {
        return;
    }
    let model = add_parameter(writer, class.symbol);
    if class.inherits(QUERYSETS) {
        let stub = writer.stub("_DjangoQueries", &[model]);
        return python::extend(writer, class.symbol, stub);
    }
    let own = writer.members(class.symbol).into_iter().find(|member| member.name().text == "get_queryset");
    let start = own.map(|method| chain_start(writer, method)).filter(|start| !matches!(start.expr(), Expr::Super(_)));
    let rows = match (start, copied) {
        (Some(start), _) => {
            class_named(writer, start.callee()).map_or(ExprId::NONE, |rows| applied(writer, rows, model))
        }
        (None, Some(rows)) => applied(writer, rows, model),
        // Its parent has said it.
        _ if class.own.iter().skip(1).any(|&parent| Class::of(writer, parent).inherits(MANAGERS)) => return,
        _ => writer.stub("_DjangoQuerySet", &[model]),
    };
    if let Some(copied) = copied {
        let copied = applied(writer, copied, model);
        writer.inherit(scope_of(class.symbol), copied);
    }
    let stub = writer.stub("_DjangoManager", &[model, rows]);
    python::extend(writer, class.symbol, stub);
}

/// What the chain of methods that a function returns starts with: `Books(self.model)` or `super()`.
fn chain_start<'a>(reader: &mut Reader<'_, 'a>, function: Symbol<'a>) -> Term<'a> {
    let mut term = Term { file: function.file, id: reader.result(function) };
    for _ in 0..python::MOST_STEPS {
        term = python::source(reader, term);
        match term.receiver().filter(|_| is_call(term) && class_named(reader, term.callee()).is_none()) {
            Some(receiver) => term = receiver,
            None => break,
        }
    }
    term
}

/// Gives the type that stands for the model within a class, and hands it on to the class's parents.
fn add_parameter<'a>(writer: &mut Writer<'_, 'a>, class: Symbol<'a>) -> ExprId {
    let (scope, home) = (scope_of(class), writer.home());
    if let Some(own) = home.list(home.scope(scope).generics).first() {
        return own;
    }
    let name = writer.str(PARAMETER);
    let model = writer.expr(Expr::Name { name, scope, at: 0 });
    let mut supers = Vec::new();
    for written in home.list(home.scope(scope).supers) {
        let parent = class_named(writer, Term { file: home, id: written });
        supers.push(parent.map_or(written, |parent| applied(writer, parent, model)));
    }
    let (tables, flags) = (writer.tables(), BindingFlags::TYPE | BindingFlags::TYPE_PARAMETER);
    tables.bindings.push(Binding {
        name,
        scope,
        from: 0,
        until: u32::MAX,
        def: DefId::NONE,
        value: ExprId::NONE,
        flags,
    });
    tables.scopes[scope.index()].generics = tables.add_list(&[model]);
    tables.scopes[scope.index()].supers = tables.add_list(&supers);
    model
}

fn applied(writer: &mut Writer<'_, '_>, class: Symbol<'_>, model: ExprId) -> ExprId {
    let (base, args) = (writer.link(class), writer.tables().add_list(&[model]));
    writer.expr(Expr::Apply { base, args })
}

/// Gives each manager that a model declares its type.
pub(super) fn bind<'a>(writer: &mut Writer<'_, 'a>, model: Symbol<'a>) {
    let (scope, mut is_first) = (scope_of(model), true);
    for member in writer.members(model) {
        let made = python::value(writer, member).map(|value| writer.follow(value)).filter(|&it| is_call(it));
        let Some(ty) = made.and_then(|made| manager_type(writer, model, made)) else { continue };
        let value = writer.instance(ty);
        writer.bind(scope, member.name().text, member.def, value);
        if std::mem::take(&mut is_first) {
            writer.bind(scope, DEFAULT, DefId::NONE, value);
        }
    }
}

fn manager_type<'a>(writer: &mut Writer<'_, 'a>, model: Symbol<'a>, made: Term<'a>) -> Option<ExprId> {
    let callee = writer.follow(made.callee());
    let (manager, queryset) = match callee.name() {
        "as_manager" => (None, callee.receiver()),
        "from_queryset" => (callee.receiver(), callee.positional().first().copied()),
        _ => (Some(callee), None),
    };
    let own = manager.and_then(|manager| Class::named(writer, manager));
    // A base that `from_queryset` makes has no path.
    let is_manager = callee.name().ends_with("Manager")
        || own.as_ref().is_some_and(|it| it.inherits(MANAGERS) || it.inherits(&[""]));
    if queryset.is_none() && !is_manager {
        return None;
    }
    let this = writer.expr(Expr::This(scope_of(model)));
    let classes = [own.map(|own| own.symbol), queryset.and_then(|queryset| class_named(writer, queryset))];
    let types = Vec::from_iter(classes.into_iter().flatten().map(|class| applied(writer, class, this)));
    Some(match types[..] {
        [] if queryset.is_none() && writer.is(callee, MANAGERS) => writer.stub("_DjangoQuerySet", &[this]),
        [] => ExprId::NONE,
        [only] => only,
        // What the manager's `filter` gives is then the queryset, which the manager's own class does not know.
        _ => {
            let both = writer.tables().add_list(&[types[1], types[0]]);
            writer.expr(Expr::All(both))
        }
    })
}
