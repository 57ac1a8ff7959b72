//! Expressions, each giving its value.

use oxc_ast::ast::{
    Argument, ArrayExpression, ArrayExpressionElement, ArrowFunctionExpression, BinaryExpression, BinaryOperator,
    CallExpression, ChainElement, ComputedMemberExpression, Expression, ImportExpression, LogicalExpression,
    LogicalOperator, MemberExpression, SpreadElement, TSType, TaggedTemplateExpression, TemplateLiteral,
};
use oxc_span::GetSpan;
use rutter_model::{CompoundKind, DefFlags, DefId, Expr, ExprId, Kind, LiteralKind};
use smallvec::SmallVec;

use super::functions::Callable;
use super::modules::WHOLE;
use super::types::AWAIT;
use super::{This, Walk};
use crate::builder::{Builder, Decl, Exprs, Extent, UNKNOWN};

impl<'t> Walk<'t> {
    pub(super) fn expression(&self, b: &mut Builder<'t>, expression: &Expression<'_>) -> ExprId {
        let expression = expression.without_parentheses();
        self.piece(b, expression.span(), |b| self.value(b, expression))
    }

    pub(super) fn optional(&self, b: &mut Builder<'t>, expression: Option<&Expression<'_>>) -> ExprId {
        expression.map_or(UNKNOWN, |expression| self.expression(b, expression))
    }

    fn value(&self, b: &mut Builder<'t>, expression: &Expression<'_>) -> ExprId {
        match expression {
            Expression::Identifier(it) if it.name != "undefined" => b.name(self.at(it.span)),
            Expression::Identifier(_) | Expression::NullLiteral(_) => {
                let like = b.null();
                b.scalar(LiteralKind::Null, self.text(expression.span()), like)
            }
            Expression::StringLiteral(it) => b.string_literal(self.content(it.span), "String"),
            Expression::TemplateLiteral(it) => self.template(b, it),
            Expression::NumericLiteral(it) => self.literal(b, LiteralKind::Number, it.span, "Number"),
            Expression::BigIntLiteral(it) => self.literal(b, LiteralKind::Number, it.span, "Number"),
            Expression::BooleanLiteral(it) => self.literal(b, LiteralKind::Bool, it.span, "Boolean"),
            Expression::RegExpLiteral(it) => {
                let pattern = oxc_span::Span::sized(it.span.start + 1, it.regex.pattern.text.len() as u32);
                self.literal(b, LiteralKind::Regex, pattern, "RegExp")
            }
            Expression::ThisExpression(it) => self.this(b, it.span),
            Expression::Super(_) => b.this_super(),
            Expression::ArrayExpression(it) => self.array(b, it),
            Expression::ObjectExpression(it) => self.object(b, DefId::NONE, it),
            Expression::ArrowFunctionExpression(it) => {
                self.loader(b, it);
                self.function(b, DefId::NONE, &Callable::arrow(it))
            }
            Expression::FunctionExpression(it) => self.function(b, DefId::NONE, &Callable::function(it)),
            Expression::ClassExpression(it) => {
                let name = it.id.as_ref().map(|id| self.at(id.span));
                let decl = Decl::new(Kind::Class, self.at(it.span), name).body(self.at(it.body.span));
                let def = b.define(decl.extent(Extent::Within(self.range(it.span))));
                self.class(b, def, it)
            }
            Expression::CallExpression(it) => self.call(b, it),
            Expression::NewExpression(it) => {
                let class = self.expression(b, &it.callee);
                let (ty, args) = (self.apply(b, class, it.type_arguments.as_deref()), self.arguments(b, &it.arguments));
                b.construct(ty, &args)
            }
            Expression::TaggedTemplateExpression(it) => self.tagged_template(b, it),
            Expression::ImportExpression(it) => self.dynamic_import(b, it),
            Expression::ChainExpression(it) => match &it.expression {
                ChainElement::CallExpression(call) => self.call(b, call),
                ChainElement::TSNonNullExpression(inner) => self.expression(b, &inner.expression),
                member => member.as_member_expression().map_or(UNKNOWN, |member| self.member(b, member)),
            },
            Expression::AssignmentExpression(it) => self.assignment(b, it),
            Expression::UpdateExpression(it) => {
                let target = self.target(b, &it.argument);
                b.update(target);
                UNKNOWN
            }
            Expression::BinaryExpression(it) => self.binary(b, it),
            Expression::LogicalExpression(it) => self.logical(b, it),
            Expression::ConditionalExpression(it) => {
                let arms = [&it.consequent, &it.alternate];
                for (arm, outcome) in arms.into_iter().zip([true, false]) {
                    self.assume(b, &it.test, outcome, self.range(arm.span()));
                }
                self.expression(b, &it.test);
                let arms = arms.map(|arm| self.expression(b, arm));
                b.either(&arms)
            }
            Expression::SequenceExpression(it) => it.expressions.iter().fold(UNKNOWN, |_, it| self.expression(b, it)),
            Expression::AwaitExpression(it) => {
                let value = self.expression(b, &it.argument);
                if !it.argument.is_call_expression() {
                    b.implicit_call(value, "then", None, self.at(it.span).end);
                }
                let awaited = b.unwrap(value, AWAIT);
                b.cast(value, awaited)
            }
            Expression::UnaryExpression(it) => self.operand(b, Some(&it.argument)),
            Expression::YieldExpression(it) => self.operand(b, it.argument.as_ref()),
            Expression::PrivateInExpression(it) => self.operand(b, Some(&it.right)),
            Expression::JSXElement(it) => self.element(b, it),
            Expression::JSXFragment(it) => self.children(b, &it.children),
            Expression::TSAsExpression(it) => self.cast(b, &it.expression, &it.type_annotation),
            Expression::TSTypeAssertion(it) => self.cast(b, &it.expression, &it.type_annotation),
            Expression::TSSatisfiesExpression(it) => {
                let (ty, value) = (self.ty(b, &it.type_annotation), self.expression(b, &it.expression));
                b.typed(ty, value);
                value
            }
            Expression::TSNonNullExpression(it) => self.expression(b, &it.expression),
            Expression::TSInstantiationExpression(it) => {
                let function = self.expression(b, &it.expression);
                self.apply(b, function, Some(&it.type_arguments))
            }
            _ => expression.as_member_expression().map_or(UNKNOWN, |member| self.member(b, member)),
        }
    }

