//! Assignments, and the other targets that bind names.

use ruff_python_ast as ast;
use rutter_model::{BindingFlags, DefFlags, Expr, ExprId, Kind, Span};

use super::definitions::visibility;
use super::end;
use super::expressions::{expression, optional};
use super::types::{annotation, last_name, qualifiers};
use crate::builder::{Builder, Decl, Extent, Spanned, UNKNOWN};

/// What gives a target its value.
#[derive(Clone, Copy, Default)]
struct Origin {
    /// The assignment statement. A loop, `as` and `:=` have none, and define nothing but fields.
    statement: Span,
    /// Where the value starts to hold.
    at: u32,
    ty: Span,
    flags: DefFlags,
    binding: BindingFlags,
}

impl Origin {
    fn of(statement: Span) -> Self {
        Self { statement, at: statement.end, ..Self::default() }
    }

    fn decl<'t>(self, b: &Builder<'t>, kind: Kind, whole: Span, name: Span) -> Decl<'t> {
        let decl = Decl::new(kind, self.statement.get().unwrap_or(whole), name).typed(self.ty);
        decl.flags(self.flags | visibility(b.source(name))).binding(self.binding)
    }

    fn variable<'t>(self, b: &Builder<'t>, name: Span) -> Decl<'t> {
        let kind = if b.source(name).contains(char::is_lowercase) { Kind::Variable } else { Kind::Constant };
        // It may hold a class, and be used as one.
        self.decl(b, kind, name, name).binding(BindingFlags::TYPE).extent(Extent::Assigned(self.at))
    }
}

pub(super) fn plain(b: &mut Builder<'_>, node: &ast::StmtAssign) {
    let origin = Origin::of(node.range.span());
    let Some((first, others)) = node.targets.split_first() else { return };
    if first.is_name_expr() && others.is_empty() {
        if let Some(call) = node.value.as_call_expr().filter(|call| last_name(&call.func) == "TypeVar") {
            return type_variable(b, first, call);
        }
        if !b.in_function() && is_type_form(&node.value) {
            return alias(b, origin, first, &node.value);
        }
    }
    let value = assign_with(b, origin, first, |b| expression(b, &node.value));
    others.iter().for_each(|target| assign(b, origin, target, value));
}

pub(super) fn annotated(b: &mut Builder<'_>, node: &ast::StmtAnnAssign, mut flags: DefFlags) {
    let (origin, value) = (Origin::of(node.range.span()), node.value.as_deref());
    if let Some(value) = value.filter(|_| node.target.is_name_expr() && last_name(&node.annotation) == "TypeAlias") {
        return alias(b, origin, &node.target, value);
    }
    if b.in_type() && value.is_some_and(is_default) {
        flags |= DefFlags::OPTIONAL;
    }
    for qualifier in qualifiers(&node.annotation) {
        match qualifier {
            "Final" | "ReadOnly" => flags |= DefFlags::READONLY,
            "NotRequired" => flags |= DefFlags::OPTIONAL,
            "Required" | "ClassVar" => flags -= DefFlags::OPTIONAL,
            _ => {}
        }
    }
    let origin = Origin { ty: (&*node.annotation).span(), flags, binding: BindingFlags::DECLARED, ..origin };
    assign_with(b, origin, &node.target, |b| {
        // A bare `Final` declares no type.
        let ty = if last_name(&node.annotation) == "Final" { UNKNOWN } else { annotation(b, &node.annotation) };
        let value = optional(b, value);
        b.typed(ty, value).0
    });
}

pub(super) fn augmented(b: &mut Builder<'_>, node: &ast::StmtAugAssign) {
    let (target, value) = (place(b, &node.target), expression(b, &node.value));
    b.implicit_call(target, node.op.in_place_dunder(), None, end(&*node.target));
    b.extend_variable(target, value);
}

/// Binds a target outside an assignment statement, from the offset `at` on: that of a loop, `as` or `:=`.
pub(super) fn bind_target(b: &mut Builder<'_>, target: &ast::Expr, value: ExprId, at: u32) {
    assign(b, Origin { at, ..Origin::default() }, target, value);
}

pub(super) fn bind_name(b: &mut Builder<'_>, name: impl Spanned, value: ExprId, at: u32) {
    b.bind(b.source(name), value, Extent::Assigned(at), BindingFlags::VALUE | BindingFlags::TYPE);
}

