//! Functions, lambdas and properties.

use rutter_model::{Binding, BindingFlags, DefFlags, DefId, Expr, ExprId, Kind, Param, ParamFlags};

use super::annotations::{annotations, annotations_in, extent};
use super::classes::flags;
use super::expressions::{arguments, callee_name, unquoted};
use super::types::{ty, type_in, type_parameters, types_around, variable_flags};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::languages::jvm;
use crate::tree::Node;

pub(super) fn function<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (class, body) = (node.parent().parent(), node.child("function_body").or(node.child("block")));
    let decl = if node.is("secondary_constructor") {
        Decl::new(Kind::Constructor, node, node.child("constructor")).named(class.field("name").text())
    } else {
        let is_extension = types_around(node, node.field("name")).0.exists();
        Decl::new(Kind::Function, node, unquoted(node.field("name")))
            .flag_if(DefFlags::EXTENSION, is_extension)
            .flag_if(DefFlags::ABSTRACT, class.has("interface") && !body.exists())
    };
    let result = types_around(node, node.child("function_value_parameters")).1;
    let def = b.define(decl.starting_at(extent(node)).body(body).typed(result).flags(flags(node)));
    b.decorate_all(def, annotations(node));
    function_scope(b, def, node);
}

pub(super) fn function_scope<'t>(b: &mut Builder<'t>, def: DefId, node: Node<'t>) -> ExprId {
    let list = node.child("function_value_parameters");
    let (extended, result) = types_around(node, list);
    b.function(def, |b| {
        type_parameters(b, node);
        receiver(b, extended, node.field("name").text());
        parameters(b, list);
        let result = ty(b, result);
        b.result_type(result);
        let delegation = node.child("constructor_delegation_call");
        if let Some(keyword) = delegation.tokens().next() {
            let class = if keyword.is("this") { b.this() } else { b.this_super() };
            let args = arguments(b, delegation.first());
            b.implied_construct(keyword, class, &args);
        }
        b.visit(node.child("block"));
        body(b, node.child("function_body"));
    })
}

fn body<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let value = b.visit(node.first());
    if node.has("=") {
        jvm::keep_view(b, value);
        b.returns(value);
    }
}

fn receiver<'t>(b: &mut Builder<'t>, written: Node<'t>, function: &'t str) {
    if written.exists() {
        let declared = ty(b, written);
        let value = b.unbound_param("this", declared, ParamFlags::RECEIVER);
        b.param_written(written, written.absent());
        b.local(Binding::RECEIVER, value, 0);
        b.local(b.compose(&["this@", function]), value, 0);
    }
}

fn parameters<'t>(b: &mut Builder<'t>, list: Node<'t>) {
    for node in list.all("parameter") {
        let (name, written) = (node.child("identifier").text(), type_in(node));
        let is_default = |next: &Node<'_>| !next.is("parameter") && !next.is("parameter_modifiers");
        let default = node.following().next().filter(is_default);
        let mut flags = ParamFlags::empty();
        flags.set(ParamFlags::OPTIONAL, default.is_some());
        flags.set(ParamFlags::VARIADIC, node.previous().children().any(|modifier| modifier.text() == "vararg"));
        let declared = ty(b, written);
        let each = b.unbound_param(name, declared, flags);
        b.param_written(written, default);
        b.decorate_last_param(annotations_in(node.previous()));
        let default = default.map_or(UNKNOWN, |default| b.visit(default));
        b.expect(default, each);
        let value = if flags.contains(ParamFlags::VARIADIC) { b.container("Array", &[each]) } else { each };
        b.bind(name, value, Extent::After(node.end()), variable_flags(written, node.absent()));
    }
}

