//! Imports, exports and namespaces. CommonJS's whole export is a member of its own, [`WHOLE`].

use oxc_ast::ast::{
    Argument, CallExpression, Class, Declaration, ExportDefaultDeclaration, ExportDefaultDeclarationKind,
    ExportSpecifier, Expression, ImportDeclaration, ImportDeclarationSpecifier, ModuleDeclaration, StringLiteral,
    TSImportEqualsDeclaration, TSModuleReference, TSNamespaceDeclaration, TSNamespaceDeclarationBody,
};
use oxc_span::GetSpan;
use rutter_model::{Binding, BindingFlags, DefFlags, DefId, Expr, ExprId, Kind, Role, ScopeKind, Span};

use super::functions::Callable;
use super::{Walk, with};
use crate::builder::{Builder, Decl, Extent, UNKNOWN};

pub(super) const WHOLE: &str = "export=";
pub(super) const EVERYWHERE: Extent = Extent::Within(0..u32::MAX);

const ONLY_FOR_OTHERS: BindingFlags = BindingFlags::EXPORTED.union(BindingFlags::EXPORT_ONLY);

/// How a declaration is exported, and where the statement that does so starts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Export {
    No,
    Named(u32),
    Default(u32),
}

impl Export {
    pub(super) fn start(self) -> Option<u32> {
        match self {
            Self::No => None,
            Self::Named(start) | Self::Default(start) => Some(start),
        }
    }
}

/// The name under which a statement exports a value.
#[derive(Clone, Copy)]
struct Exported<'t> {
    name: &'t str,
    statement: Span,
    /// Where the statement says that name.
    token: Span,
}

impl<'t> Exported<'t> {
    /// `own` is the name that a function or a class gives itself.
    fn decl(self, kind: Kind, own: Option<&'t str>) -> Decl<'t> {
        let shown = if self.name == WHOLE { own.unwrap_or("exports") } else { self.name };
        Decl::new(kind, self.statement, self.token).named(shown).flags(DefFlags::PUBLIC).unbound()
    }
}

impl<'t> Walk<'t> {
    pub(super) fn declaration(&self, b: &mut Builder<'t>, declaration: &Declaration<'_>, export: Export) {
        match declaration {
            Declaration::VariableDeclaration(it) => self.variables(b, it, export),
            Declaration::FunctionDeclaration(it) => self.function_declaration(b, it, export),
            Declaration::ClassDeclaration(it) => self.class_declaration(b, it, export),
            Declaration::TSTypeAliasDeclaration(it) => self.alias(b, it, export),
            Declaration::TSInterfaceDeclaration(it) => self.interface(b, it, export),
            Declaration::TSEnumDeclaration(it) => self.enumeration(b, it, export),
            Declaration::TSImportEqualsDeclaration(it) => self.import_alias(b, it, export),
            Declaration::TSNamespaceDeclaration(it) => {
                let decl = self.declared(Kind::Module, it.span, self.at(it.id.span), export);
                let whole = self.without_declare(self.at(it.span));
                with(&self.is_ambient, self.is_ambient.get() || it.declare, || self.namespace(b, decl, whole, it));
            }
            Declaration::TSExternalModuleDeclaration(it) => {
                let decl = Decl::new(Kind::Module, self.without_declare(self.at(it.span)), self.at(it.id.span));
                let body = it.body.as_ref().map(|body| self.at(body.span));
                let def = b.define(decl.named(self.name(it.id.span)).body(body).unbound());
                b.enter(ScopeKind::Module, def, |b| {
                    with(&self.is_ambient, true, || it.body.iter().for_each(|body| self.statements(b, &body.body)));
                });
            }
            Declaration::TSGlobalDeclaration(it) => {
                b.namespace(DefId::NONE, "", |b| with(&self.is_ambient, true, || self.statements(b, &it.body.body)));
            }
        }
    }

    /// The definition that the declaration `statement` makes.
    pub(super) fn declared(&self, kind: Kind, statement: oxc_span::Span, name: Span, export: Export) -> Decl<'t> {
        self.declared_at(kind, self.at(statement), name, export)
    }

