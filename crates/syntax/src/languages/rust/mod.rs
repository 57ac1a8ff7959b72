//! Rust. References are read as what they point to, and an `impl` is an extension of its type.

mod attributes;
mod conventions;
mod expand;
mod expressions;
mod imports;
mod items;
mod macros;
mod manifest;
mod patterns;
mod repair;
mod signs;
mod templates;
mod tokens;
mod types;

pub(super) use manifest::CARGO;
use rutter_model::ExprId;

use crate::builder::{Builder, UNKNOWN};
use crate::tree::Node;
use crate::{Language, Level, Lexicon};

pub(super) static RUST: Language = Language::new("rust", || tree_sitter_rust::LANGUAGE.into(), visit)
    .level(Level::Types)
    .conventions(&conventions::CONVENTIONS)
    .lexicon(Lexicon { has_multiline_strings: true, ..Lexicon::SLASH_COMMENTS.without_single_quoted_strings() })
    .error_signs(&signs::SIGNS)
    .extensions(&[".rs"])
    .repairs(repair::RULES)
    .interpreters(&["rust-script"])
    .expand(expand::items_in_macros)
    .function_keyword("fn")
    .prelude(include_str!("prelude.stub"));

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "function_item" | "function_signature_item" => items::function(b, node),
        "struct_item" | "union_item" => items::structure(b, node),
        "enum_item" => items::enumeration(b, node),
        "trait_item" => items::trait_item(b, node),
        "impl_item" => items::implementation(b, node),
        "type_item" => items::type_alias(b, node),
        "const_item" | "static_item" => items::constant(b, node),
        "macro_definition" => macros::definition(b, node),
        "mod_item" if node.text().starts_with("macro_rules") => macros::definition(b, node),
        "mod_item" => imports::module(b, node),
        "use_declaration" => imports::use_declaration(b, node),
        "extern_crate_declaration" => imports::extern_crate(b, node),
        "attribute_item" | "inner_attribute_item" => attributes::named_functions(b, node),
        "let_declaration" => patterns::declaration(b, node),
        "associated_type" | "visibility_modifier" | "label" | "lifetime" => {}
        _ => return expressions::expression(b, node),
    }
    UNKNOWN
}
