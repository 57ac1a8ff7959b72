//! Lua. A table is a type whose members are what the file assigns to it, and stands for its instances too.

mod assignments;
mod signs;

use rutter_model::{BindingFlags, DefId, ExprId, LiteralKind, ParamFlags, ScopeId};

use crate::builder::{Builder, Extent, UNKNOWN};
use crate::tree::Node;
use crate::{Language, Lexicon};

pub(super) static LUA: Language = Language::new("lua", || tree_sitter_lua::LANGUAGE.into(), visit)
    .lexicon(Lexicon::comments(&["--"], Some(("--[[", "]]"))))
    .error_signs(&signs::SIGNS)
    .extensions(&[".lua"])
    .interpreters(&["lua", "luajit"]);

/// The global namespace, which each file opens first.
const GLOBALS: ScopeId = ScopeId(1);

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        // The root is a chunk, unless the whole file is half written.
        _ if !node.parent().exists() => {
            b.namespace(DefId::NONE, "", |_| {});
            b.visit_children(node)
        }
        "identifier" => b.name(node),
        "dot_index_expression" | "method_index_expression" => {
            let table =
                if node.field("table").text() == "_G" { b.namespace_at("") } else { b.visit(node.field("table")) };
            b.member(table, node.field("field").or(node.field("method")))
        }
        "function_call" => call(b, node),
        "function_definition" => function(b, DefId::NONE, node, UNKNOWN),
        "table_constructor" => assignments::table(b, DefId::NONE, node),
        "bracket_index_expression" => {
            let (table, key) = (b.visit(node.field("table")), b.visit(node.field("field")));
            b.subscript(table, &[key], UNKNOWN)
        }
        "parenthesized_expression" => b.visit_last(node),
        "binary_expression" if node.has("or") => {
            let sides = b.visit_each(node);
            b.either(&sides)
        }
        "binary_expression" if node.has("..") => {
            let sides = b.visit_each(node);
            b.joined(&sides, UNKNOWN)
        }
        "string" => b.string_literal(node.between_delimiters(), "string"),
        "number" => b.scalar(LiteralKind::Number, node.text(), UNKNOWN),
        "true" | "false" => b.scalar(LiteralKind::Bool, node.text(), UNKNOWN),
        "nil" => b.null_literal(node),
        "return_statement" => {
            let value = b.visit_each(node.first()).first().copied().unwrap_or_else(|| b.null());
            if b.in_function() {
                return b.returns(value);
            }
            b.bind("<return>", value, Extent::Within(0..u32::MAX), BindingFlags::VALUE);
            UNKNOWN
        }
        "for_statement" => b.block(node, |b| {
            let clause = node.field("clause");
            let names = clause.child("variable_list").children().chain([clause.field("name")]);
            let is_source = |part: &Node<'_>| !part.is("variable_list") && part.role() != "name";
            clause.children().filter(is_source).for_each(|source| _ = b.visit(source));
            names.for_each(|name| b.local(name.text(), UNKNOWN, clause.end()));
            b.visit(node.field("body"))
        }),
        "block" => {
            b.block(if node.parent().is("repeat_statement") { node.parent() } else { node }, |b| b.visit_children(node))
        }
        "function_declaration" | "variable_declaration" | "assignment_statement" => {
            assignments::statement(b, node);
            UNKNOWN
        }
        "goto_statement" | "label_statement" => UNKNOWN,
        _ => b.visit_children(node),
    }
}

/// The string that names a module, if `node` is a call that loads one.
fn required(node: Node<'_>) -> Option<Node<'_>> {
    let argument = node.field("arguments").first();
    (matches!(node.field("name").text(), "require" | "dofile") && argument.is("string"))
        .then(|| argument.field("content"))
}

fn call<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    if let Some(path) = required(node) {
        return b.module(path.text(), path.start());
    }
    let (name, arguments) = (node.field("name"), node.field("arguments"));
    if name.text() == "setmetatable" && arguments.first().is("table_constructor") {
        return assignments::table(b, DefId::NONE, node);
    }
    let (callee, args) = (b.visit(name), b.visit_each(arguments));
    let call = b.call(callee, &args);
    match args[..] {
        [_, metatable] if name.text() == "setmetatable" => {
            let instance = b.implied_member(metatable, "__index");
            let instance = if arguments.last().is("table_constructor") { instance } else { metatable };
            if arguments.first().is("identifier") && b.in_function() {
                b.narrow(arguments.first().text(), instance, b.rest_of_block(node.end()));
            }
            b.cast(call, instance)
        }
        _ => call,
    }
}

/// `owner` is the table that the function is a member of, which is then what `self` is like.
fn function<'t>(b: &mut Builder<'t>, def: DefId, node: Node<'t>, owner: ExprId) -> ExprId {
    b.function(def, |b| {
        let is_method = node.field("name").is("method_index_expression");
        let written = node.field("parameters").children().map(Node::text);
        for (position, name) in is_method.then_some("self").into_iter().chain(written).enumerate() {
            if name == "..." {
                b.unbound_param(name, UNKNOWN, ParamFlags::VARIADIC);
            } else if position == 0 && name == "self" {
                b.unbound_param(name, UNKNOWN, ParamFlags::RECEIVER | ParamFlags::OPTIONAL);
                b.local(name, owner, 0);
            } else {
                // Any argument may be left out.
                b.param(name, UNKNOWN, ParamFlags::OPTIONAL);
            }
        }
        b.visit(node.field("body"));
    })
}
