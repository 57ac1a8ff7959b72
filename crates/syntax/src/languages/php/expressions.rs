//! Values.

use rutter_model::{CompoundKind, DefId, Expr, ExprId, LiteralKind, Role, Span};

use super::definitions::class_scope;
use super::names::{ARRAY, class_named, named};
use super::variables::{assume, augmented};
use crate::builder::{Builder, Exprs, Spanned, UNKNOWN};
use crate::tree::{Hole, Node};

pub(super) fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "variable_name" if node.text() == "$this" => b.this(),
        "variable_name" => b.local_use(node.text(), node),
        "dynamic_variable_name" if node.first().is("name") => {
            b.local_use(b.compose(&["$", node.first().text()]), node.first())
        }
        "name" | "qualified_name" | "relative_name" => named(b, node, Role::Value),
        "member_access_expression" | "nullsafe_member_access_expression" => {
            let base = b.visit(node.field("object"));
            member(b, base, node.field("name"))
        }
        "scoped_property_access_expression" | "class_constant_access_expression" => {
            let (class, name) = (class_value(b, node.first()), node.last());
            if name.text() == "class" { class } else { member(b, class, name.child("name").or(name)) }
        }
        "function_call_expression" => {
            let function = node.field("function");
            let callee = match function.kind() {
                // Unlike its other uses, a call of a variable is a reference.
                "variable_name" if function.text() != "$this" => b.name(function),
                _ => b.visit(function),
            };
            if matches!(function.kind(), "variable_name" | "parenthesized_expression") {
                b.implicit_invocation(callee, "__invoke", None, function.end());
            }
            call(b, callee, node)
        }
        "member_call_expression" | "nullsafe_member_call_expression" => {
            let base = b.visit(node.field("object"));
            let callee = member(b, base, node.field("name"));
            call(b, callee, node)
        }
        "scoped_call_expression" => {
            let class = class_value(b, node.field("scope"));
            let callee = member(b, class, node.field("name"));
            call(b, callee, node)
        }
        "object_creation_expression" => construction(b, node),
        "subscript_expression" => {
            let (base, index) = (b.visit(node.first()), b.visit(node.nth(1)));
            b.implicit_call(base, "offsetGet", None, node.first().end());
            b.index(base, &[index])
        }
        "array_creation_expression" => array(b, node),
        "conditional_expression" => {
            let (condition, then) = (node.field("condition"), node.field("body"));
            assume(b, condition, true, then.start()..then.end());
            let tested = b.visit(condition);
            let arms = [if then.exists() { b.visit(then) } else { tested }, b.visit(node.field("alternative"))];
            b.either(&arms)
        }
        "match_block" => {
            let arms: Exprs = node.children().map(|arm| b.visit_last(arm)).collect();
            b.either(&arms)
        }
        "binary_expression" => binary(b, node),
        "parenthesized_expression" | "clone_expression" | "error_suppression_expression" | "match_expression" => {
            b.visit_last(node)
        }
        "augmented_assignment_expression" => augmented(b, node),
        "update_expression" => {
            let target = b.visit(node.first());
            b.update(target);
            UNKNOWN
        }
        "cast_expression" => {
            let value = b.visit(node.field("value"));
            if node.field("type").text() != "string" {
                return UNKNOWN;
            }
            b.implicit_call(value, "__toString", None, node.end());
            b.cast(value, UNKNOWN)
        }
        "variadic_unpacking" => b.spread(node, node.first()),
        "echo_statement" | "print_intrinsic" => keyword(b, "echo", node),
        "expression_statement" if follows_echo_tag(node) => keyword(b, "echo", node),
        "exit_statement" => keyword(b, "exit", node),
        "include_expression" | "include_once_expression" | "require_expression" | "require_once_expression" => {
            keyword(b, node.kind().trim_end_matches("_expression"), node)
        }
        "shell_command_expression" => {
            let command = b.spanned(node.between_delimiters(), |b| string(b, node, node.between_delimiters()));
            b.keyword_call("`", &[command], UNKNOWN)
        }
        "yield_expression" => {
            let value = b.visit_last(node.child("array_element_initializer").or(node));
            let items = if node.has("array_element_initializer") { b.container(ARRAY, &[value]) } else { value };
            b.returns(items)
        }
        "throw_expression" => {
            b.visit_children(node);
            b.null()
        }
        "null" => b.null_literal(node),
        "string" | "encapsed_string" => string(b, node, node.between_delimiters()),
        "heredoc" | "nowdoc" => string(b, node.field("value"), node.field("value").span()),
        "integer" | "float" => b.token_literal(LiteralKind::Number, node, "Scalar"),
        "boolean" => b.token_literal(LiteralKind::Bool, node, "Scalar"),
        _ => b.visit_children(node),
    }
}

