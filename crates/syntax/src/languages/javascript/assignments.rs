//! Assignments, which also make fields, prototype methods and CommonJS exports.

use oxc_ast::ast::{
    AssignmentExpression, AssignmentOperator, AssignmentTarget, AssignmentTargetMaybeDefault, AssignmentTargetProperty,
    Expression, ObjectPropertyKind, SimpleAssignmentTarget,
};
use oxc_span::GetSpan;
use rutter_model::{BindingFlags, DefFlags, Expr, ExprId, Kind, ScopeKind, Span};

use super::functions::Callable;
use super::modules::{self, WHOLE};
use super::{This, Walk};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};

/// `object.name = value`
struct FieldAssignment<'n, 'a> {
    whole: Span,
    target: &'n SimpleAssignmentTarget<'a>,
    object: &'n Expression<'a>,
    name: Span,
    value: &'n Expression<'a>,
}

impl<'t> Walk<'t> {
    pub(super) fn assignment(&self, b: &mut Builder<'t>, it: &AssignmentExpression<'_>) -> ExprId {
        let simple = it.left.as_simple_assignment_target();
        if let Some(target) = simple.filter(|_| it.operator != AssignmentOperator::Assign) {
            return self.compound_assignment(b, target, it);
        }
        let field = simple.and_then(|target| match target {
            SimpleAssignmentTarget::StaticMemberExpression(it) => Some((target, &it.object, it.property.span)),
            SimpleAssignmentTarget::PrivateFieldExpression(it) => Some((target, &it.object, it.field.span)),
            _ => None,
        });
        if let Some((target, object, name)) = field {
            let (whole, name) = (self.at(it.span), self.at(name));
            return self.field_assignment(b, &FieldAssignment { whole, target, object, name, value: &it.right });
        }
        let value = self.expression(b, &it.right);
        self.assign_to(b, &it.left, value);
        value
    }

    /// `+=` and its like.
    fn compound_assignment(
        &self,
        b: &mut Builder<'t>,
        left: &SimpleAssignmentTarget<'_>,
        it: &AssignmentExpression<'_>,
    ) -> ExprId {
        let (target, value) = (self.target(b, left), self.expression(b, &it.right));
        b.assign(target, value);
        if !matches!(it.operator, AssignmentOperator::LogicalOr | AssignmentOperator::LogicalNullish) {
            return UNKNOWN;
        }
        if let SimpleAssignmentTarget::AssignmentTargetIdentifier(name) = left {
            b.reassign(self.at(name.span), value);
        }
        b.either(&[target, value])
    }

    pub(super) fn target(&self, b: &mut Builder<'t>, target: &SimpleAssignmentTarget<'_>) -> ExprId {
        self.piece(b, target.span(), |b| match target {
            SimpleAssignmentTarget::AssignmentTargetIdentifier(name) => b.name(self.at(name.span)),
            SimpleAssignmentTarget::ComputedMemberExpression(it)
                if !matches!(it.expression, Expression::StringLiteral(_)) =>
            {
                let (base, index) = (self.expression(b, &it.object), self.expression(b, &it.expression));
                let args = b.list(&[index]);
                b.expr(Expr::Index { base, args })
            }
            SimpleAssignmentTarget::TSAsExpression(it) => self.cast(b, &it.expression, &it.type_annotation),
            SimpleAssignmentTarget::TSTypeAssertion(it) => self.cast(b, &it.expression, &it.type_annotation),
            _ if let Some(member) = target.as_member_expression() => self.member(b, member),
            _ => self.optional(b, target.get_expression()),
        })
    }

    /// Writes `value` to a variable or an element, or its parts to those of a pattern.
    pub(super) fn assign_to(&self, b: &mut Builder<'t>, target: &AssignmentTarget<'_>, value: ExprId) {
        b.nested(self.at(target.span()), |b| match target {
            AssignmentTarget::ArrayAssignmentTarget(it) => {
                for (index, element) in it.elements.iter().enumerate() {
                    let Some(element) = element else { continue };
                    let item = b.item(value, index);
                    self.assign_with_default(b, element, item);
                }
                it.rest.iter().for_each(|rest| self.assign_to(b, &rest.target, UNKNOWN));
            }
            AssignmentTarget::ObjectAssignmentTarget(it) => {
                it.properties.iter().for_each(|property| self.assign_property(b, property, value));
                it.rest.iter().for_each(|rest| self.assign_to(b, &rest.target, value));
            }
            _ => {
                let written = target.as_simple_assignment_target().map_or(UNKNOWN, |simple| self.target(b, simple));
                b.assign(written, value);
                if let AssignmentTarget::AssignmentTargetIdentifier(name) = target {
                    b.expect(value, written);
                    b.reassign(self.at(name.span), value);
                }
            }
        });
    }

