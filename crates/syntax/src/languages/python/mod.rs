//! Python. Blocks are not scopes, so every binding is an assignment that may outlive its block.

mod conventions;
mod definitions;
mod expressions;
mod narrowing;
mod repair;
mod statements;
mod types;

use rutter_model::ExprId;

use crate::builder::{Builder, UNKNOWN};
use crate::tree::Node;
use crate::{Language, Level, Lexicon};

pub(super) static PYTHON: Language = Language::new("python", || tree_sitter_python::LANGUAGE.into(), visit)
    .level(Level::Types)
    .conventions(&conventions::CONVENTIONS)
    .lexicon(Lexicon::HASH_COMMENTS)
    .extensions(&[".py", ".pyi", ".pyw"])
    .repairs(repair::RULES)
    .interpreters(&["python", "pypy", "uv"])
    .prelude(include_str!("prelude.stub"));

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "module" => {
            b.file_doc(definitions::docstring(node));
            b.visit_children(node);
        }
        "function_definition" => definitions::function(b, node),
        "class_definition" => definitions::class(b, node),
        "decorated_definition" => return b.visit(node.field("definition")),
        "type_alias_statement" => definitions::type_alias(b, node),
        "import_statement" | "import_from_statement" => statements::import(b, node),
        "future_import_statement" => {}
        "global_statement" | "nonlocal_statement" => statements::outer_names(b, node),
        "assignment" => return statements::assignment(b, node),
        "for_statement" => statements::for_loop(b, node),
        "with_statement" => statements::with(b, node),
        "except_clause" => statements::except(b, node),
        "match_statement" => statements::match_cases(b, node),
        "if_statement" if node.first().text().starts_with("__name__ ==") => {
            b.aside(node, |b| narrowing::guarded(b, node))
        }
        "if_statement" | "elif_clause" | "while_statement" | "assert_statement" => narrowing::guarded(b, node),
        "return_statement" => {
            let value = if node.first().exists() { b.visit(node.first()) } else { b.null() };
            b.returns(value);
        }
        "block" => _ = b.visit_block(node),
        _ => return expressions::expression(b, node),
    }
    UNKNOWN
}
