//! Statements and values.

use rutter_model::{DefFlags, Expr, ExprId};

use super::{declarations, functions, is_cpp, item, types};
use crate::builder::{Builder, UNKNOWN};
use crate::tree::Node;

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
            b.construct(ty, &args);
            let pointer = types::pointer_to(b, ty);
            b.of(pointer)
        }
        "cast_expression" | "compound_literal_expression" => {
            let (ty, given) = (types::specifier(b, node.field("type")), node.field("value"));
            let value = b.of(ty);
            if !node.field("type").is("type_descriptor") && !given.has("initializer_pair") {
                let args = b.visit_each(given);
                return b.construct(ty, &args);
            }
            initializer(b, given, value);
            value
        }
        "initializer_list" => initializer(b, node, UNKNOWN),
        "this" => {
            let this = b.this();
            address(b, this)
        }
        "pointer_expression" => {
            let operand = b.visit(node.field("argument"));
            if node.has("&") { address(b, operand) } else { operate(b, operand, "operator*") }
        }
        "subscript_expression" => {
            let base = b.visit(node.field("argument"));
            b.visit(node.field("index").or(node.field("indices")));
            if is_cpp(b) { b.index(base, &[]) } else { base }
        }
        "binary_expression" => binary(b, node),
        "conditional_expression" => {
            b.visit(node.field("condition"));
            let arms = [b.visit(node.field("consequence")), b.visit(node.field("alternative"))];
            b.union(&arms)
        }
        "assignment_expression" | "update_expression" => b.visit_each(node).first().copied().unwrap_or(UNKNOWN),
        "unary_expression" if node.has("!") => literal(b, node, "bool"),
        "parenthesized_expression" | "comma_expression" | "unary_expression" => b.visit_last(node),
        "parameter_pack_expansion" => {
            let pattern = b.visit(node.field("pattern"));
            b.expr(Expr::Spread(pattern))
        }
        "lambda_expression" => functions::lambda(b, node),
        "string_literal" | "raw_string_literal" | "concatenated_string" => {
            let character = literal(b, node, "char");
            if is_cpp(b) { b.container("_pointer", &[character]) } else { UNKNOWN }
        }
        "number_literal" if node.text().contains('.') => b.literal("double"),
        "number_literal" => b.literal("int"),
        "char_literal" => b.literal("char"),
        "true" | "false" => b.literal("bool"),
        "sizeof_expression" => literal(b, node, "size_t"),
        "null" => b.null(),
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

fn address(b: &mut Builder<'_>, value: ExprId) -> ExprId {
    if is_cpp(b) && value != UNKNOWN { b.container("_pointer", &[value]) } else { value }
}

fn operate(b: &mut Builder<'_>, operand: ExprId, operator: &'static str) -> ExprId {
    if is_cpp(b) { b.unwrap(operand, operator) } else { operand }
}

fn binary<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (left, right) = (b.visit(node.field("left")), b.visit(node.field("right")));
    let operator = match node.field("operator").text() {
        "==" | "!=" | "<" | ">" | "<=" | ">=" | "&&" | "||" => return b.literal("bool"),
        "+" if node.field("left").kind().ends_with("_literal") => return right,
        "+" => "operator+",
        "-" => "operator-",
        "/" => "operator/",
        _ => return left,
    };
    operate(b, left, operator)
}

fn field<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (object, member) = (node.field("argument"), node.field("field"));
    let base = if object.is("this") { b.this() } else { b.visit(object) };
    if member.is("qualified_identifier") {
        return types::path(b, member);
    }
    let base = if node.has("->") && !object.is("this") { operate(b, base, "operator->") } else { base };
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
        return if is_keyword || function.field("arguments").text().contains(['*', '&']) { b.of(ty) } else { call };
    }
    // `(name)(args)` keeps a macro of that name from expanding.
    let is_wrapped = function.is("parenthesized_expression") && function.first().is("identifier");
    let callee = b.visit(if is_wrapped { function.first() } else { function });
    let args = b.visit_each(arguments);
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
    if !node.is("initializer_list") {
        return b.visit(node);
    }
    for entry in node.children() {
        let mut part = whole;
        for designator in entry.fields("designator") {
            if designator.is("field_designator") {
                part = b.member(part, designator.first());
            } else {
                b.visit(designator);
            }
        }
        let is_pair = entry.is("initializer_pair");
        let value = if is_pair { entry.field("value") } else { entry };
        if value.is("initializer_list") && !entry.has("field_designator") {
            part = operate(b, part, "operator[]");
        }
        initializer(b, value, part);
    }
    UNKNOWN
}