pub(super) fn lambda<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let list = node.child("lambda_parameters");
    // These hand over a receiver or nothing, so that `it` stays what it was.
    let takes_nothing =
        matches!(callee_name(node.parent().parent()), "apply" | "run" | "with" | "buildString" | "lazy");
    b.closure(|b| {
        let receiver = b.expr(Expr::Parameter { closure: b.scope(), index: Param::RECEIVER_INDEX });
        b.local(Binding::RECEIVER, receiver, 0);
        if !node.has("->") && !takes_nothing {
            b.param("it", UNKNOWN, ParamFlags::OPTIONAL);
        }
        for parameter in list.children() {
            let declared = ty(b, type_in(parameter));
            let value = b.unbound_param(parameter.child("identifier").text(), declared, ParamFlags::empty());
            bind(b, parameter, value, 0);
        }
        let value = node.children().filter(|&statement| statement != list).fold(UNKNOWN, |_, each| b.visit(each));
        b.returns(value);
    })
}

/// Binds a variable, or each of `(a, b)`, from the offset `at` on.
pub(super) fn bind<'t>(b: &mut Builder<'t>, target: Node<'t>, value: ExprId, at: u32) {
    if target.is("multi_variable_declaration") {
        for (index, part) in target.children().enumerate() {
            b.implicit_call(value, b.compose(&["component", &(index + 1).to_string()]), Some(&[]), part.end());
            let (declared, item) = (ty(b, type_in(part)), b.item(value, index));
            let (item, _) = b.typed(declared, item);
            bind(b, part, item, at);
        }
    } else {
        let flags = variable_flags(type_in(target), target.following().next().unwrap_or(target));
        b.bind(target.child("identifier").text(), value, Extent::After(at), flags);
    }
}

pub(super) fn target_of(node: Node<'_>) -> Node<'_> {
    node.child("variable_declaration").or(node.child("multi_variable_declaration"))
}

pub(super) fn property<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let target = target_of(node);
    let (name, (extended, _)) = (target.child("identifier"), types_around(node, target));
    if b.in_function() || !name.exists() || node.parent().is("block") {
        b.visit(node.child("modifiers"));
        let value = initial_value(b, target);
        return bind(b, target, value, node.end());
    }
    let is_computed = extended.exists() || node.child("getter").has("function_body");
    let kind = if is_computed {
        Kind::Property
    } else if super::classes::has_modifier(node, "const") {
        Kind::Constant
    } else {
        Kind::Variable
    };
    let decl = Decl::new(kind, node, name).flags(flags(node)).flag_if(DefFlags::EXTENSION, extended.exists());
    let decl = decl
        .starting_at(extent(node))
        .typed(type_in(target))
        .flag_if(DefFlags::READONLY, node.has("val"))
        .binding(BindingFlags::CALLABLE);
    let def = if is_computed {
        let def = b.define(decl.body(node.child("getter")));
        b.function(def, |b| {
            type_parameters(b, node);
            receiver(b, extended, name.text());
            let value = initial_value(b, target);
            if !b.is_unknown(value) {
                b.result(value);
            }
            ty(b, type_in(node.child("getter")));
            body(b, node.child("getter").child("function_body"));
            setter(b, node.child("setter"), value);
        });
        def
    } else {
        b.define_with(decl.flag_if(DefFlags::OPTIONAL, b.in_type() && node.has("=")), |b| {
            let value = initial_value(b, target);
            setter(b, node.child("setter"), value);
            value
        })
    };
    b.decorate_all(def, [node, node.child("getter"), node.child("setter")].into_iter().flat_map(annotations));
}

fn initial_value<'t>(b: &mut Builder<'t>, target: Node<'t>) -> ExprId {
    let declared = ty(b, type_in(target));
    let value = match target.following().find(|next| !matches!(next.kind(), "type_constraints" | "getter" | "setter")) {
        Some(delegate) if delegate.is("property_delegate") => {
            let (at, delegate) = (delegate.end(), b.visit(delegate.first()));
            super::operators::delegate(b, delegate, target.parent().has("var"), at);
            b.implied_call(delegate, "getValue", &[UNKNOWN, UNKNOWN])
        }
        Some(value) => b.visit(value),
        None => UNKNOWN,
    };
    b.typed(declared, value).0
}

fn setter<'t>(b: &mut Builder<'t>, node: Node<'t>, value: ExprId) {
    if node.has("function_body") {
        b.closure(|b| {
            b.local("field", value, 0);
            b.local(node.child("identifier").text(), value, 0);
            body(b, node.child("function_body"));
        });
    }
}
