//! Functions of every form, with their parameters.

use oxc_ast::ast::{
    ArrowFunctionBody, ArrowFunctionExpression, BindingPattern, Expression, FormalParameter, FormalParameterRest,
    FormalParameters, Function, FunctionBody, Statement, TSThisParameter, TSTypeAnnotation, TSTypeParameterDeclaration,
};
use oxc_span::GetSpan;
use rutter_model::{BindingFlags, DefFlags, DefId, ExprId, Kind, ParamFlags, Span};

use super::modules::Export;
use super::types::AWAIT;
use super::{This, Walk, classes, jsdoc, with};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};

/// What functions, methods, arrows and the types of all these have in common.
pub(super) struct Callable<'n, 'a> {
    /// Its comment stands above this.
    pub(super) span: oxc_span::Span,
    pub(super) type_parameters: Option<&'n TSTypeParameterDeclaration<'a>>,
    pub(super) this_param: Option<&'n TSThisParameter<'a>>,
    pub(super) params: &'n FormalParameters<'a>,
    pub(super) result: Option<&'n TSTypeAnnotation<'a>>,
    pub(super) form: Form<'n, 'a>,
}

pub(super) enum Form<'n, 'a> {
    Function(&'n Function<'a>),
    /// With what `this` is in it.
    Method(&'n Function<'a>, This),
    Arrow(&'n ArrowFunctionExpression<'a>),
    Signature,
}

/// The [`Callable`] of any kind of signature. They have these parts under the same names.
macro_rules! signature {
    ($it:ident, $this_param:expr, $result:expr) => {
        super::functions::Callable {
            span: $it.span,
            type_parameters: $it.type_parameters.as_deref(),
            this_param: $this_param,
            params: &$it.params,
            result: $result,
            form: super::functions::Form::Signature,
        }
    };
}
pub(super) use signature;

impl<'n, 'a> Callable<'n, 'a> {
    pub(super) fn of(expression: &'n Expression<'a>) -> Option<Self> {
        match expression {
            Expression::ArrowFunctionExpression(arrow) => Some(Self::arrow(arrow)),
            Expression::FunctionExpression(function) => Some(Self::function(function)),
            _ => None,
        }
    }

    pub(super) fn function(it: &'n Function<'a>) -> Self {
        Self {
            span: it.span,
            type_parameters: it.type_parameters.as_deref(),
            this_param: it.this_param.as_deref(),
            params: &it.params,
            result: it.return_type.as_deref(),
            form: Form::Function(it),
        }
    }

    pub(super) fn arrow(it: &'n ArrowFunctionExpression<'a>) -> Self {
        Self {
            span: it.span,
            type_parameters: it.type_parameters.as_deref(),
            this_param: None,
            params: &it.params,
            result: it.return_type.as_deref(),
            form: Form::Arrow(it),
        }
    }

    fn body(&self) -> Option<oxc_span::Span> {
        match self.form {
            Form::Arrow(arrow) => Some(arrow.body.span()),
            _ => self.block().map(|block| block.span),
        }
    }

    fn block(&self) -> Option<&'n FunctionBody<'a>> {
        match self.form {
            Form::Function(function) | Form::Method(function, _) => function.body.as_deref(),
            Form::Arrow(ArrowFunctionExpression { body: ArrowFunctionBody::FunctionBody(block), .. }) => Some(block),
            _ => None,
        }
    }

    fn is_async(&self) -> bool {
        match self.form {
            Form::Function(function) | Form::Method(function, _) => function.r#async,
            Form::Arrow(arrow) => arrow.r#async,
            Form::Signature => false,
        }
    }

    fn is_generator(&self) -> bool {
        matches!(self.form, Form::Function(function) | Form::Method(function, _) if function.generator)
    }
}

