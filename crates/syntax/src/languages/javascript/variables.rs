//! `const`, `let` and `var`, and the patterns that they bind through.

use oxc_ast::ast::{
    AssignmentExpression, BindingPattern, Expression, ObjectExpression, PropertyKey, VariableDeclaration,
    VariableDeclarationKind, VariableDeclarator,
};
use oxc_span::GetSpan;
use rutter_model::{BindingFlags, DefFlags, DefId, ExprId, Kind, Span};

use super::Walk;
use super::functions::{Callable, declared_if};
use super::modules::{self, EVERYWHERE, Export, WHOLE};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};

type Bind<'f, 't> = &'f mut dyn FnMut(&mut Builder<'t>, Span, ExprId);

/// One declarator in its statement.
#[derive(Clone, Copy)]
struct Variable<'n, 'a> {
    statement: &'n VariableDeclaration<'a>,
    declarator: &'n VariableDeclarator<'a>,
    export: Export,
}

impl Variable<'_, '_> {
    fn extent(self) -> Extent {
        if self.statement.kind == VariableDeclarationKind::Var { EVERYWHERE } else { Extent::Block }
    }

    fn is_const(self) -> bool {
        self.statement.kind == VariableDeclarationKind::Const
    }
}

impl<'t> Walk<'t> {
    pub(super) fn variables(&self, b: &mut Builder<'t>, statement: &VariableDeclaration<'_>, export: Export) {
        if statement.declarations.len() > 1 {
            let whole = self.at(statement.span);
            let whole = Span::new(export.start().unwrap_or(whole.start), whole.end);
            b.declarators(whole, statement.declarations.iter().map(|declarator| self.at(declarator.span)));
        }
        for declarator in &statement.declarations {
            self.variable(b, Variable { statement, declarator, export });
        }
    }

    fn variable(&self, b: &mut Builder<'t>, variable: Variable<'_, '_>) {
        let (pattern, written) = (&variable.declarator.id, variable.declarator.type_annotation.as_deref());
        let mut satisfied = UNKNOWN;
        let value = variable.declarator.init.as_ref().map(|value| match value {
            Expression::TSAsExpression(it) if it.type_annotation.is_const_type_reference() => &it.expression,
            Expression::TSSatisfiesExpression(it) => {
                satisfied = self.ty(b, &it.type_annotation);
                &it.expression
            }
            _ => value,
        });
        if let Some(source) = value.and_then(|value| self.imported(b, value, pattern.is_binding_identifier())) {
            self.annotation(b, written);
            let flags = if variable.export == Export::No { BindingFlags::empty() } else { BindingFlags::EXPORTED };
            return self.destructure(b, pattern, source, &mut |b, name, target| {
                b.import(b.source(name), target, variable.extent(), flags);
            });
        }
        let BindingPattern::BindingIdentifier(name) = pattern else {
            let (ty, value) = (self.annotation(b, written), self.optional(b, value));
            let (value, _) = b.typed(ty, value);
            return self.destructure(b, pattern, value, &mut |b, name, part| {
                b.variable(self.decl(Kind::Variable, variable, name), |_| part);
            });
        };
        let name = self.at(name.span);
        if let Some(function) = value.and_then(Callable::of).filter(|_| variable.is_const() || !b.in_function()) {
            let def = b.define(self.header(self.decl(Kind::Function, variable, name), &function));
            let ty = b.inside(def, |b| self.annotation(b, written));
            let function = self.piece(b, function.span, |b| self.function(b, def, &function));
            b.typed(ty, function);
        } else if let Some(Expression::ClassExpression(class)) = value {
            let def = b.define(self.decl(Kind::Class, variable, name).body(self.at(class.body.span)));
            b.inside(def, |b| self.annotation(b, written));
            self.piece(b, class.span, |b| self.class(b, def, class));
        } else {
            let is_constant = variable.is_const() && !b.source(name).contains(char::is_lowercase);
            let decl = self.decl(if is_constant { Kind::Constant } else { Kind::Variable }, variable, name);
            let is_new_definition = !b.in_function() && !b.is_bound(b.source(name));
            b.variable(decl.typed(self.written(written)).binding(declared_if(written.is_some())), |b| {
                let ty = self.annotation(b, written);
                let initial = match value {
                    Some(value) if is_new_definition => self.first_value(b, name, value),
                    None if written.is_none() => b.null(),
                    _ => self.optional(b, value),
                };
                match variable.statement.kind {
                    VariableDeclarationKind::Using => b.implicit_call(initial, "[Symbol.dispose]", None, name.end),
                    VariableDeclarationKind::AwaitUsing => {
                        b.implicit_call(initial, "[Symbol.asyncDispose]", None, name.end);
                    }
                    _ => {}
                }
                b.typed(satisfied, initial);
                b.typed(ty, initial).0
            });
        }
    }

