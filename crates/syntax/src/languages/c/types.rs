//! Types, qualified names, and the declarators that wrap one around the other.

use rutter_model::{DefFlags, ExprId, Role, Span};

use super::{functions, is_cpp, records};
use crate::builder::{Builder, UNKNOWN};
use crate::tree::Node;

/// The type that a specifier spells. `auto` spells none.
pub(super) fn specifier<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    match node.kind() {
        "primitive_type" => b.builtin(node.text(), &[]),
        "sized_type_specifier" => {
            let width = ["double", "char", "short", "long long", "long"].into_iter().find(|w| node.text().contains(w));
            let sign = if node.has("unsigned") { "unsigned " } else { "" };
            b.builtin(b.compose(&[sign, width.unwrap_or("int")]), &[])
        }
        "type_identifier" | "template_type" | "qualified_identifier" => {
            let named = path(b, node);
            b.mark(named, Role::Type)
        }
        "struct_specifier" | "class_specifier" | "union_specifier" | "enum_specifier" => {
            if node.field("body").exists() {
                records::record(b, node, node.absent(), DefFlags::PUBLIC)
            } else {
                specifier(b, node.field("name"))
            }
        }
        "type_descriptor" => {
            let ty = specifier(b, node.field("type"));
            wrap(b, ty, node.field("declarator"), node.absent())
        }
        "dependent_type" | "trailing_return_type" => specifier(b, node.first()),
        "decltype" => {
            let value = b.visit(node.first());
            b.type_of(value)
        }
        _ => b.visit_children(node),
    }
}

/// The segments of `a::b<c>::d`. An absent first one stands for a leading `::`.
pub(super) fn segments(mut node: Node<'_>) -> Vec<Node<'_>> {
    let mut all = Vec::new();
    while node.is("qualified_identifier") {
        all.push(node.field("scope"));
        node = node.field("name");
    }
    all.push(node);
    all
}

/// A segment's name, and its template arguments if it has any.
pub(super) fn split(segment: Node<'_>) -> (Node<'_>, Node<'_>) {
    let segment = if segment.is("dependent_name") { segment.first() } else { segment };
    if segment.kind().starts_with("template_") {
        (segment.field("name"), segment.field("arguments"))
    } else {
        (segment, segment.absent())
    }
}

pub(super) fn path<'t>(b: &mut Builder<'t>, node: Node<'t>) -> ExprId {
    if node.is_leaf() { b.name(node) } else { follow(b, &segments(node)) }
}

pub(super) fn follow<'t>(b: &mut Builder<'t>, segments: &[Node<'t>]) -> ExprId {
    let step = |base: Option<ExprId>, &segment: &Node<'t>| {
        let (name, args) = split(segment);
        let named = match base {
            None if !name.exists() => b.namespace_at(""),
            None if name.is("decltype") => specifier(b, name),
            None => b.name(name),
            Some(base) => b.path(base, name),
        };
        let args = b.visit_each(args);
        Some(b.apply(named, &args))
    };
    segments.iter().fold(None, step).unwrap_or(UNKNOWN)
}

