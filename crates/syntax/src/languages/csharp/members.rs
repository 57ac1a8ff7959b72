//! Methods, properties, fields and the other members of a type.

use rutter_model::{BindingFlags, DefFlags, ExprId, Kind, ParamFlags, Role};

use super::expressions::{arguments, expecting};
use super::implicit::{EXPLICIT, IMPLICIT};
use super::types::{ty, type_parameters, with_arity};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::tree::Node;

pub(super) fn has_modifier(node: Node<'_>, word: &str) -> bool {
    node.all("modifier").any(|modifier| modifier.text() == word)
}

pub(super) fn flags(b: &Builder<'_>, node: Node<'_>) -> DefFlags {
    let modifier = |modifier: Node<'_>| match modifier.text() {
        "public" => DefFlags::PUBLIC,
        "protected" if !has_modifier(node, "private") => DefFlags::PROTECTED,
        "static" => DefFlags::STATIC,
        "const" => DefFlags::STATIC | DefFlags::READONLY,
        "async" => DefFlags::ASYNC,
        "abstract" => DefFlags::ABSTRACT,
        "override" => DefFlags::OVERRIDE,
        _ => DefFlags::empty(),
    };
    let attribute = |attribute: Node<'_>| match attribute.field("name").text() {
        "Test" | "TestCase" | "TestMethod" | "Fact" | "Theory" => DefFlags::TEST | DefFlags::DECORATED,
        "Obsolete" | "MethodImpl" | "SuppressMessage" | "Pure" => DefFlags::empty(),
        _ => DefFlags::DECORATED,
    };
    let mut flags: DefFlags = node.all("modifier").map(modifier).chain(attributes(node).map(attribute)).collect();
    flags.set(DefFlags::CONDITIONAL, node.parent().kind().starts_with("preproc"));
    if node.has("explicit_interface_specifier") {
        flags |= DefFlags::OVERRIDE;
    } else if is_in_interface(b) && !has_modifier(node, "private") && !has_modifier(node, "protected") {
        flags |= DefFlags::PUBLIC;
    } else if b.in_type() && !["public", "protected", "internal"].iter().any(|word| has_modifier(node, word)) {
        flags |= DefFlags::PRIVATE;
    }
    flags
}

fn is_in_interface(b: &Builder<'_>) -> bool {
    b.owner().is_some_and(|owner| owner.kind() == Kind::Interface)
}

pub(super) fn attributes(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.all("attribute_list").flat_map(|list| list.all("attribute"))
}

/// `[Audit]` means the class `AuditAttribute`, or else `Audit`.
pub(super) fn attribute<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    let (name, list) = (node.field("name"), node.child("attribute_argument_list"));
    let class = ty(b, name);
    if name.is("identifier") && !name.text().ends_with("Attribute") {
        let full = b.lookup(b.compose(&[name.text(), "Attribute"]), name.start());
        b.refer(Role::Type, name.text(), name.start(), full);
    }
    let args =
        b.arguments(list.children(), |argument| argument.field("name").text(), |b, argument| b.visit(argument.last()));
    if list.exists() { b.applied(class, &args) } else { class }
}

/// The start of a definition for anything that has parameters or accessors.
fn declare<'t>(b: &Builder<'t>, node: Node<'t>) -> Decl<'t> {
    // The language calls these where no name is written.
    let implicit = |token, name| Decl::new(Kind::Method, node, token).named(name).flags(DefFlags::DECORATED);
    match node.kind() {
        "indexer_declaration" => implicit(node.child("this"), "this[]"),
        "destructor_declaration" => implicit(node.field("name"), "Finalize"),
        "operator_declaration" | "conversion_operator_declaration" => {
            let what = node.field("operator").or(node.field("type"));
            implicit(what, b.compose(&["operator ", what.text()]))
        }
        "constructor_declaration" if has_modifier(node, "static") => {
            implicit(node.field("name"), node.field("name").text()).unbound()
        }
        "constructor_declaration" => Decl::new(Kind::Constructor, node, node.field("name")),
        "property_declaration" | "event_declaration" => Decl::new(Kind::Property, node, node.field("name")),
        _ => Decl::new(Kind::Function, node, node.field("name")),
    }
}

pub(super) fn method<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (list, accessors) = (node.field("parameters"), node.field("accessors"));
    let body = node.field("body").or(accessors).or(node.field("value"));
    let is_explicit = node.has("explicit_interface_specifier");
    let decl = declare(b, node)
        .body(body)
        .typed(result_type(node))
        .flags(flags(b, node) | property_flags(node))
        .flag_if(DefFlags::EXTENSION, has_modifier(list.first(), "this"))
        .flag_if(DefFlags::ABSTRACT, is_in_interface(b) && !node.field("body").exists())
        .flag_if(DefFlags::DECLARATION, has_modifier(node, "partial") && !body.exists());
    // An explicit implementation overrides, but is reached through its interface alone.
    let def =
        b.define(if is_explicit { decl.binding(BindingFlags::NARROWED).extent(Extent::Within(0..0)) } else { decl });
    if node.is("conversion_operator_declaration") {
        b.bind_def(
            if node.has("implicit") { IMPLICIT } else { EXPLICIT },
            def,
            UNKNOWN,
            Extent::Block,
            BindingFlags::VALUE,
        );
    }
    b.decorate_all(def, attributes(node));
    b.function(def, |b| {
        let result = signature(b, node);
        ty(b, node.child("explicit_interface_specifier").first());
        let initializer = node.child("constructor_initializer");
        if initializer.exists() {
            let class = if initializer.has("this") { b.this() } else { b.this_super() };
            let args = arguments(b, initializer.first(), UNKNOWN);
            b.implied_construct(initializer.child("this").or(initializer.child("base")), class, &args);
        }
        for accessor in accessors.children() {
            b.bind("value", result, Extent::Within(accessor.start()..accessor.end()), BindingFlags::VALUE);
            b.decorate_all(def, attributes(accessor));
            b.visit(if accessor.is("accessor_declaration") { accessor.field("body") } else { accessor });
        }
        let code = node.field("body").or(node.field("value"));
        expecting(b, if code.is("arrow_expression_clause") { code.first() } else { code }, result);
    });
}