/// Walks a value as a part of the variable that it defines, if any, and assigns it.
fn assign_with<'t>(
    b: &mut Builder<'t>,
    origin: Origin,
    target: &ast::Expr,
    evaluate: impl FnOnce(&mut Builder<'t>) -> ExprId,
) -> ExprId {
    if !target.is_name_expr() || b.global_variable(b.source(target)).is_some() {
        let value = evaluate(b);
        assign(b, origin, target, value);
        return value;
    }
    let mut value = UNKNOWN;
    b.variable(origin.variable(b, target.span()), |b| {
        value = evaluate(b);
        note_assigned_name(b, target, value);
        value
    });
    value
}

/// Binds each name of `target` to its part of `value`.
fn assign(b: &mut Builder<'_>, origin: Origin, target: &ast::Expr, value: ExprId) {
    match target {
        ast::Expr::Name(_) if let Some(def) = b.global_variable(b.source(target)) => {
            let variable = expression(b, target);
            b.assign(variable, value);
            b.bind_def(b.source(target), def, value, Extent::Assigned(origin.at), BindingFlags::VALUE);
        }
        ast::Expr::Name(_) => {
            match origin.statement.get() {
                Some(_) => b.variable(origin.variable(b, target.span()), |_| value),
                None => bind_name(b, target, value, origin.at),
            }
            note_assigned_name(b, target, value);
        }
        ast::Expr::Tuple(ast::ExprTuple { elts, .. }) | ast::Expr::List(ast::ExprList { elts, .. }) => {
            b.implicit_call(value, "__iter__", None, end(target));
            for (index, part) in elts.iter().enumerate() {
                let item = b.item(value, index);
                assign(b, origin, part, item);
            }
        }
        ast::Expr::Starred(starred) => {
            let rest = b.literal("list");
            assign(b, origin, &starred.value, rest);
        }
        _ => {
            if let Some(field) =
                target.as_attribute_expr().filter(|field| matches!(b.source(&*field.value), "self" | "cls"))
                && b.in_function()
            {
                b.assign_field(origin.decl(b, Kind::Field, target.span(), field.attr.range.span()), value);
            }
            let place = place(b, target);
            b.assign(place, value);
        }
    }
}

/// A name that is assigned is bound, not used, so it makes no reference.
fn note_assigned_name(b: &mut Builder<'_>, name: &ast::Expr, value: ExprId) {
    if value != UNKNOWN {
        b.assign_variable(b.source(name), name, value);
    }
}

/// A target as it is written. As a value, an element may be something else, such as an item of a tuple.
fn place(b: &mut Builder<'_>, target: &ast::Expr) -> ExprId {
    let ast::Expr::Subscript(element) = target else { return expression(b, target) };
    b.spanned(target, |b| {
        let (base, key) = (expression(b, &element.value), expression(b, &element.slice));
        b.implicit_call(base, "__setitem__", None, end(&*element.value));
        let args = b.list(&[key]);
        b.expr(Expr::Index { base, args })
    })
}

/// `T = TypeVar("T", bound=Shape)`
fn type_variable(b: &mut Builder<'_>, name: &ast::Expr, call: &ast::ExprCall) {
    let callee = expression(b, &call.func);
    b.call(callee, &[UNKNOWN]);
    call.arguments.args.iter().skip(1).for_each(|constraint| _ = annotation(b, constraint));
    let mut bound = UNKNOWN;
    for option in &call.arguments.keywords {
        let ty = annotation(b, &option.value);
        if option.arg.as_ref().is_some_and(|name| name == "bound") {
            bound = ty;
        }
    }
    b.bound(b.source(name), bound);
}

fn alias(b: &mut Builder<'_>, origin: Origin, name: &ast::Expr, target: &ast::Expr) {
    let decl = origin.decl(b, Kind::TypeAlias, name.span(), name.span()).typed(target).binding(BindingFlags::VALUE);
    b.define_with(decl.extent(Extent::Assigned(origin.at)), |b| annotation(b, target));
}

fn is_type_form(node: &ast::Expr) -> bool {
    const FORMS: [&str; 10] =
        ["Union", "Optional", "Callable", "Literal", "Tuple", "List", "Dict", "Type", "Iterable", "Sequence"];
    node.as_subscript_expr().is_some_and(|it| FORMS.contains(&last_name(&it.value)))
}

/// Whether a field with this value may be left out. `field(repr=False)` only describes one.
fn is_default(value: &ast::Expr) -> bool {
    let Some(call) = value.as_call_expr().filter(|call| matches!(last_name(&call.func), "field" | "Field")) else {
        return true;
    };
    let default = call.arguments.find_argument_value("default", 0);
    default.is_some_and(|default| !default.is_ellipsis_literal_expr())
        || ["default_factory", "factory", "init"].iter().any(|name| call.arguments.find_keyword(name).is_some())
}
