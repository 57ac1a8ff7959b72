//! Containers and what they hold.

use rutter_model::{BindingFlags, DefFlags, DefId, ExprId, Kind, ParamFlags, Role};

use super::values::{operands, value_in};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::text::unquote;
use crate::tree::Node;

/// A file with fields is a struct, which it binds as `<self>`.
pub(super) fn file<'t>(b: &mut Builder<'t>, root: Node<'t>) {
    if root.has("container_field") {
        let instance = b.class(DefId::NONE, |b| _ = b.visit_children(root));
        b.bind("<self>", instance, Extent::Block, BindingFlags::VALUE);
    } else {
        b.visit_children(root);
    }
}

pub(super) fn container_kind(node: Node<'_>) -> Option<Kind> {
    match node.kind() {
        "struct_declaration" | "union_declaration" | "opaque_declaration" => Some(Kind::Struct),
        "enum_declaration" => Some(Kind::Enum),
        _ => None,
    }
}

fn declare<'t>(kind: Kind, node: Node<'t>, name: Node<'t>) -> Decl<'t> {
    Decl::new(kind, node, name)
        .flag_if(DefFlags::PUBLIC, node.has("pub") || node.has("export"))
        .typed(node.field("type"))
        .flag_if(DefFlags::READONLY, kind == Kind::Constant)
}

fn type_of<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let ty = b.visit(node.field("type"));
    b.mark(ty, Role::Type)
}

pub(super) fn function<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let body = node.field("body");
    let decl = declare(Kind::Function, node, node.field("name")).body(body);
    let def = b.define(decl.flag_if(DefFlags::DECLARATION, !body.exists()));
    b.function(def, |b| {
        signature(b, node);
        b.visit(body);
    });
}

pub(super) fn signature<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let container = node.parent();
    let own_name = container.parent().child("identifier").text();
    for (position, parameter) in node.child("parameters").children().enumerate() {
        let (name, written) = (parameter.field("name").text(), parameter.field("type").text());
        let named = written.rsplit([' ', '*', '?']).next().unwrap_or(written);
        let is_own =
            name == "self" || matches!(named, "Self" | "@This()") || named == own_name || container.is("source_file");
        let mut flags = ParamFlags::empty();
        flags.set(
            ParamFlags::RECEIVER,
            position == 0 && is_own && node.field("body").exists() && b.outside(|b| b.in_type()),
        );
        flags.set(ParamFlags::VARIADIC, parameter.text() == "...");
        flags.set(
            ParamFlags::MUTABLE,
            parameter.field("type").is("pointer_type") && !parameter.field("type").has("const"),
        );
        let ty = type_of(b, parameter);
        let value = b.unbound_param(name, ty, flags);
        b.param_written(parameter.field("type"), node.absent());
        let value = if matches!(written, "type" | "anytype") { UNKNOWN } else { value };
        b.bind(name, value, Extent::Block, BindingFlags::VALUE | BindingFlags::TYPE);
    }
    // What a function that makes a type gives is told by its body.
    if node.field("type").text() != "type" {
        let ty = type_of(b, node);
        let result = b.of(ty);
        b.result(result);
    }
}

pub(super) fn test<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (label, body) = (node.child("string").or(node.child("identifier")), node.child("block"));
    let name = if label.is("string") { unquote(label.text()) } else { b.compose(&["test ", label.text()]).trim_end() };
    let def = b.define(Decl::new(Kind::Function, node, label).named(name).body(body).flags(DefFlags::TEST).unbound());
    b.function(def, |b| _ = b.visit(body));
}

pub(super) fn field<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let name = node.field("name");
    // A repair gives an empty container a field, where the file has its brace.
    if name.text() == "{" {
        return;
    }
    if !name.is("identifier") || name.text() == "_" {
        b.visit_children(node);
        return;
    }
    let kind = if node.parent().is("enum_declaration") { Kind::Variant } else { Kind::Field };
    let decl = Decl::new(kind, node, name).typed(node.field("type")).flags(DefFlags::PUBLIC);
    let def = b.define(decl.flag_if(DefFlags::OPTIONAL, kind == Kind::Field && node.has("=")).unbound());
    let value = b.inside(def, |b| {
        let ty = type_of(b, node);
        let rest = operands(node).filter(|&part| part != name && part.role() != "type");
        let value = rest.fold(UNKNOWN, |_, part| b.visit(part));
        let like = if kind == Kind::Variant { b.this() } else { b.of(ty) };
        b.cast(if node.has("=") { value } else { UNKNOWN }, like)
    });
    b.bind_def(b.compose(&[".", name.text()]), def, value, Extent::Block, BindingFlags::VALUE);
}

pub(super) fn variable<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let given = if node.has("=") { value_in(node) } else { node.absent() };
    let mut names = node.all("identifier").filter(|name| matches!(name.previous().kind(), "const" | "var"));
    let Some(name) = names.next() else { return };
    let extent = if b.in_function() { Extent::After(name.start()) } else { Extent::Block };
    if node.has(",") {
        b.visit(given);
        return [name].into_iter().chain(names).for_each(|name| b.local(name.text(), UNKNOWN, node.end()));
    }
    if let Some(kind) = container_kind(given) {
        let def = b.define(declare(kind, node, name).body(given.child("{")).extent(extent));
        b.class(def, |b| _ = b.visit_children(given));
    } else if is_alias(b, node, name, given) {
        let target = b.visit(given);
        b.import(name.text(), target, extent, BindingFlags::EXPORTED);
    } else {
        let kind = if node.has("const") { Kind::Constant } else { Kind::Variable };
        b.variable(declare(kind, node, name).binding(BindingFlags::TYPE).extent(extent), |b| {
            let ty = type_of(b, node);
            let call = if given.is("try_expression") { given.first() } else { given };
            let value =
                if call.is("call_expression") { b.spanned(call, |b| super::call(b, call, ty)) } else { b.visit(given) };
            b.typed(ty, value).0
        });
    }
}

/// `const Name = a.b.Name;` is how Zig imports.
fn is_alias(b: &Builder<'_>, node: Node<'_>, name: Node<'_>, mut given: Node<'_>) -> bool {
    while given.is("field_expression") {
        given = given.field("object");
    }
    let names_type = !b.in_function() || name.text().starts_with(char::is_uppercase);
    let is_path = given.first().text() == "@import" || (given.is("identifier") && names_type);
    is_path && node.has("const") && !node.field("type").exists()
}
