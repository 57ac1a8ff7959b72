//! JavaScript and TypeScript, whose three grammars share one walk.

mod assignments;
mod classes;
mod conventions;
mod expressions;
mod functions;
mod jsdoc;
mod manifests;
mod modules;
mod objects;
mod repair;
mod statements;
mod types;
mod variables;

pub(super) use manifests::{PACKAGE, TSCONFIG};
use rutter_model::ExprId;

use crate::builder::{Builder, UNKNOWN};
use crate::tree::Node;
use crate::{Language, Level};

const FAMILY: &str = "javascript";

pub(super) static TYPESCRIPT: Language =
    Language::new("typescript", || tree_sitter_typescript::LANGUAGE_TYPESCRIPT.into(), visit)
        .level(Level::Types)
        .family(FAMILY)
        .aliases(&["ts"])
        .conventions(&conventions::CONVENTIONS)
        .extensions(&[".ts", ".mts", ".cts"])
        .interpreters(&["deno", "ts-node", "tsx"])
        .repairs(repair::RULES)
        .prelude(include_str!("prelude.stub"));

pub(super) static TSX: Language = Language::new("tsx", || tree_sitter_typescript::LANGUAGE_TSX.into(), visit)
    .level(Level::Types)
    .family(FAMILY)
    .extensions(&[".tsx"])
    .repairs(repair::RULES);

pub(super) static JAVASCRIPT: Language = Language::new(FAMILY, || tree_sitter_javascript::LANGUAGE.into(), visit)
    .level(Level::Types)
    .aliases(&["js", "jsx"])
    .extensions(&[".js", ".mjs", ".cjs", ".jsx"])
    .interpreters(&["bun", "node", "nodejs"])
    .repairs(repair::RULES);

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "import_statement" => modules::import(b, node),
        "import_alias" => modules::import_alias(b, node),
        "export_statement" => modules::export(b, node),
        "internal_module" | "module" => modules::namespace(b, node),
        "ambient_declaration" if node.has("global") => modules::globals(b, node),
        "function_declaration" | "generator_function_declaration" | "function_signature" => {
            functions::declaration(b, node)
        }
        "class_declaration" | "abstract_class_declaration" => classes::declaration(b, node),
        "interface_declaration" => types::interface(b, node),
        "type_alias_declaration" => types::alias(b, node),
        "enum_declaration" => types::enumeration(b, node),
        "variable_declarator" => variables::declarator(b, node),
        "if_statement" | "while_statement" => statements::guarded(b, node),
        "for_in_statement" => statements::for_each(b, node),
        "catch_clause" => statements::catch(b, node),
        "statement_block" | "for_statement" | "switch_body" => _ = b.visit_block(node),
        "return_statement" => {
            let value = if node.first().exists() { b.visit(node.first()) } else { b.null() };
            b.returns(value);
        }
        "type_annotation" | "type_arguments" => node.children().for_each(|ty| _ = types::read(b, ty)),
        _ => return expressions::expression(b, node),
    }
    UNKNOWN
}
