//! Values.

use rutter_model::{BindingFlags, DefId, ExprId, ParamFlags};

use super::members::parameters;
use super::statements::{bind_from, declaration};
use super::types::{ARRAY, simple_name, ty, with_arguments};
use crate::builder::{Builder, Exprs, Extent, UNKNOWN};
use crate::tree::Node;

/// The name under which `a` is bound within the rest of `a?.b.c`.
const TESTED: &str = "?";

pub(super) fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "identifier" => b.name(node),
        "this" => b.this(),
        "base" => b.this_super(),
        "generic_name" | "qualified_name" | "alias_qualified_name" | "predefined_type" => ty(b, node),
        "member_access_expression" | "member_binding_expression" => match (receiver(b, node), node.field("name")) {
            (base, name) if name.is("generic_name") => simple_name(b, Some(base), name),
            (base, name) => b.member(base, name),
        },
        "conditional_access_expression" => {
            let tested = b.visit(node.field("condition"));
            b.narrow(TESTED, tested, node.last().start()..node.end());
            b.visit(node.last())
        }
        "element_access_expression" | "element_binding_expression" => {
            let base = receiver(b, node);
            let indexes = arguments(b, node.field("subscript").or(node), UNKNOWN);
            b.index(base, &indexes)
        }
        "invocation_expression" => call(b, node),
        "object_creation_expression" => {
            let class = ty(b, node.field("type"));
            let args = arguments(b, node.field("arguments"), UNKNOWN);
            let made = b.construct(class, &args);
            initialise(b, node.field("initializer"), made)
        }
        "implicit_object_creation_expression" => expecting(b, node, UNKNOWN),
        "anonymous_object_creation_expression" => anonymous_object(b, node),
        "array_creation_expression" | "default_expression" => {
            let declared = ty(b, node.field("type"));
            b.visit(node.child("initializer_expression"));
            b.of(declared)
        }
        "implicit_array_creation_expression" => {
            let items = b.visit_each(node.last());
            let item = b.union(&items);
            b.container(ARRAY, &[item])
        }
        "cast_expression" | "as_expression" => {
            let declared = ty(b, node.field("type").or(node.field("right")));
            let declared = b.of(declared);
            expecting(b, node.field("value").or(node.field("left")), declared);
            declared
        }
        "is_expression" | "typeof_expression" | "sizeof_expression" => {
            b.visit(node.field("left"));
            ty(b, node.field("type").or(node.field("right")));
            b.literal(if node.is("is_expression") { "Boolean" } else { "Type" })
        }
        "await_expression" => {
            let task = b.visit(node.first());
            b.unwrap(task, "GetResult")
        }
        "lambda_expression" | "anonymous_method_expression" => lambda(b, node),
        "assignment_expression" => assignment(b, node),
        "conditional_expression" => {
            b.visit(node.field("condition"));
            let arms = [b.visit(node.field("consequence")), b.visit(node.field("alternative"))];
            b.union(&arms)
        }
        "binary_expression" => binary(b, node),
        "tuple_expression" => {
            let items: Exprs = node.children().map(|item| b.visit(item.last())).collect();
            b.tuple(&items)
        }
        "with_expression" => {
            let original = b.visit(node.first());
            for change in node.all("with_initializer") {
                b.member(original, change.first());
                b.visit(change.last());
            }
            original
        }
        "parenthesized_expression"
        | "postfix_unary_expression"
        | "prefix_unary_expression"
        | "ref_expression"
        | "checked_expression" => b.visit_last(node),
        "throw_expression" | "null_literal" => {
            b.visit_children(node);
            b.null()
        }
        "boolean_literal" => b.literal("Boolean"),
        "character_literal" => b.literal("Char"),
        "integer_literal" => b.literal(if node.text().ends_with(['l', 'L']) { "Int64" } else { "Int32" }),
        "real_literal" => b.literal(match node.text().chars().last() {
            Some('f' | 'F') => "Single",
            Some('m' | 'M') => "Decimal",
            _ => "Double",
        }),
        "string_literal" | "verbatim_string_literal" | "raw_string_literal" | "interpolated_string_expression" => {
            b.visit_children(node);
            b.literal("String")
        }
        _ => b.visit_children(node),
    }
}

