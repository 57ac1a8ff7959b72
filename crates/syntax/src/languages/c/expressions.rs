//! Statements and values.

use rutter_model::{CompoundKind, DefFlags, Expr, ExprId, LiteralKind};

use super::tokens::is_upper_case;
use super::{declarations, functions, is_cpp, item, types};
use crate::builder::{Builder, Exprs, UNKNOWN};
use crate::tree::Node;

/// Stands for the destructor of any type.
pub(super) const DESTRUCTOR: &str = "~";

pub(super) fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "identifier" => b.name(node),
        "qualified_identifier" | "template_function" => types::path(b, node),
        "type_descriptor" | "type_identifier" | "primitive_type" | "template_type" => types::specifier(b, node),
        "field_expression" => field(b, node),
        "call_expression" => call(b, node),
        "new_expression" => {
            b.visit(node.field("placement"));
            b.visit(node.field("declarator"));
            let (ty, args) = (types::specifier(b, node.field("type")), b.visit_each(node.field("arguments")));
            let (made, pointer) = (b.construct(ty, &args), types::pointer_to(b, ty));
            let like = b.of(pointer);
            b.cast(made, like)
        }
        "cast_expression" | "compound_literal_expression" => {
            let (ty, given) = (types::specifier(b, node.field("type")), node.field("value"));
            let value = b.of(ty);
            if !node.field("type").is("type_descriptor") && !given.has("initializer_pair") {
                let args = b.visit_each(given);
                return b.construct(ty, &args);
            }
            let given = initializer(b, given, value);
            convert(b, given, node.field("type"), node);
            b.cast(given, value)
        }
        "initializer_list" => braces(b, node, UNKNOWN),
        "this" => {
            let this = b.this();
            let like = address(b, this);
            b.cast(this, like)
        }
        "pointer_expression" => {
            let operand = b.visit(node.field("argument"));
            if node.has("*") {
                overloaded(b, operand, "*", Some(&[]), node);
            }
            let like = if node.has("&") { address(b, operand) } else { operate(b, operand, "operator*") };
            b.cast(operand, like)
        }
        "subscript_expression" => {
            let (base, index) =
                (b.visit(node.field("argument")), b.visit(node.field("index").or(node.field("indices"))));
            overloaded(b, base, "[]", None, node.field("argument"));
            let like = if is_cpp(b) { b.index(base, &[]) } else { base };
            b.subscript(base, &[index], like)
        }
        "binary_expression" => binary(b, node),
        "conditional_expression" => {
            b.visit(node.field("condition"));
            let arms = [b.visit(node.field("consequence")), b.visit(node.field("alternative"))];
            b.either(&arms)
        }
        "assignment_expression" | "update_expression" => assignment(b, node),
        "unary_expression" if node.has("!") => literal(b, node, "bool"),
        "unary_expression" => {
            let operand = b.visit_last(node);
            overloaded(b, operand, node.field("operator").text(), Some(&[]), node);
            b.operation(&[operand], operand)
        }
        "parenthesized_expression" | "comma_expression" | "subscript_argument_list" => b.visit_last(node),
        "user_defined_literal" | "co_await_expression" => {
            let value = b.visit(node.first());
            b.cast(value, UNKNOWN)
        }
        "delete_expression" => {
            let pointer = b.visit_last(node);
            let object = operate(b, pointer, "operator*");
            b.implicit_call(object, DESTRUCTOR, None, node.end());
            UNKNOWN
        }
        "offsetof_expression" => {
            let ty = b.visit(node.field("type"));
            let instance = b.of(ty);
            b.member(instance, node.field("member"));
            UNKNOWN
        }
        "parameter_pack_expansion" => b.spread(node, node.field("pattern")),
        "lambda_expression" => functions::lambda(b, node),
        "string_literal" | "raw_string_literal" | "concatenated_string" => string(b, node),
        "number_literal" => {
            b.token_literal(LiteralKind::Number, node, if node.text().contains('.') { "double" } else { "int" })
        }
        "char_literal" => b.string_literal(node.between_delimiters(), "char"),
        "true" | "false" => b.token_literal(LiteralKind::Bool, node, "bool"),
        "sizeof_expression" => literal(b, node, "size_t"),
        "null" => b.null_literal(node),
        _ => statement(b, node),
    }
}

