//! Functions, types, traits and implementations.

use rutter_model::{BindingFlags, DefFlags, DefId, Expr, ExprId, Kind, ParamFlags, WordKind};

use super::{attributes, patterns, types};
use crate::builder::{Builder, Decl, Exprs, Extent, UNKNOWN};
use crate::tree::Node;

/// The names of a tuple's first fields. Later ones are rare, and are left unknown.
pub(super) const POSITIONS: [&str; 8] = ["0", "1", "2", "3", "4", "5", "6", "7"];

/// An item's definition, with what the trait or implementation around it says of it.
fn member(kind: Kind, node: Node<'_>) -> Decl<'_> {
    let around = node.parent().parent();
    let decl = attributes::decl(kind, node);
    match around.kind() {
        "trait_item" => decl.flag_if(DefFlags::PUBLIC, around.child("visibility_modifier").text() == "pub"),
        "impl_item" => {
            decl.flags(attributes::flags(around)).flag_if(DefFlags::OVERRIDE, around.field("trait").exists())
        }
        _ => decl,
    }
}

pub(super) fn function<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (parameters, body) = (node.field("parameters"), node.field("body"));
    let is_receiver = |parameter: Node<'t>| parameter.is("self_parameter") || parameter.field("pattern").is("self");
    let bodiless = if b.in_type() { DefFlags::ABSTRACT } else { DefFlags::DECLARATION };
    let decl = member(Kind::Function, node)
        .flag_if(DefFlags::STATIC, b.in_type() && !parameters.children().any(is_receiver))
        .flag_if(bodiless, !body.exists())
        .flag_if(DefFlags::ASYNC, node.child("function_modifiers").has("async"))
        .typed(node.field("return_type"));
    let def = if node.field("name").text().starts_with('$') { DefId::NONE } else { b.define(decl) };
    attributes::decorate(b, def, node);
    b.function(def, |b| {
        types::generics(b, node);
        for parameter in parameters.children() {
            match parameter.kind() {
                _ if is_receiver(parameter) => {
                    let this = b.this();
                    b.unbound_param("self", this, ParamFlags::RECEIVER | patterns::mutability(parameter));
                    b.param_written(parameter.field("type").or(parameter), node.absent());
                }
                "attribute_item" => {}
                "variadic_parameter" => _ = b.unbound_param("", UNKNOWN, ParamFlags::VARIADIC),
                _ => patterns::parameter(b, parameter),
            }
        }
        let mut result = match node.field("return_type") {
            written if written.exists() => types::read(b, written),
            _ => b.tuple(&[]),
        };
        if node.child("function_modifiers").has("async") {
            result = b.builtin("Future", &[result]);
        }
        let result = b.of(result);
        b.result(result);
        let value = b.visit(body);
        b.returns(value);
    });
}

/// A struct's fields are also the parameters of its constructor, which is how its type arguments are inferred.
pub(super) fn structure<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, body) = (node.field("name"), node.field("body"));
    if name.text().starts_with('$') {
        return;
    }
    let decl = attributes::decl(Kind::Struct, node);
    let decl = if body.is("ordered_field_declaration_list") { decl.body(node.child(";")) } else { decl };
    let def = b.define_with(decl, |b| if body.exists() { UNKNOWN } else { own_value(b, node) });
    attributes::decorate(b, def, node);
    b.class(def, |b| {
        types::generics(b, node);
        for (field, name, written) in fields(body) {
            let declare = |b: &mut Builder<'t>| field_parameter(b, name, written);
            if field.is("field_declaration") {
                let def = b.define_with(attributes::decl(Kind::Field, field).typed(written), declare);
                attributes::decorate(b, def, field);
            } else {
                let value = declare(b);
                b.bind(name, value, Extent::Block, BindingFlags::VALUE);
            }
        }
        body.all("attribute_item").for_each(|attribute| attributes::named_functions(b, attribute));
    });
}

fn field_parameter<'t>(b: &mut Builder<'t>, name: &'t str, written: Node<'t>) -> ExprId {
    let ty = types::read(b, written);
    let value = b.unbound_param(name, ty, ParamFlags::empty());
    b.param_written(written, written.absent());
    value
}

/// Each field with its name and its type.
fn fields(body: Node<'_>) -> impl Iterator<Item = (Node<'_>, &str, Node<'_>)> {
    let named = body.all("field_declaration").map(|field| (field, field.field("name").text(), field.field("type")));
    let names = POSITIONS.into_iter().chain(std::iter::repeat(""));
    named.chain(body.fields("type").zip(names).map(|(ty, name)| (ty, name, ty)))
}

/// A value of the type that `item` defines, with nothing known of its arguments.
fn own_value<'t>(b: &mut Builder<'t>, item: Node<'t>) -> ExprId {
    let name = b.lookup(item.field("name").text(), item.start());
    let ty = b.expr(name);
    b.of(ty)
}

