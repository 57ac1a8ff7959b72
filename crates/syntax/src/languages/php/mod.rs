//! PHP. A namespace's backslashes are read as dots, and a variable keeps its `$` while a property does not.

mod blade;
mod config;
mod conventions;
mod definitions;
mod docs;
mod expressions;
mod names;
mod repair;
mod signs;
mod variables;

use rutter_model::{DefId, ExprId};

pub(super) use self::blade::BLADE;
pub(super) use self::config::CONFIG;
use crate::builder::{Builder, PRELUDE, UNKNOWN};
use crate::tree::Node;
use crate::{Language, Level, Lexicon};

const LEXICON: Lexicon = Lexicon { line_comments: &["//", "# "], ..Lexicon::SLASH_COMMENTS };

pub(super) static PHP: Language = Language::new("php", || tree_sitter_php::LANGUAGE_PHP.into(), visit)
    .level(Level::Types)
    .conventions(&conventions::CONVENTIONS)
    .lexicon(LEXICON)
    .error_signs(&signs::SIGNS)
    .extensions(&[".php", ".phtml"])
    .repairs(repair::RULES)
    .interpreters(&["php"])
    .prelude(include_str!("prelude.stub"));

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        // A file that is broken throughout has an error for its root.
        _ if !node.parent().exists() => file(b, node),
        "namespace_use_declaration" => names::import(b, node),
        "class_declaration" | "interface_declaration" | "trait_declaration" | "enum_declaration" => {
            definitions::class(b, node);
        }
        "function_definition" | "method_declaration" => definitions::function(b, node),
        "anonymous_function" | "arrow_function" => return definitions::closure(b, node),
        "property_declaration" => definitions::properties(b, node),
        "const_declaration" | "enum_case" => definitions::constants(b, node),
        "attribute" => {
            let (class, list) = (names::class_named(b, node.first()), node.field("parameters"));
            let args = expressions::arguments(b, list);
            return if list.exists() { b.applied(class, &args) } else { class };
        }
        "use_declaration" | "declare_statement" | "goto_statement" | "named_label_statement" => {}
        "compound_statement" | "colon_block" | "case_statement" => _ = b.visit_block(node),
        "assignment_expression" | "reference_assignment_expression" => return variables::assignment(b, node),
        "foreach_statement" => variables::for_each(b, node),
        "catch_clause" => variables::catch(b, node),
        "if_statement" | "else_if_clause" | "while_statement" => variables::guarded(b, node),
        "return_statement" => {
            let value = if node.first().exists() { b.visit(node.first()) } else { b.null() };
            b.returns(value);
        }
        _ => return expressions::expression(b, node),
    }
    UNKNOWN
}

/// A `namespace` statement holds for its braces, or else until the next one.
fn file<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let items: Vec<_> = node.children().collect();
    for part in items.chunk_by(|_, next| !next.is("namespace_definition")) {
        let header = Some(part[0]).filter(|first| first.is("namespace_definition"));
        let name = header.map_or("", |header| header.field("name").text());
        let name = if name == PRELUDE { name } else { names::dotted(b, name) };
        b.namespace(DefId::NONE, name, |b| {
            b.visit_children(header.map_or(node.absent(), |header| header.field("body")));
            part.iter().skip(usize::from(header.is_some())).for_each(|&item| _ = b.visit(item));
        });
    }
    config::keys(b, node);
}