fn string<'t>(b: &mut Builder<'t>, node: Node<'t>, content: Span) -> ExprId {
    let hole = |part: Node<'t>| {
        let braces = u32::from(part.previous().is("{"));
        Hole(Span::new(part.start() - braces, part.end() + braces), part)
    };
    let parts =
        node.children().filter(|part| !matches!(part.kind(), "string_content" | "escape_sequence" | "nowdoc_string"));
    let like = b.literal("Scalar");
    b.interpolated(content, parts.map(hole), like, |b, Hole(_, value)| b.visit(value))
}

/// A statement or an operator that is a call in all but its grammar.
fn keyword<'t>(b: &mut Builder<'t>, keyword: &'t str, node: Node<'t>) -> ExprId {
    let (mut args, mut rest) = (Exprs::new(), node.first());
    while rest.is("sequence_expression") {
        args.push(b.visit(rest.first()));
        rest = rest.nth(1);
    }
    args.extend(rest.exists().then(|| b.visit(rest)));
    b.keyword_call(keyword, &args, UNKNOWN)
}

/// `<?= $a ?>`. The tag may be the end of an earlier statement.
fn follows_echo_tag(statement: Node<'_>) -> bool {
    let before = statement.previous().or(statement.parent().previous());
    before.text().ends_with("<?=")
}

/// What stands before `::`. Through `self` and `parent`, instance methods are called too.
fn class_value<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let class = class_named(b, node);
    if node.text() == "parent" { b.of(class) } else { class }
}

/// A member whose name may be computed.
fn member<'t>(b: &mut Builder<'t>, base: ExprId, name: Node<'t>) -> ExprId {
    if name.is("name") {
        return b.member(base, name);
    }
    b.visit(name);
    UNKNOWN
}

fn call<'t>(b: &mut Builder<'t>, callee: ExprId, node: Node<'t>) -> ExprId {
    // `strlen(...)` is the function itself.
    if node.field("arguments").has("variadic_placeholder") {
        return callee;
    }
    let args = arguments(b, node.field("arguments"));
    b.call(callee, &args)
}

pub(super) fn arguments<'t>(b: &mut Builder<'t>, list: Node<'t>) -> Exprs {
    b.arguments(list.children(), |node| node.field("name").text(), |b, node| b.visit(node.last()))
}

fn construction<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let written = node.first();
    if written.is("anonymous_class") {
        arguments(b, written.child("arguments"));
        return class_scope(b, DefId::NONE, written);
    }
    let (class, args) = (class_named(b, written), arguments(b, node.child("arguments")));
    match written.text() {
        "self" | "static" => b.implied_construct(written, class, &args),
        _ => b.construct(class, &args),
    }
}

fn array<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (mut items, mut parts) = (Exprs::new(), Exprs::new());
    for entry in node.children() {
        let key = entry.has("=>").then(|| b.visit(entry.first()));
        let value = b.visit(entry.last());
        items.push(if entry.has("variadic_unpacking") { UNKNOWN } else { value });
        parts.push(key.map_or(value, |key| b.entry_at(entry, |_| (key, value))));
    }
    // `[$this, 'method']` and `[Cart::class, 'method']` are callables.
    let (owner, method) = (node.first().first(), node.last().first().child("string_content"));
    let is_owner = owner.text() == "$this" || owner.text().ends_with("::class");
    if let (&[base, _], true) = (&items[..], is_owner && method.exists() && !node.first().has("=>")) {
        let callee = Expr::Member { base, name: b.str(method.text()) };
        let callee = b.expr(callee);
        return b.forwarder(method, |args| Expr::Call { callee, args });
    }
    let item = if items.is_empty() { UNKNOWN } else { b.union(&items) };
    let like = b.container(ARRAY, &[item]);
    let is_map = node.children().any(|entry| entry.has("=>"));
    b.compound(if is_map { CompoundKind::Map } else { CompoundKind::List }, &parts, like)
}

fn binary<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (left, right, operator) = (node.field("left"), node.field("right"), node.field("operator").text());
    if matches!(operator, "&&" | "||") && !matches!(left.field("operator").text(), "&&" | "||") {
        let mut chain = node;
        while chain.parent().field("operator").text() == operator && chain.role() == "left" {
            chain = chain.parent();
        }
        assume(b, left, operator == "&&", right.start()..chain.end());
    }
    let sides = [b.visit(left), if operator == "instanceof" { class_named(b, right) } else { b.visit(right) }];
    match operator {
        "??" => b.either(&sides),
        "+" => b.operation(&sides, sides[0]),
        "." => {
            let like = b.literal("Scalar");
            b.joined(&sides, like)
        }
        _ => b.literal("Scalar"),
    }
}