fn result_type(node: Node<'_>) -> Node<'_> {
    node.field("returns").or(node.field("type"))
}

/// What the accessors and modifiers of a property say of it.
fn property_flags(node: Node<'_>) -> DefFlags {
    let mut flags = DefFlags::empty();
    if node.is("property_declaration") {
        flags.set(
            DefFlags::READONLY,
            !node.field("accessors").descendants().any(|part| part.role() == "name" && part.is("set")),
        );
        flags.set(DefFlags::OPTIONAL, !has_modifier(node, "required"));
    }
    flags
}

/// Declares the parameters and the result, and gives a value of that.
fn signature<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    type_parameters(b, node);
    parameters(b, node.field("parameters"));
    let result = ty(b, result_type(node));
    let result = b.of(result);
    b.result(result);
    result
}

pub(super) fn parameter_flags(parameter: Node<'_>) -> ParamFlags {
    let mut flags = ParamFlags::empty();
    flags.set(ParamFlags::OPTIONAL, parameter.has("="));
    flags.set(ParamFlags::RECEIVER, has_modifier(parameter, "this"));
    flags.set(
        ParamFlags::MUTABLE,
        (has_modifier(parameter, "ref") || has_modifier(parameter, "out")) && !has_modifier(parameter, "readonly"),
    );
    flags
}

/// What follows the name and the type of the parameter that was declared last. Gives the rows of its attributes.
pub(super) fn finish_parameter<'t>(b: &mut Builder<'t>, parameter: Node<'t>) -> std::ops::Range<usize> {
    let default = parameter.field("name").following().next().unwrap_or(parameter.absent());
    b.param_written(parameter.field("type"), default);
    b.visit(default);
    b.decorate_last_param(attributes(parameter))
}

pub(super) fn parameters<'t>(b: &mut Builder<'t>, list: Node<'t>) {
    for parameter in list.all("parameter") {
        let (name, declared) = (parameter.field("name"), ty(b, parameter.field("type")));
        b.param(name.text(), declared, parameter_flags(parameter));
        finish_parameter(b, parameter);
    }
    if list.has("params") {
        let declared = ty(b, list.field("type"));
        let all = b.of(declared);
        let each = b.element(all);
        let each = b.type_of(each);
        b.unbound_param(list.field("name").text(), each, ParamFlags::VARIADIC);
        b.param_written(list.field("type"), list.absent());
        b.decorate_last_param(attributes(list));
        b.local(list.field("name").text(), all, 0);
    }
}

/// A delegate is another name for the type of a function.
pub(super) fn delegate<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let (name, mut function) = (node.field("name"), UNKNOWN);
    let def = b.type_alias(Decl::new(Kind::TypeAlias, node, name).flags(flags(b, node)).unbound(), |b| {
        type_parameters(b, node);
        function = b.closure(|b| {
            parameters(b, node.field("parameters"));
            let result = ty(b, node.field("type"));
            b.result_type(result);
        });
        function
    });
    b.decorate_all(def, attributes(node));
    let bound = with_arity(b, name, node.child("type_parameter_list"));
    b.bind_def(bound, def, function, Extent::Block, BindingFlags::TYPE);
}

pub(super) fn fields<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let kind = if has_modifier(node, "const") { Kind::Constant } else { Kind::Field };
    let (variables, mut declared, mut decorators) = (node.child("variable_declaration"), None, None);
    for declarator in variables.all("variable_declarator") {
        let decl = Decl::new(kind, node, declarator.field("name"))
            .typed(variables.field("type"))
            .flags(flags(b, node))
            .flag_if(DefFlags::READONLY, has_modifier(node, "readonly"))
            .flag_if(DefFlags::OPTIONAL, kind == Kind::Field && !has_modifier(node, "required"));
        let def = b.define_with(decl, |b| {
            let like = *declared.get_or_insert_with(|| {
                let declared = ty(b, variables.field("type"));
                b.of(declared)
            });
            let value = expecting(b, declarator.nth(1), like);
            b.cast(value, like)
        });
        b.decorate_each_of(def, attributes(node), &mut decorators);
    }
}

pub(super) fn enum_member<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let decl = Decl::new(Kind::Constant, node, node.field("name")).flags(DefFlags::PUBLIC | DefFlags::STATIC);
    let def = b.define_with(decl.flags(DefFlags::READONLY), |b| {
        let (value, like) = (b.visit(node.field("value")), b.this());
        b.cast(value, like)
    });
    b.decorate_all(def, attributes(node));
}
