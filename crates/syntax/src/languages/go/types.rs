//! Types, and the members of structs and interfaces.

use rutter_model::{BindingFlags, DefFlags, DefId, ExprId, Kind, Role, Span};

use super::definitions::{declare, function_scope};
use crate::builder::{Builder, Decl, Exprs, Extent};
use crate::tree::Node;

pub(super) fn spelled<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "type_identifier" => b.type_name(node),
        "qualified_type" => {
            let package = b.name(node.field("package"));
            let ty = b.path(package, node.field("name"));
            b.mark(ty, Role::Type)
        }
        "pointer_type" | "parenthesized_type" | "negated_type" => b.visit(node.first()),
        "generic_type" => {
            let (base, args) = (b.visit(node.field("type")), b.visit_each(node.field("type_arguments")));
            b.apply(base, &args)
        }
        "type_elem" | "type_constraint" => {
            let terms = b.visit_each(node);
            b.union(&terms)
        }
        "slice_type" | "array_type" | "implicit_length_array_type" => {
            b.visit(node.field("length"));
            container(b, "_slice", &[node.field("element")])
        }
        "map_type" => container(b, "_map", &[node.field("key"), node.field("value")]),
        "channel_type" => container(b, "_chan", &[node.field("value")]),
        "function_type" => function_scope(b, DefId::NONE, node),
        "interface_type" if !node.first().exists() => b.builtin("any", &[]),
        "struct_type" | "interface_type" => b.class(DefId::NONE, |b| members(b, node)),
        _ => b.visit_children(node),
    }
}

fn container<'t>(b: &mut Builder<'t>, name: &'static str, args: &[Node<'t>]) -> ExprId {
    let args: Exprs = args.iter().map(|&arg| b.visit(arg)).collect();
    b.builtin(name, &args)
}

/// `T` in `pkg.T[A]`.
pub(super) fn base_name(ty: Node<'_>) -> Node<'_> {
    let ty = ty.field("type").or(ty);
    ty.field("name").or(ty)
}

pub(super) fn members<'t>(b: &mut Builder<'t>, ty: Node<'t>) {
    for member in ty.child("field_declaration_list").or(ty).children() {
        match member.kind() {
            "field_declaration" => field(b, member),
            "method_elem" => {
                let def = b.define(
                    declare(Kind::Method, member, member.field("name"))
                        .typed(member.field("result"))
                        .flags(DefFlags::ABSTRACT),
                );
                function_scope(b, def, member);
            }
            "type_elem" if member.nth(1).exists() => _ = b.visit(member),
            "type_elem" => {
                let embedded = b.visit(member);
                b.inherit(embedded);
                // So that the resolver can find this interface from that one.
                b.bind(base_name(member.first()).text(), embedded, Extent::Block, BindingFlags::empty());
            }
            _ => _ = b.visit(member),
        }
    }
}

fn field<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (written, first) = (node.field("type"), node.field("name"));
    // A tag is there for an encoder, which reaches the field by reflection.
    let decl = |name| -> Decl<'t> {
        declare(Kind::Field, node, name)
            .typed(written)
            .flags(DefFlags::OPTIONAL)
            .flag_if(DefFlags::DECORATED, node.field("tag").exists())
    };
    let mut value = ExprId::NONE;
    let def = b.define_with(decl(first.or(base_name(written))), |b| {
        let ty = b.visit(written);
        if !first.exists() {
            b.inherit(ty);
        }
        value = b.of(ty);
        value
    });
    tag(b, def, node.field("tag"));
    for name in node.fields("name").skip(1) {
        let def = b.define_with(decl(name), |_| value);
        tag(b, def, node.field("tag"));
    }
}

/// Each `key:"value"` of a field's tag is a decorator `key("value")`.
fn tag<'t>(b: &mut Builder<'t>, field: DefId, tag: Node<'t>) {
    let quote = if tag.is("raw_string_literal") { "\"" } else { "\\\"" };
    let Span { start: mut at, end } = tag.between_delimiters();
    while let Some((key, rest)) = b.source(at..end).split_once(':')
        && let Some(rest) = rest.strip_prefix(quote)
    {
        let is_closing = |&close: &usize| !rest[..close].ends_with('\\');
        let Some(length) = rest.match_indices(quote).map(|(close, _)| close).find(is_closing) else { return };
        let (name, start) = (key.trim_start(), end - rest.len() as u32);
        let (content, next) = (start..start + length as u32, start + (length + quote.len()) as u32);
        b.decorate(field, at + (key.len() - name.len()) as u32..next, |b| {
            let (callee, value) = (b.builtin(name, &[]), b.bare_word(content));
            b.applied(callee, &[value])
        });
        at = next;
    }
}
