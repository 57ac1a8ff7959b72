//! Types and their members.

use rutter_model::{BindingFlags, DefFlags, DefId, Expr, ExprId, Kind, ParamFlags, Role};

use super::types::{inherit, ty, type_parameters, with_dimensions};
use crate::builder::{Builder, Decl};
use crate::languages::jvm;
use crate::tree::Node;

fn flags(node: Node<'_>) -> DefFlags {
    let modifier = |token: Node<'_>| match token.kind() {
        "public" => DefFlags::PUBLIC,
        "protected" => DefFlags::PROTECTED,
        "private" => DefFlags::PRIVATE,
        "static" => DefFlags::STATIC,
        "abstract" => DefFlags::ABSTRACT,
        "annotation" | "marker_annotation" => {
            jvm::annotated(token.field("name").text().rsplit('.').next().unwrap_or_default())
        }
        _ => DefFlags::empty(),
    };
    let mut flags: DefFlags = node.child("modifiers").tokens().map(modifier).collect();
    if matches!(node.parent().kind(), "interface_body" | "annotation_type_body") && !flags.contains(DefFlags::PRIVATE) {
        flags |= DefFlags::PUBLIC;
    }
    flags
}

fn annotations(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.child("modifiers").children()
}

pub(super) fn class<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let kind = match node.kind() {
        "interface_declaration" | "annotation_type_declaration" => Kind::Interface,
        "enum_declaration" => Kind::Enum,
        _ => Kind::Class,
    };
    let body = node.field("body");
    // Kotlin calls an interface's name to make one from a lambda.
    let def =
        b.define(Decl::new(kind, node, node.field("name")).body(body).flags(flags(node)).binding(BindingFlags::VALUE));
    b.decorate_all(def, annotations(node));
    b.class(def, |b| {
        type_parameters(b, node.field("type_parameters"));
        if kind == Kind::Enum {
            let this = b.this();
            let base = b.builtin("Enum", &[this]);
            b.inherit(base);
        }
        let interfaces = node.field("interfaces").or(node.child("extends_interfaces")).first();
        for supertype in node.field("superclass").children().chain(interfaces.children()) {
            inherit(b, supertype);
        }
        for permitted in node.field("permits").first().children() {
            ty(b, permitted);
        }
        components(b, node.field("parameters"), body);
        b.visit_children(body);
    });
}

/// A record's components are its fields, its accessors and, unless it writes its own, its constructor.
fn components<'t>(b: &mut Builder<'t>, list: Node<'t>, body: Node<'t>) {
    let arity = |member: Node<'_>| member.field("parameters").children().count();
    let has_constructor = body.has("compact_constructor_declaration")
        || body.all("constructor_declaration").any(|constructor| arity(constructor) == list.children().count());
    for component in list.children() {
        let (name, declared, is_variadic) = parameter(b, component);
        if !has_constructor {
            b.unbound_param(
                name.text(),
                declared,
                if is_variadic { ParamFlags::VARIADIC } else { ParamFlags::empty() },
            );
            b.param_written(written_type(component), list.absent());
        }
        let declared = if is_variadic { b.builtin("Array", &[declared]) } else { declared };
        let value = b.of(declared);
        let is_accessor = |method: Node<'_>| method.field("name").text() == name.text() && arity(method) == 0;
        let def = if body.all("method_declaration").any(is_accessor) {
            DefId::NONE
        } else {
            b.define(Decl::new(Kind::Method, component, name).typed(written_type(component)).flags(DefFlags::PUBLIC))
        };
        b.decorate_all(def, annotations(component));
        b.function(def, |b| b.result(value));
        b.local(name.text(), value, 0);
    }
}

fn written_type(parameter: Node<'_>) -> Node<'_> {
    let is_spread = parameter.is("spread_parameter");
    parameter.children().find(|part| is_spread && !part.is("modifiers")).unwrap_or(parameter.field("type"))
}

/// The name and type of a parameter, and whether it takes any number of arguments.
fn parameter<'t>(b: &mut Builder<'t>, node: Node<'t>) -> (Node<'t>, ExprId, bool) {
    let declared = ty(b, written_type(node));
    if node.is("spread_parameter") {
        return (node.last().field("name"), declared, true);
    }
    (node.field("name").or(node), with_dimensions(b, declared, node.field("dimensions")), false)
}

