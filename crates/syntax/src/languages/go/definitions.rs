//! Functions, methods and named types.

use rutter_model::{BindingFlags, DefFlags, DefId, Expr, ExprId, Kind, ParamFlags};

use super::types::{self, base_name};
use crate::builder::{Builder, Decl, Exprs, Extent, UNKNOWN};
use crate::tree::Node;

/// A definition that is public if its name is capitalised.
pub(super) fn declare<'t>(kind: Kind, node: Node<'t>, name: Node<'t>) -> Decl<'t> {
    // A lone specification includes its keyword.
    let is_lone = node.parent().kind().ends_with("_declaration") && !node.parent().has("(");
    let is_spec = node.kind().ends_with("_spec") || node.is("type_alias");
    Decl::new(kind, if is_spec && is_lone { node.parent() } else { node }, name)
        .flag_if(DefFlags::PUBLIC, name.text().starts_with(char::is_uppercase))
}

pub(super) fn function<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let name = node.field("name");
    let is_test = ["Test", "Benchmark", "Fuzz"].iter().any(|prefix| name.text().starts_with(prefix))
        && node.field("parameters").text().contains("testing.");
    let decl = declare(Kind::Function, node, name)
        .body(node.field("body"))
        .typed(node.field("result"))
        .flag_if(DefFlags::TEST, is_test);
    // The runtime calls each `init`, and no code can.
    let is_init = name.text() == "init" && node.is("function_declaration");
    let def = b.define(if is_init { decl.flags(DefFlags::DECORATED).unbound() } else { decl });
    function_scope(b, def, node);
}

pub(super) fn receiver_type(method: Node<'_>) -> Node<'_> {
    let mut ty = method.field("receiver").first().field("type");
    while matches!(ty.kind(), "pointer_type" | "parenthesized_type") {
        ty = ty.first();
    }
    ty
}

/// Methods that follow each other and have one receiver type.
pub(super) fn methods<'t>(b: &mut Builder<'t>, run: &[Node<'t>]) {
    let receiver = receiver_type(run[0]);
    let name = base_name(receiver);
    b.extension(name.text(), |b| {
        let parameter = |name: Node<'t>| {
            b.type_param(name.text(), UNKNOWN);
            let parameter = b.lookup(name.text(), name.start());
            b.expr(parameter)
        };
        let parameters: Exprs = receiver.field("type_arguments").children().map(parameter).collect();
        let generic = b.outer_lookup(name.text());
        let subject = b.apply(generic, &parameters);
        b.extend(subject);
        run.iter().for_each(|&method| function(b, method));
    });
}

/// The signature and body of a function, a closure, or the type of one.
pub(super) fn function_scope<'t>(b: &mut Builder<'t>, def: DefId, node: Node<'t>) -> ExprId {
    b.function(def, |b| {
        type_parameters(b, node);
        if node.is("method_declaration") {
            let ty = b.visit(receiver_type(node));
            b.param(node.field("receiver").first().field("name").text(), ty, ParamFlags::RECEIVER);
            b.param_written(node.field("receiver").first().field("type"), node.absent());
        }
        for (name, ty, group) in parameters(b, node.field("parameters")) {
            if group.is("variadic_parameter_declaration") {
                b.unbound_param(name, ty, ParamFlags::VARIADIC);
                let all = b.builtin("_slice", &[ty]);
                let all = b.of(all);
                b.bind(name, all, Extent::Block, BindingFlags::VALUE);
            } else {
                b.param(name, ty, ParamFlags::empty());
            }
            b.param_written(group.field("type"), node.absent());
        }
        results(b, node.field("result"));
        b.visit(node.field("body"));
    })
}

/// Each name with its type, and the group that declares it.
fn parameters<'t>(b: &mut Builder<'t>, list: Node<'t>) -> Vec<(&'t str, ExprId, Node<'t>)> {
    let mut all = Vec::new();
    for group in list.children() {
        let ty = b.visit(group.field("type"));
        all.push((group.field("name").text(), ty, group));
        all.extend(group.fields("name").skip(1).map(|name| (name.text(), ty, group)));
    }
    all
}

fn results<'t>(b: &mut Builder<'t>, result: Node<'t>) {
    let named = if result.is("parameter_list") {
        parameters(b, result)
    } else {
        Vec::from_iter(result.exists().then(|| ("", b.visit(result), result)))
    };
    let mut values = Exprs::new();
    for (name, ty, _) in named {
        let value = b.of(ty);
        b.local(name, value, result.end());
        values.push(value);
    }
    let value = if let [only] = values[..] { only } else { b.tuple(&values) };
    b.result(value);
}

fn type_parameters<'t>(b: &mut Builder<'t>, owner: Node<'t>) {
    for group in owner.field("type_parameters").children() {
        let bound = b.visit(group.field("type"));
        group.fields("name").for_each(|name| b.type_param(name.text(), bound));
    }
}

pub(super) fn named_type<'t>(b: &mut Builder<'t>, spec: Node<'t>) {
    let ty = spec.field("type");
    let (kind, body) = match ty.kind() {
        "struct_type" => (Kind::Struct, ty.first()),
        "interface_type" => (Kind::Interface, ty.child("{")),
        _ => (Kind::TypeAlias, ty.absent()),
    };
    // As a value, its name converts.
    let decl = declare(kind, spec, spec.field("name")).body(body).typed((kind == Kind::TypeAlias).then_some(ty));
    let def = b.define(decl.binding(BindingFlags::VALUE));
    b.class(def, |b| {
        type_parameters(b, spec);
        if kind != Kind::TypeAlias {
            return types::members(b, ty);
        }
        // It has the fields and elements of the type that it is made from, but is no subtype of that.
        let underlying = b.visit(ty);
        let name = if matches!(b.read(underlying), Expr::Function(_)) { "<call>" } else { "<underlying>" };
        let value = b.of(underlying);
        b.bind(name, value, Extent::Block, BindingFlags::VALUE);
    });
}

pub(super) fn alias<'t>(b: &mut Builder<'t>, spec: Node<'t>) {
    b.type_alias(
        declare(Kind::TypeAlias, spec, spec.field("name")).typed(spec.field("type")).binding(BindingFlags::VALUE),
        |b| {
            type_parameters(b, spec);
            b.visit(spec.field("type"))
        },
    );
}
