//! Imports, exports and namespaces. CommonJS's whole export is a member of its own, [`WHOLE`].

use rutter_model::{Binding, BindingFlags, DefFlags, DefId, Expr, ExprId, Kind, Role, ScopeKind};

use super::{classes, functions};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::text::unquote;
use crate::tree::Node;

pub(super) const WHOLE: &str = "export=";

const ONLY_FOR_OTHERS: BindingFlags = BindingFlags::EXPORTED.union(BindingFlags::EXPORT_ONLY);
const EVERYWHERE: Extent = Extent::Within(0..u32::MAX);

/// The definition that the declaration `statement` makes, exported if that says so.
pub(super) fn declared<'t>(kind: Kind, statement: Node<'t>, name: Node<'t>) -> Decl<'t> {
    let wrapped = if statement.parent().is("ambient_declaration") { statement.parent() } else { statement };
    let is_exported = wrapped.parent().is("export_statement");
    let is_ambient = || statement.ancestors().skip(1).any(|outer| outer.is("ambient_declaration"));
    let is_named_export = (is_exported && !wrapped.parent().has("default")) || is_ambient();
    Decl::new(kind, statement, name)
        .starting_at(if is_exported { wrapped.parent() } else { wrapped })
        .flag_if(DefFlags::PUBLIC, is_exported || is_named_export)
        .binding(if is_named_export { BindingFlags::EXPORTED } else { BindingFlags::empty() })
}

pub(super) fn module<'t>(b: &mut Builder<'t>, source: Node<'t>) -> ExprId {
    b.module(unquote(source.text()), source.start())
}

/// The module that is being read, whose specifier is empty.
pub(super) fn own(b: &mut Builder<'_>) -> ExprId {
    let specifier = b.str("");
    b.expr(Expr::Module { specifier, scope: b.scope() })
}

/// The module that `node` requires, if it is such a call.
pub(super) fn required<'t>(b: &mut Builder<'t>, node: Node<'t>) -> Option<ExprId> {
    let source = node.field("arguments").first();
    (node.field("function").text() == "require" && source.is("string")).then(|| module(b, source))
}

/// A use of one export of a module, which `token` stands for.
fn member<'t>(b: &mut Builder<'t>, base: ExprId, name: &'t str, token: Node<'t>) -> ExprId {
    let expr = Expr::Member { base, name: b.str(name) };
    b.refer(Role::Import, name_of(token), token.start(), expr)
}

/// The text of a name that may be written as a string.
pub(super) fn name_of(token: Node<'_>) -> &str {
    if token.is("string") { unquote(token.text()) } else { token.text() }
}

pub(super) fn import<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let legacy = node.child("import_require_clause");
    let source = module(b, node.field("source").or(legacy.field("source")));
    let bind = |b: &mut Builder<'t>, local: Node<'t>, target| {
        b.import(local.text(), target, EVERYWHERE, BindingFlags::empty());
    };
    for part in node.child("import_clause").children().chain(legacy.all("identifier")) {
        match part.kind() {
            "identifier" => {
                let target = member(b, source, if legacy.exists() { WHOLE } else { "default" }, part);
                bind(b, part, target);
            }
            "namespace_import" => bind(b, part.first(), source),
            _ => {
                for specifier in part.all("import_specifier") {
                    let name = specifier.field("name");
                    let target = member(b, source, name_of(name), name);
                    bind(b, specifier.field("alias").or(name), target);
                }
            }
        }
    }
}

/// `import A = B.C`
pub(super) fn import_alias<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let target = b.visit(node.nth(1));
    let flags = if node.parent().is("export_statement") { BindingFlags::EXPORTED } else { BindingFlags::empty() };
    b.import(node.first().text(), target, Extent::Block, flags);
}

