//! The many ways of writing a call.

use super::values::shape;
use super::{Call, Part, Shape, Term, any_field};
use crate::tree::Node;

pub(super) fn read(node: Node<'_>) -> Option<Call<'_>> {
    let keyword = |name, arguments| Some(Call { receiver: None, name, arguments });
    match node.kind() {
        "call"
        | "call_expression"
        | "invocation_expression"
        | "invokation_expression"
        | "method_invocation"
        | "function_call"
        | "function_call_expression"
        | "member_call_expression"
        | "scoped_call_expression"
        | "nullsafe_member_call_expression"
        | "new_expression"
        | "object_creation_expression"
        | "instance_expression"
        | "builtin_function" => Some(call(node)),
        "command" => Some(command(node)),
        "macro_invocation" if node.first().text() != "format" => {
            let name = node.text().split_inclusive('!').next()?.rsplit("::").next()?;
            keyword(name, macro_arguments(node))
        }
        "debugger_statement" => keyword("debugger", Vec::new()),
        "echo_statement" | "print_intrinsic" => keyword("echo", node.children().map(Term).collect()),
        "subshell" | "shell_command_expression" if node.text().starts_with(['`', '%']) => {
            let pieces = node.children().map(Term).collect();
            keyword("`", pieces)
        }
        // An operator after its operand, as in `command.!!`.
        "field_expression" | "postfix_expression" if node.last().is("operator_identifier") => {
            Some(Call { receiver: Some(Term(node.first())), name: node.last().text(), arguments: Vec::new() })
        }
        // A name that is a statement by itself calls something.
        "identifier" if matches!(node.parent().kind(), "program" | "body_statement" | "then" | "else" | "do") => {
            keyword(node.text(), Vec::new())
        }
        _ => None,
    }
}

fn call(node: Node<'_>) -> Call<'_> {
    let method = any_field(node, &["method", "name"]).or(node.child("member_name"));
    let owner = any_field(node, &["receiver", "object", "scope"]);
    let owner = if node.is("invokation_expression") { node.first() } else { owner };
    let callee = method.or(any_field(node, &["function", "constructor", "type", "target"])).or(node.first());
    let (receiver, name) = match callee.kind() {
        _ if owner.exists() => (Some(Term(owner)), callee.text().split('<').next().unwrap_or_default()),
        "import" => (None, "import"),
        // A closure after the parentheses, or a second list of arguments.
        "call_expression" => (Some(Term(callee)), ""),
        _ => match shape(callee) {
            Shape::Name(name) => (None, name),
            Shape::Member(owner, name) => (Some(owner), name),
            _ => (Some(Term(callee)), ""),
        },
    };
    let is_piped_into = node.role() == "right" && node.parent().has("|>");
    let mut arguments: Vec<Term<'_>> = is_piped_into.then(|| Term(node.parent().first())).into_iter().collect();
    for after in callee.following() {
        match after.kind() {
            "arguments" | "argument_list" | "value_arguments" => {
                let list = after.child("argument_expression_list").or(after);
                let spread = |argument: Node<'_>| argument.is("keywords");
                for argument in list.children() {
                    match spread(argument) {
                        true => arguments.extend(argument.children().map(Term)),
                        false => arguments.push(Term(argument)),
                    }
                }
            }
            // A tag is given the values of its template apart from the text.
            "template_string" | "type_arguments" | "optional_chain" | "do_block" | "block" | "class_body" => {}
            _ => arguments.push(Term(after)),
        }
    }
    Call { receiver, name, arguments }
}

fn command(node: Node<'_>) -> Call<'_> {
    let name = any_field(node, &["name", "command_name"]).text().trim_matches(['"', '\'']);
    let words = node.fields("argument").chain(node.field("command_elements").children());
    let piped = Some(node.previous().previous()).filter(|from| from.exists() && node.parent().is("pipeline_chain"));
    let arguments = words.filter(|word| !word.is("command_argument_sep")).chain(piped).map(Term).collect();
    Call { receiver: None, name: name.rsplit('/').next().unwrap_or(name), arguments }
}

/// A macro's arguments are only tokens. One of several tokens is given as the whole, which has no shape.
fn macro_arguments(node: Node<'_>) -> Vec<Term<'_>> {
    let tree = node.child("token_tree");
    let tokens: Vec<Node<'_>> = tree.tokens().collect();
    let inner = tokens.get(1..tokens.len().saturating_sub(1)).unwrap_or_default();
    let groups = inner.split(|token| token.is(",")).filter(|group| !group.is_empty());
    groups.map(|group| if let [only] = group { Term(*only) } else { Term(tree) }).collect()
}

/// `format!("{a} {}", b)`.
pub(super) fn formatted(node: Node<'_>) -> Shape<'_> {
    let arguments = macro_arguments(node);
    let Some((&template, values)) = arguments.split_first() else { return Shape::Other };
    let placeholders = template.text().split("{{").flat_map(|text| text.split('{').skip(1));
    let names = placeholders.filter_map(|rest| rest.split(['}', ':']).next());
    let names = names.filter(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_')).map(Part::Name);
    Shape::Formatted(template, names.chain(values.iter().copied().map(Part::Term)).collect())
}
