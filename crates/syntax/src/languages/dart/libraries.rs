//! Imports, exports and parts.

use rutter_model::{Binding, BindingFlags, Expr, ExprId};

use crate::builder::{Builder, Exprs, Extent};
use crate::tree::Node;

fn specifier(uri: Node<'_>) -> &str {
    uri.text().trim_start_matches('r').trim_matches(['\'', '"'])
}

fn open(b: &mut Builder<'_>, module: ExprId, flags: BindingFlags) {
    b.import(Binding::WILDCARD, module, Extent::Block, flags);
}

pub(super) fn import<'t>(b: &mut Builder<'t>, directive: Node<'t>) {
    let node = directive.child("import_specification").or(directive);
    let flags =
        if node.has("export") { BindingFlags::EXPORTED | BindingFlags::EXPORT_ONLY } else { BindingFlags::empty() };
    // Some condition picks one of several.
    let uris = node.descendants().filter(|part| part.is("uri"));
    let modules: Exprs = uris.map(|uri| b.module(specifier(uri), uri.start())).collect();
    let module = b.union(&modules);
    let names =
        |keyword: &'static str| node.all("combinator").filter(move |it| it.has(keyword)).flat_map(Node::children);
    let prefix = node.child("identifier");
    for name in names("show").chain(names("hide")) {
        let member = b.member(module, name);
        if name.parent().has("show") && !prefix.exists() {
            b.import(name.text(), member, Extent::Block, flags);
        }
    }
    let hidden: Vec<_> = names("hide").map(Node::text).collect();
    if prefix.exists() {
        b.import(prefix.text(), module, Extent::Block, flags);
    } else if names("show").next().is_some() {
    } else if hidden.is_empty() {
        open(b, module, flags);
    } else {
        let excluded = Expr::Text(b.string(&hidden.join(" ")));
        let excluded = b.expr(excluded);
        let rest = b.expr(Expr::Without { base: module, excluded });
        open(b, rest, flags);
    }
}

/// A library and its parts see all of each other's names, through a specifier that says how they are related.
pub(super) fn part<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (uri, name) = (node.child("uri"), node.child("dotted_identifier_list").text());
    if node.is("library_name") {
        let name = Expr::Text(b.str(name));
        let name = b.expr(name);
        return b.bind("<library>", name, Extent::Block, BindingFlags::VALUE);
    }
    if uri.exists() {
        let file = b.module(specifier(uri), uri.start());
        if node.is("part_directive") {
            open(b, file, BindingFlags::EXPORTED | BindingFlags::EXPORT_ONLY);
        }
    }
    let relation = if node.is("part_directive") { "part " } else { "library " };
    let specifier = b.string(&[relation, specifier(uri), name].concat());
    let whole = b.expr(Expr::Module { specifier, scope: b.scope() });
    open(b, whole, BindingFlags::empty());
}
