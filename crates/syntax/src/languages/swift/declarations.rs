//! Types, extensions, and what all declarations have: modifiers and attributes.

use rutter_model::{Binding, BindingFlags, DefFlags, DefId, Expr, ExprId, Kind, ParamFlags};

use super::operators::value;
use super::types::{constraints, is_type, ty, type_in, type_parameters};
use super::word;
use crate::builder::{Builder, Decl, Exprs, Extent, Spanned, UNKNOWN};
use crate::tree::Node;

/// These speak to the compiler, and make no framework call anything.
const COMPILER_ATTRIBUTES: &[&str] = &[
    "MainActor",
    "Sendable",
    "available",
    "concurrent",
    "discardableResult",
    "frozen",
    "inlinable",
    "inline",
    "nonobjc",
    "preconcurrency",
    "usableFromInline",
    "ViewBuilder",
];

pub(super) fn attributes(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.child("modifiers")
        .all("attribute")
        .chain(node.all("attribute").filter(move |it| it.start() < node.field("name").start()))
}

/// The type or extension that a member stands in.
pub(super) fn owner(member: Node<'_>) -> Node<'_> {
    if member.parent().kind().ends_with("_body") { member.parent().parent() } else { member.absent() }
}

fn access(node: Node<'_>) -> Option<DefFlags> {
    node.child("modifiers").children().find_map(|modifier| match modifier.text() {
        "public" | "open" | "package" => Some(DefFlags::PUBLIC),
        "private" | "fileprivate" => Some(DefFlags::PRIVATE),
        "internal" => Some(DefFlags::empty()),
        _ => None,
    })
}

/// The declaration `node` with all that its modifiers and its place say.
pub(super) fn declared<'t>(kind: Kind, node: Node<'t>, name: Node<'t>) -> Decl<'t> {
    let around = owner(node);
    let modifier = |modifier: Node<'_>| match modifier.text() {
        "static" | "class" => DefFlags::STATIC,
        "override" => DefFlags::OVERRIDE,
        _ => DefFlags::empty(),
    };
    let attribute = |attribute: Node<'_>| match attribute.first().text() {
        "Test" => DefFlags::TEST | DefFlags::DECORATED,
        name if COMPILER_ATTRIBUTES.contains(&name) => DefFlags::empty(),
        _ => DefFlags::DECORATED,
    };
    let flags = node.child("modifiers").children().map(modifier).chain(attributes(node).map(attribute)).collect();
    // Cases and requirements are as open as their type, though a private one's are seen wherever its values go.
    let inherited = match around.field("declaration_kind").text() {
        "extension" => access(around),
        keyword if keyword == "protocol" || kind == Kind::Variant => access(around).map(|it| it - DefFlags::PRIVATE),
        _ => None,
    };
    let extended = if around.has("extension") { around.field("name").text() } else { "" };
    Decl::new(kind, node, word(name))
        .flags(flags)
        .flags(access(node).or(inherited).unwrap_or_default())
        .qualifier(if extended.contains(['<', '[', '?']) { "" } else { extended })
}

/// One that is spelled in lower case is the language's own, and its arguments are no code.
pub(super) fn attribute<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    if !node.first().text().starts_with(char::is_uppercase) {
        return b.implied_name(node.first().text(), node.start());
    }
    let name = ty(b, node.first());
    let is_label = |part: Node<'t>| b.source(part.end()..node.end()).starts_with(':');
    let values: Vec<_> = node.first().following().filter(|&part| !is_label(part)).collect();
    let argument = |part: Node<'t>| {
        let label = if part.previous().is(":") { part.previous().previous() } else { part.absent() };
        b.argument(label.or(part).start()..part.end(), label.text(), |b| b.visit(part))
    };
    let args: Exprs = values.into_iter().map(argument).collect();
    if node.has("(") { b.applied(name, &args) } else { name }
}

pub(super) fn nominal<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let kind = match node.field("declaration_kind").text() {
        "struct" => Kind::Struct,
        "enum" => Kind::Enum,
        "protocol" => Kind::Interface,
        _ => Kind::Class,
    };
    let decl = declared(kind, node, node.field("name")).body(node.field("body")).binding(BindingFlags::VALUE);
    let def = b.define(decl);
    b.decorate_all(def, attributes(node));
    b.class(def, |b| {
        type_parameters(b, node);
        supertypes(b, node);
        b.visit_children(node.field("body"));
    });
}

fn supertypes<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    for written in node.all("inheritance_specifier").map(type_in).filter(|written| written.exists()) {
        // A supertype's name is not looked up among the members that it supplies, but its arguments may be the type's own.
        let is_generic = written.has("type_arguments") && node.has("type_parameters");
        let supertype = if is_generic { ty(b, written) } else { b.outside(|b| ty(b, written)) };
        let name = written.text().trim_end_matches(|c: char| c.is_ascii_digit());
        if node.has("enum") && matches!(name, "String" | "Character" | "Int" | "UInt" | "Double" | "Float" | "CGFloat")
        {
            let raw = b.builtin("RawRepresentable", &[supertype]);
            b.inherit(raw);
        } else if name != "AnyObject" {
            b.inherit(supertype);
        }
    }
}

