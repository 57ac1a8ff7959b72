//! Assignments, which also make fields, prototype methods and CommonJS exports.

use rutter_model::{BindingFlags, DefFlags, ExprId, Kind, ScopeKind};

use super::{classes, functions, modules, variables};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn assignment<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (left, right) = (node.field("left"), node.field("right"));
    if !left.is("member_expression") {
        let value = b.visit(right);
        if left.is("identifier") {
            let variable = b.name(left);
            b.expect(value, variable);
            b.reassign(left, value);
        } else {
            variables::destructure(b, left, value, &mut |b, name, part| b.reassign(name, part));
        }
        return value;
    }
    let (object, name) = (left.field("object"), left.field("property"));
    if b.scope_kind() == ScopeKind::Module {
        if left.text() == "module.exports" {
            modules::export_value(b, modules::WHOLE, node, name, right);
            let exports = modules::own(b);
            return b.implied_member(exports, modules::WHOLE);
        }
        if matches!(object.text(), "exports" | "module.exports") {
            return named_export(b, node);
        }
    }
    if adds_methods(b, node) {
        return UNKNOWN;
    }
    let (target, value) = (b.visit(left), b.visit(right));
    b.expect(value, target);
    if object.is("identifier") && !b.in_function() && b.kind_named(object) == Some(Kind::Function) {
        property_of_function(b, left, value);
    }
    if object.is("this") && makes_fields(functions::this_owner(node)) {
        b.assign_field(Decl::new(Kind::Field, node, name).flags(DefFlags::PUBLIC), value);
    }
    value
}

/// A function has no scope for members, so `f.name` is bound beside it under that whole name.
fn property_of_function<'t>(b: &mut Builder<'t>, target: Node<'t>, value: ExprId) {
    b.bind(target.text(), value, Extent::Block, BindingFlags::VALUE | BindingFlags::ALIAS);
}

/// Whether assigning to `this` in a function declares a field. TypeScript's classes declare theirs.
fn makes_fields(function: Node<'_>) -> bool {
    let is_typed = || function.parent().has("public_field_definition");
    (function.parent().is("class_body") && !function.has("static") && !is_typed())
        || functions::is_constructor(function)
}

/// `exports.name = value`
fn named_export<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (name, right) = (node.field("left").field("property"), node.field("right"));
    // Compilers first clear every export: `exports.a = exports.b = void 0`.
    if !node.text().ends_with("void 0") {
        modules::export_value(b, name.text(), node, name, right);
    }
    let exports = modules::own(b);
    b.implied_member(exports, name.text())
}

/// Records `A.prototype.f = function`, `A.prototype = { … }` or `a.f = function`, if `node` is one.
fn adds_methods<'t>(b: &mut Builder<'t>, node: Node<'t>) -> bool {
    let (left, right) = (node.field("left"), node.field("right"));
    let (object, name) = (left.field("object"), left.field("property"));
    let is_whole_prototype = name.text() == "prototype" && right.is("object");
    let on_prototype = object.field("property").text() == "prototype";
    let owner = if on_prototype { object.field("object") } else { object };
    if !(functions::is_function(right) || is_whole_prototype) || !owner.is("identifier") {
        return false;
    }
    let kind = b.kind_named(owner);
    if kind.is_none() && !on_prototype && b.in_function() {
        return false;
    }
    let is_class = on_prototype || kind == Some(Kind::Class);
    let named = b.name(owner);
    if kind == Some(Kind::Function) && !on_prototype && !is_whole_prototype {
        let decl = Decl::new(Kind::Method, node, name).body(right.field("body")).qualifier(owner.text());
        let def = b.define(decl.flags(DefFlags::PUBLIC).unbound());
        b.bind_def(left.text(), def, UNKNOWN, Extent::Block, BindingFlags::VALUE);
        functions::scope(b, def, right);
        return true;
    }
    let subject = if is_class { named } else { b.type_of(named) };
    b.extension(owner.text(), |b| {
        b.extend(subject);
        if is_whole_prototype {
            return right.children().for_each(|part| prototype_member(b, part));
        }
        let decl = Decl::new(Kind::Method, node, name).body(right.field("body")).flags(DefFlags::PUBLIC);
        let def = b.define(decl.flag_if(DefFlags::STATIC, is_class && !on_prototype));
        functions::method(b, def, right);
    });
    true
}

fn prototype_member<'t>(b: &mut Builder<'t>, part: Node<'t>) {
    let (key, value) = (part.field("key"), part.field("value"));
    if functions::is_function(value) {
        let def = b.define(
            Decl::new(Kind::Method, part, key)
                .named(modules::name_of(key))
                .body(value.field("body"))
                .flags(DefFlags::PUBLIC),
        );
        functions::method(b, def, value);
    } else if part.is("pair") {
        let value = b.visit(value);
        b.bind(modules::name_of(key), value, Extent::Block, BindingFlags::VALUE);
    } else {
        classes::member(b, part);
    }
}
