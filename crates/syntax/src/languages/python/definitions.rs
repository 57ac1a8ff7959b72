//! Functions, classes and type aliases.

use rutter_model::{BindingFlags, DefFlags, DefId, ExprId, Kind, ParamFlags};

use super::types::{annotation, last_name};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};
use crate::text::unquote;
use crate::tree::Node;

pub(super) fn docstring(body: Node<'_>) -> &str {
    let first = body.first();
    let string = if first.is("expression_statement") { first.first() } else { first };
    if string.is("string") { unquote(string.text()) } else { "" }
}

pub(super) fn visibility(name: &str) -> DefFlags {
    if name.starts_with('_') && !name.ends_with("__") { DefFlags::empty() } else { DefFlags::PUBLIC }
}

fn decorators(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let wrapper = if node.parent().is("decorated_definition") { node.parent() } else { node.absent() };
    wrapper.all("decorator").map(Node::first)
}

/// Defines a function or class, and applies its decorators.
fn define<'t>(b: &mut Builder<'t>, kind: Kind, node: Node<'t>, flags: DefFlags) -> DefId {
    let (name, body) = (node.field("name"), node.field("body"));
    let first = decorators(node).next().map_or(node, Node::parent);
    let decl = Decl::new(kind, node, name).body(body).doc(docstring(body)).starting_at(first);
    // Overload signatures stand together; any other definition replaces the one before it.
    let extent = if flags.contains(DefFlags::DECLARATION) { Extent::Block } else { Extent::Assigned(node.end()) };
    let def = b.define(decl.flags(flags | visibility(name.text())).extent(extent));
    b.inside(def, |b| {
        for decorator in decorators(node) {
            let value = b.visit(decorator);
            if !decorator.is("call") {
                b.call(value, &[UNKNOWN]);
            }
        }
    });
    def
}

pub(super) fn function<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let name = node.field("name").text();
    let mut kind = if name == "__init__" && b.in_type() { Kind::Constructor } else { Kind::Function };
    let mut flags = DefFlags::empty();
    let mut takes_class = matches!(name, "__new__" | "__init_subclass__" | "__class_getitem__");
    let mut is_context_manager = false;
    for decorator in decorators(node) {
        match last_name(decorator) {
            "staticmethod" => flags |= DefFlags::STATIC,
            "classmethod" => takes_class = true,
            "overload" => flags |= DefFlags::DECLARATION,
            "abstractmethod" => flags |= DefFlags::ABSTRACT,
            "override" => flags |= DefFlags::OVERRIDE,
            "contextmanager" | "asynccontextmanager" => is_context_manager = true,
            "setter" | "deleter" | "getter" => kind = Kind::Property,
            other if other.ends_with("property") && b.in_type() => kind = Kind::Property,
            _ => flags |= DefFlags::DECORATED,
        }
    }
    let has_receiver = b.in_type() && !flags.contains(DefFlags::STATIC);
    flags.set(DefFlags::STATIC, b.in_type() && (takes_class || !has_receiver));
    let def = define(b, kind, node, flags);
    b.inside(def, |b| defaults(b, node.field("parameters")));
    b.function(def, |b| {
        type_parameters(b, node.field("type_parameters"));
        let this = if has_receiver { b.this() } else { UNKNOWN };
        let receiver = if takes_class { b.type_of(this) } else { this };
        parameters(b, node, receiver);
        let result = header_type(b, node, node.field("return_type"));
        b.result_type(result);
        b.visit_children(node.field("body"));
        if is_context_manager {
            b.wrap_result(|b, generator| {
                let yielded = b.element(generator);
                b.container("ContextManager", &[yielded])
            });
        }
    });
}

pub(super) fn lambda<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    defaults(b, node.field("parameters"));
    b.closure(|b| {
        parameters(b, node, UNKNOWN);
        let value = b.visit(node.field("body"));
        b.returns(value);
    })
}

/// Default values are evaluated outside the function.
fn defaults<'t>(b: &mut Builder<'t>, parameters: Node<'t>) {
    for parameter in parameters.children() {
        b.visit(parameter.field("value"));
    }
}

