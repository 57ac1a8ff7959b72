//! Modules, their attributes, and the directives that name other modules.

use rutter_model::{Binding, BindingFlags, DefFlags, DefId, Expr, ExprId, Kind, Role, ScopeKind, WordKind};

use super::functions::{self, Run};
use super::{keyword, option};
use crate::builder::{Builder, Decl, Extent};
use crate::text::unquote;
use crate::tree::Node;

/// A module's name as written, with `__MODULE__` spelled out.
fn specifier<'t>(b: &Builder<'t>, written: &'t str) -> &'t str {
    written.strip_prefix("__MODULE__").map_or(written, |rest| b.compose(&["Elixir.", &b.namespace_path(), rest]))
}

/// A use of the module that `node` names.
pub(super) fn named<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let expr = Expr::Module { specifier: b.str(specifier(b, node.text())), scope: b.scope() };
    if node.text() == "__MODULE__" { b.expr(expr) } else { b.refer(Role::Type, node.text(), node.start(), expr) }
}

/// An alias has a name of its own, apart from those of the modules that happen to lie within this one.
fn bind_alias<'t>(b: &mut Builder<'t>, name: &str, module: ExprId) {
    b.import(b.compose(&["alias ", name]), module, Extent::Block, BindingFlags::empty());
}

pub(super) fn module<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (written, body) = (node.child("arguments").first(), node.child("do_block"));
    let is_implementation = keyword(node) == "defimpl";
    let subject = option(node, "for");
    let name = if subject.is("alias") { b.compose(&[written.text(), ".", subject.text()]) } else { written.text() };
    let name = name.trim_start_matches("__MODULE__.");
    if is_implementation {
        b.visit(node.child("arguments"));
    } else if b.is_within(ScopeKind::Namespace) {
        let first = name.split('.').next().unwrap_or(name);
        let inner = b.namespace_at(b.compose(&[&b.namespace_path(), ".", first]));
        bind_alias(b, first, inner);
    }
    let doc = body.children().find_map(|statement| documentation(statement, "moduledoc")).unwrap_or_default();
    let decl = Decl::new(Kind::Module, node, written).named(name).body(body).doc(doc).flags(DefFlags::PUBLIC);
    let def = b.define(decl.unbound());
    b.namespace(def, name, |b| {
        let mut run = Run::default();
        for statement in body.children() {
            run.doc = documentation(statement, "doc").unwrap_or(run.doc);
            run.overrides |= is_implementation || keyword(statement.field("operand")) == "impl";
            if functions::is_definition(statement) {
                functions::clause(b, statement, &mut run);
            } else {
                b.visit(statement);
            }
        }
    });
}

fn documentation<'t>(statement: Node<'t>, attribute: &str) -> Option<&'t str> {
    let call = statement.field("operand");
    let text = call.child("arguments").first();
    (keyword(call) == attribute && matches!(text.kind(), "string" | "sigil")).then(|| unquote(text.text()))
}

/// What follows `@`. In a type, what looks like a call is none.
pub(super) fn attribute<'t>(b: &mut Builder<'t>, call: Node<'t>) {
    let arguments = call.child("arguments");
    match keyword(call) {
        "spec" | "type" | "typep" | "opaque" | "callback" | "macrocallback" => {
            let def = declared(b, call);
            let modules = arguments.descendants().filter(|part| part.is("alias"));
            b.inside(def, |b| modules.for_each(|module| _ = named(b, module)));
        }
        "behaviour" => {
            let module = b.visit(arguments.first());
            b.mark(module, Role::Inherit);
        }
        _ => {
            let name = call.parent().start()..call.field("target").end();
            let value = b.visit_last(arguments);
            b.note_token(name.clone(), WordKind::Binding);
            b.assign_variable(b.source(name.clone()), name, value);
        }
    }
}

/// `@type name :: ..` and `@callback name(..) :: ..`, which no call goes to.
fn declared<'t>(b: &mut Builder<'t>, call: Node<'t>) -> DefId {
    let (kind, flags) = match keyword(call) {
        "type" | "opaque" => (Kind::TypeAlias, DefFlags::PUBLIC),
        "typep" => (Kind::TypeAlias, DefFlags::PRIVATE),
        "callback" | "macrocallback" => (Kind::Function, DefFlags::PUBLIC | DefFlags::ABSTRACT),
        _ => return DefId::NONE,
    };
    let whole = call.child("arguments").first();
    let head = if whole.has("when") { whole.field("left") } else { whole }.field("left");
    let name = head.field("target").or(head);
    if !name.is("identifier") || name.text() == "unquote" {
        return DefId::NONE;
    }
    b.define(Decl::new(kind, call.parent(), name).flags(flags).unbound())
}

/// `alias`, `import`, `require` and `use`.
pub(super) fn directive<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let written = node.child("arguments").first();
    written.following().filter(|_| keyword(node) == "use").for_each(|setting| _ = b.visit(setting));
    let group = written.field("right");
    if group.is("tuple") {
        for member in group.children() {
            let path = b.compose(&[written.field("left").text(), ".", member.text()]);
            bring_in(b, node, path, member);
        }
    } else if written.is("alias") || written.text().starts_with("__MODULE__") {
        bring_in(b, node, written.text(), written);
    }
}

fn bring_in<'t>(b: &mut Builder<'t>, directive: Node<'t>, path: &'t str, token: Node<'t>) {
    let path = specifier(b, path);
    let (module, renamed) = (b.module(path, token.start()), option(directive, "as"));
    match keyword(directive) {
        "import" => b.import(Binding::WILDCARD, module, Extent::After(directive.end()), BindingFlags::empty()),
        // It may define functions that no text of this module shows.
        "use" => b.bind("<use>", module, Extent::Block, BindingFlags::VALUE),
        _ if renamed.exists() => bind_alias(b, renamed.text(), module),
        "alias" => bind_alias(b, path.rsplit('.').next().unwrap_or(path), module),
        _ => {}
    }
}