fn inner(declarator: Node<'_>) -> Node<'_> {
    match declarator.kind() {
        "attributed_declarator" => declarator.first(),
        "operator_cast" => declarator.absent(),
        "reference_declarator" | "parenthesized_declarator" | "variadic_declarator" => declarator.last(),
        "abstract_reference_declarator" | "abstract_parenthesized_declarator" => declarator.last(),
        _ => declarator.field("declarator"),
    }
}

/// A declarator and those inside it, outermost first.
fn layers(declarator: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    std::iter::successors(Some(declarator), |&outer| Some(inner(outer))).take_while(|layer| layer.exists())
}

/// The name that a declarator declares and, if that is a function, the layer with its parameters.
pub(super) fn declared(declarator: Node<'_>) -> (Node<'_>, Node<'_>) {
    let (mut name, mut function) = (declarator.absent(), declarator.absent());
    for layer in layers(declarator) {
        match layer.kind() {
            "function_declarator" => function = layer,
            "parenthesized_declarator" | "attributed_declarator" => {}
            "structured_binding_declarator" => name = layer,
            kind if kind.ends_with("_declarator") => function = layer.absent(),
            _ => name = layer,
        }
    }
    let last = if name.is_leaf() { name } else { segments(name).pop().unwrap_or(name) };
    if last.is("operator_cast") {
        function = layers(last.field("declarator")).find(|layer| layer.has("parameter_list")).unwrap_or(function);
    }
    (name, function)
}

pub(super) fn pointer_to(b: &mut Builder<'_>, ty: ExprId) -> ExprId {
    if is_cpp(b) && ty != UNKNOWN { b.builtin("_pointer", &[ty]) } else { ty }
}

/// The type that `ty` becomes through the layers of `declarator` that lie outside `stop`.
pub(super) fn wrap<'t>(b: &mut Builder<'t>, mut ty: ExprId, declarator: Node<'t>, stop: Node<'t>) -> ExprId {
    let mut is_function = false;
    for layer in layers(declarator).take_while(|&layer| layer != stop) {
        match layer.kind().trim_start_matches("abstract_") {
            // A pointer to a function is called as the function is.
            "pointer_declarator" if std::mem::take(&mut is_function) => {}
            "pointer_declarator" | "array_declarator" => {
                b.visit(layer.field("size"));
                ty = pointer_to(b, ty);
            }
            "function_declarator" => {
                is_function = true;
                ty = b.closure(|b| {
                    functions::parameters(b, layer.field("parameters"));
                    b.result_type(ty);
                });
            }
            _ => {}
        }
    }
    ty
}

/// Marks a type or value as `const` if the declaration `node` says so, for the choice among methods.
pub(super) fn qualified(b: &mut Builder<'_>, node: Node<'_>, id: ExprId) -> ExprId {
    if is_cpp(b) && !b.is_unknown(id) && has_specifier(node, "const") { b.named_argument("const", id) } else { id }
}

/// The `template` heads that apply to a declaration, innermost first.
pub(super) fn templates(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.ancestors().take_while(|head| head.is("template_declaration"))
}

pub(super) fn template_parameters<'t>(b: &mut Builder<'t>, list: Node<'t>) {
    for parameter in list.children() {
        let parameter =
            if parameter.is("template_template_parameter_declaration") { parameter.last() } else { parameter };
        let name = parameter
            .field("name")
            .or(declared(parameter.field("declarator")).0)
            .or(parameter.child("type_identifier"));
        specifier(b, parameter.field("default_type"));
        b.visit(parameter.field("default_value"));
        b.type_param(name.text(), UNKNOWN);
    }
}

/// Where the declaration `node` writes the type of `declarator`: up to the name, unless the type goes on after that.
pub(super) fn written<'t>(b: &Builder<'t>, node: Node<'t>, declarator: Node<'t>) -> Option<Span> {
    let specifier = Some(node.field("type")).filter(|specifier| b.is_detailed() && specifier.exists())?;
    let start = node.child("type_qualifier").or(specifier).start().min(specifier.start());
    let declarator = if declarator.is("init_declarator") { inner(declarator) } else { declarator };
    let (name, function) = declared(declarator);
    let end = if !declarator.exists() || node.field("declarator").start() != declarator.start() {
        specifier.end()
    } else if name.exists() && (function.exists() || name.end() == declarator.end()) {
        name.start()
    } else {
        declarator.end()
    };
    Some(Span::new(start, start + b.source(start..end).trim_end().len() as u32))
}

/// Whether the parameter `node` points or refers to something that is not `const`.
pub(super) fn is_mutable(node: Node<'_>) -> bool {
    let is_indirect = |layer: Node<'_>| {
        ["pointer_declarator", "reference_declarator", "array_declarator"]
            .iter()
            .any(|kind| layer.kind().ends_with(kind))
    };
    is_indirect(node.field("declarator")) && !has_specifier(node, "const")
}

pub(super) fn has_specifier(node: Node<'_>, word: &str) -> bool {
    node.tokens().take_while(|part| part.role() != "body").any(|part| part.text() == word)
}