/// An annotation in a function's header does not see the parameters: `def draw(box: box.Box)`.
fn header_type<'t>(b: &mut Builder<'t>, function: Node<'t>, written: Node<'t>) -> ExprId {
    let has_generics = function.field("type_parameters").exists();
    if has_generics { annotation(b, written) } else { b.outside(|b| annotation(b, written)) }
}

fn parameters<'t>(b: &mut Builder<'t>, function: Node<'t>, mut receiver: ExprId) {
    let mut keyword_only = ParamFlags::empty();
    for parameter in function.field("parameters").children() {
        let target = if parameter.is("typed_parameter") { parameter.first() } else { parameter.field("name") };
        let target = target.or(parameter);
        let ty = header_type(b, function, parameter.field("type"));
        match target.kind() {
            "identifier" if receiver != UNKNOWN => {
                b.unbound_param(target.text(), UNKNOWN, ParamFlags::RECEIVER);
                b.bind(target.text(), receiver, Extent::Block, BindingFlags::VALUE);
            }
            "identifier" if parameter.field("value").exists() => {
                b.param(target.text(), ty, keyword_only | ParamFlags::OPTIONAL);
            }
            "identifier" => _ = b.param(target.text(), ty, keyword_only),
            "list_splat_pattern" => {
                keyword_only = ParamFlags::KEYWORD_ONLY;
                let each = b.unbound_param(target.first().text(), ty, ParamFlags::VARIADIC);
                let all = b.container("tuple", &[each]);
                b.bind(target.first().text(), all, Extent::Block, BindingFlags::VALUE);
            }
            "dictionary_splat_pattern" => {
                let each = b.unbound_param(target.first().text(), ty, ParamFlags::KEYWORDS);
                let key = b.literal("str");
                let all = b.container("dict", &[key, each]);
                b.bind(target.first().text(), all, Extent::Block, BindingFlags::VALUE);
            }
            "keyword_separator" => keyword_only = ParamFlags::KEYWORD_ONLY,
            _ => {}
        }
        receiver = UNKNOWN;
    }
}

fn type_parameters<'t>(b: &mut Builder<'t>, list: Node<'t>) {
    for parameter in list.children().map(Node::first) {
        let bound = if parameter.is("constrained_type") { annotation(b, parameter.last()) } else { UNKNOWN };
        if let Some(name) = parameter.descendants().find(|node| node.is("identifier")) {
            b.type_param(name.text(), bound);
        }
    }
}

pub(super) fn class<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let flags = if decorators(node).next().is_some() { DefFlags::DECORATED } else { DefFlags::empty() };
    let def = define(b, Kind::Class, node, flags);
    // Bases are evaluated outside the class, and before its own name is bound: `class Model(Model)`.
    let bases = node.field("superclasses");
    let has_own_generics = node.field("type_parameters").exists();
    let visit_bases = |b: &mut Builder<'t>| -> Vec<ExprId> {
        let (options, bases): (Vec<_>, Vec<_>) = bases.children().partition(|base| base.is("keyword_argument"));
        for option in options {
            b.visit(option);
        }
        bases.into_iter().map(|base| annotation(b, base)).collect()
    };
    let outside = if has_own_generics { Vec::new() } else { b.inside(def, visit_bases) };
    b.class(def, |b| {
        type_parameters(b, node.field("type_parameters"));
        for base in if has_own_generics { visit_bases(b) } else { outside } {
            b.inherit(base);
        }
        let declares_generics = |base: &Node<'_>| matches!(last_name(base.field("value")), "Generic" | "Protocol");
        for variable in bases.children().filter(declares_generics).flat_map(|base| base.fields("subscript")) {
            b.type_param(variable.text(), UNKNOWN);
        }
        // `class Stack(List[T])` is generic too.
        for variable in bases.descendants().filter(|part| part.is("identifier")) {
            if b.is_type_parameter(variable) {
                b.type_param(variable.text(), UNKNOWN);
            }
        }
        b.visit_children(node.field("body"));
    });
}

pub(super) fn type_alias<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let name = node.field("left").descendants().find(|part| part.is("identifier")).unwrap_or(node.absent());
    b.type_alias(Decl::new(Kind::TypeAlias, node, name).flags(visibility(name.text())), |b| {
        type_parameters(b, node.field("left").first().child("type_parameter"));
        annotation(b, node.field("right"))
    });
}
