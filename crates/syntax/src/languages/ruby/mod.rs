//! Ruby. Every class and module is a partial type, since any file may reopen it.

mod calls;
mod conventions;
mod definitions;
mod erb;
mod prelude;
mod repair;
mod signs;
mod values;
mod variables;

use rutter_model::{CompoundKind, DefFlags, DefId, ExprId};

pub(super) use self::erb::ERB;
use crate::builder::{Builder, PRELUDE, UNKNOWN};
use crate::tree::Node;
use crate::{Language, Lexicon};

pub(super) static RUBY: Language = Language::new("ruby", || tree_sitter_ruby::LANGUAGE.into(), visit)
    .conventions(&conventions::CONVENTIONS)
    .lexicon(Lexicon::HASH_COMMENTS)
    .error_signs(&signs::SIGNS)
    .extensions(&[".rb", ".rake", ".gemspec", ".ru"])
    .repairs(repair::RULES)
    .file_names(&["Rakefile", "Gemfile"])
    .interpreters(&["ruby", "jruby"])
    .prelude(include_str!("prelude.stub"));

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "program" if node.first().text() == PRELUDE => prelude::read(b, node),
        // A file that is broken throughout has an error for its root.
        _ if !node.parent().exists() => b.namespace(DefId::NONE, "", |b| _ = b.visit_children(node)),
        "class" | "module" => definitions::class(b, node),
        "singleton_class" => {
            b.visit(node.field("value"));
            definitions::members(b, node.field("body"));
        }
        "method" | "singleton_method" => definitions::method(b, node, DefFlags::PUBLIC),
        "alias" => definitions::alias(b, node, node.field("name"), node.field("alias")),
        "block" | "do_block" | "lambda" => return definitions::block(b, node),
        "call" => return calls::call(b, node),
        "identifier" if b.is_variable(node.text()) => return b.local_use(node.text(), node),
        "identifier" | "super" => return calls::call(b, node),
        "assignment" | "operator_assignment" => return variables::assignment(b, node),
        "for" => variables::for_loop(b, node),
        "rescue" => return variables::rescue(b, node),
        "in_clause" => return variables::pattern_arm(b, node),
        "return" => {
            let value = if node.first().exists() { b.visit_last(node.first()) } else { b.null() };
            b.returns(value);
            return b.null();
        }
        _ => return expression(b, node),
    }
    UNKNOWN
}

fn expression<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "constant" => b.name(node),
        "scope_resolution" => {
            let base = if node.field("scope").exists() { b.visit(node.field("scope")) } else { b.namespace_at("") };
            b.member(base, node.field("name"))
        }
        "self" => calls::receiver(b),
        "instance_variable" | "class_variable" => {
            let this = b.this();
            b.member(this, node)
        }
        "global_variable" => {
            let variable = b.local_use(node.text(), node);
            b.cast(variable, UNKNOWN)
        }
        "element_reference" => {
            let parts = b.visit_each(node);
            let Some((&base, args)) = parts.split_first() else { return UNKNOWN };
            b.implicit_call(base, "[]", None, node.first().end());
            b.subscript(base, args, UNKNOWN)
        }
        "then" | "else" | "do" | "when" => b.visit_block(node),
        "parenthesized_statements" | "block_body" => b.visit_last(node),
        "body_statement" | "begin" => node.children().fold(UNKNOWN, |last, part| match (part.kind(), b.visit(part)) {
            ("ensure", _) => last,
            ("rescue", value) => b.union(&[last, value]),
            (_, value) => value,
        }),
        "if" | "unless" | "elsif" | "conditional" => {
            let parts = b.visit_each(node);
            b.either(parts.get(1..).unwrap_or_default())
        }
        "if_modifier" | "unless_modifier" => {
            b.visit(node.field("condition"));
            b.block(node, |b| b.visit(node.field("body")))
        }
        "binary" => {
            let sides = b.visit_each(node);
            let operator = node.field("operator").text();
            if let (Some(&left), false) = (sides.first(), matches!(operator, "&&" | "||" | "and" | "or")) {
                b.implicit_call(left, operator, None, node.first().end());
            }
            match operator {
                "||" | "or" => b.either(&sides),
                "+" => b.joined(&sides, UNKNOWN),
                "%" => b.compound(CompoundKind::Formatted, &sides, UNKNOWN),
                _ => UNKNOWN,
            }
        }
        _ => values::literal(b, node),
    }
}
