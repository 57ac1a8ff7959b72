//! Classes, functions, properties and constants.

use rutter_model::{BindingFlags, DefFlags, DefId, ExprId, Kind, ParamFlags, Role};

use super::docs;
use super::names::{ARRAY, class_named, ty};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::tree::Node;

fn flags(node: Node<'_>) -> DefFlags {
    let is_private = node.all("visibility_modifier").any(|modifier| modifier.text() == "private");
    let mut flags = if is_private { DefFlags::PRIVATE } else { DefFlags::PUBLIC };
    flags.set(DefFlags::STATIC, node.has("static_modifier"));
    flags.set(DefFlags::ABSTRACT, node.has("abstract_modifier"));
    flags.set(DefFlags::DECORATED, node.has("attribute_list"));
    flags
}

/// The type that the code declares, or the one that its comment does where that says more.
fn declared<'t>(
    b: &mut Builder<'t>,
    written: Node<'t>,
    comment: &'t str,
    tag: &str,
    variable: &str,
    at: u32,
) -> ExprId {
    let native = ty(b, written);
    docs::documented(b, comment, tag, variable, at).get().unwrap_or(native)
}

pub(super) fn class<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let kind = match node.kind() {
        "interface_declaration" => Kind::Interface,
        "trait_declaration" => Kind::Trait,
        "enum_declaration" => Kind::Enum,
        _ => Kind::Class,
    };
    let decl = Decl::new(kind, node, node.field("name")).body(node.field("body")).flags(flags(node));
    let def = b.define(decl.binding(BindingFlags::VALUE));
    b.inside(def, |b| b.visit(node.field("attributes")));
    class_scope(b, def, node);
}

pub(super) fn class_scope<'t>(b: &mut Builder<'t>, def: DefId, node: Node<'t>) -> ExprId {
    let (body, comment) = (node.field("body"), b.comment_above(node));
    b.class(def, |b| {
        docs::templates(b, comment, node.start());
        // A trait's methods come before those of the parent class.
        let traits = body.all("use_declaration").flat_map(Node::children).filter(|name| !name.is("use_list"));
        let parents = node.child("base_clause").children().chain(node.child("class_interface_clause").children());
        for name in traits.chain(parents) {
            let plain = class_named(b, name);
            b.mark(plain, Role::Inherit);
            let applies = |(written, _): &(&str, &str)| {
                written.strip_prefix(name.text()).is_some_and(|rest| rest.starts_with('<'))
            };
            let applied = docs::tagged(comment, "extends").chain(docs::tagged(comment, "implements")).find(applies);
            let supertype = applied.map_or(plain, |(written, _)| docs::parse(b, written, node.start()));
            b.inherit(supertype);
        }
        docs::magic_properties(b, comment, node.start());
        b.visit_children(body);
    })
}

pub(super) fn function<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, body) = (node.field("name"), node.field("body"));
    let kind = if name.text() == "__construct" { Kind::Constructor } else { Kind::Function };
    let in_test_case =
        b.in_type() && b.owner().is_some() && node.parent().parent().field("name").text().ends_with("Test");
    let decl = Decl::new(kind, node, name)
        .body(body)
        .flags(flags(node))
        .flag_if(DefFlags::ABSTRACT, !body.exists())
        .flag_if(DefFlags::TEST, in_test_case && name.text().starts_with("test"))
        // The language calls a magic method where no name is written.
        .flag_if(DefFlags::DECORATED, kind != Kind::Constructor && name.text().starts_with("__"));
    // A function that an `if` declares is there for all code that runs later.
    let def = b.define(decl.extent(Extent::Within(0..u32::MAX)));
    b.inside(def, |b| b.visit(node.field("attributes")));
    b.function(def, |b| {
        signature(b, node, b.comment_above(node));
        b.visit_children(body);
    });
}

pub(super) fn closure<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    b.closure(|b| {
        signature(b, node, "");
        let value = b.visit(node.field("body"));
        if node.is("arrow_function") {
            b.returns(value);
        }
    })
}

fn signature<'t>(b: &mut Builder<'t>, node: Node<'t>, comment: &'t str) {
    docs::templates(b, comment, node.start());
    for parameter in node.field("parameters").children() {
        b.visit(parameter.field("attributes"));
        let written = parameter.field("name");
        let (name, default) = (written.child("variable_name").or(written), parameter.field("default_value"));
        let declared = declared(b, parameter.field("type"), comment, "param", name.text(), node.start());
        b.visit(default);
        if parameter.is("variadic_parameter") {
            let each = b.unbound_param(name.first().text(), declared, ParamFlags::VARIADIC);
            let all = b.container(ARRAY, &[each]);
            b.local(name.text(), all, 0);
            continue;
        }
        let optional = if default.exists() { ParamFlags::OPTIONAL } else { ParamFlags::empty() };
        let value = b.unbound_param(name.first().text(), declared, optional);
        let is_declared = if declared == UNKNOWN { BindingFlags::empty() } else { BindingFlags::DECLARED };
        b.bind(name.text(), value, Extent::Block, BindingFlags::VALUE | is_declared);
        if parameter.is("property_promotion_parameter") {
            let decl = Decl::new(Kind::Field, parameter, name.first()).flags(flags(parameter));
            b.assign_field(decl.binding(is_declared), value);
        }
    }
    let result = declared(b, node.field("return_type"), comment, "return", "", node.start());
    let says_less = matches!(node.field("return_type").text(), "array" | "?array" | "iterable")
        || (result == UNKNOWN && (comment.contains("@inheritdoc") || comment.contains("@inheritDoc")));
    if says_less && node.is("method_declaration") && !comment.contains("return ") {
        // The method that this one overrides may say what the items are.
        let supertypes = b.this_super();
        let inherited = b.implied_call(supertypes, node.field("name").text(), &[]);
        b.result(inherited);
    } else {
        b.result_type(result);
    }
}

pub(super) fn properties<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let comment = b.comment_above(node);
    for element in node.all("property_element") {
        let name = element.field("name");
        let def = b.define(Decl::new(Kind::Field, node, name.first()).flags(flags(node)).unbound());
        let (value, flags) = b.inside(def, |b| {
            b.visit(node.field("attributes"));
            let declared = declared(b, node.field("type"), comment, "var", name.text(), node.start());
            let default = element.field("default_value");
            // With no type of its own, it is whatever the methods assign to it.
            let initial = if default.exists() { b.visit(default) } else { b.null() };
            for hook in node.child("property_hook_list").children() {
                b.closure(|b| _ = b.visit(hook.field("body")));
            }
            b.typed(declared, initial)
        });
        b.bind_def(name.first().text(), def, value, Extent::Block, flags);
    }
}

pub(super) fn constants<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let flags = flags(node) | if b.in_type() { DefFlags::STATIC } else { DefFlags::empty() };
    if node.is("enum_case") {
        b.define_with(Decl::new(Kind::Variant, node, node.field("name")).flags(flags), |b| {
            b.visit(node.field("value"));
            let this = b.this();
            b.of(this)
        });
    }
    for element in node.all("const_element") {
        b.define_with(Decl::new(Kind::Constant, node, element.first()).flags(flags), |b| b.visit(element.nth(1)));
    }
}
