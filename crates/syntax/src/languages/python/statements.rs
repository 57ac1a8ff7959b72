//! Statements, but for definitions and assignments.

use ruff_python_ast::{self as ast, ExceptHandler, Stmt};
use rutter_model::{Binding, BindingFlags, DefFlags, Expr, ExprId, Span};

use super::assignments::{self, bind_name, bind_target};
use super::expressions::{expression, optional};
use super::types::annotation;
use super::{definitions, end, narrowing, patterns, protocols, start};
use crate::builder::{Builder, Exprs, Extent, Spanned, UNKNOWN};

pub(super) fn statements(b: &mut Builder<'_>, body: &[Stmt]) {
    body.iter().for_each(|node| statement(b, node, DefFlags::empty()));
}

/// Statements that may not run.
pub(super) fn block(b: &mut Builder<'_>, body: &[Stmt]) {
    b.block(body, |b| statements(b, body));
}

/// In a class's body, `field_flags` is what the class says of each field that it declares.
pub(super) fn statement(b: &mut Builder<'_>, node: &Stmt, field_flags: DefFlags) {
    b.spanned(node, |b| {
        match node {
            Stmt::Expr(it) if it.value.is_string_literal_expr() && !b.is_detailed() => {}
            Stmt::Expr(it) => _ = expression(b, &it.value),
            Stmt::FunctionDef(it) => definitions::function(b, it),
            Stmt::ClassDef(it) => definitions::class(b, it),
            Stmt::TypeAlias(it) => definitions::type_alias(b, it),
            Stmt::Assign(it) => assignments::plain(b, it),
            Stmt::AnnAssign(it) => assignments::annotated(b, it, field_flags),
            Stmt::AugAssign(it) => assignments::augmented(b, it),
            Stmt::Import(it) => import(b, it),
            Stmt::ImportFrom(it) => import_from(b, it),
            Stmt::Global(ast::StmtGlobal { names, .. }) | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                outer_names(b, names);
            }
            Stmt::If(it) if b.source(&*it.test).starts_with("__name__ ==") => {
                b.aside(node, |b| narrowing::branches(b, it));
            }
            Stmt::If(it) => narrowing::branches(b, it),
            Stmt::While(it) => narrowing::while_loop(b, it),
            Stmt::Assert(it) => narrowing::assertion(b, it),
            Stmt::For(it) => for_loop(b, it),
            Stmt::With(it) => with(b, it),
            Stmt::Try(it) => try_block(b, it),
            Stmt::Match(it) => patterns::match_cases(b, it),
            Stmt::Return(it) => {
                let value = match &it.value {
                    Some(value) => expression(b, value),
                    None => b.null(),
                };
                b.returns(value);
            }
            Stmt::Raise(it) => _ = [&it.exc, &it.cause].map(|part| optional(b, part.as_deref())),
            Stmt::Delete(it) => it.targets.iter().for_each(|target| _ = expression(b, target)),
            Stmt::Pass(_) | Stmt::Break(_) | Stmt::Continue(_) | Stmt::IpyEscapeCommand(_) => {}
        }
        UNKNOWN
    });
}

fn import(b: &mut Builder<'_>, node: &ast::StmtImport) {
    for item in &node.names {
        let path = b.source(&item.name);
        let mut target = b.module(path, start(&item.name));
        let name = match (&item.asname, path.split_once('.')) {
            (Some(alias), _) => b.source(alias),
            (None, None) => path,
            // `import a.b` binds `a`.
            (None, Some((package, _))) => {
                let specifier = b.str(package.trim_end());
                target = b.expr(Expr::Module { specifier, scope: b.scope() });
                package.trim_end()
            }
        };
        b.import(name, target, Extent::Assigned(start(node)), BindingFlags::empty());
    }
}

