//! The functions and variables of a file or a class.

use rutter_model::{BindingFlags, DefFlags, ExprId, Kind, Span};

use super::functions::{body, initialisers, parameters, redirection};
use super::selectors::value;
use super::types::{self, is_type, ty, type_in};
use crate::builder::{Builder, Decl, Extent, Spanned, UNKNOWN};
use crate::tree::Node;

/// These speak to the analyser, and make no framework call anything.
const HINTS: &[&str] = &[
    "Deprecated",
    "deprecated",
    "experimental",
    "immutable",
    "internal",
    "mustCallSuper",
    "nonVirtual",
    "override",
    "protected",
    "visibleForTesting",
];

/// One declaration, as the nodes that stand side by side for it.
#[derive(Default)]
struct Member<'t> {
    annotations: Vec<Node<'t>>,
    /// Its modifiers, its type, its signature or names, and its body.
    parts: Vec<Node<'t>>,
}

impl<'t> Member<'t> {
    fn has(&self, kind: &str) -> bool {
        self.parts.iter().any(|part| part.is(kind))
    }

    fn part(&self, is_it: impl Fn(&Node<'t>) -> bool) -> Node<'t> {
        self.parts.iter().copied().find(is_it).unwrap_or(self.parts[0].absent())
    }

    fn declared(&self, b: &Builder<'t>, kind: Kind, name: Node<'t>) -> Decl<'t> {
        let whole = Span::new(self.parts[0].start(), self.parts[self.parts.len() - 1].end());
        named(b, kind, whole, name, self.annotations.iter().copied())
            .starting_at(self.annotations.first().copied())
            .flag_if(DefFlags::STATIC, self.has("static"))
    }
}

/// Other libraries see a name of the file's own unless it starts with `_`.
pub(super) fn exported(b: &Builder<'_>, name: &str) -> BindingFlags {
    if name.starts_with('_') || b.in_type() || b.in_function() { BindingFlags::empty() } else { BindingFlags::EXPORTED }
}

/// A definition with what its name and its annotations say. All of a library sees a private name, and not only its own type.
pub(super) fn named<'t>(
    b: &Builder<'t>,
    kind: Kind,
    whole: impl Spanned,
    name: Node<'t>,
    annotations: impl Iterator<Item = Node<'t>>,
) -> Decl<'t> {
    let flags = annotations.map(|annotation| match annotation.field("name").text() {
        "override" => DefFlags::OVERRIDE,
        name if HINTS.contains(&name) => DefFlags::empty(),
        _ => DefFlags::DECORATED,
    });
    let decl = Decl::new(kind, whole, name).flags(flags.collect()).binding(exported(b, name.text()));
    decl.flag_if(DefFlags::PUBLIC, !name.text().starts_with('_'))
}

pub(super) fn all<'t>(b: &mut Builder<'t>, list: Node<'t>) {
    let mut member = Member::default();
    for token in list.tokens() {
        match token.kind() {
            "annotation" => member.annotations.push(token),
            "declaration" | "method_signature" => member.parts.extend(token.tokens()),
            "{" | "}" | "," => {}
            ";" | "function_body" => {
                member.parts.push(token);
                one(b, &std::mem::take(&mut member));
            }
            "ERROR" => all(b, token),
            "class_definition"
            | "mixin_declaration"
            | "enum_declaration"
            | "enum_constant"
            | "extension_declaration"
            | "extension_type_declaration"
            | "type_alias"
            | "import_or_export"
            | "part_directive"
            | "part_of_directive"
            | "library_name" => _ = b.visit(token),
            "script_tag" => {}
            _ => member.parts.push(token),
        }
    }
    if !member.parts.is_empty() {
        one(b, &member);
    }
}

pub(super) fn local_function<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    if node.first().exists() {
        function(b, &Member { annotations: Vec::new(), parts: node.children().collect() }, node.first());
    }
}

