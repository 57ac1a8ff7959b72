//! Types as written.

use rutter_model::{BindingFlags, DefId, ExprId, ParamFlags, Role, Span};

use crate::builder::{Builder, Exprs, Extent, UNKNOWN};
use crate::tree::Node;

/// Whether a type starts with this node.
pub(super) fn is_type(node: &Node<'_>) -> bool {
    match node.kind() {
        "type_identifier" => !node.previous().is("."),
        kind => matches!(kind, "function_type" | "record_type" | "void_type" | "Function"),
    }
}

/// The first type among the children of `node`.
pub(super) fn type_in(node: Node<'_>) -> Node<'_> {
    node.tokens().find(is_type).unwrap_or(node.absent())
}

/// The rest of the type that starts with `head`.
fn rest(head: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    head.following().take_while(|next| match next.kind() {
        "type_identifier" => next.previous().is("."),
        kind => matches!(kind, "type_arguments" | "nullable_type"),
    })
}

pub(super) fn extent(head: Node<'_>) -> Span {
    Span::new(head.start(), rest(head).last().unwrap_or(head).end())
}

/// `C` in `a.C<D>`.
pub(super) fn last_name(head: Node<'_>) -> Node<'_> {
    rest(head).find(|part| part.is("type_identifier")).unwrap_or(head)
}

/// The type that starts with `head`, without its arguments and with no reference.
pub(super) fn implied<'t>(b: &mut Builder<'t>, head: Node<'t>) -> ExprId {
    if !head.is("type_identifier") {
        return UNKNOWN;
    }
    let (first, last) = (b.implied_name(head.text(), head.start()), last_name(head));
    if last == head { first } else { b.implied_member(first, last.text()) }
}

pub(super) fn ty<'t>(b: &mut Builder<'t>, head: Node<'t>) -> ExprId {
    read(b, head, |b, name| b.type_name(name))
}

/// A type in the heading of a class or an extension, whose names are not looked up among the members that it supplies.
pub(super) fn heading<'t>(b: &mut Builder<'t>, head: Node<'t>) -> ExprId {
    read(b, head, |b, name| if b.is_bound(name.text()) { b.type_name(name) } else { b.outside(|b| b.type_name(name)) })
}

fn read<'t>(b: &mut Builder<'t>, head: Node<'t>, name: fn(&mut Builder<'t>, Node<'t>) -> ExprId) -> ExprId {
    match head.kind() {
        "type_identifier" if head.text() == "dynamic" => UNKNOWN,
        "type_identifier" => rest(head).fold(name(b, head), |base, part| match part.kind() {
            "type_identifier" => {
                let path = b.path(base, part);
                b.mark(path, Role::Type)
            }
            _ => {
                let arguments: Exprs = part.tokens().filter(is_type).map(|each| read(b, each, name)).collect();
                b.apply(base, &arguments)
            }
        }),
        "function_type" => head.all("parameter_type_list").fold(UNKNOWN, |earlier, list| {
            b.closure(|b| {
                head.all("type_parameters").for_each(|list| parameters(b, list));
                let result = if earlier == UNKNOWN {
                    ty(b, head.children().find(is_type).unwrap_or(head.absent()))
                } else {
                    earlier
                };
                b.result_type(result);
                parameter_types(b, list, ParamFlags::POSITIONAL_ONLY);
            })
        }),
        "record_type" => {
            let field = |field: Node<'t>| {
                let named = field.child("typed_identifier");
                let declared = ty(b, type_in(named.or(field)));
                (named.child("identifier").text(), b.of(declared))
            };
            let fields: Vec<_> = head.children().map(field).collect();
            record(b, &fields)
        }
        "void_type" => b.null(),
        _ => UNKNOWN,
    }
}

fn parameter_types<'t>(b: &mut Builder<'t>, list: Node<'t>, flags: ParamFlags) {
    for each in list.children() {
        match each.kind() {
            "normal_parameter_type" | "typed_identifier" => {
                let typed = each.child("typed_identifier").or(each);
                let declared = ty(b, type_in(typed));
                b.unbound_param(typed.child("identifier").text(), declared, flags);
            }
            "named_parameter_types" => parameter_types(b, each, ParamFlags::KEYWORD_ONLY | ParamFlags::OPTIONAL),
            _ => parameter_types(b, each, flags | ParamFlags::OPTIONAL),
        }
    }
}

/// The name of the field at `index` among those of a record that have none.
pub(super) fn positional<'t>(b: &Builder<'t>, index: usize) -> &'t str {
    b.compose(&["$", &(index + 1).to_string()])
}

/// A record, whose fields have these names or, for an empty one, their places.
pub(super) fn record<'t>(b: &mut Builder<'t>, fields: &[(&'t str, ExprId)]) -> ExprId {
    b.class(DefId::NONE, |b| {
        let mut places = 0..;
        for &(name, value) in fields {
            let name = if name.is_empty() { positional(b, places.next().unwrap_or(0)) } else { name };
            b.bind(name, value, Extent::Block, BindingFlags::VALUE);
        }
    })
}

pub(super) fn arguments<'t>(b: &mut Builder<'t>, list: Node<'t>) -> Exprs {
    if !list.first().exists() {
        return super::generics::blanked(b, list);
    }
    list.tokens().filter(is_type).map(|each| ty(b, each)).collect()
}

/// Declares the type parameters in `list`.
pub(super) fn parameters<'t>(b: &mut Builder<'t>, list: Node<'t>) {
    for parameter in list.children() {
        let name = parameter.child("type_identifier").text();
        b.type_param(name, UNKNOWN);
        if parameter.has("type_bound") {
            let bound = if b.in_type() { heading } else { ty }(b, type_in(parameter.child("type_bound")));
            b.bound(name, bound);
        }
    }
}
