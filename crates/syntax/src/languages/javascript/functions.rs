//! Functions of every form, with their parameters.

use rutter_model::{BindingFlags, DefFlags, DefId, ExprId, Kind, ParamFlags};

use super::{classes, jsdoc, modules, types, variables};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn is_function(node: Node<'_>) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function")
}

pub(super) fn declaration<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, body) = (node.field("name"), node.field("body"));
    if is_constructor(node) {
        let def = b.define(modules::declared(Kind::Class, node, name).body(body));
        b.class(def, |b| {
            let constructor = b.define(Decl::new(Kind::Constructor, node, name).body(body));
            method(b, constructor, node);
        });
    } else {
        let def = b.define(
            modules::declared(Kind::Function, node, name).body(body).flag_if(DefFlags::DECLARATION, !body.exists()),
        );
        scope(b, def, node);
    }
}

/// Whether a function is a class in the style that came before `class`.
pub(super) fn is_constructor(function: Node<'_>) -> bool {
    let name = function.field("name").text();
    let extends_it = |next: Node<'_>| next.text().strip_prefix(name).is_some_and(|rest| rest.starts_with(".prototype"));
    function.is("function_declaration")
        && name.starts_with(char::is_uppercase)
        && function.following().take(200).any(extends_it)
}

/// A function whose `this` is whatever it is called on.
pub(super) fn scope<'t>(b: &mut Builder<'t>, def: DefId, node: Node<'t>) -> ExprId {
    b.function(def, |b| contents(b, node, UNKNOWN))
}

/// A function whose `this` is the type around it.
pub(super) fn method<'t>(b: &mut Builder<'t>, def: DefId, node: Node<'t>) -> ExprId {
    b.function(def, |b| {
        let this = b.this();
        contents(b, node, this);
    })
}

/// `this`, which a `function` binds like a variable.
pub(super) fn this<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    if this_owner(node).kind().contains("function") { b.implied_name("this", node.start()) } else { b.this() }
}

/// The function, method or class body that gives `this` its meaning at `node`.
pub(super) fn this_owner(node: Node<'_>) -> Node<'_> {
    let binds = |outer: &Node<'_>| has_own_this(*outer) || matches!(outer.kind(), "method_definition" | "class_body");
    node.ancestors().find(binds).unwrap_or(node.absent())
}

fn has_own_this(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "function_declaration" | "function_expression" | "generator_function" | "generator_function_declaration"
    )
}

fn contents<'t>(b: &mut Builder<'t>, node: Node<'t>, mut this: ExprId) {
    types::parameters(b, node);
    let doc = jsdoc::above(b, node);
    for written in node.field("parameters").children().chain(node.fields("parameter")) {
        if written.field("pattern").is("this") {
            let ty = types::read(b, written.field("type"));
            this = b.of(ty);
        } else {
            parameter(b, written, doc);
        }
    }
    let body = node.field("body");
    if has_own_this(node) {
        b.bind("this", this, Extent::Block, BindingFlags::VALUE);
        if is_function(node) && node.field("name").exists() {
            // Its own name hides any other inside it, and calls by that name lead nowhere new.
            b.bind(node.field("name").text(), UNKNOWN, Extent::Block, BindingFlags::VALUE);
        }
    }
    let result = match node.field("return_type").or(node.field("type")) {
        written if written.exists() => types::read(b, written),
        _ => jsdoc::result(b, doc, node.start()),
    };
    b.result_type(result);
    if body.is("statement_block") {
        b.visit_children(body);
    } else if body.exists() {
        let value = b.visit(body);
        b.returns(value);
    }
    if !b.has_declared_result() && node.has("*") {
        b.result(UNKNOWN);
    } else if !b.has_declared_result() && node.has("async") {
        b.wrap_result(|b, value| {
            let value = b.unwrap(value, types::AWAIT);
            b.container("Promise", &[value])
        });
    }
}

fn parameter<'t>(b: &mut Builder<'t>, node: Node<'t>, doc: &'t str) {
    let (pattern, default) = match node.kind() {
        "required_parameter" | "optional_parameter" => {
            (node.field("pattern").or(node.field("name")), node.field("value"))
        }
        "assignment_pattern" => (node.field("left"), node.field("right")),
        _ => (node, node.absent()),
    };
    classes::decorators(b, node);
    let is_rest = pattern.is("rest_pattern");
    let pattern = if is_rest { pattern.first() } else { pattern };
    let name = if pattern.is("identifier") { pattern.text() } else { "" };
    let initial = b.visit(default);
    let ty = match node.field("type") {
        written if written.exists() => types::read(b, written),
        _ if default.is("new_expression") => b.type_of(initial),
        _ => jsdoc::parameter(b, doc, name, node.start()),
    };
    let value = if is_rest {
        let all = b.of(ty);
        let each = b.element(all);
        let each = b.type_of(each);
        let one = b.unbound_param(name, each, ParamFlags::VARIADIC);
        if ty == UNKNOWN { b.container("Array", &[one]) } else { all }
    } else {
        let is_optional = node.is("optional_parameter") || default.exists();
        b.unbound_param(name, ty, if is_optional { ParamFlags::OPTIONAL } else { ParamFlags::empty() })
    };
    if name.is_empty() {
        return variables::destructure(b, pattern, value, &mut |b, name, value| {
            b.bind(name.text(), value, Extent::Block, BindingFlags::VALUE);
        });
    }
    let declared = if node.field("type").exists() { BindingFlags::DECLARED } else { BindingFlags::empty() };
    b.bind(name, value, Extent::Block, BindingFlags::VALUE | declared);
    if node.has("accessibility_modifier") || node.has("readonly") {
        b.assign_field(
            Decl::new(Kind::Field, node, pattern).flags(classes::flags(node, pattern)).binding(declared),
            value,
        );
    }
}
