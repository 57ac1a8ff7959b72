//! Scala 2 and 3. A method with no parameter list is a property, and `apply` is bound as `invoke` too.

mod classes;
mod expressions;
mod functions;
mod patterns;
mod signs;
mod types;

use std::borrow::Cow;

use rutter_model::{Binding, BindingFlags, DefId, ExprId};

use super::jvm;
use crate::builder::{Builder, Extent, UNKNOWN};
use crate::tree::Node;
use crate::{Language, Lexicon};

pub(super) static SCALA: Language = Language::new("scala", || tree_sitter_scala::LANGUAGE.into(), visit)
    .lexicon(Lexicon::SLASH_COMMENTS.without_single_quoted_strings())
    .error_signs(&signs::SIGNS)
    .extensions(&[".scala", ".sc"])
    .interpreters(&["scala"])
    .mask(mask)
    .family(jvm::FAMILY);

/// In Scala 2, `inline` is a name like any other, which the grammar always takes for a modifier.
fn mask(text: &str) -> Cow<'_, str> {
    if text.contains("inline(") { text.replace("inline(", "inlinE(").into() } else { text.into() }
}

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        // A file that is broken throughout has an error for its root.
        _ if !node.parent().exists() => b.namespace(DefId::NONE, "", |b| statements(b, &mut node.children(), 0)),
        "package_clause" | "package_object" => {
            b.namespace(DefId::NONE, node.field("name").text(), |b| _ = b.visit_children(node.field("body")));
        }
        "import_declaration" | "export_declaration" => import(b, node),
        "class_definition" | "trait_definition" | "enum_definition" | "full_enum_case" => classes::class(b, node),
        "object_definition" | "simple_enum_case" => classes::object(b, node),
        "type_definition" => classes::type_alias(b, node),
        "function_definition" | "function_declaration" => functions::function(b, node),
        "extension_definition" => node.fields("body").for_each(|member| _ = b.visit(member)),
        "given_definition" => classes::given(b, node),
        "val_definition" | "var_definition" | "val_declaration" | "var_declaration" => patterns::variable(b, node),
        "block" | "indented_block" => return b.visit_block(node),
        "for_expression" => patterns::for_loop(b, node),
        "end_marker" | "self_type" | "modifiers" => {}
        "annotation" => {
            let (class, list) = (types::ty(b, node.field("name")), node.field("arguments"));
            let args = expressions::arguments(b, list);
            return if list.exists() { b.applied(class, &args) } else { class };
        }
        _ => return expressions::expression(b, node),
    }
    UNKNOWN
}

/// A package clause with no body holds the rest of the file.
fn statements<'t>(b: &mut Builder<'t>, rest: &mut dyn Iterator<Item = Node<'t>>, depth: usize) {
    const MAX_CLAUSES: usize = 8;
    while let Some(node) = rest.next() {
        if node.is("package_clause") && !node.field("body").exists() && depth < MAX_CLAUSES {
            b.namespace(DefId::NONE, node.field("name").text(), |b| statements(b, rest, depth + 1));
        } else {
            b.visit(node);
        }
    }
}

/// `import a.b.C, d.{E => F, _}`. A path may start from anything in scope.
fn import<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let tokens: Vec<_> = node.tokens().collect();
    for clause in tokens.split(|token| token.is(",")) {
        let mut parts: Vec<_> = clause.iter().copied().filter(|part| part.is_named()).collect();
        let Some(last) = parts.pop() else { continue };
        let base = parts.iter().enumerate().fold(UNKNOWN, |base, (index, &part)| match (index, part.text()) {
            (0, "_root_") => b.namespace_at(""),
            (0, "this") => b.this(),
            (0, name) if name.starts_with(char::is_uppercase) => b.name(part),
            (0, name) => b.implied_name(name, node.start()),
            (_, name) if name.starts_with(char::is_uppercase) => b.member(base, part),
            (_, name) => b.implied_member(base, name),
        });
        let selectors: Vec<_> = if last.is("namespace_selectors") { last.children().collect() } else { vec![last] };
        for selector in selectors {
            let (name, extent) = (selector.field("name").or(selector), Extent::After(node.end()));
            if matches!(selector.kind(), "namespace_wildcard" | "wildcard") {
                b.import(Binding::WILDCARD, base, extent, BindingFlags::empty());
            } else if name.kind().ends_with("identifier") {
                let target = b.member(base, name);
                let flags = if node.is("export_declaration") { BindingFlags::EXPORTED } else { BindingFlags::empty() };
                b.import(selector.field("alias").or(name).text(), target, extent, flags);
            }
        }
    }
}
