//! TypeScript's types, and the declarations that name them.

use rutter_model::{BindingFlags, DefFlags, DefId, Expr, ExprId, Kind, Role};

use super::{classes, functions, modules};
use crate::builder::{Builder, Decl, Exprs, Extent, UNKNOWN};
use crate::tree::Node;

/// The prelude's method that stands for `await`.
pub(super) const AWAIT: &str = "[awaited]";

pub(super) fn read<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "type_identifier" => b.type_name(node),
        "nested_type_identifier" | "member_expression" => {
            let base = qualifier(b, node.first());
            let ty = b.member(base, node.last());
            b.mark(ty, Role::Type)
        }
        "generic_type" => generic(b, node),
        "predefined_type" | "literal_type" | "template_literal_type" => primitive(b, node),
        "this_type" => b.this(),
        "array_type" => {
            let element = read(b, node.first());
            b.builtin("Array", &[element])
        }
        "tuple_type" => {
            let items: Exprs = node.children().map(|item| read(b, item.field("type").or(item))).collect();
            b.tuple(&items)
        }
        "union_type" | "intersection_type" => {
            let mut members = Exprs::new();
            flatten(b, node, node.kind(), &mut members);
            if node.is("union_type") { b.union(&members) } else { b.all(&members) }
        }
        "function_type" | "constructor_type" => functions::scope(b, DefId::NONE, node),
        "object_type" => b.class(DefId::NONE, |b| members(b, node)),
        "type_query" => {
            let value = b.visit(node.first());
            b.type_of(value)
        }
        "lookup_type" => {
            let (owner, key) = (read(b, node.first()), node.nth(1));
            let owner = b.of(owner);
            read(b, key);
            let value = match key.first().kind() {
                "string" => b.implied_member(owner, modules::name_of(key.first())),
                _ => b.index(owner, &[]),
            };
            b.type_of(value)
        }
        "infer_type" => {
            b.bound(node.first().text(), UNKNOWN);
            UNKNOWN
        }
        "type_annotation" | "parenthesized_type" | "readonly_type" | "optional_type" | "constraint"
        | "default_type" => read(b, node.first()),
        // A name in a predicate or a mapped type's key is not a use of anything.
        "identifier" => UNKNOWN,
        _ => {
            node.children().for_each(|part| _ = read(b, part));
            UNKNOWN
        }
    }
}

/// What stands before the dot in a type: a namespace, or `import("a")`, which may have been made a plain name.
fn qualifier<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.text().strip_prefix("import(").and_then(|rest| rest.strip_suffix(')')) {
        Some(source) => b.module(crate::text::unquote(source), node.start()),
        None if node.field("property").exists() => {
            let base = qualifier(b, node.first());
            b.member(base, node.field("property"))
        }
        None => b.visit(node),
    }
}

fn primitive<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let name = match if node.is("predefined_type") { node.text() } else { node.first().kind() } {
        "string" | "string_fragment" | "template_type" => "String",
        "number" => "Number",
        "boolean" | "true" | "false" => "Boolean",
        "null" | "undefined" | "void" | "never" => return b.null(),
        _ => return UNKNOWN,
    };
    let value = b.literal(name);
    if let Expr::Of(ty) = b.read(value) { ty } else { UNKNOWN }
}

fn flatten<'t>(b: &mut Builder<'t>, node: Node<'t>, kind: &str, members: &mut Exprs) {
    if node.is(kind) {
        return node.children().for_each(|inner| flatten(b, inner, kind, members));
    }
    let member = read(b, node);
    if !members.contains(&member) {
        members.push(member);
    }
}

fn generic<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (name, arguments) = (node.field("name"), node.field("type_arguments"));
    if !matches!(name.text(), "ReturnType" | "InstanceType" | "Awaited") {
        let base = read(b, name);
        return apply(b, base, arguments);
    }
    let operand = read(b, arguments.first());
    let operand = b.of(operand);
    let value = if name.text() == "Awaited" {
        b.unwrap(operand, AWAIT)
    } else {
        let anything = b.expr(Expr::Spread(UNKNOWN));
        b.call(operand, &[anything])
    };
    b.type_of(value)
}

pub(super) fn apply<'t>(b: &mut Builder<'t>, base: ExprId, arguments: Node<'t>) -> ExprId {
    let args: Exprs = arguments.children().map(|argument| read(b, argument)).collect();
    b.apply(base, &args)
}

/// Declares the type parameters of a function or a type.
pub(super) fn parameters<'t>(b: &mut Builder<'t>, owner: Node<'t>) {
    for parameter in owner.field("type_parameters").children() {
        let (bound, default) = (read(b, parameter.field("constraint")), read(b, parameter.field("value")));
        b.type_param(parameter.field("name").text(), if bound == UNKNOWN && b.in_type() { default } else { bound });
    }
}

pub(super) fn inherit<'t>(b: &mut Builder<'t>, clause: Node<'t>) {
    for written in clause.children() {
        let parent = read(b, written);
        b.inherit(parent);
    }
}

fn members<'t>(b: &mut Builder<'t>, body: Node<'t>) {
    body.children().for_each(|member| classes::member(b, member));
}

/// What a value of the type gives when it is called, constructed or indexed.
pub(super) fn signature<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, function) = if node.is("index_signature") {
        let key = node.child("mapped_type_clause");
        let function = b.closure(|b| {
            b.bound(key.field("name").text(), UNKNOWN);
            read(b, key.field("type"));
            let value = read(b, node.field("type"));
            b.result_type(value);
        });
        ("[]", function)
    } else {
        ("()", functions::scope(b, DefId::NONE, node))
    };
    if !b.is_bound(name) {
        b.bind(name, function, Extent::Block, BindingFlags::VALUE);
    }
}

pub(super) fn interface<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let def = b.define(modules::declared(Kind::Interface, node, node.field("name")).body(node.field("body")));
    b.class(def, |b| {
        parameters(b, node);
        inherit(b, node.child("extends_type_clause"));
        members(b, node.field("body"));
    });
}

pub(super) fn alias<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let value = node.field("value");
    let decl = modules::declared(Kind::TypeAlias, node, node.field("name"));
    if value.is("object_type") {
        // As a type of its own it has a name, and its arguments reach its members.
        let def = b.define(modules::declared(Kind::Interface, node, node.field("name")).body(value));
        b.class(def, |b| {
            parameters(b, node);
            members(b, value);
        });
    } else {
        b.type_alias(decl, |b| {
            parameters(b, node);
            read(b, value)
        });
    }
}

pub(super) fn enumeration<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let def = b.define(modules::declared(Kind::Enum, node, node.field("name")).body(node.field("body")));
    b.class(def, |b| {
        for variant in node.field("body").children() {
            let name = variant.field("name").or(variant);
            let decl = Decl::new(Kind::Variant, variant, name).named(modules::name_of(name));
            b.define_with(decl.flags(DefFlags::PUBLIC | DefFlags::STATIC), |b| b.visit(variant.field("value")));
        }
    });
}