    fn assign_property(&self, b: &mut Builder<'t>, property: &AssignmentTargetProperty<'_>, whole: ExprId) {
        match property {
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(it) => {
                let name = self.at(it.binding.span);
                self.optional(b, it.init.as_ref());
                let part = b.member(whole, name);
                b.assign_variable(b.source(name), name, part);
                b.reassign(name, part);
            }
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(it) => {
                let part = self.part_at(b, whole, &it.name, it.computed);
                self.assign_with_default(b, &it.binding, part);
            }
        }
    }

    fn assign_with_default(&self, b: &mut Builder<'t>, target: &AssignmentTargetMaybeDefault<'_>, value: ExprId) {
        if let AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(it) = target {
            self.expression(b, &it.init);
            self.assign_to(b, &it.binding, value);
        } else if let Some(target) = target.as_assignment_target() {
            self.assign_to(b, target, value);
        }
    }

    fn field_assignment(&self, b: &mut Builder<'t>, it: &FieldAssignment<'_, '_>) -> ExprId {
        let (path, object) = (self.text(it.target.span()), self.at(it.object.span()));
        if b.scope_kind() == ScopeKind::Module {
            if path == "module.exports" {
                return self.export_by_assignment(b, WHOLE, it);
            }
            if matches!(b.source(object), "exports" | "module.exports") {
                return self.export_by_assignment(b, b.source(it.name), it);
            }
        }
        if self.adds_methods(b, it) {
            return UNKNOWN;
        }
        let (target, value) = (self.target(b, it.target), self.expression(b, it.value));
        b.expect(value, target);
        b.assign(target, value);
        match it.object {
            // A function has no scope for members, so `f.name` is bound beside it under that whole name.
            Expression::Identifier(_) if !b.in_function() && b.kind_named(object) == Some(Kind::Function) => {
                b.bind(b.compose(&[path]), value, Extent::Block, BindingFlags::VALUE | BindingFlags::ALIAS);
            }
            Expression::ThisExpression(_) if matches!(self.this.get(), This::OpenInstance | This::Constructed) => {
                b.assign_field(Decl::new(Kind::Field, it.whole, it.name).flags(DefFlags::PUBLIC), value);
            }
            _ => {}
        }
        value
    }

    fn export_by_assignment(&self, b: &mut Builder<'t>, name: &'t str, it: &FieldAssignment<'_, '_>) -> ExprId {
        // Compilers first clear every export: `exports.a = exports.b = void 0`.
        if name == WHOLE || !b.source(it.whole).ends_with("void 0") {
            self.export_value(b, name, it.whole, it.name, it.value);
        }
        let exports = modules::own(b);
        b.implied_member(exports, name)
    }

    /// Records `A.prototype.f = function`, `A.prototype = { … }` or `a.f = function`, if it is one of these.
    fn adds_methods(&self, b: &mut Builder<'t>, it: &FieldAssignment<'_, '_>) -> bool {
        let (owner, on_prototype) = match it.object {
            Expression::StaticMemberExpression(inner) if inner.property.name == "prototype" => (&inner.object, true),
            object => (object, false),
        };
        let prototype = match it.value {
            Expression::ObjectExpression(object) if b.source(it.name) == "prototype" => Some(&object.properties),
            _ => None,
        };
        let function = Callable::of(it.value);
        if !matches!(owner, Expression::Identifier(_)) || function.is_none() && prototype.is_none() {
            return false;
        }
        let owner = self.at(owner.span());
        let kind = b.kind_named(owner);
        if kind.is_none() && !on_prototype && b.in_function() {
            return false;
        }
        let (is_class, named) = (on_prototype || kind == Some(Kind::Class), b.name(owner));
        let decl = |function| self.header(Decl::new(Kind::Method, it.whole, it.name), function).flags(DefFlags::PUBLIC);
        if let Some(function) = function.as_ref().filter(|_| kind == Some(Kind::Function) && !on_prototype) {
            let def = b.define(decl(function).qualifier(b.source(owner)).unbound());
            b.bind_def(self.text(it.target.span()), def, UNKNOWN, Extent::Block, BindingFlags::VALUE);
            self.function(b, def, function);
            return true;
        }
        let subject = if is_class { named } else { b.type_of(named) };
        b.extension(b.source(owner), |b| {
            b.extend(subject);
            if let Some(function) = &function {
                let def = b.define(decl(function).flag_if(DefFlags::STATIC, is_class && !on_prototype));
                self.method(b, def, function);
            }
            prototype.into_iter().flatten().for_each(|part| self.prototype_member(b, part));
        });
        true
    }

    fn prototype_member(&self, b: &mut Builder<'t>, part: &ObjectPropertyKind<'_>) {
        match part {
            ObjectPropertyKind::SpreadProperty(spread) => _ = self.spread(b, spread),
            ObjectPropertyKind::ObjectProperty(it) if it.value.is_function() => _ = self.object_method(b, it),
            ObjectPropertyKind::ObjectProperty(it) => {
                self.computed_key(b, &it.key, it.computed);
                let value = self.expression(b, &it.value);
                b.bind(self.key(&it.key, it.computed).1, value, Extent::Block, BindingFlags::VALUE);
            }
        }
    }
}
