//! Functions, initialisers, subscripts and closures.

use rutter_model::{BindingFlags, DefFlags, ExprId, Kind, ParamFlags, WordKind};

use super::declarations::{attributes, declared, owner};
use super::flow::tail;
use super::operators::value;
use super::properties::accessors;
use super::types::{result_of, ty, type_in, type_parameters};
use super::word;
use crate::builder::{Builder, Extent, UNKNOWN};
use crate::tree::Node;

/// No closure has more parameters than this by number.
const MOST_NUMBERED: usize = 32;

pub(super) fn function<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (kind, name) = match node.kind() {
        "init_declaration" => (Kind::Constructor, node.child("init")),
        "deinit_declaration" => (Kind::Function, node.child("deinit")),
        "subscript_declaration" => (Kind::Function, node.child("subscript")),
        "macro_declaration" => (Kind::Macro, node.child("simple_identifier")),
        _ => (Kind::Function, node.field("name")),
    };
    let (body, result) = (node.child("function_body").or(node.child("computed_property")), result_of(node));
    // The language calls these where no name is written.
    let is_unnamed = kind == Kind::Function && (!name.is("simple_identifier") || name.text() == "callAsFunction");
    let decl = declared(kind, node, name)
        .body(body)
        .typed(result)
        .flag_if(DefFlags::STATIC, node.has("class"))
        .flag_if(DefFlags::ASYNC, node.has("async"))
        .flag_if(DefFlags::ABSTRACT, owner(node).is("protocol_declaration") && !node.has("function_body"))
        .flag_if(DefFlags::DECORATED, is_unnamed)
        .flag_if(DefFlags::TEST, is_test(node, name.text()));
    let def = b.define(if kind == Kind::Macro { decl.unbound() } else { decl });
    if kind == Kind::Macro {
        b.bind_def(b.compose(&["#", name.text()]), def, UNKNOWN, Extent::Block, BindingFlags::VALUE);
    }
    b.decorate_all(def, attributes(node));
    b.function(def, |b| {
        type_parameters(b, node);
        let is_labelled = kind != Kind::Function || name.is("simple_identifier");
        node.all("parameter").for_each(|each| parameter(b, each, is_labelled));
        let declared = if kind == Kind::Constructor { b.this() } else { ty(b, result) };
        let returned = b.of(declared);
        b.result(returned);
        if body.is("computed_property") { accessors(b, body, returned) } else { statements(b, body) }
    });
}

/// XCTest runs each such method of a test case.
fn is_test(node: Node<'_>, name: &str) -> bool {
    let class = owner(node);
    let is_case = || {
        class.field("name").text().ends_with("Tests") || class.child("inheritance_specifier").text().contains("Test")
    };
    name.starts_with("test") && !node.has("parameter") && is_case()
}

/// One of an operator or a subscript has a label only where one is written beside its name.
fn parameter<'t>(b: &mut Builder<'t>, node: Node<'t>, is_labelled: bool) {
    let (name, outer, written) = (node.field("name"), node.field("external_name"), type_in(node));
    let label = if is_labelled { outer.or(name) } else { outer };
    let has_label = !matches!(label.text(), "" | "_");
    let default = node.following().next().filter(|next| next.role() == "default_value");
    let mut flags = if has_label { ParamFlags::KEYWORD_ONLY } else { ParamFlags::POSITIONAL_ONLY };
    flags.set(ParamFlags::OPTIONAL, default.is_some());
    flags.set(ParamFlags::VARIADIC, node.has("..."));
    flags.set(ParamFlags::MUTABLE, node.child("parameter_modifiers").text().contains("inout"));
    // The caller writes a plain value for one that is wrapped into a closure.
    let is_wrapped = node.child("parameter_modifiers").text().contains("@autoclosure");
    let declared = ty(b, if is_wrapped { result_of(written) } else { written });
    let each = b.unbound_param(b.source(word(if has_label { label } else { name })), declared, flags);
    b.param_written(written, default);
    b.decorate_last_param([node.previous()].into_iter().filter(|before| before.is("attribute")));
    let default = value(b, default.unwrap_or(node.absent()), each);
    b.expect(default, each);
    let held = match node.has("...") {
        true => b.container("Array", &[each]),
        false if is_wrapped => b.closure(|b| b.result(each)),
        false => each,
    };
    b.bind(b.source(word(name)), held, Extent::After(node.end()), BindingFlags::VALUE | BindingFlags::DECLARED);
}

/// The body in `node`, which returns its value if it is one expression.
pub(super) fn statements<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let list = node.child("statements");
    let result = tail(b, list, b.declared_result());
    if list.first() == list.last() && !list.first().is("control_transfer_statement") {
        b.returns(result);
    }
}

pub(super) fn closure<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let signature = node.field("type");
    let capture = |item: Node<'t>| {
        let name = item.field("name");
        let held = b.visit(item.field("value").or(name));
        item.has("=").then_some((name, held))
    };
    let captures: Vec<_> = node.field("captures").children().filter_map(capture).collect();
    b.closure(|b| {
        captures.into_iter().for_each(|(name, held)| b.local(name.text(), held, name.end()));
        for parameter in signature.child("lambda_function_type_parameters").children() {
            let declared = ty(b, type_in(parameter));
            b.param(b.source(word(parameter.field("name"))), declared, ParamFlags::empty());
        }
        for index in 0..if signature.exists() { 0 } else { numbered(node) } {
            b.param(b.compose(&["$", &index.to_string()]), UNKNOWN, ParamFlags::OPTIONAL);
        }
        let result = ty(b, result_of(signature));
        b.result_type(result);
        statements(b, node);
    })
}

/// How many of `$0`, `$1` and so on a closure has.
fn numbered(closure: Node<'_>) -> usize {
    let (mut count, mut pending) = (0, vec![closure]);
    while let Some(node) = pending.pop() {
        let number = node.text().strip_prefix('$').filter(|_| node.is("simple_identifier"));
        count = count.max(number.and_then(|number| number.parse::<u8>().ok()).map_or(0, |last| usize::from(last) + 1));
        pending.extend(node.children().filter(|child| !child.is("lambda_literal")));
    }
    count.min(MOST_NUMBERED)
}

/// A variable that holds from the offset `at` on. One among a script's own statements is no member of its module.
pub(super) fn local<'t>(b: &mut Builder<'t>, name: Node<'t>, held: ExprId, at: u32) {
    let text = b.source(word(name));
    if b.in_function() {
        b.local(text, held, at);
    } else {
        b.note_token(word(name), WordKind::Binding);
        b.narrow(text, held, b.rest_of_block(at));
    }
}