    pub(super) fn declared_at(&self, kind: Kind, statement: Span, name: Span, export: Export) -> Decl<'t> {
        let is_named_export = matches!(export, Export::Named(_)) || self.is_ambient.get();
        Decl::new(kind, self.without_declare(statement), name)
            .starting_at(export.start().unwrap_or(statement.start)..statement.end)
            .flag_if(DefFlags::PUBLIC, export != Export::No || is_named_export)
            .binding(if is_named_export { BindingFlags::EXPORTED } else { BindingFlags::empty() })
    }

    /// Like `export`, that word is no part of a signature.
    fn without_declare(&self, statement: Span) -> Span {
        let rest = statement.of(self.text).strip_prefix("declare ");
        rest.map_or(statement, |rest| Span::new(statement.end - rest.len() as u32, statement.end))
    }

    pub(super) fn module(&self, b: &mut Builder<'t>, source: &StringLiteral<'_>) -> ExprId {
        b.module(self.name(source.span), self.at(source.span).start)
    }

    /// The string in `require("a")`, if it is such a call.
    pub(super) fn required<'n, 'a>(&self, expression: &'n Expression<'a>) -> Option<&'n StringLiteral<'a>> {
        if let Expression::CallExpression(call) = expression { self.required_by(call) } else { None }
    }

    pub(super) fn required_by<'n, 'a>(&self, call: &'n CallExpression<'a>) -> Option<&'n StringLiteral<'a>> {
        match (&call.callee, call.arguments.first()?) {
            (Expression::Identifier(callee), Argument::StringLiteral(source)) if callee.name == "require" => {
                Some(source)
            }
            _ => None,
        }
    }

    /// A use of one export of a module, which `token` stands for.
    fn export_of(&self, b: &mut Builder<'t>, base: ExprId, name: &'t str, token: oxc_span::Span) -> ExprId {
        let expr = Expr::Member { base, name: b.str(name) };
        b.refer(Role::Import, self.name(token), self.at(token).start, expr)
    }

    pub(super) fn import_or_export(&self, b: &mut Builder<'t>, statement: &ModuleDeclaration<'_>) {
        let whole = self.at(statement.span());
        match statement {
            ModuleDeclaration::ImportDeclaration(it) => self.import(b, it),
            ModuleDeclaration::ExportDeclaration(it) => {
                self.declaration(b, &it.declaration, Export::Named(whole.start))
            }
            ModuleDeclaration::ExportDefaultDeclaration(it) => self.export_default(b, it),
            ModuleDeclaration::ExportNamedDeclaration(it) => self.export_list(b, &it.specifiers, None),
            ModuleDeclaration::ExportFromDeclaration(it) => {
                let source = self.module(b, &it.source);
                self.export_list(b, &it.specifiers, Some(source));
            }
            ModuleDeclaration::ExportAllDeclaration(it) => {
                let source = self.module(b, &it.source);
                let name = it.exported.as_ref().map_or(Binding::WILDCARD, |name| self.name(name.span()));
                b.import(name, source, EVERYWHERE, ONLY_FOR_OTHERS);
            }
            ModuleDeclaration::TSExportAssignment(it) => {
                self.export_value(b, WHOLE, whole, self.keyword(whole, "export"), &it.expression);
            }
            ModuleDeclaration::TSNamespaceExportDeclaration(_) => {}
        }
    }

    /// Where `word` first stands in a statement.
    fn keyword(&self, statement: Span, word: &str) -> Span {
        let start = statement.start + statement.of(self.text).find(word).unwrap_or(0) as u32;
        Span::new(start, start + word.len() as u32)
    }

    fn import(&self, b: &mut Builder<'t>, it: &ImportDeclaration<'_>) {
        let source = self.module(b, &it.source);
        for specifier in it.specifiers.iter().flatten() {
            let target = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(it) => {
                    self.export_of(b, source, self.name(it.imported.span()), it.imported.span())
                }
                ImportDeclarationSpecifier::ImportDefaultSpecifier(it) => self.export_of(b, source, "default", it.span),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => source,
            };
            b.import(self.text(specifier.local().span), target, EVERYWHERE, BindingFlags::empty());
        }
    }

    /// `import A = B.C` and `import A = require("a")`
    fn import_alias(&self, b: &mut Builder<'t>, it: &TSImportEqualsDeclaration<'_>, export: Export) {
        let target = match &it.module_reference {
            TSModuleReference::ExternalModuleReference(source) => {
                let module = self.module(b, &source.expression);
                self.export_of(b, module, WHOLE, it.id.span)
            }
            TSModuleReference::IdentifierReference(name) => b.name(self.at(name.span)),
            TSModuleReference::QualifiedName(path) => {
                let base = self.path(b, &path.left);
                b.member(base, self.at(path.right.span))
            }
        };
        let flags = if export == Export::No { BindingFlags::empty() } else { BindingFlags::EXPORTED };
        b.import(self.text(it.id.span), target, Extent::Block, flags);
    }

    fn export_list(&self, b: &mut Builder<'t>, specifiers: &[ExportSpecifier<'_>], source: Option<ExprId>) {
        for specifier in specifiers {
            let local = specifier.local.span();
            let target = match source {
                Some(source) => self.export_of(b, source, self.name(local), local),
                None => b.name(self.at(local)),
            };
            b.mark(target, Role::Import);
            export_as(b, self.name(specifier.exported.span()), target);
        }
    }

    fn export_default(&self, b: &mut Builder<'t>, it: &ExportDefaultDeclaration<'_>) {
        let statement = self.at(it.span);
        let (export, token) = (Export::Default(statement.start), self.keyword(statement, "default"));
        let exported = Exported { name: "default", statement, token };
        let name = match &it.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                let Some(name) = &function.id else {
                    return self.export_function(b, exported, &Callable::function(function), None);
                };
                self.function_declaration(b, function, export);
                name
            }
            ExportDefaultDeclarationKind::ClassDeclaration(class) => {
                let Some(name) = &class.id else { return self.export_class(b, exported, class) };
                self.class_declaration(b, class, export);
                name
            }
            ExportDefaultDeclarationKind::TSInterfaceDeclaration(interface) => {
                self.interface(b, interface, export);
                &interface.id
            }
            value => return self.export_value(b, "default", statement, token, value.to_expression()),
        };
        let own = b.implied_name(self.text(name.span), statement.end);
        export_as(b, "default", own);
    }

    /// Exports the expression `value` under `name`. `token` is where the statement says that name.
    pub(super) fn export_value(
        &self,
        b: &mut Builder<'t>,
        name: &'t str,
        statement: Span,
        token: Span,
        value: &Expression<'_>,
    ) {
        let (exported, flags) = (Exported { name, statement, token }, ONLY_FOR_OTHERS | BindingFlags::VALUE);
        let is_alias = match value {
            Expression::Identifier(it) => it.name != "undefined",
            Expression::CallExpression(call) => call.callee.is_specific_id("require"),
            _ => matches!(value, Expression::StaticMemberExpression(_)),
        };
        match value {
            _ if is_alias => {
                let target = self.expression(b, value);
                export_as(b, name, target);
            }
            Expression::ArrowFunctionExpression(it) => self.export_function(b, exported, &Callable::arrow(it), None),
            Expression::FunctionExpression(it) => {
                let own = it.id.as_ref().map(|id| self.text(id.span));
                self.export_function(b, exported, &Callable::function(it), own);
            }
            Expression::ClassExpression(class) => self.export_class(b, exported, class),
            _ if name == WHOLE => {
                let value = self.expression(b, value);
                b.bind(name, value, EVERYWHERE, flags);
            }
            _ => {
                let def = b.define(exported.decl(Kind::Variable, None));
                let value = b.inside(def, |b| self.expression(b, value));
                b.bind_def(name, def, value, EVERYWHERE, flags);
            }
        }
    }

    fn export_function(
        &self,
        b: &mut Builder<'t>,
        it: Exported<'t>,
        function: &Callable<'_, '_>,
        own: Option<&'t str>,
    ) {
        let def = b.define(self.header(it.decl(Kind::Function, own), function));
        b.bind_def(it.name, def, UNKNOWN, EVERYWHERE, ONLY_FOR_OTHERS | BindingFlags::VALUE);
        self.piece(b, function.span, |b| self.function(b, def, function));
    }

    fn export_class(&self, b: &mut Builder<'t>, it: Exported<'t>, class: &Class<'_>) {
        let own = class.id.as_ref().map(|id| self.text(id.span));
        let def = b.define(it.decl(Kind::Class, own).body(self.at(class.body.span)));
        b.bind_def(it.name, def, UNKNOWN, EVERYWHERE, ONLY_FOR_OTHERS | BindingFlags::VALUE | BindingFlags::TYPE);
        self.piece(b, class.span, |b| self.class(b, def, class));
    }

    /// `namespace A.B { … }`, all of whose names are defined by the statement `whole`.
    fn namespace(&self, b: &mut Builder<'t>, decl: Decl<'t>, whole: Span, it: &TSNamespaceDeclaration<'_>) {
        let head = whole.of(self.text).find('{').map_or(whole.end, |length| whole.start + length as u32);
        let def = b.define(decl.header_until(head));
        b.enter(ScopeKind::Module, def, |b| match &it.body {
            TSNamespaceDeclarationBody::TSModuleBlock(block) => self.statements(b, &block.body),
            TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => {
                let decl = Decl::new(Kind::Module, whole, self.at(inner.id.span)).binding(BindingFlags::EXPORTED);
                b.nested(self.at(inner.span), |b| self.namespace(b, decl, whole, inner));
            }
        });
    }
}

/// The module that is being read, whose specifier is empty.
pub(super) fn own(b: &mut Builder<'_>) -> ExprId {
    let specifier = b.str("");
    b.expr(Expr::Module { specifier, scope: b.scope() })
}

pub(super) fn export_as<'t>(b: &mut Builder<'t>, name: &'t str, target: ExprId) {
    let flags = ONLY_FOR_OTHERS | BindingFlags::ALIAS | BindingFlags::VALUE | BindingFlags::TYPE;
    b.bind(name, target, EVERYWHERE, flags);
}
