//! Values.

use rutter_model::{BindingFlags, CompoundKind, DefId, Expr, ExprId, LiteralKind, ParamFlags, Span};

use super::implicit::{self, EXPLICIT};
use super::members::{attributes, parameters};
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
        "generic_name" if is_method_group(node) => callee(b, node).0,
        "member_access_expression" if node.field("name").is("generic_name") && is_method_group(node) => {
            callee(b, node).0
        }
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
            match indexes[..] {
                // Settings are read so.
                [key] if b.value(key).is_some() && is_named_settings(node.field("expression")) => {
                    b.implicit_use(base, "this[]", &indexes, node.end());
                }
                _ => b.implicit_call(base, "this[]", Some(&indexes), node.field("expression").end().max(node.start())),
            }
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
            let (items, like) = (b.visit(node.child("initializer_expression")), b.of(declared));
            b.cast(items, like)
        }
        "implicit_array_creation_expression" => {
            let items = b.visit_each(node.last());
            let item = b.union(&items);
            let like = b.container(ARRAY, &[item]);
            b.compound(CompoundKind::List, &items, like)
        }
        "initializer_expression" | "collection_expression" => b.visit_list(node),
        "spread_element" => b.spread(node, node.first()),
        "cast_expression" | "as_expression" => {
            let declared = ty(b, node.field("type").or(node.field("right")));
            let declared = b.of(declared);
            let value = expecting(b, node.field("value").or(node.field("left")), declared);
            if node.is("cast_expression") {
                implicit::conversion(b, EXPLICIT, value, declared, node.end());
            }
            b.cast(value, declared)
        }
        "typeof_expression" => {
            let (class, like) = (ty(b, node.field("type")), b.literal("Type"));
            b.cast(class, like)
        }
        "is_expression" | "sizeof_expression" => {
            b.visit(node.field("left"));
            ty(b, node.field("type").or(node.field("right")));
            b.literal(if node.is("is_expression") { "Boolean" } else { "Type" })
        }
        "await_expression" => {
            let task = b.visit(node.first());
            b.implicit_invocation(task, "GetAwaiter", Some(&[]), node.end());
            let like = b.unwrap(task, "GetResult");
            b.cast(task, like)
        }
        "lambda_expression" | "anonymous_method_expression" => lambda(b, node),
        "assignment_expression" => assignment(b, node),
        "conditional_expression" => {
            b.visit(node.field("condition"));
            let arms = [b.visit(node.field("consequence")), b.visit(node.field("alternative"))];
            b.either(&arms)
        }
        "binary_expression" => binary(b, node),
        "tuple_expression" => {
            let items: Exprs = node.children().map(|item| b.visit(item.last())).collect();
            let like = b.tuple(&items);
            b.compound(CompoundKind::List, &items, like)
        }
        "with_expression" => {
            let original = b.visit(node.first());
            for change in node.all("with_initializer") {
                let (member, value) = (b.member(original, change.first()), b.visit(change.last()));
                b.assign(member, value);
            }
            b.operation(&[original], original)
        }
        "postfix_unary_expression" if node.has("!") => b.visit_last(node),
        "postfix_unary_expression" | "prefix_unary_expression" => {
            let operand = b.visit_last(node);
            implicit::operator(b, node, &[operand]);
            if node.has("++") || node.has("--") { b.update(operand) } else { b.operation(&[operand], operand) }
        }
        "parenthesized_expression"
        | "ref_expression"
        | "checked_expression"
        | "collection_element"
        | "expression_element" => b.visit_last(node),
        "throw_expression" => {
            b.visit_children(node);
            b.null()
        }
        "null_literal" => b.null_literal(node),
        "boolean_literal" => b.token_literal(LiteralKind::Bool, node, "Boolean"),
        "character_literal" => b.string_literal(node.between_quotes(), "Char"),
        "integer_literal" => b.token_literal(
            LiteralKind::Number,
            node,
            if node.text().ends_with(['l', 'L']) { "Int64" } else { "Int32" },
        ),
        "real_literal" => {
            let class = match node.text().chars().last() {
                Some('f' | 'F') => "Single",
                Some('m' | 'M') => "Decimal",
                _ => "Double",
            };
            b.token_literal(LiteralKind::Number, node, class)
        }
        "string_literal" => b.string_literal(node.between_quotes(), "String"),
        "verbatim_string_literal" | "raw_string_literal" => b.string_literal(node.between_delimiters(), "String"),
        "interpolated_string_expression" => interpolated(b, node),
        _ => b.visit_children(node),
    }
}

fn is_named_settings(node: Node<'_>) -> bool {
    let name = node.field("name").or(node).text().to_ascii_lowercase();
    name.contains("config") || name.contains("section") || name.contains("settings")
}

fn interpolated<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    // The quote follows the `$`.
    let (inside, like) = (node.between_delimiters(), b.literal("String"));
    let content = Span::new(node.tokens().nth(1).map_or(inside.start, Node::end).min(inside.end), inside.end);
    b.interpolated(content, node.all("interpolation"), like, |b, hole| {
        b.visit(hole.child("interpolation_alignment_clause"));
        b.visit(hole.tokens().nth(1).unwrap_or(hole.absent()))
    })
}

/// Visits a value that goes into a place like `place`, which gives `new()` and lambdas their types.
pub(super) fn expecting<'t>(b: &mut Builder<'t>, node: Node<'t>, place: ExprId) -> ExprId {
    if node.is("implicit_object_creation_expression") {
        return b.spanned(node, |b| {
            let (class, args) = (b.type_of(place), arguments(b, node.child("argument_list"), UNKNOWN));
            let made = b.implied_construct(node.child("new"), class, &args);
            initialise(b, node.child("initializer_expression"), made)
        });
    }
    let value = b.visit(node);
    b.expect(value, place);
    value
}