    /// The value of the variable that is being defined as `name`, which owns the members of an object.
    fn first_value(&self, b: &mut Builder<'t>, name: Span, value: &Expression<'_>) -> ExprId {
        let owner: DefId = b.owner_id();
        match value {
            Expression::ObjectExpression(object) => self.piece(b, object.span, |b| self.object(b, owner, object)),
            Expression::CallExpression(call) if self.text(call.callee.span()) == "Object.create" => {
                self.piece(b, call.span, |b| self.heir(b, owner, call))
            }
            Expression::AssignmentExpression(it) if let Some(object) = self.exported_object(it) => {
                let variable = b.implied_name(b.source(name), self.at(it.span).end);
                modules::export_as(b, WHOLE, variable);
                self.piece(b, object.span, |b| self.object(b, owner, object))
            }
            _ => self.expression(b, value),
        }
    }

    /// What `require("a")`, `require("a").b` or `await import("a")` names, if `value` is one of these.
    fn imported(&self, b: &mut Builder<'t>, value: &Expression<'_>, is_kept_whole: bool) -> Option<ExprId> {
        if let Some(source) = self.required(value) {
            let module = self.module(b, source);
            return Some(if is_kept_whole { b.implied_member(module, WHOLE) } else { module });
        }
        let is_import = match value {
            Expression::StaticMemberExpression(member) => self.required(&member.object).is_some(),
            Expression::AwaitExpression(it) => {
                matches!(&it.argument, Expression::ImportExpression(import) if import.source.is_string_literal())
            }
            _ => false,
        };
        is_import.then(|| self.expression(b, value))
    }

    /// The literal in `exports = module.exports = { … }`.
    fn exported_object<'n, 'a>(&self, first: &'n AssignmentExpression<'a>) -> Option<&'n ObjectExpression<'a>> {
        let last = if let Expression::AssignmentExpression(next) = &first.right { next } else { first };
        let exports = [first, last].iter().any(|each| self.text(each.left.span()) == "module.exports");
        if let Expression::ObjectExpression(object) = &last.right { exports.then_some(object) } else { None }
    }

    fn decl(&self, kind: Kind, variable: Variable<'_, '_>, name: Span) -> Decl<'t> {
        let Variable { statement, declarator, export } = variable;
        let decl = self.declared(kind, statement.span, name, export).extent(variable.extent());
        let decl = decl.flag_if(DefFlags::READONLY, kind.is_data() && variable.is_const());
        if statement.declarations.len() > 1 { decl.only(self.at(declarator.span)) } else { decl }
    }

    /// Hands each name in a pattern to `bind`, with its part of `value`.
    pub(super) fn destructure(
        &self,
        b: &mut Builder<'t>,
        pattern: &BindingPattern<'_>,
        value: ExprId,
        bind: Bind<'_, 't>,
    ) {
        b.nested(self.at(pattern.span()), |b| match pattern {
            BindingPattern::BindingIdentifier(name) => bind(b, self.at(name.span), value),
            BindingPattern::AssignmentPattern(it) => {
                self.expression(b, &it.right);
                self.destructure(b, &it.left, value, bind);
            }
            BindingPattern::ObjectPattern(it) => {
                for property in &it.properties {
                    let part = self.part_at(b, value, &property.key, property.computed);
                    self.destructure(b, &property.value, part, bind);
                }
                it.rest.iter().for_each(|rest| self.destructure(b, &rest.argument, value, bind));
            }
            BindingPattern::ArrayPattern(it) => {
                for (index, element) in it.elements.iter().enumerate() {
                    let Some(element) = element else { continue };
                    let item = b.item(value, index);
                    self.destructure(b, element, item, bind);
                }
                it.rest.iter().for_each(|rest| self.destructure(b, &rest.argument, UNKNOWN, bind));
            }
        });
    }

    /// The property of `value` that a pattern takes by `key`.
    pub(super) fn part_at(
        &self,
        b: &mut Builder<'t>,
        value: ExprId,
        key: &PropertyKey<'_>,
        is_computed: bool,
    ) -> ExprId {
        if let PropertyKey::StaticIdentifier(name) = key {
            return b.member(value, self.at(name.span));
        }
        self.computed_key(b, key, is_computed);
        UNKNOWN
    }
}