pub(super) fn parameters<'t>(b: &mut Builder<'t>, list: Node<'t>) {
    for node in list.children().filter(|node| !node.is("receiver_parameter")) {
        match parameter(b, node) {
            (name, declared, false) => _ = b.param(name.text(), declared, ParamFlags::empty()),
            (name, declared, true) => {
                let each = b.unbound_param(name.text(), declared, ParamFlags::VARIADIC);
                let all = b.container("Array", &[each]);
                b.local(name.text(), all, 0);
            }
        }
        b.param_written(written_type(node), list.absent());
        b.decorate_last_param(annotations(node));
    }
}

pub(super) fn method<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let kind = if node.kind().ends_with("constructor_declaration") { Kind::Constructor } else { Kind::Method };
    let body = node.field("body");
    let decl = Decl::new(kind, node, node.field("name")).body(body).typed(node.field("type")).flags(flags(node));
    let def = b.define(decl.flag_if(DefFlags::ABSTRACT, !body.exists() && !node.child("modifiers").has("native")));
    b.decorate_all(def, annotations(node));
    b.function(def, |b| {
        type_parameters(b, node.field("type_parameters"));
        let header = if node.is("compact_constructor_declaration") { node.parent().parent() } else { node };
        parameters(b, header.field("parameters"));
        let result = ty(b, node.field("type"));
        let result = b.of(result);
        b.result(result);
        for thrown in node.child("throws").children() {
            ty(b, thrown);
        }
        b.visit(node.field("value"));
        b.visit_children(body);
    });
}

pub(super) fn fields<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let flags = flags(node) | if node.is("constant_declaration") { DefFlags::STATIC } else { DefFlags::empty() };
    let is_final = node.is("constant_declaration") || node.child("modifiers").has("final");
    let kind = if is_final && flags.contains(DefFlags::STATIC) { Kind::Constant } else { Kind::Field };
    let (mut declared, mut decorators) = (None, None);
    for declarator in node.fields("declarator") {
        let decl = Decl::new(kind, node, declarator.field("name")).typed(node.field("type")).flags(flags);
        let has_default = kind == Kind::Field && declarator.field("value").exists();
        let decl = decl.flag_if(DefFlags::READONLY, is_final).flag_if(DefFlags::OPTIONAL, has_default);
        let def = b.define_with(decl, |b| {
            let element = *declared.get_or_insert_with(|| ty(b, node.field("type")));
            let declared = with_dimensions(b, element, declarator.field("dimensions"));
            let value = b.visit(declarator.field("value"));
            b.typed(declared, value).0
        });
        b.decorate_each_of(def, annotations(node), &mut decorators);
    }
}

pub(super) fn enum_constant<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, body) = (node.field("name"), node.field("body"));
    let decl = Decl::new(Kind::Variant, node, name).body(body).flags(flags(node) | DefFlags::PUBLIC | DefFlags::STATIC);
    let owner = node.parent().parent().field("name");
    let def = b.define_with(decl, |b| {
        let class = b.outside(|b| b.implied_name(owner.text(), node.start()));
        if node.field("arguments").exists() {
            let args = b.visit_each(node.field("arguments"));
            let construction = Expr::New { ty: class, args: b.list(&args) };
            let call = b.refer(Role::Call, owner.text(), name.start(), construction);
            args.iter().for_each(|&arg| b.expect(arg, call));
        }
        anonymous_class(b, class, body);
        b.of(class)
    });
    b.decorate_all(def, annotations(node));
}

pub(super) fn anonymous_class<'t>(b: &mut Builder<'t>, supertype: ExprId, body: Node<'t>) -> Option<ExprId> {
    body.exists().then(|| {
        b.class(DefId::NONE, |b| {
            b.inherit(supertype);
            b.visit_children(body);
        })
    })
}