pub(super) fn export<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let source = node.field("source").exists().then(|| module(b, node.field("source")));
    let (declaration, value) = (node.field("declaration"), node.field("value"));
    if declaration.exists() {
        b.visit(declaration);
        if node.has("default") {
            let own = b.implied_name(declaration.field("name").text(), declaration.end());
            export_as(b, "default", own);
        }
    } else if value.exists() {
        export_value(b, "default", node, node.child("default"), value);
    } else if node.has("=") {
        export_value(b, WHOLE, node, node.child("export"), node.first());
    } else if let Some(source) = source.filter(|_| !node.has("export_clause")) {
        let namespace = node.child("namespace_export");
        let name = namespace.tokens().last().map_or(Binding::WILDCARD, name_of);
        b.import(name, source, EVERYWHERE, ONLY_FOR_OTHERS);
    }
    for specifier in node.child("export_clause").children() {
        let name = specifier.field("name");
        let target = match source {
            Some(source) => member(b, source, name_of(name), name),
            None => b.name(name),
        };
        b.mark(target, Role::Import);
        export_as(b, name_of(specifier.field("alias").or(name)), target);
    }
}

pub(super) fn export_as<'t>(b: &mut Builder<'t>, name: &'t str, target: ExprId) {
    let flags = ONLY_FOR_OTHERS | BindingFlags::ALIAS | BindingFlags::VALUE | BindingFlags::TYPE;
    b.bind(name, target, EVERYWHERE, flags);
}

/// Exports the expression `value` under `name`. `token` is where the statement says that name.
pub(super) fn export_value<'t>(
    b: &mut Builder<'t>,
    name: &'t str,
    statement: Node<'t>,
    token: Node<'t>,
    value: Node<'t>,
) {
    if matches!(value.kind(), "identifier" | "member_expression") || value.field("function").text() == "require" {
        let target = b.visit(value);
        return export_as(b, name, target);
    }
    let own = value.field("name");
    let shown = if name != WHOLE {
        name
    } else if own.exists() {
        own.text()
    } else {
        "exports"
    };
    let decl = |kind| Decl::new(kind, statement, token).named(shown).flags(DefFlags::PUBLIC).unbound();
    let flags = ONLY_FOR_OTHERS | BindingFlags::VALUE;
    if functions::is_function(value) {
        let def = b.define(decl(Kind::Function).body(value.field("body")));
        b.bind_def(name, def, UNKNOWN, EVERYWHERE, flags);
        functions::scope(b, def, value);
    } else if value.is("class") {
        let def = b.define(decl(Kind::Class).body(value.field("body")));
        b.bind_def(name, def, UNKNOWN, EVERYWHERE, flags | BindingFlags::TYPE);
        classes::scope(b, def, value);
    } else if name == WHOLE {
        let value = b.visit(value);
        b.bind(name, value, EVERYWHERE, flags);
    } else {
        let def = b.define(decl(Kind::Variable));
        let value = b.inside(def, |b| b.visit(value));
        b.bind_def(name, def, value, EVERYWHERE, flags);
    }
}

/// `namespace A.B { … }` and `declare module "a" { … }`.
pub(super) fn namespace<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let name = node.field("name");
    let statement = if node.parent().is("expression_statement") { node.parent() } else { node };
    let parts: Vec<_> =
        name.descendants().filter(|part| part.kind().ends_with("identifier") && part.is_leaf()).collect();
    match parts.split_first() {
        Some((&first, rest)) => nest(b, declared(Kind::Module, statement, first), rest, node),
        None => nest(b, Decl::new(Kind::Module, node, name).named(name_of(name)).unbound(), &[], node),
    }
}

fn nest<'t>(b: &mut Builder<'t>, decl: Decl<'t>, inner: &[Node<'t>], node: Node<'t>) {
    let def = b.define(decl.body(node.field("body")));
    b.enter(ScopeKind::Module, def, |b| match inner.split_first() {
        Some((&name, rest)) => nest(b, Decl::new(Kind::Module, node, name).binding(BindingFlags::EXPORTED), rest, node),
        None => _ = b.visit_children(node.field("body")),
    });
}

/// `declare global { … }`
pub(super) fn globals<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    b.namespace(DefId::NONE, "", |b| _ = b.visit_children(node.child("statement_block")));
}
