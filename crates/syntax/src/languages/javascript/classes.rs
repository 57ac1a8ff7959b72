//! Classes, their members and decorators.

use oxc_ast::ast::{
    Class, ClassElement, ClassHeritage, Decorator, Expression, MethodDefinition, MethodDefinitionKind, PropertyKey,
    TSAccessibility, TSTypeAnnotation,
};
use rutter_model::{DefFlags, DefId, Expr, ExprId, Kind, List, Role, Span};

use super::functions::{Callable, Form, declared_if};
use super::modules::Export;
use super::{This, Walk, with};
use crate::builder::{Builder, Decl, UNKNOWN};

/// A field of a class, an accessor that stands for one, or a property of a type.
pub(super) struct Field<'n, 'a> {
    pub(super) span: oxc_span::Span,
    pub(super) decorators: &'n [Decorator<'a>],
    pub(super) key: &'n PropertyKey<'a>,
    pub(super) is_computed: bool,
    pub(super) ty: Option<&'n TSTypeAnnotation<'a>>,
    pub(super) value: Option<&'n Expression<'a>>,
    pub(super) accessibility: Option<TSAccessibility>,
    pub(super) flags: DefFlags,
}

/// The two kinds of field have these parts under the same names.
macro_rules! field {
    ($it:ident, $more:expr) => {
        Field {
            span: $it.span,
            decorators: &$it.decorators,
            key: &$it.key,
            is_computed: $it.computed,
            ty: $it.type_annotation.as_deref(),
            value: $it.value.as_ref(),
            accessibility: $it.accessibility,
            flags: modifiers($it.r#static, $it.r#type.is_abstract(), $it.r#override) | $more,
        }
    };
}

impl<'t> Walk<'t> {
    pub(super) fn class_declaration(&self, b: &mut Builder<'t>, class: &Class<'_>, export: Export) {
        let name = class.id.as_ref().map(|id| self.at(id.span)).unwrap_or_default();
        let own = self.after_decorators(self.at(class.span), &class.decorators);
        let first = class.decorators.first().map(|decorator| self.at(decorator.span).start);
        let start = first.into_iter().chain(export.start()).fold(own.start, u32::min);
        let decl = self
            .declared_at(Kind::Class, own, name, export)
            .starting_at(start..own.end)
            .body(self.at(class.body.span))
            .flag_if(DefFlags::ABSTRACT, class.r#abstract)
            .flag_if(DefFlags::DECORATED, first.is_some());
        let def = b.define(decl);
        self.class(b, def, class);
    }

    /// Gives the class itself, as a value.
    pub(super) fn class(&self, b: &mut Builder<'t>, def: DefId, class: &Class<'_>) -> ExprId {
        self.decorate(b, def, &class.decorators);
        let members = &class.body.body;
        let declares_fields =
            self.is_typed && members.iter().any(|it| matches!(it, ClassElement::PropertyDefinition(_)));
        let instance = b.class(def, |b| {
            self.type_parameters(b, class.type_parameters.as_deref());
            class.heritage.iter().for_each(|heritage| self.extend(b, heritage));
            for contract in &class.implements {
                let ty = self.type_reference(b, &contract.expression, contract.type_arguments.as_deref());
                b.inherit(ty);
            }
            with(&self.this, This::Instance, || {
                members.iter().for_each(|it| self.class_member(b, it, declares_fields))
            });
        });
        b.type_of(instance)
    }

    /// The parent is any value that `new` accepts, which need not be the name of a type.
    fn extend(&self, b: &mut Builder<'t>, heritage: &ClassHeritage<'_>) {
        let class = self.expression(b, &heritage.expression);
        b.mark(class, Role::Inherit);
        let ty = self.apply(b, class, heritage.type_arguments.as_deref());
        let instance = b.expr(Expr::New { ty, args: List::default() });
        let parent = b.type_of(instance);
        b.inherit(parent);
    }

    fn class_member(&self, b: &mut Builder<'t>, member: &ClassElement<'_>, declares_fields: bool) {
        match member {
            ClassElement::MethodDefinition(it) => {
                self.class_method(
                    b,
                    it,
                    if it.r#static || declares_fields { This::Instance } else { This::OpenInstance },
                );
            }
            ClassElement::PropertyDefinition(it) => {
                self.field(
                    b,
                    &field!(it, flag_if(DefFlags::READONLY, it.readonly) | flag_if(DefFlags::OPTIONAL, it.optional)),
                );
            }
            ClassElement::AccessorProperty(it) => self.field(b, &field!(it, DefFlags::empty())),
            ClassElement::TSIndexSignature(it) => self.index_signature(b, it),
            ClassElement::StaticBlock(it) => _ = b.closure(|b| self.statements(b, &it.body)),
        }
    }

    fn class_method(&self, b: &mut Builder<'t>, it: &MethodDefinition<'_>, this: This) {
        let kind = match it.kind {
            MethodDefinitionKind::Constructor => Kind::Constructor,
            MethodDefinitionKind::Get | MethodDefinitionKind::Set => Kind::Property,
            MethodDefinitionKind::Method => Kind::Method,
        };
        let function = Callable { span: it.span, form: Form::Method(&it.value, this), ..Callable::function(&it.value) };
        let ((token, name), is_abstract) = (self.key(&it.key, it.computed), it.r#type.is_abstract());
        let decl = self
            .header(self.decorated(kind, self.member_span(it.span), &it.decorators, token), &function)
            .named(name)
            .flags(visibility(it.accessibility, name) | modifiers(it.r#static, is_abstract, it.r#override))
            .flag_if(DefFlags::OPTIONAL, it.optional)
            .flag_if(DefFlags::DECLARATION, it.value.body.is_none() && !is_abstract);
        let def = b.define(decl);
        self.decorate(b, def, &it.decorators);
        b.inside(def, |b| self.computed_key(b, &it.key, it.computed));
        self.method(b, def, &function);
    }

    pub(super) fn field(&self, b: &mut Builder<'t>, it: &Field<'_, '_>) {
        let (token, name) = self.key(it.key, it.is_computed);
        let decl = |kind| {
            let decl = self.decorated(kind, self.member_span(it.span), it.decorators, token);
            decl.named(name).flags(it.flags | visibility(it.accessibility, name))
        };
        if let Some(function) = it.value.and_then(Callable::of) {
            let def = b.define(self.header(decl(Kind::Method), &function));
            self.decorate(b, def, it.decorators);
            b.inside(def, |b| self.computed_key(b, it.key, it.is_computed));
            let ty = b.inside(def, |b| self.annotation(b, it.ty));
            let function = self.piece(b, function.span, |b| self.method(b, def, &function));
            b.typed(ty, function);
            return;
        }
        let decl = decl(Kind::Field).typed(self.written(it.ty)).flag_if(DefFlags::OPTIONAL, it.value.is_some());
        b.define_with(decl.binding(declared_if(it.ty.is_some())), |b| {
            self.decorate(b, b.owner_id(), it.decorators);
            self.computed_key(b, it.key, it.is_computed);
            let ty = self.annotation(b, it.ty);
            let initial = if it.value.is_none() && it.ty.is_none() { b.null() } else { self.optional(b, it.value) };
            // A type that says nothing, as `any` does, still outranks the first value.
            let is_hidden =
                it.ty.is_some() && b.is_unknown(ty) && !matches!(it.value, Some(Expression::NewExpression(_)));
            if is_hidden { b.cast(initial, UNKNOWN) } else { b.typed(ty, initial).0 }
        });
    }

    /// A member without the mark that parts it from the next.
    pub(super) fn member_span(&self, member: oxc_span::Span) -> Span {
        let span = self.at(member);
        Span::new(span.start, span.start + span.of(self.text).trim_end_matches([';', ',']).trim_end().len() as u32)
    }

    /// The definition at `whole`, which starts with its decorators.
    pub(super) fn decorated(&self, kind: Kind, whole: Span, decorators: &[Decorator<'_>], name: Span) -> Decl<'t> {
        let first = decorators.first().map(|decorator| self.at(decorator.span));
        let decl = Decl::new(kind, self.after_decorators(whole, decorators), name);
        decl.starting_at(first).flag_if(DefFlags::DECORATED, first.is_some())
    }

    fn after_decorators(&self, whole: Span, decorators: &[Decorator<'_>]) -> Span {
        Span::new(decorators.last().map_or(0, |last| self.at(last.span).end).max(whole.start), whole.end)
    }

    fn decorate(&self, b: &mut Builder<'t>, def: DefId, decorators: &[Decorator<'_>]) {
        for decorator in decorators {
            b.inside(def, |b| b.decorate(def, self.at(decorator.span), |b| self.decorator(b, decorator)));
        }
    }

    pub(super) fn decorate_parameter(&self, b: &mut Builder<'t>, decorators: &[Decorator<'_>]) {
        for decorator in decorators {
            b.decorate_param(self.at(decorator.span), |b| self.decorator(b, decorator));
        }
    }

    fn decorator(&self, b: &mut Builder<'t>, decorator: &Decorator<'_>) -> ExprId {
        let (function, anything) = (self.expression(b, &decorator.expression), b.expr(Expr::Spread(UNKNOWN)));
        b.call(function, &[anything]);
        function
    }
}

pub(super) fn visibility(accessibility: Option<TSAccessibility>, name: &str) -> DefFlags {
    match accessibility {
        Some(TSAccessibility::Private) => DefFlags::PRIVATE,
        Some(TSAccessibility::Protected) => DefFlags::PROTECTED,
        _ if name.starts_with('#') => DefFlags::PRIVATE,
        _ => DefFlags::PUBLIC,
    }
}

fn modifiers(is_static: bool, is_abstract: bool, overrides: bool) -> DefFlags {
    flag_if(DefFlags::STATIC, is_static)
        | flag_if(DefFlags::ABSTRACT, is_abstract)
        | flag_if(DefFlags::OVERRIDE, overrides)
}

pub(super) fn flag_if(flag: DefFlags, condition: bool) -> DefFlags {
    if condition { flag } else { DefFlags::empty() }
}