fn receiver<'t>(b: &mut Builder<'t>, access: Node<'t>) -> ExprId {
    let written = access.field("expression");
    if written.exists() { b.visit(written) } else { b.implied_name(TESTED, access.start()) }
}

/// Whether a name with type arguments stands where only a value can.
fn is_method_group(node: Node<'_>) -> bool {
    let places =
        ["argument", "assignment_expression", "variable_declarator", "return_statement", "arrow_expression_clause"];
    places.contains(&node.parent().kind()) && !node.text_before().ends_with("nameof(")
}

fn method_name(function: Node<'_>) -> Node<'_> {
    let written = function.field("name").or(function);
    written.child("identifier").or(written)
}

/// A method with its type arguments, and its receiver.
fn callee<'t>(b: &mut Builder<'t>, function: Node<'t>) -> (ExprId, ExprId) {
    let (method, base) = match function.kind() {
        "member_access_expression" | "member_binding_expression" => {
            let base = receiver(b, function);
            (b.member(base, method_name(function)), base)
        }
        "generic_name" => (b.name(method_name(function)), UNKNOWN),
        _ => (b.visit(function), UNKNOWN),
    };
    (with_arguments(b, method, function.field("name").or(function)), base)
}

fn call<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let function = node.field("function");
    let (name, (callee, base)) = (method_name(function), callee(b, function));
    // By the convention of every dictionary, `out var` gets what indexing would.
    let output = if name.text() == "TryGetValue" { b.index(base, &[UNKNOWN]) } else { UNKNOWN };
    let args = arguments(b, node.field("arguments"), output);
    let call = b.call(callee, &args);
    if name.text() != "TryGetValue" {
        type_outputs(b, node.field("arguments"), call);
    }
    if function.text() != "nameof" {
        return call;
    }
    let named = node.field("arguments").first().last();
    b.string_literal(named.field("name").or(named), "String")
}

/// Gives each variable that `out var` declares the type of its parameter.
fn type_outputs<'t>(b: &mut Builder<'t>, list: Node<'t>, call: ExprId) {
    for (position, written) in list.all("argument").map(Node::last).enumerate() {
        if written.is("declaration_expression") && written.field("type").is("implicit_type") && b.in_function() {
            let field = b.string(&position.to_string());
            let value = b.expr(Expr::Unpack { base: call, variant: UNKNOWN, field });
            b.narrow(written.field("name").text(), value, b.rest_of_block(list.end()));
        }
    }
}

/// `output` is what a variable that the call declares with `out var` is like.
pub(super) fn arguments<'t>(b: &mut Builder<'t>, list: Node<'t>, output: ExprId) -> Exprs {
    b.arguments(
        list.all("argument"),
        |node| node.field("name").text(),
        |b, node| {
            let written = node.tokens().last().unwrap_or(node.absent());
            if !written.is("declaration_expression") {
                return b.visit(written);
            }
            let value = declaration(b, written, output);
            b.operation(&[], value)
        },
    )
}

/// The braces after `new`, in which a name before `=` is a member of the new object.
fn initialise<'t>(b: &mut Builder<'t>, initializer: Node<'t>, made: ExprId) -> ExprId {
    for entry in initializer.children() {
        let (name, value) = (entry.field("left"), entry.field("right"));
        if entry.is("assignment_expression") && name.is("identifier") {
            let member = b.member(made, name);
            if value.is("initializer_expression") {
                initialise(b, value, member);
            } else {
                let value = expecting(b, value, member);
                b.assign(member, value);
            }
        } else {
            let items =
                if entry.is("initializer_expression") { b.visit_each(entry) } else { [b.visit(entry)][..].into() };
            if !entry.is("assignment_expression") {
                b.implicit_call(made, "Add", Some(&items), entry.end());
            }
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
    fields.retain(|(name, _)| name.is("identifier"));
    let like = b.class(DefId::NONE, |b| {
        for &(name, value) in &fields {
            b.bind(name.text(), value, Extent::Block, BindingFlags::VALUE);
        }
    });
    let entries: Exprs = fields.iter().map(|&(name, value)| b.entry_at(name, |b| (b.bare_word(name), value))).collect();
    b.compound(CompoundKind::Map, &entries, like)
}

fn lambda<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let body = node.field("body").or(node.child("block"));
    b.closure(|b| {
        if node.has("implicit_parameter") {
            b.param(node.child("implicit_parameter").text(), UNKNOWN, ParamFlags::empty());
        }
        parameters(b, node.child("parameter_list"));
        ty(b, node.field("type"));
        attributes(node).for_each(|attribute| _ = b.visit(attribute));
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
    let value = expecting(b, right, place);
    implicit::operator(b, node, &[place, value]);
    b.assign(place, value);
    b.cast(value, place)
}

fn binary<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (left, right) = (b.visit(node.field("left")), b.visit(node.field("right")));
    implicit::operator(b, node, &[left, right]);
    let text = b.literal("String");
    let operator = node.field("operator").text();
    let like = match operator {
        "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => b.literal("Boolean"),
        "??" => return b.either(&[left, right]),
        "+" if b.plain(left) == text || b.plain(right) == text => text,
        "<<" | ">>" | ">>>" | "&" | "|" | "^" => left,
        _ => b.implied_call(left, "op_Arithmetic", &[right]),
    };
    if operator == "+" { b.joined(&[left, right], like) } else { b.operation(&[left, right], like) }
}
