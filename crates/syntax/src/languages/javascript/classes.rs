//! Classes and their members.

use rutter_model::{BindingFlags, DefFlags, DefId, Expr, ExprId, Kind, List, Role};

use super::{functions, modules, types};
use crate::builder::{Builder, Decl, UNKNOWN};
use crate::tree::Node;

pub(super) fn declaration<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let decl = modules::declared(Kind::Class, node, node.field("name"))
        .body(node.field("body"))
        .flag_if(DefFlags::ABSTRACT, node.has("abstract"))
        .flag_if(DefFlags::DECORATED, node.has("decorator") || node.parent().has("decorator"));
    let def = b.define(decl);
    if node.parent().is("export_statement") {
        b.inside(def, |b| decorators(b, node.parent()));
    }
    scope(b, def, node);
}

/// Gives the class itself, as a value.
pub(super) fn scope<'t>(b: &mut Builder<'t>, def: DefId, node: Node<'t>) -> ExprId {
    b.inside(def, |b| decorators(b, node));
    let instance = b.class(def, |b| {
        types::parameters(b, node);
        for clause in node.child("class_heritage").children() {
            match clause.kind() {
                "implements_clause" => types::inherit(b, clause),
                "extends_clause" => extend(b, clause.field("value"), clause.field("type_arguments")),
                _ => extend(b, clause, clause.absent()),
            }
        }
        node.field("body").children().for_each(|each| member(b, each));
    });
    b.type_of(instance)
}

/// The parent is any value that `new` accepts, which need not be the name of a type.
fn extend<'t>(b: &mut Builder<'t>, parent: Node<'t>, arguments: Node<'t>) {
    let class = b.visit(parent);
    b.mark(class, Role::Inherit);
    let ty = types::apply(b, class, arguments);
    let instance = b.expr(Expr::New { ty, args: List::default() });
    let parent = b.type_of(instance);
    b.inherit(parent);
}

pub(super) fn decorators<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    node.all("decorator").for_each(|each| decorator(b, each));
}

fn decorator<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let function = b.visit(node.first());
    let anything = b.expr(Expr::Spread(UNKNOWN));
    b.call(function, &[anything]);
}

pub(super) fn flags(member: Node<'_>, name: Node<'_>) -> DefFlags {
    let modifier = |token: Node<'_>| match token.kind() {
        "static" | "static get" => DefFlags::STATIC,
        "abstract" => DefFlags::ABSTRACT,
        "override_modifier" => DefFlags::OVERRIDE,
        "decorator" => DefFlags::DECORATED,
        "accessibility_modifier" if token.text() == "private" => DefFlags::PRIVATE,
        _ => DefFlags::empty(),
    };
    let flags: DefFlags = member.tokens().map(modifier).collect();
    if name.is("private_property_identifier") || flags.contains(DefFlags::PRIVATE) {
        flags | DefFlags::PRIVATE
    } else {
        flags | DefFlags::PUBLIC
    }
}

/// A member of a class, of an interface or of a type literal, or a method of an object literal.
pub(super) fn member<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    match node.kind() {
        "method_definition" | "method_signature" | "abstract_method_signature" => method(b, node),
        "public_field_definition" | "field_definition" | "property_signature" => field(b, node),
        "call_signature" | "construct_signature" | "index_signature" => types::signature(b, node),
        // It belongs to the method that follows.
        "decorator" => {}
        _ => _ = b.visit(node),
    }
}

fn method<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, body) = (node.field("name"), node.field("body"));
    let in_class = node.parent().is("class_body");
    let kind = match name.text() {
        "constructor" if in_class => Kind::Constructor,
        _ if node.has("get") || node.has("set") || node.has("static get") => Kind::Property,
        _ => Kind::Method,
    };
    let before =
        || std::iter::successors(Some(node.previous()), |it| Some(it.previous())).take_while(|it| it.is("decorator"));
    let decl = Decl::new(kind, node, name)
        .named(modules::name_of(name))
        .body(body)
        .starting_at(before().last().unwrap_or(node))
        .flags(flags(node, name))
        .flag_if(DefFlags::DECORATED, before().next().is_some())
        .flag_if(DefFlags::DECLARATION, node.is("method_signature"))
        .flag_if(DefFlags::ABSTRACT, !in_class && !body.exists() && !node.has("?"));
    let def = b.define(decl);
    b.inside(def, |b| {
        before().chain(node.all("decorator")).for_each(|each| decorator(b, each));
        b.visit_children(name);
    });
    functions::method(b, def, node);
}

fn field<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, value, written) =
        (node.field("name").or(node.field("property")), node.field("value"), node.field("type"));
    let decl = |kind| Decl::new(kind, node, name).named(modules::name_of(name)).flags(flags(node, name));
    if functions::is_function(value) {
        let def = b.define(decl(Kind::Method).body(value.field("body")));
        b.inside(def, |b| decorators(b, node));
        let (ty, function) = (b.inside(def, |b| types::read(b, written)), functions::method(b, def, value));
        b.typed(ty, function);
        return;
    }
    let declared = if written.exists() { BindingFlags::DECLARED } else { BindingFlags::empty() };
    b.define_with(decl(Kind::Field).binding(declared), |b| {
        decorators(b, node);
        b.visit_children(name);
        let ty = types::read(b, written);
        let initial = if value.exists() || written.exists() { b.visit(value) } else { b.null() };
        b.typed(ty, if written.exists() && !value.is("new_expression") { UNKNOWN } else { initial }).0
    });
}
