//! Functions and macros. All the clauses of one are one definition.

use rutter_model::{BindingFlags, DefFlags, DefId, Expr, Kind, ParamFlags, Role};

use super::calls::with_arity;
use super::{keyword, option};
use crate::builder::{Builder, Decl, Exprs, Extent, UNKNOWN};
use crate::text::unquote;
use crate::tree::Node;

/// What the statements so far say about the next clause of a module.
#[derive(Default)]
pub(super) struct Run<'t> {
    pub(super) doc: &'t str,
    pub(super) overrides: bool,
    /// The function that the clause before belongs to, with its name and arity.
    last: Option<(&'t str, usize, DefId)>,
}

pub(super) fn is_definition(node: Node<'_>) -> bool {
    matches!(keyword(node), "def" | "defp" | "defmacro" | "defmacrop" | "defguard" | "defguardp" | "defdelegate")
}

pub(super) fn clause<'t>(b: &mut Builder<'t>, node: Node<'t>, run: &mut Run<'t>) {
    let header = node.child("arguments").first();
    let head = if header.has("when") { header.field("left") } else { header };
    let (name, list) = (head.field("target").or(head), head.child("arguments"));
    let arity = list.children().count();
    let (doc, overrides) = (std::mem::take(&mut run.doc), std::mem::take(&mut run.overrides));
    let known = run.last.filter(|&(last, count, _)| (last, count) == (name.text(), arity)).map(|(.., def)| def);
    let def = match known {
        Some(def) => b.continue_definition(def, node),
        None if name.is("identifier") && name.text() != "unquote" => define(b, node, name, list, doc, overrides),
        None => DefId::NONE,
    };
    run.last = Some((name.text(), arity, def));
    b.inside(def, |b| {
        b.function(if known.is_some() { DefId::NONE } else { def }, |b| {
            for parameter in list.children() {
                let flags = if has_default(&parameter) { ParamFlags::OPTIONAL } else { ParamFlags::empty() };
                let name = if has_default(&parameter) { parameter.field("left") } else { parameter };
                b.unbound_param(if name.is("identifier") { name.text() } else { "" }, UNKNOWN, flags);
                b.param_written(node.absent(), has_default(&parameter).then(|| parameter.field("right")));
                b.visit(parameter);
            }
            if header != head {
                b.visit(header.field("right"));
            }
            if keyword(node) == "defdelegate" {
                delegate(b, node, name, arity);
            } else {
                header.following().chain([node.child("do_block")]).for_each(|body| _ = b.visit(body));
            }
        })
    });
}

fn has_default(parameter: &Node<'_>) -> bool {
    parameter.field("operator").text() == "\\\\"
}

fn define<'t>(
    b: &mut Builder<'t>,
    node: Node<'t>,
    name: Node<'t>,
    list: Node<'t>,
    doc: &'t str,
    overrides: bool,
) -> DefId {
    let kind = if matches!(keyword(node), "def" | "defp" | "defdelegate") { Kind::Function } else { Kind::Macro };
    let visibility = if keyword(node).ends_with('p') { DefFlags::PRIVATE } else { DefFlags::PUBLIC };
    let decl = Decl::new(kind, node, name).body(node.child("do_block").or(option(node, "do").parent())).doc(doc);
    let def = b.define(decl.flags(visibility).flag_if(DefFlags::OVERRIDE, overrides).unbound());
    let most = list.children().count();
    for arity in most - list.children().filter(has_default).count()..=most {
        b.bind_def(with_arity(b, name.text(), arity), def, UNKNOWN, Extent::Block, BindingFlags::VALUE);
    }
    def
}

/// `defdelegate total(cart), to: Cart, as: :sum`
fn delegate<'t>(b: &mut Builder<'t>, node: Node<'t>, name: Node<'t>, arity: usize) {
    let (base, token) = (b.visit(option(node, "to")), option(node, "as").or(name));
    let target = token.text().trim_start_matches(':');
    let member = Expr::Member { base, name: b.str(with_arity(b, target, arity)) };
    let callee = b.refer(Role::Value, target, token.start(), member);
    let args: Exprs =
        name.parent().child("arguments").children().map(|parameter| b.spanned(parameter, |_| UNKNOWN)).collect();
    b.call(callee, &args);
}

/// `test "adds up" do … end`
pub(super) fn test<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (title, body) = (node.child("arguments").first(), node.child("do_block"));
    let decl = Decl::new(Kind::Function, node, title).named(unquote(title.text())).body(body);
    let def = b.define(decl.flags(DefFlags::TEST).unbound());
    b.function(def, |b| _ = b.visit(body));
}