fn one<'t>(b: &mut Builder<'t>, member: &Member<'t>) {
    let signature = member.part(|part| part.kind().ends_with("_signature"));
    let names =
        member.part(|part| part.kind().ends_with("identifier_list") || part.is("static_final_declaration_list"));
    if signature.exists() {
        function(b, member, signature);
    } else if names.exists() {
        variables(b, member, names);
    } else {
        // What is left of broken code.
        member.parts.iter().filter(|part| super::selectors::is_head(part)).for_each(|&part| _ = value(b, part));
    }
}

fn variables<'t>(b: &mut Builder<'t>, member: &Member<'t>, list: Node<'t>) {
    let (written, mut shared, mut declared) = (member.part(is_type), None, None);
    let is_constant = member.has("const_builtin");
    let is_optional = |each: Node<'t>| each.has("=") || member.has("nullable_type");
    for each in list.children() {
        let name = each.child("identifier").or(each);
        let decl = member
            .declared(b, if is_constant { Kind::Constant } else { Kind::Variable }, name)
            .typed(types::extent(written))
            .flag_if(DefFlags::READONLY, is_constant || member.has("final_builtin"))
            .flag_if(DefFlags::OPTIONAL, b.in_type() && is_optional(each));
        let def = b.define_with(if list.first() == list.last() { decl } else { decl.only(each) }, |b| {
            let declared = *declared.get_or_insert_with(|| ty(b, written));
            let first = value(b, each.nth(1));
            b.typed(declared, first).0
        });
        b.decorate_each_of(def, member.annotations.iter().copied(), &mut shared);
    }
}

fn function<'t>(b: &mut Builder<'t>, member: &Member<'t>, signature: Node<'t>) {
    let (code, list) = (member.part(|part| part.is("function_body")), signature.child("formal_parameter_list"));
    let is_constructor = signature.kind().contains("constructor");
    let names: Vec<_> =
        signature.all("identifier").take_while(|name| !list.exists() || name.end() <= list.start()).collect();
    let (kind, name) = match signature.kind() {
        _ if is_constructor => (Kind::Constructor, names.last().copied().unwrap_or(signature.absent())),
        "operator_signature" => (Kind::Function, list.previous()),
        "getter_signature" | "setter_signature" => (Kind::Property, signature.field("name")),
        _ => (Kind::Function, signature.field("name")),
    };
    let written = if is_constructor { signature.absent() } else { type_in(signature) };
    let after = member.part(|part| matches!(part.kind(), "initializers" | "redirection")).or(code);
    let has_no_body = !code.exists() && !is_constructor;
    let decl = member
        .declared(b, kind, name)
        .body(after.or(member.part(|part| part.is(";"))))
        .typed(types::extent(written))
        .flag_if(DefFlags::ASYNC, code.has("async"))
        .flag_if(DefFlags::ABSTRACT, has_no_body && b.in_type() && !member.has("external"))
        // The language calls these where no name is written.
        .flag_if(DefFlags::DECORATED, signature.is("operator_signature") || name.text() == "call");
    // A named constructor is reached as a static method is.
    let is_named = is_constructor && names.len() > 1;
    let def = b.define(if is_named { decl.flags(DefFlags::STATIC).unbound() } else { decl });
    if is_named {
        b.bind_def(name.text(), def, UNKNOWN, Extent::Block, BindingFlags::VALUE);
    }
    b.decorate_all(def, member.annotations.iter().copied());
    b.function(def, |b| {
        types::parameters(b, signature.child("type_parameters"));
        let declared = if is_constructor { b.this() } else { ty(b, written) };
        let first: ExprId = parameters(b, list);
        let result = if signature.is("setter_signature") { first } else { b.of(declared) };
        b.result(result);
        if is_constructor {
            // It spells its class, and must change with it.
            names.first().filter(|_| is_named).into_iter().for_each(|&class| _ = b.outside(|b| b.type_name(class)));
            redirection(b, signature);
            initialisers(b, after);
        }
        body(b, code);
    });
}
