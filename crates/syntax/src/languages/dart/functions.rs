//! Parameters, bodies, closures, and what a constructor runs before its body.

use rutter_model::{BindingFlags, DefId, Expr, ExprId, ParamFlags};

use super::selectors::{arguments, value};
use super::types::{self, ty, type_in};
use crate::builder::{Builder, Extent, UNKNOWN};
use crate::tree::Node;

/// Declares each parameter in `list`, and gives a value of the first.
pub(super) fn parameters<'t>(b: &mut Builder<'t>, list: Node<'t>) -> ExprId {
    let optional = list.child("optional_formal_parameters");
    let all = list.all("formal_parameter").chain(optional.all("formal_parameter"));
    let values: Vec<_> = all.map(|node| parameter(b, node)).collect();
    values.first().copied().unwrap_or(UNKNOWN)
}

fn parameter<'t>(b: &mut Builder<'t>, whole: Node<'t>) -> ExprId {
    let node = whole.child("constructor_param").or(whole.child("super_formal_parameter")).or(whole);
    let (name, mut written) = (node.child("identifier"), type_in(node));
    // The grammar may take the keyword for a type.
    let is_required = whole.previous().is("required") || written.text() == "required";
    if written.text() == "required" {
        written = node.absent();
    }
    let default = whole.following().next().filter(|next| matches!(next.previous().kind(), "=" | ":"));
    let mut flags = if whole.parent().has("{") { ParamFlags::KEYWORD_ONLY } else { ParamFlags::POSITIONAL_ONLY };
    flags.set(ParamFlags::OPTIONAL, whole.parent().is("optional_formal_parameters") && !is_required);
    let mut declared = ty(b, written);
    if node.has("formal_parameter_list") {
        declared = b.closure(|b| {
            parameters(b, node.child("formal_parameter_list"));
            b.result_type(declared);
        });
    }
    // `this.name` and `super.name` take the type of their field.
    if node != whole {
        let this = b.this();
        let instance = b.of(this);
        let field = if node.has("this") { b.member(instance, name) } else { b.implied_member(instance, name.text()) };
        b.assign(field, UNKNOWN);
        declared = if written.exists() { declared } else { b.type_of(field) };
    }
    let each = b.unbound_param(name.text(), declared, flags);
    b.param_written(types::extent(written), default.map(super::selectors::extent));
    b.decorate_last_param(whole.all("annotation"));
    let default = value(b, default.unwrap_or(node.absent()));
    b.expect(default, each);
    if node == whole {
        b.bind(name.text(), each, Extent::After(whole.end()), BindingFlags::VALUE);
    }
    each
}

pub(super) fn body<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let result = value(b, node.first());
    if node.has("=>") {
        b.returns(result);
    }
}

/// A function expression, which is the body of `def` if that is one.
pub(super) fn closure<'t>(b: &mut Builder<'t>, def: DefId, node: Node<'t>) -> ExprId {
    b.function(def, |b| {
        types::parameters(b, node.child("type_parameters"));
        parameters(b, node.child("formal_parameter_list"));
        body(b, node.field("body"));
        if node.field("body").has("async") {
            b.wrap_result(|b, result| {
                let awaited = b.unwrap(result, "__await");
                b.container("Future", &[awaited])
            });
        }
    })
}

/// `factory Shape.disc() = Disc.plain;` names the constructor that it stands for.
pub(super) fn redirection<'t>(b: &mut Builder<'t>, signature: Node<'t>) {
    let mut names = signature.child("=").following().filter(|part| part.kind().ends_with("identifier")).peekable();
    let mut base = None;
    while let Some(name) = names.next() {
        let callee = match base {
            Some(base) => b.member(base, name),
            None => b.name(name),
        };
        base = Some(callee);
        if names.peek().is_none() {
            let any = b.expr(Expr::Spread(UNKNOWN));
            b.call(callee, &[any]);
        }
    }
    for list in signature.all("type_arguments") {
        types::arguments(b, list);
    }
}

/// What follows the colon of a constructor.
pub(super) fn initialisers<'t>(b: &mut Builder<'t>, list: Node<'t>) {
    let class = list.ancestors().find(|around| around.kind().ends_with("_body")).unwrap_or(list).parent();
    for entry in list.all("initializer_list_entry").chain([list].into_iter().filter(|it| it.is("redirection"))) {
        let (first, this) = (entry.first(), b.this());
        if first.is("field_initializer") {
            let instance = b.of(this);
            let name = first.child("identifier");
            let (field, given) = (b.member(instance, name), value(b, name.following().next().unwrap_or(name.absent())));
            b.expect(given, field);
            b.assign(field, given);
        } else if entry.has("arguments") {
            let called = if first.is("this") { this } else { superclass(b, class) };
            let (constructor, args) = (entry.child("identifier"), arguments(b, entry.child("arguments")));
            if constructor.exists() {
                let instance = b.of(called);
                let class = b.type_of(instance);
                let callee = b.member(class, constructor);
                b.call(callee, &args);
            } else {
                b.implied_construct(first, called, &args);
            }
        } else {
            b.visit(first);
        }
    }
}

fn superclass<'t>(b: &mut Builder<'t>, class: Node<'t>) -> ExprId {
    match type_in(class.child("superclass")) {
        written if written.exists() => types::implied(b, written),
        _ => b.builtin("Object", &[]),
    }
}
