//! Variables, and properties both stored and computed.

use rutter_model::{DefFlags, DefId, ExprId, Kind};

use super::declarations::{attributes, declared};
use super::flow::{Match, pattern};
use super::functions::{local, statements};
use super::operators::value;
use super::types::{ty, type_in};
use crate::builder::{Builder, UNKNOWN};
use crate::tree::Node;

/// One of the variables that a declaration makes.
#[derive(Clone, Copy)]
struct Variable<'t> {
    target: Node<'t>,
    written: Node<'t>,
    value: Node<'t>,
    computed: Node<'t>,
    observers: Node<'t>,
}

impl<'t> Variable<'t> {
    fn at(target: Node<'t>) -> Self {
        let own = || target.following().take_while(|next| !next.is("pattern"));
        let part = |is_it: fn(&Node<'t>) -> bool| own().find(is_it).unwrap_or(target.absent());
        Self {
            target,
            written: type_in(part(|it| it.is("type_annotation"))),
            value: part(|it| it.role() == "value"),
            computed: part(|it| matches!(it.kind(), "computed_property" | "protocol_property_requirements")),
            observers: part(|it| it.is("willset_didset_block")),
        }
    }

    /// Walks it, and gives what it holds.
    fn read(self, b: &mut Builder<'t>) -> ExprId {
        let mut declared = ty(b, self.written);
        if !self.written.exists() && !self.value.exists() {
            declared = wrapped_type(b, self.target.parent());
        }
        let expected = b.of(declared);
        let first = value(b, self.value, expected);
        let (held, _) = b.typed(declared, first);
        self.observers.children().for_each(|observer| setter(b, observer, held));
        held
    }
}

/// `@Environment(Store.self) var store` leaves its type to its wrapper.
fn wrapped_type<'t>(b: &mut Builder<'t>, declaration: Node<'t>) -> ExprId {
    let wrapper = attributes(declaration).find(|it| it.first().text() == "Environment");
    match wrapper.and_then(|it| it.last().text().strip_suffix(".self")).filter(|name| !name.contains('.')) {
        Some(name) => b.implied_name(name, declaration.start()),
        None => UNKNOWN,
    }
}

pub(super) fn declaration<'t>(b: &mut Builder<'t>, node: Node<'t>) {
    let mut shared = None;
    for variable in node.all("pattern").map(Variable::at) {
        let name = variable.target.field("bound_identifier");
        if name.exists() && !node.parent().is("statements") && !b.in_function() {
            let def = member(b, node, name, variable);
            b.decorate_each_of(def, attributes(node), &mut shared);
            continue;
        }
        let held = variable.read(b);
        if variable.computed.exists() {
            b.closure(|b| {
                b.result(held);
                accessors(b, variable.computed, held);
            });
        }
        let at = variable.value.or(variable.target).end();
        if name.exists() {
            local(b, name, held, at);
        } else {
            pattern(b, variable.target, Match { value: held, binds: true, at });
        }
    }
}

fn member<'t>(b: &mut Builder<'t>, node: Node<'t>, name: Node<'t>, variable: Variable<'t>) -> DefId {
    let Variable { written, computed, .. } = variable;
    if !computed.exists() {
        let is_constant = node.child("value_binding_pattern").has("let");
        let may_be_left_out = variable.value.exists() || !is_constant && written.is("optional_type");
        let decl = declared(Kind::Variable, node, name)
            .typed(written)
            .body(variable.observers)
            .flag_if(DefFlags::READONLY, is_constant)
            .flag_if(DefFlags::OPTIONAL, b.in_type() && may_be_left_out);
        return b.define_with(decl, |b| variable.read(b));
    }
    let is_requirement = computed.is("protocol_property_requirements");
    let decl = declared(Kind::Property, node, name)
        .typed(written)
        .body(if is_requirement { node.absent() } else { computed })
        .flag_if(DefFlags::ABSTRACT, is_requirement)
        .flag_if(DefFlags::READONLY, !computed.has("computed_setter") && !computed.has("setter_specifier"));
    let def = b.define(decl);
    b.function(def, |b| {
        let held = variable.read(b);
        b.result(held);
        accessors(b, computed, held);
    });
    def
}

/// The body of a computed property or a subscript, whose values are like `held`.
pub(super) fn accessors<'t>(b: &mut Builder<'t>, node: Node<'t>, held: ExprId) {
    statements(b, node);
    for accessor in node.children().filter(|child| child.kind().starts_with("computed_")) {
        if accessor.is("computed_setter") { setter(b, accessor, held) } else { statements(b, accessor) }
    }
}

/// `set`, `willSet` or `didSet`.
fn setter<'t>(b: &mut Builder<'t>, node: Node<'t>, held: ExprId) {
    let (own, usual) =
        (node.child("simple_identifier"), if node.is("didset_clause") { "oldValue" } else { "newValue" });
    b.closure(|b| {
        b.local(if own.exists() { own.text() } else { usual }, held, 0);
        b.visit(node.child("statements"));
    });
}
