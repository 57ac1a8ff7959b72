//! Functions, classes, enums and variables.

use rutter_model::{Binding, BindingFlags, DefFlags, DefId, ExprId, Kind, ParamFlags, Role, WordKind};

use super::{key, named, unscoped};
use crate::builder::{Builder, Decl, Exprs, Extent, UNKNOWN};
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

/// `[Name(a, Key = b)]`. A key with no value is a switch that is on.
pub(super) fn attribute<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let name = node.child("attribute_name");
    let callee = b.spanned(name, |b| b.implied_name(key(b, "", name.text()), name.start()));
    let argument = |argument: Node<'t>| {
        b.argument(argument, argument.child("simple_name").text(), |b| match argument.last() {
            switch if switch.is("simple_name") => b.bare_word(switch),
            value => b.visit(value),
        })
    };
    let args: Exprs = node.child("attribute_arguments").children().map(argument).collect();
    b.applied(callee, &args)
}

fn attributes(list: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    list.all("attribute").filter(|attribute| !attribute.has("type_literal"))
}

pub(super) fn parameter<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (list, default) = (node.child("attribute_list"), node.child("script_parameter_default").first());
    let types = list.children().chain([node]).map(|part| part.child("type_literal")).filter(|ty| ty.exists());
    let (written, ty) = types.fold((node.absent(), UNKNOWN), |_, written| (written, b.visit(written)));
    b.visit(default);
    let name = key(b, "$", variable_name(node.child("variable")));
    b.note_token(node.child("variable"), WordKind::Binding);
    if node.parent().parent().parent().is("script_block_expression") || !b.in_function() {
        let value = b.of(ty);
        b.local(name, value, node.end());
        return attributes(list).for_each(|attribute| _ = b.visit(attribute));
    }
    let mut flags = ParamFlags::empty();
    flags.set(ParamFlags::OPTIONAL, node.is("script_parameter"));
    flags.set(ParamFlags::MUTABLE, written.text().eq_ignore_ascii_case("[ref]"));
    b.param(name, ty, flags);
    b.param_written(written, default);
    b.decorate_last_param(attributes(list));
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
                    let decl = Decl::new(Kind::Field, part, variable)
                        .named(variable_name(variable))
                        .typed(part.child("type_literal"))
                        .flags(flags | DefFlags::OPTIONAL);
                    let (given, like) = (b.visit(part.child("logical_expression")), b.of(ty));
                    let value = b.cast(given, like);
                    let def = define(b, decl, key(b, "", variable_name(variable)), value, BindingFlags::VALUE);
                    b.decorate_all(def, attributes(part));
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
    let def = define(
        b,
        Decl::new(kind, node, name).body(node.child("{")).typed(node.child("type_literal")).flags(flags),
        bound,
        UNKNOWN,
        BindingFlags::VALUE,
    );
    b.decorate_all(def, attributes(node));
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
    let name = key(b, "$", variable_name(variable));
    b.bind(name, value, Extent::Assigned(at), BindingFlags::VALUE);
    b.note_token(variable, WordKind::Binding);
    b.assign_variable(name, variable, value);
}

/// The first node from `node` down that is more than a wrapper.
pub(super) fn innermost(mut node: Node<'_>) -> Node<'_> {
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
        let place = if target.is("element_access") {
            b.element_target(target, target.first(), [target.last()])
        } else {
            b.visit(target)
        };
        b.assign(place, value);
    } else if is_scoped && !b.is_bound(key(b, "$", name)) {
        // Most variables at the top of a script are its scratch space; one that names its scope is meant to be shared.
        define(b, Decl::new(Kind::Variable, node, target).named(name), key(b, "$", name), value, BindingFlags::VALUE);
    } else if !is_scoped {
        bind_variable(b, target, value, node.end());
    } else {
        b.assign_variable(key(b, "$", name), target, value);
    }
}
