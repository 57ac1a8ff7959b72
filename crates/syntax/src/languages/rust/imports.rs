//! Modules, `use` and paths.

use rutter_model::{Binding, BindingFlags, DefFlags, Expr, ExprId, Kind, Role, ScopeKind};

use super::{attributes, types};
use crate::builder::{Builder, Extent, UNKNOWN};
use crate::tree::Node;

/// `mod name { … }`, or `mod name;`, whose specifier is `./name` or, with a `path` attribute, `=path`.
pub(super) fn module<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, body) = (node.field("name"), node.field("body"));
    let decl = attributes::decl(Kind::Module, node).unbound();
    let flags = BindingFlags::TYPE | attributes::exported(node);
    if body.exists() {
        let def = b.define(decl.flag_if(DefFlags::TEST, matches!(name.text(), "test" | "tests")));
        b.bind_def(name.text(), def, UNKNOWN, Extent::Block, flags);
        attributes::decorate(b, def, node);
        b.enter(ScopeKind::Module, def, |b| _ = b.visit_children(body));
        return;
    }
    let specifier = match attributes::value(node, "path") {
        Some(path) => format!("={path}"),
        None => format!("./{}", name.text().trim_start_matches("r#")),
    };
    let expr = Expr::Module { specifier: b.string(&specifier), scope: b.scope() };
    let file = b.refer(Role::Import, name.text(), name.start(), expr);
    b.bind(name.text(), file, Extent::Block, flags | BindingFlags::ALIAS);
}

/// `extern crate name`, whose specifier is `::name`.
pub(super) fn extern_crate<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let name = node.field("name");
    let target = crate_root(b, name);
    b.bind(node.field("alias").or(name).text(), target, Extent::Block, BindingFlags::TYPE | BindingFlags::ALIAS);
}

fn crate_root<'t>(b: &mut Builder<'t>, name: Node<'t>) -> ExprId {
    let specifier = if name.text() == "self" { "crate".to_owned() } else { format!("::{}", name.text()) };
    let expr = Expr::Module { specifier: b.string(&specifier), scope: b.scope() };
    b.refer(Role::Import, name.text(), name.start(), expr)
}

pub(super) fn use_declaration<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    use_tree(b, node.field("argument"), None, attributes::exported(node));
}

fn use_tree<'t>(b: &mut Builder<'t>, node: Node<'t>, prefix: Option<(ExprId, &'t str)>, flags: BindingFlags) {
    let base = prefix.map(|(base, _)| base);
    match node.kind() {
        "use_list" => node.children().for_each(|each| use_tree(b, each, prefix, flags)),
        "scoped_use_list" => {
            let written = node.field("path");
            let inner = written.exists().then(|| (path_from(b, base, written), last_name(written)));
            use_tree(b, node.field("list"), inner.or(prefix), flags);
        }
        "use_wildcard" => {
            let source = if node.first().exists() { path_from(b, base, node.first()) } else { base.unwrap_or(UNKNOWN) };
            // Only a module's descendants see its private names.
            let is_ancestor = matches!(b.read(source), Expr::Module { .. }) || last_name(node.first()) == "super";
            let reach = if is_ancestor { BindingFlags::empty() } else { BindingFlags::EXPORTS_ONLY };
            b.import(Binding::WILDCARD, source, Extent::Block, flags | reach);
        }
        _ => {
            let written = node.field("path").exists() && node.is("use_as_clause");
            let written = if written { node.field("path") } else { node };
            let target = path_from(b, base, written);
            let own = match (last_name(written), prefix) {
                ("self", Some((_, module))) => module,
                (name, _) => name,
            };
            let name = if node.is("use_as_clause") { node.field("alias").text() } else { own };
            if written.is("self") {
                b.mark(target, Role::Import);
                b.bind(name, target, Extent::Block, flags | BindingFlags::ALIAS | BindingFlags::TYPE);
            } else {
                b.import(name, target, Extent::Block, flags);
            }
        }
    }
}

fn last_name(path: Node<'_>) -> &str {
    path.field("name").or(path).text()
}

pub(super) fn path<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    path_from(b, None, node)
}

fn path_from<'t>(b: &mut Builder<'t>, base: Option<ExprId>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "scoped_identifier" | "scoped_type_identifier" => match node.field("path") {
            head if head.exists() => {
                let head = path_from(b, base, head);
                segment(b, Some(head), node.field("name"))
            }
            _ => crate_root(b, node.field("name")),
        },
        "generic_type" | "generic_type_with_turbofish" | "bracketed_type" => types::read(b, node),
        _ => segment(b, base, node),
    }
}

/// One name of a path, after `base` or at its start.
pub(super) fn segment<'t>(b: &mut Builder<'t>, base: Option<ExprId>, name: Node<'t>) -> ExprId {
    match (base, name.text()) {
        (Some(base), "self") => base,
        (Some(base), "super") => {
            let name = b.str("super");
            b.expr(Expr::Path { base, name })
        }
        (Some(base), _) => b.path(base, name),
        (None, "Self") => b.this(),
        (None, keyword @ ("crate" | "$crate" | "self" | "super")) => {
            let specifier = b.str(keyword.trim_start_matches('$'));
            b.expr(Expr::Module { specifier, scope: b.scope() })
        }
        (None, variable) if variable.starts_with('$') => types::macro_variable(b, name),
        (None, _) => b.name(name),
    }
}
