//! Functions, classes, enums and variables.

use rutter_model::{Binding, BindingFlags, DefFlags, DefId, ExprId, Kind, ParamFlags, Role};

use super::{key, named, unscoped};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::tree::Node;

/// Records a definition, and binds it under its key.
fn define<'t>(b: &mut Builder<'t>, decl: Decl<'t>, bound: &'t str, value: ExprId, flags: BindingFlags) -> DefId {
    let def = b.define(decl.flags(DefFlags::PUBLIC).unbound());
    b.bind_def(bound, def, value, Extent::Block, flags);
    def
}

fn variable_name(variable: Node<'_>) -> &str {
    unscoped(variable.text().trim_start_matches('$'))
}

pub(super) fn function<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let name = node.child("function_name");
    let decl = Decl::new(Kind::Function, node, name).named(unscoped(name.text())).body(node.child("{"));
    let def = define(b, decl, key(b, "", name.text()), UNKNOWN, BindingFlags::VALUE);
    b.function(def, |b| _ = b.visit_children(node));
}

pub(super) fn parameter<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let attributes = node.child("attribute_list").children();
    let written =
        attributes.map(|attribute| attribute.child("type_literal").or(attribute)).chain([node.child("type_literal")]);
    let mut ty = UNKNOWN;
    for part in written {
        let value = b.visit(part);
        ty = if part.is("type_literal") { value } else { ty };
    }
    b.visit(node.child("script_parameter_default"));
    let name = key(b, "$", variable_name(node.child("variable")));
    if node.parent().parent().parent().is("script_block_expression") || !b.in_function() {
        let value = b.of(ty);
        b.local(name, value, node.end());
    } else {
        b.param(name, ty, if node.is("script_parameter") { ParamFlags::OPTIONAL } else { ParamFlags::empty() });
    }
}

pub(super) fn class<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let name = node.child("simple_name");
    let decl = Decl::new(Kind::Class, node, name).body(node.child("{"));
    let def = define(b, decl, key(b, "", name.text()), UNKNOWN, BindingFlags::TYPE);
    b.class(def, |b| {
        for part in name.following() {
            let is_static = part.all("class_attribute").any(|word| word.text().eq_ignore_ascii_case("static"));
            let flags = if is_static { DefFlags::STATIC } else { DefFlags::empty() };
            match part.kind() {
                "simple_name" => {
                    let base = named(b, Role::Type, part.text(), part.start(), "");
                    b.inherit(base);
                }
                "class_method_definition" => method(b, part, name.text(), flags),
                "class_property_definition" => {
                    let (variable, ty) = (part.child("variable"), b.visit(part.child("type_literal")));
                    let decl = Decl::new(Kind::Field, part, variable).named(variable_name(variable)).flags(flags);
                    let value = b.of(ty);
                    define(b, decl, key(b, "", variable_name(variable)), value, BindingFlags::VALUE);
                    b.visit(part.child("logical_expression"));
                }
                _ => _ = b.visit(part),
            }
        }
    });
}

fn method<'t>(b: &mut Builder<'t>, node: Node<'t>, class: &str, flags: DefFlags) {
    let name = node.child("simple_name");
    let (kind, bound) = match name.text().eq_ignore_ascii_case(class) {
        true => (Kind::Constructor, Binding::CONSTRUCTOR),
        false => (Kind::Method, key(b, "", name.text())),
    };
    let def =
        define(b, Decl::new(kind, node, name).body(node.child("{")).flags(flags), bound, UNKNOWN, BindingFlags::VALUE);
    b.function(def, |b| {
        let result = b.visit(node.child("type_literal"));
        b.result_type(result);
        name.following().for_each(|part| _ = b.visit(part));
    });
}

pub(super) fn enumeration<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let name = node.child("simple_name");
    let decl = Decl::new(Kind::Enum, node, name).body(node.child("{"));
    let def = define(b, decl, key(b, "", name.text()), UNKNOWN, BindingFlags::TYPE);
    b.class(def, |b| {
        for member in node.all("enum_member") {
            let name = member.first();
            define(b, Decl::new(Kind::Variant, member, name), key(b, "", name.text()), UNKNOWN, BindingFlags::VALUE);
        }
    });
}

pub(super) fn bind_variable<'t>(b: &mut Builder<'t>, variable: Node<'t>, value: ExprId, at: u32) {
    b.bind(key(b, "$", variable_name(variable)), value, Extent::Assigned(at), BindingFlags::VALUE);
}

/// The first node from `node` down that is more than a wrapper.
fn innermost(mut node: Node<'_>) -> Node<'_> {
    while node.first().exists() && !node.nth(1).exists() && !node.is("variable") {
        node = node.first();
    }
    node
}

pub(super) fn assignment<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (left, given) = (innermost(node.first()), b.visit(node.field("value")));
    let is_typed = left.is("cast_expression");
    let (target, ty) = if is_typed { (innermost(left.last()), b.visit(left.first())) } else { (left, UNKNOWN) };
    let (value, name) = (b.typed(ty, given).0, variable_name(target));
    let is_scoped = target.text().contains(':');
    if !target.is("variable")
        || (is_scoped && b.in_function())
        || name.contains(':')
        || !node.nth(1).text().starts_with('=')
    {
        b.visit(target);
    } else if is_scoped && !b.is_bound(key(b, "$", name)) {
        // Most variables at the top of a script are its scratch space; one that names its scope is meant to be shared.
        define(b, Decl::new(Kind::Variable, node, target).named(name), key(b, "$", name), value, BindingFlags::VALUE);
    } else if !is_scoped {
        bind_variable(b, target, value, node.end());
    }
}
