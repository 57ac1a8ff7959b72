//! Go. Imports belong to the file and all else to its package. A pointer stands for what it points to.

mod conventions;
mod definitions;
mod expressions;
mod repair;
mod signs;
mod statements;
mod types;

use rutter_model::{Binding, BindingFlags, DefId, Expr, ExprId};

use crate::builder::{Builder, Extent, UNKNOWN};
use crate::text::unquote;
use crate::tree::Node;
use crate::{Language, Level};

pub(super) static GO: Language = Language::new("go", || tree_sitter_go::LANGUAGE.into(), visit)
    .level(Level::Types)
    .aliases(&["golang"])
    .conventions(&conventions::CONVENTIONS)
    .error_signs(&signs::SIGNS)
    .extensions(&[".go"])
    .repairs(repair::RULES)
    .function_keyword("func")
    .prelude(include_str!("prelude.stub"));

pub(super) static GO_MOD: Language = Language::manifest("go.mod", &["go.mod"], module_settings).family("go");

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        _ if !node.parent().exists() => file(b, node),
        "package_clause" | "import_declaration" => {}
        "function_declaration" => definitions::function(b, node),
        "method_declaration" => definitions::methods(b, &[node]),
        "type_spec" => definitions::named_type(b, node),
        "type_alias" => definitions::alias(b, node),
        "const_declaration" => statements::constants(b, node),
        "var_spec" => statements::variables(b, node, node),
        "short_var_declaration" | "receive_statement" if node.has(":=") => statements::short_variables(b, node),
        "assignment_statement" | "inc_statement" | "dec_statement" => statements::assignment(b, node),
        "range_clause" => statements::range(b, node),
        "type_switch_statement" => b.block(node, |b| statements::type_switch(b, node)),
        "block"
        | "if_statement"
        | "for_statement"
        | "expression_switch_statement"
        | "expression_case"
        | "communication_case"
        | "default_case" => _ = b.visit_block(node),
        _ => return expressions::expression(b, node),
    }
    UNKNOWN
}

fn file<'t>(b: &mut Builder<'t>, root: Node<'t>) {
    let clause = root.child("package_clause");
    let header = b.source(0..clause.start());
    if let Some(constraint) = header.lines().find_map(|line| line.strip_prefix("//go:build ")) {
        let text = Expr::Text(b.str(constraint.trim()));
        let text = b.expr(text);
        b.bind("<build>", text, Extent::Block, BindingFlags::VALUE);
    }
    for spec in root.all("import_declaration").flat_map(Node::descendants).filter(|node| node.is("import_spec")) {
        import(b, spec);
    }
    let declarations = |b: &mut Builder<'t>| {
        let all: Vec<_> = root.children().collect();
        let is_method = |node: &Node<'_>| node.is("method_declaration");
        let owner = |node: &Node<'t>| definitions::receiver_type(*node).text();
        for run in all.chunk_by(|a, b| is_method(a) && is_method(b) && owner(a) == owner(b)) {
            if is_method(&run[0]) { definitions::methods(b, run) } else { _ = b.visit(run[0]) }
        }
    };
    b.namespace(DefId::NONE, clause.first().text(), declarations);
}

fn import<'t>(b: &mut Builder<'t>, spec: Node<'t>) {
    let path = unquote(spec.field("path").text());
    let package = b.module(path, spec.field("path").start());
    let name = match spec.field("name").text() {
        "_" => return,
        "." => Binding::WILDCARD,
        "" => {
            // Only the package itself knows its name, so the resolver may need to ask each one.
            b.import("<import>", package, Extent::Block, BindingFlags::empty());
            customary_name(path)
        }
        alias => alias,
    };
    b.import(name, package, Extent::Block, BindingFlags::empty());
}

/// `yaml` for `gopkg.in/yaml.v3`, and `redis` for `example.com/go-redis/v9`.
fn customary_name(path: &str) -> &str {
    let is_major = |part: &&str| part.strip_prefix('v').and_then(|n| n.parse::<u8>().ok()).is_some_and(|n| n > 1);
    let last = path.rsplit('/').find(|part| !is_major(part)).unwrap_or(path);
    last.trim_start_matches("go-").split(['.', '-']).next().unwrap_or(last)
}

/// The module's path, and each module that is replaced by a folder.
fn module_settings(text: &str) -> Vec<(String, String)> {
    let setting = |line: &str| {
        let words: Vec<&str> = line.split("//").next()?.split_whitespace().map(unquote).collect();
        match words[..] {
            ["module", path] => Some(("module".to_owned(), path.to_owned())),
            ["replace", old, .., "=>", new] | [old, .., "=>", new] if new.starts_with('.') => {
                Some((format!("replace {old}"), new.to_owned()))
            }
            _ => None,
        }
    };
    text.lines().filter_map(setting).collect()
}
