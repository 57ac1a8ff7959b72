//! Variables, fields, aliases and namespaces.

use rutter_model::{Binding, BindingFlags, DefFlags, DefId, ExprId, Kind, Role};

use super::types::{self, has_specifier};
use super::{expressions, functions, is_cpp, items, macros, records};
use crate::builder::{Builder, Decl, Exprs, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn declaration<'t>(b: &mut Builder<'t>, node: Node<'t>, flags: DefFlags) {
    let specifier = node.field("type");
    let has_body = specifier.field("body").exists();
    let is_anonymous = has_body && !specifier.field("name").exists() && !specifier.is("enum_specifier");
    if is_anonymous && !node.field("declarator").exists() {
        // Its fields are those of the type around it.
        return items(b, specifier.field("body"), flags);
    }
    let mut base = has_body.then(|| records::record(b, specifier, node.absent(), flags));
    for declarator in node.fields("declarator") {
        let (name, function) = types::declared(declarator);
        if macros::is_invocation(name) {
            macros::invocation(b, node, name);
            b.visit(declarator.field("value"));
        } else if function.exists() && !b.in_function() {
            functions::declare(b, node, declarator, flags);
        } else if b.in_function() {
            let base = *base.get_or_insert_with(|| types::specifier(b, specifier));
            local(b, node, declarator, base);
        } else if !(has_body && name.text().starts_with("__") && name == declarator) {
            variable(b, node, declarator, flags, &mut base);
        }
    }
}

fn local<'t>(b: &mut Builder<'t>, node: Node<'t>, declarator: Node<'t>, base: ExprId) {
    let (name, function) = types::declared(declarator);
    // A prototype or an `extern` variable is another mention of something global.
    if has_specifier(node, "extern") || (function.exists() && !is_cpp(b)) {
        return;
    }
    let value = if function.exists() {
        // `Lock lock(mutex);` reads as a prototype.
        let args: Exprs = function.field("parameters").children().map(|arg| misread_argument(b, arg)).collect();
        let (made, like) = (b.construct(base, &args), b.of(base));
        b.cast(made, like)
    } else {
        initial_value(b, node, declarator, base)
    };
    if is_cpp(b) && !b.source(declarator.start()..name.start()).contains(['*', '&']) {
        b.implicit_call(value, expressions::DESTRUCTOR, None, name.end());
    }
    bind_local(b, name, value, declarator.end());
}

/// An argument that the grammar took for a parameter: `a`, `a(b)` or `a[b]`.
fn misread_argument<'t>(b: &mut Builder<'t>, parameter: Node<'t>) -> ExprId {
    b.spanned(parameter, |b| misread_value(b, parameter))
}

fn misread_value<'t>(b: &mut Builder<'t>, parameter: Node<'t>) -> ExprId {
    let (head, rest) = (parameter.field("type"), parameter.field("declarator"));
    let value = if head.is("primitive_type") { UNKNOWN } else { types::path(b, head.or(parameter)) };
    match rest.kind() {
        "" => value,
        "abstract_function_declarator" => {
            let args: Exprs = rest.field("parameters").children().map(|arg| misread_argument(b, arg)).collect();
            b.call(value, &args)
        }
        "abstract_array_declarator" => {
            b.visit(rest.field("size"));
            b.unwrap(value, "operator[]")
        }
        "parenthesized_declarator" | "abstract_parenthesized_declarator" => {
            let argument = b.visit(types::declared(rest).0);
            b.call(value, &[argument])
        }
        _ => {
            b.visit(types::declared(rest).0);
            UNKNOWN
        }
    }
}

pub(super) fn bind_local<'t>(b: &mut Builder<'t>, name: Node<'t>, value: ExprId, at: u32) {
    if !name.is("structured_binding_declarator") {
        return b.local(name.text(), value, at);
    }
    for (index, part) in name.children().enumerate() {
        let item = b.item(value, index);
        b.local(part.text(), item, at);
    }
}

/// Visits what a variable starts as, and gives its value.
fn initial_value<'t>(b: &mut Builder<'t>, node: Node<'t>, declarator: Node<'t>, base: ExprId) -> ExprId {
    let ty = types::wrap(b, base, declarator, node.absent());
    let next = declarator.following().next().filter(|next| matches!(next.role(), "default_value" | "value"));
    let given = next.unwrap_or(declarator.field("value"));
    let declared = b.of(ty);
    let (written, inferred) = if given.is("argument_list") {
        let args = b.visit_each(given);
        let first = args.first().copied().unwrap_or(UNKNOWN);
        (if ty == base { b.construct(ty, &args) } else { first }, first)
    } else {
        let value = expressions::initializer(b, given, declared);
        (value, value)
    };
    let like = types::qualified(b, node, if ty == UNKNOWN { inferred } else { declared });
    if like == written { like } else { b.cast(written, like) }
}

