//! Object literals. Only their functions are definitions; other properties just carry a value.

use oxc_ast::ast::{
    CallExpression, Expression, ObjectExpression, ObjectProperty, ObjectPropertyKind, PropertyKey, PropertyKind,
};
use oxc_span::GetSpan;
use rutter_model::{BindingFlags, CompoundKind, DefFlags, DefId, Expr, ExprId, Kind, LiteralKind, Span};
use smallvec::SmallVec;

use super::functions::{Callable, Form};
use super::{This, Walk};
use crate::builder::{Builder, Decl, Exprs, Extent, UNKNOWN};
use crate::languages::markup;

/// More entries than this make a table of data, whose entries are not followed.
const MOST_PROPERTIES: usize = 256;

impl<'t> Walk<'t> {
    /// `owner` is the variable that the literal initialises, if that is a definition.
    pub(super) fn object(&self, b: &mut Builder<'t>, owner: DefId, object: &ObjectExpression<'_>) -> ExprId {
        // Values are read outside the object, where `this` is not the object.
        let (mut properties, mut entries) = (SmallVec::<[_; 8]>::new(), Exprs::new());
        for part in &object.properties {
            entries.push(match part {
                ObjectPropertyKind::SpreadProperty(spread) => self.spread(b, spread),
                ObjectPropertyKind::ObjectProperty(it) if is_method(it) => UNKNOWN,
                ObjectPropertyKind::ObjectProperty(it) => b.entry_at(self.at(it.span), |b| {
                    let (key, (def, value)) = (self.key_value(b, it), self.property(b, it));
                    properties.push((
                        self.key(&it.key, it.computed).1,
                        def,
                        if def == DefId::NONE { value } else { UNKNOWN },
                    ));
                    (key, value)
                }),
            });
        }
        let like = b.class(owner, |b| {
            // A later spread hides an earlier one, as a nearer supertype does.
            for &entry in entries.iter().rev() {
                let Expr::Spread(spread) = b.read(entry) else { continue };
                let ty = b.type_of(spread);
                b.inherit(ty);
            }
            let is_table = properties.len() > MOST_PROPERTIES;
            for (name, def, value) in properties.into_iter().filter(|property| !is_table || property.1 != DefId::NONE) {
                let alias = match b.read(value) {
                    Expr::Name { .. } | Expr::Member { .. } => {
                        BindingFlags::ALIAS | BindingFlags::EXPORTED | BindingFlags::TYPE
                    }
                    _ => BindingFlags::empty(),
                };
                b.bind_def(name, def, value, Extent::Block, BindingFlags::VALUE | alias);
            }
            for (part, entry) in object.properties.iter().zip(&mut entries) {
                if let ObjectPropertyKind::ObjectProperty(it) = part
                    && is_method(it)
                {
                    *entry = self.object_method(b, it);
                }
            }
        });
        b.compound(CompoundKind::Map, &entries, like)
    }

    /// `Object.create(parent)`
    pub(super) fn heir(&self, b: &mut Builder<'t>, owner: DefId, call: &CallExpression<'_>) -> ExprId {
        let parent = self.arguments(b, &call.arguments).first().copied().unwrap_or(UNKNOWN);
        b.class(owner, |b| {
            let ty = b.type_of(parent);
            b.inherit(ty);
        })
    }

    /// The definition that a property makes, if it is an arrow, and its value.
    fn property(&self, b: &mut Builder<'t>, it: &ObjectProperty<'_>) -> (DefId, ExprId) {
        let is_text = matches!(it.value, Expression::TemplateLiteral(_) | Expression::StringLiteral(_));
        if b.is_in_decorator && is_text && self.name(it.key.span()) == "template" {
            markup::angular::read(b, self.text, self.content(it.value.span()).range());
        }
        let Some(arrow) = Callable::of(&it.value) else { return (DefId::NONE, self.expression(b, &it.value)) };
        let def = b.define(self.property_decl(it, &arrow).unbound());
        (def, self.piece(b, arrow.span, |b| self.function(b, def, &arrow)))
    }

    /// The entry of a property whose value is a function that has the object for its `this`.
    pub(super) fn object_method(&self, b: &mut Builder<'t>, it: &ObjectProperty<'_>) -> ExprId {
        let Some(mut function) = Callable::of(&it.value) else { return UNKNOWN };
        if let Form::Function(own) = function.form
            && (it.method || it.kind != PropertyKind::Init)
        {
            (function.span, function.form) = (it.span, Form::Method(own, This::Instance));
        }
        b.entry_at(self.at(it.span), |b| {
            let def = b.define(self.property_decl(it, &function));
            let key = b.inside(def, |b| self.key_value(b, it));
            (key, self.piece(b, function.span, |b| self.method(b, def, &function)))
        })
    }

    fn property_decl(&self, it: &ObjectProperty<'_>, function: &Callable<'_, '_>) -> Decl<'t> {
        let (token, name) = self.key(&it.key, it.computed);
        let kind = if it.kind == PropertyKind::Init { Kind::Method } else { Kind::Property };
        self.header(Decl::new(kind, self.at(it.span), token), function).named(name).flags(DefFlags::PUBLIC)
    }

    fn key_value(&self, b: &mut Builder<'t>, it: &ObjectProperty<'_>) -> ExprId {
        match it.computed {
            true => self.computed_key(b, &it.key, true),
            false => {
                b.spanned(self.at(it.key.span()), |b| b.scalar(LiteralKind::String, self.name(it.key.span()), UNKNOWN))
            }
        }
    }

    pub(super) fn computed_key(&self, b: &mut Builder<'t>, key: &PropertyKey<'_>, is_computed: bool) -> ExprId {
        self.optional(b, key.as_expression().filter(|_| is_computed))
    }

    /// Where a member's key stands, and the name that it gives. That of a computed one is its text with its brackets.
    pub(super) fn key(&self, key: &PropertyKey<'_>, is_computed: bool) -> (Span, &'t str) {
        let inner = self.at(key.span());
        if !is_computed {
            return (inner, self.name(key.span()));
        }
        let (before, after) = (Span::new(0, inner.start), Span::new(inner.end, self.text.len() as u32));
        let start = before.of(self.text).trim_end().strip_suffix('[').map_or(inner.start, |it| it.len() as u32);
        let rest = after.of(self.text).trim_start().strip_prefix(']');
        let span = Span::new(start, rest.map_or(inner.end, |rest| after.end - rest.len() as u32));
        (span, span.of(self.text))
    }
}

fn is_method(property: &ObjectProperty<'_>) -> bool {
    matches!(property.value, Expression::FunctionExpression(_))
}
