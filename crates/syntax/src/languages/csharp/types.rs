//! Types, as written and as declared.

use rutter_model::{BindingFlags, DefFlags, Expr, ExprId, Kind, ParamFlags, Role, WordKind};

use super::expressions::arguments;
use super::members::{attributes, finish_parameter, flags, has_modifier, parameter_flags};
use crate::builder::{Builder, Decl, Exprs, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) const ARRAY: &str = "Array`1";

pub(super) fn ty<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let named = match node.kind() {
        "identifier" if node.text() == "dynamic" => return UNKNOWN,
        "identifier" | "generic_name" => simple_name(b, None, node),
        "qualified_name" => {
            let base = ty(b, node.field("qualifier"));
            simple_name(b, Some(base), node.field("name"))
        }
        "alias_qualified_name" => {
            let alias = node.field("alias");
            let base = if alias.text() == "global" { b.namespace_at("") } else { b.type_name(alias) };
            simple_name(b, Some(base), node.field("name"))
        }
        // `T?` is `T` with null for a type argument, which only the choice of an overload heeds.
        "nullable_type" if matches!(node.field("type").kind(), "identifier" | "predefined_type") => {
            let (plain, null) = (ty(b, node.field("type")), b.null());
            return b.apply(plain, &[null]);
        }
        "nullable_type" | "ref_type" | "scoped_type" | "pointer_type" => return ty(b, node.field("type")),
        "array_type" => {
            let element = ty(b, node.field("type"));
            b.visit(node.field("rank"));
            return b.builtin(ARRAY, &[element]);
        }
        "tuple_type" => {
            let items: Exprs = node.children().map(|item| ty(b, item.field("type"))).collect();
            return b.tuple(&items);
        }
        "predefined_type" => return predefined(node.text()).map_or(UNKNOWN, |name| b.builtin(name, &[])),
        _ => return UNKNOWN,
    };
    b.mark(named, Role::Type)
}

fn predefined(keyword: &str) -> Option<&'static str> {
    Some(match keyword {
        "bool" => "Boolean",
        "byte" => "Byte",
        "sbyte" => "SByte",
        "char" => "Char",
        "short" => "Int16",
        "ushort" => "UInt16",
        "int" => "Int32",
        "uint" => "UInt32",
        "long" => "Int64",
        "ulong" => "UInt64",
        "float" => "Single",
        "double" => "Double",
        "decimal" => "Decimal",
        "string" => "String",
        "object" => "Object",
        _ => return None,
    })
}

/// The name under which a type with this many parameters is bound.
pub(super) fn with_arity<'t>(b: &Builder<'t>, name: Node<'t>, list: Node<'t>) -> &'t str {
    if list.exists() { b.compose(&[name.text(), "`", &(list.all(",").count() + 1).to_string()]) } else { name.text() }
}

/// A use of the type `Name` or `Name<A, B>`, in `base` if there is one.
pub(super) fn simple_name<'t>(b: &mut Builder<'t>, base: Option<ExprId>, node: Node<'t>) -> ExprId {
    let head = head(b, base, node);
    with_arguments(b, head, node)
}

fn head<'t>(b: &mut Builder<'t>, base: Option<ExprId>, node: Node<'t>) -> ExprId {
    let name = node.child("identifier").or(node);
    let bound = with_arity(b, name, node.child("type_argument_list"));
    let expr = match base {
        Some(base) => Expr::Path { base, name: b.str(bound) },
        None => b.lookup(bound, name.start()),
    };
    b.refer(Role::Type, name.text(), name.start(), expr)
}

pub(super) fn with_arguments<'t>(b: &mut Builder<'t>, base: ExprId, name: Node<'t>) -> ExprId {
    let arguments: Exprs = name.child("type_argument_list").children().map(|argument| ty(b, argument)).collect();
    b.apply(base, &arguments)
}

/// The type parameters and `where` clauses of a declaration.
pub(super) fn type_parameters<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    for parameter in node.child("type_parameter_list").children() {
        b.type_param(parameter.field("name").text(), UNKNOWN);
    }
    for clause in node.all("type_parameter_constraints_clause") {
        for constraint in clause.all("type_parameter_constraint") {
            let bound = ty(b, constraint.field("type"));
            b.bound(clause.first().text(), bound);
        }
    }
}

pub(super) fn declaration<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let kind = match node.kind() {
        "interface_declaration" => Kind::Interface,
        "enum_declaration" => Kind::Enum,
        _ if node.has("struct") => Kind::Struct,
        _ => Kind::Class,
    };
    let (name, body) = (node.field("name"), node.field("body"));
    let decl = Decl::new(kind, node, name).body(body).flags(flags(b, node));
    let def = b.define(decl.flag_if(DefFlags::PARTIAL, has_modifier(node, "partial")).unbound());
    let bound = with_arity(b, name, node.child("type_parameter_list"));
    b.bind_def(bound, def, UNKNOWN, Extent::Block, BindingFlags::VALUE | BindingFlags::TYPE);
    b.decorate_all(def, attributes(node));
    b.class(def, |b| {
        type_parameters(b, node);
        primary_constructor(b, node);
        if kind == Kind::Enum {
            let base = b.builtin("Enum", &[]);
            b.inherit(base);
        } else {
            supertypes(b, node.child("base_list"));
        }
        b.visit_children(body);
    });
}

/// A record's parameters are its properties; those of a class are seen throughout its own text.
fn primary_constructor<'t>(b: &mut Builder<'t>, class: Node<'t>) {
    for parameter in class.child("parameter_list").all("parameter") {
        let (name, declared) = (parameter.field("name"), ty(b, parameter.field("type")));
        let value = b.unbound_param(name.text(), declared, parameter_flags(parameter) - ParamFlags::RECEIVER);
        let decorators = finish_parameter(b, parameter);
        if class.is("record_declaration") {
            let decl = Decl::new(Kind::Field, parameter, name)
                .typed(parameter.field("type"))
                .flags(DefFlags::PUBLIC)
                .flag_if(DefFlags::READONLY, !class.has("struct") || has_modifier(class, "readonly"))
                .flag_if(DefFlags::OPTIONAL, parameter.has("="));
            let def = b.define_with(decl, |_| value);
            b.share_decorators(decorators, def);
        } else {
            b.note_token(name, WordKind::Binding);
            b.narrow(name.text(), value, class.start()..class.end());
        }
    }
}

fn supertypes<'t>(b: &mut Builder<'t>, list: Node<'t>) {
    let parameters = list.parent().child("type_parameter_list");
    let is_parameter = |name: Node<'_>| parameters.children().any(|it| it.field("name").text() == name.text());
    for entry in list.children().filter(|entry| !entry.is("argument_list")) {
        let written = if entry.is("primary_constructor_base_type") { entry.field("type") } else { entry };
        // Of all that a type has, its supertypes see only its type parameters.
        let supertype = if !written.descendants().any(|part| part.is("identifier") && is_parameter(part)) {
            b.outside(|b| ty(b, written))
        } else if written.is("qualified_name") {
            ty(b, written)
        } else {
            let head = b.outside(|b| head(b, None, written));
            with_arguments(b, head, written)
        };
        b.inherit(supertype);
        let next = entry.following().next().filter(|next| next.is("argument_list"));
        let given = next.unwrap_or(entry.child("argument_list"));
        if given.exists() {
            let args = arguments(b, given, UNKNOWN);
            b.implied_construct(written.child("identifier").or(written), supertype, &args);
        }
    }
}