    fn literal(&self, b: &mut Builder<'t>, kind: LiteralKind, text: oxc_span::Span, class: &'static str) -> ExprId {
        let like = b.literal(class);
        b.scalar(kind, self.text(text), like)
    }

    /// Of an operator whose result is not known.
    fn operand(&self, b: &mut Builder<'t>, operand: Option<&Expression<'_>>) -> ExprId {
        self.optional(b, operand);
        UNKNOWN
    }

    pub(super) fn this(&self, b: &mut Builder<'t>, span: oxc_span::Span) -> ExprId {
        match self.this.get() {
            This::Variable | This::Constructed => b.implied_name("this", self.at(span).start),
            This::Instance | This::OpenInstance => b.this(),
        }
    }

    fn template(&self, b: &mut Builder<'t>, template: &TemplateLiteral<'_>) -> ExprId {
        if template.expressions.is_empty() {
            return b.string_literal(self.content(template.span), "String");
        }
        let mut parts = Exprs::new();
        for (index, text) in template.quasis.iter().enumerate() {
            parts.extend((!text.value.raw.is_empty()).then(|| b.bare_word(self.at(text.span))));
            if let Some(hole) = template.expressions.get(index) {
                let value = self.expression(b, hole);
                // A field or a result that is put into text is nearly always text or a number.
                if matches!(hole, Expression::Identifier(_) | Expression::ThisExpression(_)) {
                    b.implicit_call(value, "toString", None, self.at(hole.span()).end);
                }
                parts.push(value);
            }
        }
        let like = b.literal("String");
        b.joined(&parts, like)
    }

    pub(super) fn cast(&self, b: &mut Builder<'t>, value: &Expression<'_>, ty: &TSType<'_>) -> ExprId {
        let value = self.expression(b, value);
        if ty.is_const_type_reference() {
            return value;
        }
        let ty = self.ty(b, ty);
        let like = b.of(ty);
        b.expect(value, like);
        b.cast(value, like)
    }

