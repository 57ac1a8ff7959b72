//! Functions, their prototypes, and lambdas.

use rutter_model::{BindingFlags, DefFlags, DefId, ExprId, Kind, ParamFlags, ScopeKind};

use super::types::{self, has_specifier};
use super::{macros, records};
use crate::builder::{Builder, Decl, Spanned, UNKNOWN};
use crate::tree::Node;

pub(super) fn definition<'t>(b: &mut Builder<'t>, node: Node<'t>, flags: DefFlags) {
    let declarator = node.field("declarator");
    let (name, function) = types::declared(declarator);
    if macros::is_invocation(name) {
        macros::wrapped_function(b, node, name, flags);
    } else if !function.exists() || b.in_function() && !node.field("type").is("primitive_type") {
        // A macro that the mask did not tell, followed by a block.
        b.visit(node.field("body"));
    } else {
        declare(b, node, declarator, flags);
    }
}

/// Walks `body` as part of the class or namespace that `owner` names in `void owner::name()`.
pub(super) fn within_owner<'t>(
    b: &mut Builder<'t>,
    node: Node<'t>,
    owner: &[Node<'t>],
    body: impl FnOnce(&mut Builder<'t>),
) {
    let Some(last) = owner.last().filter(|last| last.exists()) else { return body(b) };
    if is_used_namespace(node, last.text()) {
        let path: Vec<&str> = owner.iter().map(|segment| segment.text()).filter(|name| !name.is_empty()).collect();
        return b.namespace(DefId::NONE, &path.join("."), body);
    }
    b.extension(types::split(*last).0.text(), |b| {
        if owner.iter().any(|segment| segment.is("template_type")) {
            types::template_parameters(
                b,
                types::templates(node).last().map_or(node.absent(), |head| head.field("parameters")),
            );
        }
        let subject = types::follow(b, owner);
        b.mark(subject, rutter_model::Role::Type);
        b.extend(subject);
        body(b);
    });
}

/// Only another file may say what an owner is, unless this one opens or uses it as a namespace.
fn is_used_namespace(node: Node<'_>, name: &str) -> bool {
    const OPENING_ITEMS: usize = 128;
    let names_it = |item: Node<'_>| match item.kind() {
        "using_declaration" => item.has("namespace") && item.first().text().split("::").any(|part| part == name),
        "namespace_definition" => item.field("name").text() == name,
        _ => false,
    };
    node.parent().is("translation_unit") && node.parent().children().take(OPENING_ITEMS).any(names_it)
}

/// A function of which `node` is the definition or a prototype.
pub(super) fn declare<'t>(b: &mut Builder<'t>, node: Node<'t>, declarator: Node<'t>, flags: DefFlags) {
    let (written, function) = types::declared(declarator);
    let segments = types::segments(written);
    let Some((&last, owner)) = segments.split_last() else { return };
    let name = types::split(last).0;
    let class = owner.last().map(|&class| types::split(class).0.text());
    let is_constructor = match class {
        Some(class) => class == name.text(),
        None => b.in_type() && enclosing_class(node) == name.text(),
    };
    let body = node.field("body").or(node.child("try_statement"));
    let heads: Vec<_> = types::templates(node).collect();
    let whole = heads.last().copied().unwrap_or(node);
    let is_friend = node.parent().is("friend_declaration");
    let decl = Decl::new(if is_constructor { Kind::Constructor } else { Kind::Function }, whole, name)
        .named(spelling(b, name))
        .body(node.child("field_initializer_list").or(body))
        .typed(
            function.child("trailing_return_type").first().span().get().or_else(|| types::written(b, node, declarator)),
        )
        .flags(function_flags(b, node, function, name, flags));
    within_owner(b, node, owner, |b| {
        let def = b.define(if is_friend { decl.unbound() } else { decl });
        if let Some(namespace) = b.namespaces().next().filter(|_| is_friend) {
            b.bind_def_in(namespace, spelling(b, name), def, UNKNOWN, BindingFlags::VALUE);
        }
        b.function(def, |b| {
            let class_heads = usize::from(owner.iter().any(|segment| segment.is("template_type")));
            if heads.len() > class_heads {
                types::template_parameters(b, heads[0].field("parameters"));
            }
            parameters(b, function.field("parameters"));
            let ty = types::specifier(
                b,
                function.child("trailing_return_type").or(node.field("type")).or(name.field("type")),
            );
            // `a->b` goes through whatever `operator->` points to.
            let ty = if name.text().ends_with("->") { ty } else { types::wrap(b, ty, declarator, function) };
            let ty = types::qualified(b, node, ty);
            b.result_type(ty);
            // In old C, the types of the parameters follow their list.
            node.all("declaration").for_each(|parameter| _ = b.visit(parameter));
            b.visit(node.child("field_initializer_list"));
            b.visit(body);
        });
    });
}

