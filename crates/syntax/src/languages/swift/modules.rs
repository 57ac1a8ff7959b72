//! What says which module a file is in and which it sees. Each is a setting of the file.

use rutter_model::{BindingFlags, DefId, Expr, ScopeId};

use crate::builder::Builder;
use crate::tree::Node;

fn setting<'t>(b: &mut Builder<'t>, key: &'static str, value: &'t str) {
    let text = b.str(value);
    let text = b.expr(Expr::Text(text));
    b.bind_def_in(ScopeId::FILE, key, DefId::NONE, text, BindingFlags::VALUE);
}

pub(super) fn import<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let module = node.child("identifier").first();
    b.module(module.text(), module.start());
    setting(b, "<import>", module.text());
    for modifier in node.child("modifiers").children() {
        match modifier.text() {
            "@testable" => setting(b, "<testable>", module.text()),
            "@_exported" => setting(b, "<export>", module.text()),
            _ => {}
        }
    }
}

/// Records `.target(name: "Shop", path: "Code")` in a package's manifest, as its name and its path on two lines.
pub(super) fn target<'t>(b: &mut Builder<'t>, callee: &str, arguments: Node<'t>) {
    let is_target = matches!(callee, "target" | "executableTarget" | "testTarget" | "macro" | "plugin");
    if !is_target || !b.is_declared("<import>", arguments.start()) {
        return;
    }
    let given = |label: &str| {
        let argument = arguments.children().find(|argument| argument.field("name").text() == label);
        argument
            .map(Node::last)
            .filter(|value| value.is("line_string_literal"))
            .map(|value| value.text().trim_matches('"'))
    };
    if let Some(name) = given("name") {
        let both = b.compose(&[name, "\n", given("path").unwrap_or_default()]);
        setting(b, "<target>", both);
    }
}