fn statement<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "compound_statement" | "if_statement" | "for_statement" | "while_statement" | "switch_statement" => {
            b.visit_block(node);
        }
        "for_range_loop" => b.block(node, |b| {
            b.visit(node.field("initializer"));
            let (declarator, range) = (node.field("declarator"), b.visit(node.field("right")));
            for method in ["begin", "end"] {
                b.implicit_call(range, method, None, node.field("right").end());
            }
            let ty = types::specifier(b, node.field("type"));
            let (ty, element) = (types::wrap(b, ty, declarator, node.absent()), b.element(range));
            let value = b.typed(ty, element).0;
            let value = types::qualified(b, node, value);
            declarations::bind_local(b, types::declared(declarator).0, value, node.field("right").end());
            b.visit(node.field("body"));
        }),
        "catch_clause" => b.block(node, |b| {
            let caught = node.field("parameters").first();
            let (ty, declarator) = (types::specifier(b, caught.field("type")), caught.field("declarator"));
            let ty = types::wrap(b, ty, declarator, node.absent());
            let value = b.of(ty);
            b.local(types::declared(declarator).0.text(), value, caught.end());
            b.visit(node.field("body"));
        }),
        "return_statement" => {
            let value = b.visit(node.first());
            b.returns(value);
        }
        "field_initializer" => functions::initializer(b, node),
        _ if item(b, node, DefFlags::empty()) => {}
        _ => _ = b.visit_children(node),
    }
    UNKNOWN
}

fn literal<'t>(b: &mut Builder<'t>, node: Node<'t>, ty: &'static str) -> ExprId {
    b.visit_children(node);
    b.literal(ty)
}

fn string<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let pointer = |b: &mut Builder<'t>| {
        let character = b.literal("char");
        b.container("_pointer", &[character])
    };
    let like = if is_cpp(b) { b.once("char *", pointer) } else { UNKNOWN };
    match node.kind() {
        "concatenated_string" => {
            let parts = b.visit_each(node);
            b.joined(&parts, like)
        }
        "raw_string_literal" => b.scalar(LiteralKind::String, node.child("raw_string_content").text(), like),
        // A line of output is no key or name, and is most of the text in some programs.
        _ if !b.is_detailed() && node.text().ends_with("\\n\"") => like,
        _ => b.scalar(LiteralKind::String, b.source(node.between_delimiters()), like),
    }
}

/// `a = b`, `a += b` or `a++`.
fn assignment<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let mut left = node.first();
    while left.is("parenthesized_expression") {
        left = left.first();
    }
    let target = match left.kind() {
        "subscript_expression" | "pointer_expression" => b.element_target(left, left.first(), left.children().skip(1)),
        _ => b.visit(left),
    };
    let value =
        if node.is("update_expression") { b.operation(&[target], UNKNOWN) } else { b.visit(node.field("right")) };
    match b.read(target) {
        Expr::Index { base, .. } if left.is("subscript_expression") => overloaded(b, base, "[]", None, left.first()),
        _ if node.is("update_expression") => overloaded(b, target, node.field("operator").text(), None, left),
        _ => overloaded(b, target, node.field("operator").text(), Some(&[value]), left),
    }
    b.assign(target, value);
    // In C an element is like its array.
    let like = match b.read(target) {
        Expr::Index { base, .. } if !is_cpp(b) => base,
        _ => target,
    };
    b.operation(&[target, value], like)
}

fn address(b: &mut Builder<'_>, value: ExprId) -> ExprId {
    if is_cpp(b) && !b.is_unknown(value) { b.container("_pointer", &[value]) } else { value }
}

fn operate(b: &mut Builder<'_>, operand: ExprId, operator: &'static str) -> ExprId {
    if is_cpp(b) { b.unwrap(operand, operator) } else { operand }
}

/// The call that an operator may be in C++. It stands after the syntax `at`.
fn overloaded<'t>(b: &mut Builder<'t>, operand: ExprId, operator: &str, args: Option<&[ExprId]>, at: Node<'t>) {
    if is_cpp(b) && !matches!(operator.trim(), "" | "&&" | "||") {
        b.implicit_call(operand, b.compose(&["operator", operator]), args, at.end());
    }
}

/// The call of a conversion operator that a cast to the type `to` may be.
fn convert<'t>(b: &mut Builder<'t>, value: ExprId, to: Node<'t>, cast: Node<'t>) {
    if is_cpp(b) && !to.text().contains(['*', '&']) {
        b.implicit_call(value, b.compose(&["operator ", to.text()]), None, cast.end());
    }
}

