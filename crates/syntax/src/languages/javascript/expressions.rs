//! Expressions, each giving its value.

use rutter_model::{DefFlags, DefId, Expr, ExprId, Kind, Role};

use super::{assignments, classes, functions, modules, objects, statements, types};
use crate::builder::{Builder, Decl, Exprs, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "identifier" => b.name(node),
        "this" => functions::this(b, node),
        "super" => b.this_super(),
        "member_expression" | "nested_identifier" => {
            let object = node.field("object");
            let base = modules::required(b, object).unwrap_or_else(|| b.visit(object));
            b.member(base, node.field("property"))
        }
        "subscript_expression" => subscript(b, node),
        "call_expression" => call(b, node),
        "new_expression" => {
            let class = b.visit(node.field("constructor"));
            let (ty, args) =
                (types::apply(b, class, node.field("type_arguments")), b.visit_each(node.field("arguments")));
            b.construct(ty, &args)
        }
        "jsx_opening_element" | "jsx_self_closing_element" => element(b, node),
        "arrow_function" | "function_expression" | "generator_function" => functions::scope(b, DefId::NONE, node),
        "class" => {
            let def = b
                .define(Decl::new(Kind::Class, node, node.field("name")).body(node.field("body")).extent(within(node)));
            classes::scope(b, def, node)
        }
        "object" => objects::literal(b, DefId::NONE, node),
        "array" => array(b, node),
        "assignment_expression" => assignments::assignment(b, node),
        "binary_expression" | "augmented_assignment_expression" => binary(b, node),
        "ternary_expression" => {
            let (condition, arms) = (node.field("condition"), [node.field("consequence"), node.field("alternative")]);
            for (arm, outcome) in arms.into_iter().zip([true, false]) {
                statements::assume(b, condition, outcome, arm.start()..arm.end());
            }
            b.visit(condition);
            let arms = arms.map(|arm| b.visit(arm));
            b.union(&arms)
        }
        "await_expression" => {
            let value = b.visit(node.first());
            b.unwrap(value, types::AWAIT)
        }
        "as_expression" if !node.has("const") => cast(b, node.first(), node.nth(1)),
        "type_assertion" => cast(b, node.nth(1), node.first().first()),
        "as_expression" | "satisfies_expression" => {
            types::read(b, node.nth(1));
            b.visit(node.first())
        }
        "instantiation_expression" => {
            let function = b.visit(node.first());
            types::apply(b, function, node.field("type_arguments"))
        }
        "spread_element" => {
            let value = b.visit(node.first());
            b.expr(Expr::Spread(value))
        }
        "parenthesized_expression" | "sequence_expression" | "non_null_expression" => b.visit_last(node),
        "string" => b.literal("String"),
        "template_string" => {
            b.visit_children(node);
            b.literal("String")
        }
        "number" => b.literal("Number"),
        "true" | "false" => b.literal("Boolean"),
        "regex" => b.literal("RegExp"),
        "null" | "undefined" => b.null(),
        "jsx_closing_element" | "jsx_namespace_name" => UNKNOWN,
        _ => b.visit_children(node),
    }
}

fn within(node: Node<'_>) -> Extent {
    Extent::Within(node.start()..node.end())
}

fn cast<'t>(b: &mut Builder<'t>, value: Node<'t>, ty: Node<'t>) -> ExprId {
    let (value, ty) = (b.visit(value), types::read(b, ty));
    let cast = b.of(ty);
    b.expect(value, cast);
    cast
}

fn subscript<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (base, index) = (b.visit(node.field("object")), node.field("index"));
    match (index.kind(), index.text().parse()) {
        ("string", _) => {
            let name = modules::name_of(index);
            let expr = Expr::Member { base, name: b.str(name) };
            b.refer(Role::Value, name, index.start() + 1, expr)
        }
        ("number", Ok(position)) => b.item(base, position),
        _ => {
            b.visit(index);
            b.index(base, &[])
        }
    }
}

fn array<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let mut elements = b.visit_each(node);
    for element in &mut elements {
        if let Expr::Spread(all) = b.read(*element) {
            *element = b.element(all);
        }
    }
    let element = if elements.is_empty() { UNKNOWN } else { b.union(&elements) };
    b.container("Array", &[element])
}

fn binary<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (left, right, operator) = (node.field("left"), node.field("right"), node.field("operator").kind());
    if matches!(operator, "&&" | "||") && left.text().len() < 512 {
        statements::assume(b, left, operator == "&&", right.start()..right.end());
    }
    let values = [b.visit(left), b.visit(right)];
    match operator {
        "&&" => values[1],
        "||" | "??" => b.union(&values),
        "||=" | "??=" => {
            if left.is("identifier") {
                b.reassign(left, values[1]);
            }
            b.union(&values)
        }
        "+" if [left, right].iter().any(|side| side.kind().ends_with("string")) => b.literal("String"),
        _ => UNKNOWN,
    }
}

fn call<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (function, arguments) = (node.field("function"), node.field("arguments"));
    if let Some(module) = modules::required(b, node) {
        return b.implied_member(module, modules::WHOLE);
    }
    if function.is("import") && arguments.first().is("string") {
        let module = modules::module(b, arguments.first());
        return b.container("Promise", &[module]);
    }
    if is_test(node) {
        return test(b, node);
    }
    let callee = b.visit(function);
    let callee = types::apply(b, callee, node.field("type_arguments"));
    let args: Exprs = match arguments.kind() {
        "arguments" => b.visit_each(arguments),
        _ => {
            b.visit(arguments);
            [b.expr(Expr::Spread(UNKNOWN))][..].into()
        }
    };
    if function.is("super") { b.implied_construct(function, callee, &args) } else { b.call(callee, &args) }
}

/// `it("does this", () => { … })`
fn is_test(call: Node<'_>) -> bool {
    let arguments = call.field("arguments");
    matches!(call.field("function").text(), "it" | "it.only" | "it.skip" | "test" | "test.only" | "test.skip")
        && arguments.first().is("string")
        && functions::is_function(arguments.last())
}

/// A test is a function, with its title for a name.
fn test<'t>(b: &mut Builder<'t>, call: Node<'t>) -> ExprId {
    let (arguments, runner) = (call.field("arguments"), b.visit(call.field("function")));
    let (title, body) = (arguments.first(), arguments.last());
    let decl = Decl::new(Kind::Function, call, title).named(modules::name_of(title)).body(body.field("body"));
    let def = b.define(decl.flags(DefFlags::TEST).unbound());
    let value = |argument| if argument == body { functions::scope(b, def, body) } else { b.visit(argument) };
    let args: Exprs = arguments.children().map(value).collect();
    b.call(runner, &args)
}

/// `<Cart … >` calls `Cart`. A name in lower case is the platform's own tag.
fn element<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let name = node.field("name");
    let is_component = name.is("member_expression") || name.text().starts_with(char::is_uppercase);
    if is_component {
        let (component, props) = (b.visit(name), b.expr(Expr::Spread(UNKNOWN)));
        b.call(component, &[props]);
    }
    node.children().filter(|part| *part != name).for_each(|part| _ = b.visit(part));
    UNKNOWN
}
