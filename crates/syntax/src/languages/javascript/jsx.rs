//! JSX. `<Cart size={2}>` calls `Cart`, with its attributes as named arguments.

use oxc_ast::ast::{
    JSXAttributeItem, JSXAttributeValue, JSXChild, JSXElement, JSXElementName, JSXMemberExpression,
    JSXMemberExpressionObject,
};
use oxc_span::GetSpan;
use rutter_model::{Expr, ExprId};

use super::Walk;
use crate::builder::{Builder, Exprs, UNKNOWN};

impl<'t> Walk<'t> {
    pub(super) fn element(&self, b: &mut Builder<'t>, element: &JSXElement<'_>) -> ExprId {
        let tag = &element.opening_element;
        b.spanned(self.at(tag.span), |b| {
            let component = match &tag.name {
                JSXElementName::IdentifierReference(name) => Some(b.name(self.at(name.span))),
                JSXElementName::MemberExpression(path) => Some(self.component(b, path)),
                _ => None,
            };
            self.apply(b, UNKNOWN, tag.type_arguments.as_deref());
            // The attributes make one object, and so fill no parameter by their names.
            let mut args = Exprs::from_elem(b.expr(Expr::Spread(UNKNOWN)), usize::from(component.is_some()));
            args.extend(tag.attributes.iter().map(|attribute| self.attribute(b, attribute)));
            match component {
                Some(component) => b.call_macro(component, &args),
                // A name in lower case is the platform's own tag.
                None => b.keyword_call(self.text(tag.name.span()), &args, UNKNOWN),
            }
        });
        self.children(b, &element.children)
    }

    fn component(&self, b: &mut Builder<'t>, path: &JSXMemberExpression<'_>) -> ExprId {
        let base = self.piece(b, path.object.span(), |b| match &path.object {
            JSXMemberExpressionObject::IdentifierReference(name) => b.name(self.at(name.span)),
            JSXMemberExpressionObject::MemberExpression(inner) => self.component(b, inner),
            JSXMemberExpressionObject::ThisExpression(this) => self.this(b, this.span),
        });
        b.member(base, self.at(path.property.span))
    }

    fn attribute(&self, b: &mut Builder<'t>, attribute: &JSXAttributeItem<'_>) -> ExprId {
        let attribute = match attribute {
            JSXAttributeItem::Attribute(attribute) => attribute,
            JSXAttributeItem::SpreadAttribute(spread) => return self.spread_of(b, spread.span, &spread.argument),
        };
        let name = self.text(attribute.name.span());
        let value = |b: &mut Builder<'t>| match &attribute.value {
            Some(JSXAttributeValue::ExpressionContainer(it)) => self.optional(b, it.expression.as_expression()),
            Some(JSXAttributeValue::StringLiteral(it)) => {
                b.spanned(self.at(it.span), |b| b.string_literal(self.content(it.span), "String"))
            }
            Some(JSXAttributeValue::Element(it)) => self.piece(b, it.span, |b| self.element(b, it)),
            Some(JSXAttributeValue::Fragment(it)) => self.piece(b, it.span, |b| self.children(b, &it.children)),
            None => b.literal("Boolean"),
        };
        let names_classes = matches!(name, "class" | "className") || name.ends_with("ClassName");
        b.argument(self.at(attribute.span), name, |b| b.naming_classes(names_classes, value))
    }

    pub(super) fn children(&self, b: &mut Builder<'t>, children: &[JSXChild<'_>]) -> ExprId {
        for child in children {
            match child {
                JSXChild::Text(_) => UNKNOWN,
                JSXChild::Element(it) => self.piece(b, it.span, |b| self.element(b, it)),
                JSXChild::Fragment(it) => self.piece(b, it.span, |b| self.children(b, &it.children)),
                JSXChild::ExpressionContainer(it) => self.optional(b, it.expression.as_expression()),
                JSXChild::Spread(it) => self.expression(b, &it.expression),
            };
        }
        UNKNOWN
    }
}
