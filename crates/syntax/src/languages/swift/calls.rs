//! What follows an operand: members, calls, subscripts and casts.

use rutter_model::{Expr, ExprId, Param, ParamFlags, Role};

use super::expressions::{primary, spelled_type};
use super::modules::target;
use super::operators::{Operand, value};
use super::types::{as_value, ty};
use super::word;
use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

pub(super) fn chain<'t>(b: &mut Builder<'t>, operand: &Operand<'t>, expected: ExprId) -> ExprId {
    let (head, suffixes) = (operand.head, &operand.suffixes[..]);
    let next = suffixes.first().copied().unwrap_or(head.absent());
    let is_called = next.last().child("value_arguments").has("(");
    if head.is("key_path_expression") {
        return key_path(b, operand);
    } else if head.text() == "defer" && next.last().has("lambda_literal") {
        return b.visit(next.last().last().child("statements"));
    }
    let read = |b: &mut Builder<'t>| match head.kind() {
        _ if operand.is_implicit() => {
            target(b, head.text(), next.last().child("value_arguments"));
            let owner = b.type_of(expected);
            b.member(owner, word(head))
        }
        "array_literal" | "dictionary_literal" if is_called => spelled_type(b, head),
        // The grammar takes `[cart].map` for a member of a type.
        "array_type" if head.first().is("user_type") && head.first().text().starts_with(char::is_lowercase) => {
            let mut names = head.first().all("type_identifier");
            let first =
                names.next().map_or(UNKNOWN, |name| if name.text() == "self" { b.this() } else { b.name(word(name)) });
            let item = names.fold(first, |base, name| member(b, base, name));
            b.container("Array", &[item])
        }
        // What a wrapper projects has the members of the value, and methods of its own.
        "simple_identifier"
            if head.text().strip_prefix('$').is_some_and(|name| name.starts_with(char::is_alphabetic)) =>
        {
            let wrapped = b.name(head.start() + 1..head.end());
            let are_members = suffixes.iter().all(|suffix| suffix.is("navigation_expression"));
            if are_members && next.exists() { wrapped } else { UNKNOWN }
        }
        _ => primary(b, head, if next.exists() { UNKNOWN } else { expected }),
    };
    if suffixes.is_empty() {
        return read(b);
    }
    let first = b.spanned(operand.start()..head.end(), read);
    apply(b, first, operand)
}

/// Applies the suffixes of an operand to `base`, which is the value of its head.
fn apply<'t>(b: &mut Builder<'t>, mut base: ExprId, operand: &Operand<'t>) -> ExprId {
    let (start, mut suffixes) = (operand.start(), &operand.suffixes[..]);
    while let [suffix, rest @ ..] = suffixes {
        // `f(a) { b }` may come as a call of the call `f(a)`.
        let is_split = |next: &&Node<'t>| {
            let lists = suffix.last();
            next.last().first().is("lambda_literal") && lists.first().has("(") && !lists.has("lambda_literal")
        };
        let closures = rest.first().filter(is_split);
        let last = *closures.unwrap_or(suffix);
        base = b.spanned(start..last.end(), |b| match suffix.kind() {
            "navigation_expression" => member(b, base, suffix.last().last()),
            "as_expression" => {
                let declared = ty(b, suffix.last());
                b.typed(declared, base).0
            }
            "check_expression" => {
                ty(b, suffix.last());
                b.literal("Bool")
            }
            "postfix_expression" => base,
            _ => {
                let result = call(b, base, suffix.last().child("value_arguments"), last.last());
                // Functions may differ in nothing but `async`.
                if operand.is_awaited {
                    b.narrow("<await>", result, start..last.end());
                }
                result
            }
        });
        suffixes = &rest[usize::from(closures.is_some())..];
    }
    base
}

fn member<'t>(b: &mut Builder<'t>, base: ExprId, name: Node<'t>) -> ExprId {
    match name.text() {
        "self" => base,
        index if name.is("integer_literal") => b.implied_member(base, index),
        projected if projected.starts_with('$') => {
            b.member(base, name.start() + 1..name.end());
            UNKNOWN
        }
        _ => b.member(base, word(name)),
    }
}

