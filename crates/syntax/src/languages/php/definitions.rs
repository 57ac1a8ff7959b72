//! Classes, functions, properties and constants.

use rutter_model::{BindingFlags, DefFlags, DefId, ExprId, Kind, ParamFlags, Role};

use super::docs;
use super::names::{ARRAY, class_named, ty};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::tree::Node;

fn flags(node: Node<'_>) -> DefFlags {
    let is = |word: &str| node.all("visibility_modifier").any(|modifier| modifier.text().eq_ignore_ascii_case(word));
    let mut flags = if is("private") {
        DefFlags::PRIVATE
    } else if is("protected") {
        DefFlags::PROTECTED
    } else {
        DefFlags::PUBLIC
    };
    flags.set(DefFlags::STATIC, node.has("static_modifier"));
    flags.set(DefFlags::ABSTRACT, node.has("abstract_modifier"));
    flags.set(DefFlags::DECORATED, node.has("attribute_list"));
    flags
}

fn attributes(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.field("attributes").children().flat_map(|group| group.all("attribute"))
}

/// The flags of a property, which a parameter may declare.
fn field_flags(node: Node<'_>, default: Node<'_>) -> DefFlags {
    let class = node.ancestors().find(|outer| outer.is("declaration_list")).map_or(node, Node::parent);
    let mut flags = flags(node);
    flags.set(DefFlags::READONLY, node.has("readonly_modifier") || class.has("readonly_modifier"));
    flags.set(DefFlags::OPTIONAL, default.exists());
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
    b.decorate_all(def, attributes(node));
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
        .typed(node.field("return_type"))
        .flags(flags(node))
        .flag_if(DefFlags::ABSTRACT, !body.exists())
        .flag_if(DefFlags::TEST, in_test_case && name.text().starts_with("test"))
        // The language calls a magic method where no name is written.
        .flag_if(DefFlags::DECORATED, kind != Kind::Constructor && name.text().starts_with("__"));
    // A function that an `if` declares is there for all code that runs later.
    let def = b.define(decl.extent(Extent::Within(0..u32::MAX)));
    b.decorate_all(def, attributes(node));
    b.function(def, |b| {
        signature(b, node, b.comment_above(node));
        b.visit_children(body);
    });
}

pub(super) fn closure<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    b.closure(|b| {
        for captured in node.child("anonymous_function_use_clause").children() {
            b.outside(|b| b.visit(captured));
        }
        signature(b, node, "");
        let value = b.visit(node.field("body"));
        if node.is("arrow_function") {
            b.returns(value);
        }
    })
}

fn signature<'t>(b: &mut Builder<'t>, node: Node<'t>, comment: &'t str) {
    docs::templates(b, comment, node.start());
    node.field("parameters").children().for_each(|each| parameter(b, each, comment, node.start()));
    let result = declared(b, node.field("return_type"), comment, "return", "", node.start());
    let says_less = matches!(node.field("return_type").text(), "array" | "?array" | "iterable")
        || (result == UNKNOWN && (comment.contains("@inheritdoc") || comment.contains("@inheritDoc")));
    if says_less && node.is("method_declaration") && !comment.contains("return ") {
        // The method that this one overrides may say what the items are.
        let supertypes = b.this_super();
        let inherited = b.implied_call(supertypes, node.field("name").text(), &[]);
        b.result(inherited);
    } else if !returns_a_name(node) {
        b.result_type(result);
    }
}

/// Whether its whole body gives one string or the name of a class, which says more than `string` does.
fn returns_a_name(function: Node<'_>) -> bool {
    let statement = function.field("body").children().find(|part| !part.is("comment"));
    let value = statement.filter(|it| it.is("return_statement")).map_or(function.absent(), Node::first);
    let is_class = value.is("class_constant_access_expression") && value.last().text() == "class";
    function.field("return_type").text() == "string" && (value.is("string") || is_class)
}

/// `comment` is that of its function, which starts at the offset `at`.
fn parameter<'t>(b: &mut Builder<'t>, node: Node<'t>, comment: &'t str, at: u32) {
    let (written, ty, default) = (node.field("name"), node.field("type"), node.field("default_value"));
    let name = written.child("variable_name").or(written);
    let declared = declared(b, ty, comment, "param", name.text(), at);
    b.visit(default);
    let mut flags = ParamFlags::empty();
    flags.set(ParamFlags::VARIADIC, node.is("variadic_parameter"));
    flags.set(ParamFlags::OPTIONAL, default.exists());
    flags.set(ParamFlags::MUTABLE, node.has("reference_modifier") || written.is("by_ref"));
    let value = b.unbound_param(name.first().text(), declared, flags);
    b.param_written(ty, default);
    let decorators = b.decorate_last_param(attributes(node));
    if node.is("variadic_parameter") {
        let all = b.container(ARRAY, &[value]);
        return b.local(name.text(), all, 0);
    }
    let is_declared = if declared == UNKNOWN { BindingFlags::empty() } else { BindingFlags::DECLARED };
    b.bind(name.text(), value, Extent::Block, BindingFlags::VALUE | is_declared);
    if node.is("property_promotion_parameter") {
        let decl = Decl::new(Kind::Field, node, name.first()).typed(ty).flags(field_flags(node, default));
        let field = b.assign_field(decl.binding(is_declared), value);
        b.share_decorators(decorators, field);
    }
}

pub(super) fn properties<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (comment, mut decorators) = (b.comment_above(node), None);
    for element in node.all("property_element") {
        let (name, default) = (element.field("name"), element.field("default_value"));
        let decl =
            Decl::new(Kind::Field, node, name.first()).typed(node.field("type")).flags(field_flags(node, default));
        let def = b.define(decl.unbound());
        b.decorate_each_of(def, attributes(node), &mut decorators);
        let (value, flags) = b.inside(def, |b| {
            let declared = declared(b, node.field("type"), comment, "var", name.text(), node.start());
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
        let def = b.define_with(Decl::new(Kind::Variant, node, node.field("name")).flags(flags), |b| {
            let (value, this) = (b.visit(node.field("value")), b.this());
            let like = b.of(this);
            b.cast(value, like)
        });
        b.decorate_all(def, attributes(node));
    }
    let mut decorators = None;
    for element in node.all("const_element") {
        let decl = Decl::new(Kind::Constant, node, element.first())
            .typed(node.field("type"))
            .flags(flags | DefFlags::READONLY);
        let def = b.define_with(decl, |b| b.visit(element.nth(1)));
        b.decorate_each_of(def, attributes(node), &mut decorators);
    }
}
