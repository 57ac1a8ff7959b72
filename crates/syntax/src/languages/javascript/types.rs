//! TypeScript's types as they are written.

use oxc_ast::ast::{
    TSImportType, TSImportTypeQualifier, TSIndexedAccessType, TSLiteral, TSTupleElement, TSType, TSTypeAnnotation,
    TSTypeName, TSTypeOperatorOperator, TSTypeParameterDeclaration, TSTypeParameterInstantiation, TSTypeQueryExprName,
};
use oxc_span::GetSpan;
use rutter_model::{DefId, Expr, ExprId, Role, Span};

use super::Walk;
use super::functions::signature;
use crate::builder::{Builder, Exprs, UNKNOWN};

/// The prelude's method that stands for `await`.
pub(super) const AWAIT: &str = "[awaited]";

type Arguments<'n, 'a> = Option<&'n TSTypeParameterInstantiation<'a>>;

impl<'t> Walk<'t> {
    pub(super) fn annotation(&self, b: &mut Builder<'t>, annotation: Option<&TSTypeAnnotation<'_>>) -> ExprId {
        self.optional_type(b, annotation.map(|it| &it.type_annotation))
    }

    /// Where the type stands, without its colon.
    pub(super) fn written(&self, annotation: Option<&TSTypeAnnotation<'_>>) -> Option<Span> {
        annotation.map(|it| self.at(it.type_annotation.span()))
    }

    pub(super) fn optional_type(&self, b: &mut Builder<'t>, ty: Option<&TSType<'_>>) -> ExprId {
        ty.map_or(UNKNOWN, |ty| self.ty(b, ty))
    }

    pub(super) fn ty(&self, b: &mut Builder<'t>, ty: &TSType<'_>) -> ExprId {
        b.nested(self.at(ty.span()), |b| self.meaning(b, ty)).unwrap_or(UNKNOWN)
    }

    fn meaning(&self, b: &mut Builder<'t>, ty: &TSType<'_>) -> ExprId {
        match ty {
            TSType::TSTypeReference(it) => self.type_reference(b, &it.type_name, it.type_arguments.as_deref()),
            TSType::TSStringKeyword(_) => primitive(b, "String"),
            TSType::TSNumberKeyword(_) => primitive(b, "Number"),
            TSType::TSBooleanKeyword(_) => primitive(b, "Boolean"),
            TSType::TSNullKeyword(_)
            | TSType::TSUndefinedKeyword(_)
            | TSType::TSVoidKeyword(_)
            | TSType::TSNeverKeyword(_) => b.null(),
            TSType::TSLiteralType(it) => match it.literal {
                TSLiteral::StringLiteral(_) | TSLiteral::TemplateLiteral(_) => primitive(b, "String"),
                TSLiteral::BooleanLiteral(_) => primitive(b, "Boolean"),
                _ => primitive(b, "Number"),
            },
            TSType::TSTemplateLiteralType(it) => {
                self.mention(b, &it.types);
                primitive(b, "String")
            }
            TSType::TSThisType(_) => b.this(),
            TSType::TSArrayType(it) => {
                let element = self.ty(b, &it.element_type);
                b.builtin("Array", &[element])
            }
            TSType::TSTupleType(it) => {
                let items: Exprs = it.element_types.iter().map(|item| self.tuple_item(b, item)).collect();
                b.tuple(&items)
            }
            TSType::TSNamedTupleMember(it) => self.tuple_item(b, &it.element_type),
            TSType::TSUnionType(it) => {
                let members = self.distinct(b, &it.types);
                b.union(&members)
            }
            TSType::TSIntersectionType(it) => {
                let members = self.distinct(b, &it.types);
                b.all(&members)
            }
            TSType::TSFunctionType(it) => {
                let function = signature!(it, it.this_param.as_deref(), Some(&*it.return_type));
                self.function(b, DefId::NONE, &function)
            }
            TSType::TSConstructorType(it) => {
                self.function(b, DefId::NONE, &signature!(it, None, Some(&*it.return_type)))
            }
            TSType::TSTypeLiteral(it) => b.class(DefId::NONE, |b| self.signatures(b, &it.members)),
            TSType::TSMappedType(it) => b.class(DefId::NONE, |b| self.mapped(b, it)),
            TSType::TSTypeQuery(it) => {
                let value = match &it.expr_name {
                    TSTypeQueryExprName::TSImportType(import) => self.import_type(b, import, Role::Value),
                    name => name.as_ts_type_name().map_or(UNKNOWN, |name| self.path(b, name)),
                };
                let value = self.apply(b, value, it.type_arguments.as_deref());
                b.type_of(value)
            }
            TSType::TSImportType(it) => self.import_type(b, it, Role::Type),
            TSType::TSIndexedAccessType(it) => self.lookup(b, it),
            TSType::TSInferType(it) => {
                self.optional_type(b, it.type_parameter.constraint.as_ref());
                b.bound(self.text(it.type_parameter.name.span), UNKNOWN);
                UNKNOWN
            }
            TSType::TSParenthesizedType(it) => self.ty(b, &it.type_annotation),
            TSType::JSDocNullableType(it) => self.ty(b, &it.type_annotation),
            TSType::JSDocNonNullableType(it) => self.ty(b, &it.type_annotation),
            TSType::TSTypeOperatorType(it) if it.operator == TSTypeOperatorOperator::Readonly => {
                self.ty(b, &it.type_annotation)
            }
            TSType::TSTypeOperatorType(it) => self.mention(b, [&it.type_annotation]),
            TSType::TSTypePredicate(it) => self.mention(b, it.type_annotation.as_ref().map(|it| &it.type_annotation)),
            TSType::TSConditionalType(it) => {
                self.mention(b, [&it.check_type, &it.extends_type, &it.true_type, &it.false_type])
            }
            _ => UNKNOWN,
        }
    }