    pub(super) fn member(&self, b: &mut Builder<'t>, member: &MemberExpression<'_>) -> ExprId {
        let (object, name) = match member {
            MemberExpression::StaticMemberExpression(it) => (&it.object, it.property.span),
            MemberExpression::PrivateFieldExpression(it) => (&it.object, it.field.span),
            MemberExpression::ComputedMemberExpression(it) => return self.subscript(b, it),
        };
        let base = match self.required(object) {
            Some(source) => b.spanned(self.at(object.span()), |b| self.module(b, source)),
            None => self.expression(b, object),
        };
        b.member(base, self.at(name))
    }

    fn subscript(&self, b: &mut Builder<'t>, it: &ComputedMemberExpression<'_>) -> ExprId {
        let base = self.expression(b, &it.object);
        if let Expression::StringLiteral(key) = &it.expression {
            return b.member(base, self.content(key.span));
        }
        let index = self.expression(b, &it.expression);
        let like = match &it.expression {
            Expression::NumericLiteral(number) if let Ok(position) = self.text(number.span).parse() => {
                b.item(base, position)
            }
            _ => b.index(base, &[]),
        };
        b.subscript(base, &[index], like)
    }

    fn array(&self, b: &mut Builder<'t>, array: &ArrayExpression<'_>) -> ExprId {
        let (mut items, mut elements) = (Exprs::new(), Exprs::new());
        for element in &array.elements {
            let item = match element {
                ArrayExpressionElement::Elision(_) => continue,
                ArrayExpressionElement::SpreadElement(spread) => self.spread(b, spread),
                _ => self.optional(b, element.as_expression()),
            };
            items.push(item);
            elements.push(match b.read(item) {
                Expr::Spread(all) => {
                    b.implicit_call(all, "[Symbol.iterator]", None, self.at(element.span()).end);
                    b.element(all)
                }
                _ => item,
            });
        }
        let element = if elements.is_empty() { UNKNOWN } else { b.union(&elements) };
        let like = b.container("Array", &[element]);
        b.compound(CompoundKind::List, &items, like)
    }

    pub(super) fn spread(&self, b: &mut Builder<'t>, spread: &SpreadElement<'_>) -> ExprId {
        self.spread_of(b, spread.span, &spread.argument)
    }

    pub(super) fn spread_of(&self, b: &mut Builder<'t>, span: oxc_span::Span, value: &Expression<'_>) -> ExprId {
        b.spanned(self.at(span), |b| {
            let value = self.expression(b, value);
            b.expr(Expr::Spread(value))
        })
    }

    fn binary(&self, b: &mut Builder<'t>, it: &BinaryExpression<'_>) -> ExprId {
        // Generated code joins thousands of strings, which nest to the left.
        let (mut operands, mut first) = (SmallVec::<[_; 4]>::from_elem(&it.right, 1), &it.left);
        while let Expression::BinaryExpression(inner) = first
            && inner.operator == it.operator
        {
            operands.push(&inner.right);
            first = &inner.left;
        }
        operands.push(first);
        let values: Exprs = operands.iter().rev().map(|operand| self.expression(b, operand)).collect();
        if it.operator != BinaryOperator::Addition {
            return UNKNOWN;
        }
        let is_text =
            operands.iter().any(|it| matches!(it, Expression::StringLiteral(_) | Expression::TemplateLiteral(_)));
        let like = if is_text { b.literal("String") } else { UNKNOWN };
        b.joined(&values, like)
    }

    fn logical(&self, b: &mut Builder<'t>, it: &LogicalExpression<'_>) -> ExprId {
        /// Each operand of a chain would else look through all those before it.
        const LONGEST_CONDITION: u32 = 512;
        if it.operator != LogicalOperator::Coalesce && it.left.span().size() < LONGEST_CONDITION {
            self.assume(b, &it.left, it.operator == LogicalOperator::And, self.range(it.right.span()));
        }
        let values = [self.expression(b, &it.left), self.expression(b, &it.right)];
        match it.operator {
            LogicalOperator::And => b.compound(CompoundKind::Either, &values[1..], values[1]),
            LogicalOperator::Or | LogicalOperator::Coalesce => b.either(&values),
        }
    }