/// Visits a value that goes into a place like `place`, which gives `new()` and lambdas their types.
pub(super) fn expecting<'t>(b: &mut Builder<'t>, node: Node<'t>, place: ExprId) -> ExprId {
    if node.is("implicit_object_creation_expression") {
        let (class, args) = (b.type_of(place), arguments(b, node.child("argument_list"), UNKNOWN));
        let made = b.implied_construct(node.child("new"), class, &args);
        return initialise(b, node.child("initializer_expression"), made);
    }
    let value = b.visit(node);
    b.expect(value, place);
    value
}

fn receiver<'t>(b: &mut Builder<'t>, access: Node<'t>) -> ExprId {
    let written = access.field("expression");
    if written.exists() { b.visit(written) } else { b.implied_name(TESTED, access.start()) }
}

fn call<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let function = node.field("function");
    let written = function.field("name").or(function);
    let name = written.child("identifier").or(written);
    let (callee, base) = match function.kind() {
        "member_access_expression" | "member_binding_expression" => {
            let base = receiver(b, function);
            (b.member(base, name), base)
        }
        "generic_name" => (b.name(name), UNKNOWN),
        _ => (b.visit(function), UNKNOWN),
    };
    let callee = with_arguments(b, callee, written);
    // By the convention of every dictionary, `out var` gets what indexing would.
    let output = if name.text() == "TryGetValue" { b.index(base, &[UNKNOWN]) } else { UNKNOWN };
    let args = arguments(b, node.field("arguments"), output);
    let call = b.call(callee, &args);
    if function.text() == "nameof" { b.literal("String") } else { call }
}

/// `output` is what a variable that the call declares with `out var` is like.
pub(super) fn arguments<'t>(b: &mut Builder<'t>, list: Node<'t>, output: ExprId) -> Exprs {
    let argument = |node: Node<'t>| {
        let (name, written) = (node.field("name"), node.tokens().last().unwrap_or(node.absent()));
        let value =
            if written.is("declaration_expression") { declaration(b, written, output) } else { b.visit(written) };
        if name.exists() { b.named_argument(name.text(), value) } else { value }
    };
    list.all("argument").map(argument).collect()
}

/// The braces after `new`, in which a name before `=` is a member of the new object.
fn initialise<'t>(b: &mut Builder<'t>, initializer: Node<'t>, made: ExprId) -> ExprId {
    for entry in initializer.children() {
        let (name, value) = (entry.field("left"), entry.field("right"));
        if entry.is("assignment_expression") && name.is("identifier") {
            let member = b.member(made, name);
            _ = if value.is("initializer_expression") {
                initialise(b, value, member)
            } else {
                expecting(b, value, member)
            };
        } else {
            b.visit(entry);
        }
    }
    made
}

fn anonymous_object<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (mut fields, mut given_name) = (Vec::new(), None);
    let mut tokens = node.tokens().peekable();
    while let Some(part) = tokens.next() {
        if tokens.peek().is_some_and(|next| next.is("=")) {
            given_name = Some(part);
        } else if part.is_named() {
            fields.push((given_name.take().unwrap_or(part.field("name").or(part)), b.visit(part)));
        }
    }
    b.class(DefId::NONE, |b| {
        for (name, value) in fields.into_iter().filter(|(name, _)| name.is("identifier")) {
            b.bind(name.text(), value, Extent::Block, BindingFlags::VALUE);
        }
    })
}

fn lambda<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let body = node.field("body").or(node.child("block"));
    b.closure(|b| {
        if node.has("implicit_parameter") {
            b.param(node.child("implicit_parameter").text(), UNKNOWN, ParamFlags::empty());
        }
        parameters(b, node.child("parameter_list"));
        let value = b.visit(body);
        if !body.is("block") {
            b.returns(value);
        }
    })
}

fn assignment<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (left, right) = (node.field("left"), node.field("right"));
    if left.is("declaration_expression") || left.is("tuple_expression") {
        let value = b.visit(right);
        bind_from(b, left, value, node.end());
        return value;
    }
    let place = b.visit(left);
    expecting(b, right, place);
    place
}

fn binary<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (left, right) = (b.visit(node.field("left")), b.visit(node.field("right")));
    let text = b.literal("String");
    match node.field("operator").text() {
        "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => b.literal("Boolean"),
        "??" => b.union(&[left, right]),
        "+" if left == text || right == text => text,
        "<<" | ">>" | ">>>" | "&" | "|" | "^" => left,
        _ => b.implied_call(left, "op_Arithmetic", &[right]),
    }
}