/// `\.name` is read as the closure `{ $0.name }`.
fn key_path<'t>(b: &mut Builder<'t>, operand: &Operand<'t>) -> ExprId {
    b.closure(|b| {
        let root = operand.head.child("type_identifier");
        let root = if root.exists() { spelled_type(b, root) } else { UNKNOWN };
        let root = b.unbound_param("", root, ParamFlags::empty());
        let own = operand.head.all("simple_identifier").fold(root, |base, name| member(b, base, name));
        let result = apply(b, own, operand);
        b.returns(result);
    })
}

/// Whether it is, or holds, a member such as `.large` that takes its type from where it stands.
fn leaves_type_out(node: Node<'_>) -> bool {
    let holds_values =
        matches!(node.kind(), "array_literal" | "dictionary_literal" | "ternary_expression" | "tuple_expression");
    node.text().starts_with('.') && !node.text().starts_with("..")
        || holds_values && node.children().any(leaves_type_out)
}

/// A call or a subscript, with the closures among the children of `closures`.
pub(super) fn call<'t>(b: &mut Builder<'t>, callee: ExprId, list: Node<'t>, closures: Node<'t>) -> ExprId {
    // `save(to:)` names a function, and does not call it.
    let labels: Vec<_> = list.first().fields("reference_specifier").collect();
    if !labels.is_empty() {
        return named_function(b, callee, Some(&labels));
    }
    // An empty closure stands for the call, and its parameters for those of the function that is called.
    let site = if list.children().any(|it| leaves_type_out(it.last())) { b.closure(|_| {}) } else { UNKNOWN };
    let mut args = Exprs::new();
    for (index, argument) in (0..).zip(list.children()) {
        let (label, written) = (b.source(word(argument.field("name"))), argument.field("value").or(argument));
        args.push(b.argument(argument, label, |b| match b.read(site) {
            Expr::Function(closure) if leaves_type_out(written) => {
                let expected = b.expr(Expr::Parameter { closure, index });
                let (given, like) = (value(b, written, expected), b.null());
                // Its type turns on the function, so it must have no say in which that is.
                b.cast(given, like)
            }
            _ => b.visit(written),
        }));
    }
    for closure in closures.all("lambda_literal") {
        let label = if closure.previous().is(":") { closure.previous().previous() } else { closure.absent() };
        let name = if label.exists() { label.text() } else { Param::TRAILING };
        args.push(b.argument(label.or(closure).start()..closure.end(), name, |b| b.visit(closure)));
    }
    if !list.has("[") {
        b.implicit_invocation(callee, "callAsFunction", Some(&args), list.or(closures).start());
        let result = b.call(callee, &args);
        b.expect(site, result);
        return result;
    }
    b.implicit_call(callee, "subscript", Some(&args), list.start());
    let element = b.implied_call(callee, "subscript", &args);
    b.expect(site, element);
    let is_slice = list.first().last().kind().contains("range");
    let like = if is_slice { b.implied_member(callee, "__slice") } else { element };
    b.subscript(callee, &args, like)
}

/// The function that the reference ending `name` means with these `labels`, or with any.
pub(super) fn named_function<'t>(b: &mut Builder<'t>, name: ExprId, labels: Option<&[Node<'t>]>) -> ExprId {
    let mut labelled = |label: &Node<'t>| match label.text() {
        "_" => UNKNOWN,
        label => b.named_argument(label, UNKNOWN),
    };
    let args: Option<Exprs> = labels.map(|labels| labels.iter().map(&mut labelled).collect());
    let args = args.unwrap_or_else(|| [b.expr(Expr::Spread(UNKNOWN))][..].into());
    let args = b.list(&args);
    let result = b.expr(Expr::Call { callee: name, args });
    b.name_callee(name, result);
    b.closure(|b| {
        b.unbound_param("", UNKNOWN, ParamFlags::VARIADIC);
        b.result(result);
    })
}

/// `#name(arguments)`
pub(super) fn macro_use<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (name, lists) = (node.child("simple_identifier"), node.child("call_suffix"));
    let bound = b.lookup(b.compose(&["#", name.text()]), name.start());
    let callee = b.refer(Role::Value, name.text(), name.start(), bound);
    let result = call(b, callee, lists.child("value_arguments"), lists);
    match b.read(result) {
        // Swift Testing's, which unwraps what it is given.
        Expr::Call { args, .. } if name.text() == "require" => b.items(args).first().copied().unwrap_or(UNKNOWN),
        _ => result,
    }
}

/// `Self` as a value.
pub(super) fn own_type(b: &mut Builder<'_>) -> ExprId {
    let this = b.this();
    as_value(b, this)
}