fn variable<'t>(b: &mut Builder<'t>, node: Node<'t>, declarator: Node<'t>, flags: DefFlags, base: &mut Option<ExprId>) {
    let segments = types::segments(types::declared(declarator).0);
    let Some((&name, owner)) = segments.split_last() else { return };
    let is_constant =
        has_specifier(node, "constexpr") || (has_specifier(node, "const") && !declarator.text().starts_with('*'));
    let flags = functions::storage(b, node, flags);
    let is_field = b.in_type() && !flags.contains(DefFlags::STATIC);
    let has_value = declarator.field("value").exists() || node.field("default_value").exists();
    let is_declaration = !has_value && (has_specifier(node, "extern") || flags.contains(DefFlags::STATIC));
    let kind = if is_constant && !is_field { Kind::Constant } else { Kind::Variable };
    let decl = Decl::new(kind, node, types::split(name).0)
        .flags(flags)
        .flag_if(DefFlags::DECLARATION, is_declaration)
        .flag_if(DefFlags::READONLY, is_constant)
        .flag_if(DefFlags::OPTIONAL, is_field)
        .typed(types::written(b, node, declarator));
    functions::within_owner(b, node, owner, |b| {
        b.define_with(decl, |b| {
            let base = *base.get_or_insert_with(|| types::specifier(b, node.field("type")));
            initial_value(b, node, declarator, base)
        });
    });
}

pub(super) fn typedef<'t>(b: &mut Builder<'t>, node: Node<'t>, flags: DefFlags) {
    let specifier = node.field("type");
    let (tag, has_body) = (specifier.field("name"), specifier.field("body").exists());
    let plain = node.fields("declarator").find(|declarator| declarator.is_leaf());
    let naming = plain.filter(|name| has_body && (!tag.exists() || tag.text() == name.text()));
    let mut base = has_body.then(|| records::record(b, specifier, naming.unwrap_or(node.absent()), flags));
    for declarator in node.fields("declarator").filter(|&declarator| Some(declarator) != naming) {
        let name = types::declared(declarator).0;
        // `typedef struct a a;` only announces the struct.
        let decl = alias_decl(b, node, name, flags)
            .typed(types::written(b, node, declarator))
            .flag_if(DefFlags::DECLARATION, tag.text() == name.text());
        b.define_with(decl, |b| {
            let base = *base.get_or_insert_with(|| types::specifier(b, specifier));
            types::wrap(b, base, declarator, node.absent())
        });
    }
}

fn alias_decl<'t>(b: &Builder<'t>, node: Node<'t>, name: Node<'t>, flags: DefFlags) -> Decl<'t> {
    let callable = if is_cpp(b) { BindingFlags::VALUE } else { BindingFlags::empty() };
    Decl::new(Kind::TypeAlias, node, name).flags(flags).binding(callable)
}

pub(super) fn alias<'t>(b: &mut Builder<'t>, node: Node<'t>, flags: DefFlags) {
    let head = types::templates(node).next();
    let decl = alias_decl(b, head.unwrap_or(node), node.field("name"), flags).typed(node.field("type"));
    b.type_alias(decl, |b| {
        types::template_parameters(b, head.map_or(node.absent(), |head| head.field("parameters")));
        types::specifier(b, node.field("type"))
    });
}

pub(super) fn using<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let segments = types::segments(node.last());
    let target = types::follow(b, &segments);
    let name = segments.last().map_or("", |name| name.text());
    if node.has("namespace") || node.has("enum") {
        b.import(Binding::WILDCARD, target, Extent::After(node.end()), BindingFlags::empty());
    } else if segments.iter().rev().nth(1).is_none_or(|class| types::split(*class).0.text() != name) {
        b.import(name, target, Extent::After(node.end()), BindingFlags::EXPORTED);
    }
}

pub(super) fn namespace<'t>(b: &mut Builder<'t>, node: Node<'t>, flags: DefFlags) {
    let (name, body) = (node.field("name"), node.field("body"));
    if !name.exists() {
        items(b, body, records::with_access(flags, "private"));
    } else if node.has("inline") {
        items(b, body, flags);
    } else {
        let path: Vec<&str> =
            name.descendants().filter(|part| part.is("namespace_identifier")).map(Node::text).collect();
        b.namespace(DefId::NONE, &path.join("."), |b| items(b, body, flags));
    }
}

pub(super) fn namespace_alias<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let segments: Vec<_> = node.last().descendants().filter(|part| part.is("namespace_identifier")).collect();
    let target = types::follow(b, &segments);
    b.mark(target, Role::Type);
    b.import(node.field("name").text(), target, Extent::After(node.end()), BindingFlags::EXPORTED);
}
