//! Classes, traits, objects and their kin.

use rutter_model::{Binding, BindingFlags, DefFlags, DefId, ExprId, Kind};

use super::expressions::arguments;
use super::functions::{parameter_flags, parameters};
use super::types::{ty, type_parameters, with_arguments};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::languages::jvm;
use crate::tree::Node;

pub(super) fn has_modifier(node: Node<'_>, word: &str) -> bool {
    node.child("modifiers").tokens().any(|modifier| modifier.text() == word)
}

pub(super) fn flags(node: Node<'_>) -> DefFlags {
    let access = node.child("modifiers").child("access_modifier");
    let mut flags: DefFlags = node.all("annotation").map(|each| jvm::annotated(each.field("name").text())).collect();
    flags.set(DefFlags::PUBLIC, !access.exists());
    flags.set(DefFlags::PROTECTED, access.has("protected"));
    flags.set(DefFlags::READONLY, node.has("val") || node.is("class_parameter") && !node.has("var"));
    flags.set(DefFlags::PRIVATE, access.has("private") && !access.has("access_qualifier"));
    flags.set(DefFlags::OVERRIDE, has_modifier(node, "override"));
    // The compiler passes or calls it where no name is written.
    flags | if has_modifier(node, "implicit") { DefFlags::DECORATED } else { DefFlags::empty() }
}

/// The name under which an object is bound, so that the class of its name can find it.
fn object_name<'t>(b: &Builder<'t>, name: Node<'t>) -> &'t str {
    b.compose(&[name.text(), "$"])
}

pub(super) fn class<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let kind = match node.kind() {
        "trait_definition" => Kind::Trait,
        "enum_definition" => Kind::Enum,
        _ => Kind::Class,
    };
    let name = node.field("name");
    let def =
        b.define(Decl::new(kind, node, name).body(node.field("body")).flags(flags(node)).binding(BindingFlags::VALUE));
    b.decorate_all(def, node.all("annotation"));
    let companion = b.implied_name(object_name(b, name), node.start());
    b.class(def, |b| {
        b.bind(Binding::COMPANION, companion, Extent::Block, BindingFlags::VALUE);
        type_parameters(b, node.field("type_parameters"));
        for (index, list) in node.fields("class_parameters").enumerate() {
            list.all("class_parameter").for_each(|parameter| class_parameter(b, parameter, index == 0));
        }
        contents(b, node);
    });
}

fn class_parameter<'t>(b: &mut Builder<'t>, node: Node<'t>, is_in_first_list: bool) {
    let decl = Decl::new(Kind::Field, node, node.field("name")).flags(flags(node)).binding(BindingFlags::CALLABLE);
    let (written, default) = (node.field("type"), node.field("default_value"));
    let def = b.define_with(decl.typed(written).flag_if(DefFlags::OPTIONAL, default.exists()), |b| {
        let declared = ty(b, written);
        b.visit(default);
        if is_in_first_list && !node.parent().has("implicit") && !node.parent().has("using") {
            b.unbound_param(node.field("name").text(), declared, parameter_flags(node));
            b.param_written(written, default);
        }
        super::functions::parameter_value(b, node, declared)
    });
    b.decorate_all(def, node.all("annotation"));
}

pub(super) fn object<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    /// A companion stands beside its class.
    const NEAR: usize = 32;
    let name = node.field("name");
    let kind = if node.is("simple_enum_case") { Kind::Variant } else { Kind::Module };
    let def = b.define(Decl::new(kind, node, name).body(node.field("body")).flags(flags(node)).unbound());
    b.decorate_all(def, node.all("annotation"));
    let instance = b.class(def, |b| contents(b, node));
    let is_namesake =
        |other: Node<'_>| other.field("name").text() == name.text() && other.field("body") != node.field("body");
    let is_class =
        |other: &Node<'_>| matches!(other.kind(), "class_definition" | "trait_definition" | "enum_definition");
    let has_class = b.is_bound(name.text()) || node.following().take(NEAR).filter(is_class).any(is_namesake);
    let bound = if has_class { object_name(b, name) } else { name.text() };
    b.bind_def(bound, def, instance, Extent::Block, BindingFlags::VALUE | BindingFlags::CALLABLE);
}

/// The supertypes and the body of a class or object.
fn contents<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    if node.kind().ends_with("enum_case") && !node.field("extend").exists() {
        let owner = node.parent().parent().parent().field("name");
        let owner = b.outside(|b| b.implied_name(owner.text(), owner.start()));
        b.inherit(owner);
    }
    supertypes(b, node.field("extend"));
    body(b, node.field("body"));
}

pub(super) fn body<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    // `self: Other =>` names `this`, and gives it the members of another type.
    let own = node.child("self_type");
    if own.exists() {
        let this = b.this();
        b.narrow(own.first().text(), this, node.start()..node.end());
        let required = b.outside(|b| ty(b, own.nth(1)));
        let required = b.of(required);
        b.import(Binding::WILDCARD, required, Extent::Block, BindingFlags::empty());
    }
    b.visit_children(node);
}

/// The last trait that is mixed in is searched first.
pub(super) fn supertypes<'t>(b: &mut Builder<'t>, clause: Node<'t>) {
    let is_type = |part: &Node<'_>| !part.is("arguments") && !part.is("template_body") && !part.is("early_defs");
    let listed = clause.children().filter(is_type);
    let written: Vec<_> =
        listed.flat_map(|part| if part.is("compound_type") { part.children().collect() } else { vec![part] }).collect();
    for (index, &part) in written.iter().enumerate().rev() {
        let head = part.field("type").or(part);
        // A supertype's name is not looked up among the members that it supplies.
        let base = b.outside(|b| ty(b, head));
        let supertype = with_arguments(b, base, part.field("type_arguments"));
        b.inherit(supertype);
        if index == 0 && clause.has("arguments") {
            let args = arguments(b, clause.child("arguments"));
            b.implied_construct(head.last().or(head), supertype, &args);
        }
    }
    clause.all("arguments").skip(1).for_each(|list| _ = arguments(b, list));
}

pub(super) fn instance<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    if node.has("template_body") || node.has("compound_type") {
        return b.class(DefId::NONE, |b| {
            supertypes(b, node);
            body(b, node.child("template_body"));
        });
    }
    let (class, args) = (ty(b, node.first()), arguments(b, node.child("arguments")));
    node.all("arguments").skip(1).for_each(|list| _ = arguments(b, list));
    b.construct(class, &args)
}

pub(super) fn given<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (provided, code) = (node.field("return_type"), node.field("body"));
    let decl = Decl::new(Kind::Variable, node, node.field("name"))
        .body(code)
        .typed(provided)
        .flags(flags(node) | DefFlags::DECORATED);
    b.define_with(decl, |b| {
        let mut value = UNKNOWN;
        b.closure(|b| {
            type_parameters(b, node.field("type_parameters"));
            node.fields("parameters").for_each(|list| parameters(b, list));
            let class = ty(b, provided);
            value = b.of(class);
            if code.kind().ends_with("template_body") {
                b.class(DefId::NONE, |b| {
                    b.inherit(class);
                    body(b, code);
                });
            } else {
                b.visit(code);
            }
        });
        value
    });
}

pub(super) fn type_alias<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    b.type_alias(
        Decl::new(Kind::TypeAlias, node, node.field("name")).typed(node.field("type")).flags(flags(node)),
        |b| {
            type_parameters(b, node.field("type_parameters"));
            ty(b, node.field("type").or(node.child("upper_bound").field("type")))
        },
    );
}