fn binary<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (left, right) = (b.visit(node.field("left")), b.visit(node.field("right")));
    let operator = node.field("operator").text();
    overloaded(b, left, operator, Some(&[right]), node.field("left"));
    let like = match operator {
        "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => b.literal("bool"),
        "+" if node.field("left").kind().ends_with("_literal") => right,
        "+" => operate(b, left, "operator+"),
        "-" => operate(b, left, "operator-"),
        "/" => operate(b, left, "operator/"),
        _ => left,
    };
    // The mask writes a `+` over the blank between a string and a macro.
    if operator == "+" && is_cpp(b) || operator.trim().is_empty() {
        b.joined(&[left, right], like)
    } else {
        b.operation(&[left, right], like)
    }
}

fn field<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (object, member) = (node.field("argument"), node.field("field"));
    let base = if object.is("this") { b.this() } else { b.visit(object) };
    if member.is("qualified_identifier") {
        return types::path(b, member);
    }
    let base = if node.has("->") && !object.is("this") {
        overloaded(b, base, "->", None, object);
        let like = operate(b, base, "operator->");
        if like == base { base } else { b.cast(base, like) }
    } else {
        base
    };
    let (name, args) = types::split(member);
    let (member, args) = (b.member(base, name), b.visit_each(args));
    b.apply(member, &args)
}

fn call<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (function, arguments) = (node.field("function"), node.field("arguments"));
    if function.is("template_function") && function.field("name").text().ends_with("_cast") {
        let (callee, ty) = (b.name(function.field("name")), b.visit(function.field("arguments").first()));
        let args = b.visit_each(arguments);
        let call = b.call(callee, &args);
        let is_keyword = ["static_", "dynamic_", "const_", "reinterpret_"]
            .contains(&function.field("name").text().trim_end_matches("cast"));
        if !is_keyword && !function.field("arguments").text().contains(['*', '&']) {
            return call;
        }
        if let (true, &[value]) = (is_keyword, &args[..]) {
            convert(b, value, function.field("arguments").first(), node);
        }
        let like = b.of(ty);
        return b.cast(args.first().copied().filter(|_| is_keyword).unwrap_or(call), like);
    }
    // `(name)(args)` keeps a macro of that name from expanding.
    let is_wrapped = function.is("parenthesized_expression") && function.first().is("identifier");
    let callee = b.visit(if is_wrapped { function.first() } else { function });
    let args = b.visit_each(arguments);
    if is_cpp(b) && function.is("identifier") {
        b.implicit_invocation(callee, "operator()", Some(&args), function.end());
    }
    if let (Expr::Apply { args: types, .. }, true) = (b.read(callee), is_factory(function))
        && let Some(&made) = b.items(types).first()
    {
        b.construct(made, &args);
    }
    b.call(callee, &args)
}

/// Whether a function hands its arguments to the constructor of its template argument.
fn is_factory(function: Node<'_>) -> bool {
    matches!(function.field("name").or(function).text().split('<').next(), Some("make_unique" | "make_shared"))
}

/// Visits the initial value of something that is like `whole`, whose fields it may name.
pub(super) fn initializer<'t>(b: &mut Builder<'t>, node: Node<'t>, whole: ExprId) -> ExprId {
    if node.is("initializer_list") { b.spanned(node, |b| braces(b, node, whole)) } else { b.visit(node) }
}

/// The index keeps only the lists that may hold a function: any other is data, of which some files have megabytes.
fn braces<'t>(b: &mut Builder<'t>, node: Node<'t>, whole: ExprId) -> ExprId {
    let (mut entries, mut is_kept) = (Vec::new(), b.is_detailed());
    for entry in node.children() {
        let (mut part, mut key) = (whole, node.absent());
        for designator in entry.fields("designator") {
            if designator.is("field_designator") {
                key = designator.first();
                part = b.member(part, key);
            } else {
                key = designator;
                b.visit(designator);
            }
        }
        let value = if entry.is("initializer_pair") { entry.field("value") } else { entry };
        if value.is("initializer_list") && !entry.has("field_designator") {
            part = operate(b, part, "operator[]");
        }
        let given = initializer(b, value, part);
        let name = if value.is("pointer_expression") { value.field("argument") } else { value };
        is_kept |= if value.is("initializer_list") {
            given != UNKNOWN
        } else {
            name.kind().ends_with("identifier") && !is_upper_case(name.text())
        };
        entries.push((entry, key, given));
    }
    if !is_kept {
        return UNKNOWN;
    }
    let kind = if node.has("initializer_pair") { CompoundKind::Map } else { CompoundKind::List };
    let part = |(entry, key, value): (Node<'t>, Node<'t>, ExprId)| {
        if key.exists() { b.entry_at(entry, |b| (b.bare_word(key), value)) } else { value }
    };
    let parts: Exprs = entries.into_iter().map(part).collect();
    b.compound(kind, &parts, UNKNOWN)
}
