//! Bash. Functions belong to the whole script wherever they are written. A variable is bound as
//! `$name`, since it may share its name with a function.

mod repair;

use rutter_model::{Binding, BindingFlags, DefFlags, Expr, ExprId, Kind, ParamFlags, Role, ScopeId};

use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::tree::Node;
use crate::{Language, Lexicon};

pub(super) static BASH: Language = Language::new("bash", || tree_sitter_bash::LANGUAGE.into(), visit)
    .aliases(&["shell", "sh"])
    .lexicon(Lexicon::HASH_COMMENTS)
    .extensions(&[".sh", ".bash"])
    .repairs(repair::RULES)
    .interpreters(&["bash", "sh", "dash", "ash", "ksh"]);

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "function_definition" => function(b, node),
        "command" => command(b, node),
        "variable_assignment" => assignment(b, node),
        "variable_name" if node.parent().is("declaration_command") && is_local(b, node.parent()) => local(b, node),
        "variable_name" if node.role() == "variable" && b.in_function() => local(b, node),
        "variable_name" if !node.text().starts_with(|c: char| c.is_ascii_digit()) => {
            let variable = b.lookup(b.compose(&["$", node.text()]), node.start());
            b.refer(Role::Value, node.text(), node.start(), variable);
        }
        _ => _ = b.visit_children(node),
    }
    UNKNOWN
}

fn function<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, body) = (node.field("name"), node.field("body"));
    let decl = Decl::new(Kind::Function, node, name).body(body).unbound();
    let def = b.define(decl.flag_if(DefFlags::PUBLIC, !name.text().starts_with('_')));
    b.bind_def_in(ScopeId::FILE, name.text(), def, UNKNOWN, BindingFlags::VALUE);
    b.function(def, |b| {
        b.unbound_param("@", UNKNOWN, ParamFlags::VARIADIC);
        b.visit(body);
    });
}

fn is_local(b: &Builder<'_>, declaration: Node<'_>) -> bool {
    b.in_function() && ["local", "declare", "typeset"].iter().any(|keyword| declaration.has(keyword))
}

fn local<'t>(b: &mut Builder<'t>, name: Node<'t>) {
    b.bind(b.compose(&["$", name.text()]), UNKNOWN, Extent::Assigned(name.start()), BindingFlags::VALUE);
}

fn assignment<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, around) = (node.field("name"), node.parent());
    let bound = b.compose(&["$", name.text()]);
    if is_local(b, around) {
        local(b, name);
    } else if name.is("variable_name") && !b.in_function() && !around.is("command") && !b.is_bound(bound) {
        let kind = if around.has("readonly") { Kind::Constant } else { Kind::Variable };
        let whole = if around.is("declaration_command") { around } else { node };
        let def = b.define(Decl::new(kind, whole, name).flags(DefFlags::PUBLIC).unbound());
        b.bind_def(bound, def, UNKNOWN, Extent::Block, BindingFlags::VALUE);
    } else {
        b.visit(name);
    }
    b.visit(node.field("value"));
}

fn command<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, first) = (node.field("name").first(), node.field("argument"));
    b.visit_children(node);
    if matches!(name.text(), "source" | ".") && first.exists() {
        let script = b.module(first.text().trim_matches(['"', '\'']), first.start());
        b.mark(script, Role::Import);
        return b.bind_def_in(ScopeId::FILE, Binding::WILDCARD, rutter_model::DefId::NONE, script, BindingFlags::ALIAS);
    }
    if name.is("word") && !name.text().contains('/') {
        let (callee, any) = (b.name(name), b.expr(Expr::Spread(UNKNOWN)));
        b.call(callee, &[any]);
    }
    // A function may be handed to a command that will run it.
    let takes_function = |argument: Node<'_>| match name.text() {
        "trap" => argument == first,
        "complete" | "compgen" => argument.previous().text() == "-F",
        _ => false,
    };
    for argument in node.fields("argument") {
        let text = argument.text().trim_start_matches(['"', '\'']);
        let word = text.split(['"', '\'', ' ', ';']).next().unwrap_or(text);
        let is_text = matches!(name.text(), "echo" | "printf");
        if takes_function(argument) || (argument.is("word") && !is_text && b.binder(word).is_some()) {
            let function = b.lookup(word, argument.start());
            b.refer(Role::Value, word, argument.start(), function);
        }
    }
}
