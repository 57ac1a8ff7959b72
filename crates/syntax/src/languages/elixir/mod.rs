//! Elixir. A module is a namespace, and a function is bound with its arity, as `total/1`.

mod calls;
mod conventions;
mod functions;
mod modules;
mod signs;
mod values;

use rutter_model::ExprId;

use crate::builder::{Builder, UNKNOWN};
use crate::tree::Node;
use crate::{Language, Lexicon};

pub(super) static ELIXIR: Language = Language::new("elixir", || tree_sitter_elixir::LANGUAGE.into(), visit)
    .conventions(&conventions::CONVENTIONS)
    .lexicon(Lexicon::HASH_COMMENTS)
    .error_signs(&signs::SIGNS)
    .extensions(&[".ex", ".exs"])
    .interpreters(&["elixir"]);

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match (node.kind(), node.field("operator").text()) {
        ("call", _) => match keyword(node) {
            "defmodule" | "defprotocol" | "defimpl" => modules::module(b, node),
            "alias" | "import" | "require" | "use" => modules::directive(b, node),
            _ if functions::is_definition(node) => functions::clause(b, node, &mut functions::Run::default()),
            "test" if node.has("do_block") => functions::test(b, node),
            _ => return calls::call(b, node, None),
        },
        ("alias", _) => return modules::named(b, node),
        ("identifier", _) if node.text() == "__MODULE__" => return modules::named(b, node),
        ("dot", _) if node.field("right").is("alias") => return modules::named(b, node),
        ("binary_operator", "|>") => {
            let (piped, right) = (b.visit(node.field("left")), node.field("right"));
            return b.spanned(right, |b| calls::call(b, right, Some(piped)));
        }
        ("unary_operator", "&") => calls::capture(b, node.field("operand")),
        ("unary_operator", "@") if node.field("operand").is("identifier") => return values::variable(b, node),
        ("unary_operator", "@") => modules::attribute(b, node.field("operand")),
        _ => return values::expression(b, node),
    }
    UNKNOWN
}

/// The bare name that a call starts with.
fn keyword(call: Node<'_>) -> &str {
    Some(call.field("target")).filter(|target| target.is("identifier")).map_or("", Node::text)
}

/// The value of `key:` among a call's arguments.
fn option<'t>(call: Node<'t>, key: &str) -> Node<'t> {
    let mut pairs = call.child("arguments").child("keywords").children();
    let pair = pairs.find(|pair| pair.field("key").text().trim_end().strip_suffix(':') == Some(key));
    pair.map_or(call.absent(), |pair| pair.field("value"))
}