    pub(super) fn arguments(&self, b: &mut Builder<'t>, arguments: &[Argument<'_>]) -> Exprs {
        arguments.iter().map(|argument| self.argument(b, argument)).collect()
    }

    fn argument(&self, b: &mut Builder<'t>, argument: &Argument<'_>) -> ExprId {
        match argument {
            Argument::SpreadElement(spread) => self.spread(b, spread),
            _ => self.optional(b, argument.as_expression()),
        }
    }

    fn call(&self, b: &mut Builder<'t>, call: &CallExpression<'_>) -> ExprId {
        if let Some(source) = self.required_by(call) {
            let module = self.module(b, source);
            return b.implied_member(module, WHOLE);
        }
        let callee = self.expression(b, &call.callee);
        if let Some(args) = self.test(b, call) {
            return b.call(callee, &args);
        }
        let callee = self.apply(b, callee, call.type_arguments.as_deref());
        let args =
            b.naming_classes(takes_classes(self.text(call.callee.span())), |b| self.arguments(b, &call.arguments));
        match &call.callee {
            Expression::Super(token) => b.implied_construct(self.at(token.span), callee, &args),
            _ => b.call(callee, &args),
        }
    }

    /// The arguments of `it("does this", () => { … })`, if it is such a call. A test is a function, with its title for a name.
    fn test(&self, b: &mut Builder<'t>, call: &CallExpression<'_>) -> Option<Exprs> {
        const RUNNERS: [&str; 6] = ["it", "it.only", "it.skip", "test", "test.only", "test.skip"];
        let [Argument::StringLiteral(title), .., last] = &call.arguments[..] else { return None };
        let body = Callable::of(last.as_expression()?).filter(|_| RUNNERS.contains(&self.text(call.callee.span())))?;
        let decl = Decl::new(Kind::Function, self.at(call.span), self.at(title.span)).named(self.name(title.span));
        let def = b.define(self.header(decl, &body).flags(DefFlags::TEST).unbound());
        let mut args = self.arguments(b, &call.arguments[..call.arguments.len() - 1]);
        args.push(self.piece(b, last.span(), |b| self.function(b, def, &body)));
        Some(args)
    }

    /// The tag gets the pieces of text and what stands between them apart, so nothing is joined.
    fn tagged_template(&self, b: &mut Builder<'t>, it: &TaggedTemplateExpression<'_>) -> ExprId {
        let tag = self.expression(b, &it.tag);
        let tag = self.apply(b, tag, it.type_arguments.as_deref());
        let (quasi, mut args) = (&it.quasi, Exprs::new());
        args.push(b.spanned(self.at(quasi.span), |b| {
            let texts: Exprs = quasi.quasis.iter().map(|text| b.bare_word(self.at(text.span))).collect();
            let any = b.expr(Expr::Spread(UNKNOWN));
            b.compound(CompoundKind::List, &texts, any)
        }));
        args.extend(quasi.expressions.iter().map(|hole| self.expression(b, hole)));
        b.call_macro(tag, &args)
    }

    /// Whoever is given `() => import("./Page")` loads that module for its default export.
    fn loader(&self, b: &mut Builder<'t>, arrow: &ArrowFunctionExpression<'_>) {
        if let Some(Expression::ImportExpression(import)) = arrow.get_expression()
            && let Expression::StringLiteral(source) = &import.source
        {
            let specifier = b.str(self.name(source.span));
            let module = b.expr(Expr::Module { specifier, scope: b.scope() });
            b.implicit_member(module, "default", self.at(import.span).end);
        }
    }

    fn dynamic_import(&self, b: &mut Builder<'t>, it: &ImportExpression<'_>) -> ExprId {
        self.optional(b, it.options.as_ref());
        if let Expression::StringLiteral(source) = &it.source {
            let module = self.module(b, source);
            return b.container("Promise", &[module]);
        }
        let source = self.expression(b, &it.source);
        b.keyword_call("import", &[source], UNKNOWN)
    }

    /// The text of a name that may be written as a string.
    pub(super) fn name(&self, token: oxc_span::Span) -> &'t str {
        let text = self.text(token);
        if text.starts_with(['"', '\'']) { self.content(token).of(self.text) } else { text }
    }
}

/// Whether the strings that a function is given are classes of style.
fn takes_classes(callee: &str) -> bool {
    matches!(callee, "clsx" | "classNames" | "classnames" | "cn" | "cx")
        || [
            ".classList.add",
            ".classList.remove",
            ".classList.toggle",
            ".classList.contains",
            ".addClass",
            ".removeClass",
        ]
        .iter()
        .any(|ending| callee.ends_with(ending))
}
