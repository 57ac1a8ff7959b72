//! Classes, objects and type aliases.

use rutter_model::{Binding, BindingFlags, DefFlags, DefId, Expr, ExprId, Kind, ParamFlags, Role, WordKind};

use super::annotations::{annotations, extent, simple_name};
use super::expressions::arguments;
use super::types::{ty, type_in, type_parameters, user_type};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::languages::jvm;
use crate::tree::Node;

pub(super) fn has_modifier(node: Node<'_>, word: &str) -> bool {
    node.child("modifiers").children().any(|modifier| modifier.text() == word)
}

pub(super) fn flags(node: Node<'_>) -> DefFlags {
    let modifier = |modifier: Node<'_>| match modifier.text() {
        "private" => DefFlags::PRIVATE,
        "protected" => DefFlags::PROTECTED,
        "suspend" => DefFlags::ASYNC,
        "abstract" => DefFlags::ABSTRACT,
        "override" => DefFlags::OVERRIDE,
        "expect" => DefFlags::DECLARATION,
        // The language calls it for an operator, a loop or a delegation, where no name is written.
        "operator" => DefFlags::DECORATED,
        _ => DefFlags::empty(),
    };
    let annotated = annotations(node).map(|annotation| jvm::annotated(simple_name(annotation)));
    let flags: DefFlags = node.child("modifiers").children().map(modifier).chain(annotated).collect();
    let is_restricted = flags.intersects(DefFlags::PRIVATE | DefFlags::PROTECTED) || has_modifier(node, "internal");
    if is_restricted { flags } else { flags | DefFlags::PUBLIC }
}

fn body(node: Node<'_>) -> Node<'_> {
    node.child("class_body").or(node.child("enum_class_body"))
}

pub(super) fn class<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let kind = if node.has("interface") {
        Kind::Interface
    } else if has_modifier(node, "enum") {
        Kind::Enum
    } else {
        Kind::Class
    };
    let name = node.field("name");
    let def =
        b.define(Decl::new(kind, node, name).starting_at(extent(node)).body(body(node)).flags(flags(node)).unbound());
    b.decorate_all(def, annotations(node).chain(annotations(node.child("primary_constructor"))));
    let instance = b.class(def, |b| {
        if kind == Kind::Enum {
            let this = b.this();
            let base = b.builtin("Enum", &[this]);
            b.inherit(base);
        }
        if has_modifier(node, "data") {
            copy_method(b);
        }
        contents(b, node);
    });
    // An object's name stands for its one instance.
    let value = if node.is("object_declaration") { instance } else { UNKNOWN };
    b.bind_def(name.text(), def, value, Extent::Block, BindingFlags::VALUE | BindingFlags::TYPE);
}

fn copy_method(b: &mut Builder<'_>) {
    let this = b.this();
    let copy = b.closure(|b| {
        b.unbound_param("", UNKNOWN, ParamFlags::VARIADIC | ParamFlags::KEYWORDS);
        b.result(this);
    });
    b.bind("copy", copy, Extent::Block, BindingFlags::VALUE | BindingFlags::CALLABLE);
}

/// A companion with no name of its own is no definition, so that its members read as `Class.member`.
pub(super) fn companion<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let name = node.field("name");
    let def = b.define(Decl::new(Kind::Class, node, name).body(body(node)).flags(flags(node)).unbound());
    b.decorate_all(def, annotations(node));
    let object = b.class(def, |b| contents(b, node));
    b.bind(Binding::COMPANION, object, Extent::Block, BindingFlags::VALUE);
    b.bind_def(if name.exists() { name.text() } else { "Companion" }, def, object, Extent::Block, BindingFlags::VALUE);
}