fn import_from(b: &mut Builder<'_>, node: &ast::StmtImportFrom) {
    let specifier = specifier(b.source(node.range), node);
    if b.source(specifier) == "__future__" {
        return;
    }
    let module = b.module(b.source(specifier), specifier.start);
    for item in &node.names {
        let (name, target) = match item.name.as_str() {
            "*" => (Binding::WILDCARD, module),
            _ => (b.source(item.asname.as_ref().unwrap_or(&item.name)), b.member(module, &item.name)),
        };
        b.import(name, target, Extent::Assigned(start(node)), BindingFlags::empty());
    }
}

/// The module's name with the dots before it, which the tree only counts. `text` is the whole statement.
fn specifier(text: &str, node: &ast::StmtImportFrom) -> Span {
    let name = node.module.as_ref().span();
    let mut dots = text.match_indices('.').take(node.level as usize).map(|(at, _)| start(node) + at as u32);
    let Some(first) = dots.next() else { return name };
    Span::new(first, name.end.max(dots.last().unwrap_or(first) + 1))
}

/// `global x`: the name means what it does outside, whatever this function assigns to it.
fn outer_names(b: &mut Builder<'_>, names: &[ast::Identifier]) {
    if !b.in_function() {
        return;
    }
    for name in names {
        let name = b.source(name);
        let outer = b.outer_lookup(name);
        b.bind(name, outer, Extent::Block, BindingFlags::VALUE | BindingFlags::ALIAS);
    }
}

fn for_loop(b: &mut Builder<'_>, node: &ast::StmtFor) {
    let sequence = expression(b, &node.iter);
    protocols::iterate(b, &node.iter, sequence, node.is_async);
    let element = b.element(sequence);
    b.block(node.range, |b| {
        bind_target(b, &node.target, element, end(&*node.iter));
        block(b, &node.body);
        block(b, &node.orelse);
    });
}

fn with(b: &mut Builder<'_>, node: &ast::StmtWith) {
    let (enter, exit) = if node.is_async { ("__aenter__", "__aexit__") } else { ("__enter__", "__exit__") };
    for item in &node.items {
        let manager = expression(b, &item.context_expr);
        for method in [enter, exit] {
            b.implicit_call(manager, method, None, end(&item.context_expr));
        }
        if let Some(target) = &item.optional_vars {
            let entered = b.implied_call(manager, enter, &[]);
            bind_target(b, target, entered, end(item));
        }
    }
    // The body always runs, so it is no block of its own.
    statements(b, &node.body);
}

fn try_block(b: &mut Builder<'_>, node: &ast::StmtTry) {
    block(b, &node.body);
    for ExceptHandler::ExceptHandler(handler) in &node.handlers {
        let (classes, alias) = match handler.type_.as_deref().and_then(|caught| python2_handler(b, caught)) {
            Some((classes, alias)) => (Some(classes), alias.span()),
            None => (handler.type_.as_deref(), handler.name.as_ref().span()),
        };
        let error = classes.map_or(UNKNOWN, |classes| instance_of(b, classes, annotation));
        b.block(handler.range, |b| {
            bind_name(b, alias, error, alias.end);
            block(b, &handler.body);
        });
    }
    block(b, &node.orelse);
    block(b, &node.finalbody);
}

/// The classes and the variable of `except A, e`. Since Python 3.14 the same syntax lists two classes.
fn python2_handler<'e>(b: &mut Builder<'_>, caught: &'e ast::Expr) -> Option<(&'e ast::Expr, &'e ast::Expr)> {
    let [classes, alias] = &caught.as_tuple_expr().filter(|tuple| !tuple.parenthesized)?.elts[..] else { return None };
    let is_variable = !alias.as_name_expr()?.id.contains(char::is_uppercase)
        && b.kind_named(alias).is_none_or(|kind| !kind.is_type());
    is_variable.then_some((classes, alias))
}

/// A value of the class, or of any class in the tuple, that `node` names.
pub(super) fn instance_of(
    b: &mut Builder<'_>,
    node: &ast::Expr,
    class: fn(&mut Builder<'_>, &ast::Expr) -> ExprId,
) -> ExprId {
    let classes: Exprs = super::expressions::tuple_items(node).iter().map(|each| class(b, each)).collect();
    let ty = b.union(&classes);
    b.of(ty)
}
