//! Bash. Functions belong to the whole script wherever they are written. A variable is bound as
//! `$name`, since it may share its name with a function.

mod repair;
mod signs;

use rutter_model::{
    Binding, BindingFlags, DefFlags, DefId, ExprId, Kind, LiteralKind, ParamFlags, Role, ScopeId, Span, WordKind,
};

use crate::builder::{Builder, Decl, Exprs, Extent, Spanned, UNKNOWN};
use crate::tree::{Hole, Node};
use crate::{Language, Lexicon};

pub(super) static BASH: Language = Language::new("bash", || tree_sitter_bash::LANGUAGE.into(), visit)
    .aliases(&["shell", "sh"])
    .lexicon(Lexicon::HASH_COMMENTS)
    .error_signs(&signs::SIGNS)
    .extensions(&[".sh", ".bash"])
    .repairs(repair::RULES)
    .interpreters(&["bash", "sh", "dash", "ash", "ksh"]);

fn visit<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "function_definition" => function(b, node),
        "command" => return command(b, node),
        "variable_assignment" => assignment(b, node),
        "variable_name" if node.parent().is("declaration_command") && is_local(b, node.parent()) => {
            local(b, node, UNKNOWN)
        }
        "variable_name" if node.role() == "variable" && b.in_function() => local(b, node, UNKNOWN),
        _ => return word(b, node),
    }
    UNKNOWN
}

fn word<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "variable_name" if !node.text().starts_with(|c: char| c.is_ascii_digit()) => {
            let variable = b.lookup(b.compose(&["$", node.text()]), node.start());
            b.refer(Role::Value, node.text(), node.start(), variable)
        }
        "variable_name" | "special_variable_name" => b.local_use(b.compose(&["$", node.text()]), node),
        "word" => b.bare_word(node),
        "number" if node.is_leaf() => b.scalar(LiteralKind::Number, node.text(), UNKNOWN),
        "raw_string" | "ansi_c_string" => b.scalar(LiteralKind::String, b.source(node.between_quotes()), UNKNOWN),
        "string" | "heredoc_body" => {
            let content = if node.is("string") { node.between_quotes() } else { node.span() };
            // The token that opens one may take in the blank before it.
            let hole =
                |part: Node<'t>| Hole(Span::new(part.end() - part.text().trim_start().len() as u32, part.end()), part);
            let holes = node.children().filter(|part| !part.kind().ends_with("_content")).map(hole);
            b.interpolated(content, holes, UNKNOWN, |b, Hole(_, value)| b.visit(value))
        }
        "concatenation" => {
            let parts = b.visit_each(node);
            b.joined(&parts, UNKNOWN)
        }
        "array" => b.visit_list(node),
        "simple_expansion" | "expansion" | "command_substitution" | "command_name"
            if !node.nth(1).exists() && !node.has("#") =>
        {
            b.visit(node.first())
        }
        "expansion" if node.has(":-") || node.has("-") => {
            let sides = b.visit_each(node);
            b.either(&sides)
        }
        _ => b.visit_children(node),
    }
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

fn local<'t>(b: &mut Builder<'t>, name: Node<'t>, value: ExprId) {
    b.note_token(name, WordKind::Binding);
    b.bind(b.compose(&["$", name.text()]), value, Extent::Assigned(name.start()), BindingFlags::VALUE);
}

fn assignment<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, around) = (node.field("name"), node.parent());
    let (bound, value) = (b.compose(&["$", name.text()]), b.visit(node.field("value")));
    if is_local(b, around) {
        local(b, name, value);
    } else if name.is("variable_name") && !b.in_function() && !around.is("command") && !b.is_bound(bound) {
        let kind = if around.has("readonly") { Kind::Constant } else { Kind::Variable };
        let whole = if around.is("declaration_command") { around } else { node };
        let decl =
            Decl::new(kind, whole, name).flags(DefFlags::PUBLIC).flag_if(DefFlags::READONLY, kind == Kind::Constant);
        let def = b.define(decl.unbound());
        b.bind_def(bound, def, value, Extent::Block, BindingFlags::VALUE);
    } else {
        let target = if name.is("subscript") {
            b.element_target(name, name.field("name"), [name.field("index")])
        } else {
            b.visit(name)
        };
        b.assign(target, value);
    }
}

fn command<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (name, first) = (node.field("name").first(), node.field("argument"));
    let (mut program, mut args) = (UNKNOWN, Exprs::new());
    for part in node.children() {
        match (part.role(), b.visit(part)) {
            ("name", value) => program = value,
            ("argument", value) => args.push(value),
            _ => {}
        }
    }
    if matches!(name.text(), "source" | ".") && first.exists() {
        let script = b.module(first.text().trim_matches(['"', '\'']), first.start());
        b.mark(script, Role::Import);
        b.bind_def_in(ScopeId::FILE, Binding::WILDCARD, DefId::NONE, script, BindingFlags::ALIAS);
        return b.keyword_call("source", &args, UNKNOWN);
    }
    handed_functions(b, node);
    let last = name.text().trim_matches(['"', '\'']).rsplit('/').next().unwrap_or_default();
    if name.is("word") && last == name.text() {
        let callee = b.name(name);
        b.call(callee, &args)
    } else if last.contains(['$', '`', ')', '}']) {
        args.insert(0, program);
        b.keyword_call("command", &args, UNKNOWN)
    } else {
        b.keyword_call(last, &args, UNKNOWN)
    }
}

/// A function may be handed to a command that will run it.
fn handed_functions<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, first) = (node.field("name").first(), node.field("argument"));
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
