//! `const`, `let` and `var`, and the patterns that they bind through.

use rutter_model::{BindingFlags, DefId, ExprId, Kind};

use super::{classes, functions, modules, objects, types};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn declarator<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (pattern, written) = (node.field("name"), node.field("type"));
    let mut value = node.field("value");
    if value.is("satisfies_expression") || (value.is("as_expression") && value.has("const")) {
        types::read(b, value.nth(1));
        value = value.first();
    }
    let statement = node.parent();
    if is_import(value) {
        let source = modules::required(b, value).unwrap_or_else(|| b.visit(value));
        let is_whole = pattern.is("identifier") && value.is("call_expression");
        let source = if is_whole { b.implied_member(source, modules::WHOLE) } else { source };
        let flags =
            if statement.parent().is("export_statement") { BindingFlags::EXPORTED } else { BindingFlags::empty() };
        return destructure(b, pattern, source, &mut |b, name, target| {
            b.import(name.text(), target, extent(statement), flags)
        });
    }
    if !pattern.is("identifier") {
        let (ty, value) = (types::read(b, written), b.visit(value));
        let (value, _) = b.typed(ty, value);
        return destructure(b, pattern, value, &mut |b, name, part| {
            b.variable(decl(Kind::Variable, node, name), |_| part)
        });
    }
    if functions::is_function(value) && (statement.has("const") || !b.in_function()) {
        let def = b.define(decl(Kind::Function, node, pattern).body(value.field("body")));
        let (ty, function) = (b.inside(def, |b| types::read(b, written)), functions::scope(b, def, value));
        b.typed(ty, function);
    } else if value.is("class") {
        let def = b.define(decl(Kind::Class, node, pattern).body(value.field("body")));
        classes::scope(b, def, value);
    } else {
        let is_constant = statement.has("const") && !pattern.text().contains(char::is_lowercase);
        let declared = if written.exists() { BindingFlags::DECLARED } else { BindingFlags::empty() };
        let decl = decl(if is_constant { Kind::Constant } else { Kind::Variable }, node, pattern).binding(declared);
        let is_new_definition = !b.in_function() && !b.is_bound(pattern.text());
        b.variable(decl, |b| {
            let ty = types::read(b, written);
            let owner = if is_new_definition { b.owner_id() } else { DefId::NONE };
            let initial = match value.kind() {
                "object" => objects::literal(b, owner, value),
                "call_expression" if value.field("function").text() == "Object.create" && is_new_definition => {
                    objects::heir(b, owner, value)
                }
                "assignment_expression" if is_new_definition && let Some(object) = exported_object(value) => {
                    let variable = b.implied_name(pattern.text(), node.end());
                    modules::export_as(b, modules::WHOLE, variable);
                    objects::literal(b, owner, object)
                }
                "" if !written.exists() => b.null(),
                _ => b.visit(value),
            };
            b.typed(ty, initial).0
        });
    }
}

/// `require("a")`, `require("a").b` or `await import("a")`.
fn is_import(value: Node<'_>) -> bool {
    let call = match value.kind() {
        "member_expression" => value.field("object"),
        "await_expression" => value.first(),
        _ => value,
    };
    let function = if value.is("await_expression") { "import" } else { "require" };
    call.field("function").text() == function && call.field("arguments").first().is("string")
}

/// The literal in `exports = module.exports = { … }`.
fn exported_object(value: Node<'_>) -> Option<Node<'_>> {
    let last = if value.field("right").is("assignment_expression") { value.field("right") } else { value };
    let exports = [value, last].iter().any(|each| each.field("left").text() == "module.exports");
    Some(last.field("right")).filter(|object| exports && object.is("object"))
}

fn extent(statement: Node<'_>) -> Extent {
    if statement.is("variable_declaration") { Extent::Within(0..u32::MAX) } else { Extent::Block }
}

fn decl<'t>(kind: Kind, declarator: Node<'t>, name: Node<'t>) -> Decl<'t> {
    let statement = declarator.parent();
    let decl = modules::declared(kind, statement, name).extent(extent(statement));
    if statement.nth(1).exists() { decl.only(declarator) } else { decl }
}

type Bind<'f, 't> = &'f mut dyn FnMut(&mut Builder<'t>, Node<'t>, ExprId);

/// Hands each name in a pattern to `bind`, with its part of `value`.
pub(super) fn destructure<'t>(b: &mut Builder<'t>, pattern: Node<'t>, value: ExprId, bind: Bind<'_, 't>) {
    match pattern.kind() {
        "identifier" => bind(b, pattern, value),
        "shorthand_property_identifier_pattern" => {
            let property = b.member(value, pattern);
            bind(b, pattern, property);
        }
        "pair_pattern" => {
            let key = pattern.field("key");
            let property = if key.is("property_identifier") { b.member(value, key) } else { b.visit_children(key) };
            destructure(b, pattern.field("value"), property, bind);
        }
        "assignment_pattern" | "object_assignment_pattern" => {
            b.visit(pattern.field("right"));
            destructure(b, pattern.field("left"), value, bind);
        }
        "object_pattern" | "rest_pattern" => pattern.children().for_each(|part| destructure(b, part, value, bind)),
        "array_pattern" => {
            let mut index = 0;
            for part in pattern.tokens() {
                index += usize::from(part.is(","));
                if part.is_named() {
                    let item = if part.is("rest_pattern") { UNKNOWN } else { b.item(value, index) };
                    destructure(b, part, item, bind);
                }
            }
        }
        _ => _ = b.visit(pattern),
    }
}