/// The type parameters of the standard types, which their extensions use without declaring them.
fn parameters_of(name: &str) -> &'static [&'static str] {
    match name {
        "Array"
        | "ArraySlice"
        | "Set"
        | "Sequence"
        | "Collection"
        | "BidirectionalCollection"
        | "RandomAccessCollection"
        | "MutableCollection"
        | "RangeReplaceableCollection" => &["Element"],
        "Dictionary" => &["Key", "Value"],
        "Optional" => &["Wrapped"],
        "Result" => &["Success", "Failure"],
        _ => &[],
    }
}

pub(super) fn extension<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let written = node.field("name");
    let name = match written.kind() {
        "array_type" => "Array",
        "dictionary_type" => "Dictionary",
        "optional_type" => "Optional",
        _ => written.all("type_identifier").last().map_or("", Node::text),
    };
    b.extension(name, |b| {
        let mut subject = b.outside(|b| ty(b, written));
        if name == "Optional" && written.text() != name {
            subject = b.builtin(name, &[subject]);
        }
        let (base, given) = match b.read(subject) {
            Expr::Apply { base, args } => (base, Exprs::from(b.items(args))),
            _ => (subject, Exprs::new()),
        };
        let bounds: Vec<_> = constraints(node).map(|(name, it)| (name, it, b.outside(|b| ty(b, it.last())))).collect();
        let argument = |(index, &parameter): (usize, &&'static str)| {
            let equal = bounds.iter().find(|(name, it, _)| *name == parameter && it.is("equality_constraint"));
            b.type_param(parameter, given.get(index).copied().unwrap_or(UNKNOWN));
            let known = given.get(index).copied().or(equal.map(|it| it.2));
            known.unwrap_or_else(|| b.implied_name(parameter, node.start()))
        };
        let arguments: Exprs = parameters_of(name).iter().enumerate().map(argument).collect();
        if !arguments.is_empty() {
            subject = b.apply(base, &arguments);
        }
        b.extend(subject);
        for &(name, _, bound) in bounds.iter().filter(|(name, ..)| !name.contains('.')) {
            if name == "Self" { constrain_self(b, subject, bound) } else { b.bound(name, bound) }
        }
        supertypes(b, node);
        b.decorate_all(DefId::NONE, attributes(node));
        b.visit_children(node.field("body"));
    });
}

/// `extension Shown where Self: Screen` has the members of both.
fn constrain_self(b: &mut Builder<'_>, subject: ExprId, bound: ExprId) {
    let both = [b.of(subject), b.of(bound)];
    let this = b.all(&both);
    b.import("self", this, Extent::Block, BindingFlags::empty());
    b.import(Binding::WILDCARD, both[1], Extent::Block, BindingFlags::empty());
}

/// `case small, large(Int)`
pub(super) fn cases<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let mut shared = None;
    for name in node.fields("name") {
        let rest = name.following().next().filter(|next| next.role() != "name").unwrap_or(node.absent());
        let decl = declared(Kind::Variant, node, name).flags(DefFlags::STATIC).unbound();
        let def = b.define(decl);
        let this = b.this();
        let instance = b.of(this);
        if rest.is("enum_type_parameters") {
            b.function(def, |b| {
                payload(b, rest);
                b.result(instance);
            });
        } else {
            b.inside(def, |b| b.visit(rest));
        }
        // Unlike Rust's, a case is never a type.
        b.bind_def(b.source(word(name)), def, instance, Extent::Block, BindingFlags::VALUE);
        b.decorate_each_of(def, attributes(node), &mut shared);
    }
}

fn payload<'t>(b: &mut Builder<'t>, list: Node<'t>) {
    for written in list.children().filter(is_type) {
        let label = if written.previous().is(":") { written.previous().previous() } else { list.absent() };
        let is_labelled = !matches!(label.text(), "" | "_") && !label.previous().is("wildcard_pattern");
        let default = written.following().next().filter(|next| next.previous().is("="));
        let mut flags = if is_labelled { ParamFlags::KEYWORD_ONLY } else { ParamFlags::POSITIONAL_ONLY };
        flags.set(ParamFlags::OPTIONAL, default.is_some());
        let declared = ty(b, written);
        let each = b.unbound_param(b.source(word(label)), declared, flags);
        b.param_written(written, default);
        value(b, default.unwrap_or(list.absent()), each);
    }
}

/// An associated type is read as an alias of what it must be.
pub(super) fn alias<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, mark) = (node.child("type_identifier"), if node.is("typealias_declaration") { "=" } else { ":" });
    let target = node.child(mark).following().find(is_type);
    let decl = declared(Kind::TypeAlias, node, name).typed(target.span()).binding(BindingFlags::VALUE);
    let def = b.type_alias(decl, |b| {
        type_parameters(b, node);
        let types: Vec<_> = node.children().filter(is_type).map(|each| (each, ty(b, each))).collect();
        types.iter().find(|each| Some(each.0) == target).map_or(UNKNOWN, |each| each.1)
    });
    b.decorate_all(def, attributes(node));
}