impl<'t> Walk<'t> {
    /// Adds to a definition what its function promises.
    pub(super) fn header(&self, decl: Decl<'t>, function: &Callable<'_, '_>) -> Decl<'t> {
        decl.body(function.body().map(|body| self.at(body)))
            .typed(self.written(function.result))
            .flag_if(DefFlags::ASYNC, function.is_async())
    }

    pub(super) fn function_declaration(&self, b: &mut Builder<'t>, function: &Function<'_>, export: Export) {
        let (name, callable) = (function.id.as_ref().map(|id| self.at(id.span)), Callable::function(function));
        let decl = self.declared(Kind::Function, function.span, name.unwrap_or_default(), export);
        let def = b.define(self.header(decl, &callable).flag_if(DefFlags::DECLARATION, function.body.is_none()));
        self.function(b, def, &callable);
    }

    /// Whether a function is a class in the style that came before `class`, as the statements after it show.
    pub(super) fn is_constructor(&self, function: &Function<'_>, following: &[Statement<'_>]) -> bool {
        let name = function.id.as_ref().map_or("", |id| self.text(id.span));
        let extends_it = |next: &Statement<'_>| {
            self.text(next.span()).strip_prefix(name).is_some_and(|it| it.starts_with(".prototype"))
        };
        name.starts_with(char::is_uppercase) && function.body.is_some() && following.iter().take(200).any(extends_it)
    }

    pub(super) fn constructor_function(&self, b: &mut Builder<'t>, function: &Function<'_>) {
        let (name, callable) = (function.id.as_ref().map(|id| self.at(id.span)), Callable::function(function));
        let decl = self.declared(Kind::Class, function.span, name.unwrap_or_default(), Export::No);
        let def = b.define(self.header(decl, &callable));
        b.class(def, |b| {
            let decl = Decl::new(Kind::Constructor, self.at(function.span), name);
            let constructor = b.define(self.header(decl, &callable));
            b.function(constructor, |b| {
                let this = b.this();
                with(&self.this, This::Constructed, || self.contents(b, &callable, this));
            });
        });
    }

    /// A function whose `this` is whatever it is called on.
    pub(super) fn function(&self, b: &mut Builder<'t>, def: DefId, function: &Callable<'_, '_>) -> ExprId {
        b.function(def, |b| with(&self.this, self.this_in(function), || self.contents(b, function, UNKNOWN)))
    }

    /// A function whose `this` is the type around it.
    pub(super) fn method(&self, b: &mut Builder<'t>, def: DefId, function: &Callable<'_, '_>) -> ExprId {
        b.function(def, |b| {
            let this = b.this();
            with(&self.this, self.this_in(function), || self.contents(b, function, this));
        })
    }

    fn this_in(&self, function: &Callable<'_, '_>) -> This {
        match function.form {
            Form::Function(_) => This::Variable,
            Form::Method(_, this) => this,
            Form::Arrow(_) | Form::Signature => self.this.get(),
        }
    }

    fn contents(&self, b: &mut Builder<'t>, function: &Callable<'_, '_>, mut this: ExprId) {
        self.type_parameters(b, function.type_parameters);
        let span = self.at(function.span);
        let doc = if function.body().is_some() { b.comment_above(span) } else { "" };
        if let Some(written) = function.this_param {
            let ty = self.annotation(b, written.type_annotation.as_deref());
            this = b.of(ty);
        }
        function.params.items.iter().for_each(|parameter| self.parameter(b, parameter, doc));
        function.params.rest.iter().for_each(|rest| self.rest_parameter(b, rest, doc));
        if let Form::Function(it @ Function { body: Some(_), .. }) = function.form {
            b.bind("this", this, Extent::Block, BindingFlags::VALUE);
            if let Some(name) = it.id.as_ref().filter(|_| it.is_expression()) {
                // Its own name hides any other inside it, and calls by that name lead nowhere new.
                b.bind(self.text(name.span), UNKNOWN, Extent::Block, BindingFlags::VALUE);
            }
        }
        let result = match function.result {
            Some(written) => self.ty(b, &written.type_annotation),
            None => jsdoc::result(b, doc, span.start),
        };
        b.result_type(result);
        if let Some(block) = function.block() {
            self.statements(b, &block.statements);
        } else if let Form::Arrow(arrow) = function.form {
            let value = self.optional(b, arrow.body.as_expression());
            b.returns(value);
        }
        if !b.has_declared_result() && function.is_generator() {
            b.result(UNKNOWN);
        } else if !b.has_declared_result() && function.is_async() {
            b.wrap_result(|b, value| {
                let value = b.unwrap(value, AWAIT);
                b.container("Promise", &[value])
            });
        }
    }

    fn parameter(&self, b: &mut Builder<'t>, it: &FormalParameter<'_>, doc: &'t str) {
        let (name, written, default) =
            (self.plain_name(&it.pattern), it.type_annotation.as_deref(), it.initializer.as_deref());
        let initial = self.optional(b, default);
        let ty = match (written, default) {
            (Some(_), _) => self.annotation(b, written),
            (None, Some(Expression::NewExpression(_))) => b.type_of(initial),
            _ => jsdoc::parameter(b, doc, name, self.at(it.span).start),
        };
        if written.is_some() {
            b.typed(ty, initial);
        }
        let is_optional = it.optional || default.is_some();
        let value = b.unbound_param(name, ty, if is_optional { ParamFlags::OPTIONAL } else { ParamFlags::empty() });
        b.param_written(self.written(written), default.map(|default| self.at(default.span())));
        self.decorate_parameter(b, &it.decorators);
        self.bind_parameter(b, &it.pattern, value, written.is_some());
        if it.accessibility.is_some() || it.readonly || it.r#override {
            let flags = classes::visibility(it.accessibility, name);
            let decl = self
                .decorated(Kind::Field, self.at(it.span), &it.decorators, self.at(it.pattern.span()))
                .typed(self.written(written))
                .flags(flags)
                .flag_if(DefFlags::READONLY, it.readonly)
                .flag_if(DefFlags::OPTIONAL, is_optional)
                .flag_if(DefFlags::OVERRIDE, it.r#override);
            b.assign_field(decl.binding(declared_if(written.is_some())), value);
        }
    }

    fn rest_parameter(&self, b: &mut Builder<'t>, it: &FormalParameterRest<'_>, doc: &'t str) {
        let (name, written) = (self.plain_name(&it.rest.argument), it.type_annotation.as_deref());
        let ty = match written {
            Some(_) => self.annotation(b, written),
            None => jsdoc::parameter(b, doc, name, self.at(it.span).start),
        };
        let all = b.of(ty);
        let each = b.element(all);
        let each = b.type_of(each);
        let one = b.unbound_param(name, each, ParamFlags::VARIADIC);
        b.param_written(self.written(written), None::<Span>);
        self.decorate_parameter(b, &it.decorators);
        let value = if b.is_unknown(ty) { b.container("Array", &[one]) } else { all };
        self.bind_parameter(b, &it.rest.argument, value, written.is_some());
    }

    fn bind_parameter(&self, b: &mut Builder<'t>, pattern: &BindingPattern<'_>, value: ExprId, is_typed: bool) {
        let flags = BindingFlags::VALUE | declared_if(is_typed && !self.plain_name(pattern).is_empty());
        self.destructure(b, pattern, value, &mut |b, name, part| b.bind(b.source(name), part, Extent::Block, flags));
    }

    /// Empty for a pattern that takes its value apart.
    fn plain_name(&self, pattern: &BindingPattern<'_>) -> &'t str {
        if let BindingPattern::BindingIdentifier(name) = pattern { self.text(name.span) } else { "" }
    }
}

pub(super) fn declared_if(is_typed: bool) -> BindingFlags {
    if is_typed { BindingFlags::DECLARED } else { BindingFlags::empty() }
}
