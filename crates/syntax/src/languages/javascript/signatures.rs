//! The declarations that name a type, and the members of an interface or a type literal.

use oxc_ast::ast::{
    TSEnumDeclaration, TSIndexSignature, TSInterfaceDeclaration, TSMappedType, TSMethodSignature,
    TSMethodSignatureKind, TSSignature, TSType, TSTypeAliasDeclaration,
};
use oxc_span::GetSpan;
use rutter_model::{BindingFlags, DefFlags, DefId, ExprId, Kind};

use super::Walk;
use super::classes::{Field, flag_if};
use super::functions::{Callable, signature};
use super::modules::Export;
use crate::builder::{Builder, Decl, Extent, UNKNOWN};

impl<'t> Walk<'t> {
    pub(super) fn interface(&self, b: &mut Builder<'t>, it: &TSInterfaceDeclaration<'_>, export: Export) {
        let def =
            b.define(self.declared(Kind::Interface, it.span, self.at(it.id.span), export).body(self.at(it.body.span)));
        b.class(def, |b| {
            self.type_parameters(b, it.type_parameters.as_deref());
            for parent in &it.extends {
                let ty = self.type_reference(b, &parent.type_name, parent.type_arguments.as_deref());
                b.inherit(ty);
            }
            self.signatures(b, &it.body.body);
        });
    }

    pub(super) fn alias(&self, b: &mut Builder<'t>, it: &TSTypeAliasDeclaration<'_>, export: Export) {
        let (target, parameters) = (&it.type_annotation, it.type_parameters.as_deref());
        let decl = |kind| self.declared(kind, it.span, self.at(it.id.span), export);
        if !matches!(target, TSType::TSTypeLiteral(_) | TSType::TSMappedType(_)) {
            b.type_alias(decl(Kind::TypeAlias).typed(self.at(target.span())), |b| {
                self.type_parameters(b, parameters);
                self.ty(b, target)
            });
            return;
        }
        // As a type of its own it has a name, and its arguments reach its members.
        let is_mapped = matches!(target, TSType::TSMappedType(_));
        let decl = decl(Kind::Interface).body(self.at(target.span())).typed(is_mapped.then(|| self.at(target.span())));
        let def = b.define(decl);
        b.class(def, |b| {
            self.type_parameters(b, parameters);
            match target {
                TSType::TSTypeLiteral(literal) => self.signatures(b, &literal.members),
                TSType::TSMappedType(mapped) => self.mapped(b, mapped),
                _ => {}
            }
        });
    }

    pub(super) fn enumeration(&self, b: &mut Builder<'t>, it: &TSEnumDeclaration<'_>, export: Export) {
        let def = b.define(self.declared(Kind::Enum, it.span, self.at(it.id.span), export).body(self.at(it.body.span)));
        b.class(def, |b| {
            for variant in &it.body.members {
                let name = variant.id.span();
                let decl = Decl::new(Kind::Variant, self.at(variant.span), self.at(name)).named(self.name(name));
                b.define_with(decl.flags(DefFlags::PUBLIC | DefFlags::STATIC), |b| {
                    self.optional(b, variant.initializer.as_ref())
                });
            }
        });
    }

    pub(super) fn signatures(&self, b: &mut Builder<'t>, members: &[TSSignature<'_>]) {
        for member in members {
            match member {
                TSSignature::TSPropertySignature(it) => {
                    let field = Field {
                        span: it.span,
                        decorators: &[],
                        key: &it.key,
                        is_computed: it.computed,
                        ty: it.type_annotation.as_deref(),
                        value: None,
                        accessibility: None,
                        flags: DefFlags::STRUCTURAL
                            | flag_if(DefFlags::READONLY, it.readonly)
                            | flag_if(DefFlags::OPTIONAL, it.optional),
                    };
                    self.field(b, &field);
                }
                TSSignature::TSMethodSignature(it) => self.method_signature(b, it),
                TSSignature::TSIndexSignature(it) => self.index_signature(b, it),
                TSSignature::TSCallSignatureDeclaration(it) => {
                    self.call_signature(b, &signature!(it, it.this_param.as_deref(), it.return_type.as_deref()));
                }
                TSSignature::TSConstructSignatureDeclaration(it) => {
                    self.call_signature(b, &signature!(it, None, it.return_type.as_deref()));
                }
            }
        }
    }

    fn method_signature(&self, b: &mut Builder<'t>, it: &TSMethodSignature<'_>) {
        let kind = if it.kind == TSMethodSignatureKind::Method { Kind::Method } else { Kind::Property };
        let (token, name) = self.key(&it.key, it.computed);
        let function = signature!(it, it.this_param.as_deref(), it.return_type.as_deref());
        let decl = self.header(Decl::new(kind, self.member_span(it.span), token), &function).named(name);
        let duty = if it.optional { DefFlags::OPTIONAL } else { DefFlags::ABSTRACT };
        let def = b.define(decl.flags(DefFlags::PUBLIC | DefFlags::DECLARATION | DefFlags::STRUCTURAL | duty));
        b.inside(def, |b| self.computed_key(b, &it.key, it.computed));
        self.method(b, def, &function);
    }

    fn call_signature(&self, b: &mut Builder<'t>, signature: &Callable<'_, '_>) {
        let function = self.function(b, DefId::NONE, signature);
        bind_operator(b, "()", function);
    }

    pub(super) fn index_signature(&self, b: &mut Builder<'t>, it: &TSIndexSignature<'_>) {
        let function = b.closure(|b| {
            self.annotation(b, Some(&it.parameter.type_annotation));
            let value = self.annotation(b, Some(&it.type_annotation));
            b.result_type(value);
        });
        bind_operator(b, "[]", function);
    }

    /// `{ [K in Keys]: Value }`
    pub(super) fn mapped(&self, b: &mut Builder<'t>, it: &TSMappedType<'_>) {
        let function = b.closure(|b| {
            b.bound(self.text(it.key.span), UNKNOWN);
            self.ty(b, &it.constraint);
            self.optional_type(b, it.name_type.as_ref());
            let value = self.optional_type(b, it.type_annotation.as_ref());
            b.result_type(value);
        });
        bind_operator(b, "[]", function);
    }
}

/// Says what a value of the type gives when it is called or indexed. The first signature counts.
fn bind_operator(b: &mut Builder<'_>, name: &'static str, function: ExprId) {
    if !b.is_bound(name) {
        b.bind(name, function, Extent::Block, BindingFlags::VALUE);
    }
}
