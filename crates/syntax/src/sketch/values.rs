//! The shape of a node.

use super::{Part, Set, Shape, Term, any_field, calls, strings};
use crate::tree::Node;

pub(super) fn shape(node: Node<'_>) -> Shape<'_> {
    let node = std::iter::successors(Some(node), |&node| content(node)).last().unwrap_or(node);
    action(node).unwrap_or_else(|| value(node))
}

pub(super) fn action(node: Node<'_>) -> Option<Shape<'_>> {
    calls::read(node).map(Shape::Call).or_else(|| set(node).map(Shape::Set))
}

/// What a node wraps, if it adds nothing to the value.
fn content(node: Node<'_>) -> Option<Node<'_>> {
    let inner = match node.kind() {
        "parenthesized_expression"
        | "parenthesized_statements"
        | "await"
        | "await_expression"
        | "try_expression"
        | "as_expression"
        | "satisfies_expression"
        | "non_null_expression"
        | "jsx_expression"
        | "sub_expression"
        | "template_substitution"
        | "variadic_argument"
        | "list_splat"
        | "spread_element"
        | "generic_function"
        | "generic_name"
        | "generic_type"
        | "template_function"
        | "anonymous_struct_initializer"
        | "simple_expansion"
        | "expansion"
        | "type_literal"
        | "annotated_lambda" => node.first(),
        "cast_expression" | "reference_expression" | "implicit_array_creation_expression" => node.last(),
        "interpolation" => node.children().find(|child| !child.kind().starts_with("interpolation_"))?,
        "unary_expression" if node.has("&") => node.last(),
        "array_creation_expression" => node.child("array_initializer").or(node.child("initializer_expression")),
        "binary_operator" if node.has("|>") => node.last(),
        "heredoc" | "nowdoc" => node.field("value"),
        "heredoc_beginning" => node.ancestors().flat_map(Node::following).find(|next| next.is("heredoc_body"))?,
        "block" if node.parent().is("interpolation") => node.first(),
        "subshell" | "heredoc_body" | "variable_name" | "command" => return None,
        _ => {
            let mut tokens = node.tokens();
            let is_all = |only: &Node<'_>| !strings::is_string(node) || only.text().trim() == node.text().trim();
            tokens.next().filter(|only| only.is_named() && tokens.next().is_none()).filter(is_all)?
        }
    };
    Some(inner).filter(|inner| inner.exists())
}

fn value(node: Node<'_>) -> Shape<'_> {
    let (kind, text) = (node.kind(), node.text());
    let terms = || node.children().map(Term).collect();
    match kind {
        _ if strings::is_string(node) => strings::read(node),
        _ if is_literal(node) => Shape::Literal(text),
        "word" | "generic_token" | "command_parameter" => Shape::Text(text),
        "concatenation" | "concatenated_string" | "chained_string" => {
            Shape::Joined(node.children().map(|part| Part::Term(Term(part))).collect())
        }
        "variable_name" | "variable" | "special_variable_name" => Shape::Name(text.trim_start_matches('$')),
        "attribute"
        | "member_expression"
        | "field_expression"
        | "field_access"
        | "selector_expression"
        | "dot"
        | "member_access_expression"
        | "member_access"
        | "navigation_expression"
        | "dot_index_expression"
        | "method_index_expression"
        | "scope_resolution"
        | "scoped_identifier"
        | "scoped_type_identifier"
        | "qualified_identifier"
        | "qualified_name"
        | "qualified_type"
        | "stable_type_identifier"
        | "type_name"
        | "class_constant_access_expression"
        | "member_binding_expression" => member(node),
        "subscript" | "subscript_expression" | "element_reference" | "bracket_index_expression" => {
            match shape(node.last()) {
                Shape::Text(key) => Shape::Member(Term(node.first()), key),
                _ => Shape::Other,
            }
        }
        "list"
        | "tuple"
        | "set"
        | "dictionary"
        | "array"
        | "hash"
        | "object"
        | "keywords"
        | "string_array"
        | "array_expression"
        | "array_initializer"
        | "array_creation_expression"
        | "initializer_list"
        | "initializer_expression"
        | "collection_expression"
        | "table_constructor"
        | "literal_value"
        | "array_literal_expression" => Shape::List(terms()),
        "generator_expression" | "list_comprehension" => Shape::List(vec![Term(node.first())]),
        "composite_literal" => value(node.field("body")),
        "conditional_expression" if !node.field("condition").exists() => {
            Shape::Either(vec![Term(node.first()), Term(node.last())])
        }
        "conditional_expression" | "ternary_expression" | "conditional" => {
            Shape::Either(node.children().skip(1).map(Term).collect())
        }
        "macro_invocation" => calls::formatted(node),
        "unary_operator" if node.has("@") => Shape::Literal(text),
        "name" | "constant" | "alias" | "command_name" | "simple_name" | "namespace_name" => Shape::Name(text),
        _ if kind.ends_with("identifier") => Shape::Name(text),
        _ => operation(node),
    }
}

fn is_literal(node: Node<'_>) -> bool {
    const KINDS: &[&str] =
        &["number", "integer", "int_literal", "float", "bool", "null", "char_literal", "character", "symbol", "atom"];
    let is_word = |word: &&str| node.text().trim_start_matches('$').eq_ignore_ascii_case(word);
    let is_known = || ["true", "false", "null", "nil", "none"].iter().any(is_word);
    KINDS.iter().any(|part| node.kind().contains(part)) && !node.kind().ends_with("expression") || is_known()
}

fn member(node: Node<'_>) -> Shape<'_> {
    let name = match shape(node.last()) {
        Shape::Name(name) => name,
        // C++ nests a long path to the right.
        _ => node.last().text().rsplit("::").next().unwrap_or_default(),
    };
    let optional = node.ancestors().nth(1).filter(|_| node.is("member_binding_expression"));
    match optional.map(Node::first).or((node.first() != node.last()).then(|| node.first())) {
        Some(owner) => Shape::Member(Term(owner), name),
        None => Shape::Name(name),
    }
}

fn operands(node: Node<'_>) -> Option<[Node<'_>; 3]> {
    node.tokens().take(4).collect::<Vec<_>>().try_into().ok()
}

fn operation(node: Node<'_>) -> Shape<'_> {
    let Some([mut left, operator, right]) = operands(node) else { return Shape::Other };
    match operator.text() {
        // A long chain is one list, since whoever reads it goes only so deep.
        joiner @ ("+" | "." | ".." | "<>" | "++") => {
            let mut parts = vec![right];
            while let Some([first, _, second]) =
                operands(left).filter(|it| left.is(node.kind()) && it[1].text() == joiner)
            {
                parts.push(second);
                left = first;
            }
            Shape::Joined(
                [left].into_iter().chain(parts.into_iter().rev()).map(|part| Part::Term(Term(part))).collect(),
            )
        }
        "%" | "-f" => Shape::Formatted(Term(left), vec![Part::Term(Term(right))]),
        "||" | "or" | "??" | "?:" => Shape::Either(vec![Term(left), Term(right)]),
        _ => Shape::Other,
    }
}

fn set(node: Node<'_>) -> Option<Set<'_>> {
    let is_pair = node.first() != node.last();
    let (target, value, binds) = match node.kind() {
        "assignment"
        | "augmented_assignment"
        | "assignment_expression"
        | "augmented_assignment_expression"
        | "operator_assignment"
        | "assignment_statement"
        | "short_var_declaration"
        | "variable_assignment"
        | "compound_assignment_expr"
        | "const_element"
        | "property_element" => {
            let is_argument = node.parent().is("arguments") || node.parent().kind().starts_with("initializer_");
            (node.first(), node.last(), !is_argument)
        }
        "binary_operator" if node.has("=") => (node.first(), node.last(), true),
        "variable_declarator"
        | "init_declarator"
        | "let_declaration"
        | "const_item"
        | "static_item"
        | "const_spec"
        | "var_spec"
        | "val_definition"
        | "var_definition"
        | "variable_declaration"
        | "property_declaration"
        | "public_field_definition"
        | "field_definition" => {
            let equals = node.tokens().find(|token| matches!(token.kind(), "=" | "+="))?;
            let named =
                any_field(node, &["name", "pattern", "declarator"]).or(node.child("variable_declaration").first());
            let declarator = |node: &Node<'_>| node.kind().ends_with("_declarator");
            let named = std::iter::successors(Some(named.or(node.first())), |outer| {
                declarator(outer).then(|| outer.field("declarator"))
            });
            (named.last()?, equals.following().next()?, true)
        }
        "keyword_argument"
        | "pair"
        | "keyed_element"
        | "field_initializer"
        | "jsx_attribute"
        | "argument"
        | "value_argument"
        | "array_element_initializer"
        | "field"
        | "hash_entry" => (node.first(), node.last(), false),
        _ => return None,
    };
    // Of several that are set at once, the first stands for all.
    let first = |node: Node<'_>| matches!(node.kind(), "expression_list" | "variable_list");
    let [target, value] = [target, value].map(|node| if first(node) { node.first() } else { node });
    let (owner, name) = match shape(target) {
        Shape::Name(name) | Shape::Text(name) | Shape::Literal(name) => (None, name),
        Shape::Member(owner, name) => (Some(owner), name),
        Shape::Call(call) if call.arguments.is_empty() => (call.receiver, call.name),
        _ if target.is_leaf() => (None, target.text()),
        _ => return None,
    };
    let name = name.trim_matches([':', ' ']);
    is_pair.then_some(Set { owner, name, value: Term(value), binds: binds && owner.is_none() })
}
