//! Macros: their definitions, their uses, and the methods that they give to the types they are used on.

use rutter_model::{BindingFlags, CompoundKind, DefFlags, DefId, Expr, ExprId, Kind, Role};

use super::{attributes, imports, items, templates, tokens};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn definition<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let decl = attributes::decl(Kind::Macro, node).body(node.field("body").or(node.child("{")).or(node.child("(")));
    let def = b.define(decl.unbound());
    attributes::decorate(b, def, node);
    // Macros have names of their own, so this binding serves neither as a value nor as a type.
    b.bind_def(node.field("name").text(), def, UNKNOWN, Extent::Block, BindingFlags::empty());
    let siblings = node.following().map(|next| if next.is("expression_statement") { next.first() } else { next });
    let uses: Vec<_> = siblings.filter(|call| call.field("macro").text() == node.field("name").text()).collect();
    // Items with names of their own belong to the module if that is where the macro is used.
    let templates = b.inside(def, |b| if uses.is_empty() { b.block(node, |b| body(b, node)) } else { body(b, node) });
    if !uses.is_empty() {
        declare_types(b, node);
    }
    instantiate(b, node, &uses, &templates);
}

/// The types with names of their own in rules that could not be read as items. Their `impl` may stand outside.
fn declare_types<'t>(b: &mut Builder<'t>, definition: Node<'t>) {
    for token in definition.all("macro_rule").flat_map(|rule| rule.field("right").tokens()) {
        let (keyword, is_public) = (token.previous(), token.previous().previous().text() == "pub");
        let kind = match keyword.text() {
            "struct" => Kind::Struct,
            "enum" => Kind::Enum,
            _ => continue,
        };
        if token.is("identifier") && !b.is_bound(token.text()) {
            let decl = Decl::new(kind, keyword.start()..token.end(), token).flag_if(DefFlags::PUBLIC, is_public);
            let def = b.define(decl.binding(BindingFlags::EXPORTED));
            // The macro gives it members that cannot be seen.
            b.class(def, |b| b.inherit(UNKNOWN));
        }
    }
}

/// Gives the members of each `impl $name`, with that name.
fn body<'t>(b: &mut Builder<'t>, definition: Node<'t>) -> Vec<(&'t str, ExprId)> {
    for rule in definition.all("macro_rule") {
        tokens::read(b, rule.field("right"));
    }
    let mut templates: Vec<(&str, ExprId)> = Vec::new();
    for item in definition.field("body").children() {
        match subject(item) {
            None => _ = b.visit(item),
            Some(variable) if templates.iter().any(|known| known.0 == variable) => {}
            Some(variable) => {
                let parts = definition.field("body").children().filter(|part| subject(*part) == Some(variable));
                let members = b.class(DefId::NONE, |b| {
                    parts.for_each(|part| items::template_part(b, part));
                    // The type may have more members outside the macro.
                    b.inherit(UNKNOWN);
                });
                let name = template_name(b, definition, variable);
                b.bind(name, members, Extent::Block, BindingFlags::TYPE | BindingFlags::ALIAS);
                templates.push((variable, members));
            }
        }
    }
    templates
}

/// The macro's variable that an item defines or implements.
pub(super) fn subject(item: Node<'_>) -> Option<&str> {
    let written = match item.kind() {
        "impl_item" => item.field("type").text(),
        "struct_item" => item.field("name").text(),
        _ => return None,
    };
    written.split('<').next().filter(|name| name.starts_with('$'))
}

/// The name that is bound to the members of `impl $name`. Two macros may share a scope.
pub(super) fn template_name<'t>(b: &Builder<'t>, definition: Node<'t>, variable: &'t str) -> &'t str {
    b.compose(&[variable, " of ", definition.field("name").text()])
}

/// Makes each type that the macro is used on, further down in its module, inherit the members of `impl $name`.
fn instantiate<'t>(b: &mut Builder<'t>, definition: Node<'t>, uses: &[Node<'t>], templates: &[(&'t str, ExprId)]) {
    let pattern = definition.text().split("=>").next().unwrap_or_default();
    for &call in uses {
        for &(variable, members) in templates {
            for name in arguments_for(variable, pattern, call.child("token_tree")) {
                if !b.is_bound(name.text()) && definition.text().contains(&format!("struct {variable}")) {
                    let def = b.define(Decl::new(Kind::Struct, call, name).binding(BindingFlags::EXPORTED));
                    b.class(def, |_| {});
                }
                let lookup = b.lookup(name.text(), name.start());
                let subject = b.expr(lookup);
                b.extension(name.text(), |b| {
                    b.extend(subject);
                    b.inherit(members);
                });
            }
        }
    }
}

/// The plain names that a use of a macro gives for one variable of its pattern.
fn arguments_for<'t>(variable: &str, pattern: &str, group: Node<'t>) -> Vec<Node<'t>> {
    let Some((before, _)) = pattern.split_once(&format!("{variable}:")) else { return Vec::new() };
    let is_repeated = before.trim_end().ends_with("$(");
    let wanted = before.matches(',').count();
    let mut position = 0;
    let is_wanted = |token: &Node<'t>| {
        position += usize::from(token.is(","));
        matches!(token.kind(), "identifier" | "primitive_type") && (is_repeated || position == wanted)
    };
    let names: Vec<_> = group.tokens().filter(is_wanted).collect();
    if is_repeated || names.len() == 1 { names } else { Vec::new() }
}

pub(super) fn invocation<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let written = node.field("macro");
    let base = written.field("path").exists().then(|| imports::path(b, written.field("path")));
    call(b, base, written.field("name").or(written), node.child("token_tree"))
}

/// A use of the macro `name`, which has the specifier `name!` unless a path leads to it.
pub(super) fn call<'t>(b: &mut Builder<'t>, base: Option<ExprId>, name: Node<'t>, arguments: Node<'t>) -> ExprId {
    let marked = b.string(&format!("{}!", name.text()));
    let callee = match base {
        Some(base) => Expr::Path { base: b.mark(base, Role::Type), name: marked },
        None => Expr::Module { specifier: marked, scope: b.scope() },
    };
    let callee = b.refer(Role::Value, name.text(), name.start(), callee);
    let args = tokens::arguments(b, arguments, templates::position(name.text()));
    let (call, first) = (b.call_macro(callee, &args), args.first().copied().unwrap_or(UNKNOWN));
    let like = match name.text() {
        "vec" => b.container("Vec", &[first]),
        "format" => b.literal("String"),
        "matches" | "cfg" => b.literal("bool"),
        "concat" | "env" | "include_str" | "stringify" => b.literal("str"),
        "write" | "writeln" => b.literal("Result"),
        "dbg" | "pin" => first,
        "bail" | "panic" | "todo" | "unimplemented" | "unreachable" => b.null(),
        _ => UNKNOWN,
    };
    match name.text() {
        "format" => b.compound(CompoundKind::Formatted, &args, like),
        "vec" if !arguments.has(";") => b.compound(CompoundKind::List, &args, like),
        _ => b.cast(call, like),
    }
}