fn enclosing_class(member: Node<'_>) -> &str {
    let name = member
        .ancestors()
        .find(|node| node.is("field_declaration_list"))
        .map_or(member.absent(), |body| body.parent().field("name"));
    types::segments(name).pop().map_or("", |last| types::split(last).0.text())
}

/// A name without the spaces that an operator's may have.
fn spelling<'t>(b: &Builder<'t>, name: Node<'t>) -> &'t str {
    match name.kind() {
        "operator_cast" => b.compose(&["operator ", name.field("type").text()]),
        "operator_name" if !name.text().contains("new") && !name.text().contains("delete") => {
            b.compose(&name.text().split_whitespace().collect::<Vec<_>>())
        }
        _ => name.text(),
    }
}

fn function_flags<'t>(
    b: &Builder<'t>,
    node: Node<'t>,
    function: Node<'t>,
    name: Node<'t>,
    given: DefFlags,
) -> DefFlags {
    let mut flags = storage(b, node, given);
    let is_pure = node.has("pure_virtual_clause") || node.field("default_value").exists();
    flags.set(DefFlags::ABSTRACT, is_pure);
    flags.set(DefFlags::DECLARATION, !node.is("function_definition") || is_pure);
    flags.set(DefFlags::OVERRIDE, function.has("virtual_specifier"));
    flags.set(DefFlags::CONST, has_specifier(function, "const"));
    // The language calls these with no site that names them.
    let is_implicit = matches!(name.kind(), "destructor_name" | "operator_name" | "operator_cast");
    let header = b.source(node.start()..name.start());
    flags.set(DefFlags::DECORATED, is_implicit || header.contains("((constructor") || header.contains("((destructor"));
    // A private method may still override, and be called through its base.
    if b.scope_kind() == ScopeKind::Type && node.parent().parent().has("base_class_clause") {
        flags.remove(DefFlags::PRIVATE);
    }
    flags
}

/// Adds what `static` means where `node` stands.
pub(super) fn storage(b: &Builder<'_>, node: Node<'_>, flags: DefFlags) -> DefFlags {
    match has_specifier(node, "static") {
        true if b.in_type() => flags | DefFlags::STATIC,
        true => records::with_access(flags, "private"),
        false => flags,
    }
}

pub(super) fn parameters<'t>(b: &mut Builder<'t>, list: Node<'t>) {
    for parameter in list.tokens() {
        let (declarator, default) = (parameter.field("declarator"), parameter.field("default_value"));
        match parameter.kind() {
            "..." | "variadic_parameter" => _ = b.unbound_param("", UNKNOWN, ParamFlags::VARIADIC),
            "identifier" => _ = b.param(parameter.text(), UNKNOWN, ParamFlags::empty()),
            kind if kind.ends_with("parameter_declaration") && parameter.text() != "void" => {
                let ty = types::specifier(b, parameter.field("type"));
                let ty = types::wrap(b, ty, declarator, list.absent());
                let ty = types::qualified(b, parameter, ty);
                b.visit(default);
                let mut flags = ParamFlags::empty();
                flags.set(ParamFlags::OPTIONAL, default.exists());
                flags.set(ParamFlags::VARIADIC, kind.starts_with("variadic"));
                flags.set(ParamFlags::MUTABLE, types::is_mutable(parameter));
                b.param(types::declared(declarator).0.text(), ty, flags);
                b.param_written(types::written(b, parameter, declarator), default);
            }
            _ => {}
        }
    }
}

pub(super) fn lambda<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let captures = node.field("captures").all("lambda_capture_initializer");
    let captured: Vec<_> = captures.map(|capture| (capture.field("left"), b.visit(capture.field("right")))).collect();
    b.closure(|b| {
        captured.into_iter().for_each(|(name, value)| b.local(name.text(), value, name.end()));
        types::template_parameters(b, node.field("template_parameters"));
        parameters(b, node.field("declarator").field("parameters"));
        let result = types::specifier(b, node.field("declarator").child("trailing_return_type"));
        b.result_type(result);
        b.visit(node.field("body"));
    })
}

/// `name(args)` before a constructor's body: a field's first value, or the constructor of a base.
pub(super) fn initializer<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, args) = (node.first(), b.visit_each(node.last()));
    let is_field = name.is("field_identifier") && !name.text().starts_with(char::is_uppercase);
    if is_field {
        let this = b.this();
        let field = b.member(this, name);
        if let [value] = args[..] {
            b.assign(field, value);
        }
    } else {
        let callee = types::path(b, name);
        b.call(callee, &args);
    }
}
