//! Classes and their kin, extensions and type aliases.

use rutter_model::{BindingFlags, DefFlags, Expr, ExprId, Kind, ParamFlags, Role};

use super::functions::parameters;
use super::members::{self, named};
use super::selectors::arguments;
use super::types::{self, heading, is_type, last_name, ty, type_in};
use crate::builder::{Builder, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn class<'t>(b: &mut Builder<'t>, whole: Node<'t>) {
    let kind = match whole.kind() {
        "mixin_declaration" => Kind::Trait,
        "enum_declaration" => Kind::Enum,
        _ => Kind::Class,
    };
    let node = whole.child("mixin_application_class").or(whole);
    let body = node.child("class_body").or(node.child("enum_body"));
    let decl = named(b, kind, whole, node.child("identifier"), whole.all("annotation"));
    let def = b.define(decl.body(body).flag_if(DefFlags::ABSTRACT, whole.has("abstract")).binding(BindingFlags::VALUE));
    b.decorate_all(def, whole.all("annotation"));
    b.class(def, |b| {
        types::parameters(b, node.child("type_parameters"));
        for written in supertypes(node) {
            let supertype = heading(b, written);
            b.inherit(supertype);
        }
        if kind == Kind::Enum {
            let (base, this) = (b.builtin("Enum", &[]), b.this());
            b.inherit(base);
            let each = b.of(this);
            let values = b.container("List", &[each]);
            b.bind("values", values, Extent::Block, BindingFlags::VALUE);
        }
        representation(b, node.field("representation"));
        members::all(b, body);
    });
}

/// In the order in which members are sought: the last mixin first.
fn supertypes(class: Node<'_>) -> Vec<Node<'_>> {
    let (superclass, application) = (class.child("superclass"), class.child("mixin_application"));
    let around = superclass.or(application).or(class);
    let mut all: Vec<_> = around.child("mixins").tokens().filter(is_type).collect();
    all.reverse();
    let others = [around, class.child("interfaces"), application.child("interfaces")];
    all.extend(others.into_iter().flat_map(|list| list.tokens().filter(is_type)));
    all
}

/// The one field of an extension type, which its constructor takes.
fn representation<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    if node.exists() {
        let (name, written) = (node.field("name"), type_in(node));
        let decl = named(b, Kind::Field, written.start()..name.end(), name, node.all("annotation"));
        b.define_with(decl.typed(types::extent(written)).flags(DefFlags::READONLY), |b| {
            let declared = ty(b, written);
            b.unbound_param(name.text(), declared, ParamFlags::POSITIONAL_ONLY)
        });
    }
}

/// Its members apply where its name is in scope, so it binds that, and says what it is.
pub(super) fn extension<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, written, mut subject) = (node.field("name").text(), type_in(node), UNKNOWN);
    b.extension(last_name(written).text(), |b| {
        types::parameters(b, node.child("type_parameters"));
        subject = heading(b, written);
        b.extend(subject);
        let text = Expr::Text(b.str(name));
        let text = b.expr(text);
        b.bind("<extension>", text, Extent::Block, BindingFlags::VALUE);
        members::all(b, node.field("body"));
    });
    let instance = b.of(subject);
    let class = b.type_of(instance);
    b.bind(name, class, Extent::Block, BindingFlags::VALUE | members::exported(b, name));
}

pub(super) fn constant<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, owner) = (node.field("name"), node.parent().parent().field("name").text());
    let decl = named(b, Kind::Variant, node, name, node.all("annotation")).flags(DefFlags::STATIC);
    let def = b.define_with(decl, |b| {
        let class = b.outside(|b| b.implied_name(owner, node.start()));
        let list = node.child("argument_part").or(node).child("arguments");
        let args = arguments(b, list);
        match node.all("identifier").nth(1) {
            Some(constructor) => {
                let constructor = b.member(class, constructor);
                b.call(constructor, &args);
            }
            None if list.exists() => {
                let construction = Expr::New { ty: class, args: b.list(&args) };
                let call = b.refer(Role::Call, owner, name.start(), construction);
                args.iter().for_each(|&arg| b.expect(arg, call));
            }
            None => {}
        }
        b.of(class)
    });
    b.decorate_all(def, node.all("annotation"));
}

/// `typedef Handler = void Function(Event)`, or the older `typedef void Handler(Event event)`.
pub(super) fn alias<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let list = node.child("formal_parameter_list");
    let mut types = node.tokens().filter(is_type);
    let (first, second) = (types.next().unwrap_or(node.absent()), types.next().unwrap_or(node.absent()));
    let (name, written) = if list.exists() && second.exists() { (second, first) } else { (first, second) };
    let decl = named(b, Kind::TypeAlias, node, name, node.all("annotation")).binding(BindingFlags::VALUE);
    let def = b.type_alias(decl.typed(types::extent(written)), |b| -> ExprId {
        types::parameters(b, node.child("type_parameters"));
        let target = ty(b, written);
        if !list.exists() {
            return target;
        }
        b.closure(|b| {
            parameters(b, list);
            b.result_type(target);
        })
    });
    b.decorate_all(def, node.all("annotation"));
}
