//! Methods and lambdas.

use rutter_model::{Binding, BindingFlags, DefFlags, ExprId, Kind, ParamFlags, WordKind};

use super::classes::{flags, has_modifier};
use super::types::{ty, type_parameters};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::tree::Node;

/// Further parameter lists are read as if they were implicit.
const MAX_LISTS: usize = 6;

/// The parameter whose type a method is added to: that of its `extension`, or of its implicit class.
fn extended(method: Node<'_>) -> Node<'_> {
    let (parent, class) = (method.parent(), method.parent().parent());
    if parent.is("extension_definition") {
        parent.field("parameters").first()
    } else if class.is("class_definition") && has_modifier(class, "implicit") {
        class.field("class_parameters").first()
    } else {
        method.absent()
    }
}

pub(super) fn function<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, body, receiver) = (node.field("name"), node.field("body"), extended(node));
    let is_written = |list: &Node<'_>| !list.has("implicit") && !list.has("using");
    let (mut lists, mut implied): (Vec<_>, Vec<_>) = node.all("parameters").partition(is_written);
    implied.extend(lists.drain(lists.len().min(MAX_LISTS)..));
    let decl = if name.text() == "this" {
        Decl::new(Kind::Constructor, node, name).named(node.parent().parent().field("name").text())
    } else if lists.is_empty() {
        Decl::new(Kind::Property, node, name).binding(BindingFlags::CALLABLE)
    } else {
        Decl::new(Kind::Function, node, name)
    };
    let decl =
        decl.body(body).typed(node.field("return_type")).flags(flags(node)).flag_if(DefFlags::ABSTRACT, !body.exists());
    // A pattern calls `unapply`, and an assignment `update`, where neither name is written.
    let is_implied = matches!(name.text(), "unapply" | "unapplySeq" | "update");
    let def = b.define(decl.flag_if(DefFlags::EXTENSION, receiver.exists()).flag_if(DefFlags::DECORATED, is_implied));
    b.decorate_all(def, node.all("annotation"));
    if name.text() == "apply" && b.in_type() {
        b.bind_def("invoke", def, UNKNOWN, Extent::Block, BindingFlags::VALUE);
    }
    b.function(def, |b| {
        if receiver.exists() {
            type_parameters(b, receiver.parent().parent().field("type_parameters"));
            let declared = ty(b, receiver.field("type"));
            b.param(receiver.field("name").text(), declared, ParamFlags::RECEIVER);
            b.param_written(receiver.field("type"), node.absent());
        }
        type_parameters(b, node.child("type_parameters"));
        for parameter in implied.iter().flat_map(|list| list.all("parameter")) {
            let declared = ty(b, parameter.field("type"));
            bind_parameter(b, parameter, declared);
        }
        curried(b, node, &lists);
    });
}

/// A method with several parameter lists returns a function of the rest.
fn curried<'t>(b: &mut Builder<'t>, node: Node<'t>, lists: &[Node<'t>]) {
    if let Some(&first) = lists.first() {
        parameters(b, first);
    }
    if lists.len() > 1 {
        let rest = b.closure(|b| curried(b, node, &lists[1..]));
        return b.result(rest);
    }
    let result = ty(b, node.field("return_type"));
    b.result_type(result);
    let value = b.visit(node.field("body"));
    b.returns(value);
}

pub(super) fn parameter_flags(parameter: Node<'_>) -> ParamFlags {
    let mut flags = ParamFlags::empty();
    flags.set(ParamFlags::OPTIONAL, parameter.field("default_value").exists());
    flags.set(ParamFlags::VARIADIC, parameter.field("type").is("repeated_parameter_type"));
    flags
}

/// What the name of a parameter holds, where each argument is a `declared`.
pub(super) fn parameter_value(b: &mut Builder<'_>, parameter: Node<'_>, declared: ExprId) -> ExprId {
    let is_repeated = parameter_flags(parameter).contains(ParamFlags::VARIADIC);
    let whole = if is_repeated { b.builtin("List", &[declared]) } else { declared };
    b.of(whole)
}

fn bind_parameter<'t>(b: &mut Builder<'t>, parameter: Node<'t>, declared: ExprId) {
    let value = parameter_value(b, parameter, declared);
    local(b, parameter.field("name").text(), value, Extent::Block);
}

/// Any variable may be called, and so hides a method of its name.
pub(super) fn local<'t>(b: &mut Builder<'t>, name: &'t str, value: ExprId, extent: Extent) {
    let own = if b.in_function() { BindingFlags::empty() } else { BindingFlags::NARROWED };
    if name != Binding::WILDCARD {
        b.note_word(name, WordKind::Binding);
        b.bind(name, value, extent, BindingFlags::VALUE | BindingFlags::CALLABLE | own);
    }
}

pub(super) fn parameters<'t>(b: &mut Builder<'t>, list: Node<'t>) {
    for parameter in list.all("parameter") {
        let declared = ty(b, parameter.field("type"));
        b.unbound_param(parameter.field("name").text(), declared, parameter_flags(parameter));
        b.param_written(parameter.field("type"), parameter.field("default_value"));
        b.decorate_last_param(parameter.all("annotation"));
        b.visit(parameter.field("default_value"));
        bind_parameter(b, parameter, declared);
    }
}

/// `list` is `x`, `_` or `(x: A, y)`.
pub(super) fn lambda<'t>(b: &mut Builder<'t>, list: Node<'t>) -> ExprId {
    b.closure(|b| {
        let each: Vec<_> = if list.is("bindings") { list.children().collect() } else { vec![list] };
        for parameter in each {
            let (name, declared) = (parameter.field("name").or(parameter).text(), ty(b, parameter.field("type")));
            let value = b.unbound_param(name, declared, ParamFlags::empty());
            local(b, name, value, Extent::Block);
        }
        let value = list.following().filter(|part| part.role() != "parameters").fold(UNKNOWN, |_, part| b.visit(part));
        b.returns(value);
    })
}