/// Everything inside the scope of a class or object.
pub(super) fn contents<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    type_parameters(b, node);
    for parameter in node.child("primary_constructor").child("class_parameters").children() {
        class_parameter(b, parameter, node);
    }
    for specifier in node.child("delegation_specifiers").children().map(Node::last) {
        let written = if specifier.is("user_type") { specifier } else { type_in(specifier) };
        // A supertype's name is not looked up among the members that it supplies.
        let supertype = user_type(b, written, |b, name| b.outside(|b| b.type_name(name)));
        if supertype != UNKNOWN {
            b.inherit(supertype);
        }
        if specifier.is("constructor_invocation") {
            construct(b, written.all("identifier").last().unwrap_or(written), supertype, specifier);
        } else if specifier.is("explicit_delegation") {
            b.visit(specifier.last());
        }
    }
    b.visit_children(body(node));
}

fn construct<'t>(b: &mut Builder<'t>, name: Node<'t>, class: ExprId, call: Node<'t>) {
    let args = arguments(b, call.child("value_arguments"));
    b.implied_construct(name, class, &args);
}

fn class_parameter<'t>(b: &mut Builder<'t>, node: Node<'t>, class: Node<'t>) {
    let (name, written) = (node.child("identifier"), type_in(node));
    let (default, mut decorators) = (written.following().next(), 0..0);
    let mut declare = |b: &mut Builder<'t>| {
        let declared = ty(b, written);
        let mut flags = ParamFlags::empty();
        flags.set(ParamFlags::OPTIONAL, default.is_some());
        flags.set(ParamFlags::VARIADIC, has_modifier(node, "vararg"));
        let each = b.unbound_param(name.text(), declared, flags);
        b.param_written(written, default);
        decorators = b.decorate_last_param(annotations(node));
        let default = default.map_or(UNKNOWN, |default| b.visit(default));
        b.expect(default, each);
        if flags.contains(ParamFlags::VARIADIC) { b.container("Array", &[each]) } else { each }
    };
    if node.has("val") || node.has("var") {
        let decl = Decl::new(Kind::Field, node, name).typed(written).flags(flags(node)).binding(BindingFlags::CALLABLE);
        let decl = decl.flag_if(DefFlags::READONLY, node.has("val")).flag_if(DefFlags::OPTIONAL, default.is_some());
        let def = b.define_with(decl, declare);
        return b.share_decorators(decorators, def);
    }
    // A plain parameter is seen by the initialisers alone.
    let value = declare(b);
    b.note_token(name, WordKind::Binding);
    b.narrow(name.text(), value, node.end()..body(class).start().max(class.child("delegation_specifiers").end()));
    let is_initialiser = |member: &Node<'_>| member.is("anonymous_initializer") || member.is("property_declaration");
    for member in body(class).children().filter(is_initialiser).filter(|member| member.text().contains(name.text())) {
        b.narrow(name.text(), value, member.start()..member.end());
    }
}

pub(super) fn enum_entry<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, owner) = (node.child("identifier"), node.parent().parent().field("name"));
    let decl = Decl::new(Kind::Variant, node, name).body(body(node)).flags(flags(node) | DefFlags::STATIC);
    let def = b.define_with(decl, |b| {
        let class = b.outside(|b| b.implied_name(owner.text(), node.start()));
        if node.has("value_arguments") {
            let args = arguments(b, node.child("value_arguments"));
            let construction = Expr::New { ty: class, args: b.list(&args) };
            b.refer(Role::Call, owner.text(), name.start(), construction);
        }
        if body(node).exists() {
            b.class(DefId::NONE, |b| {
                b.inherit(class);
                b.visit_children(body(node));
            });
        }
        b.of(class)
    });
    b.decorate_all(def, annotations(node));
}

pub(super) fn type_alias<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let decl = Decl::new(Kind::TypeAlias, node, node.field("type")).flags(flags(node)).binding(BindingFlags::VALUE);
    let def = b.type_alias(decl.typed(type_in(node)), |b| {
        type_parameters(b, node);
        ty(b, type_in(node))
    });
    b.decorate_all(def, annotations(node));
}