    /// The parts of a type that is not worked out.
    fn mention<'n, 'a: 'n>(&self, b: &mut Builder<'t>, parts: impl IntoIterator<Item = &'n TSType<'a>>) -> ExprId {
        for part in parts {
            self.ty(b, part);
        }
        UNKNOWN
    }

    fn distinct(&self, b: &mut Builder<'t>, types: &[TSType<'_>]) -> Exprs {
        /// A generated union may have thousands of members, and only one that repeats a primitive can be told.
        const MOST_COMPARED: usize = 32;
        let mut members = Exprs::new();
        for ty in types {
            let member = self.ty(b, ty);
            if !members.iter().take(MOST_COMPARED).any(|&other| other == member) {
                members.push(member);
            }
        }
        members
    }

    fn tuple_item(&self, b: &mut Builder<'t>, item: &TSTupleElement<'_>) -> ExprId {
        match item {
            TSTupleElement::TSOptionalType(it) => self.ty(b, &it.type_annotation),
            TSTupleElement::TSRestType(it) => self.mention(b, [&it.type_annotation]),
            _ => self.optional_type(b, item.as_ts_type()),
        }
    }

    pub(super) fn type_reference(&self, b: &mut Builder<'t>, name: &TSTypeName<'_>, args: Arguments<'_, '_>) -> ExprId {
        let (spelled, operand) = (self.text(name.span()), args.and_then(|args| args.params.first()));
        if let Some(operand) = operand.filter(|_| matches!(spelled, "ReturnType" | "InstanceType" | "Awaited")) {
            let operand = self.ty(b, operand);
            let operand = b.of(operand);
            let anything = b.expr(Expr::Spread(UNKNOWN));
            let value = if spelled == "Awaited" { b.unwrap(operand, AWAIT) } else { b.call(operand, &[anything]) };
            return b.type_of(value);
        }
        let base = match name {
            TSTypeName::IdentifierReference(name) => b.type_name(self.at(name.span)),
            _ => {
                let path = self.path(b, name);
                b.mark(path, Role::Type)
            }
        };
        let applied = self.apply(b, base, args);
        if let ("Pick" | "Omit", Expr::Apply { args: types, .. }) = (spelled, b.read(applied))
            && let Some(keys) = args.and_then(|args| args.params.get(1))
        {
            let owner = b.of(b.items(types)[0]);
            let keys = if let TSType::TSUnionType(union) = keys { &union.types } else { std::slice::from_ref(keys) };
            keys.iter().for_each(|key| _ = self.member_by_key(b, owner, key));
        }
        applied
    }

    /// The member that a type names, if that is a string.
    fn member_by_key(&self, b: &mut Builder<'t>, owner: ExprId, key: &TSType<'_>) -> Option<ExprId> {
        let TSType::TSLiteralType(key) = key else { return None };
        let TSLiteral::StringLiteral(text) = &key.literal else { return None };
        Some(b.spanned(self.content(text.span), |b| b.implied_member(owner, self.name(text.span))))
    }

    /// A name with dots, as a value.
    pub(super) fn path(&self, b: &mut Builder<'t>, name: &TSTypeName<'_>) -> ExprId {
        self.piece(b, name.span(), |b| match name {
            TSTypeName::IdentifierReference(name) => b.name(self.at(name.span)),
            TSTypeName::ThisExpression(this) => self.this(b, this.span),
            TSTypeName::QualifiedName(it) => {
                let base = self.path(b, &it.left);
                b.member(base, self.at(it.right.span))
            }
        })
    }

    /// `import("a").B<C>`
    fn import_type(&self, b: &mut Builder<'t>, it: &TSImportType<'_>, role: Role) -> ExprId {
        let (mut names, mut qualifier) = (Vec::new(), it.qualifier.as_ref());
        while let Some(TSImportTypeQualifier::QualifiedName(inner)) = qualifier {
            names.push(inner.right.span);
            qualifier = Some(&inner.left);
        }
        names.extend(qualifier.map(GetSpan::span));
        let module = self.module(b, &it.source);
        let named = names.iter().rev().fold(module, |base, &name| b.member(base, self.at(name)));
        let named = if names.is_empty() { named } else { b.mark(named, role) };
        self.apply(b, named, it.type_arguments.as_deref())
    }

    /// `Owner["key"]`
    fn lookup(&self, b: &mut Builder<'t>, it: &TSIndexedAccessType<'_>) -> ExprId {
        let owner = self.ty(b, &it.object_type);
        let owner = b.of(owner);
        self.ty(b, &it.index_type);
        let value = self.member_by_key(b, owner, &it.index_type).unwrap_or_else(|| b.index(owner, &[]));
        b.type_of(value)
    }

    pub(super) fn apply(&self, b: &mut Builder<'t>, base: ExprId, args: Arguments<'_, '_>) -> ExprId {
        let Some(args) = args else { return base };
        let args: Exprs = args.params.iter().map(|argument| self.ty(b, argument)).collect();
        b.apply(base, &args)
    }

    /// Declares the type parameters of a function or a type.
    pub(super) fn type_parameters(&self, b: &mut Builder<'t>, list: Option<&TSTypeParameterDeclaration<'_>>) {
        for parameter in list.into_iter().flat_map(|list| &list.params) {
            let bound = self.optional_type(b, parameter.constraint.as_ref());
            let default = self.optional_type(b, parameter.default.as_ref());
            let bound = if b.is_unknown(bound) && b.in_type() { default } else { bound };
            b.type_param(self.text(parameter.name.span), bound);
        }
    }
}

fn primitive(b: &mut Builder<'_>, name: &'static str) -> ExprId {
    let value = b.literal(name);
    if let Expr::Of(ty) = b.read(value) { ty } else { UNKNOWN }
}