pub(super) fn enumeration<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let decl = attributes::decl(Kind::Enum, node);
    let is_public = node.child("visibility_modifier").text() == "pub";
    let def = b.define(decl.unbound());
    b.bind_def(node.field("name").text(), def, UNKNOWN, Extent::Block, BindingFlags::TYPE | attributes::exported(node));
    attributes::decorate(b, def, node);
    let value = own_value(b, node);
    b.class(def, |b| {
        types::generics(b, node);
        for attribute in node.field("body").descendants().filter(|part| part.is("attribute_item")) {
            attributes::named_functions(b, attribute);
        }
        for variant in node.field("body").all("enum_variant") {
            let decl =
                attributes::decl(Kind::Variant, variant).body(variant.absent()).flag_if(DefFlags::PUBLIC, is_public);
            let def = b.define_with(decl.flags(DefFlags::STATIC), |b| {
                b.visit(variant.field("value"));
                value
            });
            attributes::decorate(b, def, variant);
            if variant.field("body").exists() {
                b.function(def, |b| variant_signature(b, node, variant, value));
            }
        }
    });
}

fn variant_signature<'t>(b: &mut Builder<'t>, enumeration: Node<'t>, variant: Node<'t>, value: ExprId) {
    for (field, name, written) in fields(variant.field("body")) {
        field_parameter(b, name, written);
        b.note_token(field.field("name"), WordKind::Binding);
        attributes::decorate_parameter(b, field);
    }
    let Expr::Of(own) = b.read(value) else { return };
    let parameters = enumeration.field("type_parameters").children().filter(|each| !each.is("lifetime_parameter"));
    let args: Exprs = parameters.map(|each| parameter_named(b, each.field("name"))).collect();
    let ty = b.apply(own, &args);
    b.result_type(ty);
}

fn parameter_named<'t>(b: &mut Builder<'t>, name: Node<'t>) -> ExprId {
    let name = b.lookup(name.text(), name.start());
    b.expr(name)
}

/// A trait's associated types count as further type parameters.
pub(super) fn trait_item<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let def = b.define(attributes::decl(Kind::Trait, node));
    attributes::decorate(b, def, node);
    b.class(def, |b| {
        types::generics(b, node);
        for associated in node.field("body").all("associated_type") {
            let bound = types::read(b, associated.field("bounds"));
            b.type_param(associated.field("name").text(), bound);
            let parameter = parameter_named(b, associated.field("name"));
            b.define_with(member(Kind::TypeAlias, associated), |_| parameter);
        }
        types::bounds(b, node.field("bounds")).into_iter().for_each(|parent| b.inherit(parent));
        b.visit_children(node.field("body"));
    });
}

pub(super) fn implementation<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    b.extension(type_name(node.field("type")), |b| {
        let subject = types::read(b, node.field("type"));
        b.extend(subject);
        implementation_body(b, node);
    });
}

/// What a macro's `struct $name` or `impl $name` gives to each type that it is used for.
pub(super) fn template_part<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    if node.is("impl_item") {
        return implementation_body(b, node);
    }
    types::generics(b, node);
    for (_, name, written) in fields(node.field("body")) {
        let ty = types::read(b, written);
        let value = b.of(ty);
        b.bind(name, value, Extent::Block, BindingFlags::VALUE);
    }
}

fn implementation_body<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    types::generics(b, node);
    if node.field("trait").exists() && !node.has("!") {
        let implemented = types::read(b, node.field("trait"));
        b.inherit(implemented);
    }
    b.visit_children(node.field("body"));
}

/// `C` in `&a::b::C<D>`.
fn type_name(ty: Node<'_>) -> &str {
    match ty.kind() {
        "generic_type" | "reference_type" => type_name(ty.field("type")),
        "pointer_type" => "RawPointer",
        "dynamic_type" => type_name(ty.field("trait")),
        "bounded_type" => type_name(ty.first()),
        "scoped_type_identifier" => ty.field("name").text(),
        "array_type" => "Slice",
        "tuple_type" | "unit_type" => "()",
        _ => ty.text(),
    }
}

pub(super) fn type_alias<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let def = b.type_alias(member(Kind::TypeAlias, node).typed(node.field("type")), |b| {
        types::generics(b, node);
        types::read(b, node.field("type"))
    });
    attributes::decorate(b, def, node);
}

pub(super) fn constant<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let kind = if node.is("static_item") { Kind::Variable } else { Kind::Constant };
    let decl = member(kind, node)
        .flag_if(DefFlags::STATIC, b.in_type())
        .typed(node.field("type"))
        .flag_if(DefFlags::READONLY, !node.has("mutable_specifier"));
    let is_nameless = node.field("name").text() == "_" || node.field("name").text().starts_with('$');
    let def = b.define_with(if is_nameless { decl.named("") } else { decl }, |b| {
        let (ty, value) = (types::read(b, node.field("type")), b.visit(node.field("value")));
        b.typed(ty, value).0
    });
    attributes::decorate(b, def, node);
}
